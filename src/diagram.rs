//! The board as text.

use std::cmp::Ordering;

use morris_board::{Plies, Point, Position, Rules, Side};

use crate::points;

/// The board, with each side's stones in hand beside it.
pub fn board(position: &Position, rules: Rules) -> String {
    let mut grid = [[' '; 25]; 13];
    for [first, last] in rules.lines() {
        draw_line(&mut grid, spot(first).min(spot(last)), spot(first).max(spot(last)));
    }
    for point in rules.points().iter() {
        draw_point(&mut grid, point, position.at(point));
    }

    let numbers = points::shown();
    let mut lines = Vec::new();
    for (row, cells) in grid.iter().enumerate() {
        let has_rank = row % 2 == 0 && numbers.is_none();
        let rank = if has_rank { (7 - row / 2).to_string() } else { " ".into() };
        lines.push(format!("{rank}  {}", cells.iter().collect::<String>()));
    }
    for (line, side) in lines.iter_mut().zip(Side::BOTH) {
        let stones = position.stones(side).len();
        let hand = position.hand(side);
        *line += &format!("    {} {side}: {stones} on the board, {hand} in hand", mark(side));
    }
    let Some(numbers) = numbers else {
        return lines.join("\n") + "\n   a   b   c   d   e   f   g";
    };
    // A stone hides the number of its point, so those are listed.
    for (line, side) in lines[3..].iter_mut().zip(Side::BOTH) {
        let mut hidden: Vec<u8> =
            position.stones(side).iter().map(|point| numbers.of(point)).collect();
        hidden.sort();
        *line += &format!("    {}", mark(side));
        line.extend(hidden.iter().map(|number| format!(" {number}")));
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// A point's row and column in the grid.
fn spot(point: Point) -> (usize, usize) {
    let (file, rank) = point.coordinates();
    (2 * (6 - usize::from(rank)), 4 * usize::from(file))
}

const fn mark(side: Side) -> char {
    match side {
        Side::White => 'O',
        Side::Black => '@',
    }
}

/// Draws from one spot to another that is below it, or on its right.
fn draw_line(grid: &mut [[char; 25]], (top, from): (usize, usize), (bottom, to): (usize, usize)) {
    let steps = if top == bottom { to - from } else { bottom - top };
    let stroke = match from.cmp(&to) {
        _ if top == bottom => '-',
        Ordering::Equal => '|',
        Ordering::Less => '\\',
        Ordering::Greater => '/',
    };
    for step in 0..steps {
        let between = |start: usize, end: usize| (start * (steps - step) + end * step) / steps;
        grid[between(top, bottom)][between(from, to)] = stroke;
    }
}

fn draw_point(grid: &mut [[char; 25]], point: Point, stone: Option<Side>) {
    let (row, column) = spot(point);
    let label = match (stone, points::shown()) {
        (Some(side), _) => mark(side).to_string(),
        (None, Some(numbers)) => numbers.of(point).to_string(),
        (None, None) => ".".into(),
    };
    let start = column.min(grid[row].len() - label.len());
    for (cell, letter) in grid[row][start..].iter_mut().zip(label.chars()) {
        *cell = letter;
    }
}

/// "12 of 100 plies without a capture", while there is a limit and the counter runs.
pub fn counter(position: &Position, rules: Rules) -> Option<String> {
    let counter = position.counter();
    let limit = Plies(position.material().limit(rules)?.into());
    (counter > 0 && !position.is_out_of_plies(rules))
        .then(|| format!("{counter} of {limit} without a capture"))
}
