//! The filters of a query, cheapest first: each looks only at what the ones before it have left.

use std::ops::Range;

use morris_board::{Material, Outcome, Position};

use super::{Query, Scope};
use crate::format::code::REACHED;
use crate::values::Cursor;
use crate::{Error, Metric, Tablebase};

/// Below one index in this many, finding each position beats walking past them all.
const SPARSE: u64 = 16;

fn retain(
    indexes: &mut Vec<u64>,
    mut keep: impl FnMut(u64) -> Result<bool, Error>,
) -> Result<(), Error> {
    let mut kept = 0;
    for at in 0..indexes.len() {
        indexes[kept] = indexes[at];
        kept += usize::from(keep(indexes[at])?);
    }
    indexes.truncate(kept);
    Ok(())
}

impl Query {
    /// Whether any class of a table can be left out.
    pub(super) const fn filters_classes(&self) -> bool {
        self.outcome.is_some()
            || self.plies.is_some()
            || self.blocked
            || self.zugzwang
            || self.only_move
            || self.reachable
    }

    fn allows(&self, outcome: Outcome) -> bool {
        self.outcome.is_none_or(|own| own == outcome)
            && match outcome {
                Outcome::Win => !self.blocked && !self.zugzwang,
                Outcome::Draw => !self.blocked && self.plies.is_none(),
                // Every move keeps a loss.
                Outcome::Loss => !self.only_move,
            }
    }

    fn allows_plies(&self, plies: u16) -> bool {
        self.plies.as_ref().is_none_or(|range| range.contains(&plies))
    }
}

impl Tablebase {
    /// The file of a table that has what a query needs in the fewest bytes.
    fn metric_for(&self, query: &Query, table: Material) -> Metric {
        let needs_distance = query.plies.is_some() && self.rules().draw_after().is_none();
        if needs_distance || !self.has(table, Metric::Outcome) {
            Metric::Distance
        } else {
            Metric::Outcome
        }
    }

    /// Whether a table's header leaves room for a match.
    pub(super) fn may_match(&self, query: &Query, table: Material) -> Result<bool, Error> {
        if !query.filters_classes() {
            return Ok(true);
        }
        self.require(table, self.metric_for(query, table))?;
        let Some(summary) = self.summary(table)? else { return Ok(true) };
        let to_capture =
            summary.to_capture_histogram().map(|(outcome, plies, _)| (outcome, Some(plies.0)));
        let values = summary
            .histogram()
            .map(|(value, _)| (value.outcome(), value.plies().map(|plies| plies.0)));
        let allows = |(outcome, plies): (Outcome, Option<u16>)| {
            query.allows(outcome)
                && plies.map_or(query.plies.is_none(), |plies| query.allows_plies(plies))
        };
        Ok(values.chain(to_capture).any(allows) && !(query.blocked && table.mover_hand > 0))
    }

    pub(super) fn matches_in(
        &self,
        query: &Query,
        scope: &Scope,
        classes: Range<u64>,
    ) -> Result<Vec<u64>, Error> {
        self.matches_among(query, scope, classes.collect())
    }

    /// Those of some indexes that match. They are in order, and may repeat.
    pub(super) fn matches_among(
        &self,
        query: &Query,
        scope: &Scope,
        mut indexes: Vec<u64>,
    ) -> Result<Vec<u64>, Error> {
        if !query.filters_classes() {
            return Ok(indexes);
        }
        query.stop.check()?;
        let (rules, table) = (self.rules(), scope.table);
        let mut values = Cursor::new(self, table, self.metric_for(query, table), true)?;
        retain(&mut indexes, |index| {
            let value = values.value(index)?;
            Ok(query.allows(value.outcome())
                & value.plies().is_none_or(|plies| query.allows_plies(plies.0)))
        })?;
        if query.plies.is_some() && rules.counts_plies_in(table) {
            let mut plies = Cursor::new(self, table, Metric::ToCapture, true)?;
            retain(&mut indexes, |index| Ok(query.allows_plies(plies.code(index)?.into())))?;
        }
        if query.reachable {
            let mut reached = Cursor::new(self, table, Metric::Reachable, true)?;
            retain(&mut indexes, |index| Ok(reached.code(index)? == REACHED))?;
        }
        if query.zugzwang {
            self.keep_zugzwangs(scope, &mut indexes)?;
        }
        if query.blocked || query.zugzwang || query.only_move {
            let mut position = near(&indexes, |start| scope.hash.positions_from(start));
            retain(&mut indexes, |index| self.has_wanted_moves(query, &position(index)))?;
        }
        Ok(indexes)
    }

    /// Keeps the classes whose mover would rather pass. Its opponent then would too.
    fn keep_zugzwangs(&self, scope: &Scope, indexes: &mut Vec<u64>) -> Result<(), Error> {
        let mut own = Cursor::new(self, scope.table, Metric::Outcome, true)?;
        let mut other = Cursor::new(self, scope.table.swapped(), Metric::Outcome, false)?;
        let mut passed = near(indexes, |start| scope.hash.passed_from(start));
        retain(indexes, |index| {
            Ok(own.value(index)?.outcome() < other.value(passed(index))?.outcome().reversed())
        })
    }

    fn has_wanted_moves(&self, query: &Query, position: &Position) -> Result<bool, Error> {
        let rules = self.rules();
        let can_move = |position: &Position| position.ending(rules).is_none();
        if query.blocked == can_move(position)
            || (query.zugzwang && (query.blocked || !can_move(&position.passed())))
        {
            return Ok(false);
        }
        if !query.only_move {
            return Ok(true);
        }
        let (moves, outcome, mut keeping) = (position.moves(rules), self.outcome(position)?, 0);
        for &turn in &moves {
            keeping += u8::from(
                self.evaluate_move(&(*position).into(), turn, Metric::Outcome)?.outcome == outcome,
            );
            if keeping > 1 {
                break;
            }
        }
        Ok(keeping == 1 && moves.len() > 1)
    }
}

/// A lookup by index, for indexes that come in order, from a walk that can start anywhere.
fn near<T: Copy, Walk: Iterator<Item = T>, Start: Fn(u64) -> Walk>(
    indexes: &[u64],
    start_at: Start,
) -> impl FnMut(u64) -> T + use<T, Walk, Start> {
    let span = indexes.first().zip(indexes.last()).map_or(0..0, |(&first, &last)| first..last + 1);
    let mut walked = Vec::new();
    if SPARSE * indexes.len() as u64 > span.end - span.start {
        walked.reserve((span.end - span.start) as usize);
        start_at(span.start)
            .take((span.end - span.start) as usize)
            .for_each(|item| walked.push(item));
    }
    move |index| match walked.get((index - span.start) as usize) {
        Some(&item) => item,
        None => start_at(index).next().expect("the index is one of the table's"),
    }
}
