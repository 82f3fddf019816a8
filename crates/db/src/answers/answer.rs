//! The one answer that every command gives about a position.

use morris_board::{CountedPosition, Game, Move, Position, Rules, Side, ToCapture, Value};
use serde::{Serialize, Serializer};

use super::evaluation::as_word;
use crate::error::all_or_first_error;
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
    /// Under a limit, its plies to the next capture, unless it draws.
    pub to_capture: Option<ToCapture>,
}

impl RankedMove {
    /// Its value, with whichever distance there is.
    pub fn evaluation(&self) -> Evaluation {
        Evaluation::of(self.value, self.to_capture)
    }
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
    /// Under a limit, the plies since the last capture, which the values take into account.
    pub counter: u16,
    /// Under a limit, the plies to the next capture, unless the position is drawn.
    pub to_capture: Option<ToCapture>,
}

impl Answer {
    /// The position's value, with whichever distance there is.
    pub fn evaluation(&self) -> Evaluation {
        Evaluation::of(self.value, self.to_capture)
    }

    /// The position with its counter.
    pub const fn counted(&self) -> CountedPosition {
        CountedPosition { position: self.position, counter: self.counter }
    }

    /// The moves that keep the position's value.
    pub fn best_moves(&self) -> impl Iterator<Item = Move> {
        self.moves
            .iter()
            .take_while(|ranked| ranked.evaluation() == self.moves[0].evaluation())
            .map(|r| r.turn)
    }

    /// The moves that keep the position's outcome, whatever their distance.
    pub fn sound_moves(&self) -> impl Iterator<Item = Move> {
        let is_sound =
            |ranked: &&RankedMove| ranked.value.outcome() == self.moves[0].value.outcome();
        self.moves.iter().take_while(is_sound).map(|ranked| ranked.turn)
    }

    /// The answer as it stands in a game that has reached its position: a move to a position's
    /// third occurrence draws. Repetitions further ahead are not foreseen.
    pub fn in_game(mut self, game: &Game) -> Answer {
        for ranked in &mut self.moves {
            if game.occurrences(&self.position.after(ranked.turn)) >= 2 {
                (ranked.value, ranked.to_capture) = (Value::DRAW, None);
            }
        }
        rank(&mut self.moves);
        if let Some(best) = self.moves.first() {
            (self.value, self.to_capture) = (best.value, best.to_capture);
        }
        self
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
    moves.sort_by_cached_key(|ranked| {
        (std::cmp::Reverse(ranked.evaluation()), ranked.turn.alphabetical())
    });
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
        self.answer_counted_in(&(*position).into(), metric)
    }

    /// [`Tablebase::answer`], given the counter. Once it has run out, there are no moves.
    ///
    /// # Errors
    /// As [`Tablebase::answer`].
    pub fn answer_counted(&self, counted: &CountedPosition) -> Result<Answer, Error> {
        self.answer_counted_in(counted, self.best_metric(&counted.position))
    }

    pub(crate) fn answer_counted_in(
        &self,
        counted: &CountedPosition,
        metric: Metric,
    ) -> Result<Answer, Error> {
        let (rules, position) = (self.rules(), counted.position);
        let own = match self.evaluate_in(counted, metric) {
            Err(error) if !error.is_awaited() => return Err(error),
            own => own,
        };
        let value_of = |turn| {
            let evaluation = self.evaluate_move(counted, turn, metric)?;
            Ok(RankedMove { turn, value: evaluation.value(), to_capture: evaluation.to_capture })
        };
        let moves = position.moves(rules).into_iter().filter(|_| !counted.is_out_of_plies(rules));
        let moves = all_or_first_error(moves.map(value_of));
        let (own, mut moves) = (own?, moves?);
        rank(&mut moves);
        let counter = if rules.draw_after().is_some() { counted.counter } else { 0 };
        Ok(Answer { position, value: own.value(), moves, counter, to_capture: own.to_capture })
    }

    /// Best play by both sides to the end of the game. Empty for a draw, which has no end, and
    /// with outcomes alone, since a winning move need not make progress.
    ///
    /// # Errors
    /// As [`Tablebase::answer`], for any position of the line.
    pub fn best_line(&self, position: &Position) -> Result<Vec<Move>, Error> {
        self.best_line_counted(&(*position).into())
    }

    /// [`Tablebase::best_line`], given the counter. Under a limit, the winner hurries to each next
    /// capture, which need not be the shortest way to the end.
    ///
    /// # Errors
    /// As [`Tablebase::answer`], for any position of the line.
    pub fn best_line_counted(&self, start: &CountedPosition) -> Result<Vec<Move>, Error> {
        let (mut counted, mut line, first) = (*start, Vec::new(), self.evaluate(start)?);
        // Under a limit, each of at most 48 captures and placements comes within 255 plies.
        let most = first.plies.map(|plies| plies.0).or(first.to_capture.map(|_| 48 * 255));
        for _ in 0..most.unwrap_or(0) {
            let answer = self.answer_counted_in(&counted, self.metric_for_play())?;
            let Some(best) = answer.best_moves().next() else { break };
            line.push(best);
            counted = counted.after(self.rules(), best);
        }
        Ok(line)
    }

    /// The metric in which a winning move makes progress.
    pub(crate) const fn metric_for_play(&self) -> Metric {
        if self.rules().draw_after().is_some() { Metric::ToCapture } else { Metric::Distance }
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
        Fields { r#move: self.turn, value: self.evaluation() }.serialize(serializer)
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
        let (fen, turn) = (self.counted().to_string(), self.position.turn());
        Fields { fen, turn, value: self.evaluation(), moves: &self.moves }.serialize(serializer)
    }
}
