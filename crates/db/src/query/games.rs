//! Positions from games between two players who sometimes slip.

use fastrand::Rng;
use morris_board::{Game, Move, Outcome, Position};

use crate::{Error, Metric, Tablebase};

const MOST_PLIES: usize = 200;

/// Every position of a game from the empty board, in which a move is any legal one with the chance
/// `error_rate`, and otherwise keeps the outcome.
pub fn positions(tables: &Tablebase, error_rate: f64, seed: u64) -> Result<Vec<Position>, Error> {
    let rules = tables.rules();
    let mut random = Rng::with_seed(seed);
    let mut game = Game::new(rules, Position::start(rules));
    let mut outcome = tables.outcome(&game.position())?;
    while game.ending().is_none() && game.turns().len() < MOST_PLIES {
        let mut moves = game.position().moves(rules);
        random.shuffle(&mut moves);
        let least = if random.f64() < error_rate { Outcome::Loss } else { outcome };
        let Some((turn, after)) = first_keeping(tables, &game.position(), moves, least)? else {
            break;
        };
        game.push(turn);
        outcome = after.reversed();
    }
    Ok((0..=game.turns().len()).map(|turns| game.position_after(turns)).collect())
}

/// The first of some moves whose outcome is no worse than `least`, with that outcome.
fn first_keeping(
    tables: &Tablebase,
    position: &Position,
    moves: Vec<Move>,
    least: Outcome,
) -> Result<Option<(Move, Outcome)>, Error> {
    // One of the first usually is, so a batch would read the others for nothing.
    for turn in moves {
        let outcome = tables.move_value(position, turn, Metric::Outcome)?.outcome();
        if outcome >= least {
            return Ok(Some((turn, outcome)));
        }
    }
    Ok(None)
}
