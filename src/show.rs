//! Writing for people: results to stdout, messages to stderr, and boards and values in words.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use morris_board::{Outcome, Point, Position, Rules, Side, Value};
use morris_db::Mistake;

use crate::failure::{Cause, Failure, Result};

/// Writes a result and a line break. Unlike `println!`, it does not panic on a closed pipe.
pub fn print(text: impl Display) -> Result {
    writeln!(io::stdout().lock(), "{text}").map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::new(Cause::OutputClosed, error),
        _ => Failure::new(Cause::Other, format!("cannot write the output: {error}")),
    })
}

/// Writes a message. If even that fails, there is nowhere left to say so.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

pub fn has_colour() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    io::stdout().is_terminal()
        && !is_set("NO_COLOR")
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// A user's text without the control characters that would command a terminal.
pub fn tame(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        ..10 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ ..120 => format!("{seconds} s"),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

pub fn bytes(bytes: u64) -> indicatif::DecimalBytes {
    indicatif::DecimalBytes(bytes)
}

pub fn number(count: u64) -> indicatif::HumanCount {
    indicatif::HumanCount(count)
}

/// "Black to move loses in 26 plies".
pub fn verdict(position: &Position, value: Value, rules: Rules) -> String {
    let side = position.turn();
    let action = if position.pending_takes() > 0 { "take" } else { "move" };
    let distance = value.plies().map(|plies| format!(" in {plies}")).unwrap_or_default();
    match (position.ending(rules), value.outcome()) {
        (Some(Outcome::Draw), _) => "The board is full: the game is a draw".into(),
        (Some(_), _) if position.material().is_lost() => format!("{side} has lost: too few stones"),
        (Some(_), _) => format!("{side} has lost: no legal move"),
        (None, Outcome::Win) => format!("{side} to {action} wins{distance}"),
        (None, Outcome::Draw) => format!("{side} to {action} draws"),
        (None, Outcome::Loss) => format!("{side} to {action} loses{distance}"),
    }
}

pub fn mistake(mistake: Mistake) -> &'static str {
    match mistake {
        Mistake::GaveUpWin => "throws away the win",
        Mistake::GaveUpDraw => "throws away the draw",
    }
}

/// The board, with each side's stones in hand beside it.
pub fn board(position: &Position, rules: Rules) -> String {
    let spot = |point: Point| {
        let (file, rank) = point.coordinates();
        (2 * (6 - usize::from(rank)), 4 * usize::from(file))
    };
    let mut grid = [[' '; 25]; 13];
    for &[first, _, last] in rules.lines() {
        let (from, to) = (spot(first).min(spot(last)), spot(first).max(spot(last)));
        let steps = if from.0 == to.0 { to.1 - from.1 } else { to.0 - from.0 };
        let stroke = match (from.0 == to.0, from.1.cmp(&to.1)) {
            (true, _) => '-',
            (_, std::cmp::Ordering::Equal) => '|',
            (_, std::cmp::Ordering::Less) => '\\',
            (_, std::cmp::Ordering::Greater) => '/',
        };
        for step in 0..steps {
            let between = |from: usize, to: usize| (from * (steps - step) + to * step) / steps;
            grid[between(from.0, to.0)][between(from.1, to.1)] = stroke;
        }
    }
    let mark = |side| if side == Side::White { 'O' } else { '@' };
    for point in Point::all() {
        grid[spot(point).0][spot(point).1] = position.at(point).map_or('.', mark);
    }

    let mut lines: Vec<String> = (grid.iter().enumerate())
        .map(|(row, cells)| {
            let rank = if row % 2 == 0 { (7 - row / 2).to_string() } else { " ".into() };
            format!("{rank}  {}", String::from_iter(cells))
        })
        .collect();
    for (line, side) in lines.iter_mut().zip([Side::White, Side::Black]) {
        let (stones, hand) = (position.stones(side).len(), position.hand(side));
        *line += &format!("    {} {side}: {stones} on the board, {hand} in hand", mark(side));
    }
    lines.join("\n") + "\n   a   b   c   d   e   f   g"
}

/// Words within 80 columns, on indented lines.
pub fn wrapped(words: impl IntoIterator<Item = impl Display>) -> String {
    let mut lines = vec![String::from(" ")];
    for word in words.into_iter().map(|word| format!(" {word}")) {
        match lines.last_mut().filter(|line| line.len() + word.len() < 80) {
            Some(line) => *line += &word,
            None => lines.push(format!(" {word}")),
        }
    }
    lines.join("\n")
}
