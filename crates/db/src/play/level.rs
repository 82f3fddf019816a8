//! Weaker play. A lower level errs as people do: it plays what looks best, and avoids only those
//! losses that are near enough to see.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;
use morris_board::{Game, Move, Outcome, Position, Rules};

use crate::answers::{Repetitions, deciding_line};
use crate::{Error, RankedMove, Tablebase};
use morris_board::guess::{BEYOND, sight};

/// A player's strength, from 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

/// For each level below the best: the plies that it searches to see how a move looks, and the
/// shortest deciding line that it does not see through.
const SIGHT: [(u8, usize); 9] =
    [(0, 0), (0, 3), (1, 5), (1, 7), (2, 9), (2, 12), (2, 16), (3, 21), (3, 29)];

/// Moves whose looks differ by less than this many slides may be taken for each other.
const BLUR: i32 = 2;

/// A line that there is no means to follow counts as having up to so many more plies, by lot.
const UNFOLLOWED: usize = 30;

/// How far a lower level sees along the lines that decide a game.
pub(super) struct Foresight<'a> {
    pub tables: &'a Tablebase,
    pub game: &'a Game,
    pub random: &'a mut Rng,
    /// The plies that may still be looked up, in all lines together.
    pub plies_left: usize,
}

impl Foresight<'_> {
    /// Whether the line that decides after a move is shorter than a horizon.
    fn sees_through(&mut self, ranked: RankedMove, horizon: usize) -> Result<bool, Error> {
        // No line decides before its first capture.
        let least =
            ranked.value.to_capture().map_or(0, |plies| usize::from(plies.0).saturating_sub(1));
        if least >= horizon {
            return Ok(false);
        }
        let mut game = self.game.clone();
        game.push(ranked.turn);
        // A line cut off just past the horizon tells whether all of it is in sight.
        let most = horizon.min(self.plies_left);
        let followed = deciding_line(self.tables, &game, most)?.len();
        self.plies_left -= followed;
        let is_cut_short = followed == most && most < horizon;
        let more = if is_cut_short { self.random.usize(..UNFOLLOWED) } else { 0 };
        Ok(followed.max(least) + more < horizon)
    }
}

impl Level {
    /// Perfect play that also sets traps.
    pub const BEST: Level = Level(10);

    /// The level with this number, if it is from 1 to 10.
    pub fn new(number: u8) -> Option<Level> {
        (1..=Level::BEST.0).contains(&number).then_some(Level(number))
    }

    /// One of some moves, which are looked up only as far as need be. Once it `is_late`, the best.
    pub(super) fn choose(
        self,
        mut foresight: Foresight,
        mut moves: Vec<Move>,
        best: RankedMove,
        is_late: impl Fn() -> bool,
    ) -> Result<RankedMove, Error> {
        let (depth, horizon) = SIGHT[usize::from(self.0) - 1];
        let Foresight { tables, game, .. } = foresight;
        let rules = tables.rules();
        if best.value.outcome() == Outcome::Win
            && (is_late() || foresight.sees_through(best, horizon)?)
        {
            return Ok(best);
        }

        foresight.random.shuffle(&mut moves);
        moves.sort_by_cached_key(|&turn| {
            let next = game.position().after(rules, turn);
            BLUR * i32::from(game.occurrences(&next)) - looks(&next, rules, depth, foresight.random)
        });
        let position = game.position();
        let mut repetitions = Repetitions::of(tables, game);
        let in_time = moves.into_iter().take_while(|_| !is_late());
        for ranked in repetitions.rank(position, in_time, tables.best_metric(&position)) {
            let ranked = ranked?;
            if ranked.value.outcome() != Outcome::Loss
                || !foresight.sees_through(ranked, horizon)?
            {
                return Ok(ranked);
            }
        }
        Ok(best)
    }
}

/// How a position looks to the side that has just moved.
pub(super) fn looks(position: &Position, rules: Rules, depth: u8, random: &mut Rng) -> i32 {
    random.i32(0..=BLUR) - sight(position, rules, depth, -BEYOND, BEYOND)
}

impl Default for Level {
    fn default() -> Level {
        Level::BEST
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Level, &'static str> {
        text.parse().ok().and_then(Level::new).ok_or("a level is a whole number from 1 to 10")
    }
}
