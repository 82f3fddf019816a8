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
        tables: &Tablebase,
        game: &Game,
        mut moves: Vec<Move>,
        best: RankedMove,
        random: &mut Rng,
        is_late: impl Fn() -> bool,
    ) -> Result<RankedMove, Error> {
        let (depth, horizon) = SIGHT[usize::from(self.0) - 1];
        let rules = tables.rules();
        // A line cut off just past the horizon tells whether all of it is in sight.
        let sees_through = |ranked: RankedMove| {
            let mut game = game.clone();
            game.push(ranked.turn);
            Ok::<_, Error>(is_late() || deciding_line(tables, &game, horizon)?.len() < horizon)
        };
        if best.value.outcome() == Outcome::Win && sees_through(best)? {
            return Ok(best);
        }

        random.shuffle(&mut moves);
        moves.sort_by_cached_key(|&turn| {
            let next = game.position().after(rules, turn);
            BLUR * i32::from(game.occurrences(&next)) - looks(&next, rules, depth, random)
        });
        let position = game.position();
        let mut repetitions = Repetitions::of(tables, game);
        let in_time = moves.into_iter().take_while(|_| !is_late());
        for ranked in repetitions.rank(position, in_time, tables.best_metric(&position)) {
            let ranked = ranked?;
            if ranked.value.outcome() != Outcome::Loss || !sees_through(ranked)? {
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
