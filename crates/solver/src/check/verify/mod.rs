//! Checking a folder or a pack: its files, a sample of its values, and on request all of them.

mod files;
mod pack;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use morris_board::tiling::Layout;
use morris_board::{Material, Rules};
use morris_db::{Metric, Tablebase};

use self::values::Recomputing;
use super::failure::{Failure, MOST_NAMED};
use super::independent::{self, Independent};
use crate::parallel::with_threads;
use crate::{Error, Needs, Progress, plan};

/// About how many times longer the independent check takes than that of the files.
const INDEPENDENT_WORK: u64 = 40;

/// How much to check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Check every position with the tile kernel.
    pub full: bool,
    /// Check every position with the independent checker.
    pub independent: bool,
    /// Check only this table, and trust those that it leads to.
    pub table: Option<Material>,
    /// How many positions of each table to recompute with the ordinary move generator.
    pub sample: u64,
    /// Expect only the tables with no stone in hand.
    pub only_moving: bool,
    /// Expect only this table, its partner and what they need.
    pub up_to: Option<Material>,
    /// Chooses the sample.
    pub seed: u64,
    /// The number of threads, if not one for each processor.
    pub threads: Option<usize>,
}

impl Default for VerifyOptions {
    fn default() -> VerifyOptions {
        VerifyOptions {
            full: false,
            independent: false,
            table: None,
            sample: 100,
            only_moving: false,
            up_to: None,
            seed: 0,
            threads: None,
        }
    }
}

/// What was checked in one metric.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// Files whose every checksum and count holds.
    pub sound_files: usize,
    /// Tables of which only the counts were kept.
    pub counts_only: usize,
    /// Sound tables whose values could not be checked, as a table that they lead to is not there.
    pub without_successors: usize,
    /// Positions recomputed with the ordinary move generator.
    pub sampled: u64,
    /// Classes checked by the full pass.
    pub fully_checked: u64,
}

/// The result of checking a folder.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The folder's rules.
    pub rules: Rules,
    /// What was checked, for outcomes and for any distances or plies to the next capture.
    pub coverage: BTreeMap<Metric, Coverage>,
    /// What the independent check went through, if it was asked for and the files are sound.
    pub independent: Option<Independent>,
    /// Everything that was found wrong. The folder passes if this is empty.
    pub failures: Vec<Failure>,
}

impl Verification {
    /// Checks a folder or a pack. A pack has no [full](VerifyOptions::full) check, and each of
    /// its stored tables counts as a file.
    ///
    /// # Errors
    /// If the check cannot be made at all. What it finds is in [`Verification::failures`].
    pub fn run(
        folder: impl AsRef<Path>,
        options: &VerifyOptions,
        mut report: impl FnMut(Progress) + Send,
    ) -> Result<Verification, Error> {
        let tables = Tablebase::open(folder.as_ref())?;
        let (rules, folder) = (tables.rules(), tables.folder());
        let mut expected = plan::chosen_tables(rules, options.only_moving, options.up_to)?;
        if let Some(table) = options.table {
            expected.take(&table).ok_or(Error::NoSuchTable { table, rules })?;
            expected = [table].into();
        }
        if let Some(file) = folder.pack() {
            if options.full || options.independent {
                return Err(Error::NotAFolder { path: folder.path().to_owned() });
            }
            return with_threads(options.threads, || {
                Ok(pack::check(&tables, file, &expected, options, report))
            });
        }
        // In the order of a solve, each table's main input is still in memory.
        let stages = plan::stages(rules, expected.clone(), |_| false);
        let order: Vec<Material> = stages
            .into_iter()
            .flat_map(|stage| stage.unit.tables)
            .filter(|table| expected.contains(table))
            .collect();
        if options.independent {
            room_for_independent(rules, &order).check(folder.path())?;
        }
        let present = folder.files()?;
        let has = |metric| {
            present.iter().any(|file| file.metric == metric && order.contains(&file.table))
        };
        let has_distances = has(Metric::Distance);
        let second = rules
            .draw_after()
            .map(|_| Metric::ToCapture)
            .or(has_distances.then_some(Metric::Distance));
        let metrics = Vec::from_iter([Metric::Outcome].into_iter().chain(second));
        let covered =
            metrics.iter().copied().chain(has(Metric::Reachable).then_some(Metric::Reachable));
        let coverage = covered.map(|metric| (metric, Coverage::default())).collect();
        let mut result = Verification { rules, coverage, independent: None, failures: Vec::new() };

        let work = |table: Material| {
            Layout::of(table, rules).classes() + 10_000 * options.sample.min(1 << 20)
        };
        let slowness = if options.independent { INDEPENDENT_WORK } else { 0 };
        let (mut done, total) =
            (0, (2 + slowness) * order.iter().map(|&table| work(table)).sum::<u64>());
        let mut advance = |table: Material, times: u64| {
            report(Progress { table, done, total });
            done += times * work(table);
        };
        with_threads(options.threads, || {
            let mut readable = BTreeSet::new();
            for &table in &order {
                advance(table, 1);
                readable.extend(
                    files::check(&tables, table, &mut result).into_iter().map(|m| (table, m)),
                );
            }

            let mut recomputing = Recomputing::new(&tables, options, &order, readable);
            for &table in &order {
                advance(table, 1);
                recomputing.check(table, &metrics, &mut result)?;
            }
            // Damaged files are named above.
            if options.independent
                && !result.failures.iter().any(|failure| matches!(failure, Failure::File(_)))
            {
                let metric = metrics[metrics.len() - 1];
                let starting = |table| advance(table, slowness);
                let done =
                    independent::check(&tables, &order, metric, &mut result.failures, starting)?;
                result.independent = Some(done);
            }
            Ok(result)
        })
    }

    fn covered(&mut self, metric: Metric) -> &mut Coverage {
        self.coverage.entry(metric).or_default()
    }
}

/// The independent check holds a table and those that it leads to, in a little over two bytes a class.
fn room_for_independent(rules: Rules, tables: &[Material]) -> Needs {
    let at_once = |&table: &Material| {
        let next = table.transitions(rules).map(|next| next.to).filter(|next| !next.is_lost());
        next.chain([table]).map(|table| Layout::of(table, rules).classes()).sum::<u64>()
    };
    let memory = tables.iter().map(at_once).max().unwrap_or(0) * 21 / 10 + (200 << 20);
    Needs { tables: tables.len(), classes: 0, memory, disk: 0, reachable: 0 }
}
