//! What a pack leaves out. Each choice trades bytes against the time of a search.

use std::collections::BTreeMap;

use morris_board::{Material, Rules};
use morris_db::format::pack::{PackFile, Share};

use super::source::Source;

/// Placing tables are left out when both hands together hold so many stones. The first four are
/// most of the game; the others are small, but so is their search.
const HANDS_LEFT_OUT: [u8; 6] = [1, 2, 3, 4, 6, 7];

/// Gives each table its share. One that takes under `least_bytes` in the folder is stored whole:
/// that costs next to nothing, and ends many a search early.
pub fn choose(sources: &mut [Source], rules: Rules, least_bytes: u64) {
    let sizes = BTreeMap::from_iter(sources.iter().map(|s| (s.table, (s.stored_bytes(), s.table))));
    for source in sources.iter_mut().filter(|source| source.stored_bytes() >= least_bytes) {
        let table = source.table;
        let wanted = if !table.is_moving() {
            HANDS_LEFT_OUT
                .contains(&(table.mover_hand + table.opponent_hand))
                .then_some(Share::Nothing)
        } else if table == table.swapped() {
            Some(Share::Half)
        } else {
            // The larger of a pair goes, and so its partner stays.
            sizes
                .get(&table.swapped())
                .filter(|&&other| other < sizes[&table])
                .map(|_| Share::Nothing)
        };
        source.share =
            wanted.filter(|share| share.suffices(table, rules, Share::All)).unwrap_or(Share::All);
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
