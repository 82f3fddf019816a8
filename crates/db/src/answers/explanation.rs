//! Why a move was a mistake.

use morris_board::{Game, Move, Outcome};
use serde::Serialize;

use super::deciding_line;
use crate::{Error, Judgement, Tablebase};

/// Why a move was a mistake. Each line is best play by both sides, up to the capture that puts the
/// winner ahead or to the end of the game. With outcomes alone, a line is only its first move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The moves that would have kept the outcome, best first.
    pub better_moves: Vec<Move>,
    /// If the move loses, the line that decides after it.
    pub punishment: Vec<Move>,
    /// If it gave up a win, the line that would have decided in its place.
    pub missed_win: Vec<Move>,
}

impl Explanation {
    /// Explains a judged move of a game, if it was a mistake and the tables that tell were kept.
    ///
    /// # Errors
    /// If a table cannot be read.
    pub fn of(
        tables: &Tablebase,
        game: &Game,
        judgement: &Judgement,
    ) -> Result<Option<Explanation>, Error> {
        let line = |is_wanted: bool, turns: usize| match is_wanted {
            true => deciding_line(tables, &game.until(turns), usize::MAX),
            false => Ok(Vec::new()),
        };
        let explain = |_| {
            let Judgement { value, best_value, turns_before, .. } = *judgement;
            Ok(Explanation {
                better_moves: judgement.sound_moves.clone(),
                punishment: line(value.outcome() == Outcome::Loss, turns_before + 1)?,
                missed_win: line(best_value.outcome() == Outcome::Win, turns_before)?,
            })
        };
        match judgement.mistake.map(explain).transpose() {
            Err(Error::Missing { .. }) => Ok(None),
            explanation => explanation,
        }
    }
}
