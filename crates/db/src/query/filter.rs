//! The filters of a query, cheapest first: each looks only at what the ones before it have left.

use std::collections::BTreeMap;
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
    /// That of the table's file that has what the query needs in the fewest bytes.
    metric: Metric,
}

/// Some classes of a table: the work of one task.
pub struct Stretch<'a> {
    pub scope: &'a Scope<'a>,
    classes: Range<u64>,
}

impl Stretch<'_> {
    /// The classes that match.
    pub fn matches(&self) -> Result<Vec<u64>, Error> {
        self.scope.matches(self.classes.clone().collect())
    }
}

impl<'a> Scope<'a> {
    /// The tables that are there, and whose headers allow a match.
    pub fn all(tables: &'a Tablebase, query: &'a Query) -> Result<Vec<Scope<'a>>, Error> {
        let folder = tables.folder();
        for &table in &query.tables {
            if !folder.has(table, Metric::Distance) {
                folder.require(table, Metric::Outcome)?;
            }
        }
        let missing = query.missing(tables);
        let mut sides: BTreeMap<Material, Vec<Side>> = BTreeMap::new();
        for (table, side) in tables.rules().tables_with_sides() {
            if query.covers(table) && missing.binary_search(&table).is_err() {
                sides.entry(table).or_default().push(side);
            }
        }
        if let Some(&table) = missing.first().filter(|_| sides.is_empty()) {
            folder.require(table, Metric::Outcome)?;
        }

        let needs_distance = query.plies.is_some() && !tables.rules().has_limit();
        let mut scopes = Vec::new();
        for (table, sides) in sides {
            let outcomes_will_do = !needs_distance && folder.has(table, Metric::Outcome);
            let metric = if outcomes_will_do { Metric::Outcome } else { Metric::Distance };
            let hash = *tables.blocks.table(table)?.hash();
            let scope = Scope { tables, query, table, hash, sides, metric };
            if scope.may_match()? {
                scopes.push(scope);
            }
        }
        Ok(scopes)
    }

    /// The classes of some scopes, in pieces for one task each.
    pub fn stretches(scopes: &'a [Scope<'a>]) -> Vec<Stretch<'a>> {
        let mut stretches = Vec::new();
        for scope in scopes {
            let end = scope.hash.classes();
            for start in (0..end).step_by(STRETCH as usize) {
                stretches.push(Stretch { scope, classes: start..end.min(start + STRETCH) });
            }
        }
        stretches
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
            let mut moves = position.moves(tables.rules());
            let seed = Rng::with_seed(query.tie_seed).u64(..) ^ lot;
            Rng::with_seed(seed).shuffle(&mut moves);
            let game = Game::new(tables.rules(), position);
            let metric = tables.best_metric(&position);
            let answer = Answer::among(tables, &game, moves, metric, || query.all_best_moves)?;
            let mut best: Vec<_> = answer.best_moves().collect();
            found.best_move = best.first().copied();
            best.sort_by_cached_key(|turn| turn.alphabetical());
            found.best_moves = query.all_best_moves.then(|| best.into());
        }
        Ok(found)
    }

    /// Whether the table's header leaves room for a match.
    fn may_match(&self) -> Result<bool, Error> {
        let Scope { tables, query, table, .. } = *self;
        if !query.filters_classes() {
            return Ok(true);
        }
        tables.folder().require(table, self.metric)?;
        let Some(summary) = tables.folder().summary(table)? else { return Ok(true) };
        Ok(summary.histogram().any(|(value, _)| {
            query.allows(value.outcome(), tables.rules())
                && value
                    .distance()
                    .map_or(query.plies.is_none(), |plies| query.allows_plies(plies.0))
        }))
    }

    /// Those of some indexes that match. They are in order, and may repeat.
    pub fn matches(&self, mut indexes: Vec<u64>) -> Result<Vec<u64>, Error> {
        let Scope { tables, query, table, .. } = *self;
        if !query.filters_classes() {
            return Ok(indexes);
        }
        query.stop.check()?;
        let rules = tables.rules();
        let mut values = Cursor::walking(tables, table, self.metric)?;
        retain(&mut indexes, |index| {
            let value = values.value(index)?;
            Ok(query.allows(value.outcome(), tables.rules())
                & value.plies().is_none_or(|plies| query.allows_plies(plies.0)))
        })?;
        if query.plies.is_some() && table.counts_plies(rules) {
            let mut plies = Cursor::walking(tables, table, Metric::ToCapture)?;
            retain(&mut indexes, |index| Ok(query.allows_plies(plies.code(index)?.into())))?;
        }
        if query.reachable {
            let mut reached = Cursor::walking(tables, table, Metric::Reachable)?;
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
        let mut own = Cursor::walking(self.tables, self.table, Metric::Outcome)?;
        let mut other = Cursor::new(self.tables, self.table.swapped(), Metric::Outcome)?;
        let mut passed = near(indexes, |start| self.hash.passed_from(start));
        retain(indexes, |index| {
            Ok(own.value(index)?.outcome() < other.value(passed(index))?.outcome().reversed())
        })
    }

    fn has_wanted_moves(&self, position: &Position) -> Result<bool, Error> {
        let query = self.query;
        let rules = self.tables.rules();
        let can_move = |position: &Position| position.ending(rules).is_none();
        if query.blocked == can_move(position)
            || (query.zugzwang && (query.blocked || !can_move(&position.passed())))
        {
            return Ok(false);
        }
        if !query.only_move {
            return Ok(true);
        }
        let moves = position.moves(rules);
        let outcome = self.tables.outcome(position)?;
        let mut keeping = 0;
        for &turn in &moves {
            let value = self.tables.move_value(position, turn, Metric::Outcome)?;
            keeping += u8::from(value.outcome() == outcome);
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
    let len = span.end - span.start;
    let mut walked = Vec::new();
    if SPARSE * indexes.len() as u64 > len {
        walked.reserve(len as usize);
        // A walk is made of nested iterators, which run faster from within than in a `for` loop.
        start_at(span.start).take(len as usize).for_each(|item| walked.push(item));
    }
    move |index| match walked.get((index - span.start) as usize) {
        Some(&item) => item,
        None => start_at(index).next().expect("the index is one of the table's"),
    }
}
