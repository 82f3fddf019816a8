//! The plain solver: Gasser's queue and counters, over the ordinary move generator.
//!
//! It is slow, needs some 200 bytes a position, and is short enough to be seen to be right. The
//! tests hold the tile solver to it, and the benchmarks measure against it.

use std::collections::{BTreeMap, HashMap};

use morris_board::{Material, Outcome, PerfectHash, Plies, Position, Rules, Value};

/// Solved tables, in memory.
pub struct PlainSolver {
    rules: Rules,
    /// The values of each table, by the index of its [`PerfectHash`].
    tables: HashMap<Material, Vec<Value>>,
}

/// A position of the tables being solved.
#[derive(Clone, Default)]
struct Node {
    value: Option<Value>,
    /// Its moves that are not yet known to lose.
    open_moves: u32,
    /// The nodes with a move to this one, once for each such move.
    parents: Vec<u32>,
}

fn hash(material: Material) -> PerfectHash {
    PerfectHash::new(material).expect("a side has at most twelve stones")
}

fn index(position: &Position) -> usize {
    hash(position.material()).index(position).expect("it is the position's own hash") as usize
}

impl PlainSolver {
    /// A solver that has solved nothing yet.
    pub fn new(rules: Rules) -> PlainSolver {
        PlainSolver { rules, tables: HashMap::new() }
    }

    /// The value of every class of a table, by its index. Solves whatever it needs first.
    ///
    /// # Panics
    /// If a side has more than twelve stones.
    pub fn table(&mut self, material: Material) -> &[Value] {
        if !self.tables.contains_key(&material) {
            let leads_to =
                |from: Material, to| from.transitions(self.rules).any(|next| next.to == to);
            let partner = material.swapped();
            let mut unit = vec![material];
            if partner != material && leads_to(material, partner) && leads_to(partner, material) {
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

    /// Solves tables whose moves lead only to each other and to solved tables.
    fn solve(&mut self, unit: &[Material]) {
        let sizes: Vec<usize> = unit.iter().map(|&table| hash(table).classes() as usize).collect();
        let mut nodes = vec![Node::default(); sizes.iter().sum()];
        // By distance: the nodes that have a move to a position which ends after that many plies.
        let mut queue: BTreeMap<Plies, Vec<u32>> = BTreeMap::new();
        let mut blocked = Vec::new();

        let positions =
            unit.iter().flat_map(|&table| (0..).map_while(move |i| hash(table).position(i)));
        for (node, position) in positions.enumerate() {
            position.for_each_move(self.rules, |turn| {
                nodes[node].open_moves += 1;
                let next = position.after(turn);
                match unit.iter().position(|&table| table == next.material()) {
                    Some(table) => nodes[table * sizes[0] + index(&next)].parents.push(node as u32),
                    None => {
                        if let Some(plies) = self.tables[&next.material()][index(&next)].plies() {
                            queue.entry(plies).or_default().push(node as u32);
                        }
                    }
                }
            });
            if nodes[node].open_moves == 0 && position.ending(self.rules) == Some(Outcome::Loss) {
                blocked.push(node);
            }
        }
        for node in blocked {
            nodes[node].value = Some(Value::LOST);
            queue.entry(Plies(0)).or_default().append(&mut nodes[node].parents);
        }

        // The first lost successor gives the fastest win, and the last won one the slowest loss.
        while let Some((plies, parents)) = queue.pop_first() {
            let value = Value::after(plies).before_move();
            for parent in parents {
                let node = &mut nodes[parent as usize];
                node.open_moves -= 1;
                if node.value.is_none() && (value.outcome() == Outcome::Win || node.open_moves == 0)
                {
                    node.value = Some(value);
                    queue.entry(Plies(plies.0 + 1)).or_default().append(&mut node.parents);
                }
            }
        }

        let mut values = nodes.into_iter().map(|node| node.value.unwrap_or(Value::DRAW));
        for (&table, size) in unit.iter().zip(sizes) {
            self.tables.insert(table, values.by_ref().take(size).collect());
        }
    }
}
