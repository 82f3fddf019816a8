//! The search for values in a game whose spent positions are draws.
//!
//! It keeps a graph of the positions that it has met. Where the graph ends, the tables' values stand
//! in, which flatter the winner. It then takes turns at two steps:
//!
//! 1. It follows best play: one best move of the winner, and every move of the loser. The graph grows
//!    as it goes, until each line has reached a value that is sure.
//! 2. If a position turns out to be worth less than was thought, it solves the graph again by
//!    retrograde analysis, and best play may then take another way.
//!
//! A draw in the graph is therefore a draw in the game. So is a win a win, once best play has been
//! followed to its end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use morris_board::{Outcome, Position, Value};

use super::reach::fewest_plies;
use crate::values::gather;
use crate::{Error, Metric, Tablebase};

/// Solving the graph again costs as much as one lookup for so many of its positions.
const SOLVED_PER_LOOKUP: usize = 16;

/// A position, with its counter at 0.
struct Node {
    position: Position,
    /// For the side to move. The winner can do no better.
    value: Value,
    /// Whether the winner can do that well.
    is_sure: bool,
    /// Its moves, once they have been looked up.
    moves: Option<Moves>,
    /// The nodes that have it among their moves.
    parents: Vec<usize>,
}

/// The moves of a node that keep its outcome in the tables.
struct Moves {
    /// The nodes that its slides and flights lead to.
    quiet: Vec<usize>,
    /// The value of its best capture or placement, after which no position is spent.
    exit: Option<Value>,
}

/// What came of following best play.
enum Walk {
    Confirmed,
    Refuted,
    OutOfLookups,
}

