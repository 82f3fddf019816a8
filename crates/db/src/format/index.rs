//! A file's index: where each page is, and what its bytes must sum to.

use std::ops::Range;

use super::{checksum, planes};

/// What an index says of one page.
pub struct Entry {
    /// Counted from the start of the first page.
    pub bytes: Range<u64>,
    pub checksum: Checksum,
}

/// What a page is checked against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checksum {
    /// Before version 5.
    Whole(u64),
    /// The low half, or for a page without bytes its code in each of the four bytes.
    Low(u32),
}

impl Checksum {
    /// The page that some stored bytes stand for, if they are sound.
    #[inline]
    pub fn page(self, stored: &[u8]) -> Option<&[u8]> {
        match self {
            Checksum::Low(sum) if stored.is_empty() => {
                planes::EVEN.iter().find(|&&[code]| sum == of_even(code)).map(|page| &page[..])
            }
            Checksum::Low(sum) => (sum == checksum(stored) as u32).then_some(stored),
            Checksum::Whole(sum) => (sum == checksum(stored)).then_some(stored),
        }
    }
}

/// What stands in place of the checksum of an even page.
pub const fn of_even(code: u8) -> u32 {
    u32::from_le_bytes([code; 4])
}

/// What a page's checksum is combined with, given the checksum of its file's contents. That ties an
/// entry to its place and its file, so the index needs no checksum of its own: a damaged or
/// misplaced entry fails its page's.
pub const fn seal(contents: u64, page: usize) -> u32 {
    contents as u32 ^ page as u32
}

/// Where in the index the entries of some pages are. Each has its start, its checksum and its end,
/// which is also the start of the next.
pub const fn span(pages: Range<usize>) -> Range<usize> {
    8 * pages.start..8 * pages.end + 4
}

/// The entry of a page, given its [`span`] and its [`seal`].
#[inline]
pub fn entry(span: &[u8], seal: u32) -> Entry {
    let numbers = span.as_chunks().0;
    let number = |at: usize| u32::from_le_bytes(numbers[at]);
    Entry { bytes: number(0).into()..number(2).into(), checksum: Checksum::Low(number(1) ^ seal) }
}

/// Before version 5, a page is a whole block, and its entry has so many bytes.
pub const BLOCK_ENTRY: usize = 16;

/// The entry of a block in such an index, which has its end and its checksum.
pub fn block_entry(index: &[u8], block: usize) -> Entry {
    let numbers = index.as_chunks().0;
    let number = |at: usize| u64::from_le_bytes(numbers[at]);
    let start = if block == 0 { 0 } else { number(2 * block - 2) };
    Entry { bytes: start..number(2 * block), checksum: Checksum::Whole(number(2 * block + 1)) }
}
