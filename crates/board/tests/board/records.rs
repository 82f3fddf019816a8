//! Game files as people write them: each is read as the game that was meant, or is an error.

use morris_board::{
    Dialect, Game, Move, Note, Numbers, Position, Record, RecordFault, RecordReader, Rules, Side,
    Variant,
};

/// The position after `1. a7 b6 2. d7 d6 3. g7xb6 f6`.
const FEN: &str = "********/@@******/OO*****O w p p 3 6 2 6 0 0 -1 -1 -1 -1 0 0 4 ids:nodes";

fn read(text: &str) -> Vec<Record> {
    Record::read_all(&text.replace("<FEN>", FEN), Rules::default())
}

/// Each game's moves, after `fen` or `black` if it has such a start; or else its first fault.
fn games(text: &str) -> Vec<String> {
    let game = |record: Record| {
        let start = match record.game.start() {
            start if start == Position::start(Rules::default()) => None,
            start if start == FEN.parse().unwrap() => Some("fen".to_owned()),
            start if start.turn() == Side::Black => Some("black".to_owned()),
            start => Some(start.to_string()),
        };
        let moves = record.game.turns_begun().map(|(_, turn)| turn.to_string());
        let words: Vec<_> = start.into_iter().chain(moves).collect();
        record.faults().next().map_or(words.join(" "), |error| format!("error: {error}"))
    };
    read(text).into_iter().map(game).collect()
}

fn printed(text: &str) -> String {
    read(text).iter().map(|record| format!("{record}\n")).collect()
}

