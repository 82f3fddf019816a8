//! Every count of a header is forged in turn, with the header's checksum mended.

use std::fs;
use std::path::Path;

use morris_board::{Material, Rules};
use morris_db::format::checksum;
use morris_db::{Folder, Metric};
use morris_solver::{Failure, Verification, VerifyOptions};

use crate::common::{assert_none, options, solved, stones};

/// Offsets in a header, as docs/file-format.md gives them.
const HAS_FILTERED: usize = 23;
const RAW: usize = 40;
const FILTERED: usize = 64;
const LONGEST_WIN: usize = 88;
const CHECKSUM: usize = 96;
const HISTOGRAM: usize = 112;

fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap())
}

/// A file with some words of its header changed by so much.
fn forged(sound: &[u8], metric: Metric, changes: &[(usize, i64)]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for &(at, change) in changes {
        let changed = word(&bytes, at).wrapping_add_signed(change);
        bytes[at..at + 8].copy_from_slice(&changed.to_le_bytes());
    }
    let end = HISTOGRAM + 8 * metric.codes();
    let sum = checksum(&bytes[..end]);
    bytes[end..end + 8].copy_from_slice(&sum.to_le_bytes());
    bytes
}

/// The forgeries that the reader has no way to see: each leaves the header plausible.
fn forgeries(sound: &[u8], metric: Metric) -> Vec<Vec<(usize, i64)>> {
    let filtered = (sound[HAS_FILTERED] == 1).then_some([FILTERED, FILTERED + 8, FILTERED + 16]);
    let mut all = vec![vec![(CHECKSUM, 1)]];
    for at in [RAW, RAW + 8, RAW + 16].into_iter().chain(filtered.into_iter().flatten()) {
        all.push(vec![(at, if word(sound, at) == 0 { 1 } else { -1 })]);
    }
    all.push(vec![(HAS_FILTERED, if filtered.is_some() { -1 } else { 1 })]);
    if word(sound, LONGEST_WIN) != u64::MAX {
        all.push(vec![(LONGEST_WIN, 1)]);
    }
    let codes = (0..metric.codes()).map(|code| HISTOGRAM + 8 * code);
    let used: Vec<usize> = codes.filter(|&at| word(sound, at) > 0).collect();
    all.extend(used.windows(2).take(3).map(|pair| vec![(pair[0], -1), (pair[1], 1)]));
    all
}

fn verify(folder: &Path, table: Material, independent: bool) -> Verification {
    let mut options = VerifyOptions::default();
    options.table = Some(table);
    options.independent = independent;
    options.sample = 0;
    Verification::run(folder, &options, |_| ()).unwrap()
}

/// Runs `check` on each forgery of a file, which it gets the changes of.
fn with_each_forgery(
    folder: &Path,
    table: Material,
    metric: Metric,
    check: impl Fn(&[(usize, i64)]),
) {
    let path = Folder::open(folder).unwrap().require(table, metric).unwrap();
    let sound = fs::read(&path).unwrap();
    for changes in forgeries(&sound, metric) {
        fs::write(&path, forged(&sound, metric, &changes)).unwrap();
        Folder::open(folder).unwrap().summary_in(table, metric).expect("the forgery is plausible");
        check(&changes);
    }
    fs::write(&path, sound).unwrap();
}

fn assert_each_is_found(folder: &Path, table: Material, metric: Metric) {
    assert_none(verify(folder, table, false).failures);
    with_each_forgery(folder, table, metric, |changes| {
        let failures = verify(folder, table, false).failures;
        let name = format!("{table}.{}", metric.extension());
        assert!(
            failures.len() == 1 && failures[0].to_string().contains(&name),
            "{changes:?}: {failures:?}"
        );
    });
}

#[test]
fn verify_finds_each_forged_count_in_every_kind_of_file() {
    let table = Material::moving(4, 3);
    let mut with_distances = options(stones(4), Metric::Distance);
    with_distances.reachable = true;
    let folder = solved(with_distances);
    for metric in [Metric::Outcome, Metric::Distance, Metric::Reachable] {
        assert_each_is_found(folder.path(), table, metric);
    }
    let folder = solved(options(stones(4).with_limit(9, None).unwrap(), Metric::Outcome));
    assert_each_is_found(folder.path(), table, Metric::ToCapture);
}

#[test]
fn the_independent_check_finds_them_with_its_own_counts() {
    let mut wanted = options(Rules::default(), Metric::Distance);
    let table = Material::moving(3, 3);
    wanted.up_to = Some(table);
    let folder = solved(wanted);
    for metric in [Metric::Outcome, Metric::Distance] {
        with_each_forgery(folder.path(), table, metric, |changes| {
            let failures = verify(folder.path(), table, true).failures;
            let is_found = failures.iter().any(|failure| matches!(failure, Failure::Counts { .. }));
            assert!(is_found || changes[0].0 == CHECKSUM, "{changes:?}: {failures:?}");
        });
    }
}

#[test]
fn both_count_a_table_that_gassers_filter_changes() {
    let table = Material::moving(9, 3);
    let mut wanted = options(Rules::default(), Metric::Outcome);
    wanted.up_to = Some(table);
    let folder = solved(wanted);
    let header = Folder::open(&folder).unwrap().summary(table).unwrap().unwrap();
    assert!(header.gasser().unwrap().total() < header.classes().total());
    assert_each_is_found(folder.path(), table, Metric::Outcome);
    let result = verify(folder.path(), table, true);
    assert_none(result.failures);
    // Gasser's own drawing has 50.1, and is good to about 0.1.
    assert!((result.independent.unwrap().figure_11[&table] - 50.1).abs() < 0.15);
}

#[test]
fn the_counts_of_tables_that_were_not_kept_are_named_as_trusted() {
    let mut wanted = options(stones(4), Metric::Outcome);
    wanted.keep_opening = true;
    let result = Verification::run(solved(wanted), &VerifyOptions::default(), |_| ()).unwrap();
    let dropped = stones(4).tables().into_iter().filter(|table| table.on_board() > 6);
    assert_eq!(result.trusted_counts, dropped.collect::<Vec<_>>());
    assert_none(result.failures);
}
