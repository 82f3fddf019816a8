//! Following links into a table.

use fearless_simd::Simd;

use super::pool::Table;
use crate::moves::Link;
use crate::tile::{SHUFFLES, Tile};

/// A table that links lead into.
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

    /// The values that a link leads to, each in the cell that it is reached from.
    #[inline(always)]
    pub fn follow(&self, link: Link) -> T::Vector<S> {
        let (tile, shuffle) = (&self.tiles[link.tile as usize], self.shuffle(link.shuffle));
        if link.transposed {
            tile.transposed(self.simd).shuffled(self.simd, shuffle)
        } else {
            tile.shuffled(self.simd, shuffle)
        }
    }

    /// `best`, or the link's move where that is better.
    #[inline(always)]
    pub fn improve(&self, best: T::Vector<S>, link: Link) -> T::Vector<S> {
        T::improve(best, self.follow(link), link.cells)
    }
}

/// The values of a tile, from its best moves within the pair and its best exits.
#[inline(always)]
pub fn value_of<S: Simd, T: Tile>(simd: S, best: T::Vector<S>, exits: &T) -> T {
    T::store(T::negate(T::improve(best, exits.load(simd), !0)))
}
