use std::fmt;
use std::path::Path;
use std::sync::Arc;

use morris_board::{Material, Outcome, Position, Rules, ToCapture, Value};

use super::blocks::Blocks;
use crate::format::code::REACHED;
use crate::format::{FileName, Folder};
use crate::storage::{Memory, Storage};
use crate::{Error, Metric, Summary};

/// The tables of one game. Files open when they are first needed, decoded blocks are cached within
/// a bound, and any number of threads can ask at once.
pub struct Tablebase {
    pub(crate) blocks: Blocks,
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

    /// Opens a folder, or a single table's file, and learns the rules from its tables.
    ///
    /// # Errors
    /// [`Error::NoTables`] if there are none, and the first file's error if none can be read.
    #[cfg(feature = "fs")]
    pub fn open(folder: impl AsRef<Path>) -> Result<Tablebase, Error> {
        Tablebase::open_with_cache(folder, Tablebase::DEFAULT_CACHE)
    }

    /// Opens a folder with another bound, in bytes, on the cache of decoded blocks.
    ///
    /// # Errors
    /// As [`Tablebase::open`].
    #[cfg(feature = "fs")]
    pub fn open_with_cache(folder: impl AsRef<Path>, bytes: u64) -> Result<Tablebase, Error> {
        use crate::storage::{Directory, OneFile};
        match folder.as_ref() {
            file if file.is_file() => Tablebase::from_storage_with_cache(OneFile::new(file), bytes),
            folder => Tablebase::from_storage_with_cache(Directory::new(folder), bytes),
        }
    }

    /// Opens the bytes of a single table's file. For several files, there is [`Memory`].
    ///
    /// # Errors
    /// [`Error::NoTables`] if the bytes do not start with a sound header.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Tablebase, Error> {
        let mut files = Memory::new();
        files.insert(&FileName::in_header(bytes.as_ref(), files.path())?.to_string(), bytes);
        Tablebase::from_storage(files)
    }

    /// Opens the tables of any storage.
    ///
    /// # Errors
    /// [`Error::NoTables`] if there are none, and the first file's error if none can be read.
    pub fn from_storage(storage: impl Storage + 'static) -> Result<Tablebase, Error> {
        Tablebase::from_storage_with_cache(storage, Tablebase::DEFAULT_CACHE)
    }

    /// Opens a storage with another bound, in bytes, on the cache of decoded blocks.
    ///
    /// # Errors
    /// As [`Tablebase::from_storage`].
    pub fn from_storage_with_cache(
        storage: impl Storage + 'static,
        bytes: u64,
    ) -> Result<Tablebase, Error> {
        Ok(Tablebase { blocks: Blocks::new(Folder::open(Arc::new(storage))?, bytes)? })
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

    #[cfg(feature = "write")]
    #[doc(hidden)]
    pub const fn folder(&self) -> &Folder {
        &self.blocks.folder
    }

    /// Whether a table's values are in the folder, in the given metric.
    pub fn has(&self, material: Material, metric: Metric) -> bool {
        self.blocks.table(material).is_ok_and(|table| {
            let name = FileName::values(material, metric);
            table.set_seen(metric, table.was_seen(metric) || self.blocks.folder.has(name));
            table.was_seen(metric)
        })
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
