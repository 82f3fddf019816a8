//! What the drawing moves of a position hold in store.

use morris_board::{Game, Move, Outcome};

use super::chances::{Chances, Halt};
use crate::error::all_or_first_error;
use crate::{Answer, Error, Metric, Tablebase};

/// A drawing move, and the traps that it sets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prospect {
    /// The move.
    pub turn: Move,
    /// The opponent's replies to it; none if it ends the game.
    pub replies: usize,
    /// Those of them that lose.
    pub losing_replies: usize,
    /// A guess at the chance to win after it against a fallible opponent, from 0 to 1.
    pub chance: f32,
}

impl Tablebase {
    /// The drawing moves of an answer for a game's position, with the best chances first. This
    /// looks one reply ahead; a [`Player`](crate::Player) looks further, and may choose another.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`], for the positions two plies on.
    pub fn prospects(&self, game: &Game, answer: &Answer) -> Result<Vec<Prospect>, Error> {
        let (rules, counted) = (self.rules(), answer.counted());
        let mut chances = Chances::new(self, game, counted, Outcome::Draw);
        let prospect = |turn: Move| {
            let next = counted.after(rules, turn);
            let goes_on = !next.is_out_of_plies(rules) && game.occurrences(&next.position) < 2;
            let replies = if goes_on { next.position.moves(rules) } else { Vec::new() };
            let value = |&reply| self.evaluate_move(&next, reply, Metric::Outcome);
            let values = all_or_first_error(replies.iter().map(value))?;
            let chance = match chances.of(turn, 1) {
                Err(Halt::Failed(error)) => return Err(error),
                chance => chance.unwrap_or(0.0),
            };
            let losing_replies =
                values.iter().filter(|value| value.outcome == Outcome::Loss).count();
            Ok(Prospect { turn, replies: replies.len(), losing_replies, chance })
        };
        let draws = answer.moves.iter().filter(|ranked| ranked.value.outcome() == Outcome::Draw);
        let mut prospects = all_or_first_error(draws.map(|ranked| ranked.turn).map(prospect))?;
        // Symmetric moves differ only by rounding, and stay in alphabetical order.
        prospects.sort_by_key(|prospect| -(prospect.chance * 1e4).round() as i32);
        Ok(prospects)
    }
}
