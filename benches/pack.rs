//! How fast a pack answers, and whether as its folder does.
//!
//!     cargo bench --bench pack -- PACK FOLDER [POSITIONS TO COMPARE]

use std::error::Error;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use morris_board::{Ending, Game, Outcome, PerfectHash, Position};
use morris_db::{Query, Tablebase};
use rayon::prelude::*;

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Games of up to 100 plies, in which nine moves in ten keep the outcome and the rest are random.
fn games(folder: &Tablebase, count: usize) -> Result<Vec<Position>> {
    let rules = folder.rules();
    let mut random = fastrand::Rng::with_seed(1);
    let mut positions = Vec::new();
    for _ in 0..count {
        let mut game = Game::new(rules, Position::start(rules));
        while game.ending().is_none() && game.turns().len() < 100 {
            positions.push(game.position());
            let mut answer = folder.answer(&game.position())?;
            let errs = random.u8(..10) == 0;
            let outcome = answer.value.outcome();
            answer.moves.retain(|ranked| errs || ranked.value.outcome() == outcome);
            game.play(answer.moves[random.usize(..answer.moves.len())].turn)?;
        }
    }
    Ok(positions)
}

fn time(name: &str, pack: &Tablebase, positions: &[Position]) -> Result {
    let mut times: Vec<Duration> = Vec::new();
    for position in positions {
        let start = Instant::now();
        pack.answer(position)?;
        times.push(start.elapsed());
    }
    times.sort();
    let [median, slow, slowest] = [50, 99, 100].map(|share| times[(times.len() - 1) * share / 100]);
    println!(
        "{name}: {} positions, median {median:.1?}, 99th percentile {slow:.1?}, longest {slowest:.1?}",
        times.len()
    );
    Ok(())
}

/// Compares an equal share of positions from each table, or all of a smaller table.
fn compare(pack: &Tablebase, folder: &Tablebase, count: u64) -> Result {
    let mut tables: Vec<_> =
        folder.rules().tables().into_iter().filter_map(PerfectHash::new).collect();
    let mut compared = 0;
    tables.sort_by_key(PerfectHash::classes);
    for (done, hash) in tables.iter().enumerate() {
        let share = ((count - compared) / (tables.len() - done) as u64).min(hash.classes());
        (0..share).into_par_iter().try_for_each(|at| -> Result {
            let [first, next] = [at, at + 1].map(|at| at * hash.classes() / share);
            let position =
                hash.position(fastrand::Rng::with_seed(at).u64(first..next)).ok_or("no class")?;
            let found = pack.value(&position)?;
            let stored = folder.value(&position)?;
            let is_same =
                found.outcome() == stored.outcome() && found.to_capture() == stored.to_capture();
            Ok(is_same
                .then_some(())
                .ok_or_else(|| format!("{position} is a {found}, not a {stored}"))?)
        })?;
        compared += share;
    }
    println!("{compared} positions of {} tables have the folder's values", tables.len());
    Ok(())
}

/// Plays won positions out from the pack, against the folder's longest defence.
fn convert(pack: &Tablebase, folder: &Tablebase, won: &[Position]) -> Result {
    won.par_iter().try_for_each(|&start| -> Result {
        let mut game = Game::new(pack.rules(), start);
        let winner = start.turn();
        while game.ending().is_none() {
            let tables = if game.position().turn() == winner { pack } else { folder };
            game.play(tables.answer(&game.position())?.moves[0].turn)?;
        }
        let is_won = game.ending() == Some(Ending::Won(winner));
        Ok(is_won.then_some(()).ok_or_else(|| format!("{start} was not won"))?)
    })?;
    println!("{} won positions were won within the limit", won.len());
    Ok(())
}

fn sample(folder: &Tablebase, outcome: Option<Outcome>, count: u64) -> Result<Vec<Position>> {
    let mut query = Query::default();
    let mut positions = Vec::new();
    query.outcomes.extend(outcome);
    folder.sample(&query, count, 1, |found| {
        positions.push(found.position);
        ControlFlow::Continue(())
    })?;
    Ok(positions)
}

fn main() -> Result {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let [pack, folder, rest @ ..] = &args[..] else {
        eprintln!("usage: cargo bench --bench pack -- PACK FOLDER [POSITIONS TO COMPARE]");
        return Ok(());
    };
    if let [count] = rest {
        let [pack, folder] = [pack, folder].map(|path| Tablebase::open_with_cache(path, 2 << 30));
        let pack = pack?;
        let folder = folder?;
        compare(&pack, &folder, count.parse()?)?;
        if pack.rules().has_limit() {
            convert(&pack, &folder, &sample(&folder, Some(Outcome::Win), 1000)?)?;
        }
        return Ok(());
    }
    let start = Instant::now();
    let pack = Tablebase::open(pack)?;
    println!("opening: {:.1?}", start.elapsed());
    // With next to no cache, the folder adds little to the memory of the process.
    let folder = Tablebase::open_with_cache(folder, 1 << 20)?;
    time("200 games", &pack, &games(&folder, 200)?)?;
    time("sample", &pack, &sample(&folder, None, 10_000)?)
}
