//! The one answer that every command gives about a position.

use std::cmp::Reverse;
use std::ops::Not;

use morris_board::guess::{BEYOND, STONE, sight};
use morris_board::{Ending, Game, Move, Outcome, Position, Rules, Value};
use serde::Serialize;

use super::{Repetitions, json};
use crate::values::gather;
use crate::{Error, Metric, Tablebase};

/// How many plies after a move are searched without the tables, to rank it among its equals.
const TIE_DEPTH: u8 = 2;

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
    /// As [`Answer::proved`].
    pub proved: bool,
    /// Whether it draws by leading to a position's third occurrence.
    #[serde(skip_serializing_if = "Not::not")]
    pub repetition: bool,
    /// Whether it would win, but that the opponent can then force a draw in that way.
    #[serde(skip_serializing_if = "Not::not")]
    pub allows_repetition: bool,
    /// Whether it would lose, but that its own side can then force a draw in that way.
    #[serde(skip_serializing_if = "Not::not")]
    pub forces_repetition: bool,
    /// How good it looks after a short search, where that has had to rank it among its equals.
    #[serde(skip)]
    look: i32,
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
    /// Counts those to a drawing move from a position.
    fn to(
        draw: &RankedMove,
        from: &Position,
        rules: Rules,
        repetitions: &mut Repetitions,
    ) -> Result<Replies, Error> {
        let next = from.after(rules, draw.turn);
        let moves = if draw.repetition { Vec::new() } else { next.moves(rules) };
        let replies = gather::all(repetitions.rank(next, moves, Metric::Outcome))?;
        let loses = |reply: &&RankedMove| reply.proved && reply.value.outcome() == Outcome::Loss;
        let losing = replies.iter().filter(loses).count();
        Ok(Replies { all: replies.len(), losing, chances: None })
    }
}

impl RankedMove {
    /// A legal turn with the tables' value, which knows of no repetition.
    pub(super) const fn stored(turn: Move, value: Value) -> RankedMove {
        RankedMove {
            turn,
            value,
            proved: true,
            repetition: false,
            allows_repetition: false,
            forces_repetition: false,
            look: 0,
            replies: None,
        }
    }

    /// Whether nothing ranks it above or below another move.
    pub fn ties_with(&self, other: &RankedMove) -> bool {
        self.rank() == other.rank()
    }

    /// What moves are ordered by. A value that is not proved may be a draw, so it is nearer to one.
    fn rank(&self) -> (Outcome, bool, Value, i32) {
        let outcome = self.value.outcome();
        let is_safer = self.proved == (outcome == Outcome::Win);
        (outcome, is_safer, self.value, self.look)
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
    /// Whether the value is sure to hold in the game. It is false only if a position has occurred
    /// twice, and the tables have only outcomes or the search has passed its bound. The value is then
    /// the tables', and a repetition may draw.
    pub proved: bool,
    /// Every move, best first, and in alphabetical order among equals. None if the game is over.
    /// Under a limit, wins and losses with the same value are first ranked by a short search.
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
    /// The answer at the end of a game under the tables' rules, where a position's third occurrence
    /// is a draw.
    ///
    /// # Errors
    /// As [`Tablebase::answer`].
    pub fn in_game(tables: &Tablebase, game: &Game) -> Result<Answer, Error> {
        let position = game.position();
        if game.ending() == Some(Ending::Repetition) {
            return Ok(Answer { position, value: Value::DRAW, proved: true, moves: Vec::new() });
        }
        let moves = listed_moves(&position, tables.rules());
        let mut answer =
            Answer::among(tables, game, moves, tables.best_metric(&position), || true)?;
        answer.break_ties(tables.rules());
        Ok(answer)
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
        let mut repetitions = Repetitions::of(tables, game);
        let own = tables.value_in(&position, metric);
        let best = own.as_ref().ok().copied();
        let mut has_best = false;
        // A batch would look at moves that may never be wanted.
        let batches = moves.chunks(if wants_more() { moves.len().max(1) } else { 1 });
        let mut valued =
            batches.flat_map(|moves| tables.move_values(position, moves.iter().copied(), metric));
        let stored = gather::all(std::iter::from_fn(|| {
            if has_best && repetitions.is_empty() && !wants_more() {
                return None;
            }
            let (turn, value) = valued.next()?;
            let ranked = value.map(|value| RankedMove::stored(turn, value));
            // A move without a value may be the best, for all that is known.
            has_best |= ranked.as_ref().map_or(true, |ranked| Some(ranked.value) == best);
            Some(ranked)
        }));
        let own = own?;
        let mut moves = stored?;
        if !repetitions.is_empty() {
            moves = repetitions.correct_all(&position, moves, wants_more)?;
        }
        moves.sort_by_key(|ranked| Reverse(ranked.rank()));
        let value = moves.first().map_or(own, |best| best.value);
        let proved = moves.first().is_none_or(|best| best.proved);
        Ok(Answer { position, value, proved, moves })
    }

    /// Ranks wins and losses that have the same plies to a capture by how they look. Those plies say
    /// nothing of what follows the capture, and every placement has the same.
    pub(crate) fn break_ties(&mut self, rules: Rules) {
        let position = self.position;
        for equals in self.moves.chunk_by_mut(RankedMove::ties_with) {
            if equals.len() == 1 || equals[0].value.to_capture().is_none() {
                continue;
            }
            for ranked in equals.iter_mut() {
                let next = position.after(rules, ranked.turn);
                ranked.look = -sight(&next, rules, TIE_DEPTH, -BEYOND, BEYOND);
                // A capture that keeps the win is sure progress. Only the end of the game looks better.
                if ranked.value.outcome() == Outcome::Win && ranked.turn.takes().count() > 0 {
                    ranked.look += 10 * STONE;
                }
            }
            equals.sort_by_key(|ranked| Reverse(ranked.look));
        }
    }

    /// The moves that keep the position's value.
    pub fn best_moves(&self) -> impl Iterator<Item = Move> {
        let is_best =
            |ranked: &&RankedMove| ranked.value == self.value && ranked.proved == self.proved;
        self.moves.iter().take_while(is_best).map(|ranked| ranked.turn)
    }

    /// The moves that keep the position's outcome, whatever their distance.
    pub fn sound_moves(&self) -> impl Iterator<Item = Move> {
        let is_sound = |ranked: &&RankedMove| {
            ranked.value.outcome() == self.value.outcome() && ranked.proved == self.proved
        };
        self.moves.iter().take_while(is_sound).map(|ranked| ranked.turn)
    }

    /// Gives each drawing move of the answer for a game its [`Replies`], unless they lead to a table
    /// that was not kept.
    ///
    /// # Errors
    /// If a table cannot be read.
    pub fn count_replies(&mut self, tables: &Tablebase, game: &Game) -> Result<(), Error> {
        let position = self.position;
        let mut repetitions = Repetitions::of(tables, game);
        let draws = self.draws();
        let count = |draw| Replies::to(draw, &position, tables.rules(), &mut repetitions);
        let counts = match gather::all(draws.iter().map(count)) {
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
