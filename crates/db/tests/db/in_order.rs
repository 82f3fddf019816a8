//! Many positions at once give what each gives alone.

#![cfg(all(feature = "fs", feature = "query"))]

use crate::common::fixture;
use morris_board::{Move, PerfectHash, Position};
use morris_db::storage::Mapped;
use morris_db::{Query, Stop, Tablebase};

/// Every kind of folder: distances, a limit in an old and in today's format, and a pack.
const FIXTURES: [&str; 4] = ["format-1", "format-2", "format-5", "format-3/three.pack"];

/// So many positions of each table, some with a running counter.
fn scattered(tables: &Tablebase, each: usize) -> Vec<Position> {
    let rules = tables.rules();
    let mut random = fastrand::Rng::with_seed(each as u64);
    let mut positions = Vec::new();
    for table in rules.tables() {
        let hash = PerfectHash::under(table, rules).unwrap();
        for _ in 0..each {
            let position = hash.position(random.u64(..hash.classes())).unwrap();
            let has_counter = table.counts_plies(rules) && random.bool();
            positions.push(position.with_counter(random.u16(..12) * u16::from(has_counter)));
        }
    }
    random.shuffle(&mut positions);
    positions
}

#[test]
fn outcomes_are_those_of_each_position_alone() {
    for name in FIXTURES {
        let alone = Tablebase::open(fixture(name)).unwrap();
        let mapped = Tablebase::from_storage(Mapped::new(fixture(name))).unwrap();
        for tables in [Tablebase::open_with_cache(fixture(name), 1 << 20).unwrap(), mapped] {
            for each in [0, 1, 5, 500] {
                let positions = scattered(&alone, each);
                let expected: Vec<_> =
                    positions.iter().map(|position| alone.outcome(position).unwrap()).collect();
                assert_eq!(tables.outcomes(&positions, &Stop::default()).unwrap(), expected);
            }
        }
    }
}

#[test]
fn labels_are_those_of_each_answer() {
    let sorted = |mut moves: Vec<Move>| {
        moves.sort_by_key(ToString::to_string);
        moves
    };
    for name in FIXTURES {
        let tables = Tablebase::open(fixture(name)).unwrap();
        let positions = scattered(&tables, 60);
        let answers: Vec<_> = positions.iter().map(|own| tables.answer(own).unwrap()).collect();
        for (all_best_moves, all_moves) in [(false, false), (true, false), (true, true)] {
            let mut query = Query::default();
            query.best_moves = true;
            query.all_best_moves = all_best_moves;
            query.all_moves = all_moves;
            let labelled = query.label(&tables, &positions).unwrap();
            assert_eq!(labelled.len(), answers.len());
            for (found, answer) in labelled.into_iter().zip(&answers) {
                let best = sorted(answer.best_moves().collect());
                assert_eq!(found.value, answer.value, "{name}: {}", found.position);
                assert!(found.best_move.map_or(best.is_empty(), |turn| best.contains(&turn)));
                assert_eq!(found.best_moves, all_best_moves.then(|| best.into()));
                let values = found.moves.iter().flatten().map(|valued| valued.value);
                assert!(!all_moves || values.eq(answer.moves.iter().map(|ranked| ranked.value)));
            }
        }
    }
}
