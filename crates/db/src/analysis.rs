//! Judging the moves of a game.

use morris_board::{Game, Move, Outcome, Position, Value};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::answer::{side_field, value_fields};
use crate::{Error, Tablebase};

/// What a move threw away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// A won position is now drawn or lost.
    GaveUpWin,
    /// A drawn position is now lost.
    GaveUpDraw,
}

impl Mistake {
    /// What a move with this `value` threw away in a position worth `best`.
    #[doc(hidden)]
    pub fn of(best: Value, value: Value) -> Option<Mistake> {
        match best.outcome() {
            best if best == value.outcome() => None,
            Outcome::Win => Some(Mistake::GaveUpWin),
            _ => Some(Mistake::GaveUpDraw),
        }
    }
}

/// One move of a game, beside the best that there was. Values are for the side that made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// The position before the move.
    pub position: Position,
    /// The move that was played.
    pub turn: Move,
    /// Its value.
    pub value: Value,
    /// The value of the position, and so of its best moves.
    pub best_value: Value,
    /// Those moves.
    pub best_moves: Vec<Move>,
}

impl Judgement {
    /// What the move threw away, if it changed the outcome.
    pub fn mistake(&self) -> Option<Mistake> {
        Mistake::of(self.best_value, self.value)
    }
}

impl Tablebase {
    /// Judges each whole turn of a game in order.
    pub fn judge<'a>(
        &'a self,
        game: &'a Game,
    ) -> impl Iterator<Item = Result<Judgement, Error>> + 'a {
        game.turns().map(|(position, turn)| {
            let metric = self.best_metric(&position);
            let answer = self.answer_in(&position, metric)?;
            let value = self.value_in(&position.after(turn), metric)?.before_move();
            let best_moves = answer.best_moves().collect();
            Ok(Judgement { position, turn, value, best_value: answer.value, best_moves })
        })
    }
}

impl Serialize for Judgement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [(outcome, plies), (best_outcome, best_plies)] =
            [self.value, self.best_value].map(value_fields);
        let best_moves: Vec<String> = self.best_moves.iter().map(Move::to_string).collect();
        let mistake = self.mistake().map(|mistake| match mistake {
            Mistake::GaveUpWin => "gave-up-win",
            Mistake::GaveUpDraw => "gave-up-draw",
        });
        let mut object = serializer.serialize_struct("Judgement", 8)?;
        object.serialize_field("move", &self.turn.to_string())?;
        object.serialize_field("turn", side_field(self.position.turn()))?;
        object.serialize_field("outcome", &outcome)?;
        object.serialize_field("plies", &plies)?;
        object.serialize_field("best_outcome", &best_outcome)?;
        object.serialize_field("best_plies", &best_plies)?;
        object.serialize_field("best_moves", &best_moves)?;
        object.serialize_field("mistake", &mistake)?;
        object.end()
    }
}
