//! A solve from start to end: the folder, its lock, what is there already, and the stages.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use morris_board::tiling::Layout;
use morris_board::{Material, Rules};
use morris_db::format::{FileName, TableFile};
use morris_db::storage::Directory;
use morris_db::{Folder, Metric, Stop, parallel};

use crate::files::{self, Job, LockedFolder, WholeFile, Writer};
use crate::parallel::with_threads;
use crate::plan::{self, Stage};
use crate::{Error, Needs, Progress, Timings, VectorPath, engine};

/// The most stones on the board in a table that [`SolveOptions::keep_opening`] keeps.
const OPENING_STONES: u8 = 6;

/// What to solve, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The game.
    pub rules: Rules,
    /// [`Metric::Distance`] builds both kinds of file. Under a limit it is refused, and the plies
    /// to the next capture are always built.
    pub metric: Metric,
    /// Leave out the tables with stones in hand.
    pub only_moving: bool,
    /// Build only this table, its partner and what they need.
    pub up_to: Option<Material>,
    /// Replace each table with over six stones on the board by its counts, once nothing needs it.
    /// Tables that another kind of solve has made are kept.
    pub keep_opening: bool,
    /// Also find the positions that legal play reaches. It needs every table to be kept.
    pub reachable: bool,
    /// The number of threads, if not one for each processor.
    pub threads: Option<usize>,
    /// The vector instructions to use.
    pub vector_path: VectorPath,
    /// Ends the solve early. The tables that are finished by then are kept.
    pub stop: Stop,
}

impl SolveOptions {
    /// Every table of a game, for win, draw or loss.
    pub fn new(rules: Rules) -> SolveOptions {
        SolveOptions {
            rules,
            metric: Metric::Outcome,
            only_moving: false,
            up_to: None,
            keep_opening: false,
            reachable: false,
            threads: None,
            vector_path: VectorPath::default(),
            stop: Stop::default(),
        }
    }

    fn tables(&self) -> Result<BTreeSet<Material>, Error> {
        plan::chosen_tables(self.rules, self.only_moving, self.up_to)
    }

    fn keeps(&self, table: Material) -> bool {
        !self.keep_opening || table.on_board() <= OPENING_STONES
    }

    /// The metrics in which a table is written, in order.
    fn metrics(&self, table: Material) -> impl Iterator<Item = Metric> {
        let with_outcomes = self.metric == Metric::Distance && self.keeps(table);
        let to_capture = table.counts_plies(self.rules).then_some(Metric::ToCapture);
        with_outcomes.then_some(Metric::Outcome).into_iter().chain([self.metric]).chain(to_capture)
    }
}

/// A solve that is ready to run. It holds the folder's lock until it is dropped.
pub struct Solve {
    options: SolveOptions,
    folder: Arc<LockedFolder>,
    stages: Vec<Stage>,
    /// The files that are there and whole.
    sound: BTreeSet<(Material, Metric)>,
    damaged: Vec<morris_db::Error>,
    /// The tables that an earlier solve made to be dropped, and did not get to drop.
    leftovers: BTreeSet<Material>,
    /// The tables whose reachable positions are still to be found.
    unreached: BTreeSet<Material>,
}

