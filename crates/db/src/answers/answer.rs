//! The one answer that every command gives about a position.

use std::cmp::Reverse;
use std::ops::Not;

use morris_board::{Ending, Game, Move, Outcome, Position, Rules, Value};
use serde::Serialize;

use super::json;
use crate::values::gather;
use crate::{Error, Metric, Tablebase};

/// A move, and its value for **the side that makes it**. Its plies count the move itself, so the
/// best move repeats the position's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RankedMove {
    /// A whole turn, or the captures where those are pending.
    #[serde(rename = "move")]
    pub turn: Move,
    /// Its value.
    #[serde(flatten)]
    pub value: Value,
    /// Whether it draws by leading to a position's third occurrence.
    #[serde(skip_serializing_if = "Not::not")]
    pub repetition: bool,
    /// Whether it would win, but that the opponent can then draw in that way.
    #[serde(skip_serializing_if = "Not::not")]
    pub allows_repetition: bool,
    /// For a draw, its replies, once they have been [counted](Answer::count_replies).
    #[serde(flatten)]
    pub replies: Option<Replies>,
}

/// The opponent's replies to a drawing move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Replies {
    /// All of them; none if the move ends the game.
    #[serde(rename = "replies")]
    pub all: usize,
    /// Those that lose.
    #[serde(rename = "losing_replies")]
    pub losing: usize,
    /// How likely a fallible opponent is to give the game away, in percent, once draws are [ranked](Answer::rank_draws).
    #[serde(skip)]
    pub chances: Option<u8>,
}

impl Replies {
    /// Counts those to a drawing move at the end of a game.
    fn to(tables: &Tablebase, game: &Game, draw: &RankedMove) -> Result<Replies, Error> {
        let mut game = game.clone();
        game.push(draw.turn);
        let moves = if draw.repetition { Vec::new() } else { game.position().moves(game.rules()) };
        let rank = |reply| RankedMove::of(tables, &game, reply, Metric::Outcome);
        let replies = gather::all(moves.into_iter().map(rank))?;
        let losing = replies.iter().filter(|reply| reply.value.outcome() == Outcome::Loss).count();
        Ok(Replies { all: replies.len(), losing, chances: None })
    }
}

impl RankedMove {
    /// A legal turn at the end of a game. Repetitions are foreseen as far as the opponent's reply.
    pub(crate) fn of(
        tables: &Tablebase,
        game: &Game,
        turn: Move,
        metric: Metric,
    ) -> Result<RankedMove, Error> {
        let value = tables.move_value(&game.position(), turn, metric)?;
        let repetition = game.repeats(turn);
        let allows_repetition =
            !repetition && value.outcome() == Outcome::Win && game.allows_repetition(turn);
        let value = if repetition || allows_repetition { Value::DRAW } else { value };
        Ok(RankedMove { turn, value, repetition, allows_repetition, replies: None })
    }
}

/// The value of a position and of each of its moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The position that was asked about. It serialises as `fen` and `turn`.
    #[serde(flatten, serialize_with = "json::fen_and_turn")]
    pub position: Position,
    /// Its value for the side to move.
    #[serde(flatten)]
    pub value: Value,
    /// Every move, best first, and in alphabetical order among equals. None if the game is over.
    pub moves: Vec<RankedMove>,
}

impl Tablebase {
    /// The value of a position and of every move, with distances if the folder has them. Where the
    /// position's history is known, [`Answer::in_game`] also heeds repetitions.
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
        Answer::in_game(self, &Game::new(self.rules(), *position))
    }
}

/// A position's moves in alphabetical order.
pub fn listed_moves(position: &Position, rules: Rules) -> Vec<Move> {
    let mut moves = position.moves(rules);
    moves.sort_by_cached_key(|turn| turn.alphabetical());
    moves
}

