//! The values of a tile's 64 cells, and the few operations that solving needs on them.
//!
//! A value is seen by the side that has just moved into the position, so the best move is always
//! the greatest. There are two representations: [`Scores`] keeps distances in a byte a cell, and
//! [`Planes`] keeps outcomes in two bits.

#[cfg(target_arch = "x86_64")]
mod gfni;
mod picks;
mod planes;
mod scores;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, u8x64};
use morris_board::tiling::{Cells, Pattern, Twist};
use morris_db::Metric;
pub use picks::Picks;
pub use planes::Planes;
pub use scores::Scores;

/// A shuffle is chosen by how a move twists the three rings: `64 * middle + 8 * outer + inner`.
pub const SHUFFLES: usize = 512;

/// The classes that packing or unpacking a tile may touch, however few cells it keeps.
pub const SLACK: usize = 72;

/// For a shuffle, the row that each row reads and the column that each column reads.
fn shuffle_axes(shuffle: usize) -> [[u8; 8]; 2] {
    let undo_middle = Twist::from_index(shuffle / 64).inverse();
    [shuffle / 8, shuffle].map(Twist::from_index).map(|ring| {
        std::array::from_fn(|at| undo_middle.after(Twist::from_index(at)).after(ring).index() as u8)
    })
}

/// The shuffle that undoes another.
#[inline(always)]
pub const fn inverse(shuffle: u16) -> u16 {
    // Only the twists 2 and 3 are not their own inverses, and each is the other's.
    shuffle ^ (shuffle >> 1 & !(shuffle >> 2) & 0o111)
}

/// A tile in memory. Its methods are all inlined, so that they compile for the caller's vector path.
pub trait Tile: Pod + Send + Sync {
    const METRIC: Metric;
    /// Below every value: the best of no moves.
    const NO_MOVE: Self;
    const DRAW: Self;
    /// The side to move has already lost.
    const LOST: Self;
    /// It wins with its next ply.
    const WON: Self;
    /// Once more than this share of the tiles changes, evaluating them all beats marking parents.
    const MANY: f64;

    /// A tile in registers.
    type Vector<S: Simd>: Copy;
    type Shuffle: Copy + Sync + 'static;
    /// How many tiles fill a [`Chunk`].
    const PER_CHUNK: usize = 64 / size_of::<Self>();

    fn shuffles() -> &'static [Self::Shuffle; SHUFFLES];

    fn load<S: Simd>(&self, simd: S) -> Self::Vector<S>;

    fn store<S: Simd>(values: Self::Vector<S>) -> Self;

    /// The tile with the outer and inner rings exchanged.
    fn transposed<S: Simd>(&self, simd: S) -> Self;

    /// The values that each cell reaches by a move into this tile, or into its transposition.
    fn shuffled<S: Simd>(
        &self,
        simd: S,
        shuffle: &Self::Shuffle,
        transposed: bool,
    ) -> Self::Vector<S>;

    /// The better of two values in the given cells, and `best` in the others.
    fn improve<S: Simd>(
        best: Self::Vector<S>,
        other: Self::Vector<S>,
        cells: Cells,
    ) -> Self::Vector<S>;

    /// [`Tile::shuffled`] for a chunk of tiles, `stride` apart from the first of `tiles`.
    fn shuffled_chunk<S: Simd>(
        simd: S,
        tiles: &[Self],
        stride: usize,
        shuffle: &Self::Shuffle,
        transposed: bool,
    ) -> u8x64<S>;

    /// The bits of a chunk that belong to some cells of each of its tiles.
    fn mask<S: Simd>(simd: S, cells: Cells) -> u8x64<S>;

    /// The better of two values, in every cell of a chunk.
    fn best_of_chunks<S: Simd>(one: u8x64<S>, other: u8x64<S>) -> u8x64<S>;

    /// The `new` values, but where the `old` ones are faster wins.
    fn keep_wins<S: Simd>(new: Self::Vector<S>, old: Self::Vector<S>) -> Self::Vector<S>;

    /// The value of each position, from the value of its best move.
    fn negate<S: Simd>(best: Self::Vector<S>) -> Self::Vector<S>;

    fn differences<S: Simd>(&self, simd: S, other: &Self) -> Cells;

    /// Whether no further sweep can change the tile.
    fn is_final(&self) -> bool;

    /// The cells where a change from `old` to `new` might change `parent`, which leads to them.
    fn affects<S: Simd>(old: &Self, new: &Self, parent: Self::Vector<S>) -> Cells;

    /// The cells that the side to move wins, and those that it loses.
    fn wins_and_losses<S: Simd>(&self, simd: S) -> (Cells, Cells);

    /// Scores with the same outcomes.
    fn scores<S: Simd>(&self, simd: S) -> Scores;

    /// The tile whose kept cells have their codes in `packed` from class `at` on, as a file has them.
    /// It reads [`SLACK`] classes.
    fn unpack<S: Simd>(simd: S, pattern: &Pattern, packed: &[u8], at: usize) -> Self;
}

/// 64 bytes of tiles: the unit in which rows and columns are worked. The default is [`Tile::NO_MOVE`] in each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Chunk(pub [u8; 64]);

impl Default for Chunk {
    fn default() -> Chunk {
        Chunk([0; 64])
    }
}
