use serde_json::json;

use crate::{FIGURE_9, FIVE, FOUR, feed, json_lines, run};

#[test]
fn a_position_gets_its_value_its_moves_and_its_line() {
    let text = run(&FIVE, &["probe", FIGURE_9]).ok();
    assert!(text.contains("Black to move loses in 26 plies."));
    let line = text.split("Best line:").nth(1).unwrap();
    assert!(
        line.matches('-').count() == 26 && line.contains("1... d5-a7 2. ") && line.contains("14. ")
    );

    let answer = &json_lines(&run(&FIVE, &["probe", FIGURE_9, "--json"]).ok())[0];
    assert_eq!(
        [&answer["turn"], &answer["outcome"], &answer["plies"]],
        [&json!("black"), &json!("loss"), &json!(26)]
    );
    assert_eq!(
        answer["moves"][0],
        json!({ "move": "d5-a7", "outcome": "loss", "plies": 26, "to_capture": null, "proved": true })
    );
    assert!(
        answer["best_line"][0] == "d5-a7" && answer["best_line"].as_array().unwrap().len() == 26
    );
    let without_distances = &json_lines(&run(&FOUR, &["probe", FIGURE_9, "--json"]).ok())[0];
    assert!(without_distances["outcome"] == "loss" && without_distances["plies"].is_null());
}

#[test]
fn the_best_line_is_written_as_a_game_without_a_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("line.pgn");
    let path = path.to_str().unwrap();
    run(&FIVE, &["probe", FIGURE_9, "--moves", "d5-a7", "--pgn", path]).ok();
    let pgn = std::fs::read_to_string(path).unwrap();
    assert!(
        pgn.contains("d5-a7 {White to move wins in 25 plies.}") && pgn.contains("1-0"),
        "{pgn}"
    );
    let game = &json_lines(&run(&FIVE, &["analyze", path, "--json"]).ok())[0];
    let moves = game["moves"].as_array().unwrap();
    assert!(moves.len() == 26 && moves.iter().all(|judged| judged["mistake"].is_null()));

    assert!(run(&FIVE, &["probe", "--moves", "d6", "--pgn", path]).err.contains("no best line"));
    run(&FIVE, &["probe", "-", "--pgn", path]).fails(2, "not a stream");
}

#[test]
fn an_answer_never_waits_for_a_line_that_is_still_to_come() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let mut probe = crate::command(&FIVE, &["probe", "-"]);
    let mut probe = probe.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(probe.stdout.take().unwrap()).lines();
    let mut questions = probe.stdin.take().unwrap();
    for (text, count) in [("{}\r\n{}\r\n\r\n", 2), ("{}\r", 1), ("\n{}\n@**", 1)] {
        questions.write_all(text.replace("{}", FIGURE_9).as_bytes()).unwrap();
        assert!(answers.by_ref().take(count).all(|answer| answer.unwrap().contains("26 plies")));
    }
    drop(questions);
    assert!(answers.next().unwrap().unwrap().contains("error"));
    assert!(!probe.wait().unwrap().success());
}

#[test]
fn a_pending_capture_has_the_value_of_the_turn_that_it_completes() {
    let answers = ["a7 b6 d7 d6", "a7 b6 d7 d6 g7"]
        .map(|moves| json_lines(&run(&FIVE, &["probe", "--json", "--moves", moves]).ok()));
    let [before, pending] = answers.each_ref().map(|answer| answer[0]["moves"].as_array().unwrap());
    assert_eq!(pending.len(), 2);
    for capture in pending {
        let mut turn = capture.clone();
        turn["move"] = format!("g7{}", capture["move"].as_str().unwrap()).into();
        assert!(before.contains(&turn), "{turn}");
    }
}

#[test]
fn moves_can_stand_for_a_position_and_a_wrong_option_is_named() {
    let after = |moves| {
        json_lines(&run(&FIVE, &["probe", "--json", "--moves", moves]).ok()).remove(0)["fen"]
            .clone()
    };
    let lines =
        json_lines(&feed(&FIVE, &["probe", "-", "--json"], b"d6 f4\n1. a7 b6 2. d7\n").ok());
    assert!(lines[0]["fen"] == after("d6 f4") && lines[1]["fen"] == after("a7 b6 d7"));
    run(&FIVE, &["probe", "5 14"]).fails(2, "put --moves before them");
    run(&FIVE, &["play", "--drill", "5-4", "--bogus", "5"]).fails(2, "'--bogus'");
    run(&FIVE, &["probe", "-1,0,0"]).fails(2, "cannot read the position");
}

#[test]
fn a_stream_goes_on_after_bad_lines() {
    let outside = "OOOOOO**/********/@@@***** w";
    let input = format!(
        "\u{feff}{FIGURE_9}\r\n\r\nnonsense\r\n{outside}\r\n{}\r\n{FIGURE_9}",
        "x".repeat(1 << 21)
    );
    let lines =
        json_lines(&feed(&FIVE, &["probe", "-", "--json"], input.as_bytes()).fails(2, "3 of 5"));
    assert!(lines[0]["plies"] == 26 && lines[4] == lines[0]);
    for (line, reason) in
        lines[1..].iter().zip(["three rings", "outside the game's tables", "longer than"])
    {
        assert!(line["error"].as_str().unwrap().contains(reason), "{line}");
    }
}

