//! Reading one table file.

mod in_place;
mod parts;
mod picking;
mod run;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::atomic::AtomicU32;

use bitvec::prelude::*;
use fearless_simd::{Level, dispatch};
use morris_board::Material;

pub use self::in_place::InPlace;
use self::parts::Parts;
use self::run::Run;
use super::codec::Codec;
use super::header::{Header, Pages};
use super::index::{self, Entry};
use super::{FileName, Folder, Metric, Summary, checksum, planes};
use crate::Error;
use crate::storage::ReadAt;

/// An open table file whose header has been checked. Each page is checked as it is read, so a file
/// that changes later gives an error and never a wrong value.
pub struct TableFile {
    folder: Folder,
    name: FileName,
    summary: Summary,
    codec: Codec,
    classes: usize,
    page_len: usize,
    /// Where the first page starts.
    first_page: u64,
    index: Index,
    bytes: Box<dyn ReadAt>,
    level: Level,
}

enum Index {
    /// That of a file from before version 5, which is read and checked whole.
    OfBlocks(Vec<u8>),
    InParts(Parts),
    /// The file is in memory. There is a bit for each page, which is set once it has been checked.
    InPlace(BitBox<AtomicU32>),
}

impl TableFile {
    /// Opens the values of a table.
    ///
    /// # Errors
    /// If the file is missing, or its header or its length is wrong.
    pub fn open(folder: &Folder, table: Material, metric: Metric) -> Result<TableFile, Error> {
        let name = FileName::values(table, metric);
        let bytes = folder.open_file(name)?;
        let Header { summary, codec, pages, .. } = folder.checked_header(name, &*bytes)?;
        let classes = summary.size() as usize;
        let page_len = pages.len(metric);
        let count = classes.div_ceil(page_len);
        let (index, index_len, stored) = match pages {
            Pages::Blocks { index_checksum } => {
                let mut index = vec![0; count * index::BLOCK_ENTRY];
                folder.read(name, &*bytes, Header::len(metric) as u64, &mut index)?;
                if checksum(&index) != index_checksum {
                    return Err(folder.damaged(name, "has an index that fails its checksum"));
                }
                let stored = index::block_entry(&index, count - 1).bytes.end;
                (Index::OfBlocks(index), count * index::BLOCK_ENTRY, stored)
            }
            Pages::Small { stored } => {
                (Index::unread(count, &*bytes), index::span(0..count).end, stored)
            }
        };
        let first_page = (Header::len(metric) + index_len) as u64;
        match bytes.size().cmp(&first_page.saturating_add(stored)) {
            Ordering::Less => return Err(folder.damaged(name, "is cut short")),
            Ordering::Greater => return Err(folder.damaged(name, "has bytes after its last page")),
            Ordering::Equal => {}
        }
        Ok(TableFile {
            folder: folder.clone(),
            name,
            summary,
            codec,
            classes,
            page_len,
            first_page,
            index,
            bytes,
            level: Level::new(),
        })
    }

    /// What its header says.
    pub const fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The bytes of the file.
    pub fn size(&self) -> u64 {
        self.bytes.size()
    }

    /// The number of blocks.
    pub const fn blocks(&self) -> usize {
        self.classes.div_ceil(self.name.metric.block_len())
    }

    /// The number of values.
    pub const fn classes(&self) -> usize {
        self.classes
    }

    /// The number of values in a block.
    pub fn block_len(&self, block: usize) -> usize {
        self.classes_in(self.pages_of(block)).len()
    }

    /// The number of bytes in a block once it is decoded.
    pub fn packed_len(&self, block: usize) -> usize {
        self.name.metric.packed_len(self.block_len(block))
    }

    /// Reads a block, but does not decode it.
    ///
    /// # Errors
    /// If it cannot be read, or fails a checksum.
    pub fn check(&self, block: usize) -> Result<(), Error> {
        let mut pages = self.pages_of(block);
        let run = Run::read(self, pages.clone())?;
        pages.try_for_each(|page| run.page(page).map(drop))
    }

    /// Decodes a block into the first [`TableFile::packed_len`] bytes of `packed`.
    ///
    /// # Errors
    /// If the block cannot be read, or is damaged.
    pub fn decode(&self, block: usize, packed: &mut [u8]) -> Result<(), Error> {
        self.decode_into(self.pages_of(block), packed)
    }

    /// The error for damage to this file; `damage` continues a sentence that begins with its path.
    pub fn damaged(&self, damage: &str) -> Error {
        self.folder.damaged(self.name, damage)
    }

    /// The page of the class with this index, and its place in that page.
    #[inline]
    pub(crate) const fn locate(&self, index: u64) -> (usize, usize) {
        ((index >> self.page_len.trailing_zeros()) as usize, index as usize & (self.page_len - 1))
    }

