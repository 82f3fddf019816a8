//! A way into the engine for the workspace's benchmarks. Not part of the stable interface.

use std::sync::Arc;
use std::time::Instant;

use morris_board::Material;
use morris_db::Metric;
use morris_db::store::{Folder, LockedFolder};

use crate::engine::{self, Engine};
use crate::writer::{Job, Writer};
use crate::{Error, Timings, VectorPath};

/// An engine over a folder of finished tables.
pub struct Kernels(Box<dyn Engine>);

#[allow(clippy::missing_errors_doc, reason = "it is hidden")]
impl Kernels {
    /// An engine with room for any table of the folder's game.
    pub fn new(path: VectorPath, metric: Metric, folder: &Folder) -> Kernels {
        let largest = engine::largest_table(folder.rules(), folder.rules().tables().into_iter());
        Kernels(engine::new(path, metric, folder, largest, engine::Keep::Latest))
    }

    /// Evaluates every tile of a table over its moves that take nothing. For a moving table that is
    /// the work of a dense sweep.
    pub fn quiet_pass(&mut self, table: Material) -> Result<(), Error> {
        self.0.quiet_pass(table)
    }

    /// Counts, compresses and writes every table again, as a solve would. What the timings show
    /// beside reading is the time that a solve would take if solving took none.
    pub fn rewrite(&mut self, metrics: &[Metric], into: LockedFolder) -> Result<Timings, Error> {
        let (start, tables) = (Instant::now(), into.rules().tables());
        let mut writer = Writer::start(Arc::new(into))?;
        for table in tables {
            for image in self.0.encode(table, metrics, &mut |job| writer.submit(job))? {
                writer.submit(Job::Publish(image))?;
            }
        }
        writer.finish()?;
        Ok(self.0.timings(start.elapsed()))
    }
}
