use std::path::Path;

use morris_board::{Material, PerfectHash, Symmetry};
use morris_db::{Metric, Tablebase};

use crate::failure::{Failure, Result};
use crate::show;

/// Print random positions with their values, as CSV
///
/// Every symmetry class of the folder's tables is equally likely, and is shown in a random
/// orientation.
#[derive(clap::Args)]
pub struct Args {
    /// How many positions
    #[arg(value_name = "N")]
    count: u64,
    /// Draw from one table: 7-6, or 4-5-5-4 with the stones in hand
    #[arg(long, value_name = "M-O")]
    table: Option<Material>,
    /// The same seed and tables give the same positions
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Tablebase::open(folder)?;
        let mut materials = Vec::from_iter(tables.rules().tables());
        materials.retain(|&material| self.table.is_none_or(|table| table == material));
        let Some(&first) = materials.first() else {
            let table = self.table.map(|table| table.to_string()).unwrap_or_default();
            return Err(Failure::bad_input(format!("{} has no table {table}", tables.rules())));
        };
        materials.retain(|&material| {
            [Metric::Outcome, Metric::Distance].iter().any(|&metric| tables.has(material, metric))
        });
        let hashes: Vec<PerfectHash> = materials.into_iter().filter_map(PerfectHash::new).collect();
        let classes: u64 = hashes.iter().map(PerfectHash::classes).sum();
        if classes == 0 {
            tables.require(first, Metric::Outcome)?;
        }

        let (mut random, symmetries) =
            (fastrand::Rng::with_seed(self.seed), Vec::from_iter(Symmetry::all()));
        let has_limit = tables.rules().draw_after().is_some();
        show::print(if has_limit { "fen,outcome,plies,to_capture" } else { "fen,outcome,plies" })?;
        for _ in (0..self.count).take_while(|_| !show::is_closed()) {
            let mut index = random.u64(..classes);
            let position = hashes.iter().find_map(|hash| {
                let position = hash.position(index);
                index = index.saturating_sub(hash.classes());
                position
            });
            let position = position.expect("the index is below the sum of the tables' sizes");
            let position = position.transformed(symmetries[usize::from(random.u8(..16))]);
            let value = tables.evaluate(&position.into())?;
            let plies = value.plies.map(|plies| plies.0.to_string()).unwrap_or_default();
            let to_capture = value.to_capture.map(|plies| plies.0.to_string()).unwrap_or_default();
            let more = if has_limit { format!(",{to_capture}") } else { String::new() };
            show::print(format_args!("{position},{},{plies}{more}", value.outcome))?;
        }
        Ok(())
    }
}
