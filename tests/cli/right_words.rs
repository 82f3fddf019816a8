//! What is said on top of the tables: no total, caption or hint claims more than is known.

use std::fs;

use morris_board::{Game, Move, Outcome, Position};
use morris_db::{Answer, Player, Tablebase, words};

use crate::{FIVE, FOUR, feed, json_lines, run};

#[test]
fn a_count_that_lacks_tables_fails_unless_its_filters_leave_them_out() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| run(folder.path(), arguments);
    run(&["solve", "--stones", "4", "--up-to", "4-3"]).ok();
    assert_eq!(run(&["find", "--zugzwang", "--count"]).fails(1, "table 4-4 is missing"), "");
    assert_eq!(run(&["find", "--count"]).fails(1, "the count lacks"), "");
    run(&["find", "--count", "--table", "3-3"]).ok();
    run(&["solve", "--only-moving"]).ok();
    run(&["find", "--zugzwang", "--count"]).ok();
    run(&["find", "--phase", "moving", "--count"]).ok();
    let sample = run(&["sample", "1"]);
    assert!(sample.status == Some(0) && sample.err.contains(" 0-0-4-4 "), "{}", sample.err);
}

#[test]
fn a_report_names_damage_in_a_file_that_it_only_looks_into() {
    let folder = tempfile::tempdir().unwrap();
    let solve = ["solve", "--variant", "six", "--stones", "4", "--draw-after", "5", "--reachable"];
    run(folder.path(), &solve).ok();
    let file = fs::File::options().write(true).open(folder.path().join("4-3.reach")).unwrap();
    file.set_len(300).unwrap();
    let report = ["report", "--count", "reachable", "--show", "longest"];
    run(folder.path(), &report).fails(1, "4-3.reach");
}

#[test]
fn messages_name_what_is_lacking_and_what_is_not_heeded() {
    let plies = ["find", "--plies", "5", "--table", "3-3", "--count"];
    run(&FOUR, &plies).fails(1, "the distances of table 3-3 are missing");
    let handicap = "********/********/******** w p p 0 4 0 3 0 0 0 1";
    run(&FOUR, &["probe", handicap]).fails(2, "morris solve --stones 4-3 ");
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--draw-after", "5", "--draw-after-three", "9"])
        .fails(2, "the limit with three stones, 9,");
}

#[test]
fn only_reachable_positions_are_headed_by_plies_of_play() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--stones", "4", "--reachable"]).ok();
    let report =
        |count| run(folder.path(), &["report", "--phase", "placing", "--count", count]).ok();
    assert!(report("reachable").contains("by plies played"));
    for text in ["classes", "raw"].map(report) {
        assert!(!text.contains("plies") && text.contains("reachable or not, by stones"), "{text}");
    }
}

#[test]
fn verify_says_what_it_has_counted_and_what_it_trusts() {
    assert!(
        run(&FOUR, &["verify"])
            .ok()
            .contains("Every count that a report shows has been counted again")
    );
    let independent = run(&FOUR, &["verify", "--independent"]).ok();
    assert!(
        independent.contains("the empty board to be a draw")
            && independent.contains("no game leaves")
    );

    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--up-to", "4-3"]).ok();
    let part = run(folder.path(), &["verify", "--independent", "--up-to", "4-3"]).ok();
    assert!(part.contains("3-3 82.9") && !part.contains("empty board"), "{part}");

    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--stones", "4", "--keep", "opening"]).ok();
    let kept = run(folder.path(), &["verify"]).ok();
    assert!(
        kept.contains("taken on trust") && kept.contains(" 4-4") && !kept.contains("Every count")
    );
}

