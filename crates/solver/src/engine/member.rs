//! One table of a pair, and the steps of a sweep on one run of it: its tiles are evaluated, their
//! changes written, and their parents marked.

use fearless_simd::{Level, dispatch};
use morris_board::Rules;

use super::changes::{Changes, Place};
use super::dense::Dense;
use super::dirty::Dirty;
use super::gather::Source;
use super::held::Exits;
use super::order::Run;
use super::pool::{Part, Sheets, Table};
use super::sparse;
use crate::moves::{Batch, Links, Mills, Route};
use crate::tile::{Scores, Tile};

pub struct Member<'a, T> {
    pub values: Table<T>,
    /// Under a limit, the plies that each decided cell needs.
    pub plies: Option<Table<Scores>>,
    pub exits: Exits<'a, T>,
    /// Its moves into the partner, and the partner's moves taken back.
    pub forward: Links,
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
        let partners = Vec::from_iter(tables.iter().map(|table| table.layout).zip(routes).rev());
        let own = tables.into_iter().zip(exits).zip(routes).zip(partners);
        Vec::from_iter(own.map(|(((values, exits), &route), (into, theirs))| Member {
            forward: Links::new(route, rules, into),
            backward: Links::new(
                Route { backward: true, ..Route::new(theirs.motion, Mills::ANY) },
                rules,
                into,
            ),
            dirty: Dirty::new(values.len()),
            values,
            plies: None,
            exits,
            is_all_dirty: [true; 2],
            changed: 1.0,
        }))
    }
}

/// The tiles that a task evaluates: those of a run, or only some of them.
pub struct Work {
    /// With the number of those tiles.
    pub run: Run,
    pub places: Option<Vec<Place>>,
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

    #[inline(never)]
    pub fn evaluate(&mut self, work: &Work, sheets: &Sheets<T>, changes: &mut Changes<T>) {
        let Evaluator { level, source, exits, ref mut dense, ref mut batch } = *self;
        if let Some(places) = &work.places {
            let (moves, tiles) = ((source, exits), (sheets, &places[..]));
            return dispatch!(level, simd => sparse::evaluate(simd, moves, tiles, batch, changes));
        }
        for (index, &(sheet, own)) in sheets.iter().enumerate() {
            if own.iter().all(T::is_final) {
                continue;
            }
            let (first, next) = (sheet.tile(0, 0), sheets.get(index + 1).map(|next| next.0));
            dense.evaluate(sheet, &[own, exits.among(first, own.len())], next);
            dispatch!(level, simd => {
                for (row, own) in own.chunks(sheet.inner.size()).enumerate() {
                    let best = dense.row(simd, sheet, row);
                    exits.improve(simd, sheet.tile(row, 0), best);
                    changes.note_row(simd, Place::new(index, row, 0), own, best);
                }
            });
        }
    }
}

/// The sheets of a run to write, and under a limit their plies.
pub struct Slate<'a, T> {
    pub values: Part<'a, T>,
    plies: Option<Part<'a, Scores>>,
}

impl<'a, T: Tile> Slate<'a, T> {
    /// One for each task, after its size.
    pub fn all(
        values: &'a mut Table<T>,
        plies: &'a mut Option<Table<Scores>>,
        work: &[Work],
    ) -> impl Iterator<Item = (usize, Self)> + use<'a, T> {
        let runs = Vec::from_iter(work.iter().map(|work| work.run));
        let mut plies =
            plies.as_mut().map(|plies| plies.parts(&runs)).unwrap_or_default().into_iter();
        let slate =
            move |(size, values)| (size, Slate { values, plies: plies.next().map(|own| own.1) });
        values.parts(&runs).into_iter().map(slate)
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
