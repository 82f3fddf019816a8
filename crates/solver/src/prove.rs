//! The value of the opening by Gasser's method: an alpha-beta search of the placing phase, down to
//! the moving tables. It uses the ordinary move generator and reads no placing table.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use morris_board::{CountedPosition, Material, Move, Outcome, PerfectHash, Position, Rules};
use morris_db::{Metric, Tablebase, promise};
use rayon::prelude::*;

use crate::Error;
use crate::parallel::with_threads;
use crate::transpositions::Transpositions;

/// How many nodes a thread searches between reports.
const REPORT_EVERY: u64 = 1 << 16;

/// What a search established, for the side to move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// The value of the position.
    pub outcome: Outcome,
    /// Each move that is distinct under the symmetries, with its outcome for the side that makes
    /// it, best first.
    pub moves: Vec<(Move, Outcome)>,
    /// The placing positions that were visited.
    pub nodes: u64,
    /// The values that were read from the moving tables.
    pub probes: u64,
}

impl Proof {
    /// A cache for [`Tablebase::open_with_cache`] that holds every block a proof reads.
    pub const CACHE: u64 = 2 << 30;

    /// Searches a position, and reports the number of nodes so far from time to time.
    ///
    /// # Errors
    /// [`Error::CyclicOpening`] for Lasker Morris, or if a moving table is missing or damaged.
    pub fn search(
        tables: &Tablebase,
        position: &Position,
        threads: Option<usize>,
        report: impl Fn(u64) + Sync,
    ) -> Result<Proof, Error> {
        Proof::search_counted(tables, &(*position).into(), threads, report)
    }

    /// [`Proof::search`], given the counter.
    ///
    /// # Errors
    /// As [`Proof::search`].
    pub fn search_counted(
        tables: &Tablebase,
        start: &CountedPosition,
        threads: Option<usize>,
        report: impl Fn(u64) + Sync,
    ) -> Result<Proof, Error> {
        let (rules, position) = (tables.rules(), &start.position);
        check_searchable(tables, position)?;
        let mut moves =
            if start.is_out_of_plies(rules) { Vec::new() } else { position.moves(rules) };
        let mut seen = std::collections::HashSet::new();
        moves.retain(|&turn| seen.insert(position.after(turn).canonical()));

        let known = Transpositions::for_plies(position.material().mover_hand * 2);
        let (nodes, probes) = (AtomicU64::new(0), AtomicU64::new(0));
        // Two yes-or-no questions for each move cut off far more than one three-valued search.
        let questions =
            moves.iter().flat_map(|&turn| [(turn, Outcome::Draw), (turn, Outcome::Win)]);
        let questions: Vec<_> = questions.collect();
        let answer = |&(turn, goal): &(Move, Outcome)| {
            let report = |more| report(nodes.fetch_add(more, Relaxed) + more);
            let mut search = Search {
                tables,
                rules,
                known: &known,
                report: &report,
                stack: Vec::new(),
                nodes: 0,
                probes: 0,
            };
            let reached = search.reaches(&start.after(rules, turn), goal)?;
            report(search.nodes % REPORT_EVERY);
            probes.fetch_add(search.probes, Relaxed);
            Ok(reached)
        };
        let answers: Vec<bool> =
            with_threads(threads, || questions.par_iter().with_max_len(1).map(answer).collect())?;

        let outcomes = answers.chunks(2).map(|reply| match reply {
            [_, true] => Outcome::Loss,
            [true, _] => Outcome::Draw,
            _ => Outcome::Win,
        });
        let mut moves: Vec<_> = moves.into_iter().zip(outcomes).collect();
        moves.sort_by_key(|&(turn, outcome)| (outcome.reversed(), turn.to_string()));
        let ending = position.ending(rules).filter(|_| !start.is_out_of_plies(rules));
        let outcome = moves.first().map(|best| best.1).or(ending).unwrap_or(Outcome::Draw);
        Ok(Proof { outcome, moves, nodes: nodes.into_inner(), probes: probes.into_inner() })
    }

