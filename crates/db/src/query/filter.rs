//! The filters of a query, cheapest first: each looks only at what the ones before it have left.

use std::ops::Range;

use fastrand::Rng;
use morris_board::{Game, Material, Outcome, PerfectHash, Position, Rules, Side};

use super::{Found, Query};
use crate::format::code::REACHED;
use crate::values::Cursor;
use crate::{Answer, Error, Metric, Tablebase};

/// The classes that one task looks through: whole blocks in every metric.
const STRETCH: u64 = 1 << 17;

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
        !self.outcomes.is_empty()
            || self.plies.is_some()
            || self.blocked
            || self.zugzwang
            || self.only_move
            || self.reachable
    }

    pub(super) fn allows(&self, outcome: Outcome, rules: Rules) -> bool {
        (self.outcomes.is_empty() || self.outcomes.contains(&outcome))
            && match outcome {
                _ if self.blocked && outcome != rules.switches().blocked.into() => false,
                Outcome::Win => !self.zugzwang,
                Outcome::Draw => self.plies.is_none(),
                // Every move keeps a loss.
                Outcome::Loss => !self.only_move,
            }
    }

    fn allows_plies(&self, plies: u16) -> bool {
        self.plies.as_ref().is_none_or(|range| range.contains(&plies))
    }
}

/// A table that a query looks through.
pub struct Scope<'a> {
    tables: &'a Tablebase,
    query: &'a Query,
    pub table: Material,
    pub hash: PerfectHash,
    /// The sides that can be the one to move in it.
    sides: Vec<Side>,
}