/// Checks each text as it is, and as Windows would save it. What is printed must read the same.
fn check(cases: &[(&str, &[&str])]) {
    let mut wrong = Vec::new();
    for &(text, expected) in cases {
        let matches = |found: &[String]| {
            let is_match = |(found, expected): (&String, &&str)| {
                found == expected || (expected.starts_with("error") && found.starts_with(expected))
            };
            found.len() == expected.len() && found.iter().zip(expected).all(is_match)
        };
        let found = games(text);
        let pgn = printed(text);
        let without_lines = |games: Vec<String>| {
            games.iter().map(|game| game.replace(char::is_numeric, "")).collect::<Vec<_>>()
        };
        if !matches(&found)
            || !matches(&games(&format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))))
        {
            wrong.push(format!("{text:?} gives {found:?}"));
        } else if printed(&pgn) != pgn || without_lines(games(&pgn)) != without_lines(found) {
            wrong.push(format!("{text:?} prints as {pgn:?}, and then as {:?}", printed(&pgn)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn other_rules_are_refused_by_name() {
    check(&[
        (
            "[Variant \"Twelve Men's Morris\"]\n1. a7 d6 2. b6 f4 *",
            &["error: line 1: the game is \"Twelve Men's Morris\", with its usual rules"],
        ),
        (
            "[Variant \"Russian Mill\"]\n1. a7",
            &[
                "error: line 1: the game is \"Russian Mill\", which cannot be solved: it changes OneTimeUseMill",
            ],
        ),
        ("[Variant \"Nine Holes\"] a7", &["error: line 1: the game is \"Nine Holes\""]),
        ("[Variant \"Nine Men's Morris (no flying)\"] a7", &["error"]),
        ("[Variant \"Lasker\"]\n[Variant \"Nine Men's Morris\"] a7", &["error: line 1"]),
        ("[Variant \"Nine Men’s Morris\"]\n[Rules \"?\"] a7", &["a7"]),
        ("Variant: Lasker Morris\n1. a7", &["error: line 1: the game is \"Lasker Morris\""]),
        (
            "PiecesCount = 12\n1. a7 d6",
            &["error: line 1: the game has other rules: PiecesCount is 12, which is"],
        ),
        ("Rules\nmayFly: off\n1. a7 *\n1. d6 *", &["error: line 2", "error: line 2"]),
        ("[HasDiagonalLines \"true\"]\n1. a7 *\n1. d6 *", &["error: line 1", "d6"]),
        (
            "setoption name MayRemoveMultiple value true\nposition startpos moves a7",
            &["error: line 1"],
        ),
        ("PiecesCount = 9\nBoardFullAction = 2\nNMoveRule = 50\n1. a7 d6", &["a7 d6"]),
    ]);
    let regardless =
        |text| Record::read_all(text, Dialect::from(Rules::default()).of_any_variant());
    assert_eq!(regardless("[Variant \"Custom\"] a7")[0].error, None);
    assert!(regardless("[Variant \"Morabaraba\"] a7")[0].error.is_some());
}

#[test]
fn move_numbers_are_checked_against_the_side_to_move() {
    check(&[
        ("1. d2 f4\n2. b4\n3. d1 d3", &["error: line 3: move 2: Black's move is missing"]),
        ("1. d2\n2. b4 d1", &["error: line 2: move 1: Black's move is missing"]),
        ("1. d2 2. b4", &["error: line 1: move 1: Black's move is missing"]),
        ("1. d2 f4 2... b4", &["error: line 1: move 2: White's move is missing"]),
        ("1. {gone} 1... f4", &["error: line 1: move 1: White's move is missing"]),
        ("1. d2 f4\n4. b4 d1", &["error: line 2: the move number is 4"]),
        ("1. d2 f4 b4 d1\n2. a1", &["error: line 2: the move number is 2"]),
        ("3. d2 f4", &["error: line 1: the game starts at move 3"]),
        ("1... d2 2. f4 b4 3. d6 d1", &["black d2 f4 b4 d6 d1"]),
        ("1. ... d2 2. f4", &["black d2 f4"]),
        ("1. d6 1. f4 2. b4 2. d2", &["d6 f4 b4 d2"]),
        ("1,d6,\n2,b4,\n3,a1,", &["error: line 2: move 1: Black's move is missing"]),
        ("1. d6 f4 b4 d2 3. a1 g7 4.", &["d6 f4 b4 d2 a1 g7"]),
        ("1\nd6\nf4\n2\nb4", &["d6 f4 b4"]),
        ("[FEN \"<FEN>\"] 4. b6 d5 5. a1", &["fen b6 d5 a1"]),
        ("[FEN \"<FEN>\"] 1... b6", &["error"]),
        ("1.0,d6,f4\n2.0,b4,d2", &["d6 f4 b4 d2"]),
        ("1,5,14\n2,11,20", &["d6 f4 b4 d2"]),
        ("1;5;14\n2;11;20\n3;1", &["d6 f4 b4 d2 a7"]),
        ("1 4\n2 5", &["a7 b6 d7 d6"]),
    ]);
}

#[test]
fn a_position_is_used_or_reported() {
    check(&[
        ("<FEN>\n1. b6 d5", &["fen b6 d5"]),
        ("FEN: <FEN> 4. b6 d5", &["fen b6 d5"]),
        ("position fen <FEN> moves b6 d5", &["fen b6 d5"]),
        ("1. d6 f4\n<FEN>\nb6", &["d6 f4", "fen b6"]),
        ("<FEN>\n<FEN>\nb6", &["fen b6"]),
        ("white 1,2,3 6 in hand, black 5,6 6 in hand, white to move\n1. b6", &["fen b6"]),
        ("white 1,2,3 black 5,6,7\n1. b6", &["error: line 1"]),
        ("WW......BB..............|W|2|2\n1. b6", &["error: line 1"]),
        ("*******/@@******/OO*****O w\n1. b6", &["error: line 1"]),
        ("[FEN \"<FEN>\"\n1. b4 d2 *", &["error: line 1: \"[FEN"]),
        (
            "[FEN \"********/@@******/OO*****O w p p\n3 6 2 6 0 0 4\"]\n1. b4 d2 *",
            &["error: line 1"],
        ),
        ("[A \"\"]\nVariant \"Lasker\"]\n[B \"\"]\n1. b4", &["error: line 2"]),
        ("[FEN \"<FEN>\"]\nAnn b9\n1. b4", &["error: line 2"]),
        ("Variant \"Lasker\"]\n1. b4", &["error: line 1"]),
        ("[White \"A] [FEN \"<FEN>\"]\n1. b4", &["error: line 1"]),
        ("\"[FEN \"\"<FEN>\"\"]\",,\n1,b6,d5", &["fen b6 d5"]),
    ]);
}

#[test]
fn semicolons_separate_moves_only_if_the_first_line_of_moves_has_one() {
    check(&[
        ("d6 ; f4\nb4 ; d2\nf6 ; b6", &["d6 f4 b4 d2 f6 b6"]),
        ("1. a7; b6\n2. d7; d5", &["a7 b6 d7 d5"]),
        ("1;d6;f4", &["d6 f4"]),
        ("1 ; d6 ; f4;;\n;;\n2;b4;d2;well played", &["d6 f4 b4 d2"]),
        ("1. d6 f4; 2. b4 d2", &["d6 f4 b4 d2"]),
        ("d6;f4;b4", &["d6 f4 b4"]),
        ("1. d6 f4 ; better is b4 {or not\n2. b4", &["d6 f4 b4"]),
        ("1. d6 ; b4 was better\n; a1\nf4", &["d6 f4"]),
        ("1. a7 b6; d6 f4\n2. d7 d5", &["error: line 1: \"; d6 f4\" can be read in two ways"]),
        ("1. a7 b6\n2. d7; d6", &["error: line 2: \"; d6\" can be read in two ways"]),
        ("d6 ; f4\nb4 ; d2 good", &["error: line 2: \"; d2 good\" can be read in two ways"]),
        ("d6;f4;good;b4", &["error: line 1: \";good;b4\" can be read in two ways"]),
        (";d6;f4", &["error: line 1: \";d6;f4\" can be read in two ways"]),
        ("1. a7; d6\n1... b6", &["error: line 2"]),
        ("d6;f4;bb4", &["error: line 1"]),
    ]);
}

#[test]
fn words_beside_moves_are_one_error_in_one_game() {
    check(&[
        ("Board B2\n1. d6 f4", &["error: line 1: \"Board B2\" can be read in two ways"]),
        ("Point 3\nPoint 9\nMove 3 -> 4\nMove 1 -> 0\nPoint 5", &["error: line 1"]),
        ("1. d6\nnice\nf4", &["error: line 2: \"nice\" can be read in two ways"]),
        ("1. d6 f4\nnice\n2. b4", &["d6 f4 b4"]),
        ("5 14\nthen 11", &["error: line 2: \"then 11\" can be read in two ways"]),
        ("1 5 14", &["error: line 1: \"1\" can be read in two ways"]),
        ("Round 3\n5 14 11", &["d6 f4 b4"]),
    ]);
    let named = read("White: Anna\nblack : Bert\nb4\ne4").remove(0);
    assert_eq!([named.tag("White"), named.tag("Black")], [Some("Anna"), Some("Bert")]);
    assert_eq!(named.game.turns().len(), 2);
}

#[test]
fn rules_in_plain_words_are_heeded_or_refused() {
    let grounded = Rules::default().with_flying(false);
    let fault = |header: &str, rules| {
        let record = Record::read_all(&format!("{header}\n1. a7 *"), rules).remove(0);
        assert_eq!(record.game.turns().len(), usize::from(record.error.is_none()));
        record.error.map(|error| error.to_string())
    };
    for header in [
        "flying no",
        "[Flying \"no\"]",
        "No flying!",
        "# Flying: off",
        "Club night, without flying",
    ] {
        assert!(fault(header, Rules::default()).unwrap().ends_with("(no flying)"), "{header}");
        assert_eq!(fault(header, grounded), None);
    }
    for (header, expected) in [
        ("Morabaraba", "which is Morabaraba"),
        ("[Event \"Twelve Men's Morris open\"]", "which is Twelve Men's Morris"),
        ("Lasker Morris, round 2", "which is Lasker Morris"),
        ("7 stones each", "(7 stones)"),
        ("Nine Men's Morris (5 stones, mills never protect)", "(5 stones, mills never protect)"),
        ("double mill: two", "(a double mill takes two)"),
        ("A game of Dooz", "cannot be solved"),
        ("flying is banned", "names a rule"),
        (
            "HasDiagonalLines = true\nIsDefenderMoveFirst = true",
            "line 2: the game has other rules: IsDefenderMoveFirst",
        ),
    ] {
        let found = fault(header, Rules::default()).unwrap();
        assert!(found.contains(expected), "{header}: {found}");
    }
    for header in
        ["Lasker - Steinitz", "An ending with 4 stones", "The double mill trap", "flying yes"]
    {
        assert_eq!(fault(header, Rules::default()), None, "{header}");
    }
    assert_eq!(fault("Morabaraba", Rules::new(Variant::Morabaraba)), None);
    let regardless = Dialect::from(Rules::default()).of_any_variant();
    assert_eq!(Record::read_all("[Flying \"no\"] 1. a7", regardless)[0].error, None);
}

#[test]
fn a_variation_is_placed_by_its_number() {
    let lines = |record: &Record| {
        let moves =
            |line: &Record| line.game.turns().map(|(_, turn)| turn.to_string()).collect::<Vec<_>>();
        record.variations().map(|(_, line)| moves(&line).join(" ")).collect::<Vec<_>>()
    };
    assert_eq!(
        lines(&read("1. d6 (1. a1) (1... b4 2. a1) f4 (2. g7)")[0]),
        ["a1", "d6 b4 a1", "f4 g7"]
    );
    let nested = read("1. a1 b6 2. d1 d6 3. g4 e5 (3... f6xa1 (4... f6xd1) 4. g7)").remove(0);
    assert_eq!(nested.faults().next(), None);
    assert_eq!(lines(&nested.variations().next().unwrap().1), ["f6xd1"]);
    check(&[("1. d6 f4 2. b4 (7. a1)", &["error: line 1: the move number is 7"])]);
}

#[test]
fn a_slide_between_the_points_0_and_1_is_never_taken_for_a_result() {
    let mut from_zero = Dialect::from(Rules::default().with_stones(3).unwrap());
    from_zero.numbers = Numbers::FROM_ZERO;
    let read = |end: &str| {
        Record::read_all(&format!("1. 1 5 2. 10 20 3. 12 23 4. 1-0{end}"), from_zero).remove(0)
    };
    assert_eq!(read(" *").game.turns().len(), 7);
    assert_eq!(read(" 5-6").game.turns().len(), 8);
    assert!(matches!(read("").error.unwrap().fault, RecordFault::Ambiguous { .. }));
}

#[test]
fn each_limit_is_named_and_all_that_is_written_can_be_read() {
    let tags = |count| {
        (0..count).map(|number| format!("[Tag{number} \"\"]\n")).collect::<String>() + "1. d6"
    };
    check(&[
        (&tags(100), &["d6"]),
        (&tags(101), &["error: line 101: a game has at most 100 tags"]),
    ]);
    assert!(games(&"(".repeat(1_000_000))[0].contains("at most 64 variations"));

    let text = format!("1. d6 {{{}}} f4 *\nRound 2\n1. a1 *", "long words\n".repeat(400_000));
    let [large, next] = &read(&text)[..] else { panic!("two games") };
    assert_eq!(large.to_pgn(), Err(RecordFault::TooLarge("bytes", 4 << 20)));
    assert_eq!((next.titles().collect::<Vec<_>>(), &next.error), (vec!["Round 2"], &None));
}

#[test]
fn only_words_make_a_title() {
    check(&[
        ("d6 f4\nb4 d2\ndd7 a1", &["error: line 3: move 3: \"dd7\" is not a move"]),
        ("d6\nf4\ndd2\nb4\na1", &["error: line 3: move 2: \"dd2\""]),
        ("d6\nf4\nd\nb4", &["error: line 3"]),
        ("d6\nf4\n2\nb4", &["error: line 3"]),
        ("z6\nf4", &["error: line 1"]),
        ("5\n14\n111\n20", &["error: line 3"]),
        ("1. a7 b6\nWhite: 2. d7 d6", &["error: line 2"]),
        ("1. a7 b6\nthen d7", &["error: line 2"]),
        ("Spiel: 1. d6 f4", &["d6 f4"]),
        ("Spiel 5 14 11", &["error: line 1"]),
        ("Moves: 1. d6 f4", &["d6 f4"]),
        ("Game 1: d6 f4\nGame 2: a1 b4", &["d6 f4", "a1 b4"]),
        (
            "Round 3\n2024-03-05 14:30\nPlayer1 - user123 (rated) 1-0\n=====\n1. d6 f4\nBlack resigns",
            &["d6 f4"],
        ),
        ("2. Runde, 5.3.2024 :) {\nhttps://example.org/a1b2\nd6 f4\nRound 4\nb4", &["d6 f4", "b4"]),
        (
            "[White \"A\"]\n[Black \"B\"]\n\n[White \"C\"]\n[Black \"D\"]\n\n1. d6 f4 *",
            &["", "d6 f4"],
        ),
        ("[White \"A\"]\n\n[FEN \"<FEN>\"]\n\n1. b6 *", &["fen b6"]),
        ("[FEN \"<FEN>\"] from Zoë\n[A \"\"]\n1. b6", &["error: line 1"]),
        ("[FEN \"<FEN>\"] b9\n[A \"\"]\n1. b6", &["error: line 1"]),
        ("Shopping list\n\n2 eggs", &[]),
    ]);
}

#[test]
fn other_programs_and_hands_are_read() {
    check(&[
        ("1. a7 b6 2. d7 d6 3. g7!xb6 f6", &["a7 b6 d7 d6 g7xb6 f6"]),
        ("1. d6 f4 2. b4 d2 resign", &["d6 f4 b4 d2"]),
        ("1. d6 f4 2. b4 Black resigns 1-0\n1. a1 0-1 on time", &["d6 f4 b4", "a1"]),
        ("1.d1 d6 / 2.f2 b4", &["d1 d6 f2 b4"]),
        ("1. d6 （oops） f4 (12 s) 2. b4 (0:07)", &["d6 f4 b4"]),
        ("(2,5) (2,1) (2,3)", &["d2 d6 f4"]),
        ("1. d6 (1. a1\n% aside (\nb4) f4", &["d6 f4"]),
        ("1. d6 {see\n[Event \"x\"]\n} f4", &["d6 f4"]),
        ("1\tPlace to d6\tPlace to f4\tgood start\n2\tPlace to b4\t\tnot a1", &["d6 f4 b4"]),
        (
            "1. d6 {open 2. a1 *\n\n[Event \"x\"]\n1. f4 {shut} *",
            &["error: line 1: a comment or", "f4"],
        ),
        ("1. d6 (1. a1 f4 *\n1. f4 *", &["error: line 1: a comment or", "f4"]),
        ("1. d6 (1. a1 a1) f4", &["error: line 1: move 1, Black's a1, is illegal"]),
        ("1. d6 (1... a1 is natural) f4", &["d6 f4"]),
        ("1. d6\n{********/O*******/******** b p p 1 8 0 9} f4", &["d6 f4"]),
        ("1. d6\n;********/O*******/******** b p p 1 8 0 9\nf4", &["d6 f4"]),
    ]);
    let moves = [
        ("(2,3)->(2,4)", "f4-f2"),
        ("-(2,4)", "xf2"),
        ("21 to 20", "f2-d2"),
        ("13 to 16 pounds 14", "e4-c3xf4"),
    ];
    for (text, turn) in moves {
        assert_eq!(text.parse::<Move>().unwrap().to_string(), turn);
    }
    let start = "white e4 b2 d2 black f4 a1 g7 d7 white to move".parse().unwrap();
    let mut game = Game::new(Rules::default(), start);
    game.play_list("13 to 21 pounds 14").unwrap();
    assert_eq!(game.position().stones(Side::Black).len(), 3);
    assert_eq!(read("1. a7 b6 2. d7 d6 3. g7!xb6 f6")[0].notes(5), [Note::Glyph(1)]);
}

#[test]
fn a_line_that_is_too_long_spoils_only_its_own_game() {
    let mut reader = RecordReader::new(Rules::default());
    reader.skip_long_line();
    let first: Vec<_> = reader.read_line("1. a1 *").collect();
    assert_eq!(
        first[0].error.as_ref().unwrap().to_string(),
        "line 1: the line is longer than 1048576 bytes"
    );
    assert!(
        matches!(&reader.finish().collect::<Vec<_>>()[..], [second] if second.error.is_none() && second.game.turns().len() == 1)
    );
}

#[test]
fn a_record_prints_all_that_was_written() {
    let unchanged = [
        "1. d6 f4 1-0 {won on time}\n\n1. a1 *",
        "[Black \"Say “hi”] there\"]\n[Black \"C:\\dir\\\"]\n[Time_Control \"5\"]\n\n1. d6 *",
        "{first} 1. d6 $1 $14 {a} {b} (1. a1 $2 {c} 1... b4 (1... g7)) {d} 1... f4 *",
        "1. d6 d6 {no} 2. f4 $1\nb4 (b2) 0-1",
        "% A title\n[FEN \"@*******/********/OO@O**@* b\"]\n\n17... d5-a7 18. d7-d5 *",
        &format!("1. d6\n{{{}.}}\n*", "long ".repeat(500)),
    ];
    for text in unchanged {
        let written = printed(text);
        for line in text.lines().filter(|line| !line.starts_with("[FEN") && !line.contains('\\')) {
            assert!(
                written.replace('\n', " ").contains(line.trim_start_matches("% ")),
                "{written}"
            );
        }
    }
    let mut tags = read(&printed(unchanged[1])).remove(0).tags;
    tags.retain(|tag| ["Black", "Time_Control"].contains(&&*tag.0));
    assert_eq!(
        tags.iter().map(|tag| &*tag.1).collect::<Vec<_>>(),
        ["Say “hi”] there", "C:\\dir\\", "5"]
    );
}

#[test]
fn a_list_of_positions_is_the_game_that_it_shows() {
    let after = |moves| {
        let mut game = Game::new(Rules::default(), Position::start(Rules::default()));
        game.play_list(moves).unwrap();
        game.position().to_string()
    };
    let history = ["a7", "a7 b6", "a7 b6 d7", "a7 b6 d7 d6", "a7 b6 d7 d6 g7xb6"].map(after);
    check(&[
        (&history[..3].join("\n"), &["black b6 d7"]),
        (&history.join("\n\n"), &["black b6 d7 d6 g7xb6"]),
        (&[&history[..2], &history[3..]].concat().join("\n"), &["error: line 3"]),
    ]);
}

#[test]
fn a_game_is_read_as_a_forum_shows_it() {
    check(&[
        ("> 1. d6 f4\n> 2. b4 d2", &["d6 f4 b4 d2"]),
        ("Ann wrote:\n>> 1. d6 f4\n>> 2. b4", &["d6 f4 b4"]),
        ("```\n1. d6 f4\n```\nthat was a poor choice\n```text\n1. a1 d2\n```", &["d6 f4", "a1 d2"]),
        ("[code]1. d6 f4[/code]", &["d6 f4"]),
        ("- d6\n- f4", &["d6 f4"]),
        ("1. a7 b6*", &["a7 b6"]),
        ("1. d6\n{\"Best by test\"} f4", &["d6 f4"]),
        ("(;FF[4];W[d6];B[f4])", &["error: line 1: this is SGF"]),
        ("{\"moves\": [\"d6\", \"f4\"]}", &["error: line 1: this is JSON"]),
    ]);
}

#[test]
fn points_that_are_counted_from_0_are_never_taken_for_ours() {
    let texts = [
        ("Point 4\nPoint 13\nPoint 10", "d6 f4 b4"),
        ("1. W: place point 4\n2. B: place point 13", "d6 f4"),
        ("1. 4 13 2. 10 19 3. 0 23", "d6 f4 b4 d2 a7 g1"),
    ];
    let mut from_zero = Dialect::from(Rules::default());
    from_zero.numbers = Numbers::FROM_ZERO;
    for (text, moves) in texts {
        let [record] = &read(text)[..] else { panic!("{text}") };
        assert!(record.error.is_some() && record.game.turns().len() == 0, "{text}");
        let [record] = &Record::read_all(text, from_zero)[..] else { panic!("{text}") };
        let found =
            record.game.turns().map(|turn| turn.1.to_string()).collect::<Vec<_>>().join(" ");
        assert!(
            found == moves || record.error.as_ref().is_some_and(|error| error.line == 1),
            "{text}"
        );
    }
    assert_eq!(Record::read_all(texts[2].0, from_zero)[0].game.turns().len(), 6);
}

#[test]
fn a_game_that_fails_names_the_rules_that_it_fits() {
    let twelve = "1. a7 d7 2. g7 b6 3. d6 f6 4. c5 d5 5. e5 a4 6. b4 c4 7. e4 f4 8. g4 c3 9. d3 e3 10. b2 d2";
    assert!(read(twelve)[0].fitting_rules.iter().any(|rules| rules.stones() > 9));
    assert_eq!(read("1. a7 a7")[0].fitting_rules, []);
}

#[test]
fn sanmills_games_of_the_same_name_are_other_games_and_ours_read_back() {
    for (variant, name) in [(Variant::Morabaraba, "Morabaraba"), (Variant::Lasker, "Lasker Morris")]
    {
        let rules = Rules::new(variant);
        let text = format!("[Site \"Sanmill\"]\n[Variant \"{name}\"]\n1. a7 *");
        assert!(Record::read_all(&text, rules)[0].error.as_ref().unwrap().fault.is_waivable());
        let record = Record::read_all(&text, Dialect::from(rules).of_any_variant()).remove(0);
        let ours = Record::new(record.game).to_string();
        assert_eq!(Record::read_all(&ours, rules)[0].error, None, "{ours}");
    }
}

#[test]
fn a_comment_with_a_brace_and_several_lines_is_read_back_as_it_is_written() {
    for text in ["1. d6 {a {b\n\nthe end} f4 *", "1. d6 1-0 {a {b\nthe end}"] {
        let written = Record::read_all(text, Rules::default())[0].to_pgn().unwrap();
        assert!(written.contains("a {b") && written.contains("the end"), "{written}");
        assert_eq!(Record::read_all(&written, Rules::default())[0].to_string(), written);
    }
}

#[test]
fn a_comment_is_not_written_as_another_format_starts() {
    for comment in ["\"key\": value", "\\rtf"] {
        let text = format!("1. {{{comment}}} d6 f4 *");
        let written = Record::read_all(&text, Rules::default())[0].to_pgn().unwrap();
        let again = Record::read_all(&written, Rules::default()).remove(0);
        assert_eq!((again.game.turns().len(), again.to_string()), (2, written));
    }
}

#[test]
fn what_is_written_is_standard_pgn() {
    let written = printed("A title\n<FEN>\n4. b6 ; say {this}\nd5");
    let tags: Vec<_> =
        written.lines().filter_map(|line| line.strip_prefix('[')?.split(' ').next()).collect();
    assert_eq!(
        tags,
        ["Event", "Site", "Date", "Round", "White", "Black", "Result", "Variant", "SetUp", "FEN"]
    );
    assert!(written.ends_with("{A title} 4. b6\n; say {this}\n4... d5 *\n\n"), "{written}");
}

#[test]
fn sanmills_names_and_options_say_which_game_they_want() {
    let wanted = |header: &str, rules| {
        let error = Record::read_all(&format!("{header}\n1. a7 *"), rules).remove(0).error;
        error.map(|error| error.fault.wanted().unwrap().to_string())
    };
    let mut lasker = Variant::Lasker.switches();
    lasker.fly_with_empty_hand = true;
    let nine = Rules::default();
    let lasker = Rules::try_from(lasker).unwrap();
    assert_eq!(wanted("[Variant \"Lasker Morris\"]", lasker), None);
    assert_eq!(wanted("PiecesCount = 10, MayMoveInPlacingPhase = true", lasker), None);
    assert!(
        Record::new(Game::new(lasker, Position::start(lasker)))
            .to_string()
            .contains("\"Lasker Morris\"")
    );
    for (header, rules, expected) in [
        ("[Variant \"Lasker Morris\"]", nine, "is Lasker Morris (flying only with an empty hand)"),
        ("MayMoveInPlacingPhase = true", Rules::new(Variant::Lasker), "only with an empty hand"),
        ("PiecesCount = 12, HasDiagonalLines = true", nine, "is Twelve Men's Morris"),
        (
            "[PiecesCount \"12\"]\n[HasDiagonalLines \"1\"]\n[BoardFullAction \"4\"]",
            nine,
            "is Morabaraba",
        ),
        ("flyPieceCount = 4, StalemateAction = 4", nine, "(four stones fly, a blockade draws)"),
        ("[Variant \"six men's morris\"]", nine, "is Six Men's Morris"),
        ("[Variant \"Morabaraba\"]", Rules::new(Variant::Morabaraba), "a game's history"),
        ("[Variant \"Dooz\"]", nine, "changes MillFormationActionInPlacingPhase"),
        ("PiecesCount = 12, MayMoveInPlacingPhase = true", nine, "need not be the first player"),
        ("StalemateAction = 1", nine, "a blockade ends the game"),
    ] {
        let found = wanted(header, rules).unwrap();
        assert!(found.contains(expected), "{header}: {found}");
    }
}

#[test]
fn two_rings_number_sixteen_points_and_refuse_the_others() {
    let six = Rules::new(Variant::Six);
    let [numbered, named] =
        ["1. 1 16 2. 4 9", "1. a7 g1 2. c5 e4"].map(|text| Record::read_all(text, six).remove(0));
    assert_eq!((numbered.error, numbered.game), (None, named.game));
    let stray = Record::read_all("1. a7 b6", six).remove(0);
    assert!(
        stray.error.unwrap().to_string().contains("no point b6")
            && stray.fitting_rules.contains(&Rules::default())
    );
    assert!(Position::parse("OOO*****/@*******/@@****** w", six).is_err());
}
