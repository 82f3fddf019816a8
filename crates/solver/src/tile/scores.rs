use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64, u16x32, u32x16};
use morris_board::tiling::{Cells, Pattern};
use morris_db::Metric;
use morris_db::format::code::{DRAW, DRAW_SCORE, LOSS, WIN};

use super::{SHUFFLES, Tile, shuffle_axes};

/// A byte a cell, and so one cache line: `255 - k` where the side to move loses after `k` moves,
/// 128 for a draw, `k` where it wins with its `k`th move, and 0 for no move at all.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Scores([u8; 64]);

/// The cell that each cell reads.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Shuffle {
    /// For a tile as it is, and for its transposition.
    whole: [[u8; 64]; 2],
    /// The same for processors that shuffle only within lanes, which are two rows. Lane `k` reads
    /// lane `k ^ (first cell / 16)`. So a transposition can only be begun, by interleaving those rows.
    by_lanes: [[u8; 64]; 2],
}

static SHUFFLE_TABLE: LazyLock<[Shuffle; SHUFFLES]> = LazyLock::new(|| {
    std::array::from_fn(|shuffle| {
        let [rows, columns] = shuffle_axes(shuffle);
        let plain = std::array::from_fn(|cell| 8 * rows[cell / 8] + columns[cell % 8]);
        let transposed = std::array::from_fn(|cell| 8 * columns[cell % 8] + rows[cell / 8]);
        let begun = std::array::from_fn(|at| transposed[at % 16 / 2 * 8 + at / 16 * 2 + at % 2]);
        Shuffle { whole: [plain, transposed], by_lanes: [plain, begun] }
    })
});

impl Scores {
    #[inline(always)]
    pub const fn splat(byte: u8) -> Scores {
        Scores([byte; 64])
    }

    /// Puts the kept cells into `packed` from class `at` on, as a file has them. It may spoil what
    /// follows them, and needs room for [`SLACK`](super::SLACK) classes.
    #[inline(always)]
    pub fn pack<S: Simd>(&self, simd: S, pattern: &Pattern, packed: &mut [u8], at: usize) {
        let kept = self.load(simd).swizzle_dyn(u8x64::load_array_ref(simd, &pattern.cell_of_rank));
        kept.store_slice(&mut packed[at..at + 64]);
    }

    /// The outcomes of some scores, four to a byte as a file has them.
    #[inline(always)]
    pub fn outcome_codes<S: Simd>(simd: S, scores: &[u8; 64]) -> [u8; 16] {
        let scores = u8x64::load_array_ref(simd, scores);
        let win = u8x64::splat(simd, WIN);
        let draw = u8x64::splat(simd, DRAW);
        let loss = u8x64::splat(simd, LOSS);
        let codes =
            scores.simd_gt(DRAW_SCORE).select(loss, scores.simd_lt(DRAW_SCORE).select(win, draw));
        let fours = u32x16::from_bytes(codes);
        let pairs = fours | fours >> 6;
        let words = (pairs | pairs >> 12).to_array();
        let mut bytes = [0; 16];
        for (byte, word) in bytes.iter_mut().zip(words) {
            *byte = word as u8;
        }
        bytes
    }
}

impl Tile for Scores {
    const METRIC: Metric = Metric::Distance;
    const NO_MOVE: Scores = Scores([0; 64]);
    const DRAW: Scores = Scores([DRAW_SCORE; 64]);
    const LOST: Scores = Scores([255; 64]);
    const WON: Scores = Scores([1; 64]);
    const MANY: f64 = 1.0 / 7.0;

    type Vector<S: Simd> = u8x64<S>;
    type Shuffle = Shuffle;

