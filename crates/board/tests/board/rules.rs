//! Small examples that pin each rule in the move generator and the referee.

use morris_board::{
    DoubleMill, Ending, Game, IllegalMove, Move, Outcome, Point, Position, Rules, Side, Stones,
    TakeFromMill, Variant,
};

fn point(name: &str) -> Point {
    Point::from_name(name).unwrap()
}

/// White to move. Each side is its points and its stones in hand.
fn position(white: (&str, u8), black: (&str, u8)) -> Position {
    let side = |(points, hand): (&str, u8)| {
        (points.split_whitespace().map(point).collect::<Stones>(), hand)
    };
    Position::new(side(white), side(black), Side::White).unwrap()
}

/// The moves that start with `prefix`, sorted.
fn moves(position: Position, rules: Rules, prefix: &str) -> String {
    let mut moves: Vec<String> = position.moves(rules).iter().map(Move::to_string).collect();
    moves.retain(|turn| turn.starts_with(prefix));
    moves.sort();
    moves.join(" ")
}

fn refusal(position: Position, rules: Rules, turn: &str) -> IllegalMove {
    position.play(rules, turn.parse().unwrap()).unwrap_err()
}

const STANDARD: Rules = Rules::new(Variant::Nine);

#[test]
fn stones_slide_along_lines_and_three_fly() {
    let four = position(("d6 a1 c3 g1", 0), ("d7 b2 f2", 0));
    let three = position(("d6 a1 c3", 0), ("d7 b2 f2", 0));
    assert_eq!(moves(four, STANDARD, "d6"), "d6-b6 d6-d5 d6-f6");
    assert_eq!(three.moves(STANDARD).len(), 3 * 18);
    assert_eq!(moves(three, STANDARD.with_flying(false), "d6"), "d6-b6 d6-d5 d6-f6");
    assert_eq!(
        refusal(four, STANDARD, "d6-g4"),
        IllegalMove::NotAdjacent(point("d6"), point("g4"))
    );
}

#[test]
fn mills_protect_as_the_rules_say() {
    let [always, never] =
        [TakeFromMill::Always, TakeFromMill::Never].map(|rule| STANDARD.with_take_from_mill(rule));
    let one_loose = position(("a7 d7", 5), ("b2 d2 f2 c5", 5));
    let all_in_mills = position(("a7 d7", 5), ("b2 d2 f2", 5));
    assert_eq!(moves(one_loose, STANDARD, "g7"), "g7xc5");
    assert_eq!(moves(one_loose, never, "g7"), "g7xc5");
    assert_eq!(moves(one_loose, always, "g7"), "g7xb2 g7xc5 g7xd2 g7xf2");
    assert_eq!(moves(all_in_mills, STANDARD, "g7"), "g7xb2 g7xd2 g7xf2");
    assert_eq!(moves(all_in_mills, never, "g7"), "g7");
    assert_eq!(refusal(one_loose, STANDARD, "g7xb2"), IllegalMove::Protected(point("b2")));
}

#[test]
fn a_double_mill_takes_its_second_stone_after_the_first_is_gone() {
    let two = STANDARD.with_double_mill(DoubleMill::Two);
    let white = ("a7 d7 g4 g1", 3);
    let mill_and_one = position(white, ("b2 d2 f2 c5", 3));
    assert_eq!(moves(mill_and_one, STANDARD, "g7"), "g7xc5");
    assert_eq!(moves(mill_and_one, two, "g7"), "g7xc5xb2 g7xc5xd2 g7xc5xf2");
    assert_eq!(moves(position(white, ("c5 b2", 3)), two, "g7"), "g7xc5xb2");
    // It is skipped when nothing can be taken, and when the game is over.
    assert_eq!(moves(mill_and_one, two.with_take_from_mill(TakeFromMill::Never), "g7"), "g7xc5");
    assert_eq!(moves(position(white, ("c5", 3)), two, "g7"), "g7xc5");
    assert_eq!(moves(position(white, ("c5 b2", 1)), two, "g7"), "g7xb2 g7xc5");
}

#[test]
fn lasker_places_or_moves_and_flies_on_three_in_all() {
    let lasker = Rules::new(Variant::Lasker);
    assert_eq!(position(("a7", 3), ("g1", 3)).moves(lasker).len(), 22 + 2);
    assert_eq!(position(("a7", 2), ("g1", 3)).moves(lasker).len(), 22 + 22);
    assert_eq!(
        refusal(position(("a7", 3), ("g1", 3)), STANDARD, "a7-d7"),
        IllegalMove::MustPlace(Side::White)
    );
}

