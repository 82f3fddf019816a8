use std::path::Path;

use morris_db::{Metric, Tablebase};

use crate::failure::Result;
use crate::show;

/// Prints the checksum in each header. `verify` checks that the values match it.
pub fn run(folder: &Path) -> Result {
    let tables = Tablebase::open(folder)?;
    for metric in [Metric::Outcome, Metric::Distance, Metric::ToCapture] {
        for table in tables.rules().tables() {
            if let Some(summary) = tables.summary_in(table, metric)? {
                let (checksum, extension) = (summary.checksum(), metric.extension());
                show::print(format_args!("{checksum:016x}  {table}.{extension}"))?;
            }
        }
    }
    Ok(())
}
