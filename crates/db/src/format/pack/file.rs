//! A pack's header and directory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use morris_board::{Material, PerfectHash, Rules};

use super::block::Block;
use super::section::{Entry, Frame};
use super::{Blocking, Fields, Section, Share};
use crate::Error;
use crate::format::header::{Fault, Header, check_preamble};
use crate::format::{Content, Metric, checksum, codec};
use crate::storage::{Memory, ReadAt};

pub const MAGIC: &[u8; 8] = b"MORRISPK";
/// The first version with packs, and the latest. A pack has the first that can hold its rules.
pub const VERSIONS: [u32; 2] = [3, 4];
pub const HEADER_LEN: usize = 48;
const ENTRY_LEN: usize = 30;
const MISFIT: &str = "has a directory that does not fit it";

/// Whether a file starts as a pack does.
pub fn is_pack(start: &[u8]) -> bool {
    // One damaged byte must not turn it into a file of an unknown kind.
    start.iter().zip(MAGIC).filter(|(a, b)| a == b).count() + 1 >= MAGIC.len()
}

/// An open pack whose directory has been checked.
pub struct PackFile {
    path: PathBuf,
    bytes: Box<dyn ReadAt>,
    rules: Rules,
    entries: BTreeMap<Material, Entry>,
}

impl PackFile {
    /// Also returns the headers of the game's tables, as a folder of counts.
    pub(crate) fn open(bytes: Box<dyn ReadAt>, path: &Path) -> Result<(PackFile, Memory), Error> {
        let mut pack = PackFile {
            path: path.to_owned(),
            bytes,
            rules: Rules::default(),
            entries: BTreeMap::new(),
        };
        let directory = pack.read_header()?;
        let bytes = pack.frame(directory, "its directory")?;
        // The entries come first, but need the rules, which the counts after them have.
        let headers = after_entries(&bytes).ok_or_else(|| pack.damaged(MISFIT))?;
        let counts = pack.read_counts(headers)?;
        let entries = read_entries(&mut Fields(&bytes), directory.start, pack.rules);
        pack.entries = entries.ok_or_else(|| pack.damaged(MISFIT))?;
        for table in pack.rules.tables() {
            if !pack.share(table).suffices(table, pack.rules, pack.share(table.swapped())) {
                return Err(pack.damaged(&format!("lacks table {table}")));
            }
        }
        Ok((pack, counts))
    }

    /// Checks the header and the file's length, and says where the directory is.
    fn read_header(&self) -> Result<Frame, Error> {
        let header = self.read(0, HEADER_LEN)?;
        if !header.starts_with(MAGIC) {
            return Err(self.damaged("does not start as a pack does"));
        }
        check_preamble(&header, MAGIC, VERSIONS[1]).map_err(|fault| self.refusal(fault))?;
        let mut fields = Fields(&header[16..]);
        let directory = fields.u64().and_then(|start| Frame::read(start, &mut fields));
        let is_sound = fields.u64() == Some(checksum(&header[..HEADER_LEN - 8]));
        let Some(directory) = directory.filter(|_| is_sound) else {
            return Err(self.damaged("has a header that fails its checksum"));
        };
        match directory.start.saturating_add(directory.len.into()) {
            end if end > self.bytes.size() => Err(self.damaged("is cut short")),
            end if end < self.bytes.size() => Err(self.damaged("has bytes after its end")),
            _ => Ok(directory),
        }
    }

    fn read_counts(&mut self, mut headers: &[u8]) -> Result<Memory, Error> {
        let mut counts = Memory::new();
        let mut rules = None;
        while !headers.is_empty() {
            let header = Header::parse(headers).map_err(|fault| self.refusal(fault))?;
            let name = header.name();
            if *rules.get_or_insert(header.rules) != header.rules
                || name.content != Content::Counts
                || name.metric == Metric::Distance
            {
                return Err(self.damaged(&format!("has a stray {name}")));
            }
            let (own, rest) = headers.split_at(Header::len(name.metric));
            counts.insert(&name.to_string(), own.to_vec());
            headers = rest;
        }
        self.rules = rules.ok_or_else(|| self.damaged("has no counts"))?;
        Ok(counts)
    }

    pub(crate) const fn rules(&self) -> Rules {
        self.rules
    }

    /// How much of a table is stored.
    pub fn share(&self, table: Material) -> Share {
        self.entries.get(&table).map_or(Share::Nothing, |entry| entry.share)
    }

