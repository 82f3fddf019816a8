//! The limit on plies without a capture: against the plain solver, reference counts, and in play.

use std::sync::LazyLock;

use crate::common::{
    assert_counts, assert_none, files, independent, options, rewrite, solve_into, solved, stones,
};
use morris_board::{Ending, Game, Material, Outcome, PerfectHash, Plies, Position, Rules, Variant};
use morris_db::{Metric, Mistake, Player, Tablebase};
use morris_solver::plain::PlainSolver;
use morris_solver::{Error, Failure, Proof, Solve, Verification, VerifyOptions};
use tempfile::TempDir;

fn five() -> Rules {
    stones(5).with_limit(20, Some(10)).unwrap()
}

static FIVE: LazyLock<TempDir> = LazyLock::new(|| solved(options(five(), Metric::Outcome)));

/// Every position has the plain solver's outcome, and holds it for just as many counters.
fn compare(rules: Rules) {
    let folder = solved(options(rules, Metric::Outcome));
    assert_none(independent(&folder, None));
    let tables = Tablebase::open(&folder).unwrap();
    let mut plain = PlainSolver::new(rules);
    for table in rules.tables() {
        let by_counter = plain.by_counter(table);
        for (index, position) in
            PerfectHash::under(table, rules).unwrap().positions_from(0).enumerate()
        {
            let holding =
                by_counter.iter().take_while(|outcomes| outcomes[index] != Outcome::Draw).count();
            let to_capture = (holding > 0).then(|| Plies((by_counter.len() - holding) as u16));
            let found = tables.value(&position).unwrap();
            assert_eq!(
                (found.outcome(), found.to_capture()),
                (by_counter[0][index], to_capture),
                "{rules}: {position}"
            );
            for (counter, outcomes) in (0..).zip(by_counter).filter(|_| index % 64 == 0) {
                let counted = position.with_counter(counter);
                assert_eq!(
                    tables.outcome(&counted).unwrap(),
                    outcomes[index],
                    "{rules}: {counted}"
                );
            }
        }
    }
}

#[test]
fn three_stones_agree_with_the_plain_solver_under_each_variant() {
    for (&variant, limit) in Variant::ALL.iter().zip([7, 5, 2, 4]).chain([(&Variant::Lasker, 1)]) {
        compare(
            Rules::new(variant)
                .with_stones(3)
                .unwrap()
                .with_flying(limit != 2)
                .with_limit(limit, None)
                .unwrap(),
        );
    }
}

#[test]
fn two_rings_agree_with_the_plain_solver_under_random_rules() {
    let mut random = fastrand::Rng::with_seed(3);
    for limit in 2..10 {
        compare(crate::common::random_rules(&mut random, 2, 4).with_limit(limit, None).unwrap());
    }
}

#[test]
fn four_stones_agree_with_the_plain_solver() {
    compare(stones(4).with_flying(false).with_limit(6, Some(3)).unwrap());
}

#[test]
fn five_stones_have_the_reference_counts_and_pass_the_full_check() {
    assert_counts(
        &Tablebase::open(&*FIVE).unwrap(),
        include_str!("../data/counts-5-after-20-three-10.csv"),
    );
    let mut full = VerifyOptions::default();
    full.full = true;
    let result = Verification::run(&*FIVE, &full, |_| ()).unwrap();
    assert!(result.failures.is_empty() && result.coverage[&Metric::ToCapture].fully_checked > 0);
}

/// Won positions, each with its counter as high as the win allows.
fn last_chances(tables: &Tablebase, count: usize) -> Vec<Position> {
    let rules = tables.rules();
    let mut random = fastrand::Rng::with_seed(14);
    let moving = rules.tables().into_iter().filter(|table| table.is_moving());
    let hashes: Vec<_> = moving.filter_map(PerfectHash::new).collect();
    let positions = std::iter::repeat_with(|| {
        let hash = random.choice(&hashes).unwrap();
        hash.position(random.u64(..hash.classes())).unwrap()
    });
    let won = positions.filter_map(|position| {
        let value = tables.value(&position).unwrap();
        let needed =
            value.to_capture().filter(|plies| value.outcome() == Outcome::Win && plies.0 > 1)?;
        Some(position.with_counter(u16::from(position.material().limit(rules)?) - needed.0))
    });
    won.take(count).collect()
}