#[test]
fn samples_repeat_with_their_seed_and_agree_with_probe() {
    let [sample, again, other] = ["1", "1", "2"]
        .map(|seed| run(&FIVE, &["sample", "200", "--table", "5-3", "--seed", seed]).ok());
    assert!(sample == again && sample != other);
    let rows: Vec<Vec<&str>> = sample.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let answers = json_lines(
        &feed(&FIVE, &["probe", "-", "--json"], format!("My positions\n\n{sample}").as_bytes())
            .ok(),
    );
    assert_eq!(answers.len(), 200);
    let reordered = format!("Best moves;FEN\na1-a4 d6-b6;{}\n", rows[0][0]);
    assert_eq!(
        json_lines(&feed(&FIVE, &["probe", "-", "--json"], reordered.as_bytes()).ok()),
        answers[..1]
    );
    for (row, answer) in rows.iter().zip(answers) {
        assert!(answer["outcome"] == row[1] && answer["plies"].as_u64() == row[2].parse().ok());
        assert!(
            answer["moves"][0]["outcome"] == answer["outcome"]
                && answer["moves"][0]["plies"] == answer["plies"]
        );
    }
}

#[test]
fn completions_know_the_commands() {
    assert!(run(&FOUR, &["completions", "bash"]).ok().contains("--take-from-mill"));
}

#[test]
fn an_address_or_an_engine_command_gives_its_position() {
    let fen =
        |text: &str| json_lines(&run(&FIVE, &["probe", "--json", text]).ok())[0]["fen"].clone();
    let after = fen("white d7 g7 g1 black a7 g4 a4 white to move");
    let address =
        "http://127.0.0.1:8080/?fen=%40*******%2F********%2FOO%40O**%40*+b&moves=d5-a7+d7-d5&at=1";
    assert_eq!(fen(address), after);
    assert_eq!(fen(&format!("position fen {FIGURE_9} moves d5-a7")), after);
    assert_eq!(fen("http://localhost/?moves=d6+f4"), fen("position startpos moves d6 f4"));
    let unknown = run(&FIVE, &["probe", "WW......BB..............|W|2|2"]);
    assert!(!unknown.err.contains("Malom"));
    unknown.fails(2, "none of the forms");
}

#[test]
fn points_can_be_printed_as_numbers() {
    let text = run(&FIVE, &["probe", FIGURE_9, "--numbers"]).ok();
    assert!(text.contains("  8-1 ") && text.contains("O 2 3 24") && !text.contains("d5"), "{text}");
}

#[test]
fn the_order_of_the_draws_is_that_of_the_chances_that_are_shown() {
    let text = run(&FIVE, &["probe", "--moves", "d6 f4 b4"]).ok();
    let shown = text
        .split("   chances ")
        .skip(1)
        .map(|rest| rest.split('%').next().unwrap().parse::<u8>().unwrap());
    let shown: Vec<_> = shown.collect();
    assert!(
        shown.len() > 10 && shown.iter().rev().is_sorted() && shown[0] > shown[shown.len() - 1],
        "{text}"
    );
}

#[test]
fn a_stream_gives_the_same_answers_however_its_bytes_arrive() {
    let slowly = |arguments: &[&str], text: &str| {
        let mut child = crate::command(&FIVE, arguments).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        for byte in text.bytes() {
            std::io::Write::write_all(&mut input, &[byte]).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(if byte == b'\n' {
                30
            } else {
                1
            }));
        }
        drop(input);
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    let table =
        format!("Zoë's positions\r\nfen;outcome\r\n```\r\n{FIGURE_9};loss\r\n```\r\nd6 f4\r\n");
    let answers = feed(&FIVE, &["probe", "-"], table.as_bytes()).ok();
    assert!(
        answers.lines().count() == 2 && answers.ends_with("ids:nodes, after d6 f4\n"),
        "{answers}"
    );
    assert_eq!(slowly(&["probe", "-"], &table), answers);
    let game = "Zoë\r\nd6 ; f4\r\nb4 ; d2\r\n";
    assert_eq!(
        slowly(&["analyze", "-"], game),
        feed(&FIVE, &["analyze", "-"], game.as_bytes()).ok()
    );
}

#[test]
fn an_array_of_cells_is_said_to_have_no_known_order() {
    let cells = "[1,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]";
    let input = format!("{cells}\n{{\"board\": {cells}, \"to_move\": 1}}");
    let answers = feed(&FIVE, &["probe", "-"], input.as_bytes()).fails(2, "2 of 2");
    assert_eq!(answers.matches("no known order of points").count(), 2, "{answers}");
}
