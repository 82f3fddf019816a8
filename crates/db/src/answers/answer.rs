//! The one answer that every command gives about a position.

use morris_board::{Move, Position, Rules, Side, Value};
use serde::{Serialize, Serializer};

use super::evaluation::as_word;
use crate::{Error, Evaluation, Metric, Tablebase};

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

/// The value of a position and of each of its moves.
///
/// It serialises as `fen`, `turn`, the fields of an [`Evaluation`], and `moves`.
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

    /// What can be done next when a capture is a step of its own, as on a screen or for an engine.
    /// Each step has the value of the best turn that it starts, and they are ordered as the moves.
    pub fn steps(&self, rules: Rules) -> Vec<RankedMove> {
        let mut steps: Vec<RankedMove> = Vec::new();
        for ranked in &self.moves {
            // Two captures are listed in one order, and either may be the first.
            for turn in ranked.turn.steps().take(if ranked.turn.to().is_none() { 2 } else { 1 }) {
                if self.position.play(rules, turn).is_ok()
                    && steps.iter().all(|step| step.turn != turn)
                {
                    steps.push(RankedMove { turn, ..*ranked });
                }
            }
        }
        rank(&mut steps);
        steps
    }
}

fn rank(moves: &mut [RankedMove]) {
    moves.sort_by_cached_key(|ranked| (std::cmp::Reverse(ranked.value), ranked.turn.to_string()));
}

impl Tablebase {
    /// The value of a position and of every move, with distances if the folder has them.
    ///
    /// ```
    /// # let bytes = include_bytes!("../../tests/data/format-1/3-3.dist");
    /// # let tables = morris_db::Tablebase::from_bytes(bytes)?;
    /// let answer = tables.answer(&"@*******/********/OO@O**@* b".parse()?)?;
    /// assert_eq!(answer.value.to_string(), "loss in 26 plies");
    /// assert_eq!(answer.moves[0].turn.to_string(), "d5-a7");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Tablebase::outcome`], for the position or for any that a move leads to.
    pub fn answer(&self, position: &Position) -> Result<Answer, Error> {
        self.answer_in(position, self.best_metric(position))
    }

    /// The value of a position and of every move, from the tables of one metric.
    ///
    /// # Errors
    /// As [`Tablebase::answer`].
    pub fn answer_in(&self, position: &Position, metric: Metric) -> Result<Answer, Error> {
        let value = self.value_in(position, metric)?;
        let value_of = |turn| {
            let value = self.value_in(&position.after(turn), metric)?.before_move();
            Ok(RankedMove { turn, value })
        };
        let moves = position.moves(self.rules()).into_iter().map(value_of);
        let mut moves = moves.collect::<Result<Vec<_>, Error>>()?;
        rank(&mut moves);
        Ok(Answer { position: *position, value, moves })
    }

    /// Best play by both sides to the end of the game. Empty for a draw, which has no end, and
    /// without distances, since a winning move need not make progress.
    ///
    /// # Errors
    /// As [`Tablebase::answer`], for any position of the line.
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

impl Serialize for RankedMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            #[serde(serialize_with = "as_word")]
            r#move: Move,
            #[serde(flatten)]
            value: Evaluation,
        }
        Fields { r#move: self.turn, value: self.value.into() }.serialize(serializer)
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            fen: String,
            #[serde(serialize_with = "as_word")]
            turn: Side,
            #[serde(flatten)]
            value: Evaluation,
            moves: &'a [RankedMove],
        }
        let (fen, turn) = (self.position.to_string(), self.position.turn());
        Fields { fen, turn, value: self.value.into(), moves: &self.moves }.serialize(serializer)
    }
}
