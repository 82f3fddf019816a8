//! The tiles that must be evaluated again.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use morris_board::tiling::Sheet;

use super::changes::Place;
use crate::vector::prefetch;

/// A set of tiles that any thread can add to. It is read only in later parallel regions, so the
/// additions need no ordering among themselves.
pub struct Dirty {
    words: Vec<AtomicU64>,
}

impl Dirty {
    pub fn new(tiles: usize) -> Dirty {
        Dirty { words: (0..tiles.div_ceil(64)).map(|_| AtomicU64::new(0)).collect() }
    }

    #[inline(always)]
    pub fn extend(&self, tiles: &[usize]) {
        // An atomic change waits for everything before it, so their cache misses would not overlap.
        tiles.iter().for_each(|tile| prefetch(&self.words[tile / 64]));
        for tile in tiles {
            self.words[tile / 64].fetch_or(1 << (tile % 64), Relaxed);
        }
    }

    /// Takes the tiles of a run's sheet out of the set, and appends them. In a square, either copy
    /// of a tile brings the other with it.
    pub fn take(&self, sheet: &Sheet, index: usize, places: &mut Vec<Place>) {
        let (first, width) = (sheet.tile(0, 0), sheet.inner.size() as u32);
        let (tiles, is_square) = (first..first + sheet.tiles(), sheet.is_square());
        let before = places.len();
        self.drain(tiles, |tile| {
            let offset = (tile - first) as u32;
            places.push(Place::new(index, (offset / width) as usize, (offset % width) as usize));
        });
        if is_square && places.len() > before {
            Place::mirror(places, before);
        }
    }

    fn drain(&self, tiles: Range<usize>, mut visit: impl FnMut(usize)) {
        let first = tiles.start / 64;
        for (at, word) in (first..).zip(&self.words[first..tiles.end.div_ceil(64)]) {
            let all = word.load(Relaxed);
            if all == 0 {
                continue;
            }
            let [below, above] =
                [tiles.start.saturating_sub(64 * at), (64 * at + 64).saturating_sub(tiles.end)];
            let mut bits = all & !0 << below & !0 >> above;
            // Only a word at either end can be shared with another thread's sheet.
            if below + above == 0 {
                word.store(0, Relaxed);
            } else {
                word.fetch_and(!bits, Relaxed);
            }
            while bits != 0 {
                visit(64 * at + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}
