//! The cells in which a move exists, all along a row or a column.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use morris_board::tiling::Family;
use morris_db::Metric;

use super::crossings::CROSSINGS;
use super::link::Step;
use crate::tile::{Block, Tile};

/// Along a line, the cells vary with the stones of the ring that stays. Sheets ask for the same few
/// lines again and again, so each is made once. They are kept by the form of a tile, and by the
/// crossing of the other two rings.
#[derive(Default)]
pub struct Masks([OnceLock<Vec<OnceLock<Lines>>>; 2]);

/// By family, the masks of its shapes; none if the move exists in none of them.
type Lines = Vec<Vec<Block>>;

impl Masks {
    /// `stays` has the step of every shape of the ring that stays.
    #[inline(always)]
    pub fn line<T: Tile>(&self, stays: &[Step], family: Family, crossing: usize) -> &[Block] {
        let all = &self.0[usize::from(T::METRIC == Metric::Distance)];
        let all = all.get_or_init(|| vec![OnceLock::new(); 1 << 10]);
        // The ring that stays has no share in the crossing, so its bits are squeezed out.
        let lines = &all[crossing >> 8 << 4 | (crossing >> 4 | crossing) & 15];
        &lines.get_or_init(|| lines_of::<T>(stays, crossing))[family.index()]
    }
}

fn lines_of<T: Tile>(stays: &[Step], crossing: usize) -> Lines {
    let line = |family: Family| {
        let steps = &stays[family.shape(0).index()..][..family.size()];
        let cells = || steps.iter().map(|step| CROSSINGS[crossing | step.crossing()]);
        let len = if cells().any(|cells| cells != 0) { steps.len() } else { 0 };
        let mut blocks = vec![Block::default(); len.div_ceil(T::PER_BLOCK)];
        let masks = bytemuck::cast_slice_mut::<_, T>(&mut blocks).iter_mut();
        for (mask, cells) in masks.zip(cells()) {
            *mask = dispatch!(Level::new(), simd => {
                bytemuck::cast_slice(&[Block(T::mask(simd, cells).to_array())])[0]
            });
        }
        blocks
    };
    Family::all().map(line).collect()
}