impl<'a> Scope<'a> {
    /// The tables that are there, and whose headers allow a match.
    pub fn all(tables: &'a Tablebase, query: &'a Query) -> Result<Vec<Scope<'a>>, Error> {
        query.tables.iter().try_for_each(|&table| {
            let outcomes = tables.require(table, Metric::Outcome);
            outcomes.or_else(|error| tables.require(table, Metric::Distance).map_err(|_| error))
        })?;
        let (missing, mut scopes) = (query.missing(tables), Vec::new());
        let mut sides = Vec::from_iter(tables.rules().tables_with_sides());
        sides.retain(|(table, _)| query.covers(*table) && missing.binary_search(table).is_err());
        if let ([], [table, ..]) = (&sides[..], &missing[..]) {
            tables.require(*table, Metric::Outcome)?;
        }
        for own in sides.chunk_by(|a, b| a.0 == b.0) {
            let (table, sides) = (own[0].0, own.iter().map(|side| side.1).collect());
            let scope =
                Scope { tables, query, table, hash: *tables.blocks.table(table)?.hash(), sides };
            scopes.extend(scope.may_match()?.then_some(scope));
        }
        Ok(scopes)
    }

    /// The classes of some scopes, in pieces for one task each.
    pub fn stretches(scopes: &'a [Scope<'a>]) -> Vec<(&'a Scope<'a>, Range<u64>)> {
        let pieces = |scope: &'a Scope| {
            let classes = scope.hash.classes();
            let piece = move |start| (scope, start..classes.min(start + STRETCH));
            (0..classes).step_by(STRETCH as usize).map(piece)
        };
        scopes.iter().flat_map(pieces).collect()
    }

    /// A position of a class, with the first side that can be to move or with the second.
    pub fn position(&self, index: u64, side: u8) -> Position {
        let position = self.hash.position(index).expect("the index is one of the table's");
        position.with_mover(self.sides[usize::from(side) % self.sides.len()])
    }

    /// A position with its value and, if the query asks, its best moves. `lot` differs for each.
    pub fn label(&self, position: Position, lot: u64) -> Result<Found, Error> {
        let Scope { tables, query, .. } = *self;
        query.stop.check()?;
        let mut found =
            Found { position, value: tables.value(&position)?, best_move: None, best_moves: None };
        if query.best_moves {
            // The first of the best in a random order is any of them with equal chance.
            let (mut moves, game) =
                (position.moves(tables.rules()), Game::new(tables.rules(), position));
            Rng::with_seed(Rng::with_seed(query.tie_seed).u64(..) ^ lot).shuffle(&mut moves);
            let answer =
                Answer::among(tables, &game, moves, tables.best_metric(&position), || {
                    query.all_best_moves
                })?;
            let mut best = Vec::from_iter(answer.best_moves());
            found.best_move = best.first().copied();
            best.sort_by_cached_key(|turn| turn.alphabetical());
            found.best_moves = query.all_best_moves.then(|| best.into());
        }
        Ok(found)
    }

    /// The table's file that has what the query needs in the fewest bytes.
    fn metric(&self) -> Metric {
        let needs_distance =
            self.query.plies.is_some() && self.tables.rules().draw_after().is_none();
        if needs_distance || !self.tables.has(self.table, Metric::Outcome) {
            Metric::Distance
        } else {
            Metric::Outcome
        }
    }

    /// Whether the table's header leaves room for a match.
    fn may_match(&self) -> Result<bool, Error> {
        let Scope { tables, query, table, .. } = *self;
        if !query.filters_classes() {
            return Ok(true);
        }
        tables.require(table, self.metric())?;
        let Some(summary) = tables.summary(table)? else { return Ok(true) };
        let is_possible = summary.histogram().any(|(value, _)| {
            query.allows(value.outcome(), tables.rules())
                && value
                    .distance()
                    .map_or(query.plies.is_none(), |plies| query.allows_plies(plies.0))
        });
        Ok(is_possible && !(query.blocked && table.mover_hand > 0))
    }

    /// Those of some indexes that match. They are in order, and may repeat.
    pub fn matches(&self, mut indexes: Vec<u64>) -> Result<Vec<u64>, Error> {
        let Scope { tables, query, table, .. } = *self;
        if !query.filters_classes() {
            return Ok(indexes);
        }
        query.stop.check()?;
        let rules = tables.rules();
        let mut values = Cursor::new(tables, table, self.metric(), true)?;
        retain(&mut indexes, |index| {
            let value = values.value(index)?;
            Ok(query.allows(value.outcome(), tables.rules())
                & value.plies().is_none_or(|plies| query.allows_plies(plies.0)))
        })?;
        if query.plies.is_some() && table.counts_plies(rules) {
            let mut plies = Cursor::new(tables, table, Metric::ToCapture, true)?;
            retain(&mut indexes, |index| Ok(query.allows_plies(plies.code(index)?.into())))?;
        }
        if query.reachable {
            let mut reached = Cursor::new(tables, table, Metric::Reachable, true)?;
            retain(&mut indexes, |index| Ok(reached.code(index)? == REACHED))?;
        }
        if query.zugzwang {
            self.keep_zugzwangs(&mut indexes)?;
        }
        if query.blocked || query.zugzwang || query.only_move {
            let mut position = near(&indexes, |start| self.hash.positions_from(start));
            retain(&mut indexes, |index| self.has_wanted_moves(&position(index)))?;
        }
        Ok(indexes)
    }

    /// Keeps the classes whose mover would rather pass. Its opponent then would too.
    fn keep_zugzwangs(&self, indexes: &mut Vec<u64>) -> Result<(), Error> {
        let mut own = Cursor::new(self.tables, self.table, Metric::Outcome, true)?;
        let mut other = Cursor::new(self.tables, self.table.swapped(), Metric::Outcome, false)?;
        let mut passed = near(indexes, |start| self.hash.passed_from(start));
        retain(indexes, |index| {
            Ok(own.value(index)?.outcome() < other.value(passed(index))?.outcome().reversed())
        })
    }

    fn has_wanted_moves(&self, position: &Position) -> Result<bool, Error> {
        let (query, rules) = (self.query, self.tables.rules());
        let can_move = |position: &Position| position.ending(rules).is_none();
        if query.blocked == can_move(position)
            || (query.zugzwang && (query.blocked || !can_move(&position.passed())))
        {
            return Ok(false);
        }
        if !query.only_move {
            return Ok(true);
        }
        let (moves, outcome, mut keeping) =
            (position.moves(rules), self.tables.outcome(position)?, 0);
        for &turn in &moves {
            keeping += u8::from(
                self.tables.move_value(position, turn, Metric::Outcome)?.outcome() == outcome,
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
