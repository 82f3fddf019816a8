//! From a tile's two planes to its kept cells in a file, where each has its two bits side by side.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};
use morris_board::tiling::Pattern;

/// For each of 128 bits, the bit of another 128 that it is a copy of.
#[repr(C, align(64))]
pub struct Picks {
    bytes: [[u8; 64]; 2],
    /// The bit within the byte, or none for a bit that stays clear.
    bits: [[u8; 64]; 2],
}

/// By pattern: from a word of wins and a word of losses to the codes of the kept cells.
pub static TO_FILE: LazyLock<Vec<Picks>> =
    LazyLock::new(|| Pattern::all().iter().map(Picks::to_file).collect());

impl Picks {
    fn to_file(pattern: &Pattern) -> Picks {
        let mut picks = Picks { bytes: [[0; 64]; 2], bits: [[0; 64]; 2] };
        for bit in 0..2 * pattern.classes as usize {
            let source = 64 * (bit % 2) as u8 + pattern.cell_of_rank[bit / 2];
            picks.bytes.as_flattened_mut()[bit] = source / 8;
            picks.bits.as_flattened_mut()[bit] = 1 << (source % 8);
        }
        picks
    }

    #[inline(always)]
    pub fn of<S: Simd>(&self, source: u8x16<S>) -> [u64; 2] {
        let source = u8x64::block_splat(source);
        [self.word(source, 0), self.word(source, 1)]
    }

    #[inline(always)]
    fn word<S: Simd>(&self, source: u8x64<S>, word: usize) -> u64 {
        let bytes = u8x64::load_array_ref(source.simd, &self.bytes[word]);
        let bits = u8x64::load_array_ref(source.simd, &self.bits[word]);
        !(source.swizzle_dyn_within_blocks(bytes) & bits).simd_eq(0).to_bitmask()
    }
}
