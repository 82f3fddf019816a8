//! Laying out a pack's bytes.

use std::io::{self, Seek, SeekFrom, Write};

use morris_board::{Material, Rules};

use super::file::{HEADER_LEN, MAGIC, VERSIONS};
use super::{Blocking, Model, Section, Share};
use crate::format::header::preamble;
use crate::format::{Summary, checksum, front};

/// The frames are small, and the build leaves the slower levels out.
const ZSTD_LEVEL: i32 = 1;

/// A stored table, ready to be written.
pub struct SectionImage {
    /// Its line in the directory.
    entry: Vec<u8>,
    head: Vec<u8>,
    pages: Vec<Vec<u8>>,
}

impl SectionImage {
    /// The page with this number, from its encoded blocks.
    pub fn page(number: usize, blocks: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
        let mut page = Vec::new();
        let most = usize::from(u8::MAX);
        for block in blocks {
            page.extend(std::iter::repeat_n(u8::MAX, block.len() / most));
            page.push((block.len() % most) as u8);
            page.extend(block);
        }
        page.extend(Section::page_checksum(&page, number).to_le_bytes());
        page
    }

    /// The section of a table, given its pages.
    ///
    /// # Errors
    /// If zstd gets no memory.
    pub fn new(
        table: Material,
        share: Share,
        blocking: Blocking,
        model: &Model,
        pages: Vec<Vec<u8>>,
    ) -> io::Result<SectionImage> {
        let mut head = model.to_bytes();
        head.extend(pages.iter().flat_map(|page| (page.len() as u32).to_le_bytes()));
        let mut entry = vec![table.mover, table.opponent, table.mover_hand, table.opponent_hand];
        entry.extend([share as u8, blocking.log]);
        let head = frame(&head, &mut entry)?;
        entry.extend(pages.iter().map(|page| page.len() as u64).sum::<u64>().to_le_bytes());
        Ok(SectionImage { entry, head, pages })
    }
}

/// Compresses some bytes, and adds the frame's lengths and checksum to `fields`.
fn frame(bytes: &[u8], fields: &mut Vec<u8>) -> io::Result<Vec<u8>> {
    let frame = zstd::bulk::compress(bytes, ZSTD_LEVEL)?;
    fields.extend((frame.len() as u32).to_le_bytes());
    fields.extend((bytes.len() as u32).to_le_bytes());
    fields.extend(checksum(&frame).to_le_bytes());
    Ok(frame)
}

/// Writes a pack, a section at a time.
pub struct PackWriter<W> {
    out: W,
    entries: Vec<Vec<u8>>,
}

impl<W: Write + Seek> PackWriter<W> {
    /// Starts a pack, with room for its header.
    ///
    /// # Errors
    /// If writing fails.
    pub fn new(mut out: W) -> io::Result<PackWriter<W>> {
        out.write_all(&[0; HEADER_LEN])?;
        Ok(PackWriter { out, entries: Vec::new() })
    }

    /// Writes a section.
    ///
    /// # Errors
    /// If writing fails.
    pub fn add(&mut self, section: SectionImage) -> io::Result<()> {
        self.entries.push(section.entry);
        self.out.write_all(&section.head)?;
        for page in section.pages.iter() {
            self.out.write_all(page)?;
        }
        Ok(())
    }

    /// Writes the directory, with the counts of every table, and then the header.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(mut self, rules: Rules, counts: Vec<Summary>) -> io::Result<W> {
        let mut directory = (self.entries.len() as u32).to_le_bytes().to_vec();
        directory.extend(self.entries.concat());
        for summary in counts {
            directory.extend(front(rules, summary, &[]));
        }
        let mut header = preamble(MAGIC, VERSIONS[0].max(crate::format::rules::version(rules)));
        header.extend(self.out.stream_position()?.to_le_bytes());
        self.out.write_all(&frame(&directory, &mut header)?)?;
        header.extend(checksum(&header).to_le_bytes());
        self.out.seek(SeekFrom::Start(0))?;
        self.out.write_all(&header)?;
        self.out.flush()?;
        Ok(self.out)
    }
}
