//! Retrograde analysis as value iteration: tables that lead into each other start as draws, and
//! their tiles are evaluated again until none changes.
//!
//! A sweep goes through a table in *bands*. Each band is evaluated with every table read-only,
//! then its changes are written, and then their parents are marked. So no tile is ever read while
//! it is written, even in a table that is its own partner, and the fixed point is the same for any
//! number of threads.

use std::ops::Range;

use fearless_simd::Simd;
use morris_board::tiling::Layout;

use super::Tiles;
use super::changes::{ChangeBuffer, Changes, Place};
use super::dense::Dense;
use super::dirty::Dirty;
use super::exits::route_in_pair;
use super::gather::{Source, value_of};
use super::pool::{Table, runs, runs_of};
use super::sparse::{Evaluator, Marker};
use crate::Error;
use crate::moves::{Links, Mills, Route};
use crate::parallel::task_size;
use crate::tile::Tile;

/// A band has from this many tiles to twice as many.
pub const BAND: usize = 1 << 19;
/// Once more than one tile in this many changes, evaluating them all beats marking parents.
const DENSE: usize = 16;

/// One table of a pair.
pub struct Member<T> {
    pub values: Table<T>,
    pub exits: Table<T>,
    /// The moves that lead to the partner.
    pub route: Route,
    pub dirty: Dirty,
    /// How many tiles its last sweep changed.
    pub changed: usize,
}

/// The tiles that a task evaluates.
pub enum Work<'a> {
    Sheets(Range<usize>),
    Scattered(&'a [Place]),
}

impl<S: Simd, T: Tile> Tiles<S, T> {
    /// The values of one or two tables that lead into each other, given their best exits.
    pub(super) fn settle(&mut self, exits: Vec<Table<T>>) -> Result<Vec<Table<T>>, Error> {
        let mut members =
            exits.into_iter().map(|exits| self.start(exits)).collect::<Result<Vec<_>, _>>()?;
        let mut buffer = ChangeBuffer::new();
        for own in (0..members.len()).cycle() {
            self.sweep(&mut members, own, &mut buffer);
            if members.iter().all(|member| member.changed == 0 && !member.dirty.is_full) {
                break;
            }
        }
        Ok(self.values_of(members))
    }

    pub(super) fn values_of(&mut self, members: Vec<Member<T>>) -> Vec<Table<T>> {
        let values = members.into_iter().map(|member| {
            self.pool.release(member.exits);
            member.values
        });
        values.collect()
    }

    /// Empties a member's dirty set, and returns its tiles unless it had them all.
    pub(super) fn take_dirty(&mut self, member: &mut Member<T>) -> Option<Vec<Place>> {
        let (layout, dirty) = (member.values.layout, &mut member.dirty);
        let scattered = (!dirty.is_full).then(|| {
            self.regions
                .run(runs(layout), || (), |(), sheets| dirty.places(layout, sheets))
                .concat()
        });
        dirty.clear();
        self.timings.evaluations += scattered.as_ref().map_or(layout.tiles(), Vec::len) as u64;
        scattered
    }

    /// Starts every position as a draw, unless an exit already wins.
    fn start(&mut self, exits: Table<T>) -> Result<Member<T>, Error> {
        let (simd, material) = (self.simd, exits.material);
        let mut values = self.pool.blank(material)?;
        self.regions.run(
            values.tasks(),
            || (),
            |(), mut part| {
                let exits = &exits[part.sheets[0].tile(0, 0)..];
                simd.vectorize(
                    #[inline(always)]
                    || {
                        for (value, exit) in part.tiles().iter_mut().zip(exits) {
                            *value = value_of(simd, T::DRAW.load(simd), exit);
                        }
                    },
                );
            },
        );
        let route = route_in_pair(material, self.rules);
        Ok(Member { dirty: Dirty::full(values.len()), values, exits, route, changed: 0 })
    }

    /// Evaluates the dirty tiles of one member, and marks what must follow in its partner.
    fn sweep(&mut self, members: &mut [Member<T>], own: usize, buffer: &mut ChangeBuffer<T>) {
        let (partner, layout) = ((own + 1) % members.len(), members[own].values.layout);
        let scattered = self.take_dirty(&mut members[own]);

        // The last sweep of a table foretells this one, so that marking is seldom begun in vain.
        let many = many_changes(layout);
        members[partner].dirty.is_full |=
            std::mem::take(&mut members[own].changed) > many + many / 4;
        if let (None, Ok([member, partner])) =
            (&scattered, members.get_disjoint_mut([own, partner]))
            && partner.dirty.is_full
        {
            member.changed = self.update_in_place(member, &partner.values);
            return;
        }

        for band in bands(layout, scattered.as_deref()) {
            let changes =
                self.evaluate(&members[own], &members[partner].values, buffer.share(band));
            let mut changes = Changes::balanced(changes);
            self.write(&mut members[own].values, &mut changes);
            members[own].changed += changes.iter().map(Changes::len).sum::<usize>();
            members[partner].dirty.is_full |= members[own].changed > many;
            if !members[partner].dirty.is_full {
                self.mark_parents(&members[own].values, &members[partner], &changes);
            }
        }
    }

