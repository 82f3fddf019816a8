//! Damaged files and wrong values are found, named and mended.

use std::fs;
use std::path::Path;

use crate::common::{
    assert_none, files, independent, options, rewrite, solve_into, solved, stones,
};
use morris_board::{Material, Outcome, PerfectHash, Plies, Position, TakeFromMill, Value};
use morris_db::format::{checksum, code};
use morris_db::{Error, Metric, Tablebase};
use morris_solver::{Failure, Proof, Solve, Verification, VerifyOptions};

const TABLE: Material = Material::moving(4, 3);

fn verify(folder: &Path, full: bool, sample: u64) -> Vec<Failure> {
    let mut options = VerifyOptions::default();
    options.full = full;
    options.sample = sample;
    Verification::run(folder, &options, |_| ()).unwrap().failures
}

/// The first error in reading a position from every block of [`TABLE`].
fn read_error(folder: &Path) -> Option<Error> {
    let tables = Tablebase::open(folder).unwrap();
    let hash = PerfectHash::new(TABLE).unwrap();
    (0..hash.classes())
        .step_by(1000)
        .find_map(|index| tables.outcome(&hash.position(index).unwrap()).err())
}

#[test]
fn damage_is_named_by_the_reader_and_by_verify_and_rebuilt_by_solve() {
    let folder = solved(options(stones(4), Metric::Outcome));
    let path = folder.path().join("4-3.wdl");
    let sound = files(folder.path(), "");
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
    let folder = solved(options(stones(4), Metric::Outcome));
    let start = Position::start(stones(4));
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

/// The stored and the right value that the independent check gives for a class, if it names it.
fn named(failures: &[Failure], table: Material, index: u64) -> Option<(Value, Value)> {
    failures.iter().find_map(|failure| match failure {
        Failure::Value { position, stored, expected, .. } => {
            (PerfectHash::new(table)?.index(position) == Some(index))
                .then_some((*stored, *expected))
        }
        _ => None,
    })
}

#[test]
fn the_independent_check_names_one_wrong_outcome_and_one_distance_that_is_off_by_two() {
    let folder = solved(options(stones(4), Metric::Outcome));
    assert_none(independent(&folder, None));
    rewrite(folder.path(), TABLE, Metric::Outcome, |codes| codes[123_456] = code::LOSS);
    assert_eq!(
        named(&independent(&folder, None), TABLE, 123_456),
        Some((Outcome::Loss.into(), Value::DRAW))
    );

    let folder = solved(options(stones(4), Metric::Distance));
    let mut index = 0;
    rewrite(folder.path(), Material::moving(3, 3), Metric::Distance, |codes| {
        index = codes.iter().position(|&code| code == 3).unwrap();
        codes[index] = 4;
    });
    let values = (Value::after(Plies(7)), Value::after(Plies(5)));
    assert_eq!(
        named(&independent(&folder, None), Material::moving(3, 3), index as u64),
        Some(values)
    );
}

#[test]
fn the_independent_check_breaks_a_cycle_of_false_wins_by_its_distances() {
    let rules = stones(4);
    let table = Material::moving(4, 4);
    let folder = solved(options(rules, Metric::Distance));
    let hash = PerfectHash::new(table).unwrap();
    // White has one stone that can move, and Black claims to win by shuffling to and fro.
    let mut position: Position =
        "white a7 d7 a4 g1 black g7 d6 b4 a1 white to move".parse().unwrap();
    let cycle = ["g1-g4", "d6-f6", "g4-g1", "f6-d6"].map(|turn| {
        let index = hash.index(&position).unwrap();
        position = position.play(rules, turn.parse().unwrap()).unwrap();
        index
    });
    let plant = |metric, planted: [u8; 4]| {
        rewrite(folder.path(), table, metric, |codes| {
            cycle.iter().zip(planted).for_each(|(&index, code)| codes[index as usize] = code)
        })
    };
    plant(Metric::Outcome, [code::LOSS, code::WIN, code::LOSS, code::WIN]);
    // A loss in 8, a win in 7, a loss in 6, and a win in 5 whose move leads back to the loss in 8.
    plant(Metric::Distance, [251, 4, 252, 3]);
    let failures = independent(&folder, None);
    assert_eq!(named(&failures, table, cycle[1]), None);
    assert_eq!(
        named(&failures, table, cycle[3]),
        Some((Value::after(Plies(5)), Value::after(Plies(9))))
    );
}

#[test]
fn the_independent_check_finds_a_table_of_a_slightly_different_rule() {
    let other =
        solved(options(stones(4).with_take_from_mill(TakeFromMill::Never), Metric::Outcome));
    let folder = solved(options(stones(4), Metric::Outcome));
    let table = TABLE;
    let mut foreign = Vec::new();
    rewrite(other.path(), table, Metric::Outcome, |codes| foreign = codes.to_vec());
    let mut differing = Vec::new();
    rewrite(folder.path(), table, Metric::Outcome, |codes| {
        differing.extend(
            (0..)
                .zip(codes.iter().zip(&foreign))
                .filter(|(_, (own, other))| own != other)
                .map(|pair| pair.0),
        );
        codes.copy_from_slice(&foreign);
    });
    let failures = independent(&folder, None);
    assert!(
        differing.iter().any(|&index| named(&failures, table, index).is_some()),
        "{failures:?}"
    );
}

#[test]
fn the_independent_check_takes_nothing_from_the_tiling_or_the_engine() {
    let allowed = "board Error Failure MOST_NAMED Atomics Tablebase Summary Counts Metric Material Position Side Stones Value \
                   Outcome Plies Switches Variant Blocked FullBoard DoubleMill TakeFromMill \
                   morris_board morris_db crate super self \
                   check failure memory moves score slabs ALL Board Union Score Scratch By Slabs Index";
    // What the allowed types could do for it.
    let borrowed = [
        ".moves(",
        ".after(",
        ".play(",
        ".lines(",
        ".mills(",
        "rules.in_mills",
        ".neighbours(",
        ".transitions(",
        ".flies(",
        ".limit(",
        "before_move",
        "move_value",
        "tiling",
        "PerfectHash",
        "engine",
    ];
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/check/independent");
    let mut imports = 0;
    for (name, bytes) in files(&folder, ".rs") {
        let code = String::from_utf8(bytes).unwrap();
        assert_eq!(borrowed.iter().find(|word| code.contains(*word)), None, "{name}");
        let is_path = |c: char| c.is_alphanumeric() || "_:{}, ".contains(c);
        for (at, _) in ["morris_board::", "morris_db::", "crate::", "super::"]
            .iter()
            .flat_map(|root| code.match_indices(root))
        {
            let path = code[at..].split(|c| !is_path(c)).next().unwrap();
            let mut words = path
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .filter(|word| !word.is_empty());
            assert_eq!(
                words.find(|word| !allowed.split(' ').any(|own| own == *word)),
                None,
                "{name}"
            );
            imports += 1;
        }
    }
    assert!(imports > 10);
}
