//! The rules: every move of every position of a slab, and the best of their values.
//!
//! In a slab the opponent's stones are the same throughout, so their captures are found once. The
//! mover's stones, and all that is said about them here, are sets of the slab's free points.

use std::collections::{BTreeMap, BTreeSet};

use morris_board::{Blocked, DoubleMill, FullBoard, Material, TakeFromMill};
use morris_db::Metric;

use super::board::{self, ALL, Board, Union};
use super::score::Score;
use super::slabs::{Index, Slabs};

/// A move, before any capture. A placement comes from no point.
struct Move {
    from: u32,
    to: u32,
    /// The open mills through `to` that `from` is not in. The move closes those that it fills.
    mills: Vec<u32>,
}

/// Room for one thread.
#[derive(Default)]
pub struct Scratch {
    /// By the number of stones to take, and then by the mover's set after a move, that move's value.
    after: [Vec<Score>; 3],
    best: Vec<Score>,
}

/// The kinds of move that a table has: `true` for placing, and `false` for moving a stone.
fn kinds(board: &Board, table: Material) -> impl Iterator<Item = bool> {
    let moves = table.mover > 0 && (table.mover_hand == 0 || board.rules.move_while_placing);
    let has_room = table.mover + table.opponent < 8 * board.rules.rings;
    [(true, table.mover_hand > 0), (false, moves)]
        .into_iter()
        .filter(move |kind| kind.1 && has_room)
        .map(|kind| kind.0)
}

/// The most stones that a move can take. A mill needs three stones, and two mills five.
fn most_takes(board: &Board, stones: u8) -> u8 {
    u8::from(stones >= 3) + u8::from(stones >= 5 && board.rules.double_mill == DoubleMill::Two)
}

/// The table after a move that leaves the opponent `left` stones on the board, if the game goes on.
fn table_after(table: Material, places: bool, left: u8) -> Option<Material> {
    (left + table.opponent_hand >= 3).then_some(Material {
        mover: left,
        opponent: table.mover + u8::from(places),
        mover_hand: table.opponent_hand,
        opponent_hand: table.mover_hand - u8::from(places),
    })
}

/// The tables that a table's moves lead to.
pub fn successors(board: &Board, table: Material) -> BTreeSet<Material> {
    let of_kind = |places| {
        let takes = 0..=most_takes(board, table.mover + u8::from(places)).min(table.opponent);
        takes.filter_map(move |takes| table_after(table, places, table.opponent - takes))
    };
    kinds(board, table).flat_map(of_kind).collect()
}

/// All that can be left of some stones when so many are taken, one after the other.
fn remains(board: &Board, stones: u32, takes: u8) -> BTreeSet<u32> {
    let loose = stones & !board.in_mills(stones);
    let victims = match board.rules.take_from_mill {
        TakeFromMill::Always => stones,
        TakeFromMill::Never => loose,
        _ if loose == 0 => stones,
        _ => loose,
    };
    if takes == 0 || victims == 0 {
        return [stones].into();
    }
    board::each(victims).flat_map(|victim| remains(board, stones ^ victim, takes - 1)).collect()
}

/// The moves of one kind that some position of the slab has.
fn moves(board: &Board, table: Material, opponent: u32, places: bool) -> Vec<Move> {
    let index = Index::of(board.rules.rings);
    let (free, set) = (board::each(index.free(opponent)), |points| index.set(opponent, points));
    let flies = board.rules.flying
        && table.mover + table.mover_hand <= board.rules.fly_at
        && (table.mover_hand == 0 || !board.rules.fly_with_empty_hand);
    let mut moves = Vec::new();
    for to in free.clone() {
        let sources = free
            .clone()
            .filter(|&from| from != to && (flies || board.edges.contains(&(from | to))));
        for from in if places { vec![0] } else { sources.collect() } {
            let mills =
                board.mills.iter().filter(|&&mill| mill & to != 0 && mill & (opponent | from) == 0);
            moves.push(Move {
                from: set(from),
                to: set(to),
                mills: mills.map(|&mill| set(mill)).collect(),
            });
        }
    }
    moves
}

