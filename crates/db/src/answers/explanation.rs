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
        if judgement.mistake.is_none() {
            return Ok(None);
        }
        match Explanation::of_mistake(tables, game, judgement) {
            Err(Error::Missing { .. }) => Ok(None),
            explanation => explanation.map(Some),
        }
    }

    fn of_mistake(
        tables: &Tablebase,
        game: &Game,
        judgement: &Judgement,
    ) -> Result<Explanation, Error> {
        let line_after = |turns| deciding_line(tables, &game.until(turns), usize::MAX);
        let mut explanation = Explanation {
            better_moves: judgement.sound_moves.clone(),
            punishment: Vec::new(),
            missed_win: Vec::new(),
        };
        if judgement.value.outcome() == Outcome::Loss {
            explanation.punishment = line_after(judgement.turns_before + 1)?;
        }
        if judgement.best_value.outcome() == Outcome::Win {
            explanation.missed_win = line_after(judgement.turns_before)?;
        }
        Ok(explanation)
    }
}
