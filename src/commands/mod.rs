pub mod analyze;
pub mod checksums;
pub mod find;
pub mod pack;
pub mod play;
pub mod probe;
pub mod prove;
pub mod report;
pub mod site;
pub mod solve;
pub mod uci;
pub mod verify;

use std::path::Path;

use morris_db::{Metric, Player, Tablebase};

use crate::failure::{Cause, Failure, Result};
use crate::hints;

/// Opens the tables, unless they have outcomes alone, where a winning move need not make progress.
pub fn open_for_play(folder: &Path) -> Result<Tablebase> {
    let tables = Tablebase::open(folder)?;
    if Player::can_play(&tables) {
        return Ok(tables);
    }
    let message = "perfect play needs distances, from `solve --distance`, and the tables have none";
    Err(Failure::new(Cause::MissingTable, message).hint(hints::adds(&tables, Metric::Distance)))
}

/// The tables, with a cache for the largest table of distances, which the moves of a whole table
/// lead into. A scan that follows no moves passes the cache by.
fn open_for_queries(folder: &Path) -> Result<Tablebase> {
    const CACHE: u64 = 768 << 20;
    let cache = morris_solver::free_memory().map_or(CACHE, |free| CACHE.min(free / 8));
    Ok(Tablebase::open_with_cache(folder, cache)?)
}
