//! What a solve is asked for.

use std::collections::BTreeSet;

use morris_board::{Material, Rules};
use morris_db::{Metric, Stop};

use crate::{Error, VectorPath, plan};

/// The most stones on the board in a table that [`SolveOptions::keep_opening`] keeps.
const OPENING_STONES: u8 = 6;

/// What to solve, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The game.
    pub rules: Rules,
    /// [`Metric::Distance`] builds both kinds of file. Under a limit it is refused, and the plies
    /// to the next capture are always built.
    pub metric: Metric,
    /// Leave out the tables with stones in hand.
    pub only_moving: bool,
    /// Build only this table, its partner and what they need.
    pub up_to: Option<Material>,
    /// Replace each table with over six stones on the board by its counts, once nothing needs it.
    /// Tables that another kind of solve has made are kept.
    pub keep_opening: bool,
    /// Also find the positions that legal play reaches. It needs every table to be kept.
    pub reachable: bool,
    /// The number of threads, if not one for each processor.
    pub threads: Option<usize>,
    /// Solve even on a file system without locks, where nothing keeps a second solve out.
    pub may_go_unlocked: bool,
    /// The vector instructions to use.
    pub vector_path: VectorPath,
    /// Ends the solve early. The tables that are finished by then are kept.
    pub stop: Stop,
}

impl SolveOptions {
    /// Every table of a game, for win, draw or loss.
    pub fn new(rules: Rules) -> SolveOptions {
        SolveOptions {
            rules,
            metric: Metric::Outcome,
            only_moving: false,
            up_to: None,
            keep_opening: false,
            reachable: false,
            threads: None,
            may_go_unlocked: false,
            vector_path: VectorPath::default(),
            stop: Stop::default(),
        }
    }

    /// The same options with the metric that the tables are solved in, unless they cannot be met.
    pub(super) fn checked(mut self) -> Result<SolveOptions, Error> {
        match self.metric {
            Metric::Distance if self.rules.has_limit() => return Err(Error::DistanceWithLimit),
            Metric::ToCapture if !self.rules.has_limit() => return Err(Error::NoLimit),
            Metric::Distance => {}
            _ => self.metric = Metric::Outcome,
        }
        if self.reachable && self.keep_opening {
            return Err(Error::ReachableWithoutTables);
        }
        Ok(self)
    }

    pub(super) fn tables(&self) -> Result<BTreeSet<Material>, Error> {
        plan::chosen_tables(self.rules, self.only_moving, self.up_to)
    }

    pub(super) fn keeps(&self, table: Material) -> bool {
        !self.keep_opening || table.on_board() <= OPENING_STONES
    }

    /// The metrics in which a table is written, in order.
    pub(super) fn metrics(&self, table: Material) -> impl Iterator<Item = Metric> {
        let with_outcomes = self.metric == Metric::Distance && self.keeps(table);
        let to_capture = table.counts_plies(self.rules).then_some(Metric::ToCapture);
        with_outcomes.then_some(Metric::Outcome).into_iter().chain([self.metric]).chain(to_capture)
    }
}
