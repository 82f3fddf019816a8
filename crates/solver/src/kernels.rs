//! Parts of a solve on their own, for benchmarks.

use std::sync::Arc;
use std::time::Instant;

use morris_board::Material;
use morris_db::{Folder, Metric};

use crate::engine::{self, Engine};
use crate::files::{Job, LockedFolder, Writer};
use crate::{Error, Timings, VectorPath};

/// An engine over a folder of finished tables, on which parts of a solve can be timed.
pub struct Kernels(Box<dyn Engine>);

impl Kernels {
    /// An engine with room for any table of the folder's game.
    pub fn new(path: VectorPath, metric: Metric, folder: &Folder) -> Kernels {
        let largest = engine::largest_table(folder.rules(), folder.rules().tables());
        Kernels(engine::new(path, metric, folder, largest))
    }

    /// Evaluates every tile of a table over its moves that take nothing. For a moving table that is
    /// the work of a dense sweep.
    ///
    /// # Errors
    /// If the table that those moves lead to cannot be read.
    pub fn quiet_pass(&mut self, table: Material) -> Result<(), Error> {
        self.0.quiet_pass(table)
    }

    /// Counts, compresses and writes every table again, as a solve would. What the timings show
    /// beside reading is the time that a solve would take if solving took none.
    ///
    /// # Errors
    /// If a table cannot be read or written.
    pub fn rewrite(&mut self, metrics: &[Metric], into: LockedFolder) -> Result<Timings, Error> {
        let start = Instant::now();
        let tables = into.rules().tables();
        let writer = Writer::start(Arc::new(into))?;
        for table in tables {
            for image in self.0.encode(table, metrics, &writer)? {
                writer.submit(Job::Publish(image))?;
            }
        }
        writer.finish()?;
        Ok(self.0.timings(start.elapsed()))
    }
}
