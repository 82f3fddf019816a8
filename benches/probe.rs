//! The time of one outcome by each way to read it, beside a bare read of the same files.
//!
//!     cargo bench --bench probe -- databases

#![allow(unsafe_code, reason = "the C library takes raw pointers")]

use std::error::Error;
use std::ffi::CString;
use std::fs::File;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use morris_board::{Outcome, Position};
use morris_db::storage::Mapped;
use morris_db::{Metric, Query, Tablebase};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The positions of a round. No round has another's, so few of their pages have been seen.
const ROUND: usize = 250_000;
/// The ways take turns, and each reports its median. A first round opens the files, and is left out.
const ROUNDS: usize = 5;
/// The positions of one call of a batch, as many as a position has moves.
const BATCH: usize = 30;

/// A way to read, which returns the sum of the outcomes' signs.
type Way<'a> = (&'static str, Box<dyn Fn(&[Position]) -> i64 + 'a>);

fn main() -> Result<()> {
    let folder = std::env::args().nth(1).filter(|folder| folder != "--bench");
    let folder = folder.ok_or("usage: cargo bench --bench probe -- FOLDER")?;
    let files = cached_files(folder.as_ref())?;
    let open_mapped = || Tablebase::from_storage(Mapped::new(&folder));
    let [plain, mapped, batched] = [Tablebase::open(&folder)?, open_mapped()?, open_mapped()?];
    let [c_plain, c_mapped, c_batched] =
        [0, morris::MAPPED, morris::MAPPED].map(|flags| open_in_c(&folder, flags));
    let ways: [Way; 6] = [
        ("by default", Box::new(|positions| one_by_one(&plain, positions))),
        ("by default, through C", Box::new(|positions| one_by_one_in_c(c_plain, positions))),
        ("mapped", Box::new(|positions| one_by_one(&mapped, positions))),
        ("mapped, through C", Box::new(|positions| one_by_one_in_c(c_mapped, positions))),
        ("mapped in batches", Box::new(|positions| in_batches(&batched, positions))),
        ("the same through C", Box::new(|positions| in_batches_in_c(c_batched, positions))),
    ];

    let mut bare = Vec::new();
    let mut times = vec![Vec::new(); ways.len()];
    for seed in 0..=ROUNDS * ways.len() + ways.len() - 1 {
        // Each way has positions of its own, lest it find them in the processor's cache.
        let (positions, sum) = sample(folder.as_ref(), seed as u64)?;
        let way = seed % ways.len();
        let start = Instant::now();
        assert_eq!(ways[way].1(&positions), sum);
        times[way].push(start.elapsed().as_secs_f64() / ROUND as f64);
        if way == 0 {
            bare.push(bare_read(&files, seed as u64)?);
        }
    }
    let bare = median(&mut bare[1..]);
    println!("{:<40}{:>6.0} ns", "a bare read of three bytes", 1e9 * bare);
    for ((name, _), times) in ways.iter().zip(&mut times) {
        let time = median(&mut times[1..]);
        println!("{name:<40}{:>6.0} ns {:>5.2} reads", 1e9 * time, time / bare);
    }
    for (name, tables) in [("by default", Tablebase::open(&folder)?), ("mapped", open_mapped()?)] {
        as_an_engine(name, &tables, &sample(folder.as_ref(), 0)?.0);
    }
    Ok(())
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The files of outcomes, each with the bytes of all up to its end. The system now has them cached.
fn cached_files(folder: &Path) -> Result<Vec<(File, u64)>> {
    let mut files = Vec::new();
    let mut end = 0;
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.extension().is_some_and(|ending| ending == "wdl") {
            let mut file = File::open(path)?;
            end += std::io::copy(&mut file, &mut std::io::sink())?;
            files.push((file, end));
        }
    }
    Ok(files)
}

/// The seconds of a positioned read at a random place.
fn bare_read(files: &[(File, u64)], seed: u64) -> Result<f64> {
    #[cfg(unix)]
    let read_at = std::os::unix::fs::FileExt::read_at;
    #[cfg(windows)]
    let read_at = std::os::windows::fs::FileExt::seek_read;

    let mut random = fastrand::Rng::with_seed(seed);
    let place = |_| {
        let byte = random.u64(..files[files.len() - 1].1);
        let (file, end) = &files[files.partition_point(|&(_, end)| end <= byte)];
        (file, end - byte - 1)
    };
    let places: Vec<_> = (0..ROUND).map(place).collect();
    let start = Instant::now();
    for (file, offset) in places {
        black_box(read_at(file, &mut [0; 3], offset)?);
    }
    Ok(start.elapsed().as_secs_f64() / ROUND as f64)
}

