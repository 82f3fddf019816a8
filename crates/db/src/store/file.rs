//! Reading one table file.

use std::cell::RefCell;
use std::fs::File;
use std::io;

use memmap2::Mmap;
use morris_board::Material;
use zstd::zstd_safe::DCtx;

use super::checksum;
use super::header::Header;
use super::{Content, Folder};
use crate::{Error, Metric, Summary};

/// The end offset and the checksum of a block.
const ENTRY_LEN: usize = 16;

/// A mapped table file whose header and index have been checked.
pub struct TableFile {
    folder: Folder,
    summary: Summary,
    classes: usize,
    map: Mmap,
}

impl TableFile {
    pub fn open(folder: &Folder, material: Material, metric: Metric) -> Result<TableFile, Error> {
        let file = folder.open_file(material, metric, Content::Values)?;
        let path = folder.file(material, metric, Content::Values);
        let map = map(&file).map_err(Error::io("read", &path))?;
        let header = folder.check_header(&map, material, metric, Content::Values)?;
        let classes = header.summary.classes().total() as usize;
        let table = TableFile { folder: folder.clone(), summary: header.summary, classes, map };

        let Some(index) = table.map.get(Header::len(metric)..table.data_start()) else {
            return Err(table.damaged("is cut short"));
        };
        if checksum(index) != header.index_checksum {
            return Err(table.damaged("has an index that fails its checksum"));
        }
        let (expected, found) = (table.entry(table.blocks() - 1).0, table.data().len() as u64);
        match found.cmp(&expected) {
            std::cmp::Ordering::Less => Err(table.damaged("is cut short")),
            std::cmp::Ordering::Greater => Err(table.damaged("has bytes after its last block")),
            std::cmp::Ordering::Equal => Ok(table),
        }
    }

    pub const fn summary(&self) -> &Summary {
        &self.summary
    }

    pub const fn blocks(&self) -> usize {
        self.classes.div_ceil(self.summary.metric.block_len())
    }

    /// The number of values in a block.
    pub fn block_len(&self, block: usize) -> usize {
        let full = self.summary.metric.block_len();
        full.min(self.classes - block * full)
    }

    /// The number of bytes in a block once it is decoded.
    pub fn packed_len(&self, block: usize) -> usize {
        (self.block_len(block) * self.summary.metric.bits()).div_ceil(8)
    }

    /// A block's compressed bytes, if its checksum holds.
    pub fn checked_block(&self, block: usize) -> Result<&[u8], Error> {
        let start = block.checked_sub(1).map_or(0, |previous| self.entry(previous).0);
        let (end, expected) = self.entry(block);
        let range = usize::try_from(start).ok().zip(usize::try_from(end).ok());
        range
            .and_then(|(start, end)| self.data().get(start..end))
            .filter(|bytes| checksum(bytes) == expected)
            .ok_or_else(|| self.damaged(&format!("fails the checksum of block {block}")))
    }

    /// Decodes a block into the first [`TableFile::packed_len`] bytes of `packed`.
    pub fn decode(&self, block: usize, packed: &mut [u8]) -> Result<(), Error> {
        thread_local!(static CONTEXT: RefCell<DCtx<'static>> = RefCell::new(DCtx::create()));
        let (compressed, packed) =
            (self.checked_block(block)?, &mut packed[..self.packed_len(block)]);
        match CONTEXT.with_borrow_mut(|context| context.decompress(packed, compressed)) {
            Ok(len) if len == packed.len() => Ok(()),
            _ => Err(self.damaged(&format!("cannot be decoded at block {block}"))),
        }
    }

    /// The error for damage to this file; `damage` continues a sentence that begins with its path.
    pub fn damaged(&self, damage: &str) -> Error {
        self.folder.damaged(self.summary.material, self.summary.metric, Content::Values, damage)
    }

    fn data_start(&self) -> usize {
        Header::len(self.summary.metric) + ENTRY_LEN * self.blocks()
    }

    fn data(&self) -> &[u8] {
        &self.map[self.data_start()..]
    }

    fn entry(&self, block: usize) -> (u64, u64) {
        let entry = &self.map[Header::len(self.summary.metric) + ENTRY_LEN * block..][..ENTRY_LEN];
        let word = |at: usize| u64::from_le_bytes(std::array::from_fn(|i| entry[at + i]));
        (word(0), word(8))
    }
}

#[allow(unsafe_code)]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: a mapped file must not change. Tables are written under another name and renamed
    // into place, so replacing or deleting one leaves the mapped file as it was.
    unsafe { Mmap::map(file) }
}
