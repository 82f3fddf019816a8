//! Many positions at once, as arrays of integers.

use morris_board::{Material, Move, Outcome, Plies, Point, Position, Rules};

use super::{Found, Query};
use crate::values::{Cursor, key};
use crate::{Error, Metric, Stop, Tablebase, parallel};

/// The positions that one task looks up.
const TASK: usize = 1 << 12;

/// One of the arrays that hold found positions, all seen by the side to move: its name, and each
/// position's entry.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is named for the type of its integers")]
pub enum Column {
    U32(&'static str, fn(&Found) -> u32),
    U8(&'static str, fn(&Found) -> u8),
    I8(&'static str, fn(&Found) -> i8),
    I16(&'static str, fn(&Found) -> i16),
}

fn point(point: Option<Point>) -> i8 {
    point.map_or(-1, |point| point.index() as i8)
}

fn plies(plies: Option<Plies>) -> i16 {
    plies.map_or(-1, |plies| plies.0 as i16)
}

const POSITIONS: [Column; 6] = [
    Column::U32("mover", |found| found.position.stones(found.position.turn()).bits()),
    Column::U32("opponent", |found| found.position.stones(found.position.turn().other()).bits()),
    Column::U8("mover_hand", |found| found.position.material().mover_hand),
    Column::U8("opponent_hand", |found| found.position.material().opponent_hand),
    Column::I8("outcome", |found| found.value.outcome().cmp(&Outcome::Draw) as i8),
    Column::I16("plies", |found| plies(found.value.plies())),
];
const TO_CAPTURE: Column = Column::I16("to_capture", |found| plies(found.value.to_capture()));
const BEST_MOVES: [Column; 4] = [
    Column::I8("best_from", |found| point(found.best_move.and_then(Move::from))),
    Column::I8("best_to", |found| point(found.best_move.and_then(Move::to))),
    Column::I8("best_take", |found| point(found.best_move.and_then(|turn| turn.takes().next()))),
    Column::I8("best_take2", |found| point(found.best_move.and_then(|turn| turn.takes().nth(1)))),
];

impl Query {
    /// The arrays that hold what the query finds under some rules.
    pub fn columns(&self, rules: Rules) -> Vec<Column> {
        let to_capture = rules.draw_after().map(|_| TO_CAPTURE);
        let best_moves = BEST_MOVES.into_iter().filter(|_| self.best_moves);
        POSITIONS.into_iter().chain(to_capture).chain(best_moves).collect()
    }
}

/// Where a position's outcome is.
struct Address {
    table: Material,
    /// Its class, if the table holds it as it is.
    index: Option<u64>,
}

impl Address {
    fn of(tables: &Tablebase, position: &Position) -> Address {
        let is_plain = position.pending_takes() == 0 && position.counter() == 0;
        let table = tables.blocks.table_of(position).ok().filter(|_| is_plain);
        Address { table: position.material(), index: table.map(|table| table.index(position)) }
    }

    fn sort_key(&self) -> u64 {
        key(self.table, self.index.unwrap_or(0))
    }
}

impl Tablebase {
    /// The outcome of each position. They are looked up in the order of their tables and blocks,
    /// on all cores, so that a block is decoded once for all that it holds.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`], for any of them.
    pub fn outcomes(&self, positions: &[Position], stop: &Stop) -> Result<Vec<Outcome>, Error> {
        let addresses = parallel::map(positions, |position| Address::of(self, position));
        let mut order: Vec<usize> = (0..positions.len()).collect();
        order.sort_by_cached_key(|&at| addresses[at].sort_key());
        let by_table = order.chunk_by(|&a, &b| addresses[a].table == addresses[b].table);
        let tasks: Vec<&[usize]> = by_table.flat_map(|own| own.chunks(TASK)).collect();
        let found = parallel::try_map::<_, Vec<Outcome>, Error>(&tasks, |task| {
            stop.check()?;
            let mut stored = Cursor::walking(self, addresses[task[0]].table, Metric::Outcome).ok();
            let outcome = |&at: &usize| match stored.as_mut().zip(addresses[at].index) {
                Some((stored, index)) => Ok(stored.value(index)?.outcome()),
                None => self.outcome(&positions[at]),
            };
            task.iter().map(outcome).collect()
        })?;
        let mut outcomes = vec![Outcome::Draw; positions.len()];
        for (outcome, &at) in found.into_iter().flatten().zip(&order) {
            outcomes[at] = outcome;
        }
        Ok(outcomes)
    }
}