/// The positions of a round, and the sum of their signs.
fn sample(folder: &Path, seed: u64) -> Result<(Vec<Position>, i64)> {
    let mut positions = Vec::new();
    let mut sum = 0;
    Tablebase::open(folder)?.sample(&Query::default(), ROUND as u64, seed, |found| {
        positions.push(found.position);
        sum += i64::from(found.value.outcome().sign());
        ControlFlow::Continue(())
    })?;
    Ok((positions, sum))
}

fn one_by_one(tables: &Tablebase, positions: &[Position]) -> i64 {
    positions.iter().map(|position| i64::from(tables.outcome(position).unwrap().sign())).sum()
}

fn in_batches(tables: &Tablebase, positions: &[Position]) -> i64 {
    let batch = |batch: &[Position]| -> i64 {
        let values = tables.values_in(batch.iter().copied(), Metric::Outcome);
        values.map(|value| i64::from(value.unwrap().outcome().sign())).sum()
    };
    positions.chunks(BATCH).map(batch).sum()
}

fn open_in_c(folder: &str, flags: u32) -> *mut morris::Tables {
    let mut tables = std::ptr::null_mut();
    let path = CString::new(folder).unwrap();
    // SAFETY: both pointers come from references.
    let status = unsafe { morris::morris_open(path.as_ptr(), flags, &mut tables) };
    assert_eq!(status, morris::Status::Ok);
    tables
}

fn one_by_one_in_c(tables: *const morris::Tables, positions: &[Position]) -> i64 {
    let outcome = |&position: &Position| {
        let mut sign = 0;
        // SAFETY: the tables are open, and the other pointers come from references.
        unsafe { morris::morris_outcome(tables, &position.into(), &mut sign) };
        i64::from(sign)
    };
    positions.iter().map(outcome).sum()
}

fn in_batches_in_c(tables: *const morris::Tables, positions: &[Position]) -> i64 {
    let batch = |batch: &[Position]| -> i64 {
        let mut masks = [morris::Position::default(); BATCH];
        for (masks, &position) in masks.iter_mut().zip(batch) {
            *masks = position.into();
        }
        let mut signs = [0; BATCH];
        // SAFETY: the tables are open, and neither array is shorter than the batch.
        unsafe { morris::morris_outcomes(tables, masks.as_ptr(), batch.len(), signs.as_mut_ptr()) };
        signs.into_iter().map(i64::from).sum()
    };
    positions.chunks(BATCH).map(batch).sum()
}

/// Times positions that were asked before, and a search of each phase.
fn as_an_engine(name: &str, tables: &Tablebase, positions: &[Position]) {
    let again = &positions[..1000];
    one_by_one(tables, again);
    let start = Instant::now();
    for _ in 0..1000 {
        black_box(one_by_one(tables, again));
    }
    println!(
        "{:<40}{:>6.0} ns",
        format!("{name}, asked before"),
        1e3 * start.elapsed().as_secs_f64()
    );

    for (phase, is_moving, depth) in [("moving", true, 7), ("placing", false, 5)] {
        let is_root = |root: &&Position| {
            root.material().is_moving() == is_moving
                && tables.outcome(root).unwrap() == Outcome::Draw
        };
        let roots: Vec<_> = positions.iter().filter(is_root).take(200).collect();
        let mut probes = 0;
        let start = Instant::now();
        for root in roots {
            let window = [Outcome::Loss, Outcome::Win];
            assert_eq!(search(tables, root, depth, window, &mut probes), Outcome::Draw);
        }
        let time = 1e9 * start.elapsed().as_secs_f64() / probes as f64;
        println!(
            "{:<40}{time:>6.0} ns for each of {probes} probes",
            format!("{name}, {phase} search")
        );
    }
}

/// Alpha-beta, whose leaves are in the tables.
fn search(
    tables: &Tablebase,
    position: &Position,
    depth: u8,
    [mut alpha, beta]: [Outcome; 2],
    probes: &mut u64,
) -> Outcome {
    let rules = tables.rules();
    let moves = if depth == 0 { Vec::new() } else { position.moves(rules) };
    if moves.is_empty() {
        *probes += 1;
        return tables.outcome(position).unwrap();
    }
    for turn in moves {
        let window = [beta.reversed(), alpha.reversed()];
        let reply = search(tables, &position.after(rules, turn), depth - 1, window, probes);
        alpha = alpha.max(reply.reversed());
        if alpha >= beta {
            break;
        }
    }
    alpha
}
