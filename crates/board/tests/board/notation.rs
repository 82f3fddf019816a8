//! Positions and games as text.

use morris_board::{DoubleMill, Game, Move, Note, Position, Record, RecordFault, Rules, Variant};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const OPENING: &str = "1. a7 b6 2. d7 d6 3. g7xb6 f6";

fn played(list: &str) -> Game {
    let mut game = Game::new(Rules::default(), Position::start(Rules::default()));
    game.play_list(list).unwrap();
    game
}

fn read(text: &str) -> Vec<Record> {
    Record::read_all(text, Rules::default())
}

fn games(text: &str) -> Vec<Result<Game, String>> {
    read(text)
        .into_iter()
        .map(|record| record.error.map_or(Ok(record.game), |error| Err(error.to_string())))
        .collect()
}

#[test]
fn every_notation_of_a_position_reads_the_same() {
    let notations = [
        "********/@@******/OO*****O w p p 3 6 2 6 0 0 -1 -1 -1 -1 0 0 4 ids:nodes",
        "********/@@******/OO*****O w p p 3 6 2 6 0 0 4",
        "********/@@******/OO*****O W P P 3 6 2 6 0 0 0 4",
        "MFEN/1.0 mill24-state-v1 WWW...../.BB...../........ w p p 6,6 - 0 6 -",
        "-1,0,0,0,-1,-1,-1,-1,-1,-1,1,1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,0,0,0,1,3,3,3,2,False,7,0,0,0,malom2",
    ];
    for text in notations {
        assert_eq!(text.parse(), Ok(played(OPENING).position()), "{text}");
    }
    let pending = played("a7 b6 d7 d6 g7").position();
    assert_eq!(
        "********/@******@/OO*****O w p r 3 6 2 7 1 0 -1 -1 -1 -1 0 0 3".parse(),
        Ok(pending)
    );
    assert_eq!(
        "MFEN/1.0 mill24-state-v1 WWW...../BB....../........ w p r 6,7 w:mill:b:board:1:-:b 0 5 -"
            .parse(),
        Ok(pending)
    );
}

#[test]
fn positions_are_read_as_people_paste_them() {
    let position = played(OPENING).position();
    let fen = played(OPENING).position().to_string();
    let wrappers = [
        "FEN: {}",
        "position fen {}",
        "[FEN \"{}\"]",
        "“{}”",
        "Position 3:\t{}",
        "7,{},draw,",
        "\"{}\";d6",
        "{}\tdraw\t12",
        "`{}`",
    ];
    for wrapper in wrappers {
        assert_eq!(wrapper.replace("{}", &fen).parse(), Ok(position), "{wrapper}");
    }
    for stray in ["{} moves b6", "{} 4. b6", "{} b6", "d6 {}", "{} {}"] {
        let error = stray.replace("{}", &fen).parse::<Position>().unwrap_err();
        assert!(error.to_string().contains("beside the position"), "{stray}: {error}");
    }
    let lists = [
        "white 3,6,8,9,11,17,18 black 7,12,15 white to move",
        "white g7 f6 d5 e5 b4 d3 e3 black c5 c4 g4 white to move",
        "White to play.\nBlack: 7, 12 and 15\nWhite: 3 6 8 9 11 17 18",
    ];
    for text in lists {
        assert_eq!(text.parse::<Position>(), "OO*OO*@@/*O****O*/*O@***** w".parse(), "{text}");
    }
}

