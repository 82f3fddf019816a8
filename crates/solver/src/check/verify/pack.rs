//! Checking a pack: every checksum, and a sample of its values.

use std::collections::{BTreeMap, BTreeSet};

use morris_board::Material;
use morris_db::format::pack::{PackFile, Share};
use morris_db::{Metric, Tablebase};

use super::{Failure, Verification, VerifyOptions, values};
use crate::Progress;

pub fn check(
    tables: &Tablebase,
    file: &PackFile,
    sampled: &BTreeSet<Material>,
    options: &VerifyOptions,
    mut report: impl FnMut(Progress),
) -> Verification {
    let rules = tables.rules();
    let mut result =
        Verification { rules, coverage: BTreeMap::new(), independent: None, failures: Vec::new() };
    let metric = if rules.draw_after().is_some() { Metric::ToCapture } else { Metric::Outcome };
    for table in rules.tables().into_iter().filter(|&table| file.share(table) != Share::Nothing) {
        let checked = file.section(table).and_then(|section| {
            (0..section.blocking().pages()).try_for_each(|page| file.page(&section, page).map(drop))
        });
        result.covered(metric).sound_files += usize::from(checked.is_ok());
        result.failures.extend(checked.err().map(Failure::File));
    }
    // Any search may run into damage, so a sample would only name it again and again.
    if result.failures.is_empty() {
        for (done, &table) in (0..).zip(sampled) {
            report(Progress { table, done, total: sampled.len() as u64 });
            let sample = values::sample(table, tables.rules(), options);
            result.covered(metric).sampled += sample.len() as u64;
            result.failures.extend(values::check(tables, table, metric, &[], &sample));
        }
    }
    result
}
