//! What is pasted into the page, or comes in its address.

use morris_board::{Dialect, Move, Position, Record, RecordFault, RecordReader, Rules};
use morris_db::words;
use serde::Serialize;

use crate::outline::Outline;
use crate::start::{self, Address};
use crate::{Problem, view};

#[derive(Serialize)]
pub struct Read {
    /// The game, up to any fault.
    outline: Outline,
    /// A last move that still lacks its capture.
    begun: Option<Move>,
    /// How many moves lead to the position to show, if not all.
    at: Option<usize>,
    games: usize,
    fault: Option<String>,
    /// Whether the fault is only that the game names other rules.
    waivable: bool,
}

/// A position, an address or the first game of a text, as far as it can be read.
pub fn read(text: &str, dialect: Dialect) -> Result<Read, Problem> {
    let Pasted { mut record, games, fault, at } = match Address::of(text) {
        Some(address) => read_address(&address, dialect)?,
        None => read_games(text, dialect)?,
    };
    check_start(&record.game.start(), dialect.rules)?;
    let begun = record.game.begun_turn();
    let waivable = record.error.as_ref().is_some_and(|error| error.fault.is_waivable());
    record.keep_sound_part();
    Ok(Read { outline: Outline::of(&record), begun, at, games, fault, waivable })
}

/// The first game of a text, and the fields of [`Read`] that only the text can tell.
struct Pasted {
    record: Record,
    games: usize,
    fault: Option<String>,
    at: Option<usize>,
}

fn read_address(address: &Address, dialect: Dialect) -> Result<Pasted, Problem> {
    let damaged = |_| Problem::input("the address is damaged: its position cannot be read");
    let mut game = address.start(dialect).map_err(damaged)?;
    let at = address.at();
    let played = game.play_list(&address.field("moves").unwrap_or_default());
    let fault = match (played, game.turns().len()) {
        (Err(_), 0) => Some("The address is damaged: its first move cannot be played.".into()),
        (Err(_), whole) => Some(format!("The address is damaged after its move {whole}.")),
        _ if at.is_err() => {
            Some("The address is damaged: it does not say which move to show.".into())
        }
        _ => None,
    };
    Ok(Pasted { record: Record::new(game), games: 1, fault, at: at.ok().flatten() })
}

fn read_games(text: &str, dialect: Dialect) -> Result<Pasted, Problem> {
    let (record, games) = first_game(text, dialect)?;
    let mut sentences: Vec<String> =
        words::other_rules(&record.fitting_rules).into_iter().collect();
    if let Some(error) = record.faults().last() {
        sentences.push(if error.fault.is_about_rules() {
            format!("On {error}: the tables are for {}.", dialect.rules)
        } else {
            format!("There is a fault on {error}.")
        });
    }
    let fault = (!sentences.is_empty()).then(|| sentences.join(" "));
    Ok(Pasted { record, games, fault, at: None })
}

/// Refuses a position that no game has.
fn check_start(start: &Position, rules: Rules) -> Result<(), Problem> {
    if let Some(reason) = view::impossibility(start, rules) {
        return Err(Problem::input(format!("no game has this position: {reason}")));
    }
    let takes = start.pending_takes();
    if takes > 0 && (start.moves(rules).is_empty() || takes > rules.most_takes()) {
        return Err(Problem::input("no game has this position: there is no such capture to make"));
    }
    Ok(())
}

/// The first game of a text, and the number of games.
fn first_game(text: &str, dialect: Dialect) -> Result<(Record, usize), Problem> {
    let mut records = RecordReader::new(dialect).read_text(text);
    let first = records.next();
    let games = 1 + records.count();
    let is_bare = |record: &Record| record.game.turns_begun().len() == 0 && record.tags.is_empty();
    let lacks_a_start = |record: &Record| {
        record.error.as_ref().is_some_and(|error| matches!(error.fault, RecordFault::Start(_)))
    };
    let is_one_line = text.trim().lines().count() == 1;
    // A position over several lines is not in the grammar of games.
    match start::game(dialect, Some(text), None) {
        Ok(game) if first.iter().all(is_bare) => Ok((Record::new(game), 1)),
        Err(problem) if is_one_line && first.iter().any(lacks_a_start) => Err(problem),
        _ => {
            let neither = || Problem::input("that is neither a position nor a game");
            Ok((first.ok_or_else(neither)?, games))
        }
    }
}
