//! What researchers ask: matches, exports, reachable counts, other hands, and forms for print.

use std::collections::BTreeMap;

use morris_board::{Move, Position};
use morris_db::Tablebase;

use crate::{FIGURE_9, FIVE, FOUR, feed, json_lines, run};

#[test]
fn find_lists_what_it_counts_and_names_what_it_lacks() {
    let find = |more: &[&str]| run(&FIVE, &[&["find", "--table", "3-3"], more].concat());
    assert_eq!(find(&["--outcome", "draw", "--count"]).ok(), "269\n");
    assert_eq!(find(&["--outcome", "draw"]).ok().lines().count(), 1 + 269);
    let longest = json_lines(
        &find(&["--plies", "26..", "--limit", "2", "--format", "json", "--best-moves"]).ok(),
    );
    assert!(longest.len() == 2 && longest[0]["plies"] == 26 && longest[0]["best_move"].is_string());
    find(&["--plies", "9..3"]).fails(2, "from low to high");
    find(&["--reachable"]).fails(1, "morris solve --stones 5 --reachable");
    find(&["--format", "npz"]).fails(2, "--out");
    run(&FOUR, &["find", "--plies", "3"]).fails(1, "--distance");
    run(&FIVE, &["sample", "1", "--table", "3-3", "--plies", "99"]).fails(2, "no position passes");
}

#[test]
fn arrays_hold_what_the_rows_do() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample.npz");
    let sample = ["sample", "300", "--best-moves"];
    run(&FIVE, &[&sample[..], &["--out", path.to_str().unwrap()]].concat()).ok();
    let zip = rawzip::ZipArchive::from_slice(std::fs::read(path).unwrap()).unwrap();
    let array = |name: &str, kind: &str| {
        let mut entries = zip.entries().map(Result::unwrap);
        let own = entries.find(|own| own.file_path().as_ref() == format!("{name}.npy").as_bytes());
        let mut bytes = zip.get_entry(own.unwrap().wayfinder()).unwrap().data().to_vec();
        let header = String::from_utf8_lossy(&bytes[..128]);
        assert!(header.contains(kind) && header.contains("(300,)") && header.ends_with('\n'));
        bytes.split_off(128)
    };
    let movers = array("mover", "<u4");
    let outcomes = array("outcome", "|i1");
    let targets = array("best_to", "|i1");
    for (at, row) in run(&FIVE, &sample).ok().lines().skip(1).enumerate() {
        let [fen, outcome, _, best, _, _] = row.split(',').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let position: Position = fen.parse().unwrap();
        assert_eq!(movers[4 * at..][..4], position.stones(position.turn()).bits().to_le_bytes());
        assert_eq!(["loss", "draw", "win"][usize::from(outcomes[at].wrapping_add(1))], outcome);
        let best = best.parse::<Move>().ok();
        assert_eq!(
            targets[at],
            best.and_then(|turn| turn.to()).map_or(255, |point| point.index() as u8)
        );
    }
}

#[test]
fn a_report_counts_the_reachable_positions_or_says_that_it_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let report =
        |more: &[&str]| run(folder.path(), &[&["report", "--phase", "placing"], more].concat());
    run(folder.path(), &["solve", "--stones", "3"]).ok();
    assert!(report(&[]).ok().replace('\n', " ").contains("reachable or not"));
    report(&["--count", "reachable"]).fails(1, "morris solve --stones 3 --reachable");
    run(folder.path(), &["solve", "--stones", "3", "--reachable"]).ok();
    // The 552 openings of two plies fall into 46 classes, and three stones that fly win them all.
    assert!(
        report(&["--count", "reachable", "--format", "csv"]).ok().contains("\n1,1,2,2,46,0,0,")
    );
    std::fs::write(folder.path().join("3-3.reach"), "").unwrap();
    run(folder.path(), &["verify"]).fails(1, "--reachable");
}

#[test]
fn one_solve_of_all_hands_gives_each_opening_its_own_value() {
    let [all, own] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    run(all.path(), &["solve", "--stones", "4", "--all-hands", "--distance"]).ok();
    let solved = run(own.path(), &["solve", "--stones", "3-4", "--distance"]).ok();
    assert!(solved.contains("(3-4 stones) is a"), "{solved}");
    let opening = run(own.path(), &["probe", "--json"]).ok();
    assert!(opening.contains(" w p p 0 3 0 4 "));
    assert_eq!(
        run(all.path(), &["probe", "--json", "********/********/******** w p p 0 3 0 4"]).ok(),
        opening
    );
    let checksums = run(all.path(), &["checksums"]).ok();
    assert!(run(own.path(), &["checksums"]).ok().lines().all(|line| checksums.contains(line)));
    assert!(feed(own.path(), &["prove"], b"").ok().contains("The placing tables agree."));
    run(own.path(), &["solve", "--stones", "4-3"]).fails(2, "--stones 3-4");
}

