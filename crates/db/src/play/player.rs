use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use morris_board::guess::promising_moves;
use morris_board::{Game, Move, Outcome, Value};

use super::Level;
use super::chances::Chances;
use super::level::Foresight;
use crate::values::gather;
use crate::{Answer, Error, Metric, RankedMove, Tablebase};

/// A move's chances count for up to this share less, by lot. So play varies among moves that are
/// nearly equal, and no one line can be learnt against it.
const WHIM: f32 = 0.1;

/// For each round of the search, which looks one more reply ahead, the moves that go on to the next.
const FIELD: [usize; 7] = [usize::MAX, 6, 3, 2, 2, 2, 1];

/// Following so many plies of a line costs no more than looking up the replies to one move.
const PLIES_FOR_A_MOVE: usize = 2;

/// A lookup in a pack counts as so many in a folder.
const PACK_COST: usize = 8;

/// A player. At its highest [`Level`] it never gives up an outcome: it wins by the shortest way that it
/// can [prove](Answer::proved), and otherwise keeps the best chances against a fallible opponent. It needs distances, or tables
/// with a limit, where it hurries to the next capture.
///
/// ```
/// # let bytes = include_bytes!("../../tests/data/format-1/3-3.dist");
/// # let tables = morris_db::Tablebase::from_bytes(bytes)?;
/// use morris_board::{Ending, Game, Side};
///
/// let mut game = Game::new(tables.rules(), "@*******/********/OO@O**@* b".parse()?);
/// let mut player = morris_db::Player::new(1);
/// while let Some(turn) = player.play(&tables, &game)? {
///     game.play(turn)?;
/// }
/// assert_eq!(game.ending(), Some(Ending::Won(Side::White)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player {
    random: fastrand::Rng,
    level: Level,
    time: Option<Duration>,
    effort: usize,
    breadth: usize,
}

impl Player {
    /// How many moves a player looks up for one choice, unless it is told otherwise. From a folder
    /// that takes some hundredths of a second.
    pub const USUAL_EFFORT: usize = 12_000;

    /// A player of the highest level. Its choices are the same for the same seed, as long as its
    /// time does not run out.
    pub fn new(seed: u64) -> Player {
        Player {
            random: fastrand::Rng::with_seed(seed),
            level: Level::BEST,
            time: None,
            effort: Player::USUAL_EFFORT,
            breadth: usize::MAX,
        }
    }

    /// Changes its strength.
    pub const fn set_level(&mut self, level: Level) {
        self.level = level;
    }

    /// Limits the time that it searches for each choice.
    pub const fn set_time(&mut self, time: Option<Duration>) {
        self.time = time;
    }

    /// Limits the moves that it looks up for each choice, beyond one reply to each of its own.
    pub const fn set_effort(&mut self, moves: usize) {
        self.effort = moves;
    }

    /// Limits the moves whose replies it looks up to so many of those that look best. A lower
    /// level follows two plies of a line for each, and guesses how long the rest is. That suits
    /// tables whose every lookup may be a request.
    pub const fn set_breadth(&mut self, moves: NonZeroUsize) {
        self.breadth = moves.get();
    }

    /// Whether the tables tell which winning moves make progress: they have distances, or a limit.
    pub fn can_play(tables: &Tablebase) -> bool {
        let folder = tables.folder();
        folder.rules().has_limit()
            || folder.tables().iter().any(|&table| folder.has(table, Metric::Distance))
    }

    /// A move in a game, unless that is over.
    ///
    /// # Errors
    /// As [`Tablebase::answer`]; without distances, [`Error::Missing`].
    pub fn play(&mut self, tables: &Tablebase, game: &Game) -> Result<Option<Move>, Error> {
        Ok(self.play_among(tables, game, |_| true)?.map(|chosen| chosen.turn))
    }

    /// [`Player::play`] among the moves that are allowed, with the value of its choice.
    ///
    /// Whatever its time, it first finds a move that keeps the position's value. The others are
    /// valued while half of its time is left, since in a pack each may take a search.
    ///
    /// # Errors
    /// As [`Player::play`].
    pub fn play_among(
        &mut self,
        tables: &Tablebase,
        game: &Game,
        is_allowed: impl Fn(Move) -> bool,
    ) -> Result<Option<RankedMove>, Error> {
        // WebAssembly has no clock, so none is read unless there is a time to keep.
        let deadline = |share| self.time.and_then(|time| Instant::now().checked_add(time / share));
        let halfway = deadline(2);
        let end = deadline(1);
        let is_past = |time: Option<Instant>| time.is_some_and(|time| Instant::now() >= time);

        let rules = tables.rules();
        let mut moves = promising_moves(&game.position(), rules);
        moves.retain(|&turn| game.ending().is_none() && is_allowed(turn));
        if self.level == Level::BEST && moves.len() > self.breadth {
            moves = self.narrowed(tables, game, moves)?;
        }
        let wants_more = || self.level == Level::BEST && !is_past(halfway);
        let mut answer =
            Answer::among(tables, game, moves.clone(), Metric::of_plies(rules), wants_more)?;
        answer.break_ties(rules);
        let Some(&best) = answer.moves.first() else { return Ok(None) };
        let chosen = if self.level < Level::BEST {
            let plies_left = self.breadth.saturating_mul(PLIES_FOR_A_MOVE);
            let foresight = Foresight { tables, game, random: &mut self.random, plies_left };
            self.level.choose(foresight, moves, best, || is_past(end))?
        } else {
            self.choose_perfectly(tables, game, &answer, end)?
        };
        Ok(Some(chosen))
    }

