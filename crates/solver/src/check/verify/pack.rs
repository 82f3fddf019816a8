//! Checking a pack: every checksum, and a sample of its values.

use std::collections::BTreeSet;

use morris_board::Material;
use morris_db::format::pack::{PackFile, Share};
use morris_db::{Metric, Tablebase};

use super::{Coverage, Failure, Verification, VerifyOptions, values};
use crate::Progress;

pub fn check(
    tables: &Tablebase,
    file: &PackFile,
    sampled: &BTreeSet<Material>,
    options: &VerifyOptions,
    mut report: impl FnMut(Progress),
) -> Verification {
    let rules = tables.rules();
    let mut result = Verification::new(rules);
    result.trusted_counts.extend(rules.tables());
    let metric = if rules.has_limit() { Metric::ToCapture } else { Metric::Outcome };
    result.coverage.insert(metric, Coverage::default());
    for table in rules.tables().into_iter().filter(|&table| file.share(table) != Share::Nothing) {
        match check_pages(file, table) {
            Ok(()) => result.covered(metric).sound_files += 1,
            Err(error) => result.failures.push(Failure::File(error)),
        }
    }
    // Any search may run into damage, so a sample would only name it again and again.
    if result.failures.is_empty() {
        for (done, &table) in (0..).zip(sampled) {
            report(Progress::new(table, done, sampled.len() as u64));
            let sample = values::sample(table, rules, options);
            result.covered(metric).sampled += sample.len() as u64;
            result.failures.extend(values::check(tables, table, metric, &[], &sample));
        }
    }
    result
}

fn check_pages(file: &PackFile, table: Material) -> Result<(), morris_db::Error> {
    let section = file.section(table)?;
    for page in 0..section.blocking().pages() {
        file.page(&section, page)?;
    }
    Ok(())
}
