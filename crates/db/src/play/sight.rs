//! How a position looks to a fallible player, who searches a few plies and has no tables.

use morris_board::guess::means;
use morris_board::{Outcome, Position, Rules};

/// What a stone looks to be worth, where a slide is worth 1.
pub const STONE: i32 = 10;
/// What a finished game looks to be worth.
const WON: i32 = 30 * STONE;
/// More than any position looks to be worth.
pub const BEYOND: i32 = 2 * WON;

/// How a position looks to the side to move after `depth` plies of alpha-beta search. A result
/// that is not between `least` and `most` is only a bound.
pub fn sight(position: &Position, rules: Rules, depth: u8, mut least: i32, most: i32) -> i32 {
    let lost = -WON - i32::from(depth);
    if position.material().is_lost() {
        return lost;
    }
    if depth == 0 {
        return at_a_glance(position, rules);
    }
    let mut best = None;
    // Captures first, since they end most searches.
    for captures in [true, false] {
        position.for_each_move(rules, |turn| {
            if least < most && captures == turn.takes().next().is_some() {
                let score = -sight(&position.after(rules, turn), rules, depth - 1, -most, -least);
                best = best.max(Some(score));
                least = least.max(score);
            }
        });
    }
    best.unwrap_or_else(|| match position.ending(rules) {
        Some(Outcome::Draw) => 0,
        Some(Outcome::Win) => -lost,
        _ => lost,
    })
}

#[inline]
fn at_a_glance(position: &Position, rules: Rules) -> i32 {
    let [ours, theirs] = means(position, rules);
    let threats = match (ours.threats, theirs.threats) {
        (1.., _) => STONE * 4 / 5,
        (_, 2..) => -STONE / 2,
        _ => 0,
    };
    STONE * (ours.stones - theirs.stones) + ours.slides - theirs.slides + threats
}
