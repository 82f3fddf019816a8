//! The board as text.

use morris_board::{Plies, Point, Position, Rules, Side};

use crate::points;

/// The board, with each side's stones in hand beside it.
pub fn board(position: &Position, rules: Rules) -> String {
    let spot = |point: Point| {
        let (file, rank) = point.coordinates();
        (2 * (6 - usize::from(rank)), 4 * usize::from(file))
    };
    let mut grid = [[' '; 25]; 13];
    for [first, last] in rules.lines() {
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
    for point in rules.points().iter() {
        let (row, column) = spot(point);
        let label = match position.at(point) {
            Some(side) => mark(side).to_string(),
            None if let Some(numbers) = points::shown() => numbers.of(point).to_string(),
            None => ".".into(),
        };
        let start = column.min(grid[row].len() - label.len());
        grid[row][start..].iter_mut().zip(label.chars()).for_each(|(cell, mark)| *cell = mark);
    }

    let mut lines: Vec<String> = (grid.iter().enumerate())
        .map(|(row, cells)| {
            let rank = if row % 2 == 0 && points::shown().is_none() {
                (7 - row / 2).to_string()
            } else {
                " ".into()
            };
            format!("{rank}  {}", String::from_iter(cells))
        })
        .collect();
    for (line, side) in lines.iter_mut().zip(Side::BOTH) {
        let (stones, hand) = (position.stones(side).len(), position.hand(side));
        *line += &format!("    {} {side}: {stones} on the board, {hand} in hand", mark(side));
    }
    if let Some(counting) = points::shown() {
        for (line, side) in lines[3..].iter_mut().zip(Side::BOTH) {
            let mut numbers =
                Vec::from_iter(position.stones(side).iter().map(|point| counting.of(point)));
            numbers.sort();
            *line += &format!("    {}", mark(side));
            line.extend(numbers.iter().map(|number| format!(" {number}")));
        }
        return Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n");
    }
    lines.join("\n") + "\n   a   b   c   d   e   f   g"
}

/// "12 of 100 plies without a capture", while there is a limit and the counter runs.
pub fn counter(position: &Position, rules: Rules) -> Option<String> {
    let (counter, limit) = (position.counter(), Plies(position.material().limit(rules)?.into()));
    (counter > 0 && !position.is_out_of_plies(rules))
        .then(|| format!("{counter} of {limit} without a capture"))
}