#[test]
fn the_counter_is_read_and_written_only_under_a_limit() {
    let rules = Rules::default().with_limit(100, None).unwrap();
    let board = "@*******/********/OO@O**@* b m s 3 0 3 0";
    let counter = |text: &str| Position::parse(text, rules).map(|position| position.counter()).ok();
    for rest in ["0 17 9", "0 0 17 9", "0 0 -1 -1 -1 -1 0 17 9", "0 0 -1 -1 -1 -1 0 17 9 ids:nodes"]
    {
        assert_eq!(counter(&format!("{board} {rest}")), Some(17), "{rest}");
    }
    assert_eq!(
        counter("MFEN/1.0 mill24-state-v1 WWW...../.BB...../B....... w m m 0,0 - 17 6 -"),
        Some(17)
    );
    assert_eq!(counter("********/@******@/OO*****O w p r 3 6 2 7 1 0 -1 -1 -1 -1 0 17 3"), Some(0));
    assert_eq!(counter(&format!("{board} 0 0 many 9")), None);
    assert_eq!(counter(&format!("{board} 0 0 65536 9")), Some(u16::MAX));

    let fen = format!("{board} 0 0 -1 -1 -1 -1 0 17 1 ids:nodes");
    let record = Record::read_all(&format!("{fen}\n1... d5-a7"), rules).remove(0);
    assert!(record.to_string().contains(&fen) && record.game.position().counter() == 18);
    assert!(read(&fen)[0].to_string().contains(" 0 0 1 ids"));
}

#[test]
fn the_phase_is_that_of_the_side_to_move() {
    let rules = Rules::new(Variant::Lasker).with_stones(4).unwrap();
    let mut game = Game::new(rules, Position::start(rules));
    game.play_list("a7 b6 d6 b6-b4 g1 b4-b2 e3 b2-d2").unwrap();
    assert!(game.position().to_string().contains(" w m s 4 0 1 3 "));
}

#[test]
fn bad_positions_are_refused_with_their_reason() {
    let cases = [
        ("X*******/@@******/OO*****O w", "not solved here"),
        ("********/@@******/OO*****O w p r 3 6 2 6 -1 0 0 4", "negative"),
        (
            "MFEN/1.0 mill24-state-v1 WWw...../.BB...../........ w p p 6,6 - 0 6 -",
            "not solved here",
        ),
        ("********/@@******/OO*****O w p p 4 6 2 6", "counts say"),
        ("********/@@******/OO*****O", "side to move"),
        ("WW......BB..............|W|2|2", "none of the forms"),
        ("1,1,0,0,0,0,0,0,2,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0", "none of the forms"),
        ("white 3,6,8 black 7,12,15", "who is next"),
        ("white 3,6,8 black 7,12,3 white to move", "listed twice"),
        ("white 3,6,25 black 7,12,15 white to move", "25 is not a point"),
        ("OOOOOOOO/OOOOOOOO/******** w", "more than 12"),
    ];
    for (text, reason) in cases {
        assert!(text.parse::<Position>().unwrap_err().to_string().contains(reason), "{text}");
    }
}

#[test]
fn a_capture_needs_its_mill_and_a_mill_its_capture() {
    let owing = |board: &str, takes| format!("{board} w p r 3 6 2 7 {takes} 0 -1 -1 -1 -1 0 0 1");
    let read = |text: String, rules| Position::parse(&text, rules).map_err(|own| own.to_string());
    let nine = Rules::default();
    let diagonal = "*O******/*O***@**/*O***@**";
    assert!(read(owing("@@******/********/OO*****O", 1), nine).is_ok());
    assert!(
        read(owing("@@******/********/OO*****O", 2), nine).unwrap_err().contains("more stones")
    );
    assert!(read(owing(diagonal, 1), nine).unwrap_err().contains("has no mill"));
    assert!(read(owing(diagonal, 1), Rules::new(Variant::Morabaraba)).is_ok());
    assert!(owing(diagonal, 1).parse::<Position>().is_ok());
    assert!(owing("@@******/********/O*O****O", 1).parse::<Position>().is_err());

    let fault = games("1. a7 b6 2. d7 d6 3. g7 f6").remove(0).unwrap_err();
    assert!(fault.ends_with("White's g7, is illegal: it closes a mill, but lacks its capture"));
}

