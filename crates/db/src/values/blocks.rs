//! The files of a game's tables, and the code of any of their classes.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use morris_board::{Material, PerfectHash, Position, Rules, Value};

use super::cache::{SLOTS, slot};
use super::opened::{Held, LazyFile, Opened};
use super::recent::Recent;
use crate::format::{Content, FileName, Folder, TableFile, code};
use crate::{Error, Metric};

pub struct Blocks {
    pub folder: Folder,
    /// By [`slot`]; `None` outside the game's tables.
    tables: Vec<Option<Box<Table>>>,
    pub recent: Recent,
}

/// One of the game's tables.
pub struct Table {
    material: Material,
    rules: Rules,
    hash: OnceLock<PerfectHash>,
    /// By metric.
    files: [LazyFile; Metric::ALL.len()],
}

impl Table {
    #[inline]
    pub fn hash(&self) -> &PerfectHash {
        self.hash.get_or_init(|| {
            PerfectHash::under(self.material, self.rules).expect("the game has this table")
        })
    }

    /// The class of one of the table's own positions.
    #[inline(always)]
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

    /// One of its files, if that is open and has never failed.
    #[inline(always)]
    pub fn open_file(&self, metric: Metric) -> Option<&Opened> {
        self.files[metric as usize].first()
    }

    /// Passes on the result of reading a file. After an error, the file is opened afresh.
    #[inline]
    pub fn noting<T>(&self, metric: Metric, result: Result<T, Error>) -> Result<T, Error> {
        result.inspect_err(|error| self.files[metric as usize].note(error))
    }
}

impl Blocks {
    /// Keeps up to `cache` bytes of codes.
    pub fn new(folder: Folder, cache: u64) -> Result<Blocks, Error> {
        let rules = folder.rules();
        let mut tables: Vec<_> = (0..SLOTS).map(|_| None).collect();
        for &material in folder.tables() {
            let table = Table { material, rules, hash: OnceLock::new(), files: Default::default() };
            tables[slot(material)] = Some(Box::new(table));
        }
        let blocks = Blocks { folder, tables, recent: Recent::new(cache) };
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
    #[inline(always)]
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
        let opened = self.file(table, metric)?;
        if let Some(in_place) = opened.file.in_place() {
            return table.noting(metric, in_place.checked_code(index));
        }
        match self.recent_code(&opened, metric, index) {
            Some(code) => Ok(code),
            None => table.noting(metric, self.read(&opened, metric, index)),
        }
    }

    /// The code of a class, if it was read lately.
    #[inline(always)]
    pub fn recent_code(&self, file: &Opened, metric: Metric, index: u64) -> Option<u8> {
        let byte = self.recent.get(file.address(metric, index))?;
        Some(metric.code_in_byte(byte, index as usize))
    }

    /// Notes that a class was not in the cache, and tells whether its page is to stay out.
    pub fn passes_cache_by(&self, opened: &Opened, metric: Metric, index: u64) -> bool {
        // Most pages are wanted only once. Keeping one is dearer than reading a code where it lies.
        opened.file.has_planes() && !self.recent.is_missed_again(opened.address(metric, index))
    }

    /// The code of a class, from its page.
    fn read(&self, opened: &Opened, metric: Metric, index: u64) -> Result<u8, Error> {
        let file = &opened.file;
        if self.passes_cache_by(opened, metric, index) {
            return file.code_in_planes(index);
        }
        let (page, _) = file.locate(index);
        let first = file.classes_in(page..page + 1).start;
        let packed = file.decoded(page..page + 1)?;
        self.recent.put(opened.address(metric, first as u64), &packed);
        Ok(metric.code_at(&packed, index as usize - first))
    }

    /// Whether the outcomes say that a class is drawn, where that is quicker than asking for its
    /// distance. If they cannot be read, the distance still tells.
    #[inline]
    pub fn is_plain_draw(&self, table: &Table, index: u64) -> bool {
        let distances = table.open_file(Metric::Distance);
        let at_hand = distances.and_then(|file| self.recent_code(file, Metric::Distance, index));
        at_hand.is_none()
            && self.planes(table).is_some()
            && matches!(self.code(table, Metric::Outcome, index), Ok(code::DRAW))
    }

    /// A table's file of outcomes, if it is there and its pages need no decoding.
    #[inline]
    pub fn planes<'a>(&self, table: &'a Table) -> Option<Held<'a>> {
        let opened = table.was_seen(Metric::Outcome).then(|| self.file(table, Metric::Outcome))?;
        opened.ok().filter(|opened| opened.file.has_planes())
    }

    /// The value of the class with this index.
    #[inline]
    pub fn value(&self, table: &Table, metric: Metric, index: u64) -> Result<Value, Error> {
        let code = self.code(table, metric, index)?;
        metric.value(code).ok_or_else(|| self.unknown_code(table, metric, index))
    }

    #[inline]
    pub fn file<'a>(&self, table: &'a Table, metric: Metric) -> Result<Held<'a>, Error> {
        table.files[metric as usize].get(|| {
            let file = TableFile::open(&self.folder, table.material, metric)?;
            Ok(Opened { start: self.recent.reserve(metric.packed_len(file.classes())), file })
        })
    }

    /// The error for a code that stands for no value.
    #[cold]
    pub fn unknown_code(&self, table: &Table, metric: Metric, index: u64) -> Error {
        let damage = format!("has an unknown value in block {}", metric.locate(index).0);
        self.file(table, metric).map_or_else(|error| error, |opened| opened.file.damaged(&damage))
    }
}
