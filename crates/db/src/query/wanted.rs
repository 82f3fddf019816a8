//! What a query asks for, and what it gives.

use std::ops::RangeInclusive;

use morris_board::{Material, Move, Outcome, Position, Value};
use serde::Serialize;

use crate::answers::json;
use crate::{Metric, Stop, Tablebase};

/// Which symmetry classes are wanted. The default is all of them; under a limit, their counter is 0.
///
/// ```
/// use morris_board::{Material, Outcome};
/// use morris_db::Query;
///
/// # let bytes = include_bytes!("../../tests/data/format-1/3-3.wdl");
/// # let tables = morris_db::Tablebase::from_bytes(bytes)?;
/// let mut draws = Query::default();
/// draws.tables = vec![Material::moving(3, 3)];
/// draws.outcomes = vec![Outcome::Draw];
/// assert_eq!(tables.count(&draws)?, 269);
/// # Ok::<(), morris_db::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// Only these tables, if there are any.
    pub tables: Vec<Material>,
    /// Only the tables with no stone in hand, or with `false` only the others.
    pub moving: Option<bool>,
    /// Only these outcomes for the side to move, if there are any.
    pub outcomes: Vec<Outcome>,
    /// The distance of a win or a loss: to the end, or under a limit to the next capture.
    pub plies: Option<RangeInclusive<u16>>,
    /// The side to move has no move, and so has lost or, if the rules say so, drawn.
    pub blocked: bool,
    /// A moving position where both sides have a move, and each does better if the other must.
    pub zugzwang: bool,
    /// Of two or more moves, just one keeps the outcome.
    pub only_move: bool,
    /// Legal play from the empty board leads to it.
    pub reachable: bool,
    /// Not a filter: gives each position its [best move](Found::best_move).
    pub best_moves: bool,
    /// Not a filter: with `best_moves`, gives [all of them](Found::best_moves) too, which takes longer.
    pub all_best_moves: bool,
    /// Not a filter: chooses among equally good moves.
    pub tie_seed: u64,
    /// Not a filter: a sample has an equal share from each table.
    pub balances_tables: bool,
    /// Not a filter: a sample has an equal share of each outcome.
    pub balances_outcomes: bool,
    /// Not a filter: ends the query early.
    pub stop: Stop,
}

impl Query {
    /// The tables that the query would look through, but that are not there. [`Tablebase::find`] and
    /// [`Tablebase::sample`] pass them over, and [`Tablebase::count`] fails.
    pub fn missing(&self, tables: &Tablebase) -> Vec<Material> {
        let folder = tables.folder();
        let is_there =
            |table| folder.has(table, Metric::Outcome) || folder.has(table, Metric::Distance);
        let covered = folder.tables().iter().copied().filter(|&table| self.covers(table));
        covered.filter(|&table| !is_there(table)).collect()
    }

    pub(super) fn covers(&self, table: Material) -> bool {
        (self.tables.is_empty() || self.tables.contains(&table))
            && self.moving.is_none_or(|moving| moving == table.is_moving())
            && (table.is_moving() || !self.zugzwang)
            && (table.mover_hand == 0 || !self.blocked)
    }
}

/// A position that a query has found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// One position of the class. It serialises as `fen` and `turn`.
    #[serde(flatten, serialize_with = "json::fen_and_turn")]
    pub position: Position,
    /// Its value for the side to move.
    #[serde(flatten)]
    pub value: Value,
    /// One of its best moves, each as likely as another, if that was asked for and there is one.
    pub best_move: Option<Move>,
    /// All of them, in alphabetical order, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_moves: Option<Box<[Move]>>,
}
