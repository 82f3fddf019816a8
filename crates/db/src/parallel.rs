//! The one parallel loop. Rayon's own are compiled anew for every closure, which costs seconds of
//! the build each, so only task numbers reach it here.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Calls `work` with every number below `tasks`, on the threads of the current pool.
fn for_each(tasks: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..tasks).into_par_iter().with_max_len(1).for_each(work);
}

/// The result for each item, in order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let Ok(results) = try_map(items, |item| Ok::<_, Infallible>(work(item)));
    results
}

/// [`map`] for work that can fail.
///
/// # Errors
/// The first item's error among those that were met. After a failure, no more work is started.
pub fn try_map<T: Sync, R: Send, E: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    // Enough pieces that a long one holds up little else.
    let size = items.len().div_ceil(64 * rayon::current_num_threads()).max(1);
    let pieces: Vec<_> = items.chunks(size).map(|_| Mutex::new(Ok(Vec::new()))).collect();
    let has_failed = AtomicBool::new(false);
    for_each(pieces.len(), &|piece| {
        let own = items[piece * size..].iter().take(size);
        let own = own.take_while(|_| !has_failed.load(Relaxed));
        let results: Result<Vec<R>, E> = own.map(&work).collect();
        has_failed.fetch_or(results.is_err(), Relaxed);
        *pieces[piece].lock().unwrap_or_else(PoisonError::into_inner) = results;
    });
    let mut all = Vec::with_capacity(items.len());
    for piece in pieces {
        all.append(&mut piece.into_inner().unwrap_or_else(PoisonError::into_inner)?);
    }
    Ok(all)
}

#[test]
fn results_keep_their_order_and_a_failure_is_not_lost() {
    for len in [0, 1, 129, 10_000] {
        let items: Vec<_> = (0..len).collect();
        assert_eq!(map(&items, |&item| item), items);
        let failed = try_map(&items, |&item| if item == len / 2 { Err(item) } else { Ok(()) });
        assert_eq!(failed.err(), (len > 0).then_some(len / 2));
    }
}
