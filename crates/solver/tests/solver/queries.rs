//! Every filter and the reachable positions, against plain enumerations.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use crate::common::{options, solved, stones};
use morris_board::{
    DoubleMill, Material, Outcome, PerfectHash, Position, Rules, Side, Symmetry, TakeFromMill,
    Variant,
};
use morris_db::{Counts, Found, Metric, Query, Stop, Tablebase};
use morris_solver::{Verification, VerifyOptions};
use tempfile::TempDir;

fn index(position: &Position) -> usize {
    PerfectHash::new(position.material()).unwrap().index(position).unwrap() as usize
}

fn with_reachable(rules: Rules, metric: Metric) -> (TempDir, Tablebase) {
    let mut options = options(rules, metric);
    options.reachable = true;
    let folder = solved(options);
    let tables = Tablebase::open(&folder).unwrap();
    (folder, tables)
}

/// For each class of each table, whether a search from the empty board comes to it.
fn searched(rules: Rules) -> BTreeMap<Material, Vec<bool>> {
    let size = |table| PerfectHash::under(table, rules).unwrap().classes() as usize;
    let mut seen: BTreeMap<_, _> =
        rules.tables().into_iter().map(|table| (table, vec![false; size(table)])).collect();
    let mut waiting = vec![Position::start(rules)];
    seen.get_mut(&Material::start(rules)).unwrap()[0] = true;
    while let Some(position) = waiting.pop() {
        position.for_each_move(rules, |turn| {
            let next = position.after(rules, turn);
            if let Some(table) = seen.get_mut(&next.material())
                && !std::mem::replace(&mut table[index(&next)], true)
            {
                waiting.push(next);
            }
        });
    }
    seen
}

fn query(set: impl FnOnce(&mut Query)) -> Query {
    let mut query = Query::default();
    set(&mut query);
    query
}

fn gather(
    source: impl FnOnce(&mut dyn FnMut(Found) -> ControlFlow<()>) -> Result<(), morris_db::Error>,
) -> Vec<Found> {
    let mut all = Vec::new();
    source(&mut |found| {
        all.push(found);
        ControlFlow::Continue(())
    })
    .unwrap();
    all
}

/// The filters that [`compare`] decides, in its order.
fn filters() -> [Query; 7] {
    [
        query(|query| query.outcomes = vec![Outcome::Draw]),
        query(|query| query.plies = Some(3..=6)),
        query(|query| query.blocked = true),
        query(|query| query.zugzwang = true),
        query(|query| query.only_move = true),
        query(|query| query.reachable = true),
        query(|query| {
            query.moving = Some(false);
            query.outcomes = vec![Outcome::Loss];
            query.reachable = true;
        }),
    ]
}

/// Compares every filter with its definition, class by class. Returns the matches of each.
#[expect(clippy::too_many_lines, reason = "the definitions belong side by side")]
fn compare(rules: Rules, metric: Metric) -> [usize; 7] {
    let (_folder, tables) = with_reachable(rules, metric);
    let reached = searched(rules);
    let outcomes = |table| {
        tables.entries(table).unwrap().map(|entry| entry.unwrap().1.outcome()).collect::<Vec<_>>()
    };
    let outcomes: BTreeMap<_, _> =
        rules.tables().into_iter().map(|table| (table, outcomes(table))).collect();
    let outcome = |position: Position| {
        outcomes.get(&position.material()).map_or(Outcome::Loss, |all| all[index(&position)])
    };
    let mut expected: [Vec<Position>; 7] = Default::default();
    for (&table, reached) in &reached {
        let mut counts = Counts::default();
        for (entry, &is_reached) in tables.entries(table).unwrap().zip(reached) {
            let (position, value) = entry.unwrap();
            let own = value.outcome();
            let mut moves = 0;
            let mut keeping = 0;
            position.for_each_move(rules, |turn| {
                moves += 1;
                // Two moves that keep the outcome settle it.
                keeping += usize::from(
                    keeping < 2 && outcome(position.after(rules, turn)).reversed() == own,
                );
            });
            let is_zugzwang = table.is_moving()
                && own < outcome(position.passed()).reversed()
                && moves > 0
                && !position.passed().moves(rules).is_empty();
            let passes = [
                own == Outcome::Draw,
                value.plies().is_some_and(|plies| (3..=6).contains(&plies.0)),
                moves == 0,
                is_zugzwang,
                moves > 1 && keeping == 1,
                is_reached,
                !table.is_moving() && own == Outcome::Loss && is_reached,
            ];
            for (matches, passes) in expected.iter_mut().zip(passes) {
                if passes {
                    matches.push(position);
                }
            }
            *[&mut counts.losses, &mut counts.draws, &mut counts.wins][own as usize] +=
                u64::from(is_reached);
        }
        assert_eq!(
            tables.folder().summary_in(table, Metric::Reachable).unwrap().unwrap().classes(),
            counts,
            "{rules}: {table}"
        );
    }

    for (query, expected) in filters().iter().zip(&expected) {
        assert_eq!(tables.count(query).unwrap(), expected.len() as u64, "{rules}: {query:?}");
        // With the count equal, a match too many among these would be one too few elsewhere.
        let mut next = expected.iter().take(100_000);
        let is_next = |found: Found| match next.next() {
            Some(expected) if found.position.with_mover(expected.turn()) == *expected => {
                ControlFlow::Continue(())
            }
            None => ControlFlow::Break(()),
            _ => panic!("{rules}: {query:?} gives {}", found.position),
        };
        tables.find(query, is_next).unwrap();
    }
    expected.map(|matches| matches.len())
}

