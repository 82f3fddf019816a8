#![allow(dead_code, reason = "each test file uses some of these")]

use std::collections::BTreeMap;
use std::path::Path;

use morris_board::Rules;
use morris_db::Metric;
use morris_solver::{Solve, SolveOptions};
use tempfile::TempDir;

pub fn stones(stones: u8) -> Rules {
    Rules::default().with_stones(stones).unwrap()
}

pub fn options(rules: Rules, metric: Metric) -> SolveOptions {
    let mut options = SolveOptions::new(rules);
    options.metric = metric;
    options
}

/// Returns the number of tables that had to be solved.
pub fn solve_into(folder: &Path, options: SolveOptions) -> usize {
    let solve = Solve::prepare(folder, options).unwrap();
    let tables = solve.needs().tables;
    solve.run(|_| ()).unwrap();
    tables
}

pub fn solved(options: SolveOptions) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    solve_into(folder.path(), options);
    folder
}

/// The bytes of each file whose name has this ending.
pub fn files(folder: &Path, ending: &str) -> BTreeMap<String, Vec<u8>> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let named = paths.map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), path));
    named
        .filter(|(name, _)| name.ends_with(ending))
        .map(|(name, path)| (name, std::fs::read(path).unwrap()))
        .collect()
}
