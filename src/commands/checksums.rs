use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use morris_db::{Folder, Metric};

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

/// The metrics that have a checksum in a list.
const LISTED: [Metric; 3] = [Metric::Outcome, Metric::Distance, Metric::ToCapture];

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let folder = Folder::open(folder)?;
        let mut own = Vec::new();
        for metric in LISTED {
            for &table in folder.tables() {
                if let Some(summary) = folder.summary_in(table, metric)? {
                    own.push((format!("{table}.{}", metric.extension()), summary.checksum()));
                }
            }
        }
        if let Some(file) = self.compare {
            return compare(&own.into_iter().collect(), Lines::open(&file)?);
        }
        for (name, sum) in own {
            show::print(format_args!("{sum:016x}  {name}"))?;
        }
        Ok(())
    }
}

fn compare(own: &BTreeMap<String, u64>, mut list: Lines) -> Result {
    let mut compared = BTreeSet::new();
    let mut absent = BTreeSet::new();
    let mut differing = 0;
    let mut number = 0;
    while let Some(line) = list.next()? {
        number += 1;
        let line = line?.to_lowercase();
        let (name, sum) = match (name_in(&line), checksum_in(&line)) {
            (Some(name), Some(sum)) => (name, sum),
            (None, None) => continue,
            _ => {
                let needs = "needs a checksum of 16 digits and a file's name";
                return Err(Failure::bad_input(format!("line {number} of {} {needs}", list.name)));
            }
        };
        let Some((name, &ours)) = own.get_key_value(name) else {
            absent.insert(name.to_owned());
            continue;
        };
        compared.insert(name);
        if ours != sum {
            show::print(format_args!(
                "{name} differs: it has {ours:016x} here, and {sum:016x} in the list"
            ))?;
            differing += 1;
        }
    }

    let compared = compared.len();
    if compared == 0 {
        let message = format!("{} has no checksum of any of these tables", list.name);
        return Err(
            Failure::bad_input(message).hint("give a list that `morris checksums` has printed")
        );
    }
    if differing > 0 {
        let hint = "check that the list is of the same rules; `morris verify --independent` tells if these tables are right";
        let message = format!("{differing} of {compared} checksums differ");
        return Err(Failure::new(Cause::Other, message).hint(hint));
    }
    let unlisted = own.len() - compared;
    show::print(format_args!(
        "All {compared} checksums agree. Files that are not in the list: {unlisted}. Files of the list that are not here: {}.",
        absent.len()
    ))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && !"-.".contains(c))
}

fn name_in(line: &str) -> Option<&str> {
    let is_listed = |ending| LISTED.iter().any(|metric| metric.extension() == ending);
    words(line).find(|word| word.rsplit_once('.').is_some_and(|(_, ending)| is_listed(ending)))
}

fn checksum_in(line: &str) -> Option<u64> {
    words(line).filter(|word| word.len() == 16).find_map(|word| u64::from_str_radix(word, 16).ok())
}