#[test]
fn every_notation_of_a_game_reads_the_same() {
    let notations = [
        "a7 b6 d7 d6 g7 xb6 f6",
        "1;Place\u{a0}to a7;Place to b6\n2.;d7;d6\n\"3\";\"Place to g7, take b6\";\"f6\"",
        "A7, B6, D7, D6, G7 × B6, F6",
        "My best game (2024)\n\n1.a7 b6\n\n2.d7 d6\n3.g7\nxb6 f6\nBlack resigns",
        "1) 1 4 2) 2 5 3) 3 x 4 6",
        "1 a7 b6 2 d7 d6 3 g7x b6 f6",
        "Turn\tAnn\tBob\n1\tPlace to a7\tPlace to b6\n2\tPlace to d7\tPlace to d6\n3\tPlace to g7, take b6\tPlace to f6",
        "[Event \"?\"]\n1. a7!? {a (long\ncomment} 1... b6 $2 (1... d7 (1... g7) {)}) 2. d7 d6 ; rest\n3. g7xb6 f6 ½–½",
    ];
    for text in notations {
        assert_eq!(games(text), [Ok(played(OPENING))], "{text}");
    }
    for text in ["d6 – d5 X c3", "D6->D5xC3", "5—8×16"] {
        assert_eq!(text.parse::<Move>().unwrap().to_string(), "d6-d5xc3");
    }
}

#[test]
fn games_are_told_apart_and_a_fault_spoils_only_its_own() {
    for separator in [" *\n", "\n", "\n\n[Round \"2\"]\n", "\n\nGame two\n"] {
        let text = format!("1. a7 b6 2. a7 d6{separator}{OPENING}");
        let fault = "line 1: move 2, White's a7, is illegal: a7 is occupied";
        assert_eq!(games(&text), [Err(fault.into()), Ok(played(OPENING))], "{text}");
    }
    let faults = [
        "1. a7 b9",
        "1. a7 b6\nwhat\nd7",
        "1. a7 b6\n2. what d7",
        "1. a7 {b6",
        "1. Plaice to a7 b6\n2. d7",
        "[Variant \"Lasker\"] a7",
        "a7 b6x",
    ];
    for text in faults {
        assert!(matches!(games(text)[..], [Err(_)]), "{text}");
    }
    let deep = read(&format!("a7 {}", "(".repeat(100_000)));
    assert!(matches!(deep[0].error.as_ref().unwrap().fault, RecordFault::TooLarge(..)));
}

/// A game of random steps, which may stop with a capture pending.
fn random_game(seed: u64, steps: usize) -> Game {
    let mut random = fastrand::Rng::with_seed(seed);
    let rules = Rules::new(*random.choice(Variant::ALL).unwrap())
        .with_double_mill(*random.choice(DoubleMill::ALL).unwrap());
    let mut game = Game::new(rules, Position::start(rules));
    for _ in 0..steps {
        let Some(turn) = random.choice(game.position().moves(rules)) else { break };
        game.play(turn.steps().next().unwrap()).unwrap();
    }
    game
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(1000) })]

    #[test]
    fn positions_round_trip(seed: u64, steps in 0..120usize) {
        let game = random_game(seed, steps);
        prop_assert_eq!(Position::parse(&game.position().to_string(), game.rules()), Ok(game.position()));
    }

    #[test]
    fn games_round_trip_whatever_their_tags_and_comments(seed: u64, steps in 1..120usize, name in "[ -~é\n]{0,30}", comment in "[ -~é\n]{0,30}") {
        let mut record = Record::new(random_game(seed, steps));
        record.tags.push(("White".into(), name.clone()));
        record.add_note(1, Note::Comment(comment));
        let read = Record::read_all(&record.to_string(), record.game.rules());
        prop_assert_eq!(read.len(), 1);
        prop_assert_eq!((&read[0].game, &read[0].error), (&record.game, &None));
        prop_assert_eq!(read[0].tag("White"), Some(&*name.replace('\n', " ")));
    }
}
