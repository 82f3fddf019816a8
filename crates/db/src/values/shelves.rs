//! Lines of bytes that any number of threads keep and read without a lock.
//!
//! An engine comes here for nearly every node, from all its threads, and a general cache's lock
//! would cost as much as the rest of a lookup. So here each *line* of codes has a number, and only
//! one slot where it can be. A reader writes nothing: it looks at the slot's tag before and after
//! it reads, and trusts what it has read if the tag is its line's, and has not changed.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use bytemuck::zeroed_box;

use crate::prefetch::prefetch;

/// The bytes of a line: one page of outcomes.
pub const LINE: usize = 1024;
/// The slots whose memory is taken together, when the first of them is needed.
const SHELF: usize = 256;
pub const SHELF_BYTES: u64 = (SHELF * LINE) as u64;

// A tag has the number of a line, a count of its slot's changes, and a mark while it changes.
const NUMBER: u64 = (1 << 48) - 1;
const CHANGE: u64 = NUMBER + 1;
const BUSY: u64 = 1 << 63;

pub struct Shelves(Box<[OnceLock<Shelf>]>);

struct Shelf {
    /// For each slot its tag, and the number of the last line that was wanted there in vain.
    tags: Box<[[AtomicU64; 2]; SHELF]>,
    lines: Box<[Words; SHELF]>,
}

type Words = [AtomicU64; LINE / 8];

/// A line that was in its slot.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    tag: &'a AtomicU64,
    seen: u64,
    words: &'a Words,
}

impl Line<'_> {
    /// The byte at an address, if that is in this line and the line is still there.
    #[inline(always)]
    pub fn get(&self, address: u64) -> Option<u8> {
        let word = self.words[address as usize % LINE / 8].load(Relaxed);
        fence(Acquire);
        let holds =
            self.seen & NUMBER == address / LINE as u64 && self.tag.load(Relaxed) == self.seen;
        holds.then_some((word >> (address % 8 * 8)) as u8)
    }
}

impl Shelves {
    pub fn new(count: u64) -> Shelves {
        Shelves((0..count).map(|_| OnceLock::new()).collect())
    }

    /// The line of an address, if it is here.
    #[inline(always)]
    pub fn line(&self, address: u64) -> Option<Line<'_>> {
        let number = address / LINE as u64;
        let (tag, words) = self.slot(number)?;
        let seen = tag.load(Acquire);
        (seen & (NUMBER | BUSY) == number).then_some(Line { tag, seen, words })
    }

    /// Asks early for the tag that [`Shelves::line`] will read.
    #[inline(always)]
    pub fn ask_for_tag(&self, address: u64) {
        if let Some((tag, _)) = self.slot(address / LINE as u64) {
            prefetch(tag);
        }
    }

    /// Asks early for the byte, if it is here, which takes reading that tag.
    #[inline(always)]
    pub fn ask_for_byte(&self, address: u64) {
        if let Some(line) = self.line(address) {
            prefetch(&line.words[address as usize % LINE / 8]);
        }
    }

    /// Whether the line of an address was the last to be missed in its slot. Now it is.
    pub fn is_missed_again(&self, address: u64) -> bool {
        let line = address / LINE as u64;
        let Some(shelf) = self.made_shelf(line) else { return false };
        let [_, missed] = &shelf.tags[line as usize % SHELF];
        let is_again = missed.load(Relaxed) == line;
        missed.store(line, Relaxed);
        is_again
    }

    /// Keeps bytes that start at the address of a line.
    pub fn put(&self, address: u64, bytes: &[u8]) {
        for (line, bytes) in (address / LINE as u64..=NUMBER).zip(bytes.chunks(LINE)) {
            let Some(shelf) = self.made_shelf(line) else { return };
            let [tag, _] = &shelf.tags[line as usize % SHELF];
            let before = tag.fetch_or(BUSY, Acquire);
            if before & BUSY != 0 {
                continue;
            }
            fence(Release);
            let mut whole = [0; LINE];
            whole[..bytes.len()].copy_from_slice(bytes);
            for (word, &bytes) in shelf.lines[line as usize % SHELF].iter().zip(whole.as_chunks().0)
            {
                word.store(u64::from_le_bytes(bytes), Relaxed);
            }
            tag.store((before + CHANGE) & !(NUMBER | BUSY) | line, Release);
        }
    }

    #[inline(always)]
    fn slot(&self, line: u64) -> Option<(&AtomicU64, &Words)> {
        let shelf = self.shelf(line)?.get()?;
        let slot = line as usize % SHELF;
        Some((&shelf.tags[slot][0], &shelf.lines[slot]))
    }

    #[inline(always)]
    fn shelf(&self, line: u64) -> Option<&OnceLock<Shelf>> {
        // Many processors divide 32 bits much faster than 64.
        let at = ((line / SHELF as u64) as u32).checked_rem(self.0.len() as u32)?;
        Some(&self.0[at as usize])
    }

    fn made_shelf(&self, line: u64) -> Option<&Shelf> {
        Some(self.shelf(line)?.get_or_init(|| Shelf { tags: zeroed_box(), lines: zeroed_box() }))
    }
}

#[test]
fn threads_that_fight_over_a_slot_never_get_each_others_bytes() {
    let shelves = Shelves::new(1);
    let get = |address| shelves.line(address)?.get(address);
    let fight = |own: u8| {
        let address = u64::from(own) * SHELF_BYTES;
        let mut hits = 0;
        for round in 0..50_000 {
            shelves.put(address, &[own; LINE]);
            for found in (0..8).filter_map(|at| get(address + (round + 128 * at) % 1024)) {
                assert_eq!(found, own);
                hits += 1;
            }
        }
        hits
    };
    let hits = std::thread::scope(|threads| {
        let fighters = [1, 2, 3, 4].map(|own| threads.spawn(move || fight(own)));
        fighters.map(|fighter| fighter.join().unwrap())
    });
    assert_ne!(hits, [0; 4]);
}
