//! A solve from start to end: the folder, its lock, what is there already, and the stages.

mod options;
mod survey;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use morris_board::Material;
use morris_board::tiling::Layout;
use morris_db::format::FileName;
use morris_db::storage::Directory;
use morris_db::{Folder, Metric};

pub use self::options::SolveOptions;
use self::survey::Survey;
use crate::engine::{self, Engine};
use crate::files::{self, Job, LockedFolder, WholeFile, Writer};
use crate::parallel::{memory_of_threads, with_threads};
use crate::plan::{self, Stage, Unit};
use crate::{Error, Needs, Progress, Timings};

/// A solve that is ready to run. It holds the folder's lock until it is dropped.
pub struct Solve {
    options: SolveOptions,
    folder: Arc<LockedFolder>,
    survey: Survey,
    stages: Vec<Stage>,
}

impl Solve {
    /// Locks the folder, checks every checksum of the tables in it, and plans what is left to do.
    ///
    /// # Errors
    /// If the folder holds other rules or a later format, is in use, or cannot be written.
    pub fn prepare(path: impl AsRef<Path>, options: SolveOptions) -> Result<Solve, Error> {
        let path = path.as_ref();
        let options = options.checked()?;
        let tables = options.tables()?;
        // Before the lock, so that a refusal touches nothing; and after it, in case of a race.
        check_rules(path, &options)?;
        let folder = Arc::new(LockedFolder::lock(path, options.rules, options.may_go_unlocked)?);
        check_rules(path, &options)?;
        WholeFile::clear_drafts(path);

        let survey = with_threads(options.threads, || Ok(Survey::of(&folder, &tables, &options)?))?;
        let is_done = |table| options.metrics(table).all(|metric| survey.is_done(table, metric));
        let wanted = tables.into_iter().filter(|&table| !is_done(table));
        let is_at_hand = |table| survey.has_values(table, options.metric);
        let stages = plan::stages(options.rules, wanted, is_at_hand);
        Ok(Solve { options, folder, survey, stages })
    }

    /// What is wrong with each of the files that the solve will replace.
    pub fn damaged(&self) -> &[morris_db::Error] {
        &self.survey.damaged
    }

    /// The memory and disk that the remaining work takes.
    pub fn needs(&self) -> Needs {
        let rules = self.options.rules;
        let unreached = &self.survey.unreached;
        let disk = self.peak_disk();
        // A wave of blocks is being made while a backlog of others waits for the disk.
        let waiting = disk.min(files::BACKLOG as u64 * 3 / 2);
        let solving = engine::memory(rules, self.options.metric, self.largest_table()) + waiting;
        let reaching = if unreached.is_empty() { 0 } else { engine::reachable_memory(rules) };
        let reach_disk: u64 = unreached.iter().map(|&table| 4096 + self.classes(table) / 100).sum();
        Needs {
            tables: self.tables().count(),
            classes: self.tables().map(|table| self.classes(table)).sum(),
            memory: solving.max(reaching) + memory_of_threads(self.options.threads),
            disk: disk + reach_disk,
            reachable: unreached.len(),
        }
    }

    /// Solves the remaining tables.
    ///
    /// # Errors
    /// If memory or disk runs out, or a distance is too long. The finished tables are kept.
    pub fn run(self, mut report: impl FnMut(Progress) + Send) -> Result<Timings, Error> {
        let start = Instant::now();
        let options = &self.options;
        let writer = Arc::new(Writer::start(self.folder.clone())?);
        let used: BTreeSet<_> = self.stages.iter().flat_map(|stage| &stage.last_use_of).collect();
        for &table in self.survey.leftovers.iter().filter(|table| !used.contains(table)) {
            self.discard(table, &writer)?;
        }
        with_threads(options.threads, || {
            let mut timings = self.run_stages(&writer, start, &mut report)?;
            let unreached = &self.survey.unreached;
            if !unreached.is_empty() {
                let path = options.vector_path;
                engine::reachable(
                    path,
                    &self.folder,
                    unreached,
                    &options.stop,
                    &mut report,
                    &writer,
                )?;
                writer.finish()?;
                timings.total = start.elapsed();
            }
            Ok(timings)
        })
    }

