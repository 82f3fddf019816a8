use std::path::Path;

use morris_db::store::{Content, Folder};
use morris_db::{Error, Metric};

use crate::failure::Result;
use crate::show;

/// Prints the checksum in each header. `verify` checks that the values match it.
pub fn run(folder: &Path) -> Result {
    let folder = Folder::open(folder)?;
    for metric in Metric::ALL {
        for table in folder.rules().tables() {
            let summaries = [Content::Values, Content::Counts]
                .map(|content| folder.summary(table, metric, content));
            if let Some(summary) =
                summaries.into_iter().find(|summary| !matches!(summary, Err(Error::Missing { .. })))
            {
                let path = folder.file(table, metric, Content::Values);
                show::print(format_args!(
                    "{:016x}  {}",
                    summary?.checksum(),
                    path.file_name().unwrap_or_default().display()
                ))?;
            }
        }
    }
    Ok(())
}