#[test]
fn morabaraba_has_diagonal_slides_and_mills() {
    let morabaraba = Rules::new(Variant::Morabaraba);
    assert_eq!(
        moves(position(("a7 d1 e4 f2", 0), ("c3 d3 g1", 0)), morabaraba, "a7"),
        "a7-a4 a7-b6 a7-d7"
    );
    assert_eq!(moves(position(("a7 b6", 5), ("g1", 5)), morabaraba, "c5"), "c5xg1");
    assert_eq!(moves(position(("a7 b6", 5), ("g1", 5)), STANDARD, "c5"), "c5");
}

#[test]
fn games_end_by_material_blockade_full_board_and_repetition() {
    assert_eq!(position(("a7 d7", 0), ("a1 d1 c3", 0)).ending(STANDARD), Some(Outcome::Loss));
    assert_eq!(
        position(("a7 g7 a1 g1", 0), ("d7 a4 g4 d1", 0)).ending(STANDARD),
        Some(Outcome::Loss)
    );
    let half = Stones::from_bits(0xFFF);
    let full = Position::new((half, 0), (!half, 0), Side::White).unwrap();
    assert_eq!(full.ending(STANDARD.with_stones(12).unwrap()), Some(Outcome::Draw));
    assert_eq!(
        Game::new(Rules::new(Variant::Twelve), full).ending(),
        Some(Ending::Won(Side::Black))
    );

    let mut game = Game::new(STANDARD, position(("a7 c3 f2", 0), ("g1 e5 b4", 0)));
    game.play_list("a7-d7 g1-d1 d7-a7 d1-g1 a7-d7 g1-d1 d7-a7").unwrap();
    assert_eq!(game.ending(), None);
    game.play_list("d1-g1").unwrap();
    assert_eq!(game.ending(), Some(Ending::Repetition));
}

#[test]
fn the_limit_draws_a_game_but_a_capture_on_its_last_ply_counts() {
    let rules = STANDARD.with_limit(9, Some(4)).unwrap();
    let ending = |position: Position, counter, list| {
        let mut game = Game::new(rules, position.with_counter(counter));
        game.play_list(list).unwrap();
        (game.ending(), game.position().counter(), game.play_list("g1-d1").is_ok())
    };
    let four_each = position(("a7 d7 g4 c3", 0), ("g1 e5 b4 f2", 0));
    assert_eq!(ending(four_each, 7, "c3-c4"), (None, 8, true));
    assert_eq!(ending(four_each, 8, "c3-c4"), (Some(Ending::OutOfPlies(9)), 9, false));
    assert_eq!(ending(four_each, 8, "g4-g7 xe5"), (None, 0, true));
    let three = position(("a7 d7 c3", 0), ("g1 e5 b4 f2", 0));
    assert_eq!(ending(three, 3, "c3-c4").0, Some(Ending::OutOfPlies(4)));
    let blockading = position(("d7 a4 g4 d2", 0), ("a7 g7 a1 g1", 0));
    assert_eq!(ending(blockading, 7, "d2-d1").0, Some(Ending::Won(Side::White)));
    assert_eq!(ending(blockading, 8, "d2-d1").0, Some(Ending::OutOfPlies(9)));
}

#[test]
fn the_referee_and_the_generator_allow_the_same_moves() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let rules = Rules::new(*random.choice(Variant::ALL).unwrap())
            .with_take_from_mill(*random.choice(TakeFromMill::ALL).unwrap())
            .with_double_mill(*random.choice(DoubleMill::ALL).unwrap());
        let mut position = Position::start(rules);
        for _ in 0..60 {
            let moves = position.moves(rules);
            let mut sorted = [moves.clone(), moves.clone()];
            sorted[0].sort_by_key(|turn| turn.alphabetical());
            sorted[1].sort_by_key(Move::to_string);
            assert!(sorted[0] == sorted[1] && moves.is_empty() == position.ending(rules).is_some());
            let mut generated: Vec<_> =
                moves.iter().map(|&turn| position.after(rules, turn)).collect();
            let mut refereed = whole_turns(position, rules);
            generated.sort();
            refereed.sort();
            refereed.dedup();
            assert_eq!(generated, refereed, "{rules}: {position}");
            let Some(turn) = random.choice(moves) else { break };
            position = position.play(rules, turn).unwrap();
        }
    }
}

/// Tries every conceivable step, until the turn passes.
fn whole_turns(position: Position, rules: Rules) -> Vec<Position> {
    let shifts = Point::all().flat_map(|from| Point::all().map(move |to| Move::shift(from, to)));
    let steps = Point::all().map(Move::place).chain(Point::all().map(Move::take)).chain(shifts);
    let reached = steps.filter_map(|step| position.play(rules, step).ok());
    reached
        .flat_map(
            |next| if next.pending_takes() > 0 { whole_turns(next, rules) } else { vec![next] },
        )
        .collect()
}
