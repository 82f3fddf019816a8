//! How a position looks without the tables. Guesses order searches and stand for fallible players,
//! so they decide how long an answer takes or which good move is played, and never a value.

use morris_board::{Material, Move, Outcome, Position, Rules, Side};

/// What a stone looks to be worth, where a slide is worth 1.
pub const STONE: i32 = 10;
/// What a finished game looks to be worth.
pub const WON: i32 = 30 * STONE;

/// What one side of a position can do.
pub struct Means {
    pub stones: i32,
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
    let (board, empty) = (rules.board(), position.empty(rules));
    let (own, hand) = (position.stones(side), position.hand(side));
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

/// How a position looks to the side to move after `depth` plies of alpha-beta search. A result
/// outside the window is only a bound.
pub fn sight(position: &Position, rules: Rules, depth: u8, [mut least, most]: [i32; 2]) -> i32 {
    let lost = -WON - i32::from(depth);
    if position.material().is_lost() {
        return lost;
    } else if depth == 0 {
        let [ours, theirs] = means(position, rules);
        let threats = if ours.threats > 0 {
            STONE * 4 / 5
        } else {
            -STONE / 2 * i32::from(theirs.threats > 1)
        };
        return STONE * (ours.stones - theirs.stones) + ours.slides - theirs.slides + threats;
    }
    let mut best = None;
    // Captures first, since they end most searches.
    for captures in [true, false] {
        position.for_each_move(rules, |turn| {
            if least < most && captures == turn.takes().next().is_some() {
                let score = -sight(&position.after(rules, turn), rules, depth - 1, [-most, -least]);
                (best, least) = (best.max(Some(score)), least.max(score));
            }
        });
    }
    best.unwrap_or_else(|| match position.ending(rules) {
        Some(Outcome::Draw) => 0,
        Some(Outcome::Win) => -lost,
        _ => lost,
    })
}
