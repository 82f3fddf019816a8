//! Values in games with repetitions, against a retrograde analysis of every position of a pair of
//! tables. That starts from the plain solver's values, and takes the twice-seen positions as draws.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use fastrand::Rng;
use morris_board::{
    Ending, Game, Material, Move, Outcome, PerfectHash, Plies, Position, Rules, Value, Variant,
};
use morris_db::{Answer, Metric, Player, Tablebase};
use morris_solver::plain::PlainSolver;

use crate::common::{changed, options, solved};

/// The positions of a pair that are won or lost, as far as slides and flights lead from some.
struct Graph {
    rules: Rules,
    plain: PlainSolver,
    nodes: HashMap<Position, usize>,
    parents: Vec<Vec<u32>>,
    /// For each node, its slides and flights, and its best other move or its ending.
    quiet_moves: Vec<u8>,
    exits: Vec<Option<Value>>,
}

impl Graph {
    fn new(rules: Rules, starts: impl Iterator<Item = Position>) -> Graph {
        let mut graph = Graph {
            rules,
            plain: PlainSolver::new(rules),
            nodes: HashMap::new(),
            parents: Vec::new(),
            quiet_moves: Vec::new(),
            exits: Vec::new(),
        };
        let mut positions = Vec::new();
        for start in starts {
            graph.node(start.with_counter(0), &mut positions);
        }
        while let Some(&position) = positions.get(graph.exits.len()) {
            let own = graph.exits.len() as u32;
            let moves = position.moves(rules);
            let (exits, quiet): (Vec<Move>, _) =
                moves.iter().partition(|turn| turn.restarts_counter());
            for &turn in &quiet {
                let next = position.after(rules, turn).with_counter(0);
                if let Some(next) = graph.node(next, &mut positions) {
                    graph.parents[next].push(own);
                }
            }
            let exit = exits.iter().map(|&turn| graph.exit(&position, turn)).max();
            let ending = moves.is_empty().then(|| graph.plain_value(&position));
            graph.exits.push(exit.or(ending.map(|value| graph.at_once(value))));
            graph.quiet_moves.push(quiet.len() as u8);
        }
        graph
    }

    fn plain_value(&mut self, position: &Position) -> Value {
        let hash = PerfectHash::under(position.material(), self.rules).unwrap();
        self.plain.table(position.material())[hash.index(position).unwrap() as usize]
    }

    fn node(&mut self, position: Position, positions: &mut Vec<Position>) -> Option<usize> {
        if !self.nodes.contains_key(&position) && self.plain_value(&position) != Value::DRAW {
            self.nodes.insert(position, positions.len());
            self.parents.push(Vec::new());
            positions.push(position);
        }
        self.nodes.get(&position).copied()
    }

    /// Under a limit, a capture or an ending counts as one ply.
    fn at_once(&self, value: Value) -> Value {
        if self.rules.has_limit() { Value::capturing(value.outcome(), Plies(1)) } else { value }
    }

    fn exit(&mut self, position: &Position, turn: Move) -> Value {
        let value = self.plain_value(&position.after(self.rules, turn)).before_move();
        self.at_once(value)
    }

    /// The value of each node, with some of them draws.
    fn solve(&self, draws: &[Position]) -> Vec<Value> {
        let moves = self.quiet_moves.iter().zip(&self.exits);
        let mut open: Vec<u8> =
            moves.map(|(quiet, exit)| quiet + u8::from(exit.is_some())).collect();
        for &node in draws.iter().filter_map(|position| self.nodes.get(position)) {
            open[node] = 0;
        }
        let mut queue: BTreeMap<Plies, Vec<(u32, Value)>> = BTreeMap::new();
        for (node, exit) in (0..).zip(&self.exits) {
            if let Some((exit, plies)) = exit.zip(exit.and_then(Value::distance)) {
                queue.entry(plies).or_default().push((node, exit));
            }
        }
        let mut values = vec![Value::DRAW; open.len()];
        while let Some((plies, moves)) = queue.pop_first() {
            let mut next = Vec::new();
            for (node, value) in moves {
                let node = node as usize;
                if open[node] > 0 && (open[node] == 1 || value.outcome() == Outcome::Win) {
                    values[node] = value;
                    next.extend(
                        self.parents[node].iter().map(|&parent| (parent, value.before_move())),
                    );
                    open[node] = 1;
                }
                open[node] = open[node].saturating_sub(1);
            }
            if !next.is_empty() {
                queue.entry(Plies(plies.0 + 1)).or_default().append(&mut next);
            }
        }
        values
    }

