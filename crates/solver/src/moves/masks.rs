//! The cells in which a move exists, all along a row or a column.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use morris_board::tiling::{Family, Shape};
use morris_db::Metric;

use super::crossings::CROSSINGS;
use super::link::Step;
use crate::tile::{Block, Tile};

/// Along a line, the cells vary with the stones of the ring that stays. Sheets ask for the same few
/// lines again and again, so each is made once. They are kept by the form of a tile, and by the
/// crossing of the other two rings.
#[derive(Default)]
pub struct Masks([OnceLock<Box<[OnceLock<Lines>; CROSSINGS_OF_TWO]>>; 2]);

/// Four lines on each ring, and two flags.
const CROSSINGS_OF_TWO: usize = 1 << 10;

/// The masks of every shape, family by family.
#[derive(Clone)]
struct Lines {
    /// A bit for each family in which the move exists at all.
    families: u64,
    blocks: Vec<Block>,
}

/// The lines of one family of a ring that stays.
#[derive(Clone, Copy)]
pub struct FamilyMasks {
    all: &'static [OnceLock<Lines>; CROSSINGS_OF_TWO],
    stays: &'static [Step],
    family: Family,
}

impl Masks {
    /// `stays` has the step of every shape of the ring.
    #[inline(always)]
    pub fn of<T: Tile>(&'static self, stays: &'static [Step], family: Family) -> FamilyMasks {
        let all = &self.0[usize::from(T::METRIC == Metric::Distance)];
        FamilyMasks {
            all: all.get_or_init(|| Box::new([const { OnceLock::new() }; _])),
            stays,
            family,
        }
    }
}

impl FamilyMasks {
    /// The masks of a line, and any others after them; unless the move exists nowhere along it.
    #[inline(always)]
    pub fn line<T: Tile>(self, crossing: usize) -> Option<&'static [Block]> {
        // The ring that stays has no share in the crossing, so its bits are squeezed out.
        let lines =
            &self.all[(crossing >> 8 << 4 | (crossing >> 4 | crossing) & 15) % CROSSINGS_OF_TWO];
        let lines = lines.get().unwrap_or_else(|| make::<T>(lines, self.stays, crossing));
        (lines.families >> self.family.index() & 1 == 1)
            .then(|| &lines.blocks[first_block::<T>(self.family)..])
    }
}

/// Each family starts a block of its own.
#[inline(always)]
fn first_block<T: Tile>(family: Family) -> usize {
    family.shape(0).index() / T::PER_BLOCK + family.index()
}

#[cold]
fn make<'a, T: Tile>(lines: &'a OnceLock<Lines>, stays: &[Step], crossing: usize) -> &'a Lines {
    lines.get_or_init(|| {
        let mut blocks = vec![Block::default(); Shape::COUNT / T::PER_BLOCK + Family::COUNT + 1];
        let mut families = 0;
        for family in Family::all() {
            let masks = bytemuck::cast_slice_mut::<_, T>(&mut blocks[first_block::<T>(family)..]);
            for (mask, shape) in masks.iter_mut().zip(family.shapes()) {
                let cells = CROSSINGS[crossing | stays[shape.index()].crossing()];
                let block = dispatch!(Level::new(), simd => Block(T::mask(simd, cells).to_array()));
                *mask = bytemuck::cast_slice(&[block])[0];
                families |= u64::from(cells != 0) << family.index();
            }
        }
        Lines { families, blocks }
    })
}