impl Answer {
    /// The answer at the end of a game under the tables' rules. A move to a position's third
    /// occurrence draws, and so does a winning move after which the opponent has such a move.
    ///
    /// # Errors
    /// As [`Tablebase::answer`].
    pub fn in_game(tables: &Tablebase, game: &Game) -> Result<Answer, Error> {
        let position = game.position();
        if game.ending() == Some(Ending::Repetition) {
            return Ok(Answer { position, value: Value::DRAW, moves: Vec::new() });
        }
        let moves = listed_moves(&position, tables.rules());
        Answer::among(tables, game, moves, tables.best_metric(&position), || true)
    }

    /// An answer with some of the moves. They are valued in their order, which equal ones keep. Once
    /// one is as good as any can be, the next is valued only if the caller `wants_more`.
    pub(crate) fn among(
        tables: &Tablebase,
        game: &Game,
        moves: Vec<Move>,
        metric: Metric,
        wants_more: impl Fn() -> bool,
    ) -> Result<Answer, Error> {
        let has_counter = tables.rules().has_limit();
        let position = if has_counter { game.position() } else { game.position().with_counter(0) };
        let own = tables.value_in(&position, metric);
        let by_repetition = moves.iter().any(|&turn| game.repeats(turn)).then_some(Value::DRAW);
        let best = own.as_ref().ok().copied().max(by_repetition);
        let mut has_best = false;
        let values = moves.into_iter().map_while(|turn| {
            if has_best && !wants_more() {
                return None;
            }
            let ranked = RankedMove::of(tables, game, turn, metric);
            // A move without a value may be the best, for all that is known.
            has_best |= ranked.as_ref().map_or(true, |ranked| Some(ranked.value) == best);
            Some(ranked)
        });
        let moves = gather::all(values);
        let own = own?;
        let mut moves = moves?;
        moves.sort_by_key(|ranked| Reverse(ranked.value));
        Ok(Answer { position, value: moves.first().map_or(own, |best| best.value), moves })
    }

    /// The moves that keep the position's value.
    pub fn best_moves(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().take_while(|ranked| ranked.value == self.value).map(|ranked| ranked.turn)
    }

    /// The moves that keep the position's outcome, whatever their distance.
    pub fn sound_moves(&self) -> impl Iterator<Item = Move> {
        let is_sound = |ranked: &&RankedMove| ranked.value.outcome() == self.value.outcome();
        self.moves.iter().take_while(is_sound).map(|ranked| ranked.turn)
    }

    /// Gives each drawing move of the answer for a game its [`Replies`], unless they lead to a table
    /// that was not kept.
    ///
    /// # Errors
    /// If a table cannot be read.
    pub fn count_replies(&mut self, tables: &Tablebase, game: &Game) -> Result<(), Error> {
        let draws = self.draws();
        let counts = match gather::all(draws.iter().map(|draw| Replies::to(tables, game, draw))) {
            Err(Error::Missing { .. }) => return Ok(()),
            counts => counts?,
        };
        for (draw, replies) in draws.iter_mut().zip(counts) {
            draw.replies = Some(replies);
        }
        Ok(())
    }

    /// The drawing moves, which stand together.
    pub(crate) fn draws(&mut self) -> &mut [RankedMove] {
        let start = self.moves.partition_point(|ranked| ranked.value > Value::DRAW);
        let end = self.moves.partition_point(|ranked| ranked.value >= Value::DRAW);
        &mut self.moves[start..end]
    }

    /// What can be done next when a capture is a step of its own, as on a screen or for an engine.
    /// Each step stands for the first move that it starts, and has its place and its value.
    pub fn steps(&self, rules: Rules) -> Vec<RankedMove> {
        let mut steps: Vec<RankedMove> = Vec::new();
        for ranked in &self.moves {
            for turn in self.position.first_steps(rules, ranked.turn) {
                if steps.iter().all(|step| step.turn != turn) {
                    steps.push(RankedMove { turn, ..*ranked });
                }
            }
        }
        steps
    }
}
