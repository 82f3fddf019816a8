//! The plain solver: Gasser's queue and counters, over the ordinary move generator.
//!
//! It is slow, needs 12 bytes for each move, and is short enough to be seen to be right. The
//! tests hold the tile solver to it, and the benchmarks measure against it.

use std::collections::{BTreeMap, HashMap};

use morris_board::{Material, Outcome, PerfectHash, Plies, Position, Rules, Value};

/// Solved tables, in memory.
pub struct PlainSolver {
    rules: Rules,
    /// The values of each table, by the index of its [`PerfectHash`].
    tables: HashMap<Material, Vec<Value>>,
    /// Under a limit, the outcomes of each table by the counter and then by the index.
    counted: HashMap<Material, Vec<Vec<Outcome>>>,
}

/// The moves of some tables whose positions are numbered one after another, as *nodes*.
struct Graph {
    /// Each move from one node to another, as the later node and then the earlier.
    moves: Vec<(u32, u32)>,
    /// For each node, the value of its best move into any other table, or of a finished game.
    exits: Vec<Option<Value>>,
}

/// A table that moves lead to.
struct Successor<'a> {
    table: Material,
    hash: PerfectHash,
    /// Its values, unless it is being solved itself.
    solved: Option<&'a [Value]>,
    /// If it is, the node of its first class.
    first_node: u64,
}

impl PlainSolver {
    fn hash(&self, material: Material) -> PerfectHash {
        PerfectHash::under(material, self.rules).expect("the stones fit the board")
    }

    /// A solver that has solved nothing yet.
    pub fn new(rules: Rules) -> PlainSolver {
        PlainSolver { rules, tables: HashMap::new(), counted: HashMap::new() }
    }

    /// The value of every class of a table, by its index. Solves whatever it needs first. Under a
    /// limit, these are the outcomes on a fresh counter.
    ///
    /// # Panics
    /// If a side has more than twelve stones.
    pub fn table(&mut self, material: Material) -> &[Value] {
        if !self.tables.contains_key(&material) {
            let leads_to =
                |from: Material, to| from.transitions(self.rules).any(|next| next.to == to);
            let partner = material.swapped();
            let mut unit = vec![material];
            if partner != material
                && leads_to(material, partner)
                && (leads_to(partner, material) || self.rules.has_limit())
            {
                unit.push(partner);
            }
            let rules = self.rules;
            for next in unit.iter().flat_map(|table| table.transitions(rules)) {
                if !unit.contains(&next.to) {
                    self.table(next.to);
                }
            }
            self.solve(&unit);
        }
        &self.tables[&material]
    }

    /// Under a limit, the outcomes of a table for each counter from 0 to the limit.
    ///
    /// # Panics
    /// If a side has more than twelve stones, or the rules have no limit.
    pub fn by_counter(&mut self, material: Material) -> &[Vec<Outcome>] {
        self.table(material);
        &self.counted[&material]
    }

    /// Solves tables whose moves lead only to each other and to solved tables.
    fn solve(&mut self, unit: &[Material]) {
        let graph = self.graph(unit);
        let (values, by_counter) = match unit[0].limit(self.rules) {
            None => (retrograde(graph), Vec::new()),
            Some(limit) => {
                let by_counter = count_down(&graph, limit);
                (by_counter[0].iter().map(|&outcome| outcome.into()).collect(), by_counter)
            }
        };
        let mut nodes = 0..0;
        for &table in unit {
            nodes = nodes.end..nodes.end + self.hash(table).classes() as usize;
            self.tables.insert(table, values[nodes.clone()].to_vec());
            self.counted
                .insert(table, by_counter.iter().map(|all| all[nodes.clone()].to_vec()).collect());
        }
    }

    fn graph(&self, unit: &[Material]) -> Graph {
        let mut graph = Graph { moves: Vec::new(), exits: Vec::new() };
        for &table in unit {
            let successors: Vec<Successor> =
                table.transitions(self.rules).map(|next| self.successor(unit, next.to)).collect();
            for position in self.hash(table).positions_from(0) {
                self.add_node(&mut graph, &position, &successors);
            }
        }
        graph
    }

