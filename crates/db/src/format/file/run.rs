//! Reading pages that follow each other.

use std::borrow::Cow;
use std::ops::Range;

use super::TableFile;
use crate::Error;

/// The bytes of some pages, from one read. Each page is checked only when it is wanted.
pub struct Run<'a> {
    file: &'a TableFile,
    /// Where they start, counted from the start of the file's first page.
    start: u64,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Run<'a> {
    pub fn read(file: &'a TableFile, pages: Range<usize>) -> Result<Run<'a>, Error> {
        let start = file.entry(pages.start)?.bytes.start;
        let end = file.entry(pages.end - 1)?.bytes.end;
        let len = file.length(&(start..end), pages.len()).ok_or_else(|| file.fails(pages.start))?;
        Ok(Run { file, start, bytes: file.read(file.first_page + start, len)? })
    }

    /// One of the pages, by its number in the file.
    #[inline]
    pub fn page(&self, page: usize) -> Result<&[u8], Error> {
        let entry = self.file.entry(page)?;
        let within = |offset: u64| usize::try_from(offset.checked_sub(self.start)?).ok();
        let own = within(entry.bytes.start).zip(within(entry.bytes.end));
        let stored = own.and_then(|(start, end)| self.bytes.get(start..end));
        self.file.checked(page, &entry, stored.ok_or_else(|| self.file.fails(page))?)
    }
}
