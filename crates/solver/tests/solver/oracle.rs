//! The tile solver against the plain solver and the independent check, position by position, under every rule.

use crate::common::{
    assert_none, changed, files, independent, options, random_rules, solved, stones,
};
use morris_board::{
    Blocked, DoubleMill, FullBoard, Material, Outcome, PerfectHash, Rules, Switches, TakeFromMill,
    Variant,
};
use morris_db::{Metric, Tablebase};
use morris_solver::plain::PlainSolver;

/// Compares every table that `top` leads to. The two metrics come from different kernels, so the
/// outcomes are solved on their own too, and must be the same files.
fn compare(rules: Rules, top: Material) {
    let [with_outcomes, with_distances] = [Metric::Outcome, Metric::Distance].map(|metric| {
        let mut options = options(rules, metric);
        options.up_to = Some(top);
        solved(options)
    });
    assert!(files(with_outcomes.path(), ".wdl") == files(with_distances.path(), ".wdl"), "{rules}");
    assert_none(independent(&with_distances, Some(top)));

    let tables = Tablebase::open(&with_distances).unwrap();
    let mut plain = PlainSolver::new(rules);
    for table in top.reachable(rules) {
        let mut entries = tables.entries(table).unwrap().map(Result::unwrap);
        for &expected in plain.table(table) {
            let (position, value) = entries.next().unwrap();
            assert_eq!(value, expected, "{rules}: {position}");
        }
        assert_eq!(entries.next(), None);
    }
}

fn compare_game(rules: Rules) {
    compare(rules, Material::start(rules));
}

fn variant(variant: Variant, stones: u8) -> Rules {
    Rules::new(variant).with_stones(stones).unwrap()
}

#[test]
fn standard_rules() {
    compare_game(stones(4));
}

#[test]
fn no_flying() {
    compare_game(stones(4).with_flying(false));
}

#[test]
fn taking_from_mills_always() {
    compare_game(stones(4).with_take_from_mill(TakeFromMill::Always));
}

#[test]
fn taking_from_mills_never() {
    compare_game(stones(4).with_take_from_mill(TakeFromMill::Never));
}

/// The smallest table where a double mill takes two: five stones close it, against four.
#[test]
fn double_mill_takes_two() {
    let rules = stones(5).with_flying(false).with_double_mill(DoubleMill::Two);
    let table = "4-3-1-1".parse().unwrap();
    let mut positions = PerfectHash::new(table).unwrap().positions_from(0);
    assert!(
        positions
            .any(|position| position.moves(rules).iter().any(|turn| turn.takes().count() == 2))
    );
    compare(rules, table);
}

#[test]
fn unequal_hands() {
    for (white, black) in [(4, 3), (3, 4)] {
        compare_game(stones(4).with_hands(white, black).unwrap());
    }
}

#[test]
fn a_full_board_has_the_result_that_the_rules_give_it() {
    for (&rule, outcome) in FullBoard::ALL.iter().zip([Outcome::Draw, Outcome::Loss, Outcome::Win])
    {
        let rules = changed(Variant::Morabaraba, 12, |own| own.full_board = rule);
        let mut options = options(rules, Metric::Distance);
        let full = Material::moving(12, 12);
        options.up_to = Some(full);
        let folder = solved(options);
        let tables = Tablebase::open(&folder).unwrap();
        assert!(tables.entries(full).unwrap().all(|entry| entry.unwrap().1.outcome() == outcome));
        assert_none(independent(&folder, Some(full)));
        // On two rings, the plain solver can also reach the move that fills the board.
        compare(changed(Variant::Six, 8, |own| own.full_board = rule), "7-8-1-0".parse().unwrap());
    }
}

#[test]
fn each_switch_on_its_own() {
    compare(changed(Variant::Nine, 4, |own| own.fly_at = 4), Material::moving(4, 3));
    let drawn = |own: &mut Switches| (own.flying, own.blocked) = (false, Blocked::Draws);
    compare(changed(Variant::Nine, 4, drawn), Material::moving(4, 3));
    compare_game(changed(Variant::Lasker, 3, |own| own.fly_with_empty_hand = true));
    compare_game(changed(Variant::Lasker, 3, |own| own.diagonals = true));
}

#[test]
fn two_rings() {
    compare_game(Rules::new(Variant::Six));
    compare_game(changed(Variant::Five, 5, |own| own.flying = true));
    compare_game(changed(Variant::Six, 4, |own| own.blocked = Blocked::Draws));
    compare_game(changed(Variant::Six, 4, |own| (own.flying, own.fly_at) = (true, 4)));
    for fly_with_empty_hand in [false, true] {
        compare_game(changed(Variant::Six, 4, |own| {
            own.flying = true;
            own.move_while_placing = true;
            own.fly_with_empty_hand = fly_with_empty_hand;
        }));
    }
}

#[test]
fn lasker() {
    compare_game(variant(Variant::Lasker, 4));
}

#[test]
fn morabaraba() {
    compare_game(variant(Variant::Morabaraba, 4));
}

#[test]
fn random_combinations() {
    let mut random = fastrand::Rng::with_seed(7);
    let games = [[(3, 3); 6].as_slice(), &[(3, 4); 2], &[(2, 4); 10], &[(2, 5); 4]].concat();
    for (rings, stones) in games {
        compare_game(random_rules(&mut random, rings, stones));
    }
}

/// Second captures that are forced or skipped, and slides that close two mills, need tables too
/// large for the plain solver. There the independent check stands alone.
#[test]
fn rare_captures_follow_from_their_successors() {
    for &rule in TakeFromMill::ALL {
        let rules = variant(Variant::Morabaraba, 5)
            .with_double_mill(DoubleMill::Two)
            .with_take_from_mill(rule);
        assert_none(independent(solved(options(rules, Metric::Distance)), None));
    }
}
