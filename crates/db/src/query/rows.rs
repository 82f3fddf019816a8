//! Some classes of one table. Terms are worked out for all of them at once, a column at a time.

use morris_board::{Material, Move, Outcome, PerfectHash, Position, Rules};

use super::term::NO_PLIES;
use crate::format::code::REACHED;
use crate::values::Cursor;
use crate::{Error, Metric, Tablebase};

/// Below one index in this many, finding each position beats walking past them all.
const SPARSE: u64 = 16;

pub struct Rows<'a> {
    tables: &'a Tablebase,
    table: Material,
    hash: PerfectHash,
    /// That of the table's file that has its outcomes in the fewest bytes.
    metric: Metric,
    /// In order. One may come several times.
    pub indexes: Vec<u64>,
    /// A position of each, once that has been needed.
    positions: Vec<Position>,
}

impl<'a> Rows<'a> {
    pub fn new(
        tables: &'a Tablebase,
        table: Material,
        metric: Metric,
        indexes: Vec<u64>,
    ) -> Result<Rows<'a>, Error> {
        let hash = *tables.blocks.table(table)?.hash();
        Ok(Rows { tables, table, hash, metric, indexes, positions: Vec::new() })
    }

    pub const fn table(&self) -> Material {
        self.table
    }

    pub const fn len(&self) -> usize {
        self.indexes.len()
    }

    /// Keeps the rows whose entry in a column passes a test.
    pub fn retain<T: Copy>(&mut self, column: &[T], test: impl Fn(T) -> bool) {
        retain(&mut self.indexes, column, &test);
        retain(&mut self.positions, column, &test);
    }

    /// Some number of each row's position.
    #[inline]
    pub fn each<T: Into<u16>>(&mut self, number: impl Fn(&Position, Rules) -> T) -> Vec<u16> {
        let rules = self.tables.rules();
        self.positions().iter().map(|position| number(position, rules).into()).collect()
    }

    fn positions(&mut self) -> &[Position] {
        if self.positions.is_empty() {
            self.positions = walked(&self.indexes, |start| self.hash.positions_from(start));
        }
        &self.positions
    }

    /// Something that a file has for each row.
    #[inline(always)]
    fn read<T: Clone>(
        &self,
        metric: Metric,
        blank: T,
        read: impl Fn(&mut Cursor, u64) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut cursor = Cursor::walking(self.tables, self.table, metric)?;
        let mut column = vec![blank; self.len()];
        for (entry, &index) in column.iter_mut().zip(&self.indexes) {
            *entry = read(&mut cursor, index)?;
        }
        Ok(column)
    }

    pub fn outcomes(&self) -> Result<Vec<Outcome>, Error> {
        self.read(self.metric, Outcome::Draw, |cursor, index| Ok(cursor.value(index)?.outcome()))
    }

    pub fn plies(&self) -> Result<Vec<u16>, Error> {
        let rules = self.tables.rules();
        if !rules.has_limit() {
            return self.read(Metric::Distance, 0, |cursor, index| {
                Ok(cursor.value(index)?.plies().map_or(NO_PLIES, |plies| plies.0))
            });
        }
        if !self.table.counts_plies(rules) {
            let plies = |outcome| if outcome == Outcome::Draw { NO_PLIES } else { 1 };
            return Ok(self.outcomes()?.into_iter().map(plies).collect());
        }
        self.read(Metric::ToCapture, 0, |cursor, index| {
            let plies = cursor.code(index)?;
            Ok(if plies == 0 { NO_PLIES } else { plies.into() })
        })
    }

    pub fn reachable(&self) -> Result<Vec<u16>, Error> {
        self.read(Metric::Reachable, 0, |cursor, index| Ok((cursor.code(index)? == REACHED).into()))
    }

    /// Whether the mover would rather pass, and its opponent then would too, though both can move.
    pub fn zugzwangs(&self) -> Result<Vec<u16>, Error> {
        let rules = self.tables.rules();
        let mut column = vec![0; self.len()];
        if !self.table.is_moving() {
            return Ok(column);
        }
        let mut other = Cursor::new(self.tables, self.table.swapped(), Metric::Outcome)?;
        let passed = walked(&self.indexes, |start| self.hash.passed_from(start));
        for (row, (own, passed)) in self.outcomes()?.into_iter().zip(passed).enumerate() {
            if own < other.value(passed)?.outcome().reversed() {
                let position =
                    self.hash.position(self.indexes[row]).expect("the index is one of the table's");
                column[row] =
                    position.ending(rules).or(position.passed().ending(rules)).is_none().into();
            }
        }
        Ok(column)
    }

    /// The moves that keep the outcome. Counting stops once there are more than `most`.
    pub fn keeping(&mut self, most: u16) -> Result<Vec<u16>, Error> {
        let rules = self.tables.rules();
        let mut successors =
            Successors { tables: self.tables, metric: self.metric, cursors: Vec::new() };
        let mut column = Vec::with_capacity(self.len());
        for (outcome, position) in self.outcomes()?.into_iter().zip(self.positions()) {
            let mut keeping = 0;
            let mut failure = None;
            position.any_move(rules, |turn| {
                // Every move keeps a loss.
                let after = if outcome == Outcome::Loss {
                    Ok(outcome)
                } else {
                    successors.outcome(position, turn)
                };
                match after {
                    Ok(after) => keeping += u16::from(after == outcome),
                    Err(error) => failure = Some(error),
                }
                keeping > most || failure.is_some()
            });
            column.push(failure.map_or(Ok(keeping), Err)?);
        }
        Ok(column)
    }
}