    fn successor(&self, unit: &[Material], table: Material) -> Successor<'_> {
        Successor {
            table,
            hash: self.hash(table),
            solved: if unit.contains(&table) { None } else { Some(&self.tables[&table]) },
            first_node: if table == unit[0] { 0 } else { self.hash(unit[0]).classes() },
        }
    }

    fn add_node(&self, graph: &mut Graph, position: &Position, successors: &[Successor]) {
        let node = graph.exits.len() as u32;
        let mut exit = None;
        let mut can_move = false;
        position.for_each_move(self.rules, |turn| {
            can_move = true;
            let next = position.after(self.rules, turn);
            let to = successors.iter().find(|to| to.table == next.material());
            let to = to.expect("every move is one of the table's transitions");
            let index = to.hash.index(&next).expect("it is the position's own table");
            match to.solved {
                Some(values) => exit = exit.max(Some(values[index as usize].before_move())),
                None => graph.moves.push(((to.first_node + index) as u32, node)),
            }
        });
        graph.exits.push(if can_move { exit } else { Some(self.ending(position.material())) });
    }

    /// The value of a position of a table that has no move.
    fn ending(&self, table: Material) -> Value {
        match table.without_a_move(self.rules) {
            _ if table.is_lost() => Value::LOST,
            Outcome::Draw => Value::DRAW,
            outcome => Value::after(Plies((outcome == Outcome::Win).into())),
        }
    }
}

/// The outcome of each node for each counter. With the counter as part of the position no move
/// leads back, so each counter follows from the next, and the last is a draw.
fn count_down(graph: &Graph, limit: u8) -> Vec<Vec<Outcome>> {
    let mut by_counter = vec![vec![Outcome::Draw; graph.exits.len()]];
    for _ in 0..limit {
        let mut outcomes: Vec<_> =
            graph.exits.iter().map(|exit| exit.map_or(Outcome::Loss, Value::outcome)).collect();
        for &(node, parent) in &graph.moves {
            let outcome = &mut outcomes[parent as usize];
            *outcome = by_counter[0][node as usize].reversed().max(*outcome);
        }
        by_counter.insert(0, outcomes);
    }
    by_counter
}

/// The value of each node.
fn retrograde(Graph { moves, exits }: Graph) -> Vec<Value> {
    // The moves of each node that are not yet known to lose. Its exits count as one.
    let mut open_moves: Vec<_> = exits.iter().map(|exit| u8::from(exit.is_some())).collect();
    // The nodes with a move to node `n` are `parents[starts[n]..starts[n + 1]]`.
    let mut starts = vec![0u32; exits.len() + 1];
    let mut parents = vec![0; moves.len()];
    for &(node, parent) in &moves {
        open_moves[parent as usize] += 1;
        starts[node as usize] += 1;
    }
    for node in 1..starts.len() {
        starts[node] += starts[node - 1];
    }
    for (node, parent) in moves {
        starts[node as usize] -= 1;
        parents[starts[node as usize] as usize] = parent;
    }

    // By distance: the nodes that have a move which ends the game after that many plies.
    let mut queue: BTreeMap<Plies, Vec<u32>> = BTreeMap::new();
    for (node, exit) in (0..).zip(&exits) {
        if let Some(plies) = exit.and_then(Value::plies) {
            queue.entry(plies).or_default().push(node);
        }
    }
    // The first winning move gives the fastest win, and the last losing one the slowest loss.
    let mut values = vec![Value::DRAW; exits.len()];
    while let Some((plies, nodes)) = queue.pop_first() {
        let value = Value::after(plies);
        let mut next = Vec::new();
        for node in nodes.into_iter().map(|node| node as usize) {
            if open_moves[node] > 0 {
                let wins = value.outcome() == Outcome::Win;
                open_moves[node] = if wins { 0 } else { open_moves[node] - 1 };
                if open_moves[node] == 0 {
                    values[node] = value;
                    next.extend(&parents[starts[node] as usize..starts[node + 1] as usize]);
                }
            }
        }
        if !next.is_empty() {
            queue.entry(Plies(plies.0 + 1)).or_default().append(&mut next);
        }
    }
    values
}
