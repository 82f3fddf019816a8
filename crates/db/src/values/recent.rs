//! The codes that were read last, packed as in a block.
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
/// No game's tables could fill more.
const MOST_BYTES: u64 = 1 << 38;

// A tag has the number of a line, a count of its slot's changes, and a mark while it changes.
const NUMBER: u64 = (1 << 48) - 1;
const CHANGE: u64 = NUMBER + 1;
const BUSY: u64 = 1 << 63;

pub struct Recent {
    shelves: Box<[OnceLock<Shelf>]>,
    /// The first number that no line has. A slot that was never filled has 0.
    unused: AtomicU64,
}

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

impl Recent {
    /// Keeps up to so many bytes of codes.
    pub fn new(bytes: u64) -> Recent {
        let shelves = bytes.min(MOST_BYTES) / (SHELF * LINE) as u64;
        Recent { shelves: (0..shelves).map(|_| OnceLock::new()).collect(), unused: 1.into() }
    }

    /// The address of the first of so many new bytes. No others have their addresses, and as long
    /// as all fit, none have their slots.
    pub fn reserve(&self, bytes: usize) -> u64 {
        self.unused.fetch_add(bytes.div_ceil(LINE) as u64, Relaxed) * LINE as u64
    }

    /// The byte at an address, if it is here.
    #[inline(always)]
    pub fn get(&self, address: u64) -> Option<u8> {
        self.line(address)?.get(address)
    }

    /// The line of an address, if it is here.
    #[inline(always)]
    pub fn line(&self, address: u64) -> Option<Line<'_>> {
        let number = address / LINE as u64;
        let (tag, words) = self.slot(number)?;
        let seen = tag.load(Acquire);
        (seen & (NUMBER | BUSY) == number).then_some(Line { tag, seen, words })
    }

    /// Asks early for the tag that [`Recent::get`] will read.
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
        let at = ((line / SHELF as u64) as u32).checked_rem(self.shelves.len() as u32)?;
        Some(&self.shelves[at as usize])
    }

    fn made_shelf(&self, line: u64) -> Option<&Shelf> {
        Some(self.shelf(line)?.get_or_init(|| Shelf { tags: zeroed_box(), lines: zeroed_box() }))
    }
}

#[test]
fn threads_that_fight_over_a_slot_never_get_each_others_bytes() {
    let recent = Recent::new((SHELF * LINE) as u64);
    let fight = |own: u8| {
        let address = (usize::from(own) * SHELF * LINE) as u64;
        let mut hits = 0;
        for round in 0..50_000 {
            recent.put(address, &[own; LINE]);
            for found in (0..8).filter_map(|at| recent.get(address + (round + 128 * at) % 1024)) {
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
    assert_eq!(Recent::new(0).get(LINE as u64), None);
}
