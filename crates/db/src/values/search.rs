//! The values that a pack leaves out, found by alpha-beta search down to those that it stores.
//!
//! Every question is yes or no: can the side to move force a draw, or a win? That cuts off more
//! than a search with three values.

use morris_board::guess::promising_moves;
use morris_board::{Material, Move, Outcome, Plies, Position, Rules, Value};

use super::blocks::Blocks;
use super::cache::key;
use super::gather;
use super::packed::{Bounds, Packed};
use crate::{Error, Metric};

pub struct Search<'a> {
    rules: Rules,
    blocks: &'a Blocks,
    packed: &'a Packed,
}

/// What is known of a position without looking at its moves.
enum Known {
    Value(Value),
    /// Nothing but what earlier searches have left under this key.
    LeftOut(u64),
}

impl<'a> Search<'a> {
    pub fn new(blocks: &'a Blocks, packed: &'a Packed) -> Search<'a> {
        Search { rules: blocks.folder.rules(), blocks, packed }
    }

    /// The outcome of a position with a fresh counter.
    pub fn outcome(&self, position: &Position) -> Result<Outcome, Error> {
        let draws = self.reaches(position, Outcome::Draw);
        if let Ok(false) = draws {
            return Ok(Outcome::Loss);
        }
        let reached = gather::all([draws, self.reaches(position, Outcome::Win)])?;
        Ok(if reached[1] { Outcome::Win } else { Outcome::Draw })
    }

    /// Under a limit, the plies to the next capture of a position whose mover may move a stone;
    /// 0 for a draw.
    pub fn plies(&self, position: &Position) -> Result<Plies, Error> {
        if let Known::Value(value) = self.known(position)? {
            // Where every move places a stone, the plies go unsaid.
            return Ok(value.to_capture().unwrap_or(Plies((value != Value::DRAW).into())));
        }
        let outcome = self.outcome(position)?;
        let mut plies = Vec::new();
        for (turn, next) in self.successors(position) {
            match outcome {
                Outcome::Draw => return Ok(Plies(0)),
                Outcome::Win if !self.move_reaches(position, turn, &next, outcome)? => {}
                Outcome::Win if turn.restarts_counter() => return Ok(Plies(1)),
                _ if turn.restarts_counter() => {}
                _ => plies.push(self.plies(&next)?.0),
            }
        }
        let plies = plies.into_iter();
        let best = if outcome == Outcome::Win { plies.min() } else { plies.max() };
        Ok(Plies(u16::from(outcome != Outcome::Draw) + best.unwrap_or(0)))
    }

    /// Whether the side to move can force `goal`, a draw or a win, or better.
    fn reaches(&self, position: &Position, goal: Outcome) -> Result<bool, Error> {
        let key = match self.known(position)? {
            Known::Value(value) => return Ok(value.outcome() >= goal),
            Known::LeftOut(key) => key,
        };
        let mut bounds = self.packed.searched.get(&key).unwrap_or(Bounds::UNKNOWN);
        if goal <= bounds.worst || goal > bounds.best {
            return Ok(goal <= bounds.worst);
        }

        let mut successors = self.successors(position);
        // A move that an earlier search has settled may end this one for nothing.
        successors.sort_by_cached_key(|(_, next)| !self.is_known_short_of(next, denial(goal)));
        let answers =
            successors.iter().map(|(turn, next)| self.move_reaches(position, *turn, next, goal));
        // Most moves fail to win, and one of the first two usually draws.
        let patience = if goal == Outcome::Draw { 2 } else { usize::MAX };
        let has_ended_so = position.ending(self.rules).is_some_and(|ending| ending >= goal);
        let is_reached = has_ended_so || gather::any(answers, patience)?;
        if is_reached {
            bounds.worst = goal;
        } else {
            bounds.best = denial(goal).reversed();
        }
        self.packed.searched.insert(key, bounds);
        Ok(is_reached)
    }

    fn is_known_short_of(&self, position: &Position, goal: Outcome) -> bool {
        let material = position.material();
        let class = self.blocks.table(material).ok().and_then(|table| table.hash().index(position));
        let bounds = class.and_then(|class| self.packed.searched.peek(&key(material, class)));
        bounds.is_some_and(|bounds| bounds.best < goal)
    }

    fn move_reaches(
        &self,
        position: &Position,
        turn: Move,
        next: &Position,
        goal: Outcome,
    ) -> Result<bool, Error> {
        let limit = position.material().limit(self.rules).filter(|_| !turn.restarts_counter());
        match limit {
            Some(limit) if self.plies(next)?.0 >= limit.into() => Ok(goal == Outcome::Draw),
            _ => Ok(!self.reaches(next, denial(goal))?),
        }
    }

    /// Each move and where it leads, the likeliest to be good first. What is stored and what is
    /// found is for a fresh counter, so the counter does not run.
    fn successors(&self, position: &Position) -> Vec<(Move, Position)> {
        let after = |turn| (turn, position.after(self.rules, turn).with_counter(0));
        promising_moves(position, self.rules).into_iter().map(after).collect()
    }

    fn known(&self, position: &Position) -> Result<Known, Error> {
        let material: Material = position.material();
        if material.is_lost() {
            return Ok(Known::Value(Value::capturing(Outcome::Loss, Plies(0))));
        }
        let table = self.blocks.table_of(position)?;
        let class = table.index(position);
        Ok(if table.was_seen(Metric::Outcome) && !material.counts_plies(self.rules) {
            Known::Value(self.blocks.value(table, Metric::Outcome, class)?)
        } else if self.packed.share(material).holds(position.occupied()) {
            Known::Value(self.packed.value(material, class)?)
        } else {
            Known::LeftOut(key(material, class))
        })
    }
}

/// To draw, keep the opponent from winning; to win, keep it from drawing.
fn denial(goal: Outcome) -> Outcome {
    if goal == Outcome::Draw { Outcome::Win } else { Outcome::Draw }
}
