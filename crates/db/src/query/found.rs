//! A position with its labels: its value, and on request its best moves or all of them.

use std::cmp::Reverse;

use fastrand::Rng;
use morris_board::{Move, Outcome, Position, Value};
use serde::{Serialize, Serializer};

use super::Query;
use crate::answers::json;
use crate::{Error, Metric, Tablebase};

/// A position that a query has found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// One position of the class. It serialises as `fen` and `turn`.
    #[serde(flatten, serialize_with = "json::fen_and_turn")]
    pub position: Position,
    /// Its value for the side to move.
    #[serde(flatten)]
    pub value: Value,
    /// One of its best moves, each as likely as another, if that was asked for and there is one.
    pub best_move: Option<Move>,
    /// All of them, in alphabetical order, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_moves: Option<Box<[Move]>>,
    /// Its [class number](Position::class_number). It serialises as text, which every reader holds exactly.
    #[serde(serialize_with = "as_text")]
    pub class: u64,
    /// Every legal move, best first and in alphabetical order among equals, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Box<[ValuedMove]>>,
}

/// A move, and its value for the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValuedMove {
    /// A whole turn.
    #[serde(rename = "move")]
    pub turn: Move,
    /// Its value.
    #[serde(flatten)]
    pub value: Value,
}

fn as_text<S: Serializer>(class: &u64, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(class)
}

impl Query {
    /// A position with the labels that the query asks for. `lot` differs for each. Its `stored`
    /// value is asked for only if no move gives it.
    pub(super) fn found(
        &self,
        tables: &Tablebase,
        position: Position,
        lot: u64,
        stored: impl FnOnce() -> Result<Value, Error>,
    ) -> Result<Found, Error> {
        self.stop.check()?;
        let lot = Rng::with_seed(self.tie_seed).u64(..) ^ lot;
        let position =
            self.pattern.as_ref().map_or(position, |pattern| pattern.orient(position, !lot));
        let moves = self.all_moves.then(|| valued_moves(tables, &position)).transpose()?;
        let value = match moves.as_deref() {
            Some([best, ..]) => best.value,
            _ => stored()?,
        };
        let class = position.class_number();
        let mut found = Found { position, value, best_move: None, best_moves: None, class, moves };
        if self.best_moves {
            let mut best = best_moves(tables, position, value, lot);
            if self.all_best_moves {
                let mut all = best.collect::<Result<Vec<_>, _>>()?;
                found.best_move = all.first().copied();
                all.sort_by_cached_key(|turn| turn.alphabetical());
                found.best_moves = Some(all.into());
            } else {
                found.best_move = best.next().transpose()?;
            }
        }
        Ok(found)
    }
}

/// The moves that keep a position's value, in a random order, so that the first is any of them with
/// equal chance. Each is looked up only when it is reached.
fn best_moves(
    tables: &Tablebase,
    position: Position,
    value: Value,
    lot: u64,
) -> impl Iterator<Item = Result<Move, Error>> {
    let metric = tables.best_metric(&position);
    let is_best = move |turn| {
        let outcome = || tables.move_value(&position, turn, Metric::Outcome).map(Value::outcome);
        // Distances are the dearer to read, but a folder may have them without their outcomes.
        let is_worse = metric != Metric::Outcome
            && value.outcome() == Outcome::Win
            && outcome().is_ok_and(|outcome| outcome != Outcome::Win);
        // Every move keeps a loss.
        let is_sure = value == Outcome::Loss.into();
        Ok(is_sure || !is_worse && tables.move_value(&position, turn, metric)? == value)
    };
    let mut moves = position.moves(tables.rules());
    Rng::with_seed(lot).shuffle(&mut moves);
    moves.into_iter().filter_map(move |turn| is_best(turn).map(|is| is.then_some(turn)).transpose())
}

fn valued_moves(tables: &Tablebase, position: &Position) -> Result<Box<[ValuedMove]>, Error> {
    let metric = tables.best_metric(position);
    let turns = position.moves(tables.rules());
    let mut moves = Vec::with_capacity(turns.len());
    for (turn, value) in tables.move_values(*position, turns, metric) {
        moves.push(ValuedMove { turn, value: value? });
    }
    moves.sort_by_cached_key(|valued| (Reverse(valued.value), valued.turn.alphabetical()));
    Ok(moves.into())
}
