//! Recomputing values: a sample with the ordinary move generator, and all with the tile kernel.

use std::collections::{BTreeMap, BTreeSet};

use morris_board::tiling::Layout;
use morris_board::{Material, Outcome, PerfectHash, Plies, Position, Rules, Value};
use morris_db::{Metric, Tablebase, parallel};

use super::{Failure, MOST_NAMED, Verification, VerifyOptions, files};
use crate::engine::{self, Engine};
use crate::plan::Unit;
use crate::{Error, VectorPath};

pub struct Recomputing<'a> {
    tables: &'a Tablebase,
    options: &'a VerifyOptions,
    /// The files that have passed their own check.
    readable: BTreeSet<(Material, Metric)>,
    largest: usize,
    /// By whether they have distances.
    engines: BTreeMap<bool, Box<dyn Engine>>,
}

impl<'a> Recomputing<'a> {
    pub fn new(
        tables: &'a Tablebase,
        options: &'a VerifyOptions,
        chosen: &[Material],
        readable: BTreeSet<(Material, Metric)>,
    ) -> Self {
        let largest = engine::largest_table(tables.rules(), chosen.iter().copied());
        Recomputing { tables, options, readable, largest, engines: BTreeMap::new() }
    }

    pub fn check(
        &mut self,
        table: Material,
        metrics: &[Metric],
        result: &mut Verification,
    ) -> Result<(), Error> {
        let tables = self.tables;
        let options = self.options;
        let mut needs_pass = options.full;
        // Distances first: the outcomes have been compared with them, and need no pass.
        for &metric in metrics.iter().rev().filter(|&&own| self.readable.contains(&(table, own))) {
            if !self.has_successors(table, metric, result) {
                result.covered(metric).without_successors += 1;
                continue;
            }
            // The independent check covers every position that a sample could have.
            let mut suspects =
                if options.independent { Vec::new() } else { sample(table, result.rules, options) };
            result.covered(metric).sampled += suspects.len() as u64;
            let mut flagged = Vec::new();
            if std::mem::take(&mut needs_pass) {
                let new =
                    || engine::new(VectorPath::default(), metric, tables.folder(), self.largest);
                let engine = self.engines.entry(metric == Metric::Distance).or_insert_with(new);
                flagged = engine.inconsistencies(table, MOST_NAMED)?;
                suspects.retain(|index| !flagged.contains(index));
            }
            if options.full {
                result.covered(metric).fully_checked += Layout::of(table, result.rules).classes();
            }
            result.failures.extend(check(tables, table, metric, &flagged, &suspects));
        }
        Ok(())
    }

    fn has_successors(&self, table: Material, metric: Metric, result: &Verification) -> bool {
        let rules = result.rules;
        let has_limit = result.rules.has_limit();
        let is_readable = |table| {
            let metrics = if has_limit { files::metrics_of(result, table) } else { vec![metric] };
            metrics.into_iter().all(|metric| self.readable.contains(&(table, metric)))
        };
        // Under a limit, the full pass solves the table's partner too.
        let inputs = (has_limit && self.options.full).then(|| Unit::of(table, rules).inputs(rules));
        let next = table.transitions(rules).map(|transition| transition.to);
        next.chain([table])
            .chain(inputs.into_iter().flatten())
            .all(|next| next.is_lost() || is_readable(next))
    }
}

/// The indexes to sample from a table, in order: all of them, if it is no larger than the sample.
pub fn sample(table: Material, rules: Rules, options: &VerifyOptions) -> Vec<u64> {
    let classes = Layout::of(table, rules).classes();
    if options.sample >= classes {
        return (0..classes).collect();
    }
    let counts = [table.mover, table.opponent, table.mover_hand, table.opponent_hand];
    let mut random =
        fastrand::Rng::with_seed(options.seed ^ u64::from(u32::from_le_bytes(counts)) << 32);
    let mut indexes: Vec<u64> = (0..options.sample).map(|_| random.u64(..classes)).collect();
    indexes.sort_unstable();
    indexes.dedup();
    indexes
}

/// Recomputes positions. Those that the kernel has `flagged` fail whatever the result, since two
/// move generators that disagree are a failure too.
pub fn check(
    tables: &Tablebase,
    table: Material,
    metric: Metric,
    flagged: &[u64],
    sampled: &[u64],
) -> Vec<Failure> {
    let check = |index: u64, is_flagged: bool| {
        let position = PerfectHash::under(table, tables.rules())?.position(index)?;
        let values = tables
            .value_in(&position, metric)
            .and_then(|stored| Ok((stored, recompute(tables, &position, metric)?)));
        match values {
            Ok((stored, expected)) if stored == expected && !is_flagged => None,
            Ok((stored, expected)) => Some(Failure::Value { position, metric, stored, expected }),
            Err(error) => Some(Failure::File(error)),
        }
    };
    let mut failures: Vec<_> = flagged.iter().filter_map(|&index| check(index, true)).collect();
    let in_task = |task: &&[u64]| {
        task.iter().filter_map(|&index| check(index, false)).take(MOST_NAMED).collect::<Vec<_>>()
    };
    let tasks: Vec<_> = sampled.chunks(1 + sampled.len() / 1024).collect();
    failures.extend(parallel::map(&tasks, in_task).into_iter().flatten().take(MOST_NAMED));
    failures
}

fn recompute(
    tables: &Tablebase,
    position: &Position,
    metric: Metric,
) -> Result<Value, morris_db::Error> {
    let mut best = None;
    for turn in position.moves(tables.rules()) {
        best = best.max(Some(tables.move_value(position, turn, metric)?));
    }
    if let Some(best) = best {
        return Ok(best);
    }
    Ok(match (position.material().without_a_move(tables.rules()), metric) {
        (Outcome::Draw, _) => Value::DRAW,
        (outcome, Metric::Distance) => Value::after(Plies((outcome == Outcome::Win).into())),
        (outcome, Metric::ToCapture) => Value::capturing(outcome, Plies(1)),
        (outcome, _) => outcome.into(),
    })
}
