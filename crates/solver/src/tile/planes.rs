use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64, u64x2, u64x8};
use morris_board::tiling::{Cells, Pattern};
use morris_db::Metric;
use morris_db::format::code::{DRAW, LOSS, WIN};

use super::{SHUFFLES, Scores, Tile, shuffle_axes};

/// Two bits a cell, in two words: the cells that the side to move does not win, and those that it
/// loses. Each better value has more bits set, so the best of two moves is their bitwise or.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Planes([Cells; 2]);

// A row must be a byte of its word, in order.
const _: () = assert!(cfg!(target_endian = "little"), "big-endian processors are not supported");

// A code must be a bit for a win, and then a bit for a loss.
const _: () = assert!(DRAW == 0 && WIN == 1 && LOSS == 2);

/// A row is a byte, so rows are shuffled as bytes. Columns are shuffled by looking up each half of a
/// row, or by multiplying with a matrix.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Shuffle {
    rows: [u8; 16],
    /// For columns as they are, and for mirrored ones.
    matrices: [u64; 2],
    low_columns: [u8; 16],
    high_columns: [u8; 16],
}

static SHUFFLE_TABLE: LazyLock<[Shuffle; SHUFFLES]> = LazyLock::new(|| {
    std::array::from_fn(|shuffle| {
        let [rows, columns] = shuffle_axes(shuffle);
        let shuffled = |row: usize| (0..8).map(|to| ((row >> columns[to] & 1) as u8) << to).sum();
        Shuffle {
            rows: std::array::from_fn(|byte| rows[byte % 8] + byte as u8 / 8 * 8),
            matrices: [0, 7].map(|flip| u64::from_be_bytes(columns.map(|from| 1 << (from ^ flip)))),
            low_columns: std::array::from_fn(shuffled),
            high_columns: std::array::from_fn(|half| shuffled(half << 4)),
        }
    })
});

impl Shuffle {
    /// Shuffles every tile of a vector, or its transposition.
    #[inline(always)]
    fn apply<S: Simd, V>(&self, simd: S, tiles: V, transposed: bool) -> V
    where
        V: SimdInt<S, Element = u64, ByteVector: SimdInt<S, Block = u8x16<S>>>,
    {
        let rows = V::ByteVector::block_splat(u8x16::load_array(simd, self.rows));
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = simd.level().as_avx512() {
            // Multiplying the diagonal by a tile transposes the tile, and mirrors its columns.
            let mut tiles = tiles.to_bytes();
            let diagonal = V::splat(simd, 0x8040_2010_0804_0201);
            if transposed {
                tiles = super::gfni::multiply(avx512, diagonal.to_bytes(), tiles);
            }
            let matrix = V::splat(simd, self.matrices[usize::from(transposed)]).to_bytes();
            let tiles = tiles.swizzle_dyn_within_blocks(rows);
            return V::from_bytes(super::gfni::multiply(avx512, tiles, matrix));
        }
        let tiles = if transposed { transpose(simd, tiles) } else { tiles };
        let tiles = tiles.to_bytes().swizzle_dyn_within_blocks(rows);
        let low = V::ByteVector::block_splat(u8x16::load_array(simd, self.low_columns));
        let high = V::ByteVector::block_splat(u8x16::load_array(simd, self.high_columns));
        V::from_bytes(
            low.swizzle_dyn_within_blocks(tiles & 15) | high.swizzle_dyn_within_blocks(tiles >> 4),
        )
    }
}

/// Transposes each word, by exchanging the off-diagonal quarters of every 2 × 2, 4 × 4 and 8 × 8
/// square of its bits.
#[inline(always)]
fn transpose<S: Simd, V: SimdInt<S, Element = u64>>(simd: S, mut bits: V) -> V {
    for (distance, quarter) in
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0x0000_0000_F0F0_F0F0)]
    {
        let unequal = (bits ^ (bits >> distance)) & V::splat(simd, quarter);
        bits = bits ^ unequal ^ (unequal << distance);
    }
    bits
}

impl Planes {
    /// A set of cells, as the tile that wins in them and draws in the others.
    #[inline(always)]
    pub const fn winning(cells: Cells) -> Planes {
        Planes([!cells, 0])
    }

    #[inline(always)]
    pub const fn wins(&self) -> Cells {
        !self.0[0]
    }
}

impl Tile for Planes {
    const METRIC: Metric = Metric::Outcome;
    const NO_MOVE: Planes = Planes([0, 0]);
    const DRAW: Planes = Planes([!0, 0]);
    const LOST: Planes = Planes([!0, !0]);
    const WON: Planes = Planes([0, 0]);
    const MANY: f64 = 1.0 / 16.0;