    /// Reads the model and the index of a stored table.
    ///
    /// # Errors
    /// If they cannot be read, or are damaged.
    pub fn section(&self, table: Material) -> Result<Section, Error> {
        let entry = self.entries.get(&table);
        let entry = entry.ok_or_else(|| self.damaged(&format!("lacks table {table}")))?;
        let head = self.frame(entry.head, &format!("the model of table {table}"))?;
        Section::parse(table, *entry, &head)
            .ok_or_else(|| self.damaged(&format!("has a model that does not fit table {table}")))
    }

    /// Reads a page of a section, and checks it.
    ///
    /// # Errors
    /// If it cannot be read, or fails its checksum.
    pub fn page(&self, section: &Section, page: usize) -> Result<Vec<u8>, Error> {
        let start = section.starts[page];
        let end = section.starts[page + 1];
        let mut bytes = self.read(start, (end - start) as usize)?;
        let own = bytes.split_off(bytes.len().saturating_sub(4));
        if own == Section::page_checksum(&bytes, page).to_le_bytes() {
            Ok(bytes)
        } else {
            Err(self
                .damaged(&format!("fails the checksum of page {page} of table {}", section.table)))
        }
    }

    /// The first `len` classes of one of a page's blocks, and the rank of the value of each.
    ///
    /// # Errors
    /// If the page lacks that block.
    pub fn decode(
        &self,
        section: &Section,
        page: &[u8],
        block: usize,
        len: usize,
    ) -> Result<(Block, Vec<u16>), Error> {
        let lacks = || self.damaged(&format!("lacks block {block} of table {}", section.table));
        let (classes, bytes) = section.block(page, block, len).ok_or_else(lacks)?;
        let ranks = classes.decode(section.model(), bytes);
        Ok((classes, ranks))
    }

    fn frame(&self, frame: Frame, what: &str) -> Result<Vec<u8>, Error> {
        let bytes = self.read(frame.start, frame.len as usize)?;
        if checksum(&bytes) != frame.checksum {
            return Err(self.damaged(&format!("fails the checksum of {what}")));
        }
        let mut decoded = vec![0; frame.decoded_len as usize];
        if !codec::decompress(&bytes, &mut decoded) {
            return Err(self.damaged(&format!("cannot decode {what}")));
        }
        Ok(decoded)
    }

    fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; len];
        match self.bytes.read_at(offset, &mut bytes) {
            Ok(()) => Ok(bytes),
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                Err(self.damaged("is cut short"))
            }
            Err(cause) => Err(Error::io("read", &self.path)(cause)),
        }
    }

    /// The error for damage; `damage` continues a sentence that begins with the path.
    fn damaged(&self, damage: &str) -> Error {
        Error::DamagedPack { path: self.path.clone(), damage: damage.into() }
    }

    fn refusal(&self, fault: Fault) -> Error {
        match fault {
            Fault::Damaged(damage) => self.damaged(&damage),
            Fault::TooNew(feature) => Error::TooNew { path: self.path.clone(), feature },
        }
    }
}

/// What a directory has after its entries.
fn after_entries(directory: &[u8]) -> Option<&[u8]> {
    let mut fields = Fields(directory);
    let entries = usize::try_from(fields.u32()?).ok()?;
    fields.take(entries.checked_mul(ENTRY_LEN)?)?;
    Some(fields.0)
}

/// The sections must fill the file from its header to `end`, so that no byte lacks a checksum.
fn read_entries(fields: &mut Fields, end: u64, rules: Rules) -> Option<BTreeMap<Material, Entry>> {
    let mut entries = BTreeMap::new();
    let mut start = HEADER_LEN as u64;
    for _ in 0..fields.u32()? {
        let [mover, opponent, mover_hand, opponent_hand, share, block_log] = fields.array()?;
        let table = Material { mover, opponent, mover_hand, opponent_hand };
        let blocking = Blocking::new(PerfectHash::under(table, rules)?.classes(), block_log)?;
        let share = *Share::ALL.get(usize::from(share))?;
        let head = Frame::read(start, fields)?;
        let entry = Entry { share, blocking, head, pages_len: fields.u64()? };
        start = start.checked_add(head.len.into())?.checked_add(entry.pages_len)?;
        if entries.insert(table, entry).is_some() {
            return None;
        }
    }
    (start == end).then_some(entries)
}
