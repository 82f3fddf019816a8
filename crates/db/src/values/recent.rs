//! The codes that were read last, packed as in a block.
//!
//! Most pages are wanted once, or a few times in a row. So a page first stays on a few shelves that
//! are soon used again, and gets a lasting place only if it has to be read a second time. One pass
//! over the tables thus takes little memory, and pushes nothing out.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::shelves::{LINE, Line, SHELF_BYTES, Shelves};

/// No game's tables could fill more.
const MOST_BYTES: u64 = 1 << 38;
/// Few enough to stay in the processor's own cache.
const MOST_PASSING_SHELVES: u64 = 16;

pub struct Recent {
    lasting: Shelves,
    passing: Shelves,
    /// The first number that no line has. A slot that was never filled has 0.
    unused: AtomicU64,
}

impl Recent {
    /// Keeps up to so many bytes of codes.
    pub fn new(bytes: u64) -> Recent {
        let all = bytes.min(MOST_BYTES) / SHELF_BYTES;
        let passing = MOST_PASSING_SHELVES.min(all / 2);
        Recent {
            lasting: Shelves::new(all - passing),
            passing: Shelves::new(passing),
            unused: 1.into(),
        }
    }

    /// The address of the first of so many new bytes. No others have their addresses, and as long
    /// as all fit, none have their lasting places.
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
        self.lasting.line(address).or_else(|| self.passing.line(address))
    }

    /// Asks early for the tag that [`Recent::get`] will read first.
    #[inline(always)]
    pub fn ask_for_tag(&self, address: u64) {
        self.lasting.ask_for_tag(address);
    }

    /// Asks early for the byte, if it has a lasting place.
    #[inline(always)]
    pub fn ask_for_byte(&self, address: u64) {
        self.lasting.ask_for_byte(address);
    }

    /// Whether the line of an address was the last to be missed in its lasting place. Now it is.
    pub fn is_missed_again(&self, address: u64) -> bool {
        self.lasting.is_missed_again(address)
    }

    /// Keeps a page that was missed.
    pub fn put(&self, address: u64, page: &[u8]) {
        let shelves = if self.is_missed_again(address) { &self.lasting } else { &self.passing };
        shelves.put(address, page);
    }
}

#[test]
fn a_pass_over_many_pages_pushes_out_only_those_that_were_read_once() {
    const PAGE: usize = 16 * LINE;
    let recent = Recent::new(4 * SHELF_BYTES);
    let read = |address, code| recent.put(address, &[code; PAGE]);
    let last_of = |address| recent.get(address + PAGE as u64 - 1);
    let once = recent.reserve(PAGE);
    let twice = recent.reserve(PAGE);
    read(once, 1);
    read(twice, 2);
    read(twice, 2);
    assert_eq!([once, twice].map(last_of), [Some(1), Some(2)]);

    for _ in 0..100 {
        read(recent.reserve(PAGE), 3);
    }
    assert_eq!([once, twice].map(last_of), [None, Some(2)]);
}

#[test]
fn a_cache_of_no_bytes_keeps_nothing() {
    let recent = Recent::new(0);
    let address = recent.reserve(LINE);
    recent.put(address, &[1; LINE]);
    recent.put(address, &[1; LINE]);
    assert_eq!(recent.get(address), None);
}
