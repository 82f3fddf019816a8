//! Which of the drawing moves of a position hold most in store.

use morris_board::{Game, Outcome};

use super::chances::{Chances, Halt};
use crate::error::all_or_first_error;
use crate::{Answer, Error, RankedMove, Tablebase};

impl Answer {
    /// [Counts the replies](Answer::count_replies) to the drawing moves of the answer for a game, and
    /// puts first those with the best chances against a fallible opponent. This looks one reply
    /// ahead; a [`Player`](crate::Player) looks further, and may choose another.
    ///
    /// # Errors
    /// If a table cannot be read.
    pub fn rank_draws(&mut self, tables: &Tablebase, game: &Game) -> Result<(), Error> {
        self.count_replies(tables, game)?;
        let (draws, mut chances) = (self.draws(), Chances::new(tables, game, Outcome::Draw));
        let rank = |&draw: &RankedMove| match draw.replies.map(|_| chances.of(draw.turn, 1)) {
            Some(Err(Halt::Failed(error))) => Err(error),
            // Symmetric moves differ only by rounding, and stay in alphabetical order.
            chance => {
                Ok((-(chance.and_then(Result::ok).unwrap_or(0.0) * 1e4).round() as i32, draw))
            }
        };
        let mut ranked = all_or_first_error(draws.iter().map(rank))?;
        ranked.sort_by_key(|ranked| ranked.0);
        for (place, (order, mut draw)) in draws.iter_mut().zip(ranked) {
            draw.replies
                .iter_mut()
                .for_each(|replies| replies.chances = Some((-order / 100) as u8));
            *place = draw;
        }
        Ok(())
    }
}