impl Solve {
    /// Locks the folder, checks every checksum of the tables in it, and plans what is left to do.
    ///
    /// # Errors
    /// If the folder holds other rules or a later format, is in use, or cannot be written.
    pub fn prepare(path: impl AsRef<Path>, mut options: SolveOptions) -> Result<Solve, Error> {
        match (options.metric, options.rules.draw_after()) {
            (Metric::Distance, Some(_)) => return Err(Error::DistanceWithLimit),
            (Metric::ToCapture, None) => return Err(Error::NoLimit),
            (Metric::Distance, None) => {}
            _ => options.metric = Metric::Outcome,
        }
        if options.reachable && options.keep_opening {
            return Err(Error::ReachableWithoutTables);
        }
        let (path, tables) = (path.as_ref(), options.tables()?);
        // Before the lock, so that a refusal touches nothing; and after it, in case of a race.
        check_rules(path, &options)?;
        let folder = LockedFolder::lock(path, options.rules)?;
        let folder = Arc::new(folder.ok_or_else(|| Error::Busy { folder: path.to_owned() })?);
        check_rules(path, &options)?;
        WholeFile::clear_drafts(path);

        let (mut sound, mut counted, mut damaged) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        let mut is_sound = |checked: Result<(), morris_db::Error>| match checked {
            Ok(()) => Ok(true),
            Err(morris_db::Error::Missing { .. }) => Ok(false),
            Err(error @ morris_db::Error::Damaged { .. }) => {
                damaged.push(error);
                Ok(false)
            }
            Err(error) => Err(error),
        };
        let mut unreached = BTreeSet::new();
        with_threads(options.threads, || {
            for &table in &tables {
                if options.reachable && !is_sound(check_blocks(&folder, table, Metric::Reachable))?
                {
                    unreached.insert(table);
                }
                for metric in options.metrics(table) {
                    if is_sound(check_blocks(&folder, table, metric))? {
                        sound.insert((table, metric));
                    } else if !options.keeps(table)
                        && is_sound(
                            folder.summary_of_file(FileName::counts(table, metric)).map(drop),
                        )?
                    {
                        counted.insert((table, metric));
                    }
                }
            }
            Ok(())
        })?;

        let mut leftovers = BTreeSet::new();
        for name in folder.files()?.into_iter().filter(|name| tables.contains(&name.table)) {
            let counts = FileName::counts(name.table, name.metric);
            if name != counts && !options.keeps(name.table) && folder.has_file(counts) {
                leftovers.insert(name.table);
            } else if name != counts && sound.contains(&(name.table, name.metric)) {
                // Whoever has made it, it is now wanted.
                folder.remove(counts)?;
            }
        }

        let is_done = |file| sound.contains(&file) || counted.contains(&file);
        let wanted = tables.into_iter().filter(|&t| !options.metrics(t).all(|m| is_done((t, m))));
        let stages = plan::stages(options.rules, wanted, |t| sound.contains(&(t, options.metric)));
        Ok(Solve { options, folder, stages, sound, damaged, leftovers, unreached })
    }

    /// What is wrong with each of the files that the solve will replace.
    pub fn damaged(&self) -> &[morris_db::Error] {
        &self.damaged
    }

    /// The memory and disk that the remaining work takes.
    pub fn needs(&self) -> Needs {
        let tables = || self.stages.iter().flat_map(|stage| stage.unit.tables.iter().copied());
        let (mut disk, mut peak) = (0, 0);
        for stage in &self.stages {
            disk += stage.unit.tables.iter().map(|&table| self.new_bytes(table)).sum::<u64>();
            peak = peak.max(disk);
            let discarded = stage.last_use_of.iter().filter(|&&table| !self.options.keeps(table));
            disk -= discarded.map(|&table| self.new_bytes(table)).sum::<u64>();
        }
        // A wave of blocks is being made while a backlog of others waits for the disk.
        let files = peak.min(files::BACKLOG as u64 * 3 / 2);
        let solving =
            engine::memory(self.options.rules, self.options.metric, self.largest_table()) + files;
        let reaching = if self.unreached.is_empty() {
            0
        } else {
            engine::reachable_memory(self.options.rules)
        };
        Needs {
            tables: tables().count(),
            classes: tables().map(|table| Layout::of(table, self.options.rules).classes()).sum(),
            memory: solving.max(reaching),
            disk: peak
                + self
                    .unreached
                    .iter()
                    .map(|&table| 4096 + Layout::of(table, self.options.rules).classes() / 100)
                    .sum::<u64>(),
            reachable: self.unreached.len(),
        }
    }

