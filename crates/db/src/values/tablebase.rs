use std::fmt;
use std::path::Path;
use std::sync::Arc;

use morris_board::{Material, Outcome, Position, Rules, ToCapture, Value};

use super::blocks::Blocks;
use super::packed::{Contents, Packed};
use super::search::Search;
use crate::format::code::REACHED;
use crate::format::pack::{PackFile, is_pack};
use crate::format::{FileName, Folder};
use crate::storage::{Memory, ReadAt, Storage};
use crate::{Error, Metric, Summary};

/// The tables of one game, from a folder or a pack. Files open when they are first needed, decoded blocks are cached within
/// a bound, and any number of threads can ask at once.
pub struct Tablebase {
    pub(crate) blocks: Blocks,
    /// For a pack, `blocks` has only its counts and any tables beside it.
    packed: Option<Box<Packed>>,
}

// A panic in a storage leaves nothing half done here: a file or a block is either kept or not.
impl std::panic::UnwindSafe for Tablebase {}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Tablebase");
        fields.field("path", &self.path()).field("rules", &self.rules()).finish_non_exhaustive()
    }
}

/// Opening.
impl Tablebase {
    /// The bytes of decoded blocks that are kept, unless another bound is given.
    pub const DEFAULT_CACHE: u64 = 256 << 20;

    /// The most that a pack keeps, unless another bound is given.
    pub const PACK_CACHE: u64 = 64 << 20;

    /// Opens a folder, a pack or a single table's file, and learns the rules from its tables.
    ///
    /// # Errors
    /// [`Error::NoTables`] if there are none, and the first file's error if none can be read.
    #[cfg(feature = "fs")]
    pub fn open(folder: impl AsRef<Path>) -> Result<Tablebase, Error> {
        Tablebase::on_disk(folder.as_ref(), None)
    }

    /// Opens a folder with another bound, in bytes, on the cache of decoded blocks.
    ///
    /// # Errors
    /// As [`Tablebase::open`].
    #[cfg(feature = "fs")]
    pub fn open_with_cache(folder: impl AsRef<Path>, bytes: u64) -> Result<Tablebase, Error> {
        Tablebase::on_disk(folder.as_ref(), Some(bytes))
    }

    #[cfg(feature = "fs")]
    fn on_disk(path: &Path, cache: Option<u64>) -> Result<Tablebase, Error> {
        use crate::storage::{Directory, OneFile};
        match path.is_file() {
            true => Tablebase::in_storage(OneFile::new(path), cache),
            false => Tablebase::in_storage(Directory::new(path), cache),
        }
    }

    /// Opens the bytes of a pack, or of a single table's file. For several files, there is [`Memory`].
    ///
    /// # Errors
    /// [`Error::NoTables`] if the bytes do not start with a sound header.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Tablebase, Error> {
        let mut files = Memory::new();
        let name = match is_pack(bytes.as_ref()) {
            true => "pack".into(),
            false => FileName::in_header(bytes.as_ref(), files.path())?.to_string(),
        };
        files.insert(&name, bytes);
        Tablebase::from_storage(files)
    }

    /// Opens the tables of any storage, or the pack that is its only file.
    ///
    /// # Errors
    /// [`Error::NoTables`] if there are none, and the first file's error if none can be read.
    pub fn from_storage(storage: impl Storage + 'static) -> Result<Tablebase, Error> {
        Tablebase::in_storage(storage, None)
    }

    /// Opens a storage with another bound, in bytes, on the cache of decoded blocks.
    ///
    /// # Errors
    /// As [`Tablebase::from_storage`].
    pub fn from_storage_with_cache(
        storage: impl Storage + 'static,
        bytes: u64,
    ) -> Result<Tablebase, Error> {
        Tablebase::in_storage(storage, Some(bytes))
    }

    fn in_storage(storage: impl Storage + 'static, cache: Option<u64>) -> Result<Tablebase, Error> {
        let mut start = [0; 8];
        if let Ok([name]) = storage.names().as_deref()
            && let Ok(file) = storage.open(name)
            && file.read_at(0, &mut start).is_ok()
            && is_pack(&start)
        {
            let cache = cache.unwrap_or(Tablebase::PACK_CACHE);
            return Tablebase::from_pack(file, &storage.path_of(name), Memory::new(), cache);
        }
        let (folder, cache) =
            (Folder::open(Arc::new(storage))?, cache.unwrap_or(Tablebase::DEFAULT_CACHE));
        Ok(Tablebase { blocks: Blocks::new(folder, cache)?, packed: None })
    }

    /// Opens a pack, and with it any of its folder's placing tables, which then save a search.
    /// `path` is what errors call the pack, and `cache` bounds what is kept of it, in bytes.
    ///
    /// # Errors
    /// If the pack cannot be read, is damaged or is of a later format.
    pub fn from_pack(
        pack: Box<dyn ReadAt>,
        path: &Path,
        tables: impl Storage + 'static,
        cache: u64,
    ) -> Result<Tablebase, Error> {
        let (file, counts) = PackFile::open(pack, path)?;
        let contents = Contents { path: path.into(), counts, tables: Box::new(tables) };
        let blocks = Blocks::new(Folder::new(Arc::new(contents), file.rules()), cache / 8)?;
        Ok(Tablebase { blocks, packed: Some(Box::new(Packed::new(file, cache))) })
    }

    /// Looks again at which files there are. Whether a table has distances is otherwise decided
    /// on opening, so a program that runs while a solve adds them calls this now and then.
    ///
    /// # Errors
    /// If the files cannot be listed.
    pub fn refresh(&self) -> Result<(), Error> {
        self.blocks.look_for_files()
    }
}

