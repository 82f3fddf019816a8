//! `find` and `sample`, which ask the same query.

use std::path::Path;

use clap::ValueEnum;
use morris_db::{Counts, Query, Tablebase, Term, Weight};

use super::open_for_queries;

use crate::export::ExportOptions;
use crate::failure::{Failure, Result};
use crate::filters::{Filters, check_terms};
use crate::progress::Meter;
use crate::{hints, show};

/// Print every position with some properties, or count them
///
/// One position stands for each symmetry class, in the order of the tables.
#[derive(clap::Args)]
pub struct Find {
    /// Print their number alone
    #[arg(long, conflicts_with_all = ["best_moves", "all_moves", "format", "out"])]
    count: bool,
    /// Count them by one term or two, as CSV: table, mills, opponent-slides and so on
    #[arg(
        long,
        value_name = "TERM",
        value_delimiter = ',',
        requires = "count",
        conflicts_with = "limit"
    )]
    by: Vec<Term>,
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
    /// Draw them from games that start on the empty board
    #[arg(long)]
    from_games: bool,
    /// In those games, the chance that a move is any legal one, and need not keep the outcome
    #[arg(long, value_name = "P", requires = "from_games", default_value_t = Query::USUAL_ERROR_RATE, value_parser = chance)]
    error_rate: f64,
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

fn chance(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|chance| (0.0..=1.0).contains(chance))
        .ok_or("expected a number from 0 to 1, such as 0.1")
}

/// The query for what is to be exported.
fn query(tables: &Tablebase, filters: &Filters, export: &ExportOptions) -> Result<Query> {
    let mut query = filters.query(tables.rules())?;
    query.best_moves = export.best_moves;
    query.all_moves = export.all_moves;
    query.all_best_moves = export.lists_best_moves();
    query.tie_seed = export.seed;
    Ok(query)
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

pub fn uncountable(tables: &Tablebase, query: &Query, error: &morris_db::Error) -> Failure {
    let failure = Failure::from(error);
    match query.missing(tables).len() {
        0 | 1 => failure,
        missing => {
            Failure { message: format!("the count lacks {missing} tables: {error}"), ..failure }
                .hint(format!("{}, and --table or --phase leaves them out", hints::builds(tables)))
        }
    }
}

fn count(tables: &Tablebase, mut query: Query, by: &[Term], limit: u64) -> Result {
    check_terms(by)?;
    let meter = Meter::watching(&mut query);
    let groups = query
        .group(tables, by, Weight::Class)
        .map_err(|error| uncountable(tables, &query, &error))?;
    drop(meter);
    if by.is_empty() {
        return show::print(groups.into_values().map(Counts::total).sum::<u64>().min(limit));
    }
    let head: String = by.iter().map(|term| format!("{term},")).collect();
    show::print(format_args!("{head}count"))?;
    for (numbers, counts) in groups {
        let cells: String =
            by.iter().zip(numbers).map(|(term, number)| term.text_of(number) + ",").collect();
        show::print(format_args!("{cells}{}", counts.total()))?;
    }
    Ok(())
}

impl Find {
    pub fn run(self, folder: &Path) -> Result {
        let tables = open_for_queries(folder)?;
        let query = query(&tables, &self.filters, &self.export)?;
        let limit = self.limit.unwrap_or(u64::MAX);
        if self.count {
            return count(&tables, query, &self.by, limit);
        }
        tell_of_missing(&tables, &query);
        self.export.write(&tables, query, limit, |query, visit| Ok(tables.find(query, visit)?))
    }
}

impl Sample {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Tablebase::open(folder)?;
        let mut query = query(&tables, &self.filters, &self.export)?;
        query.balances_tables = self.balance.contains(&Balance::Table);
        query.balances_outcomes = self.balance.contains(&Balance::Outcome);
        query.from_games = self.from_games.then_some(self.error_rate);
        if self.from_games && query.balances_tables {
            return Err(Failure::bad_input(
                "games come to few of the tables, so those cannot have equal shares",
            )
            .hint("use --table, or --balance outcome"));
        }
        self.export.check_room(&tables, &query, self.count)?;
        tell_of_missing(&tables, &query);
        let mut has_any = self.count == 0;
        self.export.write(&tables, query, self.count, |query, visit| {
            tables.sample(query, self.count, self.export.seed, |found| {
                has_any = true;
                visit(found)
            })?;
            let none = Failure::bad_input("no position passes the filters").hint("leave one out");
            if has_any { Ok(()) } else { Err(none) }
        })
    }
}
