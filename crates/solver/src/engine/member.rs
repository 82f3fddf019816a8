//! One table of a pair, and the steps of a sweep on one run of it: its tiles are evaluated, their
//! changes written, and their parents marked.

use fearless_simd::{Level, dispatch};
use morris_board::Rules;

use super::changes::{Changes, Slot};
use super::dense::Dense;
use super::dirty::Dirty;
use super::held::Exits;
use super::order::Run;
use super::pool::{Sheets, SheetsMut, Table};
use super::source::Source;
use super::sparse;
use crate::moves::{Batch, Links, Mills, Route};
use crate::tile::{Scores, Tile};

/// A table that is being swept. Its *partner* is the other of its pair, or else itself.
pub struct Member<'a, T> {
    pub values: Table<T>,
    /// Under a limit, the plies that each decided cell needs.
    pub plies: Option<Table<Scores>>,
    pub exits: Exits<'a, T>,
    /// Its moves into the partner.
    pub forward: Links,
    /// The partner's moves, taken back.
    pub backward: Links,
    pub dirty: Dirty,
    /// By parity, whether every tile of the half is dirty, whatever the set says.
    pub is_all_dirty: [bool; 2],
    /// The share of its tiles that the last sweep changed.
    pub changed: f64,
}

impl<'a, T: Tile> Member<'a, T> {
    /// One or two tables that lead into each other, each by its route.
    pub fn all(
        rules: Rules,
        tables: Vec<Table<T>>,
        exits: impl Iterator<Item = Exits<'a, T>>,
        routes: &[Route],
    ) -> Vec<Self> {
        let layouts: Vec<_> = tables.iter().map(|table| table.layout).collect();
        let mut members = Vec::new();
        for (own, (values, exits)) in tables.into_iter().zip(exits).enumerate() {
            let partner = partner_of(&layouts, own);
            let retracting =
                Route { backward: true, ..Route::new(routes[partner].motion, Mills::ANY) };
            members.push(Member {
                forward: Links::new(routes[own], rules, layouts[partner]),
                backward: Links::new(retracting, rules, layouts[partner]),
                dirty: Dirty::new(values.len()),
                values,
                plies: None,
                exits,
                is_all_dirty: [true; 2],
                changed: 1.0,
            });
        }
        members
    }
}

/// The index of a table's partner among one or two.
pub const fn partner_of<M>(members: &[M], own: usize) -> usize {
    members.len() - 1 - own
}

/// The tiles that a task of a sweep evaluates.
pub struct Work {
    pub run: Run,
    /// Those of the run that are dirty, unless all are.
    pub dirty: Option<Vec<Slot>>,
}

impl Work {
    pub fn tiles(&self) -> usize {
        self.dirty.as_ref().map_or(self.run.tiles, Vec::len)
    }

    pub fn total(work: &[Work]) -> usize {
        work.iter().map(Work::tiles).sum()
    }
}

/// What one thread needs to evaluate tiles.
pub struct Evaluator<'a, T: Tile> {
    level: Level,
    source: Source<'a, T>,
    exits: Exits<'a, T>,
    dense: Dense<'a, T>,
    batch: Batch,
}

impl<'a, T: Tile> Evaluator<'a, T> {
    pub fn new(level: Level, source: &'a Source<'a, T>, exits: Exits<'a, T>) -> Self {
        let dense = Dense::new(level, std::slice::from_ref(source));
        Evaluator { level, source: *source, exits, dense, batch: Batch::default() }
    }

    /// Notes each tile of the work whose values change. `sheets` are those of its run.
    #[inline(never)]
    pub fn evaluate(&mut self, work: &Work, sheets: &Sheets<T>, changes: &mut Changes<T>) {
        let Evaluator { level, source, exits, ref mut dense, ref mut batch } = *self;
        if let Some(slots) = &work.dirty {
            dispatch!(level, simd => sparse::evaluate(simd, source, exits, sheets, slots, batch, changes));
            return;
        }
        for (index, &(sheet, own)) in sheets.iter().enumerate() {
            if own.iter().all(T::is_final) {
                continue;
            }
            let next = sheets.get(index + 1).map(|&(next, _)| next);
            dense.evaluate(sheet, &[own, exits.among(sheet.tile(0, 0), own.len())], next);
            dispatch!(level, simd => {
                for (row, own) in own.chunks(sheet.inner.size()).enumerate() {
                    let best = dense.row(simd, sheet, row);
                    exits.improve(simd, sheet.tile(row, 0), best);
                    changes.note_row(simd, Slot::new(index, row, 0), own, best);
                }
            });
        }
    }
}

/// The sheets of a run to write, and under a limit their plies.
pub struct Slate<'a, T> {
    pub values: SheetsMut<'a, T>,
    plies: Option<SheetsMut<'a, Scores>>,
}

impl<'a, T: Tile> Slate<'a, T> {
    /// One for each task.
    pub fn all(
        values: &'a mut Table<T>,
        plies: &'a mut Option<Table<Scores>>,
        work: &[Work],
    ) -> Vec<Self> {
        let runs: Vec<Run> = work.iter().map(|work| work.run).collect();
        let mut plies = plies.as_mut().map(|plies| plies.split(&runs).into_iter());
        let slate = |values| Slate { values, plies: plies.as_mut().and_then(Iterator::next) };
        values.split(&runs).into_iter().map(slate).collect()
    }

    /// Under a limit, the cells that change need `count` plies.
    #[inline(never)]
    pub fn write(&mut self, level: Level, changes: &mut Changes<T>, count: u8) {
        dispatch!(level, simd => {
            changes.write(&mut self.values);
            if let Some(plies) = &mut self.plies {
                changes.count_plies(simd, &mut self.values, plies, count);
            }
        });
    }
}