/// What there is.
impl Tablebase {
    /// The rules that the tables were built for.
    pub const fn rules(&self) -> Rules {
        self.blocks.folder.rules()
    }

    /// Where the tables are, as [`Storage::path`] says.
    pub fn path(&self) -> &Path {
        self.blocks.folder.path()
    }

    /// Whether the values come from a pack.
    pub const fn is_pack(&self) -> bool {
        self.packed.is_some()
    }

    #[cfg(feature = "write")]
    #[doc(hidden)]
    pub fn pack_file(&self) -> Option<&PackFile> {
        self.packed.as_ref().map(|packed| &packed.file)
    }

    /// The search that finds values in this metric, if they come from a pack.
    pub(super) fn search(&self, metric: Metric) -> Option<Search<'_>> {
        let packed = self.packed.as_ref();
        let packed = packed.filter(|_| matches!(metric, Metric::Outcome | Metric::ToCapture))?;
        Some(Search::new(&self.blocks, packed))
    }

    #[cfg(feature = "write")]
    #[doc(hidden)]
    pub const fn folder(&self) -> &Folder {
        &self.blocks.folder
    }

    /// Whether a table's values are in the folder, in the given metric.
    pub fn has(&self, material: Material, metric: Metric) -> bool {
        self.blocks.table(material).is_ok_and(|table| {
            if self.search(metric).is_some() {
                return metric == Metric::Outcome || self.rules().counts_plies_in(material);
            }
            let name = FileName::values(material, metric);
            table.set_seen(metric, table.was_seen(metric) || self.blocks.folder.has(name));
            table.was_seen(metric)
        })
    }

    /// Whether the tables tell which winning moves make progress, as a [`Player`](crate::Player)
    /// needs: they have distances, or a limit.
    pub fn can_play(&self) -> bool {
        let rules = self.rules();
        rules.draw_after().is_some()
            || rules.tables().into_iter().any(|table| self.has(table, Metric::Distance))
    }

    /// [`Tablebase::has`], as a result.
    ///
    /// # Errors
    /// [`Error::OutsideTables`] or [`Error::Missing`], unless the table is there.
    pub fn require(&self, material: Material, metric: Metric) -> Result<(), Error> {
        self.blocks.table(material)?;
        let missing = || self.blocks.folder.missing(FileName::values(material, metric));
        if self.has(material, metric) { Ok(()) } else { Err(missing()) }
    }

    /// A table's counts, with distances or plies to the next capture if the folder has them;
    /// `None` if it is not solved yet.
    ///
    /// # Errors
    /// If its header cannot be read.
    pub fn summary(&self, material: Material) -> Result<Option<Summary>, Error> {
        let rules = self.rules();
        if rules.draw_after().is_some() && !rules.counts_plies_in(material) {
            return Ok(self
                .summary_in(material, Metric::Outcome)?
                .map(Summary::with_one_ply_to_capture));
        }
        let metric =
            if rules.draw_after().is_some() { Metric::ToCapture } else { Metric::Distance };
        match self.summary_in(material, metric)? {
            None => self.summary_in(material, Metric::Outcome),
            found => Ok(found),
        }
    }

    /// A table's counts in one metric; `None` if it is not solved so.
    ///
    /// # Errors
    /// If its header cannot be read.
    pub fn summary_in(&self, material: Material, metric: Metric) -> Result<Option<Summary>, Error> {
        self.blocks.folder.find_summary(material, metric)
    }
}

