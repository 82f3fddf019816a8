//! Reading one table file.

use std::cmp::Ordering;

use morris_board::Material;

use super::codec::Codec;
use super::header::Header;
use super::{FileName, Folder, Metric, Summary, checksum};
use crate::Error;
use crate::storage::ReadAt;

/// An entry of the index: where a block ends, and its checksum.
type Entry = [[u8; 8]; 2];

/// An open table file whose header and index have been checked. Each block is checked as it is
/// read, so a file that changes later gives an error and never a wrong value.
pub struct TableFile {
    folder: Folder,
    name: FileName,
    summary: Summary,
    codec: Codec,
    classes: usize,
    index: Vec<Entry>,
    bytes: Box<dyn ReadAt>,
}

impl TableFile {
    /// Opens the values of a table.
    ///
    /// # Errors
    /// If the file is missing, or its header, its index or its length is wrong.
    pub fn open(folder: &Folder, table: Material, metric: Metric) -> Result<TableFile, Error> {
        let name = FileName::values(table, metric);
        let bytes = folder.open_file(name)?;
        let Header { summary, codec, index_checksum, .. } = folder.checked_header(name, &*bytes)?;
        let classes = summary.size() as usize;
        let mut index = vec![Entry::default(); classes.div_ceil(metric.block_len())];
        let index_bytes = index.as_flattened_mut().as_flattened_mut();
        folder.read(name, &*bytes, Header::len(metric) as u64, index_bytes)?;
        if checksum(index_bytes) != index_checksum {
            return Err(folder.damaged(name, "has an index that fails its checksum"));
        }

        let file =
            TableFile { folder: folder.clone(), name, summary, codec, classes, index, bytes };
        match file.bytes.size().cmp(&file.start_of(file.blocks())) {
            Ordering::Less => Err(file.damaged("is cut short")),
            Ordering::Greater => Err(file.damaged("has bytes after its last block")),
            Ordering::Equal => Ok(file),
        }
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
        self.index.len()
    }

    /// The number of values.
    pub const fn classes(&self) -> usize {
        self.classes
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

    /// A block's compressed bytes.
    ///
    /// # Errors
    /// If they cannot be read, or fail their checksum.
    pub fn checked_block(&self, block: usize) -> Result<Vec<u8>, Error> {
        let fails = || self.damaged(&format!("fails the checksum of block {block}"));
        let start = self.start_of(block);
        // Compression never adds this much, and the bound keeps a false index from filling memory.
        let most = 2 * self.packed_len(block) as u64 + 1024;
        let len = self.start_of(block + 1).checked_sub(start).filter(|&len| len <= most);
        let mut compressed = vec![0; len.ok_or_else(fails)? as usize];
        self.folder.read(self.name, &*self.bytes, start, &mut compressed)?;
        let holds = checksum(&compressed).to_le_bytes() == self.index[block][1];
        if holds { Ok(compressed) } else { Err(fails()) }
    }

    /// Decodes a block into the first [`TableFile::packed_len`] bytes of `packed`.
    ///
    /// # Errors
    /// If the block cannot be read, or is damaged.
    pub fn decode(&self, block: usize, packed: &mut [u8]) -> Result<(), Error> {
        let stored = self.checked_block(block)?;
        let packed = &mut packed[..self.packed_len(block)];
        if self.codec.decode(self.name.metric, &stored, packed) {
            Ok(())
        } else {
            Err(self.damaged(&format!("cannot be decoded at block {block}")))
        }
    }

    /// The error for damage to this file; `damage` continues a sentence that begins with its path.
    pub fn damaged(&self, damage: &str) -> Error {
        self.folder.damaged(self.name, damage)
    }

    /// Where in the file a block starts, or with one past the last, where the file ends.
    fn start_of(&self, block: usize) -> u64 {
        let first = TableFile::first_block(self.summary.metric, self.blocks());
        let end_of = |previous: usize| u64::from_le_bytes(self.index[previous][0]);
        block.checked_sub(1).map_or(0, end_of).saturating_add(first)
    }

    /// Where the first of a file's blocks starts: after the header and the index.
    pub(super) fn first_block(metric: Metric, blocks: usize) -> u64 {
        (Header::len(metric) + blocks * size_of::<Entry>()) as u64
    }
}
