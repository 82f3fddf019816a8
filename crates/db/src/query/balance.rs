//! Samples with an equal share from each table, or of each outcome.

use std::ops::ControlFlow;

use fastrand::Rng;
use morris_board::{Material, Outcome};

use super::sample::BATCH;
use super::scope::Scope;
use super::{Found, Query};
use crate::{Error, Progress, Tablebase, Watcher};

/// [`Tablebase::sample`] for a balanced query.
pub fn sample(
    tables: &Tablebase,
    query: &Query,
    count: u64,
    seed: u64,
    visit: &mut dyn FnMut(Found) -> ControlFlow<()>,
) -> Result<(), Error> {
    let mut parts = parts(tables, query)?;
    let mut random = Rng::with_seed(seed);
    let mut left = count;
    while left > 0 && !parts.is_empty() {
        random.shuffle(&mut parts);
        let report =
            |table, drawn| query.watcher.tell(Progress::new(table, count - left + drawn, count));
        let mut batch = round(tables, &mut parts, left.min(BATCH), &mut random, report)?;
        left -= batch.len() as u64;
        random.shuffle(&mut batch);
        if batch.into_iter().try_for_each(&mut *visit).is_break() {
            break;
        }
    }
    Ok(())
}

/// Draws a share of `count` from each part. Those that come first get the remainder. One that
/// proves empty is dropped, and leaves its share to the next round.
fn round(
    tables: &Tablebase,
    parts: &mut Vec<Query>,
    count: u64,
    random: &mut Rng,
    report: impl Fn(Material, u64),
) -> Result<Vec<Found>, Error> {
    let many = parts.len() as u64;
    let mut batch = Vec::new();
    for (place, part) in (0..).zip(std::mem::take(parts)) {
        let share = (count + many - 1 - place) / many;
        let before = batch.len();
        if share > 0 {
            tables.sample(&part, share, random.u64(..), |found| {
                if batch.len().is_multiple_of(1 << 12) {
                    report(found.position.material(), batch.len() as u64);
                }
                batch.push(found);
                ControlFlow::Continue(())
            })?;
        }
        if share == 0 || batch.len() > before {
            parts.push(part);
        }
    }
    Ok(batch)
}

/// A query for each table or outcome that is to have a share, and whose headers allow a match.
fn parts(tables: &Tablebase, query: &Query) -> Result<Vec<Query>, Error> {
    let whole = Query {
        balances_tables: false,
        balances_outcomes: false,
        watcher: Watcher::default(),
        ..query.clone()
    };
    let mut by_outcome = Vec::new();
    if query.balances_outcomes {
        for outcome in [Outcome::Win, Outcome::Draw, Outcome::Loss] {
            if query.allows(outcome, tables.rules()) {
                by_outcome.push(Query { outcomes: vec![outcome], ..whole.clone() });
            }
        }
    } else {
        by_outcome.push(whole);
    }
    let mut parts = Vec::new();
    for part in by_outcome {
        let own: Vec<Material> =
            Scope::all(tables, &part)?.iter().map(|scope| scope.table).collect();
        for group in own.chunks(if query.balances_tables { 1 } else { usize::MAX }) {
            parts.push(Query { tables: group.into(), ..part.clone() });
        }
    }
    Ok(parts)
}
