//! Checking a folder or a pack: its files, a sample of its values, and on request all of them.

mod files;
mod pack;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use morris_board::tiling::Layout;
use morris_board::{Material, Rules};
use morris_db::{Folder, Metric, Tablebase};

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

impl VerifyOptions {
    /// The tables that are to be checked.
    fn tables(&self, rules: Rules) -> Result<BTreeSet<Material>, Error> {
        let expected = plan::chosen_tables(rules, self.only_moving, self.up_to)?;
        match self.table {
            None => Ok(expected),
            Some(table) if expected.contains(&table) => Ok([table].into()),
            Some(table) => Err(Error::NoSuchTable { table, rules }),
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
    /// What the independent check went through, if it was asked for and the files can be read.
    pub independent: Option<Independent>,
    /// The tables whose counts were not counted again, as their values are not stored.
    pub trusted_counts: Vec<Material>,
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
        let expected = options.tables(tables.rules())?;
        let Some(file) = tables.folder().pack() else {
            return with_threads(options.threads, || {
                check_folder(&tables, expected, options, &mut report)
            });
        };
        if options.full || options.independent {
            return Err(Error::NotAFolder { path: tables.folder().path().to_owned() });
        }
        with_threads(options.threads, || Ok(pack::check(&tables, file, &expected, options, report)))
    }

    /// A result with nothing checked yet.
    fn new(rules: Rules) -> Verification {
        Verification {
            rules,
            coverage: BTreeMap::new(),
            independent: None,
            trusted_counts: Vec::new(),
            failures: Vec::new(),
        }
    }

    fn covered(&mut self, metric: Metric) -> &mut Coverage {
        self.coverage.entry(metric).or_default()
    }
}

/// Checks the files of some tables, then their values, and then if asked makes the independent check.
fn check_folder(
    tables: &Tablebase,
    expected: BTreeSet<Material>,
    options: &VerifyOptions,
    report: &mut dyn FnMut(Progress),
) -> Result<Verification, Error> {
    let rules = tables.rules();
    let order = in_order_of_solving(rules, &expected);
    if options.independent {
        room_for_independent(rules, &order).check(tables.folder().path())?;
    }
    let mut result = Verification::new(rules);
    let mut metrics = metrics_in_use(tables.folder(), &expected)?;
    result.coverage.extend(metrics.iter().map(|&metric| (metric, Coverage::default())));
    metrics.retain(|&metric| metric != Metric::Reachable);

    let work = |table| Layout::of(table, rules).classes() + 10_000 * options.sample.min(1 << 20);
    let slowness = if options.independent { INDEPENDENT_WORK } else { 0 };
    let total = (2 + slowness) * order.iter().map(|&table| work(table)).sum::<u64>();
    let mut done = 0;
    let mut advance = |table: Material, times: u64| {
        report(Progress::new(table, done, total));
        done += times * work(table);
    };

    let mut readable = BTreeSet::new();
    let mut can_read_all = true;
    for &table in &order {
        advance(table, 1);
        let earlier_failures = result.failures.len();
        let metrics = files::check(tables, table, &mut result);
        let has_all = files::metrics_of(&result, table).iter().all(|due| metrics.contains(due));
        can_read_all &= has_all || result.failures.len() == earlier_failures;
        readable.extend(metrics.into_iter().map(|metric| (table, metric)));
    }
    result.trusted_counts.sort();
    let mut recomputing = Recomputing::new(tables, options, &order, readable);
    for &table in &order {
        advance(table, 1);
        recomputing.check(table, &metrics, &mut result)?;
    }
    // A file that cannot be read is named above. One whose header is wrong gets a second opinion.
    if options.independent && can_read_all {
        let metric = metrics[metrics.len() - 1];
        let starting = |table| advance(table, slowness);
        let done = independent::check(tables, &order, metric, &mut result.failures, starting)?;
        result.independent = Some(done);
    }
    Ok(result)
}

/// In this order, each table's main input is still in memory.
fn in_order_of_solving(rules: Rules, tables: &BTreeSet<Material>) -> Vec<Material> {
    let stages = plan::stages(rules, tables.iter().copied(), |_| false);
    let all = stages.into_iter().flat_map(|stage| stage.unit.tables);
    all.filter(|table| tables.contains(table)).collect()
}

/// The metrics that some tables must have, and those that any of them has.
fn metrics_in_use(folder: &Folder, tables: &BTreeSet<Material>) -> Result<Vec<Metric>, Error> {
    let present = folder.files()?;
    let has =
        |metric| present.iter().any(|file| file.metric == metric && tables.contains(&file.table));
    let mut metrics = vec![Metric::Outcome];
    if folder.rules().has_limit() || has(Metric::Distance) {
        metrics.push(Metric::of_plies(folder.rules()));
    }
    if has(Metric::Reachable) {
        metrics.push(Metric::Reachable);
    }
    Ok(metrics)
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
