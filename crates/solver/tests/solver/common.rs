use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use morris_board::{
    Blocked, DoubleMill, Material, Outcome, PerfectHash, Rules, Switches, Symmetry, TakeFromMill,
    Variant,
};
use morris_db::format::{TableFile, code};
use morris_db::{Counts, Metric, Tablebase};
use morris_solver::files::{Encoder, LockedFolder, TableImage};
use morris_solver::{Failure, Solve, SolveOptions, Verification, VerifyOptions};
use tempfile::TempDir;

pub fn stones(stones: u8) -> Rules {
    Rules::default().with_stones(stones).unwrap()
}

/// A named game with so many stones, and some of its switches changed.
pub fn changed(variant: Variant, stones: u8, change: impl FnOnce(&mut Switches)) -> Rules {
    let mut switches = variant.switches();
    switches.hands = [stones; 2];
    change(&mut switches);
    switches.try_into().unwrap()
}

/// Any rules on a board with so many rings.
pub fn random_rules(random: &mut fastrand::Rng, rings: u8, stones: u8) -> Rules {
    changed(Variant::Nine, stones, |own| {
        own.rings = rings;
        own.diagonals = rings == 3 && random.bool();
        own.move_while_placing = random.bool();
        own.fly_with_empty_hand = random.bool();
        own.flying = random.bool();
        own.fly_at = random.u8(3..=4);
        own.take_from_mill = *random.choice(TakeFromMill::ALL).unwrap();
        own.double_mill = *random.choice(DoubleMill::ALL).unwrap();
        own.blocked = *random.choice(Blocked::ALL).unwrap();
    })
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

/// What the independent check finds in the tables that `top` leads to, or else in all.
pub fn independent(folder: impl AsRef<Path>, top: Option<Material>) -> Vec<Failure> {
    let mut options = VerifyOptions::default();
    options.independent = true;
    options.up_to = top;
    let result = Verification::run(folder, &options, |_| ()).unwrap();
    assert!(result.independent.is_some_and(|done| done.trusted.is_empty() && done.classes > 0));
    result.failures
}

#[track_caller]
pub fn assert_none(failures: Vec<Failure>) {
    assert_eq!(failures.iter().map(Failure::to_string).collect::<Vec<_>>(), [""; 0]);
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

/// Rewrites a table with other codes, and with every checksum and count valid.
pub fn rewrite(folder: &Path, table: Material, metric: Metric, edit: impl FnOnce(&mut [u8])) {
    let rules = Tablebase::open(folder).unwrap().rules();
    let folder = LockedFolder::lock(folder, rules, false).unwrap();
    let read = |metric: Metric| {
        let file = TableFile::open(&folder, table, metric).unwrap();
        let mut packed = vec![0; metric.block_len()];
        let mut codes = Vec::new();
        for block in 0..file.blocks() {
            file.decode(block, &mut packed).unwrap();
            codes.extend((0..file.block_len(block)).map(|index| metric.code_at(&packed, index)));
        }
        (codes, file.summary().raw())
    };
    let (mut codes, mut raw) = read(metric);
    let before = codes.clone();
    let mut encoder = Encoder::new().unwrap();
    edit(&mut codes);
    if metric == Metric::Outcome {
        let hash = PerfectHash::under(table, rules).unwrap();
        for (index, (&old, &new)) in
            (0..).zip(before.iter().zip(&codes)).filter(|(_, (old, new))| old != new)
        {
            let position = hash.position(index).unwrap();
            let images: BTreeSet<_> =
                Symmetry::all().map(|symmetry| position.transformed(symmetry)).collect();
            *count_of(&mut raw, old) -= images.len() as u64;
            *count_of(&mut raw, new) += images.len() as u64;
        }
    }
    let run = match metric {
        Metric::ToCapture => encoder.encode_plies(&codes, &read(Metric::Outcome).0),
        _ => encoder.encode(metric, &codes),
    };
    folder.publish(&TableImage::new(table, metric, vec![run.unwrap()], raw, None)).unwrap();
}

fn count_of(counts: &mut Counts, outcome: u8) -> &mut u64 {
    match outcome {
        code::WIN => &mut counts.wins,
        code::LOSS => &mut counts.losses,
        _ => &mut counts.draws,
    }
}

/// Compares every table with its row of a reference file, and its longest win with its value.
pub fn assert_counts(tables: &Tablebase, reference: &str) {
    let row = |table| {
        let summary = tables.folder().summary(table).unwrap().unwrap();
        let stones =
            [table.mover, table.opponent, table.mover_hand, table.opponent_hand].map(u64::from);
        let counts = [summary.classes(), summary.raw()]
            .map(|counts| [counts.wins, counts.draws, counts.losses]);
        let longest = [Outcome::Win, Outcome::Loss]
            .map(|outcome| summary.longest(outcome).map_or(0, |p| p.0.into()));
        if let Some(position) = summary.longest_win() {
            let value = tables.value(&position).unwrap();
            assert_eq!(
                (value.outcome(), value.distance().map(|plies| plies.0.into())),
                (Outcome::Win, Some(longest[0]))
            );
        }
        assert!(summary.longest_win().is_some() || longest[0] <= 1);
        [&stones[..], counts.as_flattened(), &longest]
            .concat()
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(",")
    };
    let mut rows: Vec<String> = tables.rules().tables().into_iter().map(row).collect();
    let mut reference: Vec<&str> = reference.lines().skip(1).collect();
    rows.sort();
    reference.sort();
    assert_eq!(rows, reference);
}
