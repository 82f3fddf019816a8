//! The tiles that must be evaluated again.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use morris_board::tiling::Sheet;

use super::changes::Slot;

/// A set of tiles that any thread can add to. It is read only in later parallel regions, so the
/// additions need no ordering among themselves.
pub struct Dirty {
    words: Vec<AtomicU64>,
}

impl Dirty {
    pub fn new(tiles: usize) -> Dirty {
        Dirty { words: (0..tiles.div_ceil(64)).map(|_| AtomicU64::new(0)).collect() }
    }

    /// Adds some tiles, and spoils their list.
    #[inline(always)]
    pub fn extend(&self, tiles: &mut [usize]) {
        // An atomic change waits for everything before it. So first all the words are read, whose
        // cache misses overlap, and the tiles that are already here are dropped.
        let mut new = 0;
        for at in 0..tiles.len() {
            let tile = tiles[at];
            tiles[new] = tile;
            new += usize::from(self.words[tile / 64].load(Relaxed) >> (tile % 64) & 1 == 0);
        }
        for tile in &tiles[..new] {
            self.words[tile / 64].fetch_or(1 << (tile % 64), Relaxed);
        }
    }

    /// Takes the tiles of a run's sheet out of the set, and appends them. In a square, either copy
    /// of a tile brings the other with it.
    pub fn take(&self, sheet: &Sheet, index: usize, slots: &mut Vec<Slot>) {
        let first = sheet.tile(0, 0);
        let width = sheet.inner.size() as u32;
        let tiles = first..first + sheet.tiles();
        let before = slots.len();
        self.drain(tiles, |tile| {
            let offset = (tile - first) as u32;
            slots.push(Slot::new(index, (offset / width) as usize, (offset % width) as usize));
        });
        if sheet.is_square() && slots.len() > before {
            Slot::mirror(slots, before);
        }
    }

    fn drain(&self, tiles: Range<usize>, mut visit: impl FnMut(usize)) {
        let first = tiles.start / 64;
        for (at, word) in (first..).zip(&self.words[first..tiles.end.div_ceil(64)]) {
            let all = word.load(Relaxed);
            if all == 0 {
                continue;
            }
            let own = bits_within(at, &tiles);
            let mut bits = all & own;
            // Only a word at either end can be shared with another thread's sheet.
            if own == !0 {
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

/// In a set with a bit for each tile, the bits of one word that stand for some of the `tiles`.
#[inline(always)]
pub fn bits_within(word: usize, tiles: &Range<usize>) -> u64 {
    let below = tiles.start.saturating_sub(64 * word);
    let above = (64 * word + 64).saturating_sub(tiles.end);
    !0 << below & !0 >> above
}
