//! The plain solver beside the tile solver, each on one thread and with distances, on the moving
//! tables with up to nine stones in all. Run with `cargo bench --bench plain`.

use std::time::Instant;

use morris_board::{Material, Rules};
use morris_db::Metric;
use morris_solver::plain::PlainSolver;
use morris_solver::{Solve, SolveOptions};

/// These two need all the others.
const TOPS: [Material; 2] = [Material::moving(5, 4), Material::moving(6, 3)];

fn main() {
    let rules = Rules::default();
    let folder = tempfile::tempdir().unwrap();
    let start = Instant::now();
    for top in TOPS {
        let mut options = SolveOptions::new(rules);
        options.metric = Metric::Distance;
        options.up_to = Some(top);
        options.threads = Some(1);
        Solve::prepare(&folder, options).unwrap().run(|_| ()).unwrap();
    }
    let tiles = start.elapsed();
    println!("tile solver, files included: {tiles:.2?}");

    let start = Instant::now();
    let mut solver = PlainSolver::new(rules);
    for top in TOPS {
        solver.table(top);
    }
    let plain = start.elapsed();
    println!(
        "plain solver, in memory:     {plain:.2?} ({:.0} times as long)",
        plain.div_duration_f64(tiles)
    );
}
