//! The one answer that every command gives about a position.

use morris_board::{Move, Position, Side, Value};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::{Error, Metric, Tablebase};

/// A move, and its value for **the side that makes it**. Its plies count the move itself, so the
/// best move repeats the position's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedMove {
    /// A whole turn, or the captures where those are pending.
    pub turn: Move,
    /// Its value.
    pub value: Value,
}

/// The value of a position and of each of its moves. It serialises as `morris probe --json` prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The position that was asked about.
    pub position: Position,
    /// Its value for the side to move.
    pub value: Value,
    /// Every move, best first, and in alphabetical order among equals. None if the game is over.
    pub moves: Vec<RankedMove>,
}

impl Answer {
    /// The moves that keep the position's value.
    pub fn best_moves(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().take_while(|ranked| ranked.value == self.moves[0].value).map(|r| r.turn)
    }
}

impl Tablebase {
    /// The value of a position and of every move, with distances if the folder has them.
    pub fn answer(&self, position: &Position) -> Result<Answer, Error> {
        self.answer_in(position, self.best_metric(position))
    }

    /// The value of a position and of every move, from the tables of one metric.
    pub fn answer_in(&self, position: &Position, metric: Metric) -> Result<Answer, Error> {
        let value = self.value_in(position, metric)?;
        let rank = |turn| {
            let value = self.value_in(&position.after(turn), metric)?.before_move();
            Ok(RankedMove { turn, value })
        };
        let moves = position.moves(self.rules()).into_iter().map(rank);
        let mut moves = moves.collect::<Result<Vec<_>, Error>>()?;
        moves.sort_by_cached_key(|ranked| {
            (std::cmp::Reverse(ranked.value), ranked.turn.to_string())
        });
        Ok(Answer { position: *position, value, moves })
    }

    /// Best play by both sides to the end of the game. Empty for a draw, which has no end, and
    /// without distances, since a winning move need not make progress.
    pub fn best_line(&self, position: &Position) -> Result<Vec<Move>, Error> {
        let (mut position, mut line) = (*position, Vec::new());
        for _ in 0..self.value(&position)?.plies().map_or(0, |plies| plies.0) {
            let Some(best) = self.answer_in(&position, Metric::Distance)?.best_moves().next()
            else {
                break;
            };
            line.push(best);
            position = position.after(best);
        }
        Ok(line)
    }
}

/// A value's two JSON fields.
pub(crate) fn value_fields(value: Value) -> (String, Option<u16>) {
    (value.outcome().to_string(), value.plies().map(|plies| plies.0))
}

pub(crate) fn side_field(side: Side) -> &'static str {
    if side == Side::White { "white" } else { "black" }
}

impl Serialize for RankedMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (outcome, plies) = value_fields(self.value);
        let mut object = serializer.serialize_struct("RankedMove", 3)?;
        object.serialize_field("move", &self.turn.to_string())?;
        object.serialize_field("outcome", &outcome)?;
        object.serialize_field("plies", &plies)?;
        object.end()
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (outcome, plies) = value_fields(self.value);
        let mut object = serializer.serialize_struct("Answer", 5)?;
        object.serialize_field("fen", &self.position.to_string())?;
        object.serialize_field("turn", side_field(self.position.turn()))?;
        object.serialize_field("outcome", &outcome)?;
        object.serialize_field("plies", &plies)?;
        object.serialize_field("moves", &self.moves)?;
        object.end()
    }
}