/// Values.
impl Tablebase {
    /// Who wins, for the side to move. Under a limit, this and the other values of a bare
    /// [`Position`] are those of a fresh counter.
    ///
    /// # Errors
    /// If the position is [not one of the game's](Error::is_bad_position), or its table is missing
    /// or damaged.
    #[inline]
    pub fn outcome(&self, position: &Position) -> Result<Outcome, Error> {
        Ok(self.value_in(position, Metric::Outcome)?.outcome())
    }

    /// The value for the side to move, with its distance if the folder has it.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`].
    pub fn value(&self, position: &Position) -> Result<Value, Error> {
        self.value_in(position, self.best_metric(position))
    }

    /// The value for the side to move, from the tables of one metric.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`].
    pub fn value_in(&self, position: &Position, metric: Metric) -> Result<Value, Error> {
        let material = position.material();
        let metric = if metric == Metric::Distance { metric } else { Metric::Outcome };
        if position.pending_takes() > 0 {
            return self.captures(position)?.try_fold(Outcome::Loss.into(), |best: Value, next| {
                Ok(best.max(self.value_in(&next, metric)?.before_move()))
            });
        }
        if material.is_lost() && !material.swapped().is_lost() {
            return Ok(if metric == Metric::Distance { Value::LOST } else { Outcome::Loss.into() });
        }
        let table = self.blocks.table(material)?;
        if let Some(search) = self.search(metric) {
            return search.outcome(position).map(Value::from);
        }
        let index = table.hash().index(position).expect("it is the position's own table");
        let code = self.blocks.code(table, metric, index)?;
        metric.value(code).ok_or_else(|| self.blocks.unknown_code(table, metric, index))
    }

    /// Whether legal play from the empty board leads to the position's class, with either colour to
    /// move. Repetition and limits are ignored.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`]; [`Error::Missing`] unless the solve was asked for this too.
    pub fn is_reachable(&self, position: &Position) -> Result<bool, Error> {
        let table = self.blocks.table(position.material())?;
        let index = table.hash().index(position).expect("it is the position's own table");
        Ok(self.blocks.code(table, Metric::Reachable, index)? == REACHED)
    }

    /// The plies to the next capture of a position that is not drawn, in a folder with a limit.
    pub(crate) fn plies_to_capture(&self, position: &Position) -> Result<ToCapture, Error> {
        let material = position.material();
        if position.pending_takes() > 0
            || material.is_lost()
            || !self.rules().counts_plies_in(material)
        {
            return Ok(ToCapture((position.pending_takes() > 0 || !material.is_lost()).into()));
        }
        let table = self.blocks.table(material)?;
        if let Some(search) = self.search(Metric::ToCapture) {
            return search.plies(position);
        }
        let index = table.hash().index(position).expect("it is the position's own table");
        match self.blocks.code(table, Metric::ToCapture, index)? {
            0 => Err(self.blocks.unknown_code(table, Metric::ToCapture, index)),
            plies => Ok(ToCapture(plies.into())),
        }
    }

    /// Distances, if the folder has them for this position and so for all that follow it.
    pub fn best_metric(&self, position: &Position) -> Metric {
        let has_distance = |position: Position| {
            let material = position.material();
            material.is_lost()
                || self.blocks.table(material).is_ok_and(|table| table.was_seen(Metric::Distance))
        };
        let known = match position.pending_takes() {
            0 => has_distance(*position),
            _ => self.captures(position).is_ok_and(|mut next| next.all(has_distance)),
        };
        if known { Metric::Distance } else { Metric::Outcome }
    }

    /// The positions after each pending capture.
    fn captures(&self, position: &Position) -> Result<impl Iterator<Item = Position>, Error> {
        let (rules, moves) = (self.rules(), position.moves(self.rules()));
        if moves.is_empty() || position.pending_takes() > rules.most_takes() {
            return Err(Error::ImpossibleCapture { rules });
        }
        Ok(moves.into_iter().map(|capture| position.after(capture)))
    }
}
