//! What a pack leaves out. Each choice trades bytes against the time of a search.

use std::collections::BTreeMap;

use morris_board::{Material, Rules};
use morris_db::format::pack::{PackFile, Share};

use super::input::Input;

/// Placing tables are left out when both hands together hold so many stones. The first four are
/// most of the game; the others are small, but so is their search.
const HANDS_LEFT_OUT: [u8; 6] = [1, 2, 3, 4, 6, 7];

/// Gives each table its share. One that takes under `least_bytes` in the folder is stored whole:
/// that costs next to nothing, and ends many a search early.
pub fn choose(inputs: &mut [Input], rules: Rules, least_bytes: u64) {
    // The table itself breaks a tie.
    let size = |input: &Input| (input.stored_bytes(), input.table);
    let sizes: BTreeMap<_, _> = inputs.iter().map(|input| (input.table, size(input))).collect();
    for input in inputs.iter_mut().filter(|input| input.stored_bytes() >= least_bytes) {
        let table = input.table;
        let hands = table.mover_hand + table.opponent_hand;
        let is_larger = sizes.get(&table.swapped()).is_some_and(|&other| other < sizes[&table]);
        let wanted = match hands {
            0 if table == table.swapped() => Share::Half,
            // The larger of a pair goes, and so its partner stays.
            0 if is_larger => Share::Nothing,
            _ if HANDS_LEFT_OUT.contains(&hands) => Share::Nothing,
            _ => Share::All,
        };
        if wanted.suffices(table, rules, Share::All) {
            input.share = wanted;
        }
    }
}

/// The stones in both hands of the placing tables that save most searching, for their bytes. With
/// these, no placing position is more than a ply from a stored one.
const HANDS_THAT_HELP: [u8; 4] = [1, 3, 6, 7];

/// Those of the tables that a pack has left out, the most helpful first.
pub fn helpful_tables(pack: &PackFile, rules: Rules) -> Vec<Material> {
    let mut helpful = Vec::new();
    for hands in HANDS_THAT_HELP {
        helpful.extend(rules.tables().into_iter().filter(|&table| {
            table.mover_hand + table.opponent_hand == hands
                && !table.counts_plies(rules)
                && pack.share(table) == Share::Nothing
        }));
    }
    helpful
}
