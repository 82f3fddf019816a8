//! Whole solves: their counts, their bytes, and what a second run does.

use std::sync::LazyLock;

use crate::common::{assert_counts, files, options, solve_into, solved, stones};
use morris_board::{Material, PerfectHash, Position};
use morris_db::{Counts, Metric, Tablebase};
use morris_solver::{Error, Proof, Solve, VectorPath, Verification, VerifyOptions};

/// The five-stone game with distances, which several tests compare with.
static FIVE: LazyLock<tempfile::TempDir> =
    LazyLock::new(|| solved(options(stones(5), Metric::Distance)));

#[test]
fn the_five_stone_game_has_the_reference_counts() {
    let tables = Tablebase::open(&*FIVE).unwrap();
    assert_counts(&tables, include_str!("../data/counts-5.csv"));
}

#[test]
fn a_table_of_several_bands_that_is_its_own_partner_has_the_reference_counts() {
    let table = Material::moving(6, 6);
    let mut options = options(stones(6), Metric::Outcome);
    options.up_to = Some(table);
    let folder = solved(options);
    let summary = Tablebase::open(&folder).unwrap().folder().summary(table).unwrap().unwrap();
    assert_eq!(
        summary.classes(),
        Counts { wins: 23_250_808, draws: 127_705_390, losses: 5_273_162 }
    );
}

#[test]
fn threads_and_vector_paths_change_no_byte() {
    for metric in [Metric::Outcome, Metric::Distance] {
        let mut expected = files(FIVE.path(), "");
        expected.retain(|name, _| metric == Metric::Distance || !name.ends_with(".dist"));
        let paths = VectorPath::available();
        let runs = paths.iter().cycle().zip([1, 3, 8].into_iter().cycle());
        for (&vector_path, threads) in runs.take(paths.len().max(3)) {
            let mut options = options(stones(5), metric);
            options.vector_path = vector_path;
            options.threads = Some(threads);
            assert!(
                files(solved(options).path(), "") == expected,
                "{vector_path}, {threads} threads"
            );
        }
    }
}

#[test]
fn partial_solves_add_up_to_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let all = stones(4).tables().len();
    let mut partial = options(stones(4), Metric::Outcome);
    partial.up_to = "4-3".parse().ok();
    assert_eq!(solve_into(folder.path(), partial.clone()), 3);
    partial.up_to = None;
    partial.only_moving = true;
    assert_eq!(solve_into(folder.path(), partial), 1);
    assert_eq!(solve_into(folder.path(), options(stones(4), Metric::Outcome)), all - 4);
    assert_eq!(solve_into(folder.path(), options(stones(4), Metric::Distance)), all);
    assert_eq!(solve_into(folder.path(), options(stones(4), Metric::Distance)), 0);
    assert!(
        files(folder.path(), "") == files(solved(options(stones(4), Metric::Distance)).path(), "")
    );
}

#[test]
fn keeping_the_opening_keeps_every_count_and_can_be_filled_in() {
    let mut keeping = options(stones(5), Metric::Distance);
    keeping.keep_opening = true;
    let kept = solved(keeping.clone());
    let whole = &*FIVE;
    let [kept_tables, whole_tables] = [&kept, whole].map(|folder| Tablebase::open(folder).unwrap());
    for table in stones(5).tables() {
        assert_eq!(
            kept_tables.folder().summary(table).unwrap(),
            whole_tables.folder().summary(table).unwrap()
        );
        assert!(
            [Metric::Outcome, Metric::Distance]
                .iter()
                .all(|&metric| kept_tables.folder().has(table, metric) == (table.on_board() <= 6))
        );
    }
    let result = Verification::run(&kept, &VerifyOptions::default(), |_| ()).unwrap();
    assert!(result.failures.is_empty() && result.coverage[&Metric::Distance].counts_only > 0);

    assert_eq!(solve_into(kept.path(), keeping), 0);
    solve_into(kept.path(), options(stones(5), Metric::Distance));
    assert!(files(kept.path(), "") == files(whole.path(), ""));
}

#[test]
fn keeping_the_opening_drops_no_table_that_another_solve_made() {
    for metric in [Metric::Outcome, Metric::Distance] {
        let mut part = options(stones(4), Metric::Distance);
        let mut keeping = options(stones(4), metric);
        part.up_to = "4-4".parse().ok();
        keeping.keep_opening = true;
        let folder = solved(part);
        let before = files(folder.path(), "");
        solve_into(folder.path(), keeping);
        let after = files(folder.path(), "");
        assert!(before.iter().all(|(name, bytes)| after.get(name) == Some(bytes)));
        assert!(after.keys().any(|name| name.ends_with("-counts")));
    }
}

#[test]
fn a_solve_that_is_stopped_at_any_table_stores_nothing_wrong() {
    let mut whole = options(stones(4).with_limit(9, None).unwrap(), Metric::Outcome);
    whole.reachable = true;
    let folder = tempfile::tempdir().unwrap();
    let expected = files(solved(whole.clone()).path(), "");
    let mut stops = 0;
    for reports in 1.. {
        let mut options = whole.clone();
        let mut seen = 0;
        options.stop = Default::default();
        let stop = options.stop.clone();
        let result = Solve::prepare(&folder, options).unwrap().run(|_| {
            seen += 1;
            if seen == reports * reports {
                stop.request();
            }
        });
        assert!(files(folder.path(), "").iter().all(|(name, bytes)| expected[name] == *bytes));
        match result {
            Err(Error::Tables(morris_db::Error::Stopped)) => stops += 1,
            Ok(_) => break,
            Err(error) => panic!("{error}"),
        }
    }
    assert!(stops > 3 && files(folder.path(), "") == expected);
}

#[test]
fn other_rules_and_a_second_solve_are_refused() {
    let folder = solved(options(stones(3), Metric::Outcome));
    let before = files(folder.path(), "");
    let other = Solve::prepare(&folder, options(stones(3).with_flying(false), Metric::Outcome));
    assert!(matches!(other, Err(Error::OtherRules { .. })));

    let _first = Solve::prepare(&folder, options(stones(3), Metric::Distance)).unwrap();
    assert!(matches!(
        Solve::prepare(&folder, options(stones(3), Metric::Distance)),
        Err(Error::Busy { .. })
    ));
    assert!(files(folder.path(), "") == before);
}

#[test]
fn a_search_of_the_moving_tables_finds_what_the_placing_tables_hold() {
    let mut only_moving = options(stones(5), Metric::Outcome);
    only_moving.only_moving = true;
    let only_moving = solved(only_moving);
    let [moving, whole] = [&only_moving, &*FIVE].map(|folder| Tablebase::open(folder).unwrap());
    let mut random = fastrand::Rng::with_seed(5);
    let hashes = stones(5)
        .tables()
        .into_iter()
        .filter(|table| !table.is_moving())
        .filter_map(PerfectHash::new);
    for position in hashes.filter_map(|hash| hash.position(random.u64(..hash.classes()))) {
        let proof = Proof::search(&moving, &position, None, |_| ()).unwrap();
        assert_eq!(proof.outcome, whole.outcome(&position).unwrap(), "{position}");
        assert_eq!(proof.agrees_with(&whole, &position).unwrap(), Some(true));
        assert_eq!(proof.agrees_with(&moving, &position).unwrap(), None);
    }
    assert_eq!(
        Proof::search(&moving, &Position::start(stones(5)), None, |_| ()).unwrap().moves.len(),
        4
    );
}
