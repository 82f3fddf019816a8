//! Which of the drawing moves of a position hold most in store.

use std::cmp::Reverse;

use morris_board::{Game, Outcome};

use super::chances::Chances;
use crate::values::gather;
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
        let draws = self.draws();
        let mut chances = Chances::new(tables, game, Outcome::Draw);
        let rate = |&draw: &RankedMove| {
            let chance = if draw.replies.is_some() { chances.of(draw.turn, 1)? } else { 0.0 };
            // Symmetric moves differ only by rounding, and stay in alphabetical order.
            Ok((draw, (chance * 1e4).round() as i32))
        };
        let mut rated = gather::all(draws.iter().map(rate))?;
        rated.sort_by_key(|&(_, in_ten_thousand)| Reverse(in_ten_thousand));
        for (place, (mut draw, in_ten_thousand)) in draws.iter_mut().zip(rated) {
            if let Some(replies) = &mut draw.replies {
                replies.chances = Some((in_ten_thousand / 100) as u8);
            }
            *place = draw;
        }
        Ok(())
    }
}
