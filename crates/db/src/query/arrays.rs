//! Many positions at once, as arrays of integers.

use morris_board::{CountedPosition, Move, Outcome, Point};
use rayon::prelude::*;

use super::{Found, Query};
use crate::values::Cursor;
use crate::{Error, Metric, Stop, Tablebase};

/// The positions that one task looks up.
const TASK: usize = 1 << 12;

/// One of the arrays that hold found positions, all seen by the side to move.
#[derive(Clone, Copy, Debug)]
pub struct Column(Definition);

/// The name, the bytes of an integer, whether it is signed, and each position's entry.
type Definition = (&'static str, usize, bool, fn(&Found) -> i64);

fn point(point: Option<Point>) -> i64 {
    point.map_or(-1, |point| point.index() as i64)
}

const POSITIONS: [Definition; 6] = [
    ("mover", 4, false, |found| found.position.stones(found.position.turn()).bits().into()),
    ("opponent", 4, false, |found| {
        found.position.stones(found.position.turn().other()).bits().into()
    }),
    ("mover_hand", 1, false, |found| found.position.material().mover_hand.into()),
    ("opponent_hand", 1, false, |found| found.position.material().opponent_hand.into()),
    ("outcome", 1, true, |found| found.evaluation.outcome.cmp(&Outcome::Draw) as i64),
    ("plies", 2, true, |found| found.evaluation.plies.map_or(-1, |plies| plies.0.into())),
];
const TO_CAPTURE: Definition =
    ("to_capture", 2, true, |found| found.evaluation.to_capture.map_or(-1, |plies| plies.0.into()));
const BEST_MOVES: [Definition; 4] = [
    ("best_from", 1, true, |found| point(found.best_move.and_then(Move::from))),
    ("best_to", 1, true, |found| point(found.best_move.and_then(Move::to))),
    ("best_take", 1, true, |found| point(found.best_move.and_then(|turn| turn.takes().next()))),
    ("best_take2", 1, true, |found| point(found.best_move.and_then(|turn| turn.takes().nth(1)))),
];

impl Column {
    /// Its name, such as `mover` or `best_to`.
    pub const fn name(&self) -> &'static str {
        self.0.0
    }

    /// The type of its integers as NumPy writes it, such as `<u4`.
    pub fn dtype(&self) -> String {
        format!("<{}{}", if self.0.2 { 'i' } else { 'u' }, self.0.1)
    }

    /// The bytes of a position's entry.
    #[inline]
    pub fn entry(&self, found: &Found) -> impl Iterator<Item = u8> + use<> {
        (self.0.3)(found).to_le_bytes().into_iter().take(self.0.1)
    }
}

impl Tablebase {
    /// The arrays that hold what a query finds in these tables.
    pub fn columns(&self, query: &Query) -> Vec<Column> {
        let to_capture = self.rules().draw_after().map(|_| TO_CAPTURE);
        let best_moves = BEST_MOVES.into_iter().filter(|_| query.best_moves);
        POSITIONS.into_iter().chain(to_capture).chain(best_moves).map(Column).collect()
    }

    /// The outcome of each position, given its counter. They are looked up in the order of their
    /// tables and blocks, on all cores, so that a block is decoded once for all that it holds.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`], for any of them.
    pub fn outcomes(
        &self,
        positions: &[CountedPosition],
        stop: &Stop,
    ) -> Result<Vec<Outcome>, Error> {
        let key = |(place, counted): (usize, &CountedPosition)| {
            let table = counted.position.material();
            let index =
                self.blocks.table(table).ok().and_then(|own| own.hash().index(&counted.position));
            (table, index.filter(|_| counted.position.pending_takes() == 0), place)
        };
        let mut order: Vec<_> = positions.par_iter().enumerate().map(key).collect();
        order.par_sort_unstable();
        let tasks =
            Vec::from_iter(order.chunk_by(|a, b| a.0 == b.0).flat_map(|table| table.chunks(TASK)));
        let found = tasks.par_iter().map(|task| {
            stop.check()?;
            let mut stored = Cursor::new(self, task[0].0, Metric::Outcome, true).ok();
            let outcome = |&(_, index, place): &(_, Option<u64>, usize)| match (
                &mut stored,
                index,
                &positions[place],
            ) {
                (Some(stored), Some(index), CountedPosition { counter: 0, .. }) => {
                    Ok(stored.value(index)?.outcome())
                }
                (.., counted) => Ok(self.evaluate_in(counted, Metric::Outcome)?.outcome),
            };
            task.iter().map(outcome).collect::<Result<Vec<_>, Error>>()
        });
        let mut outcomes = vec![Outcome::Draw; positions.len()];
        for (outcome, &(.., place)) in
            found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().zip(&order)
        {
            outcomes[place] = outcome;
        }
        Ok(outcomes)
    }
}
