//! Every term, pattern and count, against a plain enumeration that knows only the lines of the board.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::ControlFlow;

use morris_board::{Material, Outcome, Point, Position, Rules, Stones, Symmetry, Value, Variant};
use morris_db::{
    Condition, Counts, Found, Groups, Metric, Pattern, Query, Split, Tablebase, Term, Weight,
};

use crate::common::{changed, options, solved, stones};

fn images(position: &Position) -> BTreeSet<Position> {
    Symmetry::all().map(|symmetry| position.transformed(symmetry)).collect()
}

/// A term of one side, by its definition in docs/queries.md.
fn of_side(name: &str, own: Stones, empty: Stones, rules: Rules) -> usize {
    let mills = || rules.mills().iter().copied();
    let targets = |from: Point| (rules.neighbours(from) & empty).iter();
    let in_mill = |point: Point, stones: Stones| {
        mills().any(|mill| mill.contains(point) && stones.covers(mill))
    };
    let closes = |from: Point| targets(from).any(|to| in_mill(to, own.without(from).with(to)));
    match name {
        "mills" => mills().filter(|&mill| own.covers(mill)).count(),
        "threats" => {
            mills().filter(|&mill| (mill & own).len() == 2 && (mill & empty).len() == 1).count()
        }
        "slides" => own.iter().flat_map(targets).count(),
        "crossroads" => own.iter().filter(|&point| rules.neighbours(point).len() == 4).count(),
        "double-mills" => own.iter().filter(|&from| in_mill(from, own) && closes(from)).count(),
        _ => panic!("{name} has no definition here"),
    }
}

