//! Choosing the positions of puzzles and drills, the easy ones first.

use std::ops::ControlFlow;

use fastrand::Rng;
use morris_board::{Outcome, Position};
use morris_db::{Found, Puzzle, Query, Tablebase};

use crate::failure::{Failure, Result};
use crate::progress::Meter;

/// The least distance of each puzzle of a set.
const DISTANCES: [usize; 10] = [1, 3, 4, 5, 7, 9, 11, 14, 18, 24];
/// The positions that are looked at for a set of puzzles that pass some filters.
const PUZZLE_CHOICES: u64 = 600;
/// The positions that are looked at for one drill.
const DRILL_CHOICES: u64 = 200;
/// The least plies of the first win to convert. Each that is won makes the next half as long again.
const FIRST_PLIES: u16 = 3;

fn sample(tables: &Tablebase, query: &Query, count: u64, random: &mut Rng) -> Result<Vec<Found>> {
    let _meter = Meter::spinner_saying("looking for positions");
    let mut positions = Vec::new();
    tables.sample(query, count, random.u64(..), |found| {
        positions.push(found);
        ControlFlow::Continue(())
    })?;
    Ok(positions)
}

/// A set of puzzles by rising depth: from games, or else from the positions that pass some filters.
pub fn puzzles(
    tables: &Tablebase,
    filters: Option<&Query>,
    random: &mut Rng,
) -> Result<Vec<Puzzle>> {
    let mut choices = Vec::new();
    if let Some(query) = filters {
        for found in sample(tables, query, PUZZLE_CHOICES, random)? {
            choices.extend(Puzzle::at(tables, found.position)?);
        }
    }
    let mut set: Vec<Puzzle> = Vec::new();
    let _meter = Meter::spinner_saying("playing games out");
    for least in DISTANCES {
        let is_new = |new: &Puzzle| {
            set.iter().all(|old| old.position.canonical() != new.position.canonical())
        };
        let next = match filters {
            None => Puzzle::find(tables, random.u64(..), least)?.filter(is_new),
            Some(_) => choices
                .iter()
                .filter(|new| is_new(new))
                .min_by_key(|new| new.distance.abs_diff(least))
                .cloned(),
        };
        set.extend(next);
    }
    set.sort_by_key(|puzzle| puzzle.distance);
    let hint = if filters.is_some() {
        "leave a filter out, or add --only-move"
    } else {
        "try another --seed, or a larger game"
    };
    let none = Failure::bad_input(format!("no puzzle was found in {}", tables.rules())).hint(hint);
    if set.is_empty() { Err(none) } else { Ok(set) }
}

/// A win to convert, or for every third drill a draw to hold, as far as the filters have them.
pub fn drill(
    tables: &Tablebase,
    filters: &Query,
    number: usize,
    passed: usize,
    random: &mut Rng,
) -> Result<Position> {
    let mut goals = vec![Outcome::Win, Outcome::Draw];
    goals.rotate_left(usize::from(number.is_multiple_of(3)));
    goals.retain(|goal| filters.outcomes.is_empty() || filters.outcomes.contains(goal));
    for &goal in &goals {
        let mut query = filters.clone();
        query.outcomes = vec![goal];
        let chosen = match goal {
            Outcome::Win => win(tables, &query, passed, random)?,
            _ => draw(tables, &query, passed, random)?,
        };
        if let Some(position) = chosen {
            return Ok(position);
        }
    }
    let cause = match (&goals[..], &filters.tables[..]) {
        ([], _) => "a lost position has nothing to practise".into(),
        ([Outcome::Win], [table]) => format!("no position of {table} that passes the filters is won by the side with {} stones", table.mover),
        _ => "no position that passes the filters has a win to convert, or a draw that could be thrown away".to_owned(),
    };
    Err(Failure::bad_input(cause).hint("leave a filter out, or choose another table"))
}

/// A win of about the length that is due.
fn win(
    tables: &Tablebase,
    query: &Query,
    passed: usize,
    random: &mut Rng,
) -> Result<Option<Position>> {
    let least = (0..passed).fold(FIRST_PLIES, |plies, _| (plies + plies / 2 + 1).min(200));
    let mut near = query.clone();
    near.plies = query.plies.clone().or(Some(least..=least + least / 2));
    let mut choices = sample(tables, &near, DRILL_CHOICES, random)?;
    if choices.is_empty() {
        choices = sample(tables, query, DRILL_CHOICES, random)?;
    }
    let miss = |found: &Found| found.value.distance().map_or(0, |plies| plies.0).abs_diff(least);
    Ok(choices.into_iter().min_by_key(miss).map(|found| found.position))
}

/// A draw that some moves throw away: a fifth of them at first, and more with each drill passed.
fn draw(
    tables: &Tablebase,
    query: &Query,
    passed: usize,
    random: &mut Rng,
) -> Result<Option<Position>> {
    let mut choices = Vec::new();
    for Found { position, .. } in sample(tables, query, DRILL_CHOICES, random)? {
        let answer = tables.answer(&position)?;
        let all = answer.moves.len();
        let losing = answer.moves.len() - answer.sound_moves().count();
        if losing > 0 {
            choices.push(((100 * losing / all).abs_diff(20 + 10 * passed), position));
        }
    }
    Ok(choices.into_iter().min().map(|(_, position)| position))
}
