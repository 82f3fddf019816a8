//! The index of a file that is not in memory. Each part is read when it is first needed.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};

use bytemuck::zeroed_slice_box;

use crate::Error;
use crate::format::index;
use crate::prefetch::prefetch_at;

/// The pages whose entries are read together.
pub const PART: usize = 256;

pub struct Parts {
    /// The bytes of the index, four to each. The system gives memory only to those that are filled.
    numbers: Box<[AtomicU32]>,
    is_read: Box<[AtomicBool]>,
    pages: usize,
}

impl Parts {
    pub fn new(pages: usize) -> Parts {
        let numbers = zeroed_slice_box(index::span(0..pages).end / 4);
        Parts { numbers, is_read: zeroed_slice_box(pages.div_ceil(PART)), pages }
    }

    /// The bytes of a page's entry. `read` gives those of several pages, if they are needed.
    #[inline]
    pub fn entry<'a>(
        &self,
        page: usize,
        read: impl FnOnce(Range<usize>) -> Result<Cow<'a, [u8]>, Error>,
    ) -> Result<[[u8; 4]; 3], Error> {
        let is_read = &self.is_read[page / PART];
        if !is_read.load(Acquire) {
            let first = page - page % PART;
            let bytes = read(first..self.pages.min(first + PART))?;
            // Threads that read a part at once store the same numbers.
            for (number, &bytes) in self.starting_at(first).iter().zip(bytes.as_chunks().0) {
                number.store(u32::from_ne_bytes(bytes), Relaxed);
            }
            is_read.store(true, Release);
        }
        let numbers = self.starting_at(page);
        Ok(std::array::from_fn(|at| numbers[at].load(Relaxed).to_ne_bytes()))
    }

    /// Asks early for a page's entry.
    #[inline(always)]
    pub fn ask_for(&self, page: usize) {
        prefetch_at(self.starting_at(page), 0);
    }

    #[inline(always)]
    fn starting_at(&self, page: usize) -> &[AtomicU32] {
        &self.numbers[index::span(page..page + 1).start / 4..]
    }
}