    fn run_stages(
        &self,
        writer: &Arc<Writer>,
        start: Instant,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Timings, Error> {
        let SolveOptions { rules, metric, vector_path, ref stop, .. } = self.options;
        let mut engine = engine::new(vector_path, metric, &self.folder, self.largest_table());
        engine.join(writer.clone(), stop.clone());
        let total = self.stages.iter().map(|stage| stage.unit.work(rules)).sum();
        let mut done = 0;
        for (index, Stage { unit, last_use_of }) in self.stages.iter().enumerate() {
            report(Progress::new(unit.tables[0], done, total));
            if let Some(next) = self.stages.get(index + 1) {
                self.read_ahead(unit, &next.unit, &*engine, writer)?;
            }
            engine.solve(unit)?;
            for &table in &unit.tables {
                self.store(table, &mut *engine, writer)?;
            }
            stop.check()?;
            for &table in last_use_of {
                engine.forget(table);
                self.discard(table, writer)?;
            }
            done += unit.work(rules);
        }
        writer.finish()?;
        Ok(engine.timings(start.elapsed()))
    }

    /// Has the system fetch the files that the next unit will read.
    fn read_ahead(
        &self,
        unit: &Unit,
        next: &Unit,
        engine: &dyn Engine,
        writer: &Writer,
    ) -> Result<(), Error> {
        for input in next.inputs(self.options.rules) {
            if !unit.tables.contains(&input) && !engine.has_in_memory(input) {
                writer.submit(Job::ReadAhead(FileName::values(input, self.options.metric)))?;
            }
        }
        Ok(())
    }

    /// Writes the files that the folder lacks of a table that has just been solved.
    fn store(
        &self,
        table: Material,
        engine: &mut dyn Engine,
        writer: &Writer,
    ) -> Result<(), Error> {
        let metrics: Vec<Metric> = self.missing_metrics(table).collect();
        for image in engine.encode(table, &metrics, writer)? {
            self.options.stop.check()?;
            if image.is_saturated() {
                return Err(Error::DistanceTooLong { table });
            }
            // A damaged file of the user's is rebuilt to stay.
            let stays = self.options.keeps(table) || self.folder.keeps(table, image.name().metric);
            writer.submit(if stays { Job::Publish(image) } else { Job::Lend(image) })?;
        }
        Ok(())
    }

    /// Drops a table that is needed no more, unless it is to be kept.
    fn discard(&self, table: Material, writer: &Writer) -> Result<(), Error> {
        if self.options.keeps(table) { Ok(()) } else { writer.submit(Job::Discard(table)) }
    }

    /// The tables that are still to be solved.
    fn tables(&self) -> impl Iterator<Item = Material> {
        self.stages.iter().flat_map(|stage| stage.unit.tables.iter().copied())
    }

    fn classes(&self, table: Material) -> u64 {
        Layout::of(table, self.options.rules).classes()
    }

    fn largest_table(&self) -> usize {
        engine::largest_table(self.options.rules, self.tables())
    }

    fn missing_metrics(&self, table: Material) -> impl Iterator<Item = Metric> {
        self.options.metrics(table).filter(move |&metric| !self.survey.has_values(table, metric))
    }

    /// The most bytes that the new files take at once.
    fn peak_disk(&self) -> u64 {
        let mut disk = 0;
        let mut peak = 0;
        for stage in &self.stages {
            disk += stage.unit.tables.iter().map(|&table| self.new_bytes(table)).sum::<u64>();
            peak = peak.max(disk);
            let discarded = stage.last_use_of.iter().filter(|&&table| !self.options.keeps(table));
            disk -= discarded.map(|&table| self.new_bytes(table)).sum::<u64>();
        }
        peak
    }

    fn new_bytes(&self, table: Material) -> u64 {
        let per_thousand = |metric| match metric {
            Metric::Outcome => 95,
            Metric::ToCapture => 245,
            _ => 420,
        };
        let bytes = |metric| 4096 + self.classes(table) * per_thousand(metric) / 1000;
        self.missing_metrics(table).map(bytes).sum()
    }
}

/// Refuses a pack, and a folder of another game.
fn check_rules(path: &Path, options: &SolveOptions) -> Result<(), Error> {
    if path.is_file() && Folder::open(path).is_ok_and(|file| file.is_pack()) {
        return Err(Error::NotAFolder { path: path.to_owned() });
    }
    match Folder::from_storage(Directory::new(path)) {
        Ok(used) if used.rules() != options.rules => Err(Error::OtherRules {
            folder: path.to_owned(),
            found: used.rules(),
            wanted: options.rules,
        }),
        Ok(_) | Err(morris_db::Error::NoTables { .. } | morris_db::Error::Damaged { .. }) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
