//! Values under threefold repetition.
//!
//! A position is *spent* if it has occurred twice since the last capture or placement. A winner need
//! never come back to a position, so only the spent ones matter: a move's value is the one that it
//! has in the same game with every spent position a draw. That can make a win longer or turn it into
//! a draw, and nothing else.
//!
//! So the tables' values are the best that the winner can hope for, and they are exact wherever best
//! play cannot meet a spent position. The [search](search) follows best play until that is sure.

mod reach;
mod search;

use std::cmp::Reverse;

use morris_board::{Game, Move, Outcome, Position, Value};

use self::search::Search;
use crate::{Error, Metric, RankedMove, Tablebase};

/// The most positions that are looked up for one answer, in a folder and in a pack.
const BOUND: usize = 200_000;
const BOUND_IN_A_PACK: usize = 2_000;

/// What a game's history does to the values of moves.
pub struct Repetitions<'a> {
    tables: &'a Tablebase,
    spent: Vec<Position>,
    /// The one that says most about the game's positions.
    metric: Metric,
    /// Made when a value first needs it.
    search: Option<Search<'a>>,
}

impl<'a> Repetitions<'a> {
    pub fn of(tables: &'a Tablebase, game: &Game) -> Repetitions<'a> {
        let metric = tables.best_metric(&game.position());
        Repetitions { tables, spent: game.spent().collect(), metric, search: None }
    }

    /// Whether no position has occurred twice, so that the tables are exact.
    pub fn is_empty(&self) -> bool {
        self.spent.is_empty()
    }

    /// Some moves from the end of the game, or from the position after a move that draws.
    pub fn rank(
        &mut self,
        from: Position,
        moves: impl IntoIterator<Item = Move>,
        metric: Metric,
    ) -> impl Iterator<Item = Result<RankedMove, Error>> {
        self.tables.move_values(from, moves, metric).map(move |(turn, value)| {
            let mut ranked = RankedMove::stored(turn, value?);
            self.correct(&from, &mut ranked)?;
            Ok(ranked)
        })
    }

    /// Corrects the tables' values of some moves, the best first. Once none of the others can be
    /// better than one that is proved, they are dropped unless the caller `wants_more`.
    pub fn correct_all(
        &mut self,
        from: &Position,
        moves: Vec<RankedMove>,
        wants_more: impl Fn() -> bool,
    ) -> Result<Vec<RankedMove>, Error> {
        let mut waiting: Vec<(usize, RankedMove)> = moves.into_iter().enumerate().collect();
        waiting.sort_by_key(|&(_, ranked)| Reverse(self.hope(from, &ranked)));
        let mut corrected = Vec::new();
        let mut best_proved = None;
        for (place, mut ranked) in waiting {
            let (hope, _) = self.hope(from, &ranked);
            if best_proved >= Some(hope) && !wants_more() {
                break;
            }
            self.correct(from, &mut ranked)?;
            if ranked.proved {
                best_proved = best_proved.max(Some(ranked.value));
            }
            corrected.push((place, ranked));
        }
        corrected.sort_by_key(|&(place, _)| place);
        Ok(corrected.into_iter().map(|(_, ranked)| ranked).collect())
    }

    /// The most that a move can turn out to be worth, and then what the tables say.
    fn hope(&self, from: &Position, ranked: &RankedMove) -> (Value, Value) {
        let value = if self.repeats(from, ranked.turn) { Value::DRAW } else { ranked.value };
        (value.max(Value::DRAW), value)
    }

    fn repeats(&self, from: &Position, turn: Move) -> bool {
        self.spent.contains(&from.after(self.tables.rules(), turn).with_counter(0))
    }

    /// Turns the tables' value of a move into its value in the game, or marks it as not proved.
    fn correct(&mut self, from: &Position, ranked: &mut RankedMove) -> Result<(), Error> {
        let table = from.material();
        let may_come_again =
            |spent: &Position| [table, table.swapped()].contains(&spent.material());
        if ranked.turn.restarts_counter() || !self.spent.iter().any(may_come_again) {
            return Ok(());
        }
        let stored = ranked.value;
        if self.repeats(from, ranked.turn) {
            ranked.repetition = true;
            ranked.value = Value::DRAW;
            return Ok(());
        }
        if stored == Value::DRAW {
            return Ok(());
        }
        let next = from.after(self.tables.rules(), ranked.turn);
        match self.search()?.value(&next)? {
            None => ranked.proved = false,
            Some(Value::DRAW) => {
                ranked.value = Value::DRAW;
                ranked.allows_repetition = stored.outcome() == Outcome::Win;
                ranked.forces_repetition = stored.outcome() == Outcome::Loss;
            }
            Some(value) if stored.distance().is_some() => ranked.value = value.before_move(),
            Some(_) => {}
        }
        Ok(())
    }

    fn search(&mut self) -> Result<&mut Search<'a>, Error> {
        let bound = if self.tables.folder().is_pack() { BOUND_IN_A_PACK } else { BOUND };
        let search = match self.search.take() {
            Some(search) => search,
            None => Search::new(self.tables, self.metric, &self.spent, bound)?,
        };
        Ok(self.search.insert(search))
    }
}
