//! The steps of a sweep.
//!
//! A sweep goes through its tiles in *bands*. Each band is evaluated with every table read-only,
//! then its changes are written, and then their parents are marked. So no tile is ever read while
//! it is written, even in a table that is its own partner, and the fixed point is the same for any
//! number of threads.

use std::ops::{Deref, Range};

use fearless_simd::Simd;
use morris_board::tiling::{Layout, Sheet};

use super::Tiles;
use super::changes::{Changes, Place};
use super::dense::Dense;
use super::gather::{Source, value_of};
use super::half::Half;
use super::held::Exits;
use super::member::Member;
use super::pool::{Table, runs_of};
use super::sparse::{Evaluator, Marker};
use crate::moves::{Links, Mills, Route};
use crate::parallel::task_size;
use crate::tile::Tile;

/// A band has from this many tiles to twice as many.
pub const BAND: usize = 1 << 19;

/// The tiles that a task evaluates.
pub enum Work<'a> {
    Sheets(Range<usize>, Half),
    Scattered(&'a [Place]),
}

impl<S: Simd, T: Tile> Tiles<S, T> {
    /// A whole sweep with nothing to mark, in a table that is not its own partner, has no reader to
    /// protect and needs no bands. Returns the number of changed tiles.
    pub(super) fn update_in_place(
        &mut self,
        member: &mut Member<T>,
        half: Half,
        partner: &Table<T>,
    ) -> usize {
        let (simd, rules, route, exits) = (self.simd, self.rules, member.route, member.exits);
        let changed = self.regions.run_vectorized(
            simd,
            member.values.tasks(),
            || Dense::new(simd, rules, &[(route, partner)]),
            #[inline(always)]
            |dense, mut part| {
                let mut changed = 0;
                for (_, sheet, next) in half.among(part.sheets) {
                    evaluate_sheet(
                        dense,
                        (sheet, next),
                        part.sheet(sheet),
                        exits,
                        #[inline(always)]
                        |own, at, _, new| {
                            changed += usize::from(new.differences(simd, &own[at]) != 0);
                            own[at] = new;
                        },
                    );
                }
                changed
            },
        );
        changed.into_iter().sum()
    }

    pub(super) fn evaluate<'a>(
        &mut self,
        member: &Member<T>,
        partner: &Table<T>,
        tasks: Vec<(usize, (Work, Changes<'a, T>))>,
    ) -> Vec<Changes<'a, T>> {
        let (simd, rules, layout) = (self.simd, self.rules, member.values.layout);
        let (values, exits) = (&member.values[..], member.exits);
        let scratch = || {
            let (links, source) =
                (Links::new(member.route, rules, partner.layout), Source::new(simd, partner));
            (
                Dense::new(simd, rules, &[(member.route, partner)]),
                Evaluator::new(links, source, &member.values, exits),
            )
        };
        self.regions.run_vectorized(
            simd,
            tasks,
            scratch,
            #[inline(always)]
            |(dense, sparse), (work, mut changes)| {
                let (sheets, half) = match work {
                    Work::Scattered(places) => {
                        sparse.evaluate(places, &mut changes);
                        return changes;
                    }
                    Work::Sheets(sheets, half) => (sheets, half),
                };
                for (index, sheet, next) in half.among(&layout.sheets()[sheets.clone()]) {
                    evaluate_sheet(
                        dense,
                        (sheet, next),
                        &values[sheet.tile(0, 0)..][..sheet.tiles()],
                        exits,
                        #[inline(always)]
                        |own, at, (row, column), new| {
                            let place = Place::new(sheets.start + index, row, column);
                            changes.note(simd, place, &own[at], new);
                        },
                    );
                }
                changes
            },
        )
    }

    pub(super) fn write(&mut self, values: &mut Table<T>, changes: &mut [Changes<T>]) {
        let (simd, layout) = (self.simd, values.layout);
        self.regions.run_vectorized(
            simd,
            Changes::with_stretches(changes, layout, values),
            || (),
            #[inline(always)]
            |(), (changes, stretch)| changes.write(layout, stretch),
        );
    }