/// Plays a game out. The side to move is perfect, and the other is perfect or random.
fn play_out(tables: &Tablebase, start: Position, mut random: Option<&mut fastrand::Rng>) -> Ending {
    let mut game = Game::new(tables.rules(), start);
    let mut player = Player::new(1);
    loop {
        if let Some(ending) = game.ending() {
            return ending;
        }
        let turn = match random.as_mut().filter(|_| game.position().turn() != start.turn()) {
            Some(random) => random.choice(game.position().moves(tables.rules())),
            None => player.play(tables, &game).unwrap(),
        };
        game.play(turn.unwrap()).unwrap();
    }
}

fn converts_and_holds(tables: &Tablebase, games: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    for start in last_chances(tables, games) {
        let winner = start.turn();
        assert_eq!(play_out(tables, start, None), Ending::Won(winner), "{start}");
        assert_eq!(play_out(tables, start, Some(&mut random)), Ending::Won(winner), "{start}");
        // One ply later, only the limit saves the other side, and it does.
        let late = start.with_counter(start.counter() + 1);
        assert!(!matches!(play_out(tables, late, None), Ending::Won(_)), "{late}");
    }
}

#[test]
fn perfect_play_converts_every_win_and_holds_the_draws_that_the_limit_saves() {
    converts_and_holds(&Tablebase::open(&*FIVE).unwrap(), 60);
}

#[test]
#[ignore = "needs MORRIS_DB to name a folder from `morris solve --draw-after 100`"]
fn on_the_full_tables_a_thousand_wins_are_converted() {
    converts_and_holds(&Tablebase::open(std::env::var_os("MORRIS_DB").unwrap()).unwrap(), 1000);
}

#[test]
fn a_move_that_lets_a_win_slip_past_the_limit_is_a_mistake_and_the_proof_agrees() {
    let tables = Tablebase::open(&*FIVE).unwrap();
    let mut slips = 0;
    for start in last_chances(&tables, 200) {
        let fresh = tables.answer(&start.with_counter(0)).unwrap();
        let late = start.with_counter(start.counter() + 1);
        let slower = fresh.moves.iter().find(|ranked| {
            ranked.value.outcome() == Outcome::Win
                && ranked.value.to_capture() > fresh.value.to_capture()
        });
        let Some(slower) = slower else { continue };
        let mut game = Game::new(five(), start);
        game.play(slower.turn).unwrap();
        assert_eq!(tables.judge(&game).next().unwrap().unwrap().mistake, Some(Mistake::GaveUpWin));
        let proofs = [start, late]
            .map(|counted| Proof::search(&tables, &counted, Some(1), |_| ()).unwrap().outcome);
        assert_eq!(proofs, [Outcome::Win, Outcome::Draw]);
        slips += 1;
    }
    assert!(slips > 0);
    let opening = Position::start(five());
    assert_eq!(
        Proof::search(&tables, &opening, None, |_| ())
            .unwrap()
            .agrees_with(&tables, &opening)
            .unwrap(),
        Some(true)
    );
}

#[test]
fn wrong_plies_are_named_and_missing_ones_rebuilt_and_distances_refused() {
    let rules = stones(3).with_limit(12, None).unwrap();
    let table = Material::moving(3, 3);
    let folder = solved(options(rules, Metric::Outcome));
    let sound = files(folder.path(), "");
    let mut planted = None;
    rewrite(folder.path(), table, Metric::ToCapture, |plies| {
        let index = plies.iter().position(|&plies| plies == 5).unwrap();
        planted = PerfectHash::new(table).unwrap().position(index as u64);
        plies[index] = 7;
    });
    let mut full = VerifyOptions::default();
    full.full = true;
    full.sample = 0;
    let failures = Verification::run(&folder, &full, |_| ()).unwrap().failures;
    assert!(
        matches!(failures[..], [Failure::Value { position, .. }] if Some(position) == planted),
        "{failures:?}"
    );
    let names_it = |failure: &Failure| {
        matches!(failure, Failure::Value { position, expected, .. }
        if PerfectHash::new(table).unwrap().index(position) == PerfectHash::new(table).unwrap().index(&planted.unwrap()) && expected.to_capture() == Some(Plies(5)))
    };
    assert!(independent(&folder, None).iter().any(names_it));

    std::fs::remove_file(folder.path().join("3-3.dtc")).unwrap();
    assert_eq!(solve_into(folder.path(), options(rules, Metric::Outcome)), 1);
    assert!(files(folder.path(), "") == sound);
    assert!(matches!(
        Solve::prepare(&folder, options(rules, Metric::Distance)),
        Err(Error::DistanceWithLimit)
    ));
}
