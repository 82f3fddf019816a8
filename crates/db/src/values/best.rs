//! Finding the moves that keep a known value, with as few distances as possible. Each of those
//! takes ten times as long to read as an outcome.

use morris_board::{Move, Outcome, Position, Value};

use crate::{Error, Metric, Tablebase};

impl Tablebase {
    /// The first of some moves that keeps a position's `own` value. Those after it are not looked up.
    pub(crate) fn first_best(
        &self,
        position: &Position,
        own: Value,
        moves: Vec<Move>,
        metric: Metric,
    ) -> Result<Option<Move>, Error> {
        for turn in moves {
            if self.value_if_best(position, own, turn, metric, None)? == own {
                return Ok(Some(turn));
            }
        }
        Ok(None)
    }

    /// The position's `own` value if a move keeps that, and otherwise some other. `stored` is what
    /// the table of outcomes holds for where the move leads, if that has been read.
    pub(crate) fn value_if_best(
        &self,
        position: &Position,
        own: Value,
        turn: Move,
        metric: Metric,
        stored: Option<Outcome>,
    ) -> Result<Value, Error> {
        let next = position.after(self.rules(), turn);
        if own.outcome() == Outcome::Loss {
            // Every move keeps a loss, so only the distances can differ.
            return match own.distance() {
                Some(_) => self.move_value_given(turn, &next, metric, Some(Outcome::Win)),
                None => Ok(own),
            };
        }
        if metric == Metric::Outcome {
            return self.move_value_given(turn, &next, metric, stored);
        }
        // A folder may have distances without their outcomes.
        let stored = stored.or_else(|| self.outcome(&next.with_counter(0)).ok());
        // A counter can turn a losing move into a draw, but never into a win.
        let needs_no_plies = own.outcome() == Outcome::Win || next.counter() == 0;
        if stored == Some(Outcome::Win) && needs_no_plies {
            return Ok(Outcome::Loss.into());
        }
        self.move_value_given(turn, &next, metric, stored)
    }
}
