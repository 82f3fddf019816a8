//! Best play by both sides, from the end of a game.

use morris_board::{Game, Move, Outcome, Position, Rules};

use super::answer::listed_moves;
use crate::guess::promising_moves;
use crate::{Answer, Error, RankedMove, Tablebase};

/// Each best move in turn, and the position after it, until the game is over or drawn. Of equal
/// moves it takes the one that a player would think of, which saves looking up the rest; but it
/// starts with the first in `order`.
fn best_play(
    tables: &Tablebase,
    game: &Game,
    mut order: fn(&Position, Rules) -> Vec<Move>,
) -> impl Iterator<Item = Result<(RankedMove, Position), Error>> {
    let (mut game, mut has_progress) = (game.clone(), true);
    std::iter::from_fn(move || {
        let is_on = std::mem::take(&mut has_progress) && game.ending().is_none();
        let moves = is_on.then(|| order(&game.position(), game.rules()))?;
        order = promising_moves;
        let metric = tables.best_metric(&game.position());
        let best = match Answer::among(tables, &game, moves, metric, || false) {
            Ok(answer) => {
                *answer.moves.first().filter(|best| best.value.outcome() != Outcome::Draw)?
            }
            Err(error) => return Some(Err(error)),
        };
        // With outcomes alone, nothing tells which of the further moves make progress.
        has_progress = best.value.distance().is_some();
        game.push(best.turn);
        Some(Ok((best, game.position())))
    })
}

impl Tablebase {
    /// Best play from the end of a game until it is won. It is empty for a draw, which has no end,
    /// and with outcomes alone, since a winning move need not make progress. Under a limit, the
    /// winner hurries to each next capture, which need not be the shortest way to the end.
    ///
    /// # Errors
    /// As [`Tablebase::answer`], for any position of the line.
    pub fn best_line(&self, game: &Game) -> Result<Vec<Move>, Error> {
        if self.value(&game.position())?.distance().is_none() {
            return Ok(Vec::new());
        }
        best_play(self, game, listed_moves).map(|step| Ok(step?.0.turn)).collect()
    }
}

/// Up to `most` moves of best play, as far as the capture that puts the winner ahead.
pub fn deciding_line(tables: &Tablebase, game: &Game, most: usize) -> Result<Vec<Move>, Error> {
    let mut line = Vec::new();
    if tables.outcome(&game.position())? == Outcome::Draw {
        return Ok(line);
    }
    for step in best_play(tables, game, promising_moves).take(most) {
        let (best, next) = step?;
        line.push(best.turn);
        let is_ahead = next.material().opponent_total() > next.material().mover_total();
        if best.value.outcome() == Outcome::Win && best.turn.takes().count() > 0 && is_ahead {
            break;
        }
    }
    Ok(line)
}
