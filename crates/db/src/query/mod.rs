//! Finding the positions that have some properties: all of them, their number, or a sample.

mod arrays;
mod filter;
mod sample;

use std::ops::{ControlFlow, Range, RangeInclusive};

use morris_board::{Material, Move, Outcome, PerfectHash, Position, Side};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

pub use arrays::Column;

use crate::answers::as_word;
use crate::{Error, Evaluation, Metric, Stop, Tablebase};

/// The classes that one task looks through: whole blocks in every metric.
const STRETCH: u64 = 1 << 17;

/// Which symmetry classes are wanted. The default is all of them; under a limit, their counter is 0.
///
/// ```
/// use morris_board::{Material, Outcome};
/// use morris_db::Query;
///
/// # let bytes = include_bytes!("../../tests/data/format-1/3-3.wdl");
/// # let tables = morris_db::Tablebase::from_bytes(bytes)?;
/// let mut draws = Query::default();
/// (draws.table, draws.outcome) = (Some(Material::moving(3, 3)), Some(Outcome::Draw));
/// assert_eq!(tables.count(&draws)?, 269);
/// # Ok::<(), morris_db::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// Only this table.
    pub table: Option<Material>,
    /// Only the tables with no stone in hand, or with `false` only the others.
    pub moving: Option<bool>,
    /// The outcome for the side to move.
    pub outcome: Option<Outcome>,
    /// The distance of a win or a loss: to the end, or under a limit to the next capture.
    pub plies: Option<RangeInclusive<u16>>,
    /// The side to move has lost for want of a move.
    pub blocked: bool,
    /// A moving position where both sides have a move, and each does better if the other must.
    pub zugzwang: bool,
    /// Of two or more moves, just one keeps the outcome.
    pub only_move: bool,
    /// Legal play from the empty board leads to it.
    pub reachable: bool,
    /// Not a filter: gives each position its [best move](Found::best_move).
    pub best_moves: bool,
    /// Not a filter: ends the query early.
    pub stop: Stop,
}

/// A position that a query has found.
///
/// It serialises as `fen`, `turn`, the fields of an [`Evaluation`], and `best_move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// One position of the class.
    pub position: Position,
    /// Its value for the side to move.
    pub evaluation: Evaluation,
    /// The first move of its [`Answer`](crate::Answer), if that was asked for and there is one.
    pub best_move: Option<Move>,
}

impl Serialize for Found {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            fen: String,
            #[serde(serialize_with = "as_word")]
            turn: Side,
            #[serde(flatten)]
            value: Evaluation,
            best_move: Option<String>,
        }
        let (fen, best_move) =
            (self.position.to_string(), self.best_move.map(|turn| turn.to_string()));
        Fields { fen, turn: self.position.turn(), value: self.evaluation, best_move }
            .serialize(serializer)
    }
}

/// A table that a query looks through.
struct Scope {
    table: Material,
    hash: PerfectHash,
    /// The sides that can be the one to move in it.
    sides: Vec<Side>,
}

impl Scope {
    fn stretches(&self) -> impl Iterator<Item = (&Scope, Range<u64>)> {
        let classes = self.hash.classes();
        (0..classes)
            .step_by(STRETCH as usize)
            .map(move |start| (self, start..classes.min(start + STRETCH)))
    }
}

impl Query {
    fn covers(&self, table: Material) -> bool {
        self.table.is_none_or(|own| own == table)
            && self.moving.is_none_or(|moving| moving == table.is_moving())
            && (table.is_moving() || !self.zugzwang)
    }
}

impl Tablebase {
    /// The tables that a query would look through, but that are not there. It passes them over.
    pub fn missing_for(&self, query: &Query) -> Vec<Material> {
        let tables = self.rules().tables().into_iter().filter(|&table| query.covers(table));
        tables
            .filter(|&table| {
                !self.has(table, Metric::Outcome) && !self.has(table, Metric::Distance)
            })
            .collect()
    }

