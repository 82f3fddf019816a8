//! The cells in which a move exists, all along a row or a column.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use morris_board::tiling::{Family, Shape};
use morris_db::Metric;

use super::crossings::CROSSINGS;
use super::link::Step;
use crate::tile::{Chunk, Tile};

/// Four lines on each of two rings, and two flags.
const CROSSINGS_OF_TWO: usize = 1 << 10;

/// Along a row or a column, the cells vary with the stones of the ring that stays. Sheets ask for
/// the same few lists of masks again and again, so each is made once. They are kept by the form of
/// a tile, and by the crossing of the other two rings.
#[derive(Default)]
pub struct MaskCache([OnceLock<Box<[OnceLock<Masks>; CROSSINGS_OF_TWO]>>; 2]);

/// A move's mask for every shape of the ring that stays, family by family.
struct Masks {
    /// A bit for each family in which the move exists at all.
    families: u64,
    chunks: Vec<Chunk>,
}

impl MaskCache {
    /// The masks of a family, and any others after them; unless the move exists for none of its
    /// shapes. `stays` has the step of every shape of the ring.
    #[inline(always)]
    pub fn of<T: Tile>(&self, stays: &[Step], family: Family, crossing: usize) -> Option<&[Chunk]> {
        let of_form = &self.0[usize::from(T::METRIC == Metric::Distance)];
        let all = of_form.get_or_init(|| Box::new([const { OnceLock::new() }; _]));
        // The ring that stays has no share in the crossing, so its bits are squeezed out.
        let squeezed = crossing >> 8 << 4 | (crossing >> 4 | crossing) & 15;
        let masks =
            all[squeezed % CROSSINGS_OF_TWO].get_or_init(|| Masks::new::<T>(stays, crossing));
        let exists = masks.families >> family.index() & 1 == 1;
        exists.then(|| &masks.chunks[first_chunk::<T>(family)..])
    }
}

impl Masks {
    #[cold]
    fn new<T: Tile>(stays: &[Step], crossing: usize) -> Masks {
        let mut chunks = vec![Chunk::default(); Shape::COUNT / T::PER_CHUNK + Family::COUNT + 1];
        let mut families = 0;
        for family in Family::all() {
            let masks = bytemuck::cast_slice_mut::<_, T>(&mut chunks[first_chunk::<T>(family)..]);
            for (mask, shape) in masks.iter_mut().zip(family.shapes()) {
                let cells = CROSSINGS[crossing | stays[shape.index()].crossing()];
                let chunk = dispatch!(Level::new(), simd => Chunk(T::mask(simd, cells).to_array()));
                *mask = bytemuck::cast_slice(&[chunk])[0];
                families |= u64::from(cells != 0) << family.index();
            }
        }
        Masks { families, chunks }
    }
}

/// Each family starts a chunk of its own.
#[inline(always)]
fn first_chunk<T: Tile>(family: Family) -> usize {
    family.shape(0).index() / T::PER_CHUNK + family.index()
}
