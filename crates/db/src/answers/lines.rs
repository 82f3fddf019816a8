//! Best play by both sides, from the end of a game.

use morris_board::guess::promising_moves;
use morris_board::{Game, Move, Outcome, Value};

use crate::{Answer, Error, RankedMove, Tablebase};

/// The first of some moves that is among the best, unless the game is over, drawn or in doubt. The
/// moves after it are not looked up.
fn best_move(
    tables: &Tablebase,
    game: &Game,
    moves: Vec<Move>,
) -> Result<Option<RankedMove>, Error> {
    if game.ending().is_some() {
        return Ok(None);
    }
    let metric = tables.best_metric(&game.position());
    Ok(deciding_move(&Answer::among(tables, game, moves, metric, || false)?))
}

/// The first move of an answer, if it is proved to win or to lose.
fn deciding_move(answer: &Answer) -> Option<RankedMove> {
    answer.moves.first().copied().filter(|best| best.proved && best.value != Value::DRAW)
}

/// A game's moves in the order in which a player would think of them, which saves most lookups.
fn likely_moves(game: &Game) -> Vec<Move> {
    promising_moves(&game.position(), game.rules())
}

impl Tablebase {
    /// Best play from the end of a game until it is won. It is empty for a draw, which has no end,
    /// and with outcomes alone, since a winning move need not make progress. Under a limit, the
    /// winner hurries to each next capture, which need not be the shortest way to the end. A line
    /// stops where its value is not [proved](Answer::proved).
    ///
    /// # Errors
    /// As [`Tablebase::answer`], for any position of the line.
    pub fn best_line(&self, game: &Game) -> Result<Vec<Move>, Error> {
        let mut line = Vec::new();
        if self.value(&game.position())?.distance().is_none() {
            return Ok(line);
        }
        let mut game = game.clone();
        // The line starts with the move that an answer lists first.
        let mut next = deciding_move(&Answer::in_game(self, &game)?);
        while let Some(best) = next {
            line.push(best.turn);
            if best.value.distance().is_none() {
                break;
            }
            game.push(best.turn);
            next = best_move(self, &game, likely_moves(&game))?;
        }
        Ok(line)
    }
}

/// Up to `most` moves of best play, as far as the capture that puts the winner ahead.
pub fn deciding_line(tables: &Tablebase, game: &Game, most: usize) -> Result<Vec<Move>, Error> {
    let mut line = Vec::new();
    if tables.outcome(&game.position())? == Outcome::Draw {
        return Ok(line);
    }
    let mut game = game.clone();
    while line.len() < most
        && let Some(best) = best_move(tables, &game, likely_moves(&game))?
    {
        line.push(best.turn);
        game.push(best.turn);
        let left = game.position().material();
        let decides = best.value.outcome() == Outcome::Win
            && best.turn.takes().count() > 0
            && left.opponent_total() > left.mover_total();
        // With outcomes alone, nothing tells which of the further moves make progress.
        if decides || best.value.distance().is_none() {
            break;
        }
    }
    Ok(line)
}