    /// The pages of a block.
    pub(crate) fn pages_of(&self, block: usize) -> Range<usize> {
        let per_block = self.name.metric.block_len() / self.page_len;
        block * per_block..self.classes.div_ceil(self.page_len).min((block + 1) * per_block)
    }

    /// The classes of some pages.
    pub(crate) fn classes_in(&self, pages: Range<usize>) -> Range<usize> {
        pages.start * self.page_len..self.classes.min(pages.end * self.page_len)
    }

    /// The packed codes of some pages.
    pub(crate) fn decoded(&self, pages: Range<usize>) -> Result<Vec<u8>, Error> {
        let mut packed = vec![0; self.name.metric.packed_len(self.classes_in(pages.clone()).len())];
        self.decode_into(pages, &mut packed)?;
        Ok(packed)
    }

    /// Whether its pages are read without being decoded.
    #[inline]
    pub(crate) fn has_planes(&self) -> bool {
        self.codec == Codec::Planes
    }

    /// Asks early for the entry of a class's page.
    #[inline(always)]
    pub(crate) fn ask_for_entry(&self, index: u64) {
        if let Index::InParts(parts) = &self.index {
            parts.ask_for(self.locate(index).0);
        }
    }

    /// The file as it lies in memory, if its codes can be read there.
    #[inline(always)]
    pub(crate) fn in_place(&self) -> Option<InPlace<'_>> {
        let Index::InPlace(checked) = &self.index else { return None };
        let bytes = self.bytes.in_memory().filter(|_| self.has_planes())?;
        Some(InPlace { file: self, bytes, checked })
    }

    fn decode_into(&self, pages: Range<usize>, packed: &mut [u8]) -> Result<(), Error> {
        let metric = self.name.metric;
        let run = Run::read(self, pages.clone())?;
        for (place, page) in pages.enumerate() {
            let start = metric.packed_len(place * self.page_len);
            let len = metric.packed_len(self.classes_in(page..page + 1).len());
            let room = &mut packed[start..start + len];
            if !self.codec.decode(self.level, metric, run.page(page)?, room) {
                return Err(self.damaged(&format!("cannot be decoded at page {page}")));
            }
        }
        Ok(())
    }

    /// The length of the bytes of so many pages, if they can be where the index says.
    fn length(&self, bytes: &Range<u64>, pages: usize) -> Option<usize> {
        // Compression never adds this much, and the bound keeps a false index from filling memory.
        let most = pages * (2 * self.name.metric.packed_len(self.page_len) + 1024);
        let is_within = bytes.end <= self.size() - self.first_page;
        let len = bytes.end.checked_sub(bytes.start)?;
        (is_within && len <= most as u64).then_some(len as usize)
    }

    /// The page that some stored bytes stand for.
    #[inline]
    fn checked<'a>(&self, page: usize, entry: &Entry, stored: &'a [u8]) -> Result<&'a [u8], Error> {
        let is_whole = !self.has_planes()
            || stored.is_empty()
            || dispatch!(self.level, _ => planes::is_whole(stored));
        entry.checksum.page(stored).filter(|_| is_whole).ok_or_else(|| self.fails(page))
    }

    #[cold]
    fn fails(&self, page: usize) -> Error {
        self.damaged(&format!("fails the checksum of page {page}"))
    }

    fn entry(&self, page: usize) -> Result<Entry, Error> {
        let seal = index::seal(self.summary.checksum, page);
        match &self.index {
            Index::OfBlocks(index) => Ok(index::block_entry(index, page)),
            Index::InPlace(_) => Ok(index::entry(&self.entries(page..page + 1)?, seal)),
            Index::InParts(parts) => {
                let entry = parts.entry(page, |pages| self.entries(pages))?;
                Ok(index::entry(entry.as_flattened(), seal))
            }
        }
    }

    /// The bytes of the index for some pages.
    fn entries(&self, pages: Range<usize>) -> Result<Cow<'_, [u8]>, Error> {
        let span = index::span(pages);
        self.read((Header::len(self.name.metric) + span.start) as u64, span.len())
    }

    /// Bytes that are within the length that the file had when it was opened.
    fn read(&self, start: u64, len: usize) -> Result<Cow<'_, [u8]>, Error> {
        if let Some(bytes) = self.bytes.in_memory() {
            return Ok(bytes[start as usize..][..len].into());
        }
        let mut bytes = vec![0; len];
        if len > 0 {
            self.folder.read(self.name, &*self.bytes, start, &mut bytes)?;
        }
        Ok(bytes.into())
    }
}

impl Index {
    /// The index of so many small pages.
    fn unread(pages: usize, file: &dyn ReadAt) -> Index {
        if file.in_memory().is_some() {
            Index::InPlace(BitVec::repeat(false, pages).into())
        } else {
            Index::InParts(Parts::new(pages))
        }
    }
}
