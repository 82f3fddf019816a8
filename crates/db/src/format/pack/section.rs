//! A stored table of a pack: its model, its index, and its pages of blocks.

use std::ops::Range;

use morris_board::Material;

use super::block::Block;
use super::model::Model;
use super::{Fields, Share};
use crate::format::checksum;

/// A *page* is what is read and checked at once, and a *block* what is decoded at once.
const BLOCKS_PER_PAGE: usize = 32;

/// How a table's classes are cut into blocks and pages.
#[derive(Clone, Copy)]
pub struct Blocking {
    classes: u64,
    /// A block has 2 to this power of classes.
    pub log: u8,
}

impl Blocking {
    /// The blocking of a table, if the format allows blocks of 2 to the power of `log` classes.
    pub fn new(classes: u64, log: u8) -> Option<Blocking> {
        (10..=14).contains(&log).then_some(Blocking { classes, log })
    }

    /// The block of a class, and its place in that block.
    #[inline]
    pub const fn locate(self, class: u64) -> (usize, usize) {
        ((class >> self.log) as usize, (class & ((1 << self.log) - 1)) as usize)
    }

    /// The classes of a block.
    pub fn classes_of(self, block: usize) -> Range<u64> {
        (block as u64) << self.log..self.classes.min((block as u64 + 1) << self.log)
    }

    /// The page of a block.
    pub const fn page_of(block: usize) -> usize {
        block / BLOCKS_PER_PAGE
    }

    /// The blocks of a page.
    pub fn blocks_of(self, page: usize) -> Range<usize> {
        page * BLOCKS_PER_PAGE..self.blocks().min((page + 1) * BLOCKS_PER_PAGE)
    }

    /// The number of pages.
    pub const fn pages(self) -> usize {
        self.blocks().div_ceil(BLOCKS_PER_PAGE)
    }

    const fn blocks(self) -> usize {
        self.classes.div_ceil(1 << self.log) as usize
    }
}

/// No frame is larger, before or after decoding. The bound keeps a false length from filling memory.
const LARGEST_FRAME: u32 = 32 << 20;

/// Where a zstd frame is.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub start: u64,
    pub len: u32,
    pub decoded_len: u32,
    pub checksum: u64,
}

impl Frame {
    pub fn read(start: u64, fields: &mut Fields) -> Option<Frame> {
        let len = fields.u32()?;
        let decoded_len = fields.u32()?;
        let frame = Frame { start, len, decoded_len, checksum: fields.u64()? };
        (len.max(decoded_len) <= LARGEST_FRAME).then_some(frame)
    }
}

/// A stored table's line in the directory.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub share: Share,
    pub blocking: Blocking,
    /// The model and the index, which the pages follow.
    pub head: Frame,
    pub pages_len: u64,
}

/// A stored table's model, and where its pages are.
pub struct Section {
    pub(super) table: Material,
    entry: Entry,
    model: Model,
    /// Where in the file each page starts, and last where they end.
    pub(super) starts: Vec<u64>,
}

impl Section {
    pub(super) fn parse(table: Material, entry: Entry, head: &[u8]) -> Option<Section> {
        // Far more than any page takes; the bound keeps a false index from filling memory.
        const LARGEST_PAGE: u32 = 1 << 24;
        let mut fields = Fields(head);
        let model = Model::read(&mut fields)?;
        let mut starts = vec![entry.head.start + u64::from(entry.head.len)];
        for page in 0..entry.blocking.pages() {
            starts.push(starts[page] + u64::from(fields.u32().filter(|&len| len < LARGEST_PAGE)?));
        }
        let fits = fields.0.is_empty() && starts[starts.len() - 1] - starts[0] == entry.pages_len;
        fits.then_some(Section { table, entry, model, starts })
    }

    /// What its blocks are coded against.
    pub const fn model(&self) -> &Model {
        &self.model
    }

    /// How it is cut into blocks and pages.
    pub const fn blocking(&self) -> Blocking {
        self.entry.blocking
    }

    /// The memory that the section holds, roughly.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.model.rows[..])
            + size_of_val(&self.model.heads[..])
            + size_of_val(&self.starts[..])
    }

    /// With its number in it, so that a sound page in the wrong place fails too.
    pub(super) fn page_checksum(bytes: &[u8], page: usize) -> u32 {
        checksum(bytes) as u32 ^ page as u32
    }

    /// The first `len` classes of a block, and its bytes within its page.
    pub(super) fn block<'a>(
        &self,
        page: &'a [u8],
        block: usize,
        len: usize,
    ) -> Option<(Block, &'a [u8])> {
        let mut fields = Fields(page);
        let bytes = std::iter::from_fn(|| next_block(&mut fields)).nth(block % BLOCKS_PER_PAGE)?;
        let Range { start, end } = self.entry.blocking.classes_of(block);
        let classes = start..end.min(start.saturating_add(len as u64));
        Some((Block::new(self.table, self.entry.share, classes), bytes))
    }
}

/// A block's length is a sum of bytes, of which the last is the first below 255.
fn next_block<'a>(page: &mut Fields<'a>) -> Option<&'a [u8]> {
    let mut len = 0;
    loop {
        let more = page.u8()?;
        len += usize::from(more);
        if more < u8::MAX {
            return page.take(len);
        }
    }
}
