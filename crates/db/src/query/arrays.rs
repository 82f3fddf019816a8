//! Many positions at once, as arrays of integers.

use morris_board::{Material, Move, Outcome, Plies, Point, Position, Rules, Value};

use super::{Found, Query, ValuedMove};
use crate::values::{Cursor, key};
use crate::{Error, Metric, Stop, Tablebase, parallel};

/// The positions that one task looks up.
const TASK: usize = 1 << 12;

/// What an array has an entry for.
#[derive(Clone, Copy, Debug)]
enum Entry {
    Position(fn(&Found) -> i64),
    Move(fn(&ValuedMove) -> i64),
    /// Where each position's moves start, and then where the last one's end.
    MoveStart,
}

/// An array's name, its type as NumPy writes that, and its entries.
type Column = (&'static str, &'static str, Entry);

fn point(point: Option<Point>) -> i64 {
    point.map_or(-1, |point| point.index() as i64)
}

fn plies(plies: Option<Plies>) -> i64 {
    plies.map_or(-1, |plies| plies.0.into())
}

fn sign(value: Value) -> i64 {
    value.outcome().sign().into()
}

fn best(found: &Found, part: fn(Move) -> Option<Point>) -> i64 {
    point(found.best_move.and_then(part))
}

const POSITIONS: [Column; 6] = [
    (
        "mover",
        "<u4",
        Entry::Position(|found| found.position.stones(found.position.turn()).bits().into()),
    ),
    (
        "opponent",
        "<u4",
        Entry::Position(|found| found.position.stones(found.position.turn().other()).bits().into()),
    ),
    ("mover_hand", "|u1", Entry::Position(|found| found.position.material().mover_hand.into())),
    (
        "opponent_hand",
        "|u1",
        Entry::Position(|found| found.position.material().opponent_hand.into()),
    ),
    ("outcome", "|i1", Entry::Position(|found| sign(found.value))),
    ("plies", "<i2", Entry::Position(|found| plies(found.value.plies()))),
];
const TO_CAPTURE: Column =
    ("to_capture", "<i2", Entry::Position(|found| plies(found.value.to_capture())));
const BEST_MOVES: [Column; 4] = [
    ("best_from", "|i1", Entry::Position(|found| best(found, Move::from))),
    ("best_to", "|i1", Entry::Position(|found| best(found, Move::to))),
    ("best_take", "|i1", Entry::Position(|found| best(found, |turn| turn.takes().next()))),
    ("best_take2", "|i1", Entry::Position(|found| best(found, |turn| turn.takes().nth(1)))),
];
const CLASS: Column = ("class", "<u8", Entry::Position(|found| found.class as i64));
const MOVES: [Column; 7] = [
    ("move_start", "<i8", Entry::MoveStart),
    ("move_from", "|i1", Entry::Move(|valued| point(valued.turn.from()))),
    ("move_to", "|i1", Entry::Move(|valued| point(valued.turn.to()))),
    ("move_take", "|i1", Entry::Move(|valued| point(valued.turn.takes().next()))),
    ("move_take2", "|i1", Entry::Move(|valued| point(valued.turn.takes().nth(1)))),
    ("move_outcome", "|i1", Entry::Move(|valued| sign(valued.value))),
    ("move_plies", "<i2", Entry::Move(|valued| plies(valued.value.plies()))),
];
const MOVE_TO_CAPTURE: Column =
    ("move_to_capture", "<i2", Entry::Move(|valued| plies(valued.value.to_capture())));

/// One array of integers, as the side to move sees them.
#[derive(Debug)]
pub struct Array {
    /// Its name.
    pub name: &'static str,
    /// Its type as NumPy writes that, such as `<u4`.
    pub kind: &'static str,
    /// The bytes of one entry.
    pub width: usize,
    /// Its entries. They may be taken away as they come.
    pub bytes: Vec<u8>,
    entry: Entry,
}

impl Array {
    #[inline]
    fn push(&mut self, entry: i64) {
        // A whole word is quicker to copy than a part of one.
        let end = self.bytes.len() + self.width;
        self.bytes.extend(entry.to_le_bytes());
        self.bytes.truncate(end);
    }
}

