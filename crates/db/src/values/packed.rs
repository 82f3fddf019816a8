//! The stored values of a pack, and what was decoded or searched last.

use std::sync::Arc;

use morris_board::{Material, Outcome, Value};

use super::cache::{self, Cache, Cached, OVERHEAD, key, slot};
use crate::Error;
use crate::format::pack::{Blocking, PackFile, Section, Share};

/// What a position's outcome can still be.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub worst: Outcome,
    pub best: Outcome,
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds { worst: Outcome::Loss, best: Outcome::Win };
}

impl Cached for Bounds {
    fn bytes(&self) -> usize {
        0
    }
}

impl Cached for Arc<Section> {
    fn bytes(&self) -> usize {
        Section::bytes(self)
    }
}

pub struct Packed {
    file: Arc<PackFile>,
    /// By [`slot`].
    shares: Vec<Share>,
    sections: Cache<Arc<Section>>,
    pages: Cache<Arc<[u8]>>,
    /// The ranks of the values of each block, as far as it has been decoded.
    blocks: Cache<Arc<[u16]>>,
    /// By class, for the positions that are not stored.
    pub searched: Cache<Bounds>,
}

impl Packed {
    /// Keeps up to `cache` bytes in all.
    pub fn new(file: Arc<PackFile>, cache: u64) -> Packed {
        let mut shares = Vec::new();
        for table in file.rules().tables() {
            shares.resize(slot(table), Share::Nothing);
            shares.push(file.share(table));
        }
        Packed {
            file,
            shares,
            // Few and large, which keeps the cache from splitting into parts too small for one.
            sections: cache::new(cache / 4, 1 << 20),
            pages: cache::new(cache / 8, 1 << 11),
            blocks: cache::new(cache / 2, 1 << 13),
            searched: cache::new(cache / 8, OVERHEAD),
        }
    }

    /// The share of one of the game's tables.
    #[inline]
    pub fn share(&self, table: Material) -> Share {
        self.shares[slot(table)]
    }

    /// The value of a stored class.
    pub fn value(&self, table: Material, class: u64) -> Result<Value, Error> {
        let read_section = || self.file.section(table).map(Arc::new);
        let section = self.sections.get_or_insert_with(&key(table, 0), read_section)?;
        let (block, place) = section.blocking().locate(class);
        let value = |rank: u16| section.model().alphabet.values()[usize::from(rank)];
        // Most blocks are asked only once, so the first time stops at its class.
        let len = match self.blocks.get(&key(table, block as u64)) {
            Some(ranks) if place < ranks.len() => return Ok(value(ranks[place])),
            Some(_) => usize::MAX,
            None => place + 1,
        };
        let page = Blocking::page_of(block);
        let read = || self.file.page(&section, page).map(Arc::from);
        let page = self.pages.get_or_insert_with(&key(table, page as u64), read)?;
        let (_, ranks) = self.file.decode(&section, &page, block, len)?;
        let found = value(ranks[place]);
        self.blocks.insert(key(table, block as u64), ranks.into());
        Ok(found)
    }
}
