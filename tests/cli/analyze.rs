use std::fs;

use crate::{FIGURE_9, FIVE, command, feed, json_lines, run};

/// White can close a mill and win at once, and wanders off.
const GAME: &str = "[White \"Zoë\"]\n[Black \"B\"]\n[FEN \"O***@***/****@@**/O******O w\"]\n\n1. d5-c5 {mine} d3-f2xa7 0-1\n";

#[test]
fn mistakes_are_marked_and_an_illegal_move_spoils_only_its_game() {
    let text = "1. a7 a7 *\n\n[FEN \"O*******/**@*@***/O@*****O w\"]\n1. d5-c5 f4-d6 *\n";
    let games = json_lines(
        &feed(&FIVE, &["analyze", "-", "--json"], text.as_bytes())
            .fails(2, "game 1: line 1: move 1, Black's a7, is illegal: a7 is occupied"),
    );
    assert_eq!(games[0]["moves"].as_array().unwrap().len(), 1);
    let probed =
        json_lines(&run(&FIVE, &["probe", "--json", games[1]["fen"].as_str().unwrap()]).ok());
    let judged = &games[1]["moves"][0];
    let moves = probed[0]["moves"].as_array().unwrap();
    let ranked = moves.iter().find(|ranked| ranked["move"] == "d5-c5").unwrap();
    assert!(judged["outcome"] == ranked["outcome"] && judged["plies"] == ranked["plies"]);
    assert!(
        judged["best_outcome"] == probed[0]["outcome"]
            && judged["best_plies"] == probed[0]["plies"]
    );
    assert!(games[1]["error"].is_null());
}

#[test]
fn the_annotated_game_reads_back_the_same_from_any_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] =
        ["in.pgn", "out.pgn"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    fs::write(&input, GAME).unwrap();
    let text = run(&FIVE, &["analyze", &input, "--pgn", &output]).ok();
    assert!(
        text.contains("Zoë")
            && text.contains("White throws away the win")
            && text.matches("a7-d6xd3").count() == 1,
        "{text}"
    );
    assert!(text.contains("The losing move was White's 1. d5-c5."), "{text}");
    assert!(
        fs::read_to_string(&output)
            .unwrap()
            .replace('\n', " ")
            .contains("1. d5-c5 $4 {mine | loss in 2 plies;")
    );
    assert_eq!(run(&FIVE, &["analyze", &output]).ok(), text);

    let latin_1: Vec<u8> = GAME.chars().map(|character| character as u8).collect();
    let utf_16: Vec<u8> = format!("\u{feff}{GAME}")
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(feed(&FIVE, &["analyze", "-"], &utf_16).ok(), text);
    feed(&FIVE, &["analyze", "-"], &utf_16[2..]).fails(2, "UTF-16");
    assert_eq!(
        feed(&FIVE, &["analyze", "-"], &latin_1).fails(0, "UTF-8"),
        text.replace('ë', "\u{fffd}")
    );
    run(&FIVE, &["analyze", &input, "--pgn", &input]).fails(2, "overwrite");
    feed(&FIVE, &["analyze", "-"], b"Shopping list").fails(2, "no game");
}

fn scratch<const N: usize>(names: [&str; N]) -> (tempfile::TempDir, [String; N]) {
    let folder = tempfile::tempdir().unwrap();
    let paths = names.map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    (folder, paths)
}

#[test]
fn variations_are_judged_and_a_second_annotation_changes_nothing() {
    let (_folder, [once, twice]) = scratch(["once.pgn", "twice.pgn"]);
    let text = GAME
        .replace("{mine}", "$1 {win} (1. a7-d6xd3 {better}) {mine}")
        .replace("0-1", "0-1 {on time}")
        + "\nA title\n1. d6 f4 {draw} 2. d6 {oops} b4 $2 3. a1\n\n[Variant \"Dooz\"]\n1. d6 *";
    let games = json_lines(
        &feed(&FIVE, &["analyze", "-", "--json", "--pgn", &once], text.as_bytes())
            .fails(2, "2 of 3"),
    );
    assert_eq!(games[0]["moves"][0]["variations"][0]["moves"][0]["outcome"], "win");

    let written = fs::read_to_string(&once).unwrap();
    let kept = [
        "$1 $4 {win | loss in 2",
        "(1. a7-d6xd3 {better | win in 1 ply}) {mine}",
        "0-1 {on time}",
        "{A title}",
        "2. d6 {oops} b4 $2 3. a1",
        "Dooz",
    ];
    assert!(kept.iter().all(|part| written.replace('\n', " ").contains(part)), "{written}");
    run(&FIVE, &["analyze", &once, "--pgn", &twice]).fails(2, "2 of 3");
    assert_eq!(fs::read_to_string(&twice).unwrap(), written);
}

