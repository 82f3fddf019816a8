use std::time::{Duration, Instant};

use morris_board::{CountedPosition, Game, Move, Outcome, Position};

use super::Level;
use super::chances::{Chances, Halt};
use crate::{Answer, Error, Tablebase};

/// For each round of the search, which looks one more reply ahead, the moves that go on to the next.
const FIELD: [usize; 7] = [usize::MAX, 6, 3, 2, 2, 2, 1];

/// A lookup in a pack counts as so many in a folder.
const PACK_COST: usize = 8;

/// A player. At its highest [`Level`] it never gives up an outcome: it wins by the shortest way, and
/// otherwise keeps the best chances against a fallible opponent. It needs distances, or tables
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

    /// A move in a game, unless that is over.
    ///
    /// # Errors
    /// As [`Tablebase::answer`]; without distances, [`Error::Missing`].
    pub fn play(&mut self, tables: &Tablebase, game: &Game) -> Result<Option<Move>, Error> {
        if game.ending().is_some() {
            return Ok(None);
        }
        self.play_from(
            tables,
            game,
            &Player::answer(tables, &game.counted_position())?.in_game(game),
        )
    }

    /// A move among those of an answer for a game's position, from which the caller may have
    /// removed some.
    ///
    /// # Errors
    /// If a table that it looks into is damaged.
    pub fn play_from(
        &mut self,
        tables: &Tablebase,
        game: &Game,
        answer: &Answer,
    ) -> Result<Option<Move>, Error> {
        let Some(best) = answer.moves.first() else { return Ok(None) };
        if self.level < Level::BEST {
            return self.level.choose(tables, game, answer, &mut self.random);
        }
        let mut moves = match best.value.outcome() {
            Outcome::Win => return Ok(self.random.choice(Vec::from_iter(answer.best_moves()))),
            _ => Vec::from_iter(answer.sound_moves()),
        };
        self.random.shuffle(&mut moves);
        if moves.len() > 1 {
            self.rank(tables, game, answer, &mut moves)?;
        }
        Ok(moves.first().copied())
    }

    /// Looks deeper and deeper at fewer and fewer of the moves, and leaves the best first.
    fn rank(
        &self,
        tables: &Tablebase,
        game: &Game,
        answer: &Answer,
        moves: &mut Vec<Move>,
    ) -> Result<(), Error> {
        let mut chances =
            Chances::new(tables, game, answer.counted(), answer.moves[0].value.outcome());
        chances.deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        for depth in 0..FIELD.len() as u8 {
            if depth == 2 {
                chances.effort =
                    if tables.is_pack() { self.effort / PACK_COST } else { self.effort };
            }
            let (mut ranked, mut halt) = (Vec::new(), None);
            for &turn in moves.iter() {
                match chances.of(turn, depth) {
                    Ok(chance) => ranked.push((chance * answer.staying_power(turn), turn)),
                    Err(Halt::Failed(error)) if error.is_awaited() => {
                        halt = Some(Halt::Failed(error))
                    }
                    Err(other) => {
                        halt = halt.or(Some(other));
                        break;
                    }
                }
            }
            // The best so far is looked at first, so an unfinished round still compares fairly.
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            match halt {
                // Where the tables end, so does the search: the moves are all sound.
                Some(Halt::Failed(Error::Missing { .. })) => return Ok(()),
                Some(Halt::Failed(error)) => return Err(error),
                _ if ranked.is_empty() => return Ok(()),
                _ => *moves = ranked.into_iter().map(|ranked| ranked.1).collect(),
            }
            if halt.is_some() {
                break;
            }
            moves.truncate(FIELD[usize::from(depth)]);
        }
        Ok(())
    }

    /// A best move for a position with no history, unless the game is over. It loses by the
    /// longest way.
    ///
    /// # Errors
    /// As [`Player::play`].
    pub fn choose(
        &mut self,
        tables: &Tablebase,
        position: &Position,
    ) -> Result<Option<Move>, Error> {
        self.choose_from(tables, &Player::answer(tables, &(*position).into())?)
    }

    /// The answer that a player chooses from.
    ///
    /// # Errors
    /// As [`Player::play`].
    pub fn answer(tables: &Tablebase, counted: &CountedPosition) -> Result<Answer, Error> {
        tables.answer_counted_in(counted, tables.metric_for_play())
    }

    /// [`Player::choose`] among the moves of an answer, from which the caller may have removed some.
    ///
    /// # Errors
    /// As [`Player::play_from`].
    pub fn choose_from(
        &mut self,
        tables: &Tablebase,
        answer: &Answer,
    ) -> Result<Option<Move>, Error> {
        let mut best = answer.clone();
        if self.level == Level::BEST {
            best.moves.truncate(answer.best_moves().count());
        }
        self.play_from(tables, &Game::counted(tables.rules(), answer.counted()), &best)
    }
}

impl Answer {
    /// How much of its chances a move keeps for being a long loss and not a short one: the longer
    /// the win, the more room there is to spoil it.
    pub(super) fn staying_power(&self, turn: Move) -> f32 {
        let plies = |ranked: &crate::RankedMove| {
            let plies = ranked
                .value
                .plies()
                .map(|plies| plies.0)
                .or(ranked.to_capture.map(|plies| plies.0));
            f32::from(plies.unwrap_or(1))
        };
        let own = self.moves.iter().find(|ranked| ranked.turn == turn);
        own.map_or(1.0, |own| (plies(own) / plies(&self.moves[0])).sqrt())
    }
}
