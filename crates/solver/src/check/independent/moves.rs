//! The rules: every move of every position of a slab, and the best of their values.
//!
//! In a slab the opponent's stones are the same throughout, so their captures are found once. The
//! mover's stones, and all that is said about them here, are sets of the slab's free points.

use std::borrow::Cow;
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
fn kinds(board: &Board, table: Material) -> Vec<bool> {
    let mut kinds = Vec::new();
    if table.mover + table.opponent == 8 * board.rules.rings {
        return kinds;
    }
    if table.mover_hand > 0 {
        kinds.push(true);
    }
    if table.mover > 0 && (table.mover_hand == 0 || board.rules.move_while_placing) {
        kinds.push(false);
    }
    kinds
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
    let mut successors = BTreeSet::new();
    for places in kinds(board, table) {
        let most = most_takes(board, table.mover + u8::from(places)).min(table.opponent);
        for takes in 0..=most {
            successors.extend(table_after(table, places, table.opponent - takes));
        }
    }
    successors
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
    let free = board::each(index.free(opponent));
    let set = |points| index.set(opponent, points);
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

/// By the value of the position that a move of a table leads to, the value of the move.
fn values_of_moves(
    board: &Board,
    metric: Metric,
    table: Material,
    restarts_counter: bool,
) -> Vec<Score> {
    let has_three = table.mover == 3 || table.opponent == 3;
    let limit = board.rules.draw_after_three.filter(|_| has_three).or(board.rules.draw_after);
    let count = |plies: u16| match (metric, limit) {
        (Metric::Outcome, _) => Some(0),
        (_, None) => Some(plies + 1),
        (_, Some(_)) if restarts_counter => Some(1),
        (_, Some(limit)) => (plies < limit.into()).then_some(plies + 1),
    };
    (0..=Score::win(0).0).map(|score| Score(score.max(1)).of_move_here(count)).collect()
}

/// The moves of one table.
pub struct Moves<'a> {
    board: &'a Board,
    metric: Metric,
    stored: &'a Slabs,
    /// The tables that they lead to.
    next: &'a BTreeMap<Material, Slabs>,
    /// [`values_of_moves`] for those that leave the counter running, and for the others.
    of_quiet_move: Vec<Score>,
    of_other_move: Vec<Score>,
}

