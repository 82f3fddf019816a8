pub mod analyze;
pub mod checksums;
pub mod find;
pub mod pack;
pub mod play;
pub mod probe;
pub mod prove;
pub mod report;
pub mod solve;
pub mod uci;
pub mod verify;

use morris_board::Material;
use morris_db::{Metric, Tablebase};

use crate::failure::{Cause, Failure, Result};
use crate::hints;

/// Refuses a folder with outcomes alone, where a winning move need not make progress.
pub fn require_distances(tables: &Tablebase) -> Result {
    if tables.rules().draw_after().is_some()
        || tables
            .rules()
            .tables()
            .into_iter()
            .any(|table: Material| tables.has(table, Metric::Distance))
    {
        return Ok(());
    }
    Err(Failure::new(
        Cause::MissingTable,
        "perfect play needs distances, from `solve --distance`, and the tables have none",
    )
    .hint(hints::adds(tables, Metric::Distance)))
}
