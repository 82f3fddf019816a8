//! How soon one position can follow another, if no stone is placed or taken.

use morris_board::{Position, Rules, Stones};

/// A lower bound on the plies from one position to another that has the same numbers of stones.
pub fn fewest_plies(from: &Position, to: &Position, rules: Rules) -> u16 {
    let mover = from.turn();
    let opponent = mover.other();
    let material = from.material();
    let ours = fewest_moves(from.stones(mover), to.stones(mover), material.flies(rules), rules);
    let they_fly = material.swapped().flies(rules);
    let theirs = fewest_moves(from.stones(opponent), to.stones(opponent), they_fly, rules);
    if to.turn() == mover {
        2 * ours.max(theirs)
    } else {
        2 * ours.saturating_sub(1).max(theirs) + 1
    }
}

/// A lower bound on the moves that turn one side's stones into others.
fn fewest_moves(from: Stones, to: Stones, flies: bool, rules: Rules) -> u16 {
    let left = from - to;
    let entered = to - from;
    if flies {
        return left.len().into();
    }
    slides_to_nearest(left, entered, rules).max(slides_to_nearest(entered, left, rules))
}

/// The slides that take each stone to the nearest goal, on an empty board.
fn slides_to_nearest(mut stones: Stones, mut goals: Stones, rules: Rules) -> u16 {
    let mut slides = 0;
    while !stones.is_empty() {
        slides += u16::from(stones.len());
        goals = goals | rules.board().next_to(goals);
        stones = stones - goals;
    }
    slides
}
