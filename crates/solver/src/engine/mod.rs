//! The tile solver. `docs/method.md` explains it, and is best read first.
//!
//! Every move that leaves a table is handled by a *pass* over it. Tables that lead into each other
//! are then *swept* until nothing changes. In the order in which a table meets them, the parts are:
//!
//! | Module | Job |
//! |---|---|
//! | `pool`, `order` | A table's memory, and its sheets cut into tasks |
//! | `load` | From a file to tiles |
//! | `exits` | Which passes the rules call for |
//! | `pass`, `dense`, `source`, `ahead` | The best moves of every tile |
//! | `held` | The exits that sweeps must keep in mind |
//! | `sweep`, `member`, `changes` | Sweeps |
//! | `sparse`, `dirty` | Sweeps in which few tiles change |
//! | `levels` | Sweeps under a limit |
//! | `save`, `census` | From tiles to files and their counts |
//! | `recount` | From files to those counts again, as a check |
//! | `reach` | The same moves, run forwards from the empty board |

mod ahead;
mod census;
mod changes;
mod dense;
mod dirty;
mod exits;
mod held;
mod levels;
#[cfg(test)]
mod link_tests;
mod load;
mod member;
mod order;
mod pass;
mod pool;
mod reach;
mod recount;
mod save;
mod source;
mod sparse;
mod sweep;

use std::sync::Arc;
use std::time::{Duration, Instant};

use fearless_simd::Level;
use morris_board::tiling::Layout;
use morris_board::{Material, Rules};
use morris_db::{Folder, Metric, Stop};

use self::changes::ChangeBuffer;
use self::pool::{Pool, Table};
pub(crate) use self::reach::{reachable, reachable_memory};
pub(crate) use self::recount::recount;
use crate::files::{TableImage, Writer};
use crate::parallel::Regions;
use crate::plan::Unit;
use crate::tile::{Planes, Scores, Tile};
use crate::{Error, Timings, VectorPath};

/// A [`TileEngine`], whatever the form of its tiles.
pub(crate) trait Engine {
    /// Makes the engine part of a solve. It then waits for the `writer` before it reads a table, and
    /// keeps what it can until it is told to [forget](Engine::forget) it. Once `stop` is requested,
    /// it hurries to return, and its results must not be used.
    fn join(&mut self, writer: Arc<Writer>, stop: Stop);

    /// Solves a unit whose inputs are in the folder, and keeps its tables in memory.
    fn solve(&mut self, unit: &Unit) -> Result<(), Error>;

    /// The files of a table that has just been solved, but for their blocks, which go to `writer`.
    fn encode(
        &mut self,
        table: Material,
        metrics: &[Metric],
        writer: &Writer,
    ) -> Result<Vec<TableImage>, Error>;

    fn has_in_memory(&self, table: Material) -> bool;

    /// Says that no later unit reads a table.
    fn forget(&mut self, table: Material);

    /// The indexes of up to `most` stored values that do not follow from their successors' values.
    fn inconsistencies(&mut self, table: Material, most: usize) -> Result<Vec<u64>, Error>;

    /// One pass over the first of a table's ways, for its time alone.
    fn quiet_pass(&mut self, table: Material) -> Result<(), Error>;

    fn timings(&self, total: Duration) -> Timings;
}

/// An engine for tables of up to `largest` tiles.
pub(crate) fn new(
    path: VectorPath,
    metric: Metric,
    folder: &Folder,
    largest: usize,
) -> Box<dyn Engine> {
    match metric {
        Metric::Distance => Box::new(TileEngine::<Scores>::new(path, folder, largest)),
        _ => Box::new(TileEngine::<Planes>::new(path, folder, largest)),
    }
}

/// The tiles of the largest of `tables` and of the tables that they lead to.
pub(crate) fn largest_table(rules: Rules, tables: impl IntoIterator<Item = Material>) -> usize {
    let with_next = |table: Material| table.transitions(rules).map(|next| next.to).chain([table]);
    let all = tables.into_iter().flat_map(with_next);
    all.map(|table| Layout::of(table, rules).tiles()).max().unwrap_or(0)
}

/// The bytes that an engine for tables of up to `largest` tiles uses.
pub(crate) fn memory(rules: Rules, metric: Metric, largest: usize) -> u64 {
    const SCRATCH: usize = 100 << 20;
    let tile = if metric == Metric::Distance { size_of::<Scores>() } else { size_of::<Planes>() };
    // The exits that a pair holds fill up to two buffers, and in the standard game only one.
    let buffers = if !pool::is_tight(rules, largest * tile) {
        pool::SMALL_BUFFERS + 1
    } else if rules.without_limit() == Rules::default() {
        pool::BUFFERS
    } else {
        pool::BUFFERS + 1
    };
    let changes = if rules.has_limit() {
        // Each table of a pair also has its plies, and one has room for a change to every tile.
        largest * (2 * size_of::<Scores>() + tile + 2 * size_of::<changes::Slot>())
    } else {
        largest.min(2 * sweep::BAND) * tile
    };
    (buffers * largest * tile + changes + SCRATCH) as u64
}