    pub(super) fn mark_parents(
        &mut self,
        values: &Table<T>,
        partner: &Member<T>,
        changes: &[Changes<T>],
    ) {
        let (simd, rules) = (self.simd, self.rules);
        let route = Route { backward: true, ..Route::new(partner.route.motion, Mills::ANY) };
        let marker = || {
            let links = Links::new(route, rules, partner.values.layout);
            Marker::new(links, Source::new(simd, &partner.values), values, &partner.dirty)
        };
        let tasks = changes.iter().map(|changes| (changes.len(), changes));
        self.regions.run_vectorized(
            simd,
            tasks.collect(),
            marker,
            #[inline(always)]
            |marker, changes| marker.mark_parents(changes),
        );
    }
}

/// Unless a sheet is settled, gives `visit` the sheet's `own` tiles back with each one's index among
/// them, its row and column, and its new values.
#[inline(always)]
fn evaluate_sheet<S: Simd, T: Tile, Own: Deref<Target = [T]>>(
    dense: &mut Dense<S, T>,
    (sheet, next): (&Sheet, Option<&Sheet>),
    mut own: Own,
    exits: Exits<T>,
    mut visit: impl FnMut(&mut Own, usize, (usize, usize), T),
) {
    if own.iter().all(T::is_final) {
        return;
    }
    let (simd, first, width) = (dense.simd, sheet.tile(0, 0), sheet.inner.size());
    dense.evaluate(sheet, &[&own, exits.among(first, own.len())], next);
    let mut exits = exits.from(first);
    for row in 0..sheet.outer.size() {
        dense.row(
            sheet,
            row,
            #[inline(always)]
            |column, best| {
                let at = row * width + column;
                let new = value_of(simd, best, exits.step(), &own[at]);
                visit(&mut own, at, (row, column), new);
            },
        );
    }
}

/// Cuts the scattered tiles, or else the whole table, into equal bands of sized tasks.
pub fn bands<'a>(
    layout: &Layout,
    half: Half,
    scattered: Option<&'a [Place]>,
) -> Vec<Vec<(usize, Work<'a>)>> {
    let total = scattered.map_or(layout.tiles(), <[Place]>::len);
    let band = total.div_ceil((total / BAND).max(1)).max(1);
    let Some(places) = scattered else {
        let tasks = runs_of(layout, task_size(band));
        let band_of =
            |task: &(usize, Range<usize>)| layout.sheets()[task.1.start].tile(0, 0) / band;
        let bands = tasks.chunk_by(|a, b| band_of(a) == band_of(b));
        return bands
            .map(|tasks| {
                tasks
                    .iter()
                    .map(|(size, sheets)| (*size, Work::Sheets(sheets.clone(), half)))
                    .collect()
            })
            .collect();
    };
    let tasks = |places: &'a [Place]| {
        places.chunks(task_size(band)).map(|task| (task.len(), Work::Scattered(task))).collect()
    };
    places.chunks(band).map(tasks).collect()
}

#[test]
fn a_table_of_several_bands_that_is_its_own_partner_has_the_reference_counts() {
    use morris_board::{Material, Rules};

    use crate::{Solve, SolveOptions};

    let (table, folder) = (Material::moving(6, 6), tempfile::tempdir().unwrap());
    assert!(bands(Layout::of(table), Half::WHOLE, None).len() > 2);
    let mut options = SolveOptions::new(Rules::default());
    options.up_to = Some(table);
    Solve::prepare(&folder, options).unwrap().run(|_| ()).unwrap();
    let summary = morris_db::Tablebase::open(&folder).unwrap().summary(table).unwrap().unwrap();
    assert_eq!(
        summary.classes(),
        morris_db::Counts { wins: 23_250_808, draws: 127_705_390, losses: 5_273_162 }
    );
}
