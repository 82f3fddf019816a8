//! From a tile's two planes to its kept cells in a file, where each has its two bits side by side.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x2};
use morris_board::tiling::{Cells, Pattern};

/// For each of 128 bits, the bit of another 128 that it is a copy of.
#[repr(C, align(64))]
pub struct Picks {
    bytes: [[u8; 64]; 2],
    /// The bit within the byte, or none for a bit that stays clear.
    bits: [[u8; 64]; 2],
}

impl Picks {
    /// By [`Pattern::number`].
    #[inline(always)]
    pub fn all() -> &'static [Picks] {
        static ALL: LazyLock<Vec<Picks>> =
            LazyLock::new(|| Pattern::all().iter().map(Picks::to_file).collect());
        &ALL
    }

    fn to_file(pattern: &Pattern) -> Picks {
        let mut picks = Picks { bytes: [[0; 64]; 2], bits: [[0; 64]; 2] };
        for bit in 0..2 * pattern.classes as usize {
            let source = 64 * (bit % 2) as u8 + pattern.cell_of_rank[bit / 2];
            picks.bytes.as_flattened_mut()[bit] = source / 8;
            picks.bits.as_flattened_mut()[bit] = 1 << (source % 8);
        }
        picks
    }

    /// [`Scores::pack`](super::Scores::pack) for a tile's wins and losses.
    #[inline(always)]
    pub fn pack<S: Simd>(&self, simd: S, outcomes: (Cells, Cells), packed: &mut [u8], at: usize) {
        let source = u8x64::block_splat(u64x2::load_array(simd, outcomes.into()).to_bytes());
        let low = self.word(source, 0);
        let high = self.word(source, 1);
        // The first byte holds up to three codes of the tile before, and is clear above them.
        let room = &mut packed[at / 4..at / 4 + 17];
        let shift = at % 4 * 2;
        let before = room[0];
        let codes = u128::from(high) << 64 | u128::from(low);
        room[..16].copy_from_slice(&(codes << shift | u128::from(before)).to_le_bytes());
        room[16] = (high >> 56 << shift >> 8) as u8;
    }

    #[inline(always)]
    fn word<S: Simd>(&self, source: u8x64<S>, word: usize) -> u64 {
        let bytes = u8x64::load_array_ref(source.simd, &self.bytes[word]);
        let bits = u8x64::load_array_ref(source.simd, &self.bits[word]);
        !(source.swizzle_dyn_within_blocks(bytes) & bits).simd_eq(0).to_bitmask()
    }
}
