//! Working out the labels that a query asks for, for a group of positions at a time.

use std::cmp::Reverse;

use fastrand::Rng;
use morris_board::{Move, Position, Value};

use super::{Found, Query, ValuedMove};
use crate::{Error, Metric, Stop, Tablebase, parallel};

/// The positions that are labelled together. A sample of a million has fewer of any one table, so
/// it reads a table once for all the moves that lead there from another.
pub const GROUP: usize = 1 << 15;

/// A position that is to be labelled.
#[derive(Clone, Copy)]
pub struct Subject {
    position: Position,
    metric: Metric,
    /// Chooses among its best moves.
    lot: u64,
}

impl Subject {
    /// Its moves in a random order, so that the first of the best is any of them with equal chance.
    fn moves(&self, tables: &Tablebase) -> Vec<Move> {
        let mut moves = self.position.moves(tables.rules());
        Rng::with_seed(self.lot).shuffle(&mut moves);
        moves
    }
}

/// The moves of some positions with their values, one position after another.
struct Moves {
    /// Where each position's moves start, and then where the last one's end.
    starts: Vec<usize>,
    turns: Vec<Move>,
    values: Vec<Value>,
}

impl Moves {
    /// Where the positions' `own` values are given, a value tells only whether its move is best.
    fn new(
        tables: &Tablebase,
        subjects: &[Subject],
        own: Option<&[Value]>,
        stop: &Stop,
    ) -> Result<Moves, Error> {
        let lists = parallel::map(subjects, |subject| subject.moves(tables));
        let mut starts = vec![0];
        let mut owners = Vec::new();
        let mut reached = Vec::new();
        for (owner, (subject, list)) in subjects.iter().zip(&lists).enumerate() {
            reached.extend(list.iter().map(|&turn| subject.position.after(tables.rules(), turn)));
            owners.resize(reached.len(), owner);
            starts.push(reached.len());
        }
        let turns = lists.concat();
        let values = tables.values_in_order(&reached, stop, &|place, stored| {
            let owner = owners[place];
            let Subject { position, metric, .. } = subjects[owner];
            let turn = turns[place];
            match own {
                Some(own) => tables.value_if_best(&position, own[owner], turn, metric, stored),
                None => tables.move_value_given(turn, &reached[place], metric, stored),
            }
        })?;
        Ok(Moves { starts, turns, values })
    }

    fn of(&self, owner: usize) -> impl Iterator<Item = ValuedMove> {
        let own = self.starts[owner]..self.starts[owner + 1];
        own.map(|at| ValuedMove { turn: self.turns[at], value: self.values[at] })
    }
}

impl Query {
    /// Any positions with the labels that the query asks for, in their order. Its filters play no part.
    ///
    /// # Errors
    /// As [`Tablebase::answer`], for any of them.
    pub fn label(&self, tables: &Tablebase, positions: &[Position]) -> Result<Vec<Found>, Error> {
        let labels = Query { pattern: None, ..self.clone() };
        let mut placed = vec![None; positions.len()];
        // The moves of neighbours lead to the same pages.
        for group in tables.in_order(positions).chunks(GROUP) {
            let subjects = parallel::map(group, |lookup| {
                labels.subject(tables, positions[lookup.place], lookup.place as u64)
            });
            for (lookup, found) in group.iter().zip(labels.found(tables, &subjects)?) {
                placed[lookup.place] = Some(found);
            }
        }
        Ok(placed.into_iter().flatten().collect())
    }

    /// A position as the query shows it. `lot` differs for each.
    pub(super) fn subject(&self, tables: &Tablebase, position: Position, lot: u64) -> Subject {
        let lot = Rng::with_seed(self.tie_seed).u64(..) ^ lot;
        let position =
            self.pattern.as_ref().map_or(position, |pattern| pattern.orient(position, !lot));
        Subject { position, metric: tables.best_metric(&position), lot }
    }

    /// Up to a [`GROUP`] of positions with their labels.
    pub(super) fn found(
        &self,
        tables: &Tablebase,
        subjects: &[Subject],
    ) -> Result<Vec<Found>, Error> {
        // With all its moves, a position has the value of the best.
        let own = (!self.all_moves).then(|| self.values(tables, subjects)).transpose()?;
        let lists_moves = self.all_moves || (self.best_moves && self.all_best_moves);
        let moves = lists_moves.then(|| Moves::new(tables, subjects, own.as_deref(), &self.stop));
        let moves = moves.transpose()?;
        let places: Vec<usize> = (0..subjects.len()).collect();
        parallel::try_map(&places, |&place| {
            self.stop.check()?;
            let own = own.as_ref().map(|own| own[place]);
            let moves = moves.as_ref().map(|moves| moves.of(place).collect());
            self.labelled(tables, &subjects[place], own, moves)
        })
    }

    fn values(&self, tables: &Tablebase, subjects: &[Subject]) -> Result<Vec<Value>, Error> {
        let positions: Vec<Position> = subjects.iter().map(|subject| subject.position).collect();
        tables.values_in_order(&positions, &self.stop, &|place, stored| {
            tables.value_given(&positions[place], subjects[place].metric, stored)
        })
    }

    /// One position with its labels, given its own value, or its moves, or both.
    fn labelled(
        &self,
        tables: &Tablebase,
        subject: &Subject,
        own: Option<Value>,
        moves: Option<Vec<ValuedMove>>,
    ) -> Result<Found, Error> {
        let position = subject.position;
        let value = own.or_else(|| moves.iter().flatten().map(|valued| valued.value).max());
        let value = value.map_or_else(|| tables.value(&position), Ok)?;
        let class = position.class_number();
        let mut found =
            Found { position, value, best_move: None, best_moves: None, class, moves: None };
        let Some(mut moves) = moves else {
            if self.best_moves {
                let moves = subject.moves(tables);
                found.best_move = tables.first_best(&position, value, moves, subject.metric)?;
            }
            return Ok(found);
        };
        if self.best_moves {
            let best = moves.iter().filter(|valued| valued.value == value);
            let mut best: Vec<Move> = best.map(|valued| valued.turn).collect();
            found.best_move = best.first().copied();
            best.sort_by_cached_key(|turn| turn.alphabetical());
            found.best_moves = self.all_best_moves.then(|| best.into());
        }
        if self.all_moves {
            moves.sort_by_cached_key(|valued| (Reverse(valued.value), valued.turn.alphabetical()));
            found.moves = Some(moves.into());
        }
        Ok(found)
    }
}
