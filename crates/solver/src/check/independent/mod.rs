//! A second opinion on every stored value. It is written to be read in an evening.
//!
//! **The claim.** Each position's stored value is that of its best move, where a move's value is
//! the stored value of the position that it leads to. With distances, or under a limit, that proves
//! every value: along a winning line the plies fall with each move, so the line ends. With outcomes
//! alone, a cycle of positions could each claim a win because of the next.
//!
//! **The way.** `board.rs` has the board, typed in from a picture. `slabs.rs` copies a table into
//! an array with the classic index, and checks that it lists each position exactly once. `moves.rs`
//! makes every move of every position, and `score.rs` ranks their values. `counts.rs` counts them as
//! a report does. This file compares the results, table by table.
//!
//! **What it trusts.** It shares no move, mill, symmetry, counting or indexing code with the solver.
//! From the rest of morris it takes the switches of the rules, and `Tablebase::entries`, which lists
//! a table's positions with their values. Whatever that lists is what is proved. Three things rest
//! on the rest of morris:
//!
//! - that a lookup finds the entry that is listed, and under a limit heeds the counter;
//! - that the files of outcomes agree with the distances, which `verify` checks first;
//! - the marks and the counts of the reachable positions.
//!
//! It also trusts rayon, the compiler and the machine.

mod board;
mod counts;
mod moves;
mod score;
mod slabs;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use morris_board::{Material, Value};
use morris_db::{Metric, Tablebase};
use rayon::prelude::*;

use self::board::Board;
use self::counts::{Counted, Gasser};
use self::moves::{Moves, Scratch};
use self::slabs::{By, Slabs};
use super::failure::{Failure, MOST_NAMED};
use crate::Error;

/// What the independent check has gone through.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Independent {
    /// The values that were checked: outcomes, distances, or plies to the next capture.
    pub metric: Metric,
    /// The tables whose every position was recomputed.
    pub tables: BTreeSet<Material>,
    /// Their symmetry classes, as the check itself counts them.
    pub classes: u64,
    /// The tables that moves led to, and that were not recomputed themselves.
    pub trusted: BTreeSet<Material>,
    /// The value of the empty board for White, if its table is among those recomputed. If no table is
    /// trusted, those are then all that any game can reach.
    pub opening: Option<Value>,
    /// The height of each bar of Gasser's figure 11 that the check has counted, in percent.
    pub figure_11: BTreeMap<Material, f64>,
}

/// Checks some tables, and calls `starting` before each.
pub fn check(
    tables: &Tablebase,
    chosen: &[Material],
    metric: Metric,
    failures: &mut Vec<Failure>,
    mut starting: impl FnMut(Material),
) -> Result<Independent, Error> {
    let board = Board::new(tables.rules().switches());
    let gasser = Gasser::of(&board);
    let [white, black] = board.rules.hands;
    let empty_board = Material { mover: 0, opponent: 0, mover_hand: white, opponent_hand: black };
    let mut done = Independent {
        metric,
        tables: BTreeSet::new(),
        classes: 0,
        trusted: BTreeSet::new(),
        opening: None,
        figure_11: BTreeMap::new(),
    };
    let mut held = BTreeMap::new();
    // In this order, the two tables whose moves lead to a third come one after the other.
    let mut order = chosen.to_vec();
    order.sort_by_key(|table| (table.mover_hand, table.opponent_hand, table.mover, table.opponent));
    for table in order {
        starting(table);
        let needed = moves::successors(&board, table);
        held.retain(|other, _| needed.contains(other));
        for &next in &needed {
            if let Entry::Vacant(place) = held.entry(next) {
                place.insert(Slabs::read(tables, next, metric, By::Mover)?);
            }
        }
        let stored = Slabs::read(tables, table, metric, By::Opponent)?;
        if let Some(flaw) = stored.flaw() {
            failures.push(flaw);
        } else if let Some(flawed) = held.values().find(|slabs| slabs.flaw().is_some()) {
            // A flaw in another table is reported with that table, or else here.
            if !chosen.contains(&flawed.table) {
                failures.extend(flawed.flaw());
            }
        } else {
            failures.extend(wrong_values(&board, metric, &stored, &held));
            let counted = Counted::of(&stored, gasser.as_ref());
            failures.extend(wrong_counts(tables, metric, &stored, &counted)?);
            done.figure_11.extend(counted.gasser.map(|counts| (table, Gasser::bar(table, counts))));
            if table == empty_board {
                done.opening = Some(stored.score(0, 0).value(metric));
            }
        }
        done.tables.insert(table);
        done.classes += stored.classes;
        done.trusted.extend(needed);
    }
    done.trusted.retain(|table| !done.tables.contains(table));
    Ok(done)
}

/// The positions of a table whose stored value is not that of their best move.
fn wrong_values(
    board: &Board,
    metric: Metric,
    stored: &Slabs,
    next: &BTreeMap<Material, Slabs>,
) -> Vec<Failure> {
    let moves = Moves::new(board, metric, stored, next);
    let wrong_in_slab = |scratch: &mut Scratch, (slab, &opponent): (usize, &u32)| {
        let right = moves.best_values(opponent, scratch);
        let mut wrong = Vec::new();
        for ((found, &right), &set) in stored.slab(slab).zip(right).zip(&stored.sets) {
            if found != right && wrong.len() < MOST_NAMED {
                wrong.push(Failure::Value {
                    position: stored.position(opponent, set),
                    metric,
                    stored: found.value(metric),
                    expected: right.value(metric),
                });
            }
        }
        wrong
    };
    let slabs = stored.fixed.par_iter().enumerate();
    slabs.map_init(Scratch::default, wrong_in_slab).flatten_iter().take_any(MOST_NAMED).collect()
}

/// What is wrong with the headers that a report reads: that with the table's plies, and that of its
/// outcomes.
fn wrong_counts(
    tables: &Tablebase,
    metric: Metric,
    stored: &Slabs,
    counted: &Counted,
) -> Result<Option<Failure>, Error> {
    let table = stored.table;
    let headers =
        [tables.folder().summary(table)?, tables.folder().summary_in(table, Metric::Outcome)?];
    let fault =
        headers.iter().flatten().find_map(|header| counted.fault_in(header, stored, metric));
    Ok(fault.map(|what| Failure::Counts { table, what }))
}
