use crate::{FIVE, feed, json_lines, run};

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
    let (judged, moves) = (&games[1]["moves"][0], probed[0]["moves"].as_array().unwrap());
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
    std::fs::write(&input, GAME).unwrap();
    let text = run(&FIVE, &["analyze", &input, "--pgn", &output]).ok();
    assert!(
        text.contains("Zoë") && text.contains("White throws away the win; best was a7-d6x"),
        "{text}"
    );
    assert!(text.contains("The losing move was White's 1. d5-c5."), "{text}");
    assert!(
        std::fs::read_to_string(&output)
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
    for bytes in [latin_1, utf_16] {
        assert_eq!(feed(&FIVE, &["analyze", "-"], &bytes).ok(), text);
    }
    run(&FIVE, &["analyze", &input, "--pgn", &input]).fails(2, "overwrite");
    feed(&FIVE, &["analyze", "-"], b"Shopping list").fails(2, "no game");
}
