//! The one parallel loop. Rayon's own are compiled anew for every closure, which costs seconds of
//! the build each, so only task numbers reach it here.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Calls `work` with every number below `tasks`, on the threads of the current pool.
pub fn for_each(tasks: usize, work: &(dyn Fn(usize) + Sync)) {
    // Up to this many pieces, a long task never holds up those that would share its piece.
    let pieces = 64 * rayon::current_num_threads();
    (0..tasks).into_par_iter().with_max_len(tasks.div_ceil(pieces).max(1)).for_each(work);
}

/// The result for each item, in order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results = Vec::from_iter(items.iter().map(|_| Mutex::new(None)));
    for_each(items.len(), &|at| {
        let result = work(&items[at]);
        *results[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
    });
    results.into_iter().filter_map(|result| result.into_inner().ok()?).collect()
}

/// [`map`] for work that can fail. After a failure, no more of it is started.
pub fn try_map<T: Sync, R: Send, E: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let has_failed = AtomicBool::new(false);
    let results = map(items, |item| {
        let work = || work(item).inspect_err(|_| has_failed.store(true, Relaxed));
        (!has_failed.load(Relaxed)).then(work)
    });
    results.into_iter().flatten().collect()
}
