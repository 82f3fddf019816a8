//! The cells in which a move exists, all along a row or a column.

use fearless_simd::prelude::*;
use morris_board::tiling::Family;

use crate::moves::{Axis, Links, Step};
use crate::tile::{Block, Tile};

/// Along a line, the cells vary with the stones of the ring that stays. Sheets of the same families
/// ask for the same few lines again and again, so each is made once.
#[derive(Default)]
pub struct Masks {
    family: Option<Family>,
    /// By the crossing of the other two rings, where its line starts, if it has been made.
    starts: Vec<u32>,
    made: Vec<usize>,
    blocks: Vec<Block>,
}

const UNKNOWN: u32 = u32::MAX;
const NOWHERE: u32 = u32::MAX - 1;

impl Masks {
    #[inline(always)]
    pub fn enter(&mut self, still: &Axis) {
        if self.family != Some(still.family()) {
            self.family = Some(still.family());
            self.made.drain(..).for_each(|crossing| self.starts[crossing] = UNKNOWN);
            self.blocks.clear();
        }
    }

    /// The masks of a line, and any others after them; unless the move exists nowhere along it.
    #[inline(always)]
    pub fn line<S: Simd, T: Tile>(
        &mut self,
        simd: S,
        links: &Links,
        still: &Axis,
        crossing: usize,
    ) -> Option<&[Block]> {
        let start = match self.starts.get(crossing) {
            None | Some(&UNKNOWN) => self.make::<S, T>(simd, links, still, crossing),
            Some(&start) => start,
        };
        self.blocks.get(start as usize..)
    }

    #[cold]
    fn make<S: Simd, T: Tile>(
        &mut self,
        simd: S,
        links: &Links,
        still: &Axis,
        crossing: usize,
    ) -> u32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let (stays, len) = (still.stays_by_rank(), still.family().size());
                let cells = |step: &Step| links.crossings[crossing | step.crossing()];
                let mut start = NOWHERE;
                if stays[..len].iter().any(|step| cells(step) != 0) {
                    start = self.blocks.len() as u32;
                    // The last block may run past the line, where any mask will do.
                    for steps in stays.chunks_exact(T::PER_BLOCK).take(len.div_ceil(T::PER_BLOCK)) {
                        self.blocks.push(Block(T::mask(simd, |at| cells(&steps[at])).to_array()));
                    }
                }
                self.starts.resize(links.crossings.len(), UNKNOWN);
                self.starts[crossing] = start;
                self.made.push(crossing);
                start
            },
        )
    }
}