    fn move_value(&mut self, values: &[Value], position: &Position, turn: Move) -> Value {
        if turn.restarts_counter() {
            return self.exit(position, turn);
        }
        let next = position.after(self.rules, turn).with_counter(0);
        let value = self.nodes.get(&next).map_or(Value::DRAW, |&node| values[node].before_move());
        let left = position.plies_left(self.rules).unwrap_or(u16::MAX);
        if value.to_capture().is_some_and(|plies| plies.0 > left) { Value::DRAW } else { value }
    }
}

/// The positions that have occurred just twice, by counting them.
fn seen_twice(game: &Game) -> Vec<Position> {
    let all: Vec<Position> =
        (0..=game.turns().len()).map(|turns| game.position_after(turns).with_counter(0)).collect();
    all.iter()
        .copied()
        .filter(|own| all.iter().filter(|&other| other == own).count() == 2)
        .collect()
}

/// A game that is not over, in which both sides dither and a position has come twice. It starts
/// from a position that takes at least so many plies to win or to lose.
fn dithering(tables: &Tablebase, table: Material, least: u16, random: &mut Rng) -> Game {
    let rules = tables.rules();
    let hash = PerfectHash::under(table, rules).unwrap();
    loop {
        let start = hash.position(random.u64(..hash.classes())).unwrap();
        if tables.value(&start).unwrap().distance().is_none_or(|plies| plies.0 < least) {
            continue;
        }
        let mut game = Game::new(rules, start);
        for _ in 0..random.usize(5..24) {
            let Some(turn) = dither(tables, &game, random) else { break };
            game.play(turn).unwrap();
        }
        if game.ending().is_none() && !seen_twice(&game).is_empty() {
            return game;
        }
    }
}

/// A slide or a flight that keeps the tables' outcome, and often takes back the side's last.
fn dither(tables: &Tablebase, game: &Game, random: &mut Rng) -> Option<Move> {
    let position = game.position();
    let outcome = tables.outcome(&position).unwrap();
    let mut moves = position.moves(game.rules());
    moves.retain(|&turn| {
        !turn.restarts_counter()
            && game.occurrences(&position.after(game.rules(), turn)) < 2
            && tables.move_value(&position, turn, Metric::Outcome).unwrap().outcome() == outcome
    });
    let own_last = game.turns().len().checked_sub(2).and_then(|turns| game.turns().nth(turns));
    let back = own_last.and_then(|(_, last)| Some(Move::shift(last.to()?, last.from()?)));
    back.filter(|back| moves.contains(back) && random.u8(..3) > 0).or_else(|| random.choice(moves))
}

/// Each verdict agrees with the answers before and after its move, as far as those are proved.
fn assert_judged_as_answered(tables: &Tablebase, game: &Game) {
    let answer = |turns| Answer::in_game(tables, &game.until(turns)).unwrap();
    let mut before = answer(0);
    for judgement in tables.judge(game).map(Result::unwrap) {
        let after = answer(judgement.turns_before + 1);
        assert_eq!(judgement.best_value, before.value);
        if judgement.proved && after.proved {
            let outcome = after.value.outcome().reversed();
            assert_eq!(judgement.value.outcome(), outcome, "{game:?}");
            assert_eq!(judgement.mistake.is_some(), outcome != before.value.outcome());
        }
        assert!(judgement.proved || judgement.mistake.is_none());
        before = after;
    }
}