    /// Whether the placing tables give the same outcomes; `None` if the folder lacks them.
    ///
    /// # Errors
    /// If one of them is damaged.
    pub fn agrees_with(
        &self,
        tables: &Tablebase,
        position: &Position,
    ) -> Result<Option<bool>, Error> {
        let after =
            self.moves.iter().map(|&(turn, outcome)| (position.after(turn), outcome.reversed()));
        let mut agrees = None;
        for (position, outcome) in after.chain([(*position, self.outcome)]) {
            match tables.outcome(&position) {
                Err(morris_db::Error::Missing { .. }) => {}
                Ok(_) if position.material().is_moving() || position.material().is_lost() => {}
                stored => agrees = Some(agrees.unwrap_or(true) & (stored? == outcome)),
            }
        }
        Ok(agrees)
    }
}

/// Refuses now what would stop the search minutes later.
fn check_searchable(tables: &Tablebase, position: &Position) -> Result<(), Error> {
    let rules = tables.rules();
    if rules.moves_while_placing() {
        return Err(Error::CyclicOpening { rules });
    }
    if let Some(error) = tables.outcome(position).err().filter(morris_db::Error::is_bad_position) {
        return Err(error.into());
    }
    let next = position.moves(rules).into_iter().map(|turn| position.after(turn).material());
    let next: std::collections::BTreeSet<Material> = next.collect();
    let needed = next.into_iter().flat_map(|material| material.reachable(rules));
    let mut needed = needed.filter(|table| table.is_moving());
    Ok(needed.try_for_each(|table| tables.require(table, Metric::Outcome))?)
}

/// One thread's search.
struct Search<'a> {
    tables: &'a Tablebase,
    rules: Rules,
    known: &'a Transpositions,
    report: &'a dyn Fn(u64),
    /// The successors of every position on the current line, each with its [`promise`].
    stack: Vec<(i32, CountedPosition)>,
    nodes: u64,
    probes: u64,
}

impl Search<'_> {
    /// Whether the side to move can force `goal`, a draw or a win, or better.
    fn reaches(&mut self, counted: &CountedPosition, goal: Outcome) -> Result<bool, Error> {
        let (position, material) = (&counted.position, counted.position.material());
        if counted.is_out_of_plies(self.rules) {
            return Ok(goal == Outcome::Draw);
        }
        let hash =
            PerfectHash::new(material).filter(|_| !material.is_moving() && !material.is_lost());
        let Some(class) = hash.and_then(|hash| hash.index(position)) else {
            self.probes += u64::from(!material.is_lost());
            let outcome = match counted.counter {
                0 => self.tables.outcome(position)?,
                _ => self.tables.evaluate(counted)?.outcome,
            };
            return Ok(outcome >= goal);
        };
        self.nodes += 1;
        if self.nodes.is_multiple_of(REPORT_EVERY) {
            (self.report)(REPORT_EVERY);
        }
        if let Some(reached) = self.known.get(material, class, goal) {
            return Ok(reached);
        }

        let first = self.stack.len();
        position.for_each_move(self.rules, |turn| {
            let next = counted.after(self.rules, turn);
            self.stack.push((promise(&next.position, self.rules), next));
        });
        self.stack[first..].sort_unstable_by_key(|&(promise, _)| -promise);
        // To draw, keep the opponent from winning; to win, keep it from drawing.
        let denied = if goal == Outcome::Draw { Outcome::Win } else { Outcome::Draw };
        let mut reached = false;
        for index in first..self.stack.len() {
            let next = self.stack[index].1;
            if !self.reaches(&next, denied)? {
                reached = true;
                break;
            }
        }
        self.stack.truncate(first);
        self.known.set(material, class, goal, reached);
        Ok(reached)
    }
}
