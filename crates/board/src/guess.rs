//! How a position looks without any tables. A guess orders a search, or stands for a fallible
//! player. So it decides how long an answer takes or which good move is played, and never a value.

use crate::{Material, Move, Outcome, Position, Rules, Side};

/// What one side of a position can do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Means {
    /// Its stones, on the board and in hand.
    pub stones: i32,
    /// The pairs of one of its stones and an empty neighbour.
    pub slides: i32,
    /// The points on which its next move could close a mill.
    pub threats: i32,
}

/// The means of the side to move, and of the other.
#[inline(always)]
pub fn means(position: &Position, rules: Rules) -> [Means; 2] {
    [means_of(position, rules, position.turn()), means_of(position, rules, position.turn().other())]
}

#[inline(always)]
fn means_of(position: &Position, rules: Rules, side: Side) -> Means {
    let board = rules.board();
    let empty = position.empty(rules);
    let own = position.stones(side);
    let hand = position.hand(side);
    let stones = own.len() + hand;
    let lines @ [a, b, c, d] = board.thirds(own, own);
    let goes_anywhere = hand > 0 || Material::moving(stones, 0).flies(rules);
    let threats = if goes_anywhere { a | b | c | d } else { board.fed_from(lines, own) };
    // Two sets to a word, which halves the counting.
    let [a, b, c, d] = board.slides(own).map(|to| u64::from((to & empty).bits()));
    Means {
        stones: stones.into(),
        slides: ((a << 32 | b).count_ones() + (c << 32 | d).count_ones()) as i32,
        threats: (threats & empty).len().into(),
    }
}

/// A position's moves, the likeliest to be good first.
pub fn promising_moves(position: &Position, rules: Rules) -> Vec<Move> {
    let mut moves = position.moves(rules);
    moves.sort_by_cached_key(|&turn| -promise(&position.after(rules, turn), rules));
    moves
}

/// How good a position looks for the side that has just moved, for ordering a search.
#[inline(always)]
pub fn promise(position: &Position, rules: Rules) -> i32 {
    let [theirs, ours] = means(position, rules);
    // A capture counts most, then leaving no mill to close, then two threats at once.
    -100 * theirs.stones - 60 * theirs.threats.min(1) - 10 * theirs.threats
        + [0, 10, 60][ours.threats.min(2) as usize]
        + 4 * (ours.slides - theirs.slides)
}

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
