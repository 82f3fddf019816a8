use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use morris_db::{Metric, Tablebase};

use crate::failure::{Cause, Failure, Result};
use crate::input::Lines;
use crate::show;

/// Print a checksum of each table's values, or compare them with another user's
///
/// The checksums come from the tables' headers. `verify` checks that the values match them.
#[derive(clap::Args)]
pub struct Args {
    /// Compare with such a list, in the files that both have; - for stdin
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let (tables, mut own) = (Tablebase::open(folder)?, Vec::new());
        for metric in [Metric::Outcome, Metric::Distance, Metric::ToCapture] {
            for table in tables.rules().tables() {
                let name = format!("{table}.{}", metric.extension());
                own.extend(
                    tables
                        .folder()
                        .summary_in(table, metric)?
                        .map(|summary| (name, summary.checksum())),
                );
            }
        }
        match self.compare {
            Some(file) => compare(own.into_iter().collect(), Lines::open(&file)?),
            None => own
                .iter()
                .try_for_each(|(name, sum)| show::print(format_args!("{sum:016x}  {name}"))),
        }
    }
}

fn compare(mut own: BTreeMap<String, u64>, mut list: Lines) -> Result {
    let (all, mut compared, mut differing, mut number) = (own.len(), BTreeMap::new(), 0, 0);
    while let Some(line) = list.next()? {
        number += 1;
        let line = line?.to_lowercase();
        let words = || line.split(|c: char| !c.is_alphanumeric() && !"-.".contains(c));
        let name =
            words().find(|word| [".wdl", ".dist", ".dtc"].iter().any(|end| word.ends_with(end)));
        let sum = words()
            .filter(|word| word.len() == 16)
            .find_map(|word| u64::from_str_radix(word, 16).ok());
        let (name, sum) = match (name, sum) {
            (Some(name), Some(sum)) => (name, sum),
            (None, None) => continue,
            _ => {
                return Err(Failure::bad_input(format!(
                    "line {number} of {} needs a checksum of 16 digits and a file's name",
                    list.name
                )));
            }
        };
        compared.extend(own.remove_entry(name));
        if let Some(ours) = compared.get(name).filter(|&&ours| ours != sum) {
            show::print(format_args!(
                "{name} differs: it has {ours:016x} here, and {sum:016x} in the list"
            ))?;
            differing += 1;
        }
    }
    match (compared.len(), differing) {
        (0, _) => Err(Failure::bad_input(format!("{} has no checksum of any of these tables", list.name))
            .hint("give a list that `morris checksums` has printed")),
        (same, 0) => show::print(format_args!("All {same} checksums agree. Files that are not in the list: {}.", all - same)),
        (compared, _) => Err(Failure::new(Cause::Other, format!("{differing} of {compared} checksums differ"))
            .hint("check that the list is of the same rules; `morris verify --independent` tells if these tables are right")),
    }
}