/// The tables that moves lead to, each with a cursor of its own.
struct Successors<'a> {
    tables: &'a Tablebase,
    metric: Metric,
    cursors: Vec<(Material, PerfectHash, Cursor<'a>)>,
}

impl Successors<'_> {
    /// The outcome of a move, for the side that makes it.
    #[inline]
    fn outcome(&mut self, position: &Position, turn: Move) -> Result<Outcome, Error> {
        let next = position.after(self.tables.rules(), turn);
        let table = next.material();
        if table.is_lost() || next.counter() > 0 {
            return Ok(self.tables.outcome(&next)?.reversed());
        }
        let at = self.cursors.iter().position(|(own, ..)| *own == table);
        let at = at.unwrap_or(self.cursors.len());
        if at == self.cursors.len() {
            let hash = *self.tables.blocks.table(table)?.hash();
            self.cursors.push((table, hash, Cursor::new(self.tables, table, self.metric)?));
        }
        let (_, hash, cursor) = &mut self.cursors[at];
        let index = hash.index(&next).expect("it is the position's own table");
        Ok(cursor.value(index)?.outcome().reversed())
    }
}

/// Has no branch, since no predictor could guess it.
fn retain<T: Copy, Entry: Copy>(
    items: &mut Vec<T>,
    column: &[Entry],
    test: impl Fn(Entry) -> bool,
) {
    let mut kept = 0;
    for (at, &entry) in column.iter().enumerate().take(items.len()) {
        items[kept] = items[at];
        kept += usize::from(test(entry));
    }
    items.truncate(kept);
}

/// The items at some indexes, which are in order, of a walk that can start anywhere.
fn walked<T: Copy, Walk: Iterator<Item = T>>(
    indexes: &[u64],
    start_at: impl Fn(u64) -> Walk,
) -> Vec<T> {
    let (Some(&first), Some(&last)) = (indexes.first(), indexes.last()) else { return Vec::new() };
    let len = last + 1 - first;
    if SPARSE * indexes.len() as u64 <= len {
        return indexes.iter().filter_map(|&index| start_at(index).next()).collect();
    }
    let mut all = Vec::with_capacity(len as usize);
    // A walk is made of nested iterators, which run faster from within than in a `for` loop.
    start_at(first).take(len as usize).for_each(|item| all.push(item));
    if all.len() == indexes.len() && indexes.is_sorted_by(|one, next| one < next) {
        return all;
    }
    indexes.iter().map(|&index| all[(index - first) as usize]).collect()
}