impl<'a> Moves<'a> {
    pub fn new(
        board: &'a Board,
        metric: Metric,
        stored: &'a Slabs,
        next: &'a BTreeMap<Material, Slabs>,
    ) -> Moves<'a> {
        let of_quiet_move = values_of_moves(board, metric, stored.table, false);
        let of_other_move = values_of_moves(board, metric, stored.table, true);
        Moves { board, metric, stored, next, of_quiet_move, of_other_move }
    }

    /// The right value of each slot of the slab with these stones of the opponent.
    pub fn best_values<'s>(&self, opponent: u32, scratch: &'s mut Scratch) -> &'s [Score] {
        let table = self.stored.table;
        scratch.best.clear();
        scratch.best.resize(self.stored.sets.len(), Score::NONE);
        for places in kinds(self.board, table) {
            let most = most_takes(self.board, table.mover + u8::from(places));
            for takes in 0..=most {
                self.value_arrivals(
                    opponent,
                    places,
                    takes,
                    &mut scratch.after[usize::from(takes)],
                );
            }
            for moves in moves(self.board, table, opponent, places).chunks(64) {
                self.try_moves(moves, places, most, scratch);
            }
        }
        let without_a_move = self.without_a_move();
        for best in &mut scratch.best {
            if *best == Score::NONE {
                *best = without_a_move;
            }
        }
        &scratch.best
    }

    /// For each set that the mover's stones can form after a move, the value of arriving there and
    /// then taking so many stones in the best way.
    fn value_arrivals(&self, opponent: u32, places: bool, takes: u8, values: &mut Vec<Score>) {
        let table = self.stored.table;
        let free = self.stored.index.free(opponent);
        let quiet = table_after(table, places, table.opponent).expect("the opponent has not lost");
        let mut sets = Cow::from(&self.next[&quiet].sets);
        if takes > 0 {
            sets = self.with_a_mill(&sets, opponent).into();
        }
        values.resize(1 << free.count_ones(), Score::NONE);
        for &set in sets.iter() {
            values[set as usize] = Score::NONE;
        }
        for left in remains(self.board, opponent, takes) {
            let then = table_after(table, places, left.count_ones() as u8);
            let look_up = then.map(|then| self.next[&then].beside(left, free));
            let is_quiet = !places && left == opponent;
            let of_move = if is_quiet { &self.of_quiet_move } else { &self.of_other_move };
            for &set in sets.iter() {
                // Without a table, the opponent has too few stones, and has lost.
                let there = look_up.as_ref().map_or(Score::loss(0), |look_up| look_up(set));
                values[set as usize] = values[set as usize].max(of_move[usize::from(there.0)]);
            }
        }
    }

    /// Those of some sets that have a mill, since only they can take a stone.
    fn with_a_mill(&self, sets: &[u32], opponent: u32) -> Vec<u32> {
        let open = self.board.mills.iter().filter(|&&mill| mill & opponent == 0);
        let touching = Union::which(open.map(|&mill| self.stored.index.set(opponent, mill)));
        // A set has a mill if the points outside it do not touch every mill.
        sets.iter().copied().filter(|&set| touching.of(!set) != touching.of(ALL)).collect()
    }

    /// Improves each position's best value by up to 64 moves. A `u64` has a bit for each move.
    fn try_moves(&self, moves: &[Move], places: bool, most_takes: u8, scratch: &mut Scratch) {
        let starting_on = Union::which(moves.iter().map(|turn| turn.from));
        let ending_on = Union::which(moves.iter().map(|turn| turn.to));
        // A point is in up to three mills. Where a move has no such mill, it needs the impossible.
        let needing = [0, 1, 2].map(|at| {
            let rest_of_mill = |turn: &Move| turn.mills.get(at).map_or(ALL, |mill| mill ^ turn.to);
            Union::which(moves.iter().map(rest_of_mill))
        });
        let changes: [u32; 64] =
            std::array::from_fn(|at| moves.get(at).map_or(0, |turn| turn.from | turn.to));

        for (best, &set) in scratch.best.iter_mut().zip(&self.stored.sets) {
            let has_stone = if places { ending_on.of(ALL) } else { starting_on.of(set) };
            let legal = has_stone & !ending_on.of(set);
            // A move closes a mill if it needs none of the points outside the set.
            let [a, b, c] = [0, 1, 2].map(|at| legal & !needing[at].of(!set));
            let closing = a | b | c;
            let twice = if most_takes == 2 { a & b | a & c | b & c } else { 0 };
            let by_takes = [legal & !closing, closing & !twice, twice];
            for (mut turns, after) in by_takes.into_iter().zip(&scratch.after) {
                while turns != 0 {
                    let arrival = set ^ changes[turns.trailing_zeros() as usize];
                    *best = after[arrival as usize].max(*best);
                    turns &= turns - 1;
                }
            }
        }
    }

    /// The value of a position in which the game has ended.
    fn without_a_move(&self) -> Score {
        let rules = self.board.rules;
        let is_full = self.stored.table.mover + self.stored.table.opponent == 8 * rules.rings;
        match (is_full, rules.full_board, rules.blocked) {
            (true, FullBoard::Draws, _) | (false, _, Blocked::Draws) => Score::DRAW,
            // Such a win counts as one ply, since a winner's plies are odd.
            (true, FullBoard::Wins, _) => Score::win((self.metric != Metric::Outcome).into()),
            // Under a limit, a blockade counts only while one more ply is left.
            _ => Score::loss((self.metric == Metric::ToCapture).into()),
        }
    }
}
