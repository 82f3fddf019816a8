//! Weaker play. A lower level errs as people do: it plays what looks best, and avoids only those
//! losses that are near enough to see.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;
use morris_board::{Game, Move, Outcome, Rules};

use crate::guess::{self, WON};
use crate::{Answer, Error, Tablebase};

/// A player's strength, from 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

/// For each level below the best: the plies that it searches to see how a move looks, and the
/// shortest [deciding line](Tablebase::deciding_line) that it does not see through.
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

    /// Its number.
    pub const fn number(self) -> u8 {
        self.0
    }

    pub(super) fn choose(
        self,
        tables: &Tablebase,
        game: &Game,
        answer: &Answer,
        random: &mut Rng,
    ) -> Result<Option<Move>, Error> {
        let ((depth, horizon), rules) = (SIGHT[usize::from(self.0) - 1], tables.rules());
        // A line cut off just past the horizon tells whether all of it is in sight.
        let sees_through = |turn: Move| {
            let line =
                tables.deciding_line_within(&answer.counted().after(rules, turn), horizon)?;
            Ok::<_, Error>(line.len() < horizon)
        };
        let best = answer.moves[0];
        if best.value.outcome() == Outcome::Win && sees_through(best.turn)? {
            return Ok(Some(best.turn));
        }

        let mut moves = answer.moves.clone();
        random.shuffle(&mut moves);
        moves.sort_by_cached_key(|ranked| {
            let next = answer.position.after(ranked.turn);
            BLUR * game.occurrences(&next) as i32 - looks(&next, rules, depth, random)
        });
        for ranked in moves {
            if ranked.value.outcome() != Outcome::Loss || !sees_through(ranked.turn)? {
                return Ok(Some(ranked.turn));
            }
        }
        Ok(Some(best.turn))
    }
}

/// How a position looks to the side that has just moved.
pub(super) fn looks(
    position: &morris_board::Position,
    rules: Rules,
    depth: u8,
    random: &mut Rng,
) -> i32 {
    random.i32(0..=BLUR) - guess::sight(position, rules, depth, [-2 * WON, 2 * WON])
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
