//! The values that a pack leaves out, found by alpha-beta search down to those that it stores.
//!
//! Every question is yes or no: can the side to move force a draw, or a win? That cuts off more
//! than a search with three values.

use morris_board::{Material, Move, Outcome, Position, Rules, ToCapture};

use super::blocks::Blocks;
use super::packed::{Bounds, Packed, key};
use crate::format::code::{DRAW, WIN};
use crate::format::pack::Symbol;
use crate::{Error, Metric, promise};

pub struct Search<'a> {
    rules: Rules,
    blocks: &'a Blocks,
    packed: &'a Packed,
}

/// What is known of a position without looking at its moves.
enum Known {
    Value(Outcome, u8),
    /// Nothing but what earlier searches have left under this key.
    LeftOut(u64),
}

impl<'a> Search<'a> {
    pub fn new(blocks: &'a Blocks, packed: &'a Packed) -> Search<'a> {
        Search { rules: blocks.folder.rules(), blocks, packed }
    }

    /// The outcome on a fresh counter.
    pub fn outcome(&self, position: &Position) -> Result<Outcome, Error> {
        let draws = self.reaches(position, Outcome::Draw);
        if let Ok(false) = draws {
            return Ok(Outcome::Loss);
        }
        // This is asked even if the first question has failed, in case both await bytes.
        let wins = self.reaches(position, Outcome::Win);
        draws.and(wins).map(|wins| if wins { Outcome::Win } else { Outcome::Draw })
    }

    /// Under a limit, the plies to the next capture of a position whose mover may move a stone;
    /// 0 for a draw.
    pub fn plies(&self, position: &Position) -> Result<ToCapture, Error> {
        if let Known::Value(_, plies) = self.known(position)? {
            return Ok(ToCapture(plies.into()));
        }
        let outcome = self.outcome(position)?;
        let mut plies = Vec::new();
        for (turn, next) in self.successors(position) {
            match outcome {
                Outcome::Draw => return Ok(ToCapture(0)),
                Outcome::Win if !self.move_reaches(position, turn, &next, outcome)? => {}
                Outcome::Win if turn.restarts_counter() => return Ok(ToCapture(1)),
                _ if turn.restarts_counter() => {}
                _ => plies.push(self.plies(&next)?.0),
            }
        }
        let plies = plies.into_iter();
        let best = if outcome == Outcome::Win { plies.min() } else { plies.max() };
        Ok(ToCapture(u16::from(outcome != Outcome::Draw) + best.unwrap_or(0)))
    }

    /// Whether the side to move can force `goal`, a draw or a win, or better.
    fn reaches(&self, position: &Position, goal: Outcome) -> Result<bool, Error> {
        let key = match self.known(position)? {
            Known::Value(outcome, _) => return Ok(outcome >= goal),
            Known::LeftOut(key) => key,
        };
        let [worst, best] = self.packed.searched.get(&key).unwrap_or([Outcome::Loss, Outcome::Win]);
        if goal <= worst || goal > best {
            return Ok(goal <= worst);
        }

        let mut is_reached = position.ending(self.rules).is_some_and(|ending| ending >= goal);
        let (mut successors, mut awaited) = (self.successors(position), None);
        // A move that an earlier search has settled may end this one for nothing.
        successors.sort_by_cached_key(|(_, next)| !self.is_known_short_of(next, denial(goal)));
        for (turn, next) in successors {
            match self.move_reaches(position, turn, &next, goal) {
                Ok(false) => {}
                Ok(true) => {
                    is_reached = true;
                    break;
                }
                // The storage learns of all that is wanted, and can then fetch it together.
                Err(error) if error.is_awaited() => {
                    // Most moves fail to win, and one of the first two usually draws.
                    if awaited.replace(error).is_some() && goal == Outcome::Draw {
                        break;
                    }
                }
                Err(error) => return Err(error),
            }
        }
        let bounds: Bounds = match (is_reached, awaited) {
            (true, _) => [goal, best],
            (false, None) => [worst, denial(goal).reversed()],
            (false, Some(error)) => return Err(error),
        };
        self.packed.searched.insert(key, bounds);
        Ok(is_reached)
    }

    fn is_known_short_of(&self, position: &Position, goal: Outcome) -> bool {
        let material = position.material();
        let class = self.blocks.table(material).ok().and_then(|table| table.hash().index(position));
        let bounds = class.and_then(|class| self.packed.searched.peek(&key(material, class)));
        bounds.is_some_and(|[_, best]| best < goal)
    }

    fn move_reaches(
        &self,
        position: &Position,
        turn: Move,
        next: &Position,
        goal: Outcome,
    ) -> Result<bool, Error> {
        let limit = self.rules.limit(position.material()).filter(|_| !turn.restarts_counter());
        match limit {
            Some(limit) if self.plies(next)?.0 >= limit.into() => Ok(goal == Outcome::Draw),
            _ => Ok(!self.reaches(next, denial(goal))?),
        }
    }

    /// Each move and where it leads, the likeliest to be good first.
    fn successors(&self, position: &Position) -> Vec<(Move, Position)> {
        let mut successors = Vec::new();
        position.for_each_move(self.rules, |turn| successors.push((turn, position.after(turn))));
        successors.sort_by_cached_key(|(_, next)| -promise(next, self.rules));
        successors
    }

    fn known(&self, position: &Position) -> Result<Known, Error> {
        let material: Material = position.material();
        if material.is_lost() {
            return Ok(Known::Value(Outcome::Loss, 0));
        }
        let table = self.blocks.table(material)?;
        let class = table.hash().index(position).expect("it is the position's own table");
        let Symbol { outcome, plies } =
            if table.was_seen(Metric::Outcome) && !self.rules.counts_plies_in(material) {
                Symbol { outcome: self.blocks.code(table, Metric::Outcome, class)?, plies: 0 }
            } else if self.packed.share(material).holds(!position.empty()) {
                self.packed.symbol(material, class)?
            } else {
                return Ok(Known::LeftOut(key(material, class)));
            };
        // Where every move places a stone, the plies go unsaid.
        Ok(match outcome {
            DRAW => Known::Value(Outcome::Draw, 0),
            WIN => Known::Value(Outcome::Win, plies.max(1)),
            _ => Known::Value(Outcome::Loss, plies.max(1)),
        })
    }
}

/// To draw, keep the opponent from winning; to win, keep it from drawing.
fn denial(goal: Outcome) -> Outcome {
    if goal == Outcome::Draw { Outcome::Win } else { Outcome::Draw }
}
