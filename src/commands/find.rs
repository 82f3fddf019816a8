//! `find` and `sample`, which ask the same query.

use std::path::Path;

use clap::ValueEnum;
use morris_db::{Query, Tablebase};

use crate::export::ExportOptions;
use crate::failure::{Failure, Result};
use crate::filters::Filters;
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
    /// Equal shares for each table, each outcome, or with table,outcome each pair of them
    #[arg(long, value_enum, value_delimiter = ',', value_name = "BY")]
    balance: Vec<Balance>,
    #[command(flatten)]
    export: ExportOptions,
    #[command(flatten)]
    filters: Filters,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Balance {
    Table,
    Outcome,
}

/// The tables, and the query for what is to be exported.
fn open(folder: &Path, filters: &Filters, export: &ExportOptions) -> Result<(Tablebase, Query)> {
    // Without moves to follow, the tables are read in order, and no block is wanted twice.
    let follows_moves = export.best_moves || filters.only_move || filters.zugzwang;
    let most = morris_solver::free_memory().map_or(CACHE, |free| CACHE.min(free / 8));
    let tables =
        Tablebase::open_with_cache(folder, if follows_moves { most } else { most.min(16 << 20) })?;
    let mut query = filters.query(tables.rules())?;
    query.best_moves = export.best_moves;
    query.all_best_moves = export.lists_best_moves();
    query.tie_seed = export.seed;
    Ok((tables, query))
}

/// Names the tables that a query will pass over. One that it names itself is an error instead.
fn tell_of_missing(tables: &Tablebase, query: &Query) {
    let missing = query.missing(tables);
    if !missing.is_empty() && query.tables.is_empty() {
        show::note(format_args!(
            "These {} tables are missing, and are left out; {}:
{}",
            missing.len(),
            hints::builds(tables),
            show::wrapped(&missing)
        ));
    }
}

fn uncountable(tables: &Tablebase, query: &Query, error: &morris_db::Error) -> Failure {
    let failure = Failure::from(error);
    match query.missing(tables).len() {
        0 | 1 => failure,
        missing => {
            Failure { message: format!("the count lacks {missing} tables: {error}"), ..failure }
                .hint(format!("{}, and --table or --phase leaves them out", hints::builds(tables)))
        }
    }
}

impl Find {
    pub fn run(self, folder: &Path) -> Result {
        let (tables, query) = open(folder, &self.filters, &self.export)?;
        let limit = self.limit.unwrap_or(u64::MAX);
        if self.count {
            let meter = Meter::spinner_saying("counting");
            let count =
                tables.count(&query).map_err(|error| uncountable(&tables, &query, &error))?;
            drop(meter);
            return show::print(count.min(limit));
        }
        tell_of_missing(&tables, &query);
        self.export.write(&tables, &query, limit, |visit| Ok(tables.find(&query, visit)?))
    }
}

impl Sample {
    pub fn run(self, folder: &Path) -> Result {
        let (tables, mut query) = open(folder, &self.filters, &self.export)?;
        query.balances_tables = self.balance.contains(&Balance::Table);
        query.balances_outcomes = self.balance.contains(&Balance::Outcome);
        self.export.check_room(&tables, &query, self.count)?;
        tell_of_missing(&tables, &query);
        let mut has_any = self.count == 0;
        self.export.write(&tables, &query, self.count, |visit| {
            tables.sample(&query, self.count, self.export.seed, |found| {
                has_any = true;
                visit(found)
            })?;
            let none = Failure::bad_input("no position passes the filters").hint("leave one out");
            if has_any { Ok(()) } else { Err(none) }
        })
    }
}