    /// The fastest win, or else the move with the best chances among those that keep the outcome.
    fn choose_perfectly(
        &mut self,
        tables: &Tablebase,
        game: &Game,
        answer: &Answer,
        deadline: Option<Instant>,
    ) -> Result<RankedMove, Error> {
        let outcome = answer.value.outcome();
        let mut moves = answer.moves.clone();
        let best = moves[0];
        match outcome {
            Outcome::Draw => moves.truncate(answer.sound_moves().count()),
            // A quicker loss may set a better trap, but of the longest only the most stubborn count.
            Outcome::Loss => {
                moves.truncate(answer.sound_moves().count());
                moves.retain(|ranked| ranked.value != best.value || ranked.ties_with(&best));
            }
            Outcome::Win => moves.retain(|ranked| ranked.ties_with(&best)),
        }
        self.random.shuffle(&mut moves);
        // Of symmetric moves, one stands for all. Only the game's history tells quiet ones apart.
        let mut seen = HashSet::new();
        moves.retain(|&RankedMove { turn, .. }| {
            !turn.restarts_counter()
                || seen.insert(answer.position.after(tables.rules(), turn).canonical())
        });
        if moves.len() == 1 || outcome == Outcome::Win {
            return Ok(moves[0]);
        }

        // The longer a loss, the more room the opponent has to spoil its win.
        let plies = |value: Value| f32::from(value.distance().map_or(1, |plies| plies.0));
        let mut candidates = Vec::new();
        for ranked in moves {
            let weight = self.whim() * (plies(ranked.value) / plies(answer.value)).sqrt();
            candidates.push(Candidate { ranked, weight, score: 0.0 });
        }
        let mut chances = Chances::new(tables, game, outcome);
        chances.deadline = deadline;
        let effort = if tables.folder().is_pack() { self.effort / PACK_COST } else { self.effort };
        most_promising(chances, candidates, effort, self.breadth)
    }

    /// A factor just below 1, by lot.
    fn whim(&mut self) -> f32 {
        1.0 - WHIM * self.random.f32()
    }

    /// In a drawn position, the best looking moves that keep the draw, as many as the breadth allows.
    /// The others are not looked up. In any other position, all the moves.
    fn narrowed(
        &mut self,
        tables: &Tablebase,
        game: &Game,
        moves: Vec<Move>,
    ) -> Result<Vec<Move>, Error> {
        let mut chances = Chances::new(tables, game, Outcome::Draw);
        let rated = |&turn: &Move| Ok((turn, self.whim() * chances.of(turn, 0)?));
        let mut rated = gather::all(moves.iter().map(rated))?;
        rated.sort_by_key(|&(_, chance)| (-1e6 * chance) as i32);
        let sorted = rated.into_iter().map(|(turn, _)| turn);
        let position = game.position();
        let valued = |turn| Ok((turn, tables.move_value(&position, turn, Metric::Outcome)?));
        // A move without a value counts, so that no more are looked up than may be needed.
        let may_draw = |valued: &Result<(Move, Value), _>| !matches!(valued, Ok((_, value)) if *value != Value::DRAW);
        let draws = gather::all(sorted.map(valued).filter(may_draw).take(self.breadth));
        let is_drawn = tables.outcome(&position)? == Outcome::Draw;
        let draws: Vec<Move> = draws?.iter().map(|&(turn, _)| turn).collect();
        Ok(if is_drawn && !draws.is_empty() { draws } else { moves })
    }
}

/// A move that keeps the outcome.
#[derive(Clone, Copy)]
struct Candidate {
    ranked: RankedMove,
    /// How much its chances count for.
    weight: f32,
    /// Its chances in the latest round, times that.
    score: f32,
}

/// Looks deeper and deeper at fewer and fewer of the candidates.
fn most_promising(
    mut chances: Chances,
    mut candidates: Vec<Candidate>,
    effort: usize,
    breadth: usize,
) -> Result<RankedMove, Error> {
    for (depth, field) in (0..).zip(FIELD) {
        if depth == 2 {
            chances.effort = effort;
        }
        let mut scored = Vec::new();
        let round = gather::all(candidates.iter().map(|&candidate| {
            let score = chances.of(candidate.ranked.turn, depth)? * candidate.weight;
            scored.push(Candidate { score, ..candidate });
            Ok(())
        }));
        scored.sort_by(|one, other| other.score.total_cmp(&one.score));
        match round {
            Ok(_) => candidates = scored,
            // The best so far is looked at first, so an unfinished round still compares fairly.
            Err(Error::Stopped) => return Ok(scored.first().unwrap_or(&candidates[0]).ranked),
            // Where the tables end, so does the search: the moves are all sound.
            Err(Error::Missing { .. }) => break,
            Err(error) => return Err(error),
        }
        candidates.truncate(field.min(breadth));
    }
    Ok(candidates[0].ranked)
}