    /// Solves the remaining tables.
    ///
    /// # Errors
    /// If memory or disk runs out, or a distance is too long. The finished tables are kept.
    pub fn run(self, mut report: impl FnMut(Progress) + Send) -> Result<Timings, Error> {
        let (start, options) = (Instant::now(), &self.options);
        let mut writer = Writer::start(self.folder.clone())?;
        let discard = |writer: &mut Writer, table| match options.keeps(table) {
            true => Ok(()),
            false => writer.submit(Job::Discard(table)),
        };
        let used: BTreeSet<_> = self.stages.iter().flat_map(|stage| &stage.last_use_of).collect();
        for table in self.leftovers.iter().filter(|table| !used.contains(table)) {
            discard(&mut writer, *table)?;
        }

        with_threads(options.threads, || {
            let mut engine = engine::new(
                options.vector_path,
                options.metric,
                &self.folder,
                self.largest_table(),
                engine::Keep::UntilForgotten,
            );
            engine.heed(options.stop.clone());
            let (mut done, total) =
                (0, self.stages.iter().map(|stage| stage.unit.work(options.rules)).sum());
            for (index, Stage { unit, last_use_of }) in self.stages.iter().enumerate() {
                report(Progress { table: unit.tables[0], done, total });
                let soon = self.stages.get(index + 1).map(|next| next.unit.inputs(options.rules));
                for input in soon.into_iter().flatten() {
                    if !unit.tables.contains(&input) && !engine.has_in_memory(input) {
                        writer.submit(Job::ReadAhead(FileName::values(input, options.metric)))?;
                    }
                }
                engine.solve(unit, &mut |input| writer.wait_for(input))?;
                for &table in &unit.tables {
                    let metrics: Vec<_> = self.missing_metrics(table).collect();

                    for image in engine.encode(table, &metrics, &mut |job| writer.submit(job))? {
                        options.stop.check()?;
                        if image.is_saturated() {
                            return Err(Error::DistanceTooLong { table });
                        }
                        let FileName { metric, .. } = image.name();
                        // A damaged file of the user's is rebuilt to stay.
                        let stays = options.keeps(table) || self.folder.keeps(table, metric);
                        writer.submit(if stays {
                            Job::Publish(image)
                        } else {
                            Job::Lend(image)
                        })?;
                    }
                }
                options.stop.check()?;
                for &table in last_use_of {
                    engine.forget(table);
                    discard(&mut writer, table)?;
                }
                done += unit.work(options.rules);
            }
            writer.finish()?;
            let mut timings = engine.timings(start.elapsed());
            drop(engine);
            if !self.unreached.is_empty() {
                let mut submit = |job| {
                    options.stop.check()?;
                    writer.submit(job)
                };
                engine::reachable(
                    options.vector_path,
                    &self.folder,
                    &self.unreached,
                    &options.stop,
                    &mut report,
                    &mut submit,
                )?;
                writer.finish()?;
                timings.total = start.elapsed();
            }
            Ok(timings)
        })
    }

    fn missing_metrics(&self, table: Material) -> impl Iterator<Item = Metric> {
        self.options.metrics(table).filter(move |&metric| !self.sound.contains(&(table, metric)))
    }

    fn new_bytes(&self, table: Material) -> u64 {
        let per_thousand = |metric| match metric {
            Metric::Outcome => 80,
            Metric::ToCapture => 230,
            _ => 410,
        };
        let classes = Layout::of(table, self.options.rules).classes();
        self.missing_metrics(table).map(|metric| 4096 + classes * per_thousand(metric) / 1000).sum()
    }

    fn largest_table(&self) -> usize {
        let tables = self.stages.iter().flat_map(|stage| stage.unit.tables.iter().copied());
        engine::largest_table(self.options.rules, tables)
    }
}

fn check_rules(path: &Path, options: &SolveOptions) -> Result<(), Error> {
    match Folder::from_storage(Directory::new(path)) {
        _ if path.is_file() && Folder::open(path).is_ok_and(|file| file.is_pack()) => {
            Err(Error::NotAFolder { path: path.to_owned() })
        }
        Ok(used) if used.rules() != options.rules => Err(Error::OtherRules {
            folder: path.to_owned(),
            found: used.rules(),
            wanted: options.rules,
        }),
        Ok(_) | Err(morris_db::Error::NoTables { .. } | morris_db::Error::Damaged { .. }) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

fn check_blocks(folder: &Folder, table: Material, metric: Metric) -> Result<(), morris_db::Error> {
    let file = TableFile::open(folder, table, metric)?;
    let blocks = Vec::from_iter(0..file.blocks());
    parallel::try_map(&blocks, |&block| file.checked_block(block).map(drop)).map(drop)
}
