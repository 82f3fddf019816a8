//! Following links into a table.

use fearless_simd::Simd;
use morris_board::tiling::Cells;
use morris_db::prefetch::prefetch_at;

use super::pool::Table;
use crate::moves::{Link, Links};
use crate::tile::{SHUFFLES, Tile};

/// Some links, and the table that they lead into.
#[derive(Clone, Copy)]
pub struct Source<'a, T: Tile> {
    pub links: &'a Links,
    pub tiles: &'a [T],
    shuffles: &'static [T::Shuffle; SHUFFLES],
}

impl<'a, T: Tile> Source<'a, T> {
    pub fn new(links: &'a Links, table: &'a Table<T>) -> Self {
        Source { links, tiles: table.padded(), shuffles: T::shuffles() }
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
    pub fn follow<S: Simd>(&self, simd: S, link: Link) -> T::Vector<S> {
        let shuffle = self.shuffle(link.shuffle());
        self.tiles[link.tile()].shuffled(simd, shuffle, link.is_transposed())
    }

    /// Improves some cells of a tile by a link, where it exists.
    #[inline(always)]
    pub fn improve<S: Simd>(&self, simd: S, best: &mut T, link: Link, cells: Cells) {
        let cells = cells & self.links.crossings[link.crossing()];
        *best = T::store(T::improve(best.load(simd), self.follow(simd, link), cells));
    }
}

/// The new values of a tile, from its best moves, exits included. A win is never
/// given up for a longer one, so the exits that win need not be among those.
#[inline(always)]
pub fn value_of<S: Simd, T: Tile>(simd: S, best: T::Vector<S>, old: &T) -> T {
    T::store(T::keep_wins(T::negate(best), old.load(simd)))
}
