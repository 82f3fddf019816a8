use morris_board::{CountedPosition, Move, Outcome, Position};

use crate::{Answer, Error, Metric, Tablebase};

/// A perfect player. It wins by the shortest way and loses by the longest, and among drawing moves
/// it leaves the opponent the largest share of losing replies. It needs distances, or
/// tables with a limit, where it hurries to the next capture and delays it.
#[derive(Clone, Debug)]
pub struct Player {
    ties: fastrand::Rng,
}

impl Player {
    /// A player whose choices between equal moves are the same for the same seed.
    pub fn new(seed: u64) -> Player {
        Player { ties: fastrand::Rng::with_seed(seed) }
    }

    /// A best move, unless the game is over.
    ///
    /// # Errors
    /// As [`Tablebase::answer`]; without distances, [`Error::Missing`].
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
    /// As [`Player::choose`].
    pub fn answer(tables: &Tablebase, counted: &CountedPosition) -> Result<Answer, Error> {
        tables.answer_counted_in(counted, tables.metric_for_play())
    }

    /// A best move among those of an answer, from which the caller may have removed some.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`], for the positions two plies on.
    pub fn choose_from(
        &mut self,
        tables: &Tablebase,
        answer: &Answer,
    ) -> Result<Option<Move>, Error> {
        let counted = answer.counted();
        let mut candidates: Vec<Move> = answer.best_moves().collect();
        if candidates.len() > 1 && answer.moves[0].value.outcome() == Outcome::Draw {
            let shares = candidates
                .iter()
                .map(|&turn| losing_share(tables, &counted.after(tables.rules(), turn)));
            let shares = shares.collect::<Result<Vec<f64>, Error>>()?;
            let largest = shares.iter().copied().fold(0.0, f64::max);
            let mut shares = shares.into_iter();
            candidates.retain(|_| shares.next() == Some(largest));
        }
        Ok(self.ties.choice(candidates))
    }
}

/// The share of a position's moves that lose.
fn losing_share(tables: &Tablebase, counted: &CountedPosition) -> Result<f64, Error> {
    let (replies, mut losing) = (counted.position.moves(tables.rules()), 0);
    for &reply in replies.iter().filter(|_| !counted.is_out_of_plies(tables.rules())) {
        losing += u32::from(
            tables.evaluate_move(counted, reply, Metric::Outcome)?.outcome == Outcome::Loss,
        );
    }
    Ok(f64::from(losing) / replies.len().max(1) as f64)
}
