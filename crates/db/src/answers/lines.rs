//! Best play by both sides, from the end of a game.

use morris_board::guess::promising_moves;
use morris_board::{Game, Move, Outcome, Value};

use crate::{Answer, Error, RankedMove, Tablebase};

/// Of the best moves, the one that a player would think of first, which saves most lookups. There is
/// none if the game is over, drawn or in doubt.
fn best_move(tables: &Tablebase, game: &Game) -> Result<Option<RankedMove>, Error> {
    if game.ending().is_some() {
        return Ok(None);
    }
    let position = game.position();
    let metric = tables.best_metric(&position);
    let moves = promising_moves(&position, game.rules());
    if game.spent().next().is_some() {
        return Ok(deciding_move(&Answer::among(tables, game, moves, metric, || false)?));
    }
    let own = tables.value_in(&position, metric)?;
    if own == Value::DRAW {
        return Ok(None);
    }
    let best = tables.first_best(&position, own, moves, metric)?;
    Ok(best.map(|turn| RankedMove::stored(turn, own)))
}

/// The first move of an answer, if it is proved to win or to lose.
fn deciding_move(answer: &Answer) -> Option<RankedMove> {
    answer.moves.first().copied().filter(|best| best.proved && best.value != Value::DRAW)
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
        if self.value(&game.position())?.distance().is_none() {
            return Ok(Vec::new());
        }
        Answer::in_game(self, game)?.best_line(self, game)
    }
}

impl Answer {
    /// [`Tablebase::best_line`] for the game that this is the answer for. It starts with the first move.
    ///
    /// # Errors
    /// As that.
    pub fn best_line(&self, tables: &Tablebase, game: &Game) -> Result<Vec<Move>, Error> {
        let mut line = Vec::new();
        let mut game = game.clone();
        let mut next = deciding_move(self).filter(|best| best.value.distance().is_some());
        while let Some(best) = next {
            line.push(best.turn);
            if best.value.distance().is_none() {
                break;
            }
            game.push(best.turn);
            next = best_move(tables, &game)?;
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
        && let Some(best) = best_move(tables, &game)?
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
