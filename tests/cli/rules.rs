//! The switches of the rules, and every command on the board of two rings.

use std::path::PathBuf;
use std::sync::LazyLock;

use crate::{contents, feed, json_lines, run, solved};

static SIX: LazyLock<PathBuf> =
    LazyLock::new(|| solved("six", &["--variant", "six", "--distance", "--reachable"]));

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn switches_that_make_no_sense_are_refused_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    for (line, reason) in [
        ("solve --variant six --diagonals", "three rings"),
        ("solve --rings 2", "do not fit"),
        ("solve --rings 2 --stones 9-7 --all-hands", "do not fit"),
        ("solve --rings 4", "2 or 3 rings"),
        ("solve --fly-at 5", "3 or 4 stones"),
        ("solve --blocked wins", "loses, draws"),
    ] {
        run(folder.path(), &words(line)).fails(2, reason);
    }
    assert!(contents(folder.path()).is_empty());
}

#[test]
fn a_switch_with_no_effect_changes_no_byte() {
    let [plain, switched] = [
        "solve --stones 3",
        "solve --stones 3 --fly-at 4 --fly-with-empty-hand --blocked draws --full-board wins",
    ]
    .map(|line| {
        let folder = tempfile::tempdir().unwrap();
        run(folder.path(), &words(line)).ok();
        contents(folder.path())
    });
    assert!(plain == switched);
}

#[test]
fn every_command_works_on_two_rings() {
    let ok = |line: &str| run(&SIX, &words(line)).ok();
    assert!(ok("solve --rings 2 --stones 6 --no-flying").contains("Six Men's Morris is a draw"));
    assert!(ok("verify --independent").contains("proves every one"));
    assert!(ok("verify --full").contains("Passed"));
    assert!(ok("prove").contains("draw"));
    assert!(ok("report --format json").contains("Six Men's Morris"));

    let start = json_lines(&ok("probe --json")).remove(0);
    assert_eq!(start["moves"].as_array().unwrap().len(), 16);
    assert!(ok("probe --moves 2").contains("a7") && !ok("probe --moves 2").contains("d6"));
    let numbered = ok("probe --numbers");
    assert!(numbered.contains("14----------15---------16") && !numbered.contains("17"));
    run(&SIX, &words("probe --moves d6")).fails(2, "no point d6");
    run(&SIX, &["probe", "OOO*****/@*******/@@****** w"]).fails(2, "no point d6");
    let slides = run(&SIX, &["probe", "--json", "**@*@*@*/********/OO*****O w"]).ok();
    assert!(slides.contains("d7-d5") && !slides.contains("d7-d3"));

    for row in ok("sample 50").lines().chain(ok("find --blocked --limit 5").lines()) {
        assert!(row.starts_with("fen") || row[9..17] == *"********", "{row}");
    }
    let judged = feed(&SIX, &["analyze", "-"], b"1. a7 c5 2. d7 e5 3. g7xc5").ok();
    assert!(judged.contains("throws away"), "{judged}");
    assert!(
        feed(&SIX, &["play", "--seed", "1"], b"16\nquit\n")
            .ok()
            .contains("@ Black: 1 on the board")
    );
    assert!(
        feed(&SIX, &["uci"], b"position startpos moves d7\ngo\nquit\n").ok().contains("bestmove ")
    );

    let scratch = tempfile::tempdir().unwrap();
    let [pack, chart] = ["six.pack", "six.svg"].map(|name| scratch.path().join(name));
    run(&SIX, &["report", "--chart", chart.to_str().unwrap()]).ok();
    run(&SIX, &["pack", pack.to_str().unwrap()]).ok();
    assert_eq!(json_lines(&run(&pack, &words("probe --json")).ok())[0]["outcome"], "draw");
    assert_eq!(std::fs::read(pack).unwrap()[8], 4, "earlier programs must refuse it");
}

#[test]
fn a_blockade_that_draws_and_a_full_board_that_wins_are_told_as_such() {
    let folder = tempfile::tempdir().unwrap();
    let line =
        "solve --variant six --stones 8 --blocked draws --full-board wins --only-moving --distance";
    run(folder.path(), &words(line)).ok();
    let probe = |fen| run(folder.path(), &["probe", fen]).ok();
    assert!(probe("@*******/********/OO@***@O w").contains("draw: White has no legal move"));
    assert!(probe("O@O@O@O@/********/@O@O@O@O w").contains("White has won: the board is full"));
    let blocked = run(folder.path(), &words("find --blocked --table 3-3")).ok();
    assert!(
        blocked.lines().count() > 1 && blocked.lines().skip(1).all(|row| row.contains(",draw,"))
    );
    run(folder.path(), &words("verify --full --only-moving")).ok();
}

#[test]
fn a_game_of_other_rules_names_the_line_that_solves_them() {
    let game = b"[Variant \"Lasker Morris\"]\n1. a7 d7 *";
    feed(&SIX, &["analyze", "-"], game)
        .fails(2, "`morris solve --variant lasker --fly-with-empty-hand --db DIR`");
}
