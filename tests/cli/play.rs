//! Playing to win, the levels, practice and explanations.

use std::collections::BTreeSet;

use morris_board::{Ending, Game, Move, Outcome, PerfectHash, Position, Record, Side};
use morris_db::{Answer, Explanation, Level, Player, Tablebase};

use crate::{FIGURE_9, FIVE, feed, json_lines, run};

/// Three stones a side, where nearly every move loses.
const DRAWN: &str = "@@**O*O@/********/O******* w";

fn five() -> Tablebase {
    Tablebase::open(&*FIVE).unwrap()
}

fn game(tables: &Tablebase, levels: [u8; 2], seed: u64) -> Game {
    let mut game = Game::new(tables.rules(), Position::start(tables.rules()));
    let mut player = Player::new(seed);
    player.set_effort(300);
    while game.turns().len() < 60 {
        player.set_level(Level::new(levels[game.position().turn() as usize]).unwrap());
        let Some(turn) = player.play(tables, &game).unwrap() else { break };
        game.play(turn).unwrap();
    }
    game
}

#[test]
fn the_highest_level_never_errs_and_a_lower_one_only_where_the_reason_lies_deep() {
    let tables = five();
    let mut mistakes = [0; 2];
    for seed in 0..40 {
        let game = game(&tables, [10, 1 + seed as u8 % 2 * 4], seed);
        assert_ne!(game.ending(), Some(Ending::Won(Side::Black)));
        for judgement in tables.judge(&game).map(Result::unwrap) {
            let Some(why) = Explanation::of(&tables, &game, &judgement).unwrap() else { continue };
            assert_eq!(judgement.position.turn(), Side::Black);
            // Level 5 sees through any line of under nine plies.
            assert!(seed % 2 == 0 || why.punishment.len() >= 9, "{why:?}");
            mistakes[seed as usize % 2] += 1;
        }
    }
    assert!(mistakes.iter().all(|&count| count > 0), "{mistakes:?}");
}

#[test]
fn a_repetition_is_taken_to_save_a_loss_and_avoided_while_there_are_other_draws() {
    let tables = five();
    let mut lost = Game::new(tables.rules(), "********/**@*****/OO@O**@* w".parse().unwrap());
    lost.play_list("g1-c3 f4-d5 c3-g1 d5-f4 g1-c3 f4-d5 c3-g1").unwrap();
    assert_eq!(tables.outcome(&lost.position()).unwrap(), Outcome::Loss);
    let answer = Answer::in_game(&tables, &lost).unwrap();
    assert!(answer.value.outcome() == Outcome::Draw && answer.sound_moves().count() == 1);
    assert_eq!(Player::new(1).play(&tables, &lost).unwrap().unwrap().to_string(), "d5-f4");

    let mut drawn = Game::new(tables.rules(), "O*O*O*O*/********/@*@*@*@* w".parse().unwrap());
    drawn.play_list("d5-e5 d7-g7 e5-d5 g7-d7 d5-e5 d7-g7 e5-d5").unwrap();
    for seed in 0..20 {
        assert_ne!(Player::new(seed).play(&tables, &drawn).unwrap().unwrap().to_string(), "g7-d7");
    }
}

#[test]
fn trap_counts_are_the_replies_that_probe_calls_lost() {
    let start = DRAWN;
    let mut traps = 0;
    let probe = |moves: &str| {
        json_lines(&run(&FIVE, &["probe", "--json", start, "--moves", moves]).ok()).remove(0)
    };
    let answer = probe("");
    let text = run(&FIVE, &["probe", start]).ok();
    for entry in answer["moves"].as_array().unwrap() {
        if entry["outcome"] != "draw" {
            assert!(entry["losing_replies"].is_null());
            continue;
        }
        let next = probe(entry["move"].as_str().unwrap());
        let replies = next["moves"].as_array().unwrap();
        let losing = replies.iter().filter(|reply| reply["outcome"] == "loss").count();
        assert!(entry["losing_replies"] == losing && entry["replies"] == replies.len());
        assert!(text.contains(&format!("{losing} of {} replies lose", replies.len())));
        traps += losing;
    }
    assert!(traps > 0);
}