    fn shuffles() -> &'static [Shuffle; SHUFFLES] {
        &SHUFFLE_TABLE
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u8x64<S> {
        u8x64::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    fn store<S: Simd>(values: u8x64<S>) -> Scores {
        Scores(values.to_array())
    }

    #[inline(always)]
    fn transposed<S: Simd>(&self, simd: S) -> Scores {
        Scores::store(self.shuffled(simd, &SHUFFLE_TABLE[0], true))
    }

    #[inline(always)]
    fn shuffled<S: Simd>(&self, simd: S, shuffle: &Shuffle, transposed: bool) -> u8x64<S> {
        if S::u8s::LEN == 64 {
            let cells = u8x64::load_array_ref(simd, &shuffle.whole[usize::from(transposed)]);
            return self.load(simd).swizzle_dyn(cells);
        }
        let cells = &shuffle.by_lanes[usize::from(transposed)];
        let lanes = self.0.as_chunks::<16>().0;
        let first = usize::from(cells[0] / 16 % 4);
        let low = u8x16::load_array_ref(simd, &lanes[first]).combine(lanes[first ^ 1]);
        let high = u8x16::load_array_ref(simd, &lanes[first ^ 2]).combine(lanes[first ^ 3]);
        let within = u8x64::load_array_ref(simd, cells) & 15;
        let mut pairs = u16x32::from_bytes(low.combine(high).swizzle_dyn_within_blocks(within));
        if transposed {
            // Each interleaving of the two halves rotates the five bits of a pair's number by one.
            for _ in 0..2 {
                let (low, high) = pairs.split();
                pairs = low.zip_low(high).combine(low.zip_high(high));
            }
        }
        pairs.to_bytes()
    }

    #[inline(always)]
    fn improve<S: Simd>(best: u8x64<S>, other: u8x64<S>, cells: Cells) -> u8x64<S> {
        let cells = mask8x64::from_bitmask(best.simd, cells);
        best.max(cells.select(other, u8x64::splat(best.simd, 0)))
    }

    #[inline(always)]
    fn shuffled_chunk<S: Simd>(
        simd: S,
        tiles: &[Scores],
        _: usize,
        shuffle: &Shuffle,
        transposed: bool,
    ) -> u8x64<S> {
        tiles[0].shuffled(simd, shuffle, transposed)
    }

    #[inline(always)]
    fn mask<S: Simd>(simd: S, cells: Cells) -> u8x64<S> {
        mask8x64::from_bitmask(simd, cells).select(u8x64::splat(simd, !0), u8x64::splat(simd, 0))
    }

    #[inline(always)]
    fn best_of_chunks<S: Simd>(one: u8x64<S>, other: u8x64<S>) -> u8x64<S> {
        one.max(other)
    }

    #[inline(always)]
    fn keep_wins<S: Simd>(new: u8x64<S>, old: u8x64<S>) -> u8x64<S> {
        old.simd_lt(DRAW_SCORE).select(new.min(old), new)
    }

    #[inline(always)]
    fn negate<S: Simd>(best: u8x64<S>) -> u8x64<S> {
        // A win takes one move more than the loss that it leads to. Starting the increment just
        // below the draw makes the longest win and loss saturate, and not run into it.
        best.simd_ge(DRAW_SCORE - 1).select(!best + 1, !best)
    }

    #[inline(always)]
    fn differences<S: Simd>(&self, simd: S, other: &Scores) -> Cells {
        !self.load(simd).simd_eq(other.load(simd)).to_bitmask()
    }

    /// A shorter way may always turn up.
    #[inline(always)]
    fn is_final(&self) -> bool {
        false
    }

    #[inline(always)]
    fn affects<S: Simd>(old: &Scores, new: &Scores, parent: u8x64<S>) -> Cells {
        let was_best = Scores::negate(old.load(parent.simd)).simd_eq(parent);
        let is_better = Scores::negate(new.load(parent.simd)).simd_lt(parent);
        (was_best | is_better).to_bitmask()
    }

    #[inline(always)]
    fn wins_and_losses<S: Simd>(&self, simd: S) -> (Cells, Cells) {
        let scores = self.load(simd);
        (scores.simd_lt(DRAW_SCORE).to_bitmask(), scores.simd_gt(DRAW_SCORE).to_bitmask())
    }

    #[inline(always)]
    fn scores<S: Simd>(&self, _: S) -> Scores {
        *self
    }

    #[inline(always)]
    fn unpack<S: Simd>(simd: S, pattern: &Pattern, packed: &[u8], at: usize) -> Scores {
        let kept = u8x64::from_slice(simd, &packed[at..at + 64]);
        Scores::store(kept.swizzle_dyn(u8x64::load_array_ref(simd, &pattern.rank_of_cell)))
    }
}