/// Returns how many moves a deeper repetition has made draws, and how many it has made longer.
fn compare(rules: Rules, table: Material, histories: usize) -> [usize; 2] {
    let metric = if rules.has_limit() { Metric::Outcome } else { Metric::Distance };
    let mut wanted = options(rules, metric);
    wanted.up_to = Some(table);
    let folder = solved(wanted);
    let tables = Tablebase::open(&folder).unwrap();
    let mut random = Rng::with_seed(histories as u64);
    let games: Vec<Game> =
        (0..histories).map(|_| dithering(&tables, table, 5, &mut random)).collect();
    let mut graph = Graph::new(rules, games.iter().map(Game::start));
    let mut drawn = 0;
    let mut longer = 0;
    for mut game in games {
        let position = game.position();
        let values = graph.solve(&seen_twice(&game));
        let answer = Answer::in_game(&tables, &game).unwrap();
        assert_eq!(answer.moves.len(), position.moves(rules).len());
        for ranked in &answer.moves {
            let right = graph.move_value(&values, &position, ranked.turn);
            assert_eq!((ranked.value, ranked.proved), (right, true), "{} in {game:?}", ranked.turn);
            let stored =
                tables.move_value(&position, ranked.turn, Metric::of_plies(rules)).unwrap();
            drawn += usize::from(ranked.allows_repetition || ranked.forces_repetition);
            longer += usize::from(right != stored && right != Value::DRAW);
        }
        // Any moves at all, to the end of the game or a little further.
        for _ in 0..4 {
            let moves = game.position().moves(rules);
            if let Some(turn) = random.choice(moves).filter(|_| game.ending().is_none()) {
                game.play(turn).unwrap();
            }
        }
        assert_judged_as_answered(&tables, &game);
    }
    [drawn, longer]
}

fn two_rings(flying: bool) -> Rules {
    changed(Variant::Six, 4, |own| own.flying = flying)
}

/// Compares 20 histories for each unit of `scale`, with and without flying and a limit.
fn compare_in_each_game(scale: usize) {
    let mut drawn = 0;
    let mut longer = 0;
    for (flying, limit, table, histories) in [
        (false, None, Material::moving(4, 3), 4),
        (false, Some(36), Material::moving(4, 3), 4),
        (false, None, Material::moving(3, 3), 5),
        (false, Some(20), Material::moving(3, 3), 5),
        (true, None, Material::moving(3, 3), 1),
        (true, Some(20), Material::moving(3, 3), 1),
    ] {
        let rules = two_rings(flying);
        let rules = limit.map_or(rules, |plies| rules.with_limit(plies, None).unwrap());
        let [more_drawn, more_longer] = compare(rules, table, scale * histories);
        drawn += more_drawn;
        longer += more_longer;
    }
    assert!(drawn.min(longer) > scale, "{drawn} drawn and {longer} longer");
}

#[test]
fn values_equal_a_retrograde_analysis_with_the_spent_positions_as_draws() {
    compare_in_each_game(8);
}

#[test]
#[ignore = "takes a minute"]
fn so_do_those_of_two_thousand_histories() {
    compare_in_each_game(100);
}

#[test]
fn outcomes_alone_prove_no_win_that_a_repetition_could_spoil_and_blame_nobody_for_one() {
    let rules = two_rings(false);
    let folders = [Metric::Outcome, Metric::Distance].map(|metric| solved(options(rules, metric)));
    let [outcomes, distances] = folders.each_ref().map(|folder| Tablebase::open(folder).unwrap());
    let mut random = Rng::with_seed(1);
    let mut unproved = 0;
    for _ in 0..200 {
        let game = dithering(&distances, Material::moving(4, 3), 5, &mut random);
        let exact = Answer::in_game(&distances, &game).unwrap();
        for ranked in Answer::in_game(&outcomes, &game).unwrap().moves {
            let right = exact.moves.iter().find(|exact| exact.turn == ranked.turn).unwrap().value;
            let stored =
                outcomes.move_value(&game.position(), ranked.turn, Metric::Outcome).unwrap();
            assert_eq!(ranked.value, if ranked.proved { right.outcome().into() } else { stored });
            unproved += usize::from(!ranked.proved);
        }
        assert_judged_as_answered(&outcomes, &game);
    }
    assert!(unproved > 100, "{unproved}");
}

