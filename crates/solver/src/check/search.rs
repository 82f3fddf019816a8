//! The search behind a [`Proof`](crate::Proof): yes-or-no questions, down to the moving tables.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};
use morris_board::guess::promise;
use morris_board::{Material, Move, Outcome, Position, Rules};
use morris_db::{Metric, Tablebase, parallel};

use super::transpositions::{Question, Transpositions};
use crate::Error;

/// How many nodes a thread searches between reports.
const REPORT_EVERY: u64 = 1 << 16;
/// A node with this many stones in hand has enough below it to share with idle threads.
const SHARED_FROM: u8 = 11;

/// What the threads of a search have in common.
pub(crate) struct Prover<'a> {
    pub tables: &'a Tablebase,
    /// If there are any, only these tables and their partners are read.
    pub only: &'a [Material],
    pub known: Transpositions,
    pub level: Level,
    pub report: &'a (dyn Fn(u64) + Sync),
    pub nodes: AtomicU64,
    pub probes: AtomicU64,
}

impl Prover<'_> {
    /// Whether the tables that may be read can tell anything about positions with these stones.
    fn may_read(&self, material: Material) -> bool {
        let own = material.mover_total();
        let other = material.opponent_total();
        let leads_to = |table: Material| {
            if material.is_moving() {
                material == table
            } else {
                own >= table.mover && other >= table.opponent
            }
        };
        self.only.is_empty()
            || material.is_lost()
            || self.only.iter().any(|&table| leads_to(table) || leads_to(table.swapped()))
    }

    /// Whether any of some positions fails to reach a goal. Idle threads share them.
    fn any_fails(&self, nodes: &[Node], goal: Outcome) -> Result<bool, Error> {
        // The first that does ends the loop as an error does, with none to report.
        let searched = parallel::try_map(nodes, |node| match self.reaches(&node.position, goal) {
            Ok(true) => Ok(()),
            Ok(false) => Err(None),
            Err(error) => Err(Some(error)),
        });
        match searched {
            Ok(_) => Ok(false),
            Err(None) => Ok(true),
            Err(Some(error)) => Err(error),
        }
    }

    /// Whether the side to move can force `goal`, a draw or a win, or better.
    pub fn reaches(&self, position: &Position, goal: Outcome) -> Result<bool, Error> {
        let mut search = Search {
            prover: self,
            rules: self.tables.rules(),
            moves: Vec::new(),
            stack: Vec::new(),
            nodes: 0,
            probes: 0,
        };
        let reached = search.reaches(&search.node(*position, goal), goal);
        search.report();
        reached
    }
}

#[derive(Clone, Copy)]
struct Node {
    position: Position,
    /// None where the search ends.
    question: Option<Question>,
    promise: i32,
}

/// One thread's search.
struct Search<'a> {
    prover: &'a Prover<'a>,
    rules: Rules,
    moves: Vec<Move>,
    /// The successors of every position on the current line.
    stack: Vec<Node>,
    /// Since the last report.
    nodes: u64,
    probes: u64,
}

impl Search<'_> {
    #[inline(always)]
    fn node(&self, position: Position, goal: Outcome) -> Node {
        let material = position.material();
        let ends = material.is_moving()
            || material.is_lost()
            || position.is_out_of_plies(self.rules)
            || !self.prover.may_read(material);
        let question = (!ends).then(|| Question::new(&position, goal));
        if let Some(question) = question {
            self.prover.known.prefetch(question);
        }
        // This is not always needed, but it fills the wait for memory.
        Node { position, question, promise: promise(&position, self.rules) }
    }

    /// Pushes the successors of a position. They are the bulk of the work, and count many bits, so this
    /// is compiled for the processor.
    fn expand(&mut self, position: &Position, goal: Outcome) {
        self.moves.clear();
        position.for_each_move(self.rules, |turn| self.moves.push(turn));
        dispatch!(self.prover.level, _ => {
            for &turn in &self.moves {
                self.stack.push(self.node(position.after(self.rules, turn), goal));
            }
        });
    }

    fn reaches(&mut self, node: &Node, goal: Outcome) -> Result<bool, Error> {
        let position = &node.position;
        let known = &self.prover.known;
        let Some(question) = node.question else { return self.probe(position, goal) };
        self.nodes += 1;
        if self.nodes == REPORT_EVERY {
            self.report();
        }
        if let Some(reached) = known.get(question) {
            return Ok(reached);
        }

        // To draw, keep the opponent from winning; to win, keep it from drawing.
        let denied = if goal == Outcome::Draw { Outcome::Win } else { Outcome::Draw };
        let first = self.stack.len();
        self.expand(position, denied);
        let material = position.material();
        let is_shared = material.mover_hand + material.opponent_hand >= SHARED_FROM;
        let reached = self.is_known_to_deny(first) || self.denies(first, denied, is_shared)?;
        self.stack.truncate(first);
        known.set(question, reached);
        Ok(reached)
    }

    /// Whether a successor is known to fail. If none is, those that are known to succeed are dropped.
    /// Asking before any is searched steers different lines into the same positions.
    fn is_known_to_deny(&mut self, first: usize) -> bool {
        let mut end = first;
        for index in first..self.stack.len() {
            let next = self.stack[index];
            match next.question.and_then(|question| self.prover.known.get(question)) {
                Some(false) => return true,
                Some(true) => {}
                None => {
                    self.stack[end] = next;
                    end += 1;
                }
            }
        }
        self.stack.truncate(end);
        false
    }

    /// Whether any successor from `first` on fails to reach `denied`.
    fn denies(&mut self, first: usize, denied: Outcome, is_shared: bool) -> Result<bool, Error> {
        self.stack[first..].sort_unstable_by_key(|next| -next.promise);
        for index in first..self.stack.len() {
            // If the most promising move does not do it, all will most likely have to be searched.
            if is_shared && index > first {
                return self.prover.any_fails(&self.stack[index..], denied);
            }
            if index == first + 1 && self.stack[index..].iter().all(|next| self.is_in_tables(next))
            {
                return self.tables_deny(index, denied);
            }
            let next = self.stack[index];
            if !self.reaches(&next, denied)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_in_tables(&self, node: &Node) -> bool {
        node.question.is_none()
            && !node.position.is_out_of_plies(self.rules)
            && self.prover.may_read(node.position.material())
    }

    /// The same for successors that are all in the tables, as a batch.
    fn tables_deny(&mut self, first: usize, denied: Outcome) -> Result<bool, Error> {
        let positions = self.stack[first..].iter().map(|next| next.position);
        let values = self.prover.tables.values_in(positions.clone(), Metric::Outcome);
        for (position, value) in positions.zip(values) {
            self.probes += u64::from(!position.material().is_lost());
            if value?.outcome() < denied {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn probe(&mut self, position: &Position, goal: Outcome) -> Result<bool, Error> {
        if position.is_out_of_plies(self.rules) {
            return Ok(goal == Outcome::Draw);
        }
        if !self.prover.may_read(position.material()) {
            // What is not known counts against the side that is to be shown to draw.
            return Ok(goal == Outcome::Win);
        }
        self.probes += u64::from(!position.material().is_lost());
        Ok(self.prover.tables.outcome(position)? >= goal)
    }

    fn report(&mut self) {
        let prover = self.prover;
        let nodes = std::mem::take(&mut self.nodes);
        prover.probes.fetch_add(std::mem::take(&mut self.probes), Relaxed);
        (prover.report)(prover.nodes.fetch_add(nodes, Relaxed) + nodes);
    }
}