#[test]
fn other_rules_are_refused_with_both_names_and_an_unknown_variant_can_be_judged() {
    let game = |variant: &str| format!("[Variant \"{variant}\"]\n1. a7 d6 2. b6 f4 *").into_bytes();
    let twelve = feed(&FIVE, &["analyze", "-"], &game("Twelve Men's Morris"));
    assert!(twelve.err.contains("line 1: the game is \"Twelve Men's Morris\""));
    assert!(!twelve.fails(2, "the tables are for Nine Men's Morris").contains("a7"));
    feed(&FIVE, &["analyze", "-"], &game("Zhi Qi")).fails(2, "--any-variant");
    assert!(
        feed(&FIVE, &["analyze", "-", "--any-variant"], &game("Zhi Qi")).ok().contains("2... f4")
    );

    let long = format!("{}\n1. a1 *", "a".repeat(1 << 21));
    let games =
        json_lines(&feed(&FIVE, &["analyze", "-", "--json"], long.as_bytes()).fails(2, "line 1"));
    assert!(games.len() == 2 && games[1]["moves"][0]["move"] == "a1");
}

#[test]
fn no_link_or_failure_costs_a_file_its_contents() {
    let (folder, [game, link, empty]) = scratch(["g.pgn", "h.pgn", "empty.pgn"]);
    fs::write(&game, GAME).unwrap();
    fs::write(&empty, "").unwrap();
    fs::hard_link(&game, &link).unwrap();
    run(&FIVE, &["analyze", &game, "--pgn", &link]).fails(2, "overwrite");
    run(&FIVE, &["analyze", &empty, "--pgn", &game]).fails(2, "no game");
    let mut from_stdin = command(&FIVE, &["analyze", "-", "--pgn", &game]);
    assert_eq!(from_stdin.stdin(fs::File::open(&game).unwrap()).status().unwrap().code(), Some(2));
    let appended = fs::File::options().append(true).open(&link).unwrap();
    assert_eq!(
        command(&FIVE, &["analyze", &game]).stdout(appended).output().unwrap().status.code(),
        Some(2)
    );
    assert_eq!(fs::read_to_string(&game).unwrap(), GAME);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_closed_pipe_leaves_the_file_whole_and_a_failure_a_failure() {
    let (folder, [many, out]) = scratch(["many.pgn", "out.pgn"]);
    let into_closed_pipe = |folder: &std::path::Path, arguments: &[&str]| {
        let (_, closed) = std::io::pipe().unwrap();
        command(folder, arguments).stdout(closed).output().unwrap().status.code()
    };
    fs::write(&many, GAME.repeat(300)).unwrap();
    assert_eq!(into_closed_pipe(&FIVE, &["analyze", &many, "--pgn", &out]), Some(0));
    assert_eq!(fs::read_to_string(&out).unwrap().matches(" 0-1").count(), 300);
    assert_eq!(into_closed_pipe(&FIVE, &["sample", "1000000000000"]), Some(0));

    run(folder.path(), &["solve", "--stones", "3"]).ok();
    fs::write(folder.path().join("3-3.wdl"), "").unwrap();
    assert_eq!(into_closed_pipe(folder.path(), &["verify"]), Some(1));
}

#[test]
fn text_that_was_not_judged_is_never_a_success() {
    let analyze = |text: &str, more: &[&str]| {
        feed(&FIVE, &[&["analyze", "-"], more].concat(), text.as_bytes())
    };
    let refused = [
        ("Point 4\nPoint 13\nMove 4 -> 7", "line 1"),
        ("1. W: place point 4\n2. B: place point 13", "line 1"),
        ("1. 4 13 2. 10 19 3. 0 23", "--numbers-from 0"),
        ("(;FF[4];W[d6];B[f4])", "SGF"),
        (&format!("{FIGURE_9}\nO***@***/****@@**/O******O w"), "probe -"),
    ];
    for (text, cause) in refused {
        let out = analyze(text, &[]).fails(2, cause);
        assert!(!out.contains("draw") && !out.contains("No move changed"), "{out}");
    }
    let judged =
        json_lines(&analyze(refused[2].0, &["--numbers-from", "0", "--json"]).ok()).remove(0);
    let moves = judged["moves"].as_array().unwrap().iter().map(|one| one["move"].as_str().unwrap());
    assert_eq!(moves.collect::<Vec<_>>().join(" "), "d6 f4 b4 d2 a7 g1");

    let out =
        analyze("1. a7 d7 2. g7 b6 3. d6 f6 4. c5 d5 5. e5 a4 6. b4 c4", &[]).fails(2, "line 1");
    assert!(out.find("other rules").unwrap() < out.find("1. a7").unwrap_or(usize::MAX), "{out}");
    assert!(!out.contains("critical"), "{out}");
}

#[test]
fn several_files_are_summed_up_and_each_mistake_has_its_position() {
    let (_folder, [one, two, out]) = scratch(["one.pgn", "two.pgn", "out.pgn"]);
    fs::write(&one, GAME).unwrap();
    fs::write(&two, format!("{GAME}\n{FIGURE_9}\n1... d5-a7 2. d7-a1 *")).unwrap();
    let text = run(&FIVE, &["analyze", &one, &two, "--pgn", &out]).ok();
    let summary = text.split("Games judged to their end: 3 of 3").nth(1).unwrap();
    assert!(
        summary.contains("Wins thrown away: 3.") && summary.contains("Zoë played 0 of 2"),
        "{text}"
    );
    assert!(text.lines().all(|line| line.chars().count() <= 80 || line.contains("ids:")), "{text}");
    let games = json_lines(&run(&FIVE, &["analyze", &one, &two, "--json"]).ok());
    assert!(games[2]["file"] == two && games[2]["moves"][0]["fen"].is_null());
    let probed =
        json_lines(&run(&FIVE, &["probe", "--json", FIGURE_9, "--moves", "d5-a7"]).ok()).remove(0);
    assert!(
        games[2]["moves"][1]["fen"] == probed["fen"]
            && text.contains(probed["fen"].as_str().unwrap())
    );
    run(&FIVE, &["analyze", &one, &two, "--pgn", &one]).fails(2, "overwrite");
    assert!(run(&FIVE, &["analyze", &one, "nowhere.pgn"]).fails(2, "nowhere.pgn").is_empty());
}

#[test]
fn an_analysis_starts_with_its_rules_and_titles_and_heeds_rules_in_words() {
    let analyze = |text: &str| feed(&FIVE, &["analyze", "-"], text.as_bytes());
    let text = analyze("Club night\nRound 3\n1. d6 f4").ok();
    let start = "Game 1\nRules: Nine Men's Morris (5 stones)\nTitle: Club night\nTitle: Round 3\n";
    assert!(text.starts_with(start), "{text}");

    let grounded = "flying no\nwhite a7 d7 d1, black b4 c5 f2 e3, white to move\n1. d1-g1 f2-d2";
    assert!(!analyze(grounded).fails(2, "`morris solve --stones 5 --no-flying").contains("d1-g1"));
    let out_of_turn = analyze("1. b4 e5 2. c4 a4 3. e3 d5 4. d2 d6 5. a1 f2 6. e5-e4");
    let out = out_of_turn
        .fails(2, "the stone on e5 is Black's: a move is missing, or Black slides first");
    assert!(!out.contains("critical"), "{out}");
}

#[test]
fn no_file_is_written_that_would_lose_or_change_text() {
    let (folder, [out]) = scratch(["out.pgn"]);
    let annotate = |text: &[u8]| feed(&FIVE, &["analyze", "-", "--pgn", &out], text);
    annotate(b"[White \"M\xfcller\"]\n1. d6 f4").fails(2, "iconv");
    annotate(format!("1. d6 {{{}}}", "long words\n".repeat(400_000)).as_bytes())
        .fails(2, "at most 4194304 bytes");
    annotate(format!("1. d6 {{{}}}", "word ".repeat(400_000)).as_bytes())
        .fails(2, "longer than 1048576 bytes");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    let tags: String = (0..95).map(|number| format!("[Tag{number} \"\"]\n")).collect();
    annotate(format!("{tags}1. d6 ; keep {{this}}").as_bytes()).ok();
    assert!(fs::read_to_string(&out).unwrap().contains("keep {this}"));
    run(&FIVE, &["analyze", &out]).ok();
}

#[test]
fn a_variation_knows_the_repetitions_of_its_game() {
    let cycle = "g1-c3 f4-d5 c3-g1 d5-f4";
    let text = format!("********/**@*****/OO@O**@* w\n{cycle} g1-c3 f4-d5 c3-g1 d5-a1 (d5-f4)");
    let game =
        json_lines(&feed(&FIVE, &["analyze", "-", "--json"], text.as_bytes()).ok()).remove(0);
    assert_eq!(game["moves"][7]["variations"][0]["moves"][0]["repetition"], true);
}
