//! Every command under a limit on plies without a capture.

use std::path::PathBuf;
use std::sync::LazyLock;

use crate::{FIVE, feed, json_lines, run, solved};

pub static LIMITED: LazyLock<PathBuf> =
    LazyLock::new(|| solved("limited", &["--stones", "3", "--draw-after", "30"]));

/// Gasser's figure 9, where the capture comes on ply 26, with a counter.
fn figure_9(counter: u16) -> String {
    format!("@*******/********/OO@O**@* b m s 3 0 3 0 0 0 -1 -1 -1 -1 0 {counter} 1 ids:nodes")
}

#[test]
fn probe_prove_and_sample_heed_the_counter() {
    let json = |command, counter| {
        json_lines(&run(&LIMITED, &[command, "--json", &figure_9(counter)]).ok()).remove(0)
    };
    let lost = json("probe", 4);
    let saved = json("probe", 5);
    assert!(lost["outcome"] == "loss" && lost["to_capture"] == 26 && lost["plies"].is_null());
    assert!(lost["fen"] == figure_9(4) && lost["moves"][0]["to_capture"] == 26);
    assert!(
        saved["outcome"] == "draw"
            && saved["to_capture"].is_null()
            && saved["moves"][1]["outcome"] == "loss"
    );
    assert!(json("prove", 4)["outcome"] == "loss" && json("prove", 5)["outcome"] == "draw");
    assert!(
        run(&LIMITED, &["probe", &figure_9(5)])
            .ok()
            .contains("5 of 30 plies without a capture; on a fresh counter it is a loss")
    );
    assert!(
        run(&LIMITED, &["probe", &figure_9(30)])
            .ok()
            .ends_with("The game is a draw: 30 plies without a capture.\n")
    );
    assert_eq!(
        json_lines(&run(&FIVE, &["probe", "--json", &figure_9(99)]).ok())[0]["fen"],
        figure_9(0)
    );

    let sample = run(&LIMITED, &["sample", "50", "--table", "3-3"]).ok();
    assert!(sample.starts_with("fen,outcome,plies,to_capture,class\n"));
    assert!(sample.contains(",win,,1,"));
}

#[test]
fn a_move_that_blocks_is_said_to_end_the_game() {
    let blocking = solved("blocking", &["--variant", "five", "--draw-after", "9"]);
    let text = run(&blocking, &["probe", "white a7 d7 g7 black d5 g4 a1, black to move"]).ok();
    assert!(text.contains("Black to move wins: one move ends the game."), "{text}");
    assert!(text.contains("a1-a4        win, and the game ends\n"), "{text}");
}

#[test]
fn a_game_ends_when_the_counter_runs_out() {
    let game = |moves| format!("[FEN \"{}\"]\n1... d5-a7 {moves}", figure_9(28)).into_bytes();
    assert!(
        feed(&LIMITED, &["analyze", "-"], &game("2. d7-d5"))
            .ok()
            .contains("Draw: 30 plies without a capture.")
    );
    feed(&LIMITED, &["analyze", "-"], &game("2. d7-d5 a7-d7"))
        .fails(2, "drawn before it, by 30 plies");
    let played = feed(&LIMITED, &["play", &figure_9(28)], b"d5-a7\n").ok();
    assert!(
        played.contains("28 of 30 plies") && played.contains("Draw: 30 plies without a capture.")
    );
}

#[test]
fn the_engine_tells_once_of_another_limit_and_plays_on() {
    let other = "setoption name NMoveRule value 100\nsetoption name NMoveRule value 100\n";
    let go = |counter| format!("position fen {} moves d5-a7 d7-d5\ngo\n", figure_9(counter));
    assert_eq!(feed(&LIMITED, &["uci"], go(28).as_bytes()).ok(), "bestmove draw\n");
    for folder in [&*LIMITED, &*FIVE] {
        let out = feed(folder, &["uci"], format!("{other}{}", go(60)).as_bytes()).ok();
        assert!(
            out.matches("info string NMoveRule").count() == 1
                && out.lines().last().unwrap().contains('-'),
            "{out}"
        );
    }
}

#[test]
fn a_limit_is_checked_and_reported_against_the_game_without() {
    let folder = tempfile::tempdir().unwrap();
    let solve = |more: &[&str]| run(folder.path(), &[&["solve", "--stones", "3"], more].concat());
    solve(&["--draw-after", "0"]).fails(2, "from 1 to 255");
    solve(&["--draw-after-three", "10"]).fails(2, "--draw-after <N>");
    solve(&["--draw-after", "10", "--distance"]).fails(2, "no distances to the end");
    solve(&["--draw-after", "1", "--only-moving"]).ok();
    solve(&[]).fails(2, "--stones 3 --draw-after 1");

    let unlimited = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/db/tests/data/format-1");
    let report = json_lines(
        &run(folder.path(), &["report", "--format", "json", "--against", unlimited]).ok(),
    )
    .remove(0);
    let [wins, drawn] =
        ["wins", "wins_drawn_by_limit"].map(|field| report["tables"][0][field].as_u64().unwrap());
    assert!(drawn > 0 && wins + drawn == 140_621 && report["tables"][0]["longest_win"] == 1);
}
