//! The tiles that the next sweep must evaluate.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use morris_board::tiling::Layout;

use super::changes::Place;

/// A set of tiles that any thread can add to. It is read only in later parallel regions, so the
/// additions need no ordering among themselves.
pub struct Dirty {
    words: Vec<AtomicU64>,
    /// Whether the set has every tile, whatever the words say.
    pub is_full: bool,
}

impl Dirty {
    pub fn full(tiles: usize) -> Dirty {
        Dirty { words: (0..tiles.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(), is_full: true }
    }

    pub fn clear(&mut self) {
        self.words.iter_mut().for_each(|word| *word.get_mut() = 0);
        self.is_full = false;
    }

    #[inline(always)]
    pub fn insert(&self, tile: usize) {
        let (word, bit) = (&self.words[tile / 64], 1 << (tile % 64));
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    /// The tiles of some sheets that are in the set, in order. In a square, either copy of a tile
    /// brings the other with it.
    pub fn places(&self, layout: &Layout, sheets: Range<usize>) -> Vec<Place> {
        let all = layout.sheets();
        let tiles = all[sheets.start].tile(0, 0)
            ..all.get(sheets.end).map_or(layout.tiles(), |next| next.tile(0, 0));
        let (mut places, mut index, mut has_copies) = (Vec::new(), sheets.start, false);
        for at in tiles.start / 64..tiles.end.div_ceil(64) {
            let mut word = self.words[at].load(Relaxed);
            while word != 0 {
                let tile = 64 * at + word.trailing_zeros() as usize;
                word &= word - 1;
                if !tiles.contains(&tile) {
                    continue;
                }
                while tile >= all[index].tile(0, 0) + all[index].tiles() {
                    index += 1;
                }
                let (offset, width) =
                    (tile as u32 - all[index].first_tile, all[index].inner.size() as u32);
                let (row, column) = ((offset / width) as usize, (offset % width) as usize);
                places.push(Place::new(index, row, column));
                if all[index].is_square() {
                    places.push(Place::new(index, column, row));
                    has_copies = true;
                }
            }
        }
        if has_copies {
            places.sort();
            places.dedup();
        }
        places
    }
}