#[test]
fn three_stones_under_each_variant() {
    for &variant in Variant::ALL {
        compare(Rules::new(variant).with_stones(3).unwrap(), Metric::Distance);
    }
}

#[test]
#[ignore = "takes minutes"]
fn four_stones_without_flying_have_matches_of_every_filter() {
    assert!(
        compare(stones(4).with_flying(false), Metric::Distance).iter().all(|&matches| matches > 0)
    );
}

#[test]
#[ignore = "takes minutes"]
fn four_stones_under_each_variant() {
    for &variant in Variant::ALL {
        compare(Rules::new(variant).with_stones(4).unwrap(), Metric::Distance);
    }
}

/// The counts are those of github.com/brianhliou/solved-games: every position that play reaches,
/// symmetric ones apart, with its side to move, and those in which a side has two stones left.
#[test]
#[ignore = "takes minutes"]
fn two_rings_reach_the_published_positions() {
    for (rules, wins, draws, losses) in [
        (Rules::new(Variant::Six), 23_392_364, 3_459_385, 15_520_996),
        (Rules::new(Variant::Five).with_flying(true), 821_432, 16_880_893, 144_460),
    ] {
        let (_folder, tables) = with_reachable(rules, Metric::Outcome);
        let mut waiting = vec![Position::start(rules)];
        let mut seen = HashSet::from([waiting[0]]);
        let mut counts = [0; 3];
        while let Some(position) = waiting.pop() {
            let is_itself = |&own: &Symmetry| position.transformed(own) == position;
            counts[tables.outcome(&position).unwrap() as usize] +=
                16 / Symmetry::all().filter(is_itself).count();
            let next = position
                .moves(rules)
                .into_iter()
                .map(|turn| position.after(rules, turn).canonical());
            waiting.extend(next.filter(|&next| seen.insert(next)));
        }
        assert_eq!(counts, [losses, draws, wins], "{rules}");

        let classes = seen.iter().filter(|own| !own.material().is_lost());
        let classes: HashSet<_> = classes.map(|own| own.with_mover(Side::White)).collect();
        assert!(classes.iter().all(|position| tables.is_reachable(position).unwrap()));
        assert_eq!(
            tables.count(&query(|query| query.reachable = true)).unwrap(),
            classes.len() as u64
        );
    }
}

/// Five stones close a double mill, and three in a mill leave nothing to take.
#[test]
#[ignore = "takes minutes"]
fn rare_captures_reach_what_a_search_does() {
    for &rule in TakeFromMill::ALL {
        let rules = stones(4).with_hands(5, 4).unwrap().with_flying(false);
        let rules = rules.with_double_mill(DoubleMill::Two).with_take_from_mill(rule);
        let (_folder, tables) = with_reachable(rules, Metric::Outcome);
        for (table, reached) in searched(rules) {
            let found = tables
                .folder()
                .summary_in(table, Metric::Reachable)
                .unwrap()
                .unwrap()
                .classes()
                .total();
            assert_eq!(found, reached.iter().filter(|&&is| is).count() as u64, "{rules}: {table}");
        }
    }
}

#[test]
fn samples_are_even_over_common_and_rare_matches_and_have_best_moves() {
    let (folder, tables) = with_reachable(stones(3), Metric::Distance);
    assert!(
        Verification::run(&folder, &VerifyOptions::default(), |_| ()).unwrap().failures.is_empty()
    );
    for plies in [25..=26, 17..=18] {
        let query = query(|query| (query.plies, query.best_moves) = (Some(plies), true));
        let class = |found: &Found| found.position.with_mover(Side::White).canonical();
        let all: HashSet<_> =
            gather(|visit| tables.find(&query, visit)).iter().map(class).collect();
        let sample = gather(|visit| tables.sample(&query, 25 * all.len() as u64, 1, visit));
        assert!(!all.is_empty() && sample.len() == 25 * all.len());
        assert_eq!(sample.iter().map(class).collect::<HashSet<_>>(), all);
        for found in sample.iter().take(500) {
            let answer = tables.answer(&found.position).unwrap();
            assert!(
                found.value == answer.value
                    && answer.best_moves().any(|turn| Some(turn) == found.best_move)
            );
        }
    }
    let sides = |table: &str| {
        let query = query(|query| query.tables = vec![table.parse().unwrap()]);
        let sample = gather(|visit| tables.sample(&query, 50, 1, visit));
        sample.iter().map(|found| found.position.turn()).collect::<HashSet<_>>()
    };
    assert_eq!(
        [sides("3-3"), sides("1-2-2-1")],
        [HashSet::from([Side::White, Side::Black]), HashSet::from([Side::Black])]
    );
    assert!(
        gather(|visit| tables.sample(&query(|query| query.blocked = true), 5, 1, visit)).is_empty()
    );
}

#[test]
fn many_outcomes_are_those_of_a_walk_however_far_apart_their_pages_are() {
    let folder = solved(options(stones(4), Metric::Outcome));
    let tables = Tablebase::open(&folder).unwrap();
    let page = Metric::Outcome.page_len();
    for step in [101, page + 1, 8 * page + 1, 100 * page + 1] {
        let walk = |table| tables.entries(table).unwrap().step_by(step);
        let entries = tables.rules().tables().into_iter().flat_map(walk);
        let entries = entries.map(Result::unwrap).map(|(own, value)| (own, value.outcome()));
        let (mut positions, mut expected): (Vec<_>, Vec<_>) = entries.unzip();
        // The walk's order is that of the pages, which the caller's need not be.
        positions.reverse();
        expected.reverse();
        assert_eq!(tables.outcomes(&positions, &Stop::default()).unwrap(), expected);
    }
}
