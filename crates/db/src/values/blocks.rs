//! Which files are there, which are open, and the blocks that were decoded last.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use morris_board::{Material, PerfectHash, Position, Rules, Value};

use super::cache::{self, Cache, SLOTS, slot};
use crate::format::{Content, FileName, Folder, TableFile};
use crate::{Error, Metric};

pub struct Blocks {
    pub folder: Folder,
    /// By [`slot`]; `None` outside the game's tables.
    tables: Vec<Option<Box<Table>>>,
    /// By slot, metric and block.
    decoded: Cache<Arc<[u8]>>,
}

/// One of the game's tables.
pub struct Table {
    material: Material,
    rules: Rules,
    hash: OnceLock<PerfectHash>,
    /// By metric.
    files: [File; Metric::ALL.len()],
}

#[derive(Default)]
struct File {
    /// Whether it was there at the last look.
    is_there: AtomicBool,
    open: RwLock<Option<Arc<TableFile>>>,
}

impl Table {
    #[inline]
    pub fn hash(&self) -> &PerfectHash {
        self.hash.get_or_init(|| {
            PerfectHash::under(self.material, self.rules).expect("the game has this table")
        })
    }

    /// The class of one of the table's own positions.
    #[inline]
    pub fn index(&self, position: &Position) -> u64 {
        self.hash().index(position).expect("it is the position's own table")
    }

    /// Whether the file was there at the last look.
    #[inline]
    pub fn was_seen(&self, metric: Metric) -> bool {
        self.files[metric as usize].is_there.load(Relaxed)
    }

    fn set_seen(&self, metric: Metric, is_there: bool) {
        self.files[metric as usize].is_there.store(is_there, Relaxed);
    }
}

impl Blocks {
    /// Keeps up to `cache` bytes of decoded blocks.
    pub fn new(folder: Folder, cache: u64) -> Result<Blocks, Error> {
        let rules = folder.rules();
        let mut tables: Vec<_> = (0..SLOTS).map(|_| None).collect();
        for &material in folder.tables() {
            let table = Table { material, rules, hash: OnceLock::new(), files: Default::default() };
            tables[slot(material)] = Some(Box::new(table));
        }
        let blocks = Blocks { folder, tables, decoded: cache::new(cache, 1 << 14) };
        blocks.look_for_files()?;
        Ok(blocks)
    }

    pub fn look_for_files(&self) -> Result<(), Error> {
        let files = self.folder.files()?;
        for table in self.tables.iter().flatten() {
            for metric in Metric::ALL {
                let name = FileName { table: table.material, metric, content: Content::Values };
                table.set_seen(metric, files.binary_search(&name).is_ok());
            }
        }
        Ok(())
    }

    #[inline]
    pub fn table(&self, material: Material) -> Result<&Table, Error> {
        let fits = material.mover_total().max(material.opponent_total()) <= Rules::MAX_STONES;
        let table = if fits { self.tables[slot(material)].as_deref() } else { None };
        table.ok_or_else(|| Error::OutsideTables { material, rules: self.folder.rules() })
    }

    /// The table that holds a position.
    #[inline]
    pub fn table_of(&self, position: &Position) -> Result<&Table, Error> {
        let rules = self.folder.rules();
        match (position.occupied() - rules.points()).iter().next() {
            Some(point) => Err(Error::OffBoard { point, rules }),
            None => self.table(position.material()),
        }
    }

    /// The code of the class with this index.
    #[inline]
    pub fn code(&self, table: &Table, metric: Metric, index: u64) -> Result<u8, Error> {
        let (block, within) = metric.locate(index);
        Ok(metric.code_at(&self.cached(table, metric, block)?, within))
    }

    /// The value of the class with this index.
    #[inline]
    pub fn value(&self, table: &Table, metric: Metric, index: u64) -> Result<Value, Error> {
        let code = self.code(table, metric, index)?;
        metric.value(code).ok_or_else(|| self.unknown_code(table, metric, index))
    }

    /// A block's packed codes.
    #[inline]
    pub fn cached(&self, table: &Table, metric: Metric, block: usize) -> Result<Arc<[u8]>, Error> {
        let file = Metric::ALL.len() * slot(table.material) + metric as usize;
        let key = (file as u64) << 32 | block as u64;
        if let Some(packed) = self.decoded.get(&key) {
            return Ok(packed);
        }
        let packed = self.decode(table, metric, block)?;
        self.decoded.insert(key, packed.clone());
        Ok(packed)
    }

    /// A block's packed codes, past the cache.
    #[cold]
    pub fn decode(&self, table: &Table, metric: Metric, block: usize) -> Result<Arc<[u8]>, Error> {
        let file = self.file(table, metric)?;
        let mut packed: Arc<[u8]> = std::iter::repeat_n(0, file.packed_len(block)).collect();
        // A file that fails is opened afresh next time, since a solve may have rebuilt it by then.
        file.decode(block, Arc::make_mut(&mut packed)).inspect_err(|error| {
            if !error.is_awaited() {
                let open = &table.files[metric as usize].open;
                *open.write().unwrap_or_else(PoisonError::into_inner) = None;
            }
        })?;
        Ok(packed)
    }

    pub fn file(&self, table: &Table, metric: Metric) -> Result<Arc<TableFile>, Error> {
        let open = &table.files[metric as usize].open;
        if let Some(file) = &*open.read().unwrap_or_else(PoisonError::into_inner) {
            return Ok(file.clone());
        }
        let file = TableFile::open(&self.folder, table.material, metric);
        table.set_seen(metric, !matches!(file, Err(Error::Missing { .. })));
        let file = Arc::new(file?);
        *open.write().unwrap_or_else(PoisonError::into_inner) = Some(file.clone());
        Ok(file)
    }

    /// The error for a code that stands for no value.
    #[cold]
    pub fn unknown_code(&self, table: &Table, metric: Metric, index: u64) -> Error {
        let damage = format!("has an unknown value in block {}", metric.locate(index).0);
        self.file(table, metric).map_or_else(|error| error, |file| file.damaged(&damage))
    }
}