    type Vector<S: Simd> = u64x2<S>;
    type Shuffle = Shuffle;

    fn shuffles() -> &'static [Shuffle; SHUFFLES] {
        &SHUFFLE_TABLE
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u64x2<S> {
        u64x2::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    fn store<S: Simd>(values: u64x2<S>) -> Planes {
        Planes(values.to_array())
    }

    #[inline(always)]
    fn transposed<S: Simd>(&self, simd: S) -> Planes {
        Planes::store(transpose(simd, self.load(simd)))
    }

    #[inline(always)]
    fn shuffled<S: Simd>(&self, simd: S, shuffle: &Shuffle, transposed: bool) -> u64x2<S> {
        shuffle.apply(simd, self.load(simd), transposed)
    }

    #[inline(always)]
    fn shuffled_chunk<S: Simd>(
        simd: S,
        tiles: &[Planes],
        stride: usize,
        shuffle: &Shuffle,
        transposed: bool,
    ) -> u8x64<S> {
        let bits = if stride == 1 {
            u64x8::from_slice(simd, bytemuck::cast_slice(&tiles[..4]))
        } else {
            let low = tiles[0].load(simd).combine(tiles[stride].load(simd));
            low.combine(tiles[2 * stride].load(simd).combine(tiles[3 * stride].load(simd)))
        };
        shuffle.apply(simd, bits, transposed).to_bytes()
    }

    #[inline(always)]
    fn mask<S: Simd>(simd: S, cells: Cells) -> u8x64<S> {
        u64x8::splat(simd, cells).to_bytes()
    }

    #[inline(always)]
    fn best_of_chunks<S: Simd>(one: u8x64<S>, other: u8x64<S>) -> u8x64<S> {
        one | other
    }

    #[inline(always)]
    fn keep_wins<S: Simd>(new: u64x2<S>, old: u64x2<S>) -> u64x2<S> {
        new & old.zip_low(old)
    }

    #[inline(always)]
    fn improve<S: Simd>(best: u64x2<S>, other: u64x2<S>, cells: Cells) -> u64x2<S> {
        best | (other & cells)
    }

    #[inline(always)]
    fn negate<S: Simd>(best: u64x2<S>) -> u64x2<S> {
        !best.reverse()
    }

    #[inline(always)]
    fn differences<S: Simd>(&self, _: S, other: &Planes) -> Cells {
        (self.0[0] ^ other.0[0]) | (self.0[1] ^ other.0[1])
    }

    /// Only a draw can change.
    #[inline(always)]
    fn is_final(&self) -> bool {
        self.0[0] == self.0[1]
    }

    #[inline(always)]
    fn affects<S: Simd>(_: &Planes, _: &Planes, parent: u64x2<S>) -> Cells {
        let [not_won, lost] = parent.to_array();
        not_won & !lost
    }

    #[inline(always)]
    fn wins_and_losses<S: Simd>(&self, _: S) -> (Cells, Cells) {
        (!self.0[0], self.0[1])
    }

    #[inline(always)]
    fn scores<S: Simd>(&self, simd: S) -> Scores {
        let [not_won, lost] = self.0;
        let draws = mask8x64::from_bitmask(simd, not_won)
            .select(Scores::DRAW.load(simd), Scores::NO_MOVE.load(simd));
        Scores::store(mask8x64::from_bitmask(simd, lost).select(Scores::LOST.load(simd), draws))
    }

    #[inline(always)]
    fn unpack<S: Simd>(simd: S, pattern: &Pattern, packed: &[u8], at: usize) -> Planes {
        let room = &packed[at / 4..at / 4 + 17];
        let shift = at as u32 % 4 * 2;
        let first = u64x2::from_bytes(u8x16::from_slice(simd, &room[..16]));
        let second = u64x2::from_bytes(u8x16::from_slice(simd, &room[1..]));
        let codes = u8x64::block_splat((first >> shift | second << (8 - shift)).to_bytes());
        // Each cell fetches the byte that has its code, and tests its own two bits of that.
        let ranks = u8x64::load_array_ref(simd, &pattern.rank_of_cell);
        let bytes = codes.swizzle_dyn_within_blocks(ranks >> 2);
        let win_bits = u8x16::load_array(simd, [1, 4, 16, 64, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
        let win = u8x64::block_splat(win_bits).swizzle_dyn_within_blocks(ranks & 3);
        let not_won = (bytes & win).simd_eq(0).to_bitmask();
        // No cell is both won and lost, whatever a file says.
        Planes([not_won, not_won & !(bytes & (win + win)).simd_eq(0).to_bitmask()])
    }
}