/// A move that draws if there is one, and otherwise one that comes back to an earlier position.
fn playing_for_repetition(game: &Game, answer: &Answer, random: &mut Rng) -> Move {
    let visits = |turn| game.occurrences(&game.position().after(game.rules(), turn));
    let mut moves: Vec<Move> = answer.sound_moves().collect();
    moves.truncate(3);
    random.shuffle(&mut moves);
    let returning = answer.sound_moves().filter(|&turn| visits(turn) > 0);
    returning.max_by_key(|&turn| visits(turn)).unwrap_or(moves[0])
}

/// Plays out won histories, and prints what the answers took.
fn convert(tables: &Tablebase, tables_to_start_in: &[Material], least: u16, games: usize) {
    let mut random = Rng::with_seed(7);
    let mut times = Vec::new();
    let mut unproved = 0;
    let mut converted = 0;
    while converted < games {
        let table = *random.choice(tables_to_start_in).unwrap();
        let mut game = dithering(tables, table, least, &mut random);
        let winner = game.position().turn();
        if Answer::in_game(tables, &game).unwrap().value.outcome() != Outcome::Win {
            continue;
        }
        let mut player = Player::new(random.u64(..));
        while game.ending().is_none() {
            let start = Instant::now();
            let answer = Answer::in_game(tables, &game).unwrap();
            times.extend(game.spent().next().map(|_| start.elapsed()));
            unproved += usize::from(!answer.proved);
            let turn = if game.position().turn() == winner {
                player.play(tables, &game).unwrap().unwrap()
            } else {
                playing_for_repetition(&game, &answer, &mut random)
            };
            game.play(turn).unwrap();
        }
        assert_eq!(game.ending(), Some(Ending::Won(winner)), "{game:?}");
        converted += 1;
    }
    times.sort();
    let median: Duration = times[times.len() / 2];
    let slowest = times[times.len() - 1];
    println!(
        "{} answers with a spent position: {unproved} unproved, median {median:?}, slowest {slowest:?}",
        times.len()
    );
}

#[test]
fn the_highest_level_converts_a_win_whatever_has_been_repeated() {
    let rules = changed(Variant::Six, 5, |_| ());
    for wanted in [
        options(rules, Metric::Distance),
        options(rules.with_limit(40, None).unwrap(), Metric::Outcome),
    ] {
        let folder = solved(wanted);
        let tables = [Material::moving(4, 4), Material::moving(5, 4), Material::moving(5, 5)];
        convert(&Tablebase::open(&folder).unwrap(), &tables, 7, 100);
    }
}

#[test]
#[ignore = "needs the full tables in MORRIS_DB, with distances or a limit"]
fn it_converts_on_the_full_tables_too() {
    let tables = Tablebase::open(std::env::var("MORRIS_DB").unwrap()).unwrap();
    let pairs = [(3, 3), (6, 4), (6, 5), (6, 6), (7, 5), (7, 6), (7, 7), (8, 7), (8, 8), (9, 8)];
    convert(&tables, &pairs.map(|(mover, opponent)| Material::moving(mover, opponent)), 15, 200);
    if !tables.rules().has_limit() {
        return;
    }
    let mut game = Game::new(tables.rules(), "@@O***O@/O@******/****@O*O b".parse().unwrap());
    game.play_list("d1-d2 a1-a4 d2-d3 a4-a1 d3-d2 a7-d7 d2-d1 d7-g7 d1-g1").unwrap();
    let answer = Answer::in_game(&tables, &game).unwrap();
    let outcome = |text: &str| {
        answer.moves.iter().find(|ranked| ranked.turn.to_string() == text).unwrap().value.outcome()
    };
    assert_eq!([outcome("g7-d7"), outcome("a1-d1")], [Outcome::Draw, Outcome::Win]);
    game.play_list("g7-d7 g1-d1 d7-a7 d1-d2").unwrap();
    assert_judged_as_answered(&tables, &game);
}
