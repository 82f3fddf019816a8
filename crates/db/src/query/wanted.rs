//! What a query asks for, and what it gives.

use std::ops::RangeInclusive;

use morris_board::{Material, Outcome, Rules};

use super::{Condition, Pattern, Term};
use crate::values::slot;
use crate::{Metric, Stop, Tablebase, Watcher};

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
    /// Every one of these holds.
    pub conditions: Vec<Condition>,
    /// Some orientation has this pattern. A position is shown in one that does.
    pub pattern: Option<Pattern>,
    /// Its class is in this share.
    pub split: Option<Split>,
    /// Not a filter: a sample comes from games, in which a move keeps the outcome or, with this chance,
    /// is any legal one. Otherwise every class is as likely as another.
    pub from_games: Option<f64>,
    /// Not a filter: gives each position [all its moves](super::Found::moves), with their values.
    pub all_moves: bool,
    /// Not a filter: gives each position its [best move](super::Found::best_move).
    pub best_moves: bool,
    /// Not a filter: with `best_moves`, gives [all of them](super::Found::best_moves) too, which takes longer.
    pub all_best_moves: bool,
    /// Not a filter: chooses among equally good moves.
    pub tie_seed: u64,
    /// Not a filter: a sample has an equal share from each table.
    pub balances_tables: bool,
    /// Not a filter: a sample has an equal share of each outcome.
    pub balances_outcomes: bool,
    /// Not a filter: ends the query early.
    pub stop: Stop,
    /// Not a filter: hears how far the query is.
    pub watcher: Watcher,
}

impl Query {
    /// The usual chance of a slip, for a sample [from games](Query::from_games).
    pub const USUAL_ERROR_RATE: f64 = 0.1;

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
        let mut on_tables =
            self.conditions.iter().filter(|condition| condition.term == Term::TABLE);
        (self.tables.is_empty() || self.tables.contains(&table))
            && on_tables.all(|condition| condition.numbers.contains(&(slot(table) as u16)))
            && self.moving.is_none_or(|moving| moving == table.is_moving())
            && (table.is_moving() || !self.zugzwang)
            && (table.mover_hand == 0 || !self.blocked)
    }

    /// Whether a class with this outcome can match, which is quicker to tell than any term.
    pub(super) fn allows(&self, outcome: Outcome, rules: Rules) -> bool {
        (self.outcomes.is_empty() || self.outcomes.contains(&outcome))
            && match outcome {
                _ if self.blocked && outcome != rules.switches().blocked.into() => false,
                Outcome::Win => !self.zugzwang,
                Outcome::Draw => self.plies.is_none(),
                // Every move keeps a loss.
                Outcome::Loss => !self.only_move,
            }
    }

    /// The conditions, with those that its other filters stand for, the cheapest first.
    pub(super) fn all_conditions(&self) -> Vec<Condition> {
        let parts = self.split.map(|split| [0..=7, 8..=8, 9..=9][split as usize].clone());
        let named = [
            ("plies", self.plies.clone()),
            ("reachable", self.reachable.then_some(1..=1)),
            ("zugzwang", self.zugzwang.then_some(1..=1)),
            ("blocked", self.blocked.then_some(1..=1)),
            ("keeping", self.only_move.then_some(1..=1)),
            ("moves", self.only_move.then_some(2..=u16::MAX)),
            ("part", parts),
        ];
        let mut all = self.conditions.clone();
        all.extend(
            named
                .into_iter()
                .filter_map(|(name, numbers)| Some(Condition::new(Term::named(name), numbers?))),
        );
        all.sort_by_key(|condition| condition.term);
        all
    }

    /// Which positions it takes, in words: "table 7-6, with mills at least 1".
    pub fn in_words(&self) -> String {
        let list = |words: Vec<String>, joint| words.join(joint);
        let tables = list(self.tables.iter().map(ToString::to_string).collect(), ", ");
        let mut words = vec![match (self.tables.len(), self.moving) {
            (1, _) => format!("table {tables}"),
            (2.., _) => format!("the tables {tables}"),
            (_, Some(true)) => "the moving phase".into(),
            (_, Some(false)) => "the placing phase".into(),
            (_, None) => "both phases".into(),
        }];
        let outcomes = list(self.outcomes.iter().map(ToString::to_string).collect(), " or ");
        words.extend((!outcomes.is_empty()).then(|| format!("with the outcome {outcomes}")));
        words.extend(self.all_conditions().iter().map(|condition| format!("with {condition}")));
        words.extend(
            self.pattern.iter().map(|pattern| format!("with {pattern} in some orientation")),
        );
        words.join(", ")
    }
}

/// A fixed share of all classes, for training or for testing. No class is in two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// Eight tenths.
    Train,
    /// One tenth.
    Validation,
    /// Another.
    Test,
}
