//! A position with its labels: its value, and on request its best moves or all of them.

use morris_board::{Move, Position, Value};
use serde::{Serialize, Serializer};

use crate::answers::json;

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