#[test]
fn a_mistake_is_explained_by_a_line_that_ends_in_a_capture_or_a_blockade() {
    let tables = five();
    let moves = format!("[FEN \"{DRAWN}\"]\n1. d3-e4");
    let analysis =
        json_lines(&feed(&FIVE, &["analyze", "-", "--json"], moves.as_bytes()).ok()).remove(0);
    let judged = analysis["moves"].as_array().unwrap();
    let at = judged.iter().position(|one| one["mistake"] == "gave-up-draw").unwrap();
    let words = |field: &str| {
        judged[at]["explanation"][field]
            .as_array()
            .unwrap()
            .iter()
            .map(|word| word.as_str().unwrap().parse::<Move>().unwrap())
            .collect::<Vec<_>>()
    };
    let mut game = Game::new(tables.rules(), DRAWN.parse().unwrap());
    assert!(!words("better_moves").is_empty());
    assert!(
        words("better_moves")
            .iter()
            .all(|&turn| tables.outcome(&game.position().after(tables.rules(), turn)).unwrap()
                == Outcome::Draw)
    );
    let line = words("punishment");
    game.play_list(judged[at]["move"].as_str().unwrap()).unwrap();
    for &turn in line.iter() {
        game.play(turn).unwrap();
    }
    assert_eq!(tables.outcome(&game.position()).unwrap(), Outcome::Loss);
    assert!(line[line.len() - 1].takes().count() > 0 || game.ending().is_some());

    for side in ["white", "black"] {
        let critical = judged.iter().filter(|one| one["turn"] == side && one["critical"] == true);
        assert_eq!(
            analysis["accuracy"][side]["right"],
            critical.clone().filter(|one| one["mistake"].is_null()).count()
        );
        assert_eq!(analysis["accuracy"][side]["critical"], critical.count());
    }
    let text = feed(&FIVE, &["analyze", "-"], moves.as_bytes()).ok();
    assert!(
        ["Better: ", "Punished by: ", "critical position"].iter().all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn a_puzzle_is_found_even_if_the_first_hundreds_of_positions_have_none() {
    let tables = five();
    for seed in [14, 82, 141] {
        let puzzle = morris_db::Puzzle::find(&tables, seed, 1).unwrap().expect("a puzzle");
        let answer = tables.answer(&puzzle.position).unwrap();
        assert!(answer.sound_moves().eq([puzzle.solution]), "seed {seed}");
    }
}

#[test]
fn puzzles_have_one_right_move_rise_in_distance_and_judge_each_answer() {
    let tables = five();
    let arguments = ["play", "--puzzle", "--seed", "4"];
    let skipped = feed(&FIVE, &arguments, "skip\n".repeat(10).as_bytes()).ok();
    let positions: Vec<_> = skipped
        .lines()
        .filter(|line| line.contains("ids:"))
        .map(|line| line.parse::<Position>().unwrap())
        .collect();
    let depth = |line: &str| line.split_once("lies ")?.1.split(' ').next()?.parse::<usize>().ok();
    let depths: Vec<_> = skipped.lines().filter_map(depth).collect();
    assert!(
        depths.is_sorted()
            && depths[0] < depths[depths.len() - 1]
            && depths.len() == positions.len()
    );

    let answers: Vec<_> =
        positions.iter().map(|position| tables.answer(position).unwrap()).collect();
    assert!(answers.iter().all(|answer| answer.sound_moves().count() == 1));
    let typed = answers
        .iter()
        .enumerate()
        .map(|(at, answer)| format!("z9\n{}\n", answer.moves[usize::from(at == 1)].turn));
    let played = feed(&FIVE, &arguments, typed.collect::<String>().as_bytes()).ok();
    assert_eq!(played.matches("Wrong. ").count(), 1);
    assert!(
        played.contains(&format!("You solved {} of {}", answers.len() - 1, answers.len())),
        "{played}"
    );
}

#[test]
fn a_drill_sets_won_positions_of_its_table() {
    let drilled = feed(&FIVE, &["play", "--drill", "5-3", "--seed", "1"], b"next\nquit\n").ok();
    assert_eq!(drilled.matches("to move wins in").count(), 2);
    assert!(
        drilled.lines().filter(|line| line.contains("ids:")).all(|fen| fen
            .parse::<Position>()
            .unwrap()
            .material()
            .to_string()
            == "5-3")
    );
    run(&FIVE, &["play", "--drill", "7-4"]).fails(2, "has no table 7-4");
    run(&FIVE, &["play", "--level", "11"]).fails(2, "from 1 to 10");
}

#[test]
fn drills_start_easy_take_filters_and_say_at_once_what_was_thrown_away() {
    let drill = |more: &[&str], typed: &str| {
        feed(&FIVE, &[&["play", "--seed", "1"], more].concat(), typed.as_bytes())
    };
    let set = |text: &str| {
        text.lines()
            .filter(|line| line.contains("ids:"))
            .map(|fen| fen.parse::<Position>().unwrap())
            .collect::<Vec<_>>()
    };
    let tables = five();
    let positions = set(&drill(&["--drill", "3-3"], "next\nnext\n").ok());
    let answers: Vec<_> =
        positions.iter().map(|position| tables.answer(position).unwrap()).collect();
    assert!(
        answers[0].value.plies().unwrap().0 <= 5 && answers[2].value.outcome() == Outcome::Draw
    );
    assert!(answers[2].sound_moves().count() < answers[2].moves.len());

    let thrown =
        drill(&["--drill", "3-3"], &format!("{}\n", answers[0].moves.last().unwrap().turn)).ok();
    assert!(
        thrown.find("throws away the win").unwrap() < thrown.find(" plays ").unwrap(),
        "{thrown}"
    );
    let deep = set(&drill(&["--drill", "--table", "3-3", "--plies", "21"], "").ok());
    assert_eq!(tables.value(&deep[0]).unwrap().to_string(), "win in 21 plies");
    let saves =
        drill(&["--puzzle", "--table", "3-3", "--outcome", "draw"], &"skip\n".repeat(10)).ok();
    assert!(set(&saves).len() > 2 && saves.matches("saves the draw").count() == set(&saves).len());
    drill(&["--drill", "4-4", "--outcome", "win", "--plies", "99"], "")
        .fails(2, "is won by the side with 4 stones");
    drill(&["--outcome", "win"], "").fails(2, "--puzzle or --drill");
}

#[test]
fn a_draw_that_is_held_passes_its_drill() {
    let tables = five();
    let words = ["play", "--seed", "1", "--drill", "3-3", "--outcome", "draw"];
    let mut typed = String::new();
    let mut out = feed(&FIVE, &words, b"").ok();
    let start: Position = out.lines().find(|line| line.contains("ids:")).unwrap().parse().unwrap();
    let mut game = Game::new(tables.rules(), start);
    while !out.contains("You have held it.") {
        let replies = out.lines().filter_map(|line| line.split_once(" plays "));
        let known = game.turns().len() / 2;
        for (_, reply) in replies.skip(known) {
            game.play_list(reply.trim_end_matches('.')).unwrap();
        }
        let turn = Answer::in_game(&tables, &game).unwrap().moves[0].turn;
        game.play(turn).unwrap();
        typed += &format!("{turn}\n");
        out = feed(&FIVE, &words, typed.as_bytes()).ok();
        assert!(game.turns().len() < 20);
    }
    assert!(out.ends_with("You won or held 1.\n"));
}

#[test]
fn a_resigned_game_is_saved_as_pgn_and_never_over_another_file() {
    let scratch = tempfile::tempdir().unwrap();
    let [file, other] = ["My Game.pgn", "other.pgn"].map(|name| scratch.path().join(name));
    std::fs::write(&other, "mine").unwrap();
    let typed = format!(
        "d5-a7\nsave {0}\nresign\nsave {0}\nsave {1}\nsave {1}/x\nsave\n",
        file.display(),
        other.display()
    );
    let out = feed(&FIVE, &["play", FIGURE_9, "--level", "3"], typed.as_bytes()).ok();
    assert!(
        out.contains("already there")
            && out.contains("Not saved")
            && std::fs::read(other).unwrap() == b"mine"
    );
    let record =
        Record::read_all(&std::fs::read_to_string(file).unwrap(), five().rules()).remove(0);
    assert_eq!((record.result, record.game.turns().len(), &record.error), ("1-0", 2, &None));
    assert_eq!(record.tag("White"), Some("morris, level 3"));
}

#[test]
fn the_engine_takes_a_level_and_still_ignores_a_skill_level() {
    let errs = |option: &str| {
        let go = "position startpos moves a7 b6 d7 g7 a1 a4 d1 g1\ngo\n".repeat(5);
        let asked = format!("uci\nsetoption name {option} value 1\n{go}");
        feed(&FIVE, &["uci", "--seed", "1"], asked.as_bytes()).ok()
    };
    let level = errs("Level");
    let skill = errs("SkillLevel");
    let plain = errs("Unknown");
    assert!(plain.contains("option name Level type spin default 10 min 1 max 10"));
    assert!(skill == plain && level != plain);
    assert!(feed(&FIVE, &["uci"], b"setoption name Level value 0\n").ok().contains("from 1 to 10"));
}

#[test]
fn a_narrow_player_still_keeps_every_outcome() {
    let tables = five();
    let mut player = Player::new(1);
    let mut random = fastrand::Rng::with_seed(1);
    player.set_breadth(std::num::NonZeroUsize::MIN);
    player.set_effort(0);
    let mut traps = 0;
    for table in ["4-3", "3-4", "4-5", "5-5"] {
        let hash = PerfectHash::new(table.parse().unwrap()).unwrap();
        for position in (0..100).filter_map(|_| hash.position(random.u64(..hash.classes()))) {
            let answer = tables.answer(&position).unwrap();
            let turn = player.play(&tables, &Game::new(tables.rules(), position)).unwrap();
            assert!(
                turn.is_none_or(|turn| answer.sound_moves().any(|own| own == turn)),
                "{position}"
            );
            traps += usize::from(answer.sound_moves().count() < answer.moves.len());
        }
    }
    assert!(traps > 30, "{traps}");
}

#[test]
fn the_highest_level_varies_its_opening() {
    let tables = five();
    let openings: Vec<_> = (0..20).map(|seed| game(&tables, [10, 10], seed)).collect();
    let first: BTreeSet<_> = openings.iter().map(|game| game.position_after(1)).collect();
    let classes: BTreeSet<_> = openings
        .iter()
        .map(|game| {
            let position = game.position_after(8);
            (position.material(), PerfectHash::new(position.material()).unwrap().index(&position))
        })
        .collect();
    // With five stones there is far less to choose from than with nine.
    assert!(first.len() >= 4 && classes.len() >= 8, "{} and {}", first.len(), classes.len());
}

#[test]
fn a_win_that_is_repeated_away_is_a_mistake_wherever_the_moves_are_known() {
    let start = "********/**@*****/OO@O**@* w";
    let cycle = "g1-c3 f4-d5 c3-g1 d5-f4";
    let text = format!("{start}\n{cycle} {cycle}");
    let analysis =
        json_lines(&feed(&FIVE, &["analyze", "-", "--json"], text.as_bytes()).ok()).remove(0);
    let last = &analysis["moves"][7];
    let before = &analysis["moves"][6];
    assert!(last["outcome"] == "draw" && last["repetition"] == true, "{last}");
    assert!(before["mistake"] == "gave-up-win" && before["allows_repetition"] == true, "{before}");
    assert!(
        feed(&FIVE, &["analyze", "-"], text.as_bytes())
            .ok()
            .contains("Draw by threefold repetition")
    );

    let moves = format!("{cycle} g1-c3 f4-d5 c3-g1");
    let probed =
        json_lines(&run(&FIVE, &["probe", "--json", start, "--moves", &moves]).ok()).remove(0);
    assert!(probed["outcome"] == "draw" && probed["moves"][0]["move"] == "d5-f4");
}