fn part(position: &Position) -> u64 {
    let number = |image: Position| {
        let [mover, opponent] =
            [image.turn(), image.turn().other()].map(|side| image.stones(side).bits());
        u64::from(mover) + (u64::from(opponent) << 24)
    };
    let table = position.material();
    let least = images(position).into_iter().map(number).min().unwrap();
    let class =
        least + (u64::from(table.mover_hand) << 48) + (u64::from(table.opponent_hand) << 52);
    assert_eq!(position.class_number(), class);
    let mixed = (class ^ (class >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d049bb133111eb);
    (mixed ^ (mixed >> 31)) % 10
}

/// A term as it is printed.
fn plainly(name: &str, tables: &Tablebase, position: &Position, value: Value) -> String {
    let rules = tables.rules();
    let outcome = |position: &Position| tables.outcome(position).unwrap();
    let moves = || position.moves(rules).into_iter();
    let can_move = |position: &Position| !position.moves(rules).is_empty();
    let stones = |side| position.stones(side);
    let mover = position.turn();
    let number = match name {
        "table" => return position.material().to_string(),
        "plies" => return value.distance().map_or(String::new(), |plies| plies.0.to_string()),
        "part" => return part(position).to_string(),
        "reachable" => tables.is_reachable(position).unwrap().into(),
        "blocked" => (!can_move(position)).into(),
        "moves" => moves().count(),
        "keeping" => moves()
            .filter(|&turn| outcome(&position.after(rules, turn)).reversed() == value.outcome())
            .count(),
        "zugzwang" => usize::from(
            position.material().is_moving()
                && value.outcome() < outcome(&position.passed()).reversed()
                && can_move(position)
                && can_move(&position.passed()),
        ),
        "gasser" => usize::from([mover, mover.other()].into_iter().all(|side| {
            let left = stones(side.other()).len() + position.hand(side.other());
            rules.captures_implied(stones(side)) <= usize::from(rules.stones() - left)
        })),
        _ => match name.strip_prefix("opponent-") {
            Some(name) => of_side(name, stones(mover.other()), position.empty(rules), rules),
            None => of_side(name, stones(mover), position.empty(rules), rules),
        },
    };
    number.to_string()
}

type ByText = BTreeMap<Vec<String>, Counts>;

fn by_text(by: &[Term], groups: Groups) -> ByText {
    let texts = |numbers: Vec<u16>| {
        by.iter().zip(numbers).map(|(term, number)| term.text_of(number)).collect()
    };
    groups.into_iter().map(|(numbers, counts)| (texts(numbers), counts)).collect()
}

fn add(groups: &mut ByText, key: Vec<String>, outcome: Outcome, weight: usize) {
    let Counts { wins, draws, losses } = groups.entry(key).or_default();
    *[losses, draws, wins][outcome as usize] += weight as u64;
}

/// Compares every term on some tables, and returns the names of those that are not the same throughout.
fn compare(rules: Rules, chosen: &[&str]) -> BTreeSet<String> {
    let mut wanted =
        options(rules, if rules.has_limit() { Metric::Outcome } else { Metric::Distance });
    wanted.reachable = true;
    let folder = solved(wanted);
    let tables = Tablebase::open(&folder).unwrap();
    let mut query = Query::default();
    query.tables = chosen.iter().map(|table| table.parse().unwrap()).collect();
    let entries = query.tables.iter().flat_map(|&table| tables.entries(table).unwrap());
    let entries: Vec<(Position, Value)> = entries.map(Result::unwrap).collect();
    let column = |name: &str| -> Vec<String> {
        entries.iter().map(|(position, value)| plainly(name, &tables, position, *value)).collect()
    };
    let slides = column("slides");
    let sizes: Vec<usize> = entries.iter().map(|(position, _)| images(position).len()).collect();

    let mut varied = BTreeSet::new();
    for term in Term::all() {
        let own = column(&term.to_string());
        let [mut alone, mut raw] = [ByText::new(), ByText::new()];
        for (at, (_, value)) in entries.iter().enumerate() {
            add(&mut alone, vec![own[at].clone()], value.outcome(), 1);
            add(&mut raw, vec![own[at].clone(), slides[at].clone()], value.outcome(), sizes[at]);
        }
        let both = [term, "slides".parse().unwrap()];
        assert_eq!(
            by_text(&[term], query.group(&tables, &[term], Weight::Class).unwrap()),
            alone,
            "{term}"
        );
        assert_eq!(
            by_text(&both, query.group(&tables, &both, Weight::Positions).unwrap()),
            raw,
            "{term}"
        );

        let mut filtered = query.clone();
        filtered.conditions = vec![Condition::new(term, 1..=3)];
        let passing = own.iter().filter(|text| ["1", "2", "3"].contains(&text.as_str()));
        assert_eq!(tables.count(&filtered).unwrap(), passing.count() as u64, "{term}");
        varied.extend((alone.len() > 1).then(|| term.to_string()));
    }
    compare_pattern(&tables, query, &entries);
    varied
}

fn compare_pattern(tables: &Tablebase, mut query: Query, entries: &[(Position, Value)]) {
    let [a7, d5, d7] = ["a7", "d5", "d7"].map(|name| Point::from_name(name).unwrap());
    let fits = |own: &Position| {
        own.at(a7) == Some(own.turn())
            && own.at(d5) == Some(own.turn().other())
            && own.at(d7).is_none()
    };
    let matching = entries.iter().filter(|(position, _)| images(position).iter().any(fits)).count();
    query.pattern =
        Some(Pattern::parse("Mover a7, opponent d5, empty d7", tables.rules()).unwrap());
    assert_eq!(tables.count(&query).unwrap(), matching as u64);
    let mut shown = 0;
    let mut check = |found: Found| {
        assert!(fits(&found.position), "{}", found.position);
        shown += 1;
        ControlFlow::Continue(())
    };
    tables.find(&query, &mut check).unwrap();
    tables.sample(&query, 100, 1, &mut check).unwrap();
    assert_eq!(shown, matching + 100);
}

#[test]
fn every_term_and_pattern_equals_a_plain_enumeration_under_each_variant() {
    for &variant in Variant::ALL {
        let on_three_rings = variant.switches().rings == 3;
        let tables: &[&str] = if on_three_rings { &["2-2-1-1"] } else { &["3-3", "2-2-1-1"] };
        compare(changed(variant, 3, |_| ()), tables);
    }
    compare(stones(3), &["3-3"]);
}

#[test]
fn so_they_do_with_mills_and_double_mills_and_under_a_limit() {
    let five = Rules::new(Variant::Five);
    let mut varied = compare(five, &["5-3", "3-5", "3-3-2-2"]);
    varied.extend(compare(five.with_limit(6, None).unwrap(), &["4-3", "3-3-2-2"]));
    varied.extend(compare(five, &["5-5"]));
    let constant: Vec<String> =
        Term::all().map(|term| term.to_string()).filter(|name| !varied.contains(name)).collect();
    assert_eq!(constant, ["crossroads", "opponent-crossroads"]);
}

fn sample(tables: &Tablebase, query: &Query, count: u64, seed: u64) -> Vec<Found> {
    let mut all = Vec::new();
    let keep = |found| {
        all.push(found);
        ControlFlow::Continue(())
    };
    tables.sample(query, count, seed, keep).unwrap();
    assert_eq!(all.len() as u64, count);
    all
}

#[test]
fn splits_share_no_class_and_rows_have_the_moves_of_an_answer() {
    let folder = solved(options(stones(4), Metric::Distance));
    let tables = Tablebase::open(&folder).unwrap();
    let classes = |split, seed| {
        let mut query = Query::default();
        query.split = Some(split);
        query.balances_tables = seed == 1;
        query.from_games = (seed == 2).then_some(0.2);
        let class =
            |found: &Found| found.position.with_mover(morris_board::Side::White).canonical();
        sample(&tables, &query, 20_000, seed).iter().map(class).collect::<HashSet<_>>()
    };
    let train: HashSet<Position> = (0..3).flat_map(|seed| classes(Split::Train, seed)).collect();
    for seed in 0..3 {
        assert!(classes(Split::Test, seed).is_disjoint(&train));
        assert!(classes(Split::Validation, seed).is_disjoint(&train));
    }

    let mut query = Query::default();
    query.all_moves = true;
    for found in sample(&tables, &query, 2000, 1) {
        let answer = tables.answer(&found.position).unwrap();
        let own: Vec<_> = found.moves.iter().flatten().map(|own| (own.turn, own.value)).collect();
        assert_eq!(
            own,
            answer.moves.iter().map(|ranked| (ranked.turn, ranked.value)).collect::<Vec<_>>()
        );
        assert_eq!(found.value, answer.value);
    }
}

#[test]
fn games_without_slips_stay_drawn_and_their_positions_are_reachable() {
    let mut wanted = options(stones(4), Metric::Outcome);
    wanted.reachable = true;
    let folder = solved(wanted);
    let tables = Tablebase::open(&folder).unwrap();
    let mut query = Query::default();
    query.from_games = Some(0.0);
    assert!(sample(&tables, &query, 3000, 1).iter().all(|found| found.value == Value::DRAW));
    query.from_games = Some(0.3);
    let rows = sample(&tables, &query, 20_000, 1);
    assert!(rows.iter().any(|found| found.value.outcome() == Outcome::Win));
    assert!(rows.iter().all(|found| tables.is_reachable(&found.position).unwrap()));
    // Every game has each of the first plies once.
    let share =
        |table: Material| rows.iter().filter(|found| found.position.material() == table).count();
    let [first, third] = ["0-0-4-4", "1-1-3-3"].map(|table| share(table.parse().unwrap()));
    assert!(first > 100 && first.abs_diff(third) < first / 4, "{first} and {third}");
}