    /// A whole sweep with nothing to mark, in a table that is not its own partner, has no reader to
    /// protect and needs no bands. Returns the number of changed tiles.
    fn update_in_place(&mut self, member: &mut Member<T>, partner: &Table<T>) -> usize {
        let (simd, rules, route, exits) = (self.simd, self.rules, member.route, &member.exits[..]);
        let dense =
            || Dense::new(Links::new(route, rules, partner.layout), Source::new(simd, partner));
        let changed = self.regions.run(member.values.tasks(), dense, |dense, mut part| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let mut changed = 0;
                    for sheet in part.sheets {
                        let (values, exits) = (part.sheet(sheet), &exits[sheet.tile(0, 0)..]);
                        if values.iter().all(T::is_final) {
                            continue;
                        }
                        dense.best_moves(
                            sheet,
                            #[inline(always)]
                            |row, column, best| {
                                let tile = row * sheet.inner.size() + column;
                                let new = value_of(simd, best, &exits[tile]);
                                changed += usize::from(new.differences(simd, &values[tile]) != 0);
                                values[tile] = new;
                            },
                        );
                    }
                    changed
                },
            )
        });
        changed.into_iter().sum()
    }

    pub(super) fn evaluate<'a>(
        &mut self,
        member: &Member<T>,
        partner: &Table<T>,
        tasks: Vec<(usize, (Work, Changes<'a, T>))>,
    ) -> Vec<Changes<'a, T>> {
        let (simd, rules, layout) = (self.simd, self.rules, member.values.layout);
        let (values, exits) = (&member.values[..], &member.exits[..]);
        let links = || Links::new(member.route, rules, partner.layout);
        let scratch = || {
            let sparse = Evaluator::new(links(), Source::new(simd, partner), &member.values, exits);
            (Dense::new(links(), Source::new(simd, partner)), sparse)
        };
        self.regions.run(tasks, scratch, |(dense, sparse), (work, mut changes)| {
            match work {
                Work::Scattered(places) => simd.vectorize(
                    #[inline(always)]
                    || sparse.evaluate(places, &mut changes),
                ),
                Work::Sheets(sheets) => simd.vectorize(
                    #[inline(always)]
                    || {
                        for (index, sheet) in sheets.map(|index| (index, &layout.sheets()[index])) {
                            if values[sheet.tile(0, 0)..][..sheet.tiles()].iter().all(T::is_final) {
                                continue;
                            }
                            dense.best_moves(
                                sheet,
                                #[inline(always)]
                                |row, column, best| {
                                    let (place, tile) =
                                        (Place::new(index, row, column), sheet.tile(row, column));
                                    changes.note(
                                        simd,
                                        place,
                                        &values[tile],
                                        value_of(simd, best, &exits[tile]),
                                    );
                                },
                            );
                        }
                    },
                ),
            }
            changes
        })
    }

    pub(super) fn write(&mut self, values: &mut Table<T>, changes: &mut [Changes<T>]) {
        let (simd, layout) = (self.simd, values.layout);
        self.regions.run(
            Changes::with_stretches(changes, layout, values),
            || (),
            |(), (changes, stretch)| {
                simd.vectorize(
                    #[inline(always)]
                    || changes.write(layout, stretch),
                );
            },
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
        self.regions.run(tasks.collect(), marker, |marker, changes| {
            simd.vectorize(
                #[inline(always)]
                || marker.mark_parents(changes),
            );
        });
    }
}

pub fn many_changes(layout: &Layout) -> usize {
    layout.tiles() / DENSE
}

/// Cuts the scattered tiles, or else the whole table, into equal bands of sized tasks.
pub fn bands<'a>(layout: &Layout, scattered: Option<&'a [Place]>) -> Vec<Vec<(usize, Work<'a>)>> {
    let total = scattered.map_or(layout.tiles(), <[Place]>::len);
    let band = total.div_ceil((total / BAND).max(1)).max(1);
    let Some(places) = scattered else {
        let tasks = runs_of(layout, task_size(band));
        let band_of =
            |task: &(usize, Range<usize>)| layout.sheets()[task.1.start].tile(0, 0) / band;
        let bands = tasks.chunk_by(|a, b| band_of(a) == band_of(b));
        return bands
            .map(|tasks| {
                tasks.iter().map(|(size, sheets)| (*size, Work::Sheets(sheets.clone()))).collect()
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
    assert!(bands(Layout::of(table), None).len() > 2);
    let mut options = SolveOptions::new(Rules::default());
    options.up_to = Some(table);
    Solve::prepare(&folder, options).unwrap().run(|_| ()).unwrap();
    let summary = morris_db::Tablebase::open(&folder).unwrap().summary(table).unwrap().unwrap();
    assert_eq!(
        summary.classes(),
        morris_db::Counts { wins: 23_250_808, draws: 127_705_390, losses: 5_273_162 }
    );
}
