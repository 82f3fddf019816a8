use std::fmt;
use std::sync::Arc;

use morris_board::Material;

/// How far a long job has got.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The table in hand.
    pub table: Material,
    /// The work done, in units that take about equal time.
    pub done: u64,
    /// All the work, in the same units.
    pub total: u64,
}

impl Progress {
    /// A report from its parts.
    pub const fn new(table: Material, done: u64, total: u64) -> Progress {
        Progress { table, done, total }
    }
}

/// Whoever is told of a job's [`Progress`]. By default that is nobody.
#[derive(Clone, Default)]
pub struct Watcher(Option<Arc<dyn Fn(Progress) + Send + Sync>>);

impl Watcher {
    /// One that calls `report`, many times a second. A job with several parts starts each from 0.
    pub fn new(report: impl Fn(Progress) + Send + Sync + 'static) -> Watcher {
        Watcher(Some(Arc::new(report)))
    }

    /// Passes a report on.
    pub fn tell(&self, progress: Progress) {
        if let Some(report) = &self.0 {
            report(progress);
        }
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}
