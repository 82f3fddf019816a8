//! Judging the moves of a game.

use morris_board::{Game, Move, Outcome, Position, Side, Value};
use serde::Serialize;

use super::answer::listed_moves;
use super::json;
use crate::{Answer, Error, RankedMove, Tablebase};

/// What a move threw away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mistake {
    /// A won position is now drawn or lost.
    GaveUpWin,
    /// A drawn position is now lost.
    GaveUpDraw,
}

/// One move of a game, beside the best that there was. Values are for the side that made it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The move that was played.
    #[serde(rename = "move")]
    pub turn: Move,
    /// The position before it. It serialises as `turn`, the side to move.
    #[serde(rename = "turn", serialize_with = "json::turn")]
    pub position: Position,
    /// The move's value.
    #[serde(flatten)]
    pub value: Value,
    /// The value of the position, and so of its best moves.
    #[serde(flatten, serialize_with = "json::best")]
    pub best_value: Value,
    /// Those moves.
    pub best_moves: Vec<Move>,
    /// Whether both values are [proved](Answer::proved). If not, the move is no mistake.
    pub proved: bool,
    /// What the move threw away, if it changed the outcome.
    pub mistake: Option<Mistake>,
    /// Whether some legal move has a worse outcome than the position.
    #[serde(rename = "critical")]
    pub is_critical: bool,
    /// As [`RankedMove::repetition`].
    pub repetition: bool,
    /// As [`RankedMove::allows_repetition`].
    pub allows_repetition: bool,
    /// As [`RankedMove::forces_repetition`].
    pub forces_repetition: bool,
    /// The moves that keep the position's outcome, best first.
    #[serde(skip)]
    pub sound_moves: Vec<Move>,
    /// The number of the game's turns before the move.
    #[serde(skip)]
    pub turns_before: usize,
}

/// How one side did in its critical positions: those in which some move would have been a mistake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// Its critical positions.
    pub critical: usize,
    /// Those in which it made no mistake.
    pub right: usize,
}

impl Accuracy {
    /// The accuracy of one side over some judged moves.
    pub fn of<'a>(side: Side, judgements: impl IntoIterator<Item = &'a Judgement>) -> Accuracy {
        let mut accuracy = Accuracy::default();
        for judged in judgements {
            if judged.position.turn() == side && judged.is_critical && judged.proved {
                accuracy.critical += 1;
                accuracy.right += usize::from(judged.mistake.is_none());
            }
        }
        accuracy
    }
}

impl Judgement {
    /// Judges the last whole turn of a game under the tables' rules, if it has one.
    ///
    /// # Errors
    /// As [`Tablebase::answer`].
    pub fn of_last(tables: &Tablebase, game: &Game) -> Result<Option<Judgement>, Error> {
        let Some((turns, (_, turn))) = game.turns().enumerate().last() else { return Ok(None) };
        Judgement::of(tables, &game.until(turns), turn).map(Some)
    }

    fn of(tables: &Tablebase, game: &Game, turn: Move) -> Result<Judgement, Error> {
        let position = game.position();
        let rules = game.rules();
        // Two captures may be written in either order, so a move is known by where it leads.
        let is_played = |other: Move| position.after(rules, other) == position.after(rules, turn);
        let mut moves = listed_moves(&position, rules);
        if !moves.iter().copied().any(is_played) {
            moves.push(turn);
        }
        let mut answer =
            Answer::among(tables, game, moves, tables.best_metric(&position), || true)?;
        answer.break_ties(rules);
        let played = answer.moves.iter().find(|ranked| is_played(ranked.turn));
        let played = played.expect("every move has been valued");
        let best = answer.value.outcome();
        let is_mistake =
            |ranked: &RankedMove| answer.proved && ranked.proved && ranked.value.outcome() < best;
        let thrown = if best == Outcome::Win { Mistake::GaveUpWin } else { Mistake::GaveUpDraw };
        Ok(Judgement {
            turn,
            position: answer.position,
            value: played.value,
            best_value: answer.value,
            best_moves: answer.best_moves().collect(),
            proved: answer.proved && played.proved,
            mistake: is_mistake(played).then_some(thrown),
            is_critical: answer.moves.iter().any(is_mistake),
            repetition: played.repetition,
            allows_repetition: played.allows_repetition,
            forces_repetition: played.forces_repetition,
            sound_moves: answer.sound_moves().collect(),
            turns_before: game.turns().len(),
        })
    }
}

impl Tablebase {
    /// Judges each whole turn of a game in order, by [the answer as it stood](Answer::in_game).
    ///
    /// # Errors
    /// A game under other rules than the tables' gives [`Error::OtherGame`] and nothing else. Any
    /// move can fail as [`Tablebase::answer`] does.
    pub fn judge<'a>(
        &'a self,
        game: &'a Game,
    ) -> impl Iterator<Item = Result<Judgement, Error>> + 'a {
        let refusal = (game.rules() != self.rules())
            .then(|| Error::OtherGame { game: game.rules(), tables: self.rules() });
        let turns = game.turns().take(if refusal.is_some() { 0 } else { usize::MAX });
        let mut so_far = game.until(0);
        let judgements = turns.map(move |(_, turn)| {
            let judgement = Judgement::of(self, &so_far, turn);
            so_far.push(turn);
            judgement
        });
        refusal.map(Err).into_iter().chain(judgements)
    }
}
