//! The tile solver against the plain solver and the independent check, position by position, under every rule.

use crate::common::{assert_none, files, independent, options, solved, stones};
use morris_board::{DoubleMill, Material, Outcome, PerfectHash, Rules, TakeFromMill, Variant};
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

    let (tables, mut plain) = (Tablebase::open(&with_distances).unwrap(), PlainSolver::new(rules));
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

/// Twelve Men's Morris differs from Morabaraba only on a full board.
fn random_rules(random: &mut fastrand::Rng, stones: u8) -> Rules {
    variant(*random.choice(&Variant::ALL[..3]).unwrap(), stones)
        .with_flying(random.bool())
        .with_take_from_mill(*random.choice(TakeFromMill::ALL).unwrap())
        .with_double_mill(*random.choice(DoubleMill::ALL).unwrap())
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
    let (rules, table) = (
        stones(5).with_flying(false).with_double_mill(DoubleMill::Two),
        "4-3-1-1".parse().unwrap(),
    );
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
fn a_full_board_is_drawn_in_morabaraba_and_lost_by_the_first_player_in_twelve() {
    for (variant, outcome) in
        [(Variant::Morabaraba, Outcome::Draw), (Variant::Twelve, Outcome::Loss)]
    {
        let mut options = options(Rules::new(variant), Metric::Distance);
        let full = Material::moving(12, 12);
        options.up_to = Some(full);
        let folder = solved(options);
        let tables = Tablebase::open(&folder).unwrap();
        assert!(tables.entries(full).unwrap().all(|entry| entry.unwrap().1.outcome() == outcome));
        assert_none(independent(&folder, Some(full)));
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
    for stones in [3, 3, 3, 3, 3, 3, 4, 4] {
        compare_game(random_rules(&mut random, stones));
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
