//! The openings: every position after a few plies of legal play.

use std::cmp::Reverse;
use std::collections::HashSet;

use morris_board::{Move, Outcome, Position};
use morris_db::{Metric, Tablebase, parallel};
use serde_json::json;

use crate::table::{Cell, Table, grouped};
use crate::{Error, Listing};

/// All the positions of a ply are held at once, and each ply has several times as many as the one before.
pub const MOST_PLIES: usize = 7;
/// How many traps are shown for each number of plies.
const TRAPS: usize = 6;

struct Opening {
    /// The first in alphabetical order that lead to it.
    moves: Vec<Move>,
    position: Position,
}

struct Judged {
    opening: Opening,
    outcome: Outcome,
    losing_replies: usize,
    replies: usize,
}

impl Opening {
    /// `1. d2 f6 2. b2`.
    fn numbered(&self) -> String {
        let row = |(number, turns): (usize, &[Move])| format!("{number}. {}", list(turns));
        (1..).zip(self.moves.chunks(2)).map(row).collect::<Vec<_>>().join(" ")
    }
}

fn list(moves: &[Move]) -> String {
    moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// The openings that are one ply longer than some, but for those whose class has been `seen`.
fn longer<'a>(
    tables: &Tablebase,
    shorter: impl Iterator<Item = &'a Opening>,
    seen: &mut HashSet<Position>,
) -> Vec<Opening> {
    let rules = tables.rules();
    let mut longer = Vec::new();
    for Opening { moves, position } in shorter {
        let mut turns = position.moves(rules);
        turns.sort_by_cached_key(|turn| turn.alphabetical());
        for turn in turns {
            let position = position.after(rules, turn);
            if seen.insert(position.with_counter(0).canonical()) {
                longer.push(Opening { moves: [moves, &[turn][..]].concat(), position });
            }
        }
    }
    longer
}

fn judge(tables: &Tablebase, openings: Vec<Opening>) -> Result<Vec<Judged>, Error> {
    let verdicts = parallel::try_map(&openings, |Opening { position, .. }| {
        let replies = position.moves(tables.rules());
        let mut losing = 0;
        for (_, value) in tables.move_values(*position, replies.iter().copied(), Metric::Outcome) {
            losing += usize::from(value?.outcome() == Outcome::Loss);
        }
        Ok::<_, Error>((tables.outcome(position)?, losing, replies.len()))
    })?;
    let judged = |(opening, (outcome, losing_replies, replies))| Judged {
        opening,
        outcome,
        losing_replies,
        replies,
    };
    Ok(openings.into_iter().zip(verdicts).map(judged).collect())
}

fn totals(plies: usize, all: &[Judged]) -> Vec<Cell> {
    let count = |outcome| all.iter().filter(|judged| judged.outcome == outcome).count();
    let counts = [all.len(), count(Outcome::Win), count(Outcome::Draw), count(Outcome::Loss)];
    [plies].into_iter().chain(counts).map(|count| grouped(count as u64).into()).collect()
}

fn traps(plies: usize, all: &[Judged]) -> Vec<Vec<Cell>> {
    let mut traps: Vec<&Judged> =
        all.iter().filter(|own| own.outcome == Outcome::Draw && own.losing_replies > 0).collect();
    traps.sort_by_key(|judged| Reverse(judged.losing_replies));
    let row = |judged: &Judged| {
        let losing = format!("{} of {}", judged.losing_replies, judged.replies);
        vec![plies.into(), judged.opening.numbered().into(), losing.into()]
    };
    traps.into_iter().take(TRAPS).map(row).collect()
}

impl Listing {
    /// The positions after up to so many plies of legal play from the empty board, each with its
    /// outcome and its losing replies. Its tables have the totals and the best traps.
    ///
    /// # Errors
    /// If the plies are not from 1 to 7, or a table that they lead to is missing or damaged.
    pub fn of_openings(tables: &Tablebase, most_plies: usize) -> Result<Listing, Error> {
        if !(1..=MOST_PLIES).contains(&most_plies) {
            return Err(Error::TooManyPlies);
        }
        let meaning = "These are the positions that legal play from the empty board leads to. Symmetric and \
                       transposed ones count once, and outcomes are for the side to move.";
        let mut listing = Listing::new(tables, format!("{most_plies} plies"), meaning.into())?;
        listing.columns =
            ["plies", "moves", "outcome", "losing_replies", "replies"].map(String::from).into();
        let start = Opening { moves: Vec::new(), position: Position::start(tables.rules()) };
        let mut seen = HashSet::new();
        let mut judged = judge(tables, vec![start])?;
        let mut total_rows = Vec::new();
        let mut trap_rows = Vec::new();
        for plies in 1..=most_plies {
            judged =
                judge(tables, longer(tables, judged.iter().map(|own| &own.opening), &mut seen))?;
            total_rows.push(totals(plies, &judged));
            trap_rows.extend(traps(plies, &judged));
            for Judged { opening, outcome, losing_replies, replies } in &judged {
                listing.rows.push(vec![
                    json!(plies),
                    json!(list(&opening.moves)),
                    json!(outcome),
                    json!(losing_replies),
                    json!(replies),
                ]);
            }
        }
        let head = ["plies", "positions", "won", "drawn", "lost"];
        listing.show(Table::new("openings", "Openings, by plies played".into(), &head, total_rows));
        let title = "The drawn openings after which the most replies lose";
        listing.show(Table::new(
            "traps",
            title.into(),
            &["plies", "opening", "replies that lose"],
            trap_rows,
        ));
        Ok(listing)
    }
}