    /// The number of classes that match.
    ///
    /// # Errors
    /// If all the query's tables are missing, or a file that it needs is missing or damaged.
    pub fn count(&self, query: &Query) -> Result<u64, Error> {
        let scopes = self.scopes(query)?;
        Ok(self
            .count_each(query, &Vec::from_iter(scopes.iter().flat_map(Scope::stretches)))?
            .iter()
            .sum())
    }

    /// Calls `visit` with a position of each class that matches, in the order of the tables and of
    /// their hashes, until it breaks off.
    ///
    /// # Errors
    /// As [`Tablebase::count`].
    pub fn find(
        &self,
        query: &Query,
        mut visit: impl FnMut(Found) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let scopes = self.scopes(query)?;
        let stretches = Vec::from_iter(scopes.iter().flat_map(Scope::stretches));
        for group in stretches.chunks(4 * rayon::current_num_threads()) {
            let matches = group
                .par_iter()
                .map(|(scope, classes)| self.matches_in(query, scope, classes.clone()));
            for ((scope, _), matches) in group.iter().zip(matches.collect::<Result<Vec<_>, _>>()?) {
                // A little at a time, since the caller may want only the first few.
                for indexes in matches.chunks(1 << 13) {
                    let found = indexes.par_iter().map(|&index| {
                        self.label(query, scope.position(index).with_mover(scope.sides[0]))
                    });
                    if found
                        .collect::<Result<Vec<_>, _>>()?
                        .into_iter()
                        .try_for_each(&mut visit)
                        .is_break()
                    {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    fn count_each(
        &self,
        query: &Query,
        stretches: &[(&Scope, Range<u64>)],
    ) -> Result<Vec<u64>, Error> {
        // In order, so that the threads share the blocks that their moves lead to.
        let groups = stretches.chunks(32 * rayon::current_num_threads()).map(|group| {
            let count = |(scope, classes): &(&Scope, Range<u64>)| {
                Ok(self.matches_in(query, scope, classes.clone())?.len() as u64)
            };
            group.par_iter().map(count).collect::<Result<Vec<u64>, Error>>()
        });
        Ok(groups.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The tables that are there, and whose headers allow a match.
    fn scopes(&self, query: &Query) -> Result<Vec<Scope>, Error> {
        query.table.map_or(Ok(()), |table| {
            self.require(table, Metric::Outcome)
                .or_else(|error| self.require(table, Metric::Distance).map_err(|_| error))
        })?;
        let (missing, mut scopes) = (self.missing_for(query), Vec::new());
        let tables = Vec::from_iter(
            self.rules().tables_with_sides().into_iter().filter(|(table, _)| query.covers(*table)),
        );
        let mut has_any = false;
        for sides in tables
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|sides| missing.binary_search(&sides[0].0).is_err())
        {
            let table = sides[0].0;
            has_any = true;
            if let Some(hash) = PerfectHash::new(table)
                && self.may_match(query, table)?
            {
                scopes.push(Scope {
                    table,
                    hash,
                    sides: sides.iter().map(|side| side.1).collect(),
                });
            }
        }
        missing
            .first()
            .filter(|_| !has_any)
            .map_or(Ok(()), |&table| self.require(table, Metric::Outcome))?;
        Ok(scopes)
    }

    fn label(&self, query: &Query, position: Position) -> Result<Found, Error> {
        query.stop.check()?;
        let (counted, metric) = (position.into(), self.best_metric(&position));
        let evaluation = self.evaluate_in(&counted, metric)?;
        let mut moves = if query.best_moves { position.moves(self.rules()) } else { Vec::new() };
        moves.sort_by_cached_key(|turn| turn.alphabetical());
        // A best move repeats the position's value, so the others need not all be looked up.
        for turn in moves {
            if self.evaluate_move(&counted, turn, metric)? == evaluation {
                return Ok(Found { position, evaluation, best_move: Some(turn) });
            }
        }
        Ok(Found { position, evaluation, best_move: None })
    }
}

impl Scope {
    fn position(&self, index: u64) -> Position {
        self.hash.position(index).expect("the index is one of the table's")
    }
}