pub struct Search<'a> {
    tables: &'a Tablebase,
    metric: Metric,
    /// The spent positions that the tables do not call draws anyway, with their values there.
    threats: Vec<(Position, Value)>,
    nodes: Vec<Node>,
    by_position: HashMap<Position, usize>,
    /// How many more positions may be looked up.
    lookups: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        tables: &'a Tablebase,
        metric: Metric,
        spent: &[Position],
        lookups: usize,
    ) -> Result<Search<'a>, Error> {
        let values = gather::all(spent.iter().map(|position| tables.value_in(position, metric)))?;
        let mut threats: Vec<_> = spent.iter().copied().zip(values).collect();
        threats.retain(|&(_, value)| value != Value::DRAW);
        let mut search = Search {
            tables,
            metric,
            threats,
            nodes: Vec::new(),
            by_position: HashMap::new(),
            lookups,
        };
        for &position in spent {
            search.add(position, Value::DRAW);
        }
        Ok(search)
    }

    /// The value of a position that slides and flights can lead to, unless it cannot be proved. One
    /// position may use half of the lookups that are left, so that others still get some.
    pub fn value(&mut self, position: &Position) -> Result<Option<Value>, Error> {
        let root = self.node(position.with_counter(0))?;
        let plies_left = position.plies_left(self.tables.rules());
        let kept_lookups = self.lookups / 2;
        loop {
            let Node { value, is_sure, .. } = self.nodes[root];
            let is_too_long =
                value.to_capture().zip(plies_left).is_some_and(|(to, left)| to.0 > left);
            if value == Value::DRAW || is_too_long {
                return Ok(Some(Value::DRAW));
            }
            if is_sure {
                return Ok(Some(value));
            }
            if self.metric == Metric::Outcome {
                return self.draw_at_once(root);
            }
            match self.follow_best_play(root, kept_lookups)? {
                Walk::Confirmed => {}
                Walk::Refuted => self.solve(),
                Walk::OutOfLookups => return Ok(None),
            }
        }
    }

    /// Outcomes alone do not tell which moves make progress, so only the next move is looked at.
    fn draw_at_once(&mut self, node: usize) -> Result<Option<Value>, Error> {
        self.expand(node)?;
        Ok((self.best_of_moves(node) == Value::DRAW).then_some(Value::DRAW))
    }

    /// The node of a position, which is looked up if it is new.
    fn node(&mut self, position: Position) -> Result<usize, Error> {
        if let Some(&node) = self.by_position.get(&position) {
            return Ok(node);
        }
        let value = self.look_up(|tables, metric| tables.value_in(&position, metric))?;
        Ok(self.add(position, value))
    }

    /// A lookup counts even if its bytes are awaited, or one question could ask for any number.
    fn look_up(
        &mut self,
        ask: impl FnOnce(&Tablebase, Metric) -> Result<Value, Error>,
    ) -> Result<Value, Error> {
        self.lookups = self.lookups.saturating_sub(1);
        ask(self.tables, self.metric)
    }

    fn add(&mut self, position: Position, value: Value) -> usize {
        let is_sure = value == Value::DRAW || !self.may_meet_a_threat(&position, value);
        self.by_position.insert(position, self.nodes.len());
        self.nodes.push(Node { position, value, is_sure, moves: None, parents: Vec::new() });
        self.nodes.len() - 1
    }

    /// Whether the tables' best play from a position might lead to a spent one. In that play the
    /// winner stays the same, and the distance falls with every ply.
    fn may_meet_a_threat(&self, position: &Position, value: Value) -> bool {
        let rules = self.tables.rules();
        let may_meet = |(spent, its_value): &(Position, Value)| {
            let has_same_winner =
                (spent.turn() == position.turn()) == (its_value.outcome() == value.outcome());
            let is_in_reach = match value.distance().zip(its_value.distance()) {
                Some((ours, its)) => ours.0 >= its.0 + fewest_plies(position, spent, rules),
                None => position.ending(rules).is_none(),
            };
            has_same_winner && is_in_reach
        };
        self.threats.iter().any(may_meet)
    }

    /// Looks up the moves of a node, unless that has been done.
    fn expand(&mut self, node: usize) -> Result<(), Error> {
        if self.nodes[node].moves.is_some() {
            return Ok(());
        }
        let rules = self.tables.rules();
        let Node { position, value, .. } = self.nodes[node];
        let (exits, quiet): (Vec<_>, Vec<_>) =
            position.moves(rules).into_iter().partition(|turn| turn.restarts_counter());
        let exits =
            gather::all(exits.into_iter().map(|turn| {
                self.look_up(|tables, metric| tables.move_value(&position, turn, metric))
            }));
        let after = |turn| position.after(rules, turn).with_counter(0);
        let mut quiet = gather::all(quiet.into_iter().map(|turn| self.node(after(turn))))?;
        let exit = exits?.into_iter().filter(|exit| exit.outcome() == value.outcome()).max();
        // A move that the winner would not make cannot help it. One that draws may save the loser.
        if value.outcome() == Outcome::Win {
            quiet.retain(|&next| self.nodes[next].value.outcome() == Outcome::Loss);
        }
        for &next in &quiet {
            self.nodes[next].parents.push(node);
        }
        self.nodes[node].moves = Some(Moves { quiet, exit });
        Ok(())
    }

    /// What an expanded node is worth by its moves. A winner that has run out of them still draws.
    fn best_of_moves(&self, node: usize) -> Value {
        let Some(moves) = &self.nodes[node].moves else { return self.nodes[node].value };
        let quiet = moves.quiet.iter().map(|&next| self.nodes[next].value.before_move());
        quiet.chain(moves.exit).max().unwrap_or(Value::DRAW)
    }

    /// The nodes that best play leads to from an expanded one, unless their values are sure.
    fn unsure_successors(&self, node: usize) -> Vec<usize> {
        let Node { value, moves: Some(moves), .. } = &self.nodes[node] else { return Vec::new() };
        let is_unsure = |next: &usize| !self.nodes[*next].is_sure;
        let quiet = moves.quiet.iter().copied();
        if value.outcome() == Outcome::Loss {
            return quiet.filter(is_unsure).collect();
        }
        let best = quiet.filter(|&next| self.nodes[next].value.before_move() == *value);
        if moves.exit == Some(*value) || !best.clone().all(|next| is_unsure(&next)) {
            return Vec::new();
        }
        // One that has been expanded has had some of its work done.
        best.min_by_key(|&next| self.nodes[next].moves.is_none()).into_iter().collect()
    }

    /// Follows best play from a node, a ply at a time, while more than `kept_lookups` are left.
    fn follow_best_play(&mut self, root: usize, kept_lookups: usize) -> Result<Walk, Error> {
        let mut seen = HashSet::new();
        seen.insert(root);
        let mut ply = vec![root];
        while !ply.is_empty() {
            let expanded = gather::all(
                ply.iter()
                    .map_while(|&node| (self.lookups > kept_lookups).then(|| self.expand(node))),
            )?;
            if expanded.len() < ply.len() {
                return Ok(Walk::OutOfLookups);
            }
            if ply.iter().any(|&node| self.best_of_moves(node) != self.nodes[node].value) {
                return Ok(Walk::Refuted);
            }
            let successors = ply.iter().flat_map(|&node| self.unsure_successors(node));
            ply = successors.filter(|&next| seen.insert(next)).collect();
        }
        for node in seen {
            self.nodes[node].is_sure = true;
        }
        Ok(Walk::Confirmed)
    }

    /// Gives each expanded node its value in the graph, by retrograde analysis.
    fn solve(&mut self) {
        self.lookups = self.lookups.saturating_sub(1 + self.nodes.len() / SOLVED_PER_LOOKUP);
        // By distance: a node, and the value of one of its moves.
        let mut queue = BinaryHeap::new();
        // For each node, how many more of its moves must come up before its value is known. The
        // winner takes the first, which is the fastest, and the loser the last.
        let mut awaited = vec![0; self.nodes.len()];
        for (index, node) in self.nodes.iter_mut().enumerate() {
            let (moves, known) = match &node.moves {
                Some(moves) if !node.is_sure => (moves.quiet.len(), moves.exit),
                _ if node.parents.is_empty() => continue,
                _ => (0, Some(node.value)),
            };
            if node.value == Value::DRAW {
                continue;
            }
            let is_won = node.value.outcome() == Outcome::Win;
            awaited[index] = if is_won { 1 } else { moves + usize::from(known.is_some()) };
            queue.extend(known.map(|value| (Reverse(value.distance()), index, value)));
            node.value = Value::DRAW;
        }
        while let Some((_, index, value)) = queue.pop() {
            if awaited[index] == 0 {
                continue;
            }
            awaited[index] -= 1;
            if awaited[index] == 0 {
                self.nodes[index].value = value;
                let before = value.before_move();
                let unsure =
                    self.nodes[index].parents.iter().filter(|&&at| !self.nodes[at].is_sure);
                queue.extend(unsure.map(|&parent| (Reverse(before.distance()), parent, before)));
            }
        }
    }
}