/// By the value of the position that a move leads to, the value of the move: first for one that
/// leaves the counter running, and then for one that restarts it.
pub fn values_of_moves(board: &Board, metric: Metric, table: Material) -> [Vec<Score>; 2] {
    let has_three = table.mover == 3 || table.opponent == 3;
    let limit = board.rules.draw_after_three.filter(|_| has_three).or(board.rules.draw_after);
    [false, true].map(|restarts| {
        let count = |plies: u16| match (metric, limit) {
            (Metric::Outcome, _) => Some(0),
            (_, None) => Some(plies + 1),
            (_, Some(_)) if restarts => Some(1),
            (_, Some(limit)) => (plies < limit.into()).then_some(plies + 1),
        };
        (0..=Score::win(0).0).map(|score| Score(score.max(1)).of_move_here(count)).collect()
    })
}

/// The right value of each slot of the slab with these stones of the opponent.
pub fn recompute<'a>(
    board: &Board,
    metric: Metric,
    of_move: &[Vec<Score>; 2],
    stored: &Slabs,
    opponent: u32,
    next: &BTreeMap<Material, Slabs>,
    Scratch { after, best }: &'a mut Scratch,
) -> &'a [Score] {
    let (table, free) = (stored.table, stored.index.free(opponent));
    best.clear();
    best.resize(stored.sets.len(), Score::NONE);
    for places in kinds(board, table) {
        let stones = table.mover + u8::from(places);
        let (moves, most) = (moves(board, table, opponent, places), most_takes(board, stones));

        // First the value of arriving at each set, with the best captures if there are any to make.
        let quiet = table_after(table, places, table.opponent).expect("the opponent has not lost");
        let (arrivals, mut with_mill) = (&next[&quiet].sets, Vec::new());
        let open = board.mills.iter().filter(|&&mill| mill & opponent == 0);
        let lacking = Union::which(open.map(|&mill| stored.index.set(opponent, mill)));
        with_mill.extend(arrivals.iter().filter(|&&set| lacking.of(!set) != lacking.of(ALL)));
        for takes in 0..=most {
            let (values, sets) =
                (&mut after[usize::from(takes)], if takes == 0 { arrivals } else { &with_mill });
            values.resize(1 << free.count_ones(), Score::NONE);
            sets.iter().for_each(|&set| values[set as usize] = Score::NONE);
            for left in remains(board, opponent, takes) {
                let then = table_after(table, places, left.count_ones() as u8);
                let look_up = then.map(|then| next[&then].beside(left, free));
                let of_move = &of_move[usize::from(places || left != opponent)];
                for &set in sets {
                    let there = look_up.as_ref().map_or(Score::loss(0), |look_up| look_up(set));
                    values[set as usize] = values[set as usize].max(of_move[usize::from(there.0)]);
                }
            }
        }

        // Then each position's moves, with a bit for each of up to 64 at a time.
        for moves in moves.chunks(64) {
            let starting_on = Union::which(moves.iter().map(|turn| turn.from));
            let ending_on = Union::which(moves.iter().map(|turn| turn.to));
            // A point is in up to three mills. Where a move has no such mill, it needs the impossible.
            let needing = [0, 1, 2].map(|at| {
                Union::which(
                    moves.iter().map(|turn| turn.mills.get(at).map_or(ALL, |mill| mill ^ turn.to)),
                )
            });
            let changes: [u32; 64] =
                std::array::from_fn(|at| moves.get(at).map_or(0, |turn| turn.from | turn.to));
            for (best, &set) in best.iter_mut().zip(&stored.sets) {
                let has_stone = if places { ending_on.of(ALL) } else { starting_on.of(set) };
                let legal = has_stone & !ending_on.of(set);
                let [a, b, c] = [0, 1, 2].map(|at| legal & !needing[at].of(!set));
                let (closing, twice) =
                    (a | b | c, if most == 2 { a & b | a & c | b & c } else { 0 });
                for (mut turns, after) in
                    [legal & !closing, closing & !twice, twice].into_iter().zip(&*after)
                {
                    while turns != 0 {
                        *best = after[(set ^ changes[turns.trailing_zeros() as usize]) as usize]
                            .max(*best);
                        turns &= turns - 1;
                    }
                }
            }
        }
    }

    let is_full = table.mover + table.opponent == 8 * board.rules.rings;
    let without_a_move = match (is_full, board.rules.full_board, board.rules.blocked) {
        (true, FullBoard::Draws, _) | (false, _, Blocked::Draws) => Score::DRAW,
        // Such a win counts as one ply, since a winner's plies are odd.
        (true, FullBoard::Wins, _) => Score::win((metric != Metric::Outcome).into()),
        // Under a limit, a blockade counts only while one more ply is left.
        _ => Score::loss((metric == Metric::ToCapture).into()),
    };
    best.iter_mut().filter(|best| **best == Score::NONE).for_each(|best| *best = without_a_move);
    best
}
