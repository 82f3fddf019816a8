//! Reading a file of planes that is in memory. It takes no lock, no copy and no cache.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bitvec::prelude::*;
use fearless_simd::dispatch;

use super::TableFile;
use crate::format::header::Header;
use crate::format::index::{self, Entry};
use crate::format::planes;
use crate::prefetch::{CACHE_LINE, prefetch_at};
use crate::{Error, Metric};

/// Every file of planes has a header of this length.
const INDEX_START: usize = Header::len(Metric::Outcome);

#[derive(Clone, Copy)]
pub struct InPlace<'a> {
    pub(super) file: &'a TableFile,
    pub(super) bytes: &'a [u8],
    /// The pages that have been checked.
    pub(super) checked: &'a BitBox<AtomicU32>,
}

impl InPlace<'_> {
    /// The code of the class with this index, unless its page is damaged. A page is checked the
    /// first time. This is inlined, so that it compiles for the caller's vector path.
    #[inline(always)]
    pub fn code(&self, index: u64) -> Option<u8> {
        let number = page_of(index);
        let entry = self.entry(number);
        let mut page = self.stored(&entry)?;
        if page.is_empty() {
            page = entry.checksum.page(page)?;
        } else if !self.is_checked(number) {
            // The checksum would otherwise wait for these lines one after another.
            ask_for(page);
            page = entry.checksum.page(page).filter(|page| planes::is_whole(page))?;
            self.checked.set_aliased(number, true);
        }
        Some(planes::code_at(page, index as usize % planes::CLASSES))
    }

    /// The same with the error for a damaged page.
    pub fn checked_code(&self, index: u64) -> Result<u8, Error> {
        let code = dispatch!(self.file.level, _ => self.code(index));
        code.ok_or_else(|| self.file.fails(page_of(index)))
    }

    /// Asks early for the entry and the bit that [`InPlace::code`] will read.
    #[inline(always)]
    pub fn ask_for_entry(&self, index: u64) {
        let span = span(page_of(index));
        prefetch_at(self.bytes, span.start);
        prefetch_at(self.bytes, span.end - 1);
        prefetch_at(self.checked.as_raw_slice(), page_of(index) / 32);
    }

    /// Asks early for the page, which takes reading that entry.
    #[inline(always)]
    pub fn ask_for_page(&self, index: u64) {
        ask_for(self.stored(&self.entry(page_of(index))).unwrap_or_default());
    }

    #[inline(always)]
    fn is_checked(&self, page: usize) -> bool {
        self.checked.as_raw_slice()[page / 32].load(Relaxed) >> (page % 32) & 1 == 1
    }

    #[inline(always)]
    fn entry(&self, page: usize) -> Entry {
        index::entry(&self.bytes[span(page)], index::seal(self.file.summary.checksum, page))
    }

    #[inline(always)]
    fn stored(&self, entry: &Entry) -> Option<&[u8]> {
        let pages = &self.bytes[self.file.first_page as usize..];
        pages.get(entry.bytes.start as usize..entry.bytes.end as usize)
    }
}

#[inline(always)]
const fn page_of(index: u64) -> usize {
    index as usize / planes::CLASSES
}

/// Where in the file a page's entry is.
#[inline(always)]
const fn span(page: usize) -> Range<usize> {
    let span = index::span(page..page + 1);
    INDEX_START + span.start..INDEX_START + span.end
}

#[inline(always)]
fn ask_for(page: &[u8]) {
    for at in (0..page.len().min(planes::LONGEST)).step_by(CACHE_LINE) {
        prefetch_at(page, at);
    }
    prefetch_at(page, page.len().saturating_sub(1));
}
