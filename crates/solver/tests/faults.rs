//! Damaged files and wrong values are found, named and mended.

mod common;

use std::fs;
use std::path::Path;

use common::{files, options, rewrite, solve_into, solved, stones};
use morris_board::{Material, PerfectHash, Position};
use morris_db::store::{checksum, code};
use morris_db::{Error, Metric, Tablebase};
use morris_solver::{Failure, Proof, Solve, Verification, VerifyOptions};

const TABLE: Material = Material::moving(4, 3);

fn verify(folder: &Path, full: bool, sample: u64) -> Vec<Failure> {
    let mut options = VerifyOptions::default();
    (options.full, options.sample) = (full, sample);
    Verification::run(folder, &options, |_| ()).unwrap().failures
}

/// The first error in reading a position from every block of [`TABLE`].
fn read_error(folder: &Path) -> Option<Error> {
    let (tables, hash) = (Tablebase::open(folder).unwrap(), PerfectHash::new(TABLE).unwrap());
    (0..hash.classes())
        .step_by(1000)
        .find_map(|index| tables.outcome(&hash.position(index).unwrap()).err())
}

#[test]
fn damage_is_named_by_the_reader_and_by_verify_and_rebuilt_by_solve() {
    let folder = solved(options(stones(4), Metric::Outcome));
    let (path, sound) = (folder.path().join("4-3.wdl"), files(folder.path(), ""));
    let bytes = &sound["4-3.wdl"];
    let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 4], &bytes[at + 1..]].concat();
    let flips = [0, 8, 17, 25, 28, 29, 45, 120, 160, bytes.len() / 2, bytes.len() - 1].map(flipped);
    let cuts = [0, 10, 100, 200, bytes.len() - 1].map(|len| bytes[..len].to_vec());
    for damaged in
        flips.into_iter().chain(cuts).chain([[bytes, &[0][..]].concat(), sound["3-4.wdl"].clone()])
    {
        fs::write(&path, damaged).unwrap();
        let error = read_error(folder.path()).unwrap();
        assert!(
            matches!(error, Error::Damaged { .. }) && error.to_string().contains("4-3.wdl"),
            "{error}"
        );
        assert_eq!(verify(folder.path(), false, 0)[0].to_string(), error.to_string());
        solve_into(folder.path(), options(stones(4), Metric::Outcome));
        assert!(files(folder.path(), "") == sound);
    }
    fs::remove_file(&path).unwrap();
    assert!(matches!(verify(folder.path(), true, 1)[..], [Failure::File(Error::Missing { .. })]));
}

#[test]
fn a_file_of_other_rules_or_of_a_later_format_is_named_and_left_alone() {
    let folder = solved(options(stones(4), Metric::Outcome));
    let foreign = files(solved(options(stones(4).with_flying(false), Metric::Outcome)).path(), "")
        ["4-3.wdl"]
        .clone();
    let mut later = files(folder.path(), "")["4-3.wdl"].clone();
    later[8] = 99;
    let preamble = checksum(&later[..12]) as u32;
    later[12..16].copy_from_slice(&preamble.to_le_bytes());

    let mut other_metric = files(folder.path(), "")["4-3.wdl"].clone();
    other_metric[28] = 99;
    let header = checksum(&other_metric[..144]);
    other_metric[144..152].copy_from_slice(&header.to_le_bytes());

    let cases = [
        (foreign, "no flying"),
        (later, "format version 99, which is newer"),
        (other_metric, "metric 99"),
    ];
    for (bytes, cause) in cases {
        fs::write(folder.path().join("4-3.wdl"), &bytes).unwrap();
        let error = read_error(folder.path()).unwrap().to_string();
        assert!(error.contains("4-3.wdl") && error.contains(cause), "{error}");
        let refusal = Solve::prepare(&folder, options(stones(4), Metric::Outcome)).err().unwrap();
        assert_eq!(refusal.to_string(), error);
        assert!(files(folder.path(), "")["4-3.wdl"] == bytes);
    }
}

#[test]
fn the_full_pass_names_one_planted_value() {
    const INDEX: usize = 123_456;
    let planted = PerfectHash::new(TABLE).unwrap().position(INDEX as u64).unwrap();
    let cases = [
        (Metric::Outcome, Metric::Outcome),
        (Metric::Distance, Metric::Distance),
        (Metric::Distance, Metric::Outcome),
    ];
    for (solved_for, metric) in cases {
        let folder = solved(options(stones(4), solved_for));
        assert!(verify(folder.path(), true, 20).is_empty());
        let wrong = if metric == Metric::Outcome { code::LOSS } else { 200 };
        rewrite(folder.path(), TABLE, metric, |codes| {
            assert_ne!(std::mem::replace(&mut codes[INDEX], wrong), wrong)
        });
        let failures = verify(folder.path(), true, 0);
        let names_it = |failure: &Failure| matches!(failure, Failure::Value { position, .. } if *position == planted);
        assert!(failures.iter().any(names_it), "{failures:?}");
    }
}

#[test]
fn the_sample_and_the_proof_both_catch_a_wrong_opening() {
    let (folder, start) = (solved(options(stones(4), Metric::Outcome)), Position::start(stones(4)));
    rewrite(folder.path(), start.material(), Metric::Outcome, |codes| codes[0] = code::WIN);
    assert!(
        matches!(verify(folder.path(), false, 5)[..], [Failure::Value { position, .. }] if position == start)
    );
    let tables = Tablebase::open(&folder).unwrap();
    let proof = Proof::search(&tables, &start, None, |_| ()).unwrap();
    assert_eq!(proof.agrees_with(&tables, &start).unwrap(), Some(false));
}

#[test]
fn a_distance_too_long_for_its_byte_stops_the_solve_and_keeps_the_finished_tables() {
    let mut first = options(stones(4), Metric::Distance);
    first.up_to = "3-3".parse().ok();
    let folder = solved(first);
    // Every position of 3-3 is now lost as slowly as a byte can say.
    rewrite(folder.path(), Material::moving(3, 3), Metric::Distance, |codes| codes.fill(130));
    let before = files(folder.path(), ".dist");
    let error = Solve::prepare(&folder, options(stones(4), Metric::Distance))
        .unwrap()
        .run(|_| ())
        .unwrap_err();
    assert!(matches!(error, morris_solver::Error::DistanceTooLong { .. }), "{error}");
    let after = files(folder.path(), ".dist");
    assert!(after["3-3.dist"] == before["3-3.dist"] && !after.contains_key("4-3.dist"));
}
