//! The tile solver. `docs/method.md` explains it.
//!
//! Every move that leaves a table is handled by a *pass* over it. Tables that lead into each other
//! are then *swept* until nothing changes.

mod ahead;
mod changes;
mod dense;
mod dirty;
mod exits;
mod gather;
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
mod save;
mod sparse;
mod sweep;

use std::time::{Duration, Instant};

use fearless_simd::Level;
use morris_board::tiling::Layout;
use morris_board::{Material, Rules};
use morris_db::{Folder, Metric, Stop};

pub(crate) use self::pool::Keep;
use self::pool::{Pool, Table};
pub(crate) use self::reach::{reachable, reachable_memory};
use crate::files::{Job, TableImage};
use crate::parallel::Regions;
use crate::plan::Unit;
use crate::tile::{Planes, Scores, Tile};
use crate::{Error, Timings, VectorPath};

/// Called before a table is read from the folder.
pub(crate) type BeforeReading<'a> = &'a mut dyn FnMut(Material) -> Result<(), Error>;

/// Takes jobs for the writer.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Job) -> Result<(), Error>;

/// The solver, whatever its metric.
pub(crate) trait Engine {
    /// Solves a unit whose inputs are in the folder, and keeps its tables in memory.
    fn solve(&mut self, unit: &Unit, before_reading: BeforeReading) -> Result<(), Error>;

    /// The files of a table that has just been solved, but for their blocks, which go to `sink`.
    fn encode(
        &mut self,
        table: Material,
        metrics: &[Metric],
        sink: Sink,
    ) -> Result<Vec<TableImage>, Error>;

    fn has_in_memory(&self, table: Material) -> bool;

    /// Says that no later unit reads a table.
    fn forget(&mut self, table: Material);

    /// The indexes of up to `most` stored values that do not follow from their successors' values.
    fn inconsistencies(&mut self, table: Material, most: usize) -> Result<Vec<u64>, Error>;

    /// One pass over the first of a table's ways, for its time alone.
    fn quiet_pass(&mut self, table: Material) -> Result<(), Error>;

    fn timings(&self, total: Duration) -> Timings;

    /// Once `stop` is requested, the engine hurries to return, and its results must not be used.
    fn heed(&mut self, stop: Stop);
}

/// An engine for tables of up to `largest` tiles.
pub(crate) fn new(
    path: VectorPath,
    metric: Metric,
    folder: &Folder,
    largest: usize,
    keep: Keep,
) -> Box<dyn Engine> {
    match metric {
        Metric::Distance => Box::new(Tiles::<Scores>::new(path, folder, largest, keep)),
        _ => Box::new(Tiles::<Planes>::new(path, folder, largest, keep)),
    }
}

/// The tiles of the largest of `tables` and of the tables that they lead to.
pub(crate) fn largest_table(rules: Rules, tables: impl Iterator<Item = Material>) -> usize {
    let with_next = |table: Material| table.transitions(rules).map(|next| next.to).chain([table]);
    tables.flat_map(with_next).map(|table| Layout::of(table, rules).tiles()).max().unwrap_or(0)
}

/// The bytes that an engine for tables of up to `largest` tiles uses.
pub(crate) fn memory(rules: Rules, metric: Metric, largest: usize) -> u64 {
    const SCRATCH: usize = 100 << 20;
    let tile = if metric == Metric::Distance { size_of::<Scores>() } else { size_of::<Planes>() };
    // The exits that a pair holds fill up to two buffers, and in the standard game only one.
    let buffers = match pool::is_tight(rules, largest * tile) {
        true if rules.without_limit() == Rules::default() => pool::BUFFERS,
        true => pool::BUFFERS + 1,
        false => pool::SMALL_BUFFERS + 1,
    };
    let changes = match rules.draw_after() {
        // Each table of a pair also has its plies, and one has room for a change to every tile.
        Some(_) => largest * (2 * size_of::<Scores>() + tile + 2 * size_of::<changes::Place>()),
        None => largest.min(2 * sweep::BAND) * tile,
    };
    (buffers * largest * tile + changes + SCRATCH) as u64
}

