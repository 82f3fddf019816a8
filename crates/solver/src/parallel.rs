//! Parallel regions, and the timer that shows how far they can be shared.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use morris_db::{Stop, parallel};

use crate::Error;

/// A region with less work than this, in tiles, is not worth waking other threads for.
const SMALL_REGION: usize = 1 << 9;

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
    /// The time of all threads together.
    pub work: Duration,
    /// The time on any number of cores: what is serial, and the longest task of each region.
    pub critical_path: Duration,
    /// Tiles evaluated in sweeps.
    pub evaluations: u64,
}

impl Timings {
    /// How many times faster than one core so many should be, by Brent's bound: the critical path,
    /// and an equal share of the other work. This model leaves out the bandwidth of memory and disk.
    pub fn speed_up(&self, cores: u32) -> f64 {
        let shared = self.work.saturating_sub(self.critical_path) / cores.max(1);
        self.work.div_duration_f64(self.critical_path + shared)
    }
}

/// The most threads that a job uses, however many are asked for. Threads far beyond the number of
/// processors spend their time looking for work to steal from each other.
pub fn most_threads() -> usize {
    4 * std::thread::available_parallelism().map_or(1, usize::from).max(2)
}

/// The bytes that the threads of a job take for their stacks and their scratch space.
pub(crate) fn memory_of_threads(threads: Option<usize>) -> u64 {
    let processors = std::thread::available_parallelism().map_or(1, usize::from);
    threads.unwrap_or(processors).min(most_threads()) as u64 * (4 << 20)
}

/// Runs `job` with a pool of threads: one for each processor, unless a number is given.
pub(crate) fn with_threads<R: Send>(
    threads: Option<usize>,
    job: impl FnOnce() -> Result<R, Error> + Send,
) -> Result<R, Error> {
    let mut job = Some(job);
    let mut result = None;
    in_pool(threads, &mut || result = job.take().map(|job| job()))?;
    result.expect("the pool runs its job")
}

fn in_pool(threads: Option<usize>, job: &mut (dyn FnMut() + Send)) -> Result<(), Error> {
    crate::room::spare_address_space();
    let threads = threads.map_or(0, |threads| threads.min(most_threads()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(std::io::Error::other).map_err(Error::resources("threads"))?.install(job);
    Ok(())
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs the parallel *regions* of a solve, and measures them. A region is a list of tasks that share
/// nothing that is written, and the next starts only when it has ended.
#[derive(Default)]
pub(crate) struct Regions {
    /// Once this is requested, no task is started, and what the regions leave is of no use.
    pub stop: Stop,
    /// By the clock.
    time: Duration,
    /// In all threads together.
    work: Duration,
    /// In the longest task of each region.
    longest: Duration,
}

impl Regions {
    /// Does every task, and returns the results in order. Together they cover so many `tiles`.
    ///
    /// Threads take tasks from one queue, so that they work on neighbouring tiles and share what
    /// is cached. Each makes its scratch space once.
    pub fn run<Task: Send, Scratch, R: Send>(
        &mut self,
        tiles: usize,
        tasks: Vec<Task>,
        scratch: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, Task) -> R + Sync,
    ) -> Vec<R> {
        // Each has its task at first, and then its result.
        let slots: Vec<_> = tasks.into_iter().map(|task| Mutex::new((Some(task), None))).collect();
        self.share(slots.len(), tiles, &|queue| {
            let mut scratch = scratch();
            for at in queue {
                let (task, result) = &mut *locked(&slots[at]);
                *result = task.take().map(|task| work(&mut scratch, task));
            }
        });
        slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
    }

    /// [`Regions::run`] for work that needs no scratch space.
    pub fn each<Task: Send, R: Send>(
        &mut self,
        tiles: usize,
        tasks: Vec<Task>,
        work: impl Fn(Task) -> R + Sync,
    ) -> Vec<R> {
        self.run(tiles, tasks, || (), |(), task| work(task))
    }

    /// Runs `worker` on as many threads as the tasks are worth. It gets the numbers of its tasks.
    fn share(
        &mut self,
        tasks: usize,
        tiles: usize,
        worker: &(dyn Fn(&mut dyn Iterator<Item = usize>) + Sync),
    ) {
        let start = Instant::now();
        let taken = AtomicUsize::new(0);
        let next = || {
            let at = taken.fetch_add(1, Relaxed);
            (at < tasks && self.stop.check().is_ok()).then_some(at)
        };
        if tiles < SMALL_REGION {
            return worker(&mut std::iter::from_fn(next));
        }
        let threads = vec![(); rayon::current_num_threads().min(tasks)];
        let times = parallel::map(&threads, |()| {
            let start = Instant::now();
            let mut last = start;
            let mut longest = Duration::ZERO;
            worker(&mut std::iter::from_fn(|| {
                let began = std::mem::replace(&mut last, Instant::now());
                longest = longest.max(last - began);
                next()
            }));
            (start.elapsed(), longest)
        });
        self.time += start.elapsed();
        self.work += times.iter().map(|&(work, _)| work).sum();
        self.longest += times.iter().map(|&(_, longest)| longest).max().unwrap_or_default();
    }

    /// The timings of a solve that has taken `total`, given those of its phases.
    pub fn timings(&self, total: Duration, phases: Timings) -> Timings {
        let serial = total.saturating_sub(self.time);
        let work = serial + self.work;
        let critical_path = serial + self.longest;
        Timings { total, serial, work, critical_path, ..phases }
    }
}
