//! The stored values of a pack, and what was decoded or searched last.

use std::io;
use std::path::Path;
use std::sync::Arc;

use foldhash::fast::FixedState;
use morris_board::{Material, Outcome, Value};
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::blocks::slot;
use crate::Error;
use crate::format::pack::{Blocking, PackFile, Section, Share};
use crate::storage::{Memory, ReadAt, Storage};

/// What the allocator and the cache add to each item.
const OVERHEAD: usize = 64;

#[derive(Clone)]
pub struct ByMemory;

impl<T> Weighter<u64, Arc<[T]>> for ByMemory {
    fn weight(&self, _: &u64, items: &Arc<[T]>) -> u64 {
        (size_of_val(&items[..]) + OVERHEAD) as u64
    }
}

impl Weighter<u64, Arc<Section>> for ByMemory {
    fn weight(&self, _: &u64, section: &Arc<Section>) -> u64 {
        (section.bytes() + OVERHEAD) as u64
    }
}

impl Weighter<u64, Bounds> for ByMemory {
    fn weight(&self, _: &u64, _: &Bounds) -> u64 {
        OVERHEAD as u64
    }
}

/// The worst and the best that a position's outcome can still be.
pub type Bounds = [Outcome; 2];

type Kept<T> = Cache<u64, T, ByMemory, FixedState>;

fn kept<T: Clone>(bytes: u64, usual_item: u64) -> Kept<T>
where
    ByMemory: Weighter<u64, T>,
{
    let (hasher, lifecycle) = Default::default();
    Cache::with((bytes / usual_item).clamp(1, 1 << 20) as usize, bytes, ByMemory, hasher, lifecycle)
}

pub struct Packed {
    pub file: PackFile,
    /// By [`slot`].
    shares: Vec<Share>,
    sections: Kept<Arc<Section>>,
    pages: Kept<Arc<[u8]>>,
    /// The ranks of the values of each block, as far as it has been decoded.
    blocks: Kept<Arc<[u16]>>,
    /// By class, for the positions that are not stored.
    pub searched: Kept<Bounds>,
}

/// The key of something in a table.
pub fn key(table: Material, number: u64) -> u64 {
    (slot(table) as u64) << 32 | number
}

impl Packed {
    /// Keeps up to `cache` bytes in all.
    pub fn new(file: PackFile, cache: u64) -> Packed {
        let mut shares = Vec::new();
        for table in file.rules().tables() {
            shares.resize(slot(table), Share::Nothing);
            shares.push(file.share(table));
        }
        Packed {
            file,
            shares,
            // Few and large, which keeps the cache from splitting into parts too small for one.
            sections: kept(cache / 4, 1 << 20),
            pages: kept(cache / 8, 1 << 11),
            blocks: kept(cache / 2, 1 << 13),
            searched: kept(cache / 8, OVERHEAD as u64),
        }
    }

    /// The share of one of the game's tables.
    #[inline]
    pub fn share(&self, table: Material) -> Share {
        self.shares[slot(table)]
    }

    /// The value of a stored class.
    pub fn value(&self, table: Material, class: u64) -> Result<Value, Error> {
        let section = self
            .sections
            .get_or_insert_with(&key(table, 0), || self.file.section(table).map(Arc::new))?;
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

/// A pack seen as a folder: the counts that it holds, and any whole tables that stand beside it.
pub struct Contents {
    pub path: Box<Path>,
    pub counts: Memory,
    pub tables: Box<dyn Storage>,
}

impl Storage for Contents {
    fn path(&self) -> &Path {
        &self.path
    }

    fn names(&self) -> io::Result<Vec<String>> {
        Ok([self.counts.names()?, self.tables.names()?].concat())
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadAt>> {
        self.counts.open(name).or_else(|_| self.tables.open(name))
    }
}