#[test]
fn a_value_that_outcomes_cannot_prove_is_said_to_be_so() {
    // White wins in 15 plies, and both sides take back their first move of that line.
    let start = "O@OO@***/********/@******* w";
    let probe = |folder, more: &[&str]| run(folder, &[&["probe", start], more].concat()).ok();
    let answer = json_lines(&probe(&FIVE, &["--json"])).remove(0);
    let [first, reply] = [0, 1].map(|ply| answer["best_line"][ply].as_str().unwrap());
    let back = |turn: &str| format!("{}-{}", &turn[3..], &turn[..2]);
    let cycle = format!("{first} {reply} {} {}", back(first), back(reply));
    assert!(
        probe(&FOUR, &["--moves", &cycle])
            .contains("White to move wins, but that is not proved: a repetition may draw.")
    );
    assert_eq!(json_lines(&probe(&FOUR, &["--moves", &cycle, "--json"]))[0]["proved"], false);
    assert_eq!(json_lines(&probe(&FIVE, &["--moves", &cycle, "--json"]))[0]["proved"], true);

    let worst = answer["moves"].as_array().unwrap().last().unwrap()["move"].as_str().unwrap();
    let game = format!("{start}\n{cycle} {worst}");
    let mistake = |folder| {
        let analysis = feed(folder, &["analyze", "-", "--json"], game.as_bytes()).ok();
        json_lines(&analysis)[0]["moves"][4]["mistake"].clone()
    };
    assert!(mistake(&FIVE) == "gave-up-win" && mistake(&FOUR).is_null());
    let doubtful = feed(&FOUR, &["analyze", "-"], game.as_bytes()).ok();
    assert!(
        doubtful.contains("is not judged") && doubtful.contains("no move is blamed"),
        "{doubtful}"
    );
}

#[test]
fn placements_that_tie_under_a_limit_are_ranked_by_a_short_search() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--variant", "six", "--stones", "5", "--draw-after", "30"]).ok();
    let tables = Tablebase::open(&folder).unwrap();
    let rules = tables.rules();
    let takes = |turn: &Move| turn.takes().count() > 0;
    let can_take = |position: &Position| position.moves(rules).iter().any(takes);
    let mut random = fastrand::Rng::with_seed(3);
    let mut blocks = 0;
    let mut captures = 0;
    for seed in 0..1000 {
        let mut game = Game::new(rules, Position::start(rules));
        for _ in 0..random.usize(4..8) {
            game.play(random.choice(game.position().moves(rules)).unwrap()).unwrap();
        }
        let position = game.position();
        let answer = Answer::in_game(&tables, &game).unwrap();
        let chosen = || Player::new(seed).play(&tables, &game).unwrap().unwrap();
        let is_safe = |turn: Move| !can_take(&position.after(rules, turn));
        let tied: Vec<Move> = answer.best_moves().collect();
        match answer.value.outcome() {
            Outcome::Win
                if tied.iter().any(|turn| takes(turn) && is_safe(*turn))
                    && !tied.iter().all(takes) =>
            {
                assert!(takes(&tied[0]) && takes(&chosen()), "{position}");
                captures += 1;
            }
            Outcome::Loss
                if !can_take(&position)
                    && tied.iter().filter(|&&turn| is_safe(turn)).count() == 1 =>
            {
                assert!(is_safe(tied[0]) && is_safe(chosen()), "{position}");
                assert!(!words::hint(&answer).contains("longest"));
                blocks += 1;
            }
            _ => {}
        }
    }
    assert!(blocks > 0 && captures > 0, "{blocks} and {captures}");
}

#[test]
fn sanmills_machine_clients_get_the_line_that_they_wait_for() {
    let script = "statejson\ngo logical nodes 5\nsetoption name StrictFailurePolicy value true\n\
                  position startpos moves a7 a7\ngo\n";
    let replies = feed(&FIVE, &["uci"], script.as_bytes()).ok();
    let errors: Vec<&str> = replies
        .lines()
        .map(|line| line.strip_prefix("info string sanmill_error ").unwrap())
        .collect();
    let errors = json_lines(&errors.join("\n"));
    let commands: Vec<_> = errors.iter().map(|error| error["command"].as_str().unwrap()).collect();
    assert_eq!(commands, ["statejson", "go logical", "position", "go"]);
    assert!(
        errors.iter().all(|error| error["protocol_version"] == 1 && error["status"] == "error")
    );
    assert_eq!(errors[3]["code"], "position_unavailable");
}
