//! Many positions at once, as arrays of integers.

use morris_board::{Move, Plies, Point, Rules, Value};

use super::{Found, Query, ValuedMove};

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
