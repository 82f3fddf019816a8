//! Fetching sheets into the cache while others are worked on.
//!
//! A sheet's lines are used out of order, which no processor foresees. But which sheets come next is
//! known, and reading them straight through is the fastest that memory can be read.

use std::ops::Range;

use crate::vector::prefetch_far;

const CACHE_LINE: usize = 64;

/// The addresses that will be wanted next. They are only ever hints, and are never read.
#[derive(Default)]
pub struct Ahead {
    /// The next is the last.
    planned: Vec<Range<usize>>,
    current: Range<usize>,
}

/// Consecutive cache lines.
#[derive(Clone, Copy)]
pub struct Cursor(usize);

impl Ahead {
    /// Plans for slices in the order of their use. The first is wanted now, so it is too late for it.
    #[inline(always)]
    pub fn plan<T>(&mut self, slices: impl Iterator<Item = Range<*const T>>) {
        self.planned.clear();
        for Range { start, end } in slices {
            if self.planned.iter().all(|planned| planned.start != start.addr()) {
                self.planned.push(start.addr()..end.addr());
            }
        }
        self.planned.reverse();
        self.current = self.planned.pop().map_or(0..0, |first| first.start..first.start);
    }

    /// The next so many cache lines, or at the end of the plan, the last ones again.
    #[inline(always)]
    pub fn take(&mut self, lines: usize) -> Cursor {
        if self.current.is_empty() {
            match self.planned.pop() {
                Some(next) => self.current = next,
                None => return Cursor(self.current.start.wrapping_sub(lines * CACHE_LINE)),
            }
        }
        self.current.start += lines * CACHE_LINE;
        Cursor(self.current.start - lines * CACHE_LINE)
    }
}

impl Cursor {
    #[inline(always)]
    pub fn prefetch(self, line: usize) {
        prefetch_far(self.0.wrapping_add(line * CACHE_LINE));
    }
}
