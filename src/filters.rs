//! The filters that choose positions, for `find`, `sample`, `report` and practice.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use morris_board::{Material, Outcome, Rules};
use morris_db::{Condition, Pattern, Query, Split, Term};

use crate::failure::{Failure, Result};
use crate::hints;

/// The most terms that positions are grouped by.
const MOST_TERMS: usize = 2;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Filters")]
pub struct Filters {
    /// A table: 7-6, or 4-5-5-4 with the stones in hand. It may be repeated
    #[arg(long, value_name = "M-O", value_delimiter = ',')]
    pub table: Vec<Material>,
    /// The tables without stones in hand, or those with
    #[arg(long, value_enum)]
    phase: Option<Phase>,
    #[command(flatten)]
    within: WithinTables,
}

/// The filters that choose among the positions of a table.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Filters")]
pub struct WithinTables {
    /// For the side to move. It may be repeated
    #[arg(long, value_enum, value_delimiter = ',')]
    outcome: Vec<OutcomeArg>,
    /// The distance, both ends included: 5..9, 100.., ..3 or 7. Under a limit, to the next capture
    #[arg(long, value_name = "A..B", value_parser = plies)]
    plies: Option<RangeInclusive<u16>>,
    /// The side to move has no move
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
    /// A term has these numbers, as in "mills>=1" or "opponent-slides=0..3". It may be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<Condition>,
    /// Some orientation has these stones, as in "mover b4 d6 opponent d7 empty g7"
    #[arg(long)]
    pattern: Option<String>,
    /// Its class is among a fixed 80, 10 or 10% of all, whatever the seed
    #[arg(long, value_enum)]
    split: Option<SplitArg>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Phase {
    Moving,
    Placing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum OutcomeArg {
    Win,
    Draw,
    Loss,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SplitArg {
    Train,
    Validation,
    Test,
}

fn plies(text: &str) -> std::result::Result<RangeInclusive<u16>, &'static str> {
    Condition::range(text).ok_or("expected plies from low to high, such as 5..9, 100.., ..3 or 7")
}

impl Filters {
    pub fn query(&self, rules: Rules) -> Result<Query> {
        self.within.query(rules, &self.table, self.phase.map(|phase| phase == Phase::Moving))
    }
}

impl WithinTables {
    /// The query for some tables, or else for the `moving` or the placing phase, or for both.
    pub fn query(&self, rules: Rules, tables: &[Material], moving: Option<bool>) -> Result<Query> {
        if let Some(table) = tables.iter().find(|table| !rules.tables().contains(table)) {
            return Err(hints::no_table(*table, rules));
        }
        let mut query = Query::default();
        let outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss];
        query.tables = tables.into();
        query.moving = moving;
        query.outcomes = self.outcome.iter().map(|&outcome| outcomes[outcome as usize]).collect();
        query.plies = self.plies.clone();
        query.blocked = self.blocked;
        query.zugzwang = self.zugzwang;
        query.only_move = self.only_move;
        query.reachable = self.reachable;
        query.conditions = self.conditions.clone();
        let pattern = self.pattern.as_deref().map(|text| Pattern::parse(text, rules));
        query.pattern = pattern.transpose().map_err(Failure::bad_input)?;
        query.split =
            self.split.map(|split| [Split::Train, Split::Validation, Split::Test][split as usize]);
        Ok(query)
    }
}

/// Refuses more terms than a table has sides, and the same one twice.
pub fn check_terms(by: &[Term]) -> Result {
    if by.len() > MOST_TERMS || by.windows(2).any(|two| two[0] == two[1]) {
        return Err(Failure::bad_input("--by takes one term, or two different ones")
            .hint("use --where for any others"));
    }
    Ok(())
}
