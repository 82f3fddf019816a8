//! Values as numbers.

use morris_board::{Outcome, Plies, Value};
use morris_db::Metric;

/// A value for the side to move, of which the greater is the better: a quick win is above a slow
/// one, and a slow loss above a quick one. Where only outcomes are checked, all plies are 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u16);

impl Score {
    /// No value at all, and below every value.
    pub const NONE: Score = Score(0);
    pub const DRAW: Score = Score(1000);
    /// Every score is below this.
    pub const END: usize = 2000;

    pub const fn loss(plies: u16) -> Score {
        Score(1 + plies)
    }

    pub const fn win(plies: u16) -> Score {
        Score(1999 - plies)
    }

    pub fn of(value: Value, metric: Metric) -> Score {
        let plies =
            value.distance().filter(|_| metric != Metric::Outcome).map_or(0, |plies| plies.0);
        [Score::loss(plies), Score::DRAW, Score::win(plies)][value.outcome() as usize]
    }

    pub fn parts(self) -> (Outcome, u16) {
        match self.0 {
            ..1000 => (Outcome::Loss, self.0 - 1),
            1000 => (Outcome::Draw, 0),
            _ => (Outcome::Win, 1999 - self.0),
        }
    }

    pub fn value(self, metric: Metric) -> Value {
        match (self.parts(), metric) {
            ((outcome, plies), Metric::ToCapture) => Value::capturing(outcome, Plies(plies)),
            ((Outcome::Win | Outcome::Loss, plies), Metric::Distance) => Value::after(Plies(plies)),
            ((outcome, _), _) => outcome.into(),
        }
    }

    /// The value of a move to a position with this value. `count` gives the move's plies from the
    /// position's, or none if a limit draws the game first.
    pub fn of_move_here(self, count: impl Fn(u16) -> Option<u16>) -> Score {
        match self.parts() {
            (Outcome::Loss, plies) => count(plies).map_or(Score::DRAW, Score::win),
            (Outcome::Win, plies) => count(plies).map_or(Score::DRAW, Score::loss),
            (Outcome::Draw, _) => Score::DRAW,
        }
    }
}