/// The arrays that hold what a query finds.
#[derive(Debug)]
pub struct Arrays {
    /// In their order.
    pub each: Vec<Array>,
    moves: i64,
}

impl Arrays {
    /// Those of a query under some rules, with no position yet.
    pub fn new(query: &Query, rules: Rules) -> Arrays {
        let mut columns = Vec::from(POSITIONS);
        columns.extend(rules.has_limit().then_some(TO_CAPTURE));
        columns.extend(BEST_MOVES.into_iter().filter(|_| query.best_moves));
        columns.push(CLASS);
        if query.all_moves {
            columns.extend(MOVES);
            columns.extend(rules.has_limit().then_some(MOVE_TO_CAPTURE));
        }
        let array = |(name, kind, entry): Column| {
            let width = usize::from(kind.as_bytes()[2] - b'0');
            let bytes = if matches!(entry, Entry::MoveStart) { vec![0; width] } else { Vec::new() };
            Array { name, kind, width, bytes, entry }
        };
        Arrays { each: columns.into_iter().map(array).collect(), moves: 0 }
    }

    /// The bytes that a position takes, apart from its moves.
    pub fn row_bytes(&self) -> usize {
        self.each
            .iter()
            .filter(|array| !matches!(array.entry, Entry::Move(_)))
            .map(|array| array.width)
            .sum()
    }

    /// Adds a position.
    pub fn push(&mut self, found: &Found) {
        let moves = found.moves.as_deref().unwrap_or_default();
        self.moves += moves.len() as i64;
        for array in &mut self.each {
            match array.entry {
                Entry::Position(entry) => array.push(entry(found)),
                Entry::MoveStart => array.push(self.moves),
                Entry::Move(entry) => {
                    for valued in moves {
                        array.push(entry(valued));
                    }
                }
            }
        }
    }
}

impl Query {
    /// Any positions with the labels that the query asks for, in their order. Its filters play no part.
    ///
    /// # Errors
    /// As [`Tablebase::answer`], for any of them.
    pub fn label(&self, tables: &Tablebase, positions: &[Position]) -> Result<Vec<Found>, Error> {
        let labels = Query { pattern: None, ..self.clone() };
        let (_, order) = in_order_of_blocks(tables, positions);
        let mut found = Vec::new();
        // The threads keep close together, so that they share the blocks that moves lead to.
        for group in order.chunks(TASK * rayon::current_num_threads()) {
            found.extend(parallel::try_map(group, |&at| {
                let stored = || tables.value(&positions[at]);
                Ok::<_, Error>((at, labels.found(tables, positions[at], at as u64, stored)?))
            })?);
        }
        found.sort_unstable_by_key(|&(at, _)| at);
        Ok(found.into_iter().map(|(_, found)| found).collect())
    }
}

/// The address of each position, and their places in the order of their tables and blocks.
fn in_order_of_blocks(tables: &Tablebase, positions: &[Position]) -> (Vec<Address>, Vec<usize>) {
    let addresses = parallel::map(positions, |position| Address::of(tables, position));
    let mut order: Vec<usize> = (0..positions.len()).collect();
    order.sort_by_cached_key(|&at| addresses[at].sort_key());
    (addresses, order)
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
    /// The outcome of each position, on all cores. Unless the tables are in memory, they are looked
    /// up in the order of their tables and pages, so that a page is read once for all that it holds.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`], for any of them.
    pub fn outcomes(&self, positions: &[Position], stop: &Stop) -> Result<Vec<Outcome>, Error> {
        if !positions.first().is_some_and(|first| self.reads_in_place(first)) {
            return self.outcomes_in_order(positions, stop);
        }
        let tasks: Vec<&[Position]> = positions.chunks(TASK).collect();
        let found = parallel::try_map::<_, Vec<Outcome>, Error>(&tasks, |task| {
            stop.check()?;
            let values = self.values_in(task.iter().copied(), Metric::Outcome);
            values.map(|value| Ok(value?.outcome())).collect()
        })?;
        Ok(found.concat())
    }

    fn outcomes_in_order(
        &self,
        positions: &[Position],
        stop: &Stop,
    ) -> Result<Vec<Outcome>, Error> {
        let (addresses, order) = in_order_of_blocks(self, positions);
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
