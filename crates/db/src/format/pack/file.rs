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
const ENTRY_LEN: u64 = 30;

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
    pub fn open(bytes: Box<dyn ReadAt>, path: &Path) -> Result<(PackFile, Memory), Error> {
        let (path, rules, entries) = (path.to_owned(), Rules::default(), BTreeMap::new());
        let mut pack = PackFile { path, bytes, rules, entries };
        let header = pack.read(0, HEADER_LEN)?;
        if !header.starts_with(MAGIC) {
            return Err(pack.damaged("does not start as a pack does"));
        }
        check_preamble(&header, MAGIC, VERSIONS[1]).map_err(|fault| pack.refusal(fault))?;
        let mut fields = Fields(&header[16..]);
        let directory = fields.u64().and_then(|start| Frame::read(start, &mut fields));
        let directory = directory
            .filter(|_| fields.u64() == Some(checksum(&header[..HEADER_LEN - 8])))
            .ok_or_else(|| pack.damaged("has a header that fails its checksum"))?;
        match directory.start.saturating_add(directory.len.into()) {
            end if end > pack.bytes.size() => return Err(pack.damaged("is cut short")),
            end if end < pack.bytes.size() => return Err(pack.damaged("has bytes after its end")),
            _ => {}
        }

        let bytes = pack.frame(directory, "its directory")?;
        let misfit = |pack: &PackFile| pack.damaged("has a directory that does not fit it");
        // The entries come first, but need the rules, which the counts after them have.
        let len =
            Fields(&bytes).u32().map_or(u64::MAX, |entries| 4 + ENTRY_LEN * u64::from(entries));
        let headers = usize::try_from(len).ok().and_then(|len| bytes.get(len..));
        let counts = pack.read_counts(headers.ok_or_else(|| misfit(&pack))?)?;
        pack.entries = read_entries(&mut Fields(&bytes), directory.start, pack.rules)
            .ok_or_else(|| misfit(&pack))?;
        let is_enough = |&table: &Material| {
            pack.share(table).suffices(table, pack.rules, pack.share(table.swapped()))
        };
        match pack.rules.tables().into_iter().find(|table| !is_enough(table)) {
            Some(table) => Err(pack.damaged(&format!("lacks table {table}"))),
            None => Ok((pack, counts)),
        }
    }

    fn read_counts(&mut self, mut headers: &[u8]) -> Result<Memory, Error> {
        let (mut counts, mut rules) = (Memory::new(), None);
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

    #[cfg(feature = "write")]
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub fn share(&self, table: Material) -> Share {
        self.entries.get(&table).map_or(Share::Nothing, |entry| entry.share)
    }

    /// Reads the model and the index of a stored table.
    pub fn section(&self, table: Material) -> Result<Section, Error> {
        let entry = self.entries.get(&table);
        let entry = entry.ok_or_else(|| self.damaged(&format!("lacks table {table}")))?;
        let head = self.frame(entry.head, &format!("the model of table {table}"))?;
        Section::parse(table, *entry, &head)
            .ok_or_else(|| self.damaged(&format!("has a model that does not fit table {table}")))
    }

    /// Reads a page of a section, and checks it.
    pub fn page(&self, section: &Section, page: usize) -> Result<Vec<u8>, Error> {
        let (start, end) = (section.starts[page], section.starts[page + 1]);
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
        let is_sound = codec::decompress(&bytes, &mut decoded);
        is_sound.then_some(decoded).ok_or_else(|| self.damaged(&format!("cannot decode {what}")))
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
    pub fn damaged(&self, damage: &str) -> Error {
        Error::DamagedPack { path: self.path.clone(), damage: damage.into() }
    }

    fn refusal(&self, fault: Fault) -> Error {
        match fault {
            Fault::Damaged(damage) => self.damaged(&damage),
            Fault::TooNew(feature) => Error::TooNew { path: self.path.clone(), feature },
        }
    }
}

/// The sections must fill the file from its header to `end`, so that no byte lacks a checksum.
fn read_entries(fields: &mut Fields, end: u64, rules: Rules) -> Option<BTreeMap<Material, Entry>> {
    let (mut entries, mut start) = (BTreeMap::new(), HEADER_LEN as u64);
    for _ in 0..fields.u32()? {
        let [mover, opponent, mover_hand, opponent_hand, share, block_log] = fields.array()?;
        let table = Material { mover, opponent, mover_hand, opponent_hand };
        let blocking = Blocking::new(PerfectHash::under(table, rules)?.classes(), block_log)?;
        let (share, head) = (*Share::ALL.get(usize::from(share))?, Frame::read(start, fields)?);
        let entry = Entry { share, blocking, head, pages_len: fields.u64()? };
        start = start.checked_add(head.len.into())?.checked_add(entry.pages_len)?;
        entries.insert(table, entry).is_none().then_some(())?;
    }
    (start == end).then_some(entries)
}
