//! Following links into a table.

use fearless_simd::Simd;
use morris_board::tiling::Cells;

use super::pool::Table;
use crate::moves::Link;
use crate::tile::{SHUFFLES, Tile};
use crate::vector::prefetch_at;

/// A table that links lead into.
#[derive(Clone, Copy)]
pub struct Source<'a, S, T: Tile> {
    pub simd: S,
    pub tiles: &'a [T],
    shuffles: &'static [T::Shuffle; SHUFFLES],
}

impl<'a, S: Simd, T: Tile> Source<'a, S, T> {
    pub fn new(simd: S, table: &'a Table<T>) -> Self {
        Source { simd, tiles: table.padded(), shuffles: T::shuffles() }
    }

    #[inline(always)]
    pub fn shuffle(&self, shuffle: u16) -> &'static T::Shuffle {
        &self.shuffles[usize::from(shuffle) % SHUFFLES]
    }

    /// Asks for the tile that a link leads to.
    #[inline(always)]
    pub fn prefetch(&self, link: Link) {
        prefetch_at(self.tiles, link.tile());
    }

    /// The values that a link leads to, each in the cell that it is reached from.
    #[inline(always)]
    pub fn follow(&self, link: Link) -> T::Vector<S> {
        let shuffle = self.shuffle(link.shuffle());
        self.tiles[link.tile()].shuffled(self.simd, shuffle, link.is_transposed())
    }

    /// Improves some cells of a tile by a link.
    #[inline(always)]
    pub fn improve(&self, best: &mut T, link: Link, cells: Cells) {
        *best = T::store(T::improve(best.load(self.simd), self.follow(link), cells));
    }
}

/// The new values of a tile, from its best moves within the pair and its best exits. A win is never
/// given up for a longer one, so the exits that win need not be among those.
#[inline(always)]
pub fn value_of<S: Simd, T: Tile>(simd: S, best: T::Vector<S>, exits: &T, old: &T) -> T {
    T::store(T::keep_wins(T::negate(T::improve(best, exits.load(simd), !0)), old.load(simd)))
}
