//! `find` and `sample`, which ask the same query.

use std::ops::RangeInclusive;
use std::path::Path;

use clap::ValueEnum;
use morris_board::{Material, Outcome};
use morris_db::{Query, Tablebase};

use crate::export::ExportOptions;
use crate::failure::{Failure, Result};
use crate::progress::Meter;
use crate::{hints, show};

/// Enough for the largest table of distances, which the moves of a whole table lead into.
const CACHE: u64 = 768 << 20;

/// Print every position with some properties, or count them
///
/// One position stands for each symmetry class, in the order of the tables.
#[derive(clap::Args)]
pub struct Find {
    /// Print their number alone
    #[arg(long, conflicts_with_all = ["best_moves", "format", "out"])]
    count: bool,
    /// Stop after so many
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    #[command(flatten)]
    export: ExportOptions,
    #[command(flatten)]
    filters: Filters,
}

/// Print random positions with their values
///
/// Every symmetry class that passes the filters is equally likely, and is shown in a random
/// orientation, with either colour to move where the hands allow it.
#[derive(clap::Args)]
pub struct Sample {
    /// How many positions
    #[arg(value_name = "N")]
    count: u64,
    /// The same seed and tables give the same positions
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    export: ExportOptions,
    #[command(flatten)]
    filters: Filters,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
struct Filters {
    /// One table: 7-6, or 4-5-5-4 with the stones in hand
    #[arg(long, value_name = "M-O")]
    table: Option<Material>,
    /// The tables without stones in hand, or those with
    #[arg(long, value_enum)]
    phase: Option<Phase>,
    /// For the side to move
    #[arg(long, value_enum)]
    outcome: Option<OutcomeArg>,
    /// The distance, both ends included: 5..9, 100.., ..3 or 7. Under a limit, to the next capture
    #[arg(long, value_name = "A..B", value_parser = plies)]
    plies: Option<RangeInclusive<u16>>,
    /// The side to move has lost for want of a move
    #[arg(long)]
    blocked: bool,
    /// Both sides have a move, and each does better if the other must make one
    #[arg(long)]
    zugzwang: bool,
    /// Of two or more moves, just one keeps the outcome
    #[arg(long)]
    only_move: bool,
    /// Legal play leads to it; needs `solve --reachable`
    #[arg(long)]
    reachable: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Phase {
    Moving,
    Placing,
}

#[derive(Clone, Copy, ValueEnum)]
enum OutcomeArg {
    Win,
    Draw,
    Loss,
}

fn plies(text: &str) -> std::result::Result<RangeInclusive<u16>, &'static str> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    match end(low, 0).zip(end(high.trim_start_matches('='), u16::MAX)) {
        Some((low, high)) if low <= high && !text.is_empty() => Ok(low..=high),
        _ => Err("expected plies from low to high, such as 5..9, 100.., ..3 or 7"),
    }
}

impl Filters {
    /// The tables and the query. Says which tables it will have to pass over.
    fn open(self, folder: &Path, export: &ExportOptions) -> Result<(Tablebase, Query)> {
        // Without moves to follow, the tables are read in order, and no block is wanted twice.
        let follows_moves = export.best_moves || self.only_move || self.zugzwang;
        let most = morris_solver::free_memory().map_or(CACHE, |free| CACHE.min(free / 8));
        let cache = if follows_moves { most } else { most.min(16 << 20) };
        let (tables, mut query) = (Tablebase::open_with_cache(folder, cache)?, Query::default());
        if let Some(table) = self.table.filter(|table| !tables.rules().tables().contains(table)) {
            return Err(Failure::bad_input(format!("{} has no table {table}", tables.rules())));
        }
        query.table = self.table;
        query.moving = self.phase.map(|phase| phase == Phase::Moving);
        query.outcome = self
            .outcome
            .map(|outcome| [Outcome::Win, Outcome::Draw, Outcome::Loss][outcome as usize]);
        query.plies = self.plies;
        (query.blocked, query.zugzwang) = (self.blocked, self.zugzwang);
        (query.only_move, query.reachable) = (self.only_move, self.reachable);
        query.best_moves = export.best_moves;
        let missing = query.missing(&tables).len();
        if missing > 0 && self.table.is_none() {
            show::note(format_args!(
                "{missing} tables are missing, and are left out: {}.",
                hints::builds(&tables)
            ));
        }
        Ok((tables, query))
    }
}

impl Find {
    pub fn run(self, folder: &Path) -> Result {
        let (tables, query) = self.filters.open(folder, &self.export)?;
        let limit = self.limit.unwrap_or(u64::MAX);
        if self.count {
            let meter = Meter::spinner_saying("counting");
            let count = tables.count(&query)?.min(limit);
            drop(meter);
            return show::print(count);
        }
        self.export.write(&tables, &query, limit, |visit| Ok(tables.find(&query, visit)?))
    }
}

impl Sample {
    pub fn run(self, folder: &Path) -> Result {
        let (tables, query) = self.filters.open(folder, &self.export)?;
        let mut has_any = self.count == 0;
        self.export.write(&tables, &query, self.count, |visit| {
            tables.sample(&query, self.count, self.seed, |found| {
                has_any = true;
                visit(found)
            })?;
            let none = Failure::bad_input("no position passes the filters").hint("leave one out");
            if has_any { Ok(()) } else { Err(none) }
        })
    }
}