/// The solver for one representation of tiles. Only what is inside a `dispatch!` is compiled for
/// each vector path, so everything else stays outside it, which keeps the build short.
struct Tiles<T> {
    level: Level,
    rules: Rules,
    folder: Folder,
    pool: Pool<T>,
    /// Under a limit, the plies to the next capture of the unit that was solved last.
    plies: Vec<Table<Scores>>,
    plies_pool: Pool<Scores>,
    regions: Regions,
    timings: Timings,
}

impl<T: Tile> Tiles<T> {
    fn new(path: VectorPath, folder: &Folder, largest: usize, keep: Keep) -> Self {
        let (rules, folder, pool) =
            (folder.rules(), folder.clone(), Pool::new(folder.rules(), largest, keep));
        Tiles {
            level: path.level,
            rules,
            folder,
            pool,
            plies: Vec::new(),
            plies_pool: Pool::new(rules, largest, Keep::Latest),
            regions: Regions::default(),
            timings: Timings::default(),
        }
    }

    /// The limit, if the table's plies count towards one.
    fn limit(&self, table: Material) -> Option<u8> {
        table.limit(self.rules).filter(|_| table.counts_plies(self.rules))
    }

    /// Runs one phase of the work, and adds its time to one of the timings.
    fn timed<R>(
        &mut self,
        phase: fn(&mut Timings) -> &mut Duration,
        work: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let start = Instant::now();
        let result = work(self);
        *phase(&mut self.timings) += start.elapsed();
        result
    }

    /// The values of a finished table: from memory if they are still there, else from the folder.
    fn fetch(
        &mut self,
        material: Material,
        before_reading: BeforeReading,
    ) -> Result<Table<T>, Error> {
        if let Some(table) = self.pool.find(material) {
            return Ok(table);
        }
        if material.is_lost() {
            return self.filled(material, T::LOST);
        }
        before_reading(material)?;
        let mut table = self.pool.blank(material)?;
        self.timed(|time| &mut time.reading, |this| this.load(&mut table, T::METRIC))?;
        Ok(table)
    }
}

impl<T: Tile> Engine for Tiles<T> {
    fn solve(&mut self, unit: &Unit, before_reading: BeforeReading) -> Result<(), Error> {
        self.plies.drain(..).for_each(|plies| self.plies_pool.release(plies));
        let tables = if let Some(limit) = self.limit(unit.tables[0]) {
            self.solve_within(limit, unit, before_reading)?
        } else if unit.is_cyclic {
            let exits = unit.tables.iter().map(|&table| self.best_exits(table, before_reading));
            let exits = exits.collect::<Result<_, _>>()?;
            self.timed(|time| &mut time.sweeps, |this| this.settle(exits))?
        } else {
            vec![self.values_from_successors(unit.tables[0], before_reading)?]
        };
        tables.into_iter().for_each(|table| self.pool.keep(table));
        Ok(())
    }

    fn encode(
        &mut self,
        material: Material,
        metrics: &[Metric],
        sink: Sink,
    ) -> Result<Vec<TableImage>, Error> {
        if metrics.is_empty() {
            return Ok(Vec::new());
        }
        let table = self.fetch(material, &mut |_| Ok(()))?;
        let images = self.timed(|time| &mut time.encoding, |this| this.save(&table, metrics, sink));
        self.pool.keep(table);
        images
    }

    fn inconsistencies(&mut self, material: Material, most: usize) -> Result<Vec<u64>, Error> {
        if self.limit(material).is_some() {
            return self.differences_from_solving(material, most);
        }
        let expected = self.values_from_successors(material, &mut |_| Ok(()))?;
        let stored = self.fetch(material, &mut |_| Ok(()))?;
        let classes = self.differences(&expected, &stored, most);
        self.pool.release(expected);
        self.pool.keep(stored);
        Ok(classes)
    }

    fn quiet_pass(&mut self, material: Material) -> Result<(), Error> {
        let ways = exits::ways(material, self.rules);
        let best = self.best_of(material, &ways[..ways.len().min(1)], true, &mut |_| Ok(()))?;
        self.pool.release(best);
        Ok(())
    }

    fn has_in_memory(&self, table: Material) -> bool {
        self.pool.has(table)
    }

    fn forget(&mut self, table: Material) {
        self.pool.forget(table);
    }

    fn heed(&mut self, stop: Stop) {
        self.regions.stop = stop;
    }

    fn timings(&self, total: Duration) -> Timings {
        self.regions.timings(total, self.timings)
    }
}