#[test]
fn tables_charts_and_positions_come_in_forms_for_print() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.svg");
    let name = path.to_str().unwrap();
    let picture = || std::fs::read_to_string(&path).unwrap();
    let latex = run(&FIVE, &["report", "--format", "latex", "--chart", name, "--no-title"]).ok();
    assert!(
        latex.contains("4 & 9.9 & $<$0.1 & $<$0.1 \\\\") && latex.contains("won \\%"),
        "{latex}"
    );
    assert!(picture().contains("82.9") && !picture().contains("Positions won"));
    run(&FIVE, &["probe", FIGURE_9, "--diagram", name]).ok();
    assert!(picture().matches("r=\"15\"").count() == 6 && picture().contains("Black to move"));
}

#[test]
fn labels_are_spread_as_the_boards_symmetry_demands_and_keep_the_value() {
    let tables = Tablebase::open(&*FIVE).unwrap();
    let mut by_point = [0.0; 24];
    for (row, line) in
        run(&FIVE, &["sample", "100000", "--best-moves"]).ok().lines().skip(1).enumerate()
    {
        let [fen, _, _, best, all, _] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let position: Position = fen.parse().unwrap();
        let Ok(best) = best.parse::<Move>() else {
            continue;
        };
        let value = tables.move_value(&position, best, morris_db::Metric::Distance).unwrap();
        assert_eq!(value, tables.value(&position).unwrap(), "{line}");
        if row % 50 == 0 {
            let right: Vec<_> = tables
                .answer(&position)
                .unwrap()
                .best_moves()
                .map(|turn| turn.to_string())
                .collect();
            assert_eq!(right.join(" "), all);
        }
        by_point[best.to().unwrap().index()] += 1.0;
    }
    // Points are alike if they are both corners or both not, and both on the middle ring or both not.
    let kind = |point: usize| (point % 2, point / 8 == 1);
    for (point, count) in by_point.into_iter().enumerate() {
        let alike: Vec<_> = (0..24)
            .filter(|&other| kind(other) == kind(point))
            .map(|other| by_point[other])
            .collect();
        let mean: f64 = alike.iter().sum::<f64>() / alike.len() as f64;
        assert!((count - mean).abs() < 4.0 * mean.sqrt(), "{by_point:?}");
    }
    let first_moves = (0..12).map(|seed| {
        run(&FIVE, &["find", "--table", "0-0-5-5", "--best-moves", "--seed", &seed.to_string()])
            .ok()
    });
    assert!(first_moves.collect::<std::collections::BTreeSet<_>>().len() > 4);
}

#[test]
fn a_balanced_sample_has_equal_shares() {
    let shares = |more: &[&str], by_table: bool, by_outcome: bool| {
        let mut shares = BTreeMap::new();
        let words = ["sample", "600", "--table", "3-3", "--table", "5-3", "--format", "json"];
        for row in json_lines(&run(&FIVE, &[&words, more].concat()).ok()) {
            let table = row["fen"].as_str().unwrap().parse::<Position>().unwrap().material();
            *shares
                .entry((by_table.then_some(table), by_outcome.then(|| row["outcome"].to_string())))
                .or_insert(0) += 1;
        }
        shares.into_values().collect::<Vec<_>>()
    };
    assert!(shares(&[], true, false)[0] < 100);
    assert_eq!(shares(&["--balance", "table"], true, false), [300; 2]);
    assert_eq!(shares(&["--balance", "outcome"], false, true), [200; 3]);
    assert_eq!(
        shares(
            &["--balance", "table,outcome", "--outcome", "win", "--outcome", "draw"],
            true,
            true
        ),
        [150; 4]
    );
    // No header tells that 3-3 has no blocked position.
    assert_eq!(
        run(&FIVE, &["sample", "60", "--balance", "table", "--table", "3-3,4-5", "--blocked"])
            .ok()
            .lines()
            .count(),
        61
    );
}
