//! Recomputing single positions with the ordinary move generator.

use morris_board::tiling::Layout;
use morris_board::{Material, Outcome, PerfectHash, Plies, Position, Value};
use morris_db::{Metric, Tablebase};
use rayon::prelude::*;

use super::{Failure, MOST_NAMED, VerifyOptions};

/// The indexes to sample from a table, in order: all of them, if it is no larger than the sample.
pub fn sample(table: Material, options: &VerifyOptions) -> Vec<u64> {
    let classes = Layout::of(table).classes();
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
        let position = PerfectHash::new(table)?.position(index)?;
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
    failures.par_extend(
        sampled.par_iter().filter_map(|&index| check(index, false)).take_any(MOST_NAMED),
    );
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
    Ok(best.unwrap_or_else(|| match position.ending(tables.rules()) {
        Some(Outcome::Draw) => Value::DRAW,
        _ if metric == Metric::Distance => Value::LOST,
        _ if metric == Metric::ToCapture => Value::capturing(Outcome::Loss, Plies(1)),
        _ => Outcome::Loss.into(),
    }))
}
