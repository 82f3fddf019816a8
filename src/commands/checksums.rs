use std::path::Path;

use morris_db::Metric;
use morris_db::store::{Content, Folder};

use crate::failure::Result;
use crate::show;

/// Prints the checksum in each header. `verify` checks that the values match it.
pub fn run(folder: &Path) -> Result {
    let folder = Folder::open(folder)?;
    for metric in Metric::ALL {
        for table in folder.rules().tables() {
            if let Some(summary) = folder.find_summary(table, metric)? {
                let path = folder.file(table, metric, Content::Values);
                show::print(format_args!(
                    "{:016x}  {}",
                    summary.checksum(),
                    path.file_name().unwrap_or_default().display()
                ))?;
            }
        }
    }
    Ok(())
}
