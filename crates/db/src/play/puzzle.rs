//! Puzzles: positions from games, in which just one move wins or just one saves the game.

use fastrand::Rng;
use morris_board::{Game, Move, Outcome, Position, Rules};

use super::level::looks;
use crate::answers::deciding_line;
use crate::{Error, Tablebase};

/// The positions that are looked at for a puzzle of the right distance.
const TRIES: usize = 300;
/// And for any puzzle at all. With five stones, one search in fifty meets none among the first.
const MOST_TRIES: usize = 5 * TRIES;
/// A game is played for up to so many plies beyond its placements.
const LONGEST_GAME: usize = 30;

/// A position with one right move among several.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The position, with a fresh counter.
    pub position: Position,
    /// What the right move holds: a win or a draw.
    pub goal: Outcome,
    /// That move.
    pub solution: Move,
    /// How many plies ahead the reason lies: the length of the line that decides the win, or of
    /// that after the most stubborn wrong move.
    pub distance: usize,
}

impl Puzzle {
    /// A puzzle with a distance of `least` or a little more, or failing that the nearest that was
    /// found; `None` if there was none at all. The same seed gives the same puzzle.
    ///
    /// # Errors
    /// As [`Tablebase::answer`].
    pub fn find(tables: &Tablebase, seed: u64, least: usize) -> Result<Option<Puzzle>, Error> {
        Puzzle::find_among(tables, seed, least, TRIES)
    }

    /// [`Puzzle::find`] among no more than the first so many puzzles, which takes less reading.
    ///
    /// # Errors
    /// As [`Tablebase::answer`].
    pub fn find_among(
        tables: &Tablebase,
        seed: u64,
        least: usize,
        puzzles: usize,
    ) -> Result<Option<Puzzle>, Error> {
        let mut random = Rng::with_seed(seed);
        let mut nearest: Option<Puzzle> = None;
        let miss = |puzzle: &Puzzle| (puzzle.distance < least, puzzle.distance.abs_diff(least));
        let mut met = 0;
        for tried in 0..MOST_TRIES {
            if met == puzzles || (met > 0 && tried >= TRIES) {
                break;
            }
            let position = played_position(tables.rules(), &mut random);
            let Some(puzzle) = Puzzle::at(tables, position)? else { continue };
            met += 1;
            if (least..=least + 2 + least / 2).contains(&puzzle.distance) {
                return Ok(Some(puzzle));
            }
            nearest = nearest.into_iter().chain([puzzle]).min_by_key(miss);
        }
        Ok(nearest)
    }

    /// The puzzle of a position, if it is one.
    ///
    /// # Errors
    /// As [`Tablebase::answer`].
    pub fn at(tables: &Tablebase, position: Position) -> Result<Option<Puzzle>, Error> {
        let answer = tables.answer(&position)?;
        let mut game = Game::new(tables.rules(), position);
        let goal = answer.value.outcome();
        let sound: Vec<_> = answer.sound_moves().collect();
        let [solution] = sound[..] else { return Ok(None) };
        let wrong = &answer.moves[1..];
        // With one wrong move, a coin would solve it.
        if wrong.len() < 2 {
            return Ok(None);
        }
        if goal != Outcome::Win {
            game.push(wrong[0].turn);
        }
        let distance = game.turns().len() + deciding_line(tables, &game, usize::MAX)?.len();
        Ok(Some(Puzzle { position, goal, solution, distance }))
    }
}

/// A position from a game between two players who do without the tables.
fn played_position(rules: Rules, random: &mut Rng) -> Position {
    let mut game = Game::new(rules, Position::start(rules));
    for _ in 0..random.usize(4..2 * usize::from(rules.stones()) + LONGEST_GAME) {
        let position = game.position();
        let depth = random.u8(..3);
        let moves = position.moves(rules).into_iter();
        let best = moves.max_by_key(|&turn| {
            8 * looks(&position.after(rules, turn), rules, depth, random) + random.i32(0..8)
        });
        if best.is_none_or(|best| game.play(best).is_err()) {
            break;
        }
    }
    game.position().with_counter(0)
}
