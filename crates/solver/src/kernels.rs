//! A way into the engine for the workspace's benchmarks. Not part of the stable interface.

use morris_board::Material;
use morris_db::Metric;
use morris_db::store::Folder;

use crate::engine::{self, Engine};
use crate::{Error, VectorPath};

/// An engine over a folder of finished tables.
pub struct Kernels(Box<dyn Engine>);

#[allow(clippy::missing_errors_doc, reason = "it is hidden")]
impl Kernels {
    /// An engine with room for any table of the folder's game.
    pub fn new(path: VectorPath, metric: Metric, folder: &Folder) -> Kernels {
        let largest = engine::largest_table(folder.rules(), folder.rules().tables().into_iter());
        Kernels(engine::new(path, metric, folder, largest))
    }

    /// Evaluates every tile of a table over its moves that take nothing. For a moving table that is
    /// the work of a dense sweep.
    pub fn quiet_pass(&mut self, table: Material) -> Result<(), Error> {
        self.0.quiet_pass(table)
    }
}
