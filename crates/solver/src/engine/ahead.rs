//! Fetching sheets into the cache while others are worked on.
//!
//! A sheet's lines are used out of order, which no processor foresees. But which sheets come next is
//! known, and reading them straight through is the fastest that memory can be read.

use std::ops::Range;

use morris_db::prefetch::{CACHE_LINE, prefetch_far};

/// The addresses that will be wanted next. They are only ever hints, and are never read.
#[derive(Default)]
pub struct Ahead {
    planned: Vec<Range<usize>>,
    /// How many of those have been begun.
    begun: usize,
    current: Range<usize>,
}

impl Ahead {
    /// Starts a plan. Its first slice is wanted now, so it is too late for it.
    pub fn clear(&mut self) {
        self.planned.clear();
        self.begun = 1;
        self.current.end = 0;
    }

    /// Adds the slice that is used next.
    pub fn plan<T>(&mut self, slice: &[T]) {
        let Range { start, end } = slice.as_ptr_range();
        if self.planned.iter().all(|planned| planned.start != start.addr()) {
            self.planned.push(start.addr()..end.addr());
        }
    }

    /// The address of the next so many cache lines, or at the end of the plan, of the last ones again.
    #[inline(always)]
    pub fn take(&mut self, lines: usize) -> usize {
        if self.current.is_empty() {
            let Some(next) = self.planned.get(self.begun) else {
                return self.current.start.wrapping_sub(lines * CACHE_LINE);
            };
            self.current = next.clone();
            self.begun += 1;
        }
        let first = self.current.start;
        self.current.start += lines * CACHE_LINE;
        first
    }
}

/// Asks for one of the cache lines that [`Ahead::take`] has given.
#[inline(always)]
pub fn prefetch_line(first: usize, line: usize) {
    prefetch_far(first.wrapping_add(line * CACHE_LINE));
}
