//! The time to count, compress and write a folder's tables with no solving: what no solver that
//! makes these files can go below. Run with `cargo bench --bench floor -- FOLDER`.

use std::error::Error;

use morris_board::Material;
use morris_db::{Metric, Tablebase};
use morris_solver::files::LockedFolder;
use morris_solver::{Kernels, VectorPath};

fn main() -> Result<(), Box<dyn Error>> {
    let Some(folder) = std::env::args().skip(1).find(|argument| argument != "--bench") else {
        println!("Name a solved folder: cargo bench --bench floor -- FOLDER");
        return Ok(());
    };
    let tables = Tablebase::open(folder)?;
    let mut metrics = vec![Metric::Outcome];
    if tables.folder().has(Material::moving(3, 3), Metric::Distance) {
        metrics.push(Metric::Distance);
    }
    for count in 1..=metrics.len() {
        let metric = metrics[count - 1];
        let scratch = tempfile::tempdir()?;
        let into = LockedFolder::lock(scratch.path(), tables.rules(), false)?;
        let mut kernels = Kernels::new(VectorPath::default(), metric, tables.folder());
        let timings = kernels.rewrite(&metrics[..count], into)?;
        println!("{metric:?}: {:.1?}", timings.total - timings.reading);
    }
    Ok(())
}
