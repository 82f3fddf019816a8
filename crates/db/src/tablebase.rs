use std::path::Path;
use std::sync::{Arc, OnceLock};

use morris_board::{Material, Outcome, PerfectHash, Position, Rules, Value};
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::store::{Content, Folder, TableFile};
use crate::{Error, Metric, Summary};

/// A folder of tables. Files open when they are first needed, decoded blocks are cached within a
/// bound, and any number of threads can ask at once.
pub struct Tablebase {
    folder: Folder,
    /// By [`slot`]; `None` outside the game's tables.
    tables: Vec<Option<Box<Table>>>,
    /// By slot, metric and block.
    blocks: Cache<u64, Arc<[u8]>, ByLength>,
}

#[derive(Default)]
struct Table {
    /// By metric. A failure to open is not remembered: a solve may yet supply the file.
    files: [OnceLock<(TableFile, PerfectHash)>; 2],
}

#[derive(Clone)]
struct ByLength;

impl Weighter<u64, Arc<[u8]>> for ByLength {
    fn weight(&self, _: &u64, block: &Arc<[u8]>) -> u64 {
        block.len() as u64
    }
}

const SIDES: usize = Rules::MAX_STONES as usize + 1;

fn slot(material: Material) -> usize {
    let Material { mover, opponent, mover_hand, opponent_hand } = material;
    let counts = [mover, opponent, mover_hand, opponent_hand];
    counts.into_iter().fold(0, |slot, count| slot * SIDES + usize::from(count))
}

impl Tablebase {
    /// The bytes of decoded blocks that [`Tablebase::open`] keeps.
    pub const DEFAULT_CACHE: u64 = 256 << 20;

    /// Opens a folder, and learns the rules from its tables.
    pub fn open(folder: impl AsRef<Path>) -> Result<Tablebase, Error> {
        Tablebase::open_with_cache(folder, Tablebase::DEFAULT_CACHE)
    }

    /// Opens a folder with another bound, in bytes, on the cache of decoded blocks.
    pub fn open_with_cache(folder: impl AsRef<Path>, bytes: u64) -> Result<Tablebase, Error> {
        let folder = Folder::open(folder.as_ref())?;
        let mut tables: Vec<_> = (0..SIDES.pow(4)).map(|_| None).collect();
        for material in folder.rules().tables() {
            tables[slot(material)] = Some(Box::default());
        }
        let expected_blocks = (bytes >> 14).clamp(1, 1 << 20) as usize;
        Ok(Tablebase {
            folder,
            tables,
            blocks: Cache::with_weighter(expected_blocks, bytes, ByLength),
        })
    }

    /// The rules that the tables were built for.
    pub const fn rules(&self) -> Rules {
        self.folder.rules()
    }

    #[doc(hidden)]
    pub const fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Whether a table's values are in the folder, in the given metric.
    pub fn has(&self, material: Material, metric: Metric) -> bool {
        let is_open = self.table(material).is_ok_and(|t| t.files[metric as usize].get().is_some());
        is_open || self.folder.has(material, metric, Content::Values)
    }

    /// A table's counts, with distances if the folder has them; `None` if it is not solved yet.
    pub fn summary(&self, material: Material) -> Result<Option<Summary>, Error> {
        match self.folder.find_summary(material, Metric::Distance)? {
            None => self.folder.find_summary(material, Metric::Outcome),
            found => Ok(found),
        }
    }

    /// Who wins, for the side to move.
    #[inline]
    pub fn outcome(&self, position: &Position) -> Result<Outcome, Error> {
        Ok(self.value_in(position, Metric::Outcome)?.outcome())
    }

    /// The value for the side to move, with its distance if the folder has it.
    pub fn value(&self, position: &Position) -> Result<Value, Error> {
        self.value_in(position, self.best_metric(position))
    }

    /// The value for the side to move, from the tables of one metric.
    pub fn value_in(&self, position: &Position, metric: Metric) -> Result<Value, Error> {
        let material = position.material();
        if position.pending_takes() > 0 {
            return self.captures(position)?.try_fold(Outcome::Loss.into(), |best: Value, next| {
                Ok(best.max(self.value_in(&next, metric)?.before_move()))
            });
        }
        if material.is_lost() && !material.swapped().is_lost() {
            return Ok(if metric == Metric::Distance { Value::LOST } else { Outcome::Loss.into() });
        }
        let (file, hash) = self.file(material, metric)?;
        let index = hash.index(position).ok_or_else(|| self.outside(material))? as usize;
        let (block, within) = (index / metric.block_len(), index % metric.block_len());
        let key = ((2 * slot(material) + metric as usize) as u64) << 32 | block as u64;
        let packed = match self.blocks.get(&key) {
            Some(packed) => packed,
            None => self.decode(file, block, key)?,
        };
        metric
            .value(metric.code_at(&packed, within))
            .ok_or_else(|| file.damaged(&format!("has an unknown value in block {block}")))
    }

    /// Distances, if the folder has them for this position and so for all that follow it.
    pub fn best_metric(&self, position: &Position) -> Metric {
        let has_distance = |position: Position| {
            let material = position.material();
            material.is_lost() || self.has(material, Metric::Distance)
        };
        let known = match self.captures(position) {
            Ok(mut next) if position.pending_takes() > 0 => next.all(has_distance),
            _ => has_distance(*position),
        };
        if known { Metric::Distance } else { Metric::Outcome }
    }

    /// The positions after each pending capture.
    fn captures(&self, position: &Position) -> Result<impl Iterator<Item = Position>, Error> {
        let rules = self.rules();
        let moves = if position.pending_takes() > 0 { position.moves(rules) } else { Vec::new() };
        if moves.is_empty() || position.pending_takes() > rules.most_takes() {
            return Err(Error::ImpossibleCapture { rules });
        }
        Ok(moves.into_iter().map(|capture| position.after(capture)))
    }

    fn outside(&self, material: Material) -> Error {
        Error::OutsideTables { material, rules: self.rules() }
    }

    fn table(&self, material: Material) -> Result<&Table, Error> {
        let fits = material.mover_total().max(material.opponent_total()) <= Rules::MAX_STONES;
        let table = if fits { self.tables[slot(material)].as_deref() } else { None };
        table.ok_or_else(|| self.outside(material))
    }

    fn file(&self, material: Material, metric: Metric) -> Result<&(TableFile, PerfectHash), Error> {
        let cell = &self.table(material)?.files[metric as usize];
        if let Some(open) = cell.get() {
            return Ok(open);
        }
        let hash = PerfectHash::new(material).ok_or_else(|| self.outside(material))?;
        let file = TableFile::open(&self.folder, material, metric)?;
        Ok(cell.get_or_init(|| (file, hash)))
    }

    #[cold]
    fn decode(&self, file: &TableFile, block: usize, key: u64) -> Result<Arc<[u8]>, Error> {
        let mut packed: Arc<[u8]> = std::iter::repeat_n(0, file.packed_len(block)).collect();
        file.decode(block, Arc::make_mut(&mut packed))?;
        self.blocks.insert(key, packed.clone());
        Ok(packed)
    }
}