/// The solver for one form of tiles. Only what is inside a `dispatch!` is compiled for each vector
/// path, so everything else stays outside it, which keeps the build short.
struct TileEngine<T> {
    /// The vector path.
    level: Level,
    rules: Rules,
    folder: Folder,
    /// In a solve, what may still be writing a table that is to be read.
    writer: Option<Arc<Writer>>,
    pool: Pool<T>,
    /// Under a limit, the plies to the next capture of the unit that was solved last.
    plies: Vec<Table<Scores>>,
    plies_pool: Pool<Scores>,
    /// It serves every pair in turn, since fresh memory is slow to get.
    changes: ChangeBuffer<T>,
    regions: Regions,
    timings: Timings,
}

impl<T: Tile> TileEngine<T> {
    fn new(path: VectorPath, folder: &Folder, largest: usize) -> Self {
        let rules = folder.rules();
        TileEngine {
            level: path.level,
            rules,
            folder: folder.clone(),
            writer: None,
            pool: Pool::new(rules, largest),
            plies: Vec::new(),
            plies_pool: Pool::new(rules, largest),
            changes: ChangeBuffer::default(),
            regions: Regions::default(),
            timings: Timings::default(),
        }
    }

    /// The limit, if the table's plies count towards one.
    fn limit(&self, table: Material) -> Option<u8> {
        table.limit(self.rules).filter(|_| table.counts_plies(self.rules))
    }

    /// The values of a finished table: from memory if they are still there, else from the folder.
    fn fetch(&mut self, material: Material) -> Result<Table<T>, Error> {
        if let Some(table) = self.pool.find(material) {
            return Ok(table);
        }
        if material.is_lost() {
            return self.filled(material, T::LOST);
        }
        if let Some(writer) = &self.writer {
            writer.wait_for(material)?;
        }
        let mut table = self.pool.blank(material)?;
        let start = Instant::now();
        self.load(&mut table, T::METRIC)?;
        self.timings.reading += start.elapsed();
        Ok(table)
    }
}

impl<T: Tile> Engine for TileEngine<T> {
    fn join(&mut self, writer: Arc<Writer>, stop: Stop) {
        self.writer = Some(writer);
        self.regions.stop = stop;
        self.pool.allow_spares();
    }

    fn solve(&mut self, unit: &Unit) -> Result<(), Error> {
        for plies in self.plies.drain(..) {
            self.plies_pool.release(plies);
        }
        let tables = if let Some(limit) = self.limit(unit.tables[0]) {
            self.solve_within(limit, unit)?
        } else if unit.is_cyclic {
            let exits = self.exits_of(unit)?;
            self.settle(exits)?
        } else {
            vec![self.values_from_successors(unit.tables[0])?]
        };
        for table in tables {
            self.pool.keep(table);
        }
        Ok(())
    }

    fn encode(
        &mut self,
        material: Material,
        metrics: &[Metric],
        writer: &Writer,
    ) -> Result<Vec<TableImage>, Error> {
        if metrics.is_empty() {
            return Ok(Vec::new());
        }
        let table = self.fetch(material)?;
        let start = Instant::now();
        let images = self.save(&table, metrics, writer);
        self.timings.encoding += start.elapsed();
        self.pool.keep(table);
        images
    }

    fn inconsistencies(&mut self, material: Material, most: usize) -> Result<Vec<u64>, Error> {
        if self.limit(material).is_some() {
            return self.differences_from_solving(material, most);
        }
        let expected = self.values_from_successors(material)?;
        let stored = self.fetch(material)?;
        let classes = self.differences(&expected, &stored, most);
        self.pool.release(expected);
        self.pool.keep(stored);
        Ok(classes)
    }

    fn quiet_pass(&mut self, material: Material) -> Result<(), Error> {
        let ways = exits::ways(material, self.rules);
        let best = self.best_of(material, &ways[..ways.len().min(1)], true)?;
        self.pool.release(best);
        Ok(())
    }

    fn has_in_memory(&self, table: Material) -> bool {
        self.pool.has(table)
    }

    fn forget(&mut self, table: Material) {
        self.pool.forget(table);
    }

    fn timings(&self, total: Duration) -> Timings {
        self.regions.timings(total, self.timings)
    }
}
