//! Which tables a solve builds, in what order, and when each is needed no more.

use std::collections::{BTreeMap, BTreeSet};

use morris_board::tiling::Layout;
use morris_board::{Material, Rules};

use crate::Error;

/// How many times a pass's work the sweeps of a table take, roughly. For progress only.
const SWEEP_COST: u64 = 5;

/// A game's tables, or the part of them that a partial solve builds.
pub(crate) fn chosen_tables(
    rules: Rules,
    only_moving: bool,
    up_to: Option<Material>,
) -> Result<BTreeSet<Material>, Error> {
    let mut tables = rules.tables();
    if let Some(table) = up_to {
        if !tables.contains(&table) {
            return Err(Error::NoSuchTable { table, rules });
        }
        tables = table.reachable(rules);
    }
    tables.retain(|table| table.is_moving() || !only_moving);
    Ok(tables)
}

/// Tables that are solved together: a pair that lead into each other, or a single one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    pub tables: Vec<Material>,
    /// Whether moves lead back into the unit, so that one pass is not enough.
    pub is_cyclic: bool,
}

impl Unit {
    pub fn of(table: Material, rules: Rules) -> Unit {
        let partner = table.swapped();
        let is_cyclic =
            table.may_move(rules) && partner.may_move(rules) && !table.fills_board(rules);
        let tables = BTreeSet::from([table, if is_cyclic { partner } else { table }]);
        // The side with more stones goes first: its wins decide more of the other's positions.
        Unit { tables: tables.into_iter().rev().collect(), is_cyclic }
    }

    /// The other tables that it reads.
    pub fn inputs(&self, rules: Rules) -> BTreeSet<Material> {
        let next =
            self.tables.iter().flat_map(|table| table.transitions(rules)).map(|next| next.to);
        next.filter(|next| !next.is_lost() && !self.tables.contains(next)).collect()
    }

    pub fn work(&self, rules: Rules) -> u64 {
        let tiles: usize = self.tables.iter().map(|&table| Layout::of(table, rules).tiles()).sum();
        tiles as u64 * if self.is_cyclic { SWEEP_COST } else { 1 }
    }
}

/// One step of a solve.
pub(crate) struct Stage {
    pub unit: Unit,
    /// The tables that no later stage reads.
    pub last_use_of: Vec<Material>,
}

/// The stages that build the `wanted` tables, and any inputs of theirs that are not at hand.
///
/// A table follows the one that its placements lead to wherever it can, while that is still in
/// memory. Otherwise the tables with the fewest stones left go first.
pub(crate) fn stages(
    rules: Rules,
    wanted: impl IntoIterator<Item = Material>,
    is_at_hand: impl Fn(Material) -> bool,
) -> Vec<Stage> {
    let mut waiting = BTreeMap::new();
    let mut found: Vec<Material> = wanted.into_iter().collect();
    while let Some(table) = found.pop() {
        let unit = Unit::of(table, rules);
        waiting.entry(order(unit.tables[0])).or_insert_with(|| {
            found.extend(unit.inputs(rules).into_iter().filter(|&input| !is_at_hand(input)));
            unit
        });
    }

    let key = |table| order(Unit::of(table, rules).tables[0]);
    let mut units: Vec<Unit> = Vec::new();
    loop {
        let is_waiting = |table: Material| waiting.contains_key(&key(table));
        let is_ready = |unit: &&Unit| !unit.inputs(rules).into_iter().any(is_waiting);
        let just_solved = units.last().into_iter().flat_map(|unit| &unit.tables);
        let followers = just_solved.filter_map(|&table| waiting.get(&key(before_placing(table)?)));
        let Some(next) = followers.chain(waiting.values()).find(is_ready) else { break };
        units.extend(waiting.remove(&key(next.tables[0])));
    }
    with_last_uses(rules, units)
}

/// A key that puts the tables with the fewest stones left first.
fn order(table: Material) -> impl Ord + Copy {
    let stones = table.mover_total() + table.opponent_total();
    let weaker = table.mover_total().min(table.opponent_total());
    (stones, weaker, table.mover_hand + table.opponent_hand, table)
}

fn with_last_uses(rules: Rules, units: Vec<Unit>) -> Vec<Stage> {
    let mut read_later = BTreeSet::new();
    let mut stages = Vec::new();
    for unit in units.into_iter().rev() {
        let used = unit.inputs(rules).into_iter().chain(unit.tables.iter().copied());
        let last_use_of = used.filter(|&table| read_later.insert(table)).collect();
        stages.push(Stage { unit, last_use_of });
    }
    stages.reverse();
    stages
}

/// The table from which a placement that takes nothing leads to `table`.
fn before_placing(table: Material) -> Option<Material> {
    let opponent = table.opponent.checked_sub(1)?;
    Some(Material { opponent, opponent_hand: table.opponent_hand + 1, ..table }.swapped())
}

#[cfg(test)]
mod tests {
    use morris_board::{DoubleMill, Variant};

    use super::*;

    #[test]
    fn every_table_is_built_once_after_its_inputs_and_before_their_last_use() {
        for &variant in Variant::ALL {
            for rules in DoubleMill::ALL.iter().map(|&d| Rules::new(variant).with_double_mill(d)) {
                let mut live = BTreeSet::new();
                let mut built = Vec::new();
                for stage in stages(rules, rules.tables(), |_| false) {
                    assert!(stage.unit.inputs(rules).is_subset(&live), "{:?}", stage.unit);
                    live.extend(stage.unit.tables.iter().copied());
                    built.extend(stage.unit.tables);
                    assert!(stage.last_use_of.iter().all(|table| live.remove(table)));
                }
                built.sort();
                assert_eq!(built, rules.tables().into_iter().collect::<Vec<_>>());
                assert!(live.is_empty());
            }
        }
    }
}
