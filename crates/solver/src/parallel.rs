//! Parallel regions, and the timer that shows what is left outside them.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use fearless_simd::Simd;
use morris_db::Stop;
use rayon::prelude::*;

use crate::Error;

/// A region with less work than this, in tiles, is not worth waking other threads for.
const SMALL_REGION: usize = 1 << 12;
/// Balance is measured on tables with at least this many tiles.
const LARGE_TABLE: usize = 1 << 20;

/// The size of the tasks that share `work` tiles: enough tasks to keep many threads busy.
pub(crate) fn task_size(work: usize) -> usize {
    (work / 256).max(32)
}

/// Where the time of a solve went.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Timings {
    /// The whole solve.
    pub total: Duration,
    /// Reading finished tables back.
    pub reading: Duration,
    /// Passes over moves that leave a table: placements and captures.
    pub passes: Duration,
    /// Sweeps over the moves within a pair of tables.
    pub sweeps: Duration,
    /// Counting and compressing.
    pub encoding: Duration,
    /// The part of the total that was spent outside parallel regions.
    pub serial: Duration,
    /// The largest share of one task in any parallel region of a table of over a million tiles.
    pub largest_task: f64,
    /// Tiles evaluated in sweeps.
    pub evaluations: u64,
}

/// The most threads that a job uses, however many are asked for. Threads far beyond the number of
/// processors spend their time looking for work to steal from each other.
pub fn most_threads() -> usize {
    4 * std::thread::available_parallelism().map_or(1, usize::from).max(2)
}

/// Runs `job` with a pool of threads: one for each processor, unless a number is given.
pub(crate) fn with_threads<R: Send>(
    threads: Option<usize>,
    job: impl FnOnce() -> Result<R, Error> + Send,
) -> Result<R, Error> {
    let threads = threads.map_or(0, |threads| threads.min(most_threads()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(std::io::Error::other).map_err(Error::resources("threads"))?.install(job)
}

/// Runs the parallel regions of a solve, and measures them.
#[derive(Default)]
pub(crate) struct Regions {
    /// The size of the table in hand.
    pub table_tiles: usize,
    /// Once this is requested, no task is started, and what the regions leave is of no use.
    pub stop: Stop,
    pub time_inside: Duration,
    pub largest_task: f64,
}

impl Regions {
    /// [`Regions::run`] for work on vectors, which must be inlined so that it compiles for them.
    pub fn run_vectorized<S: Simd, Task: Send, Scratch, R: Send>(
        &mut self,
        simd: S,
        tasks: Vec<(usize, Task)>,
        scratch: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, Task) -> R + Sync,
    ) -> Vec<R> {
        self.run(tasks, scratch, |scratch, task| {
            simd.vectorize(
                #[inline(always)]
                || work(scratch, task),
            )
        })
    }

    /// Does every task, each given with its size in tiles, and returns the results in order.
    ///
    /// Threads take tasks from one queue, so that they work on neighbouring tiles and share what
    /// is cached. Each makes its scratch space once.
    pub fn run<Task: Send, Scratch, R: Send>(
        &mut self,
        tasks: Vec<(usize, Task)>,
        scratch: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, Task) -> R + Sync,
    ) -> Vec<R> {
        let total: usize = tasks.iter().map(|task| task.0).sum();
        let largest = tasks.iter().map(|task| task.0).max().unwrap_or(0);
        let threads = rayon::current_num_threads().min(tasks.len());
        let queue = Mutex::new(tasks.into_iter().enumerate());
        let worker = || {
            let mut scratch = scratch();
            let next = || {
                self.stop
                    .check()
                    .ok()
                    .and_then(|()| queue.lock().unwrap_or_else(PoisonError::into_inner).next())
            };
            let done = std::iter::from_fn(next).map(|(at, task)| (at, work(&mut scratch, task.1)));
            done.collect::<Vec<_>>()
        };
        let mut results = if total < SMALL_REGION {
            worker()
        } else {
            let start = Instant::now();
            let results = (0..threads).into_par_iter().flat_map_iter(|_| worker()).collect();
            self.time_inside += start.elapsed();
            if self.table_tiles >= LARGE_TABLE {
                self.largest_task = self.largest_task.max(largest as f64 / total as f64);
            }
            results
        };
        results.sort_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }
}
