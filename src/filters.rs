//! The filters that choose positions, for `find`, `sample` and practice.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use morris_board::{Material, Outcome, Rules};
use morris_db::Query;

use crate::failure::Result;
use crate::hints;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Filters")]
pub struct Filters {
    /// A table: 7-6, or 4-5-5-4 with the stones in hand. It may be repeated
    #[arg(long, value_name = "M-O", value_delimiter = ',')]
    pub table: Vec<Material>,
    /// The tables without stones in hand, or those with
    #[arg(long, value_enum)]
    phase: Option<Phase>,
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
    pub zugzwang: bool,
    /// Of two or more moves, just one keeps the outcome
    #[arg(long)]
    pub only_move: bool,
    /// Legal play leads to it; needs `solve --reachable`
    #[arg(long)]
    reachable: bool,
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

fn plies(text: &str) -> std::result::Result<RangeInclusive<u16>, &'static str> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    match end(low, 0).zip(end(high.trim_start_matches('='), u16::MAX)) {
        Some((low, high)) if low <= high && !text.is_empty() => Ok(low..=high),
        _ => Err("expected plies from low to high, such as 5..9, 100.., ..3 or 7"),
    }
}

impl Filters {
    pub fn query(&self, rules: Rules) -> Result<Query> {
        if let Some(table) = self.table.iter().find(|table| !rules.tables().contains(table)) {
            return Err(hints::no_table(*table, rules));
        }
        let mut query = Query::default();
        let outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss];
        query.tables = self.table.clone();
        query.moving = self.phase.map(|phase| phase == Phase::Moving);
        query.outcomes = self.outcome.iter().map(|&outcome| outcomes[outcome as usize]).collect();
        query.plies = self.plies.clone();
        query.blocked = self.blocked;
        query.zugzwang = self.zugzwang;
        query.only_move = self.only_move;
        query.reachable = self.reachable;
        Ok(query)
    }
}
