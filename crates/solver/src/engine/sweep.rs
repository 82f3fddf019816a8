//! Retrograde analysis as value iteration: tables that lead into each other start as draws, and
//! their tiles are evaluated again until none changes.
//!
//! No tile is ever read while it is written. A table is written in place while its partner is read.
//! One that is its own partner goes in *bands*, each evaluated before any of it is written. So the
//! fixed point is the same for any number of threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::TileEngine;
use super::changes::{ChangeBuffer, Changes};
use super::exits::route_in_pair;
use super::member::{Evaluator, Member, Slate, Work, partner_of};
use super::order::{Half, Order, Run};
use super::pool::{Table, readable};
use super::source::Source;
use super::sparse::Marker;
use crate::Error;
use crate::tile::Tile;

/// A band has about this many tiles to evaluate.
pub const BAND: usize = 1 << 19;

/// One sweep through half a table.
pub struct Sweep {
    pub work: Vec<Work>,
    /// Under a limit, the plies of the cells that it decides.
    plies: u8,
    /// The tiles of the half, roughly.
    tiles: usize,
    changed: AtomicUsize,
    /// With more changes than this, their parents are not worth marking.
    most_marked: usize,
}

impl Sweep {
    /// Counts some changes, and says whether they are still few.
    fn counts(&self, changes: usize) -> bool {
        self.changed.fetch_add(changes, Relaxed) + changes <= self.most_marked
    }

    /// Notes what the sweep has done to one of some members.
    pub fn end<T: Tile>(self, members: &mut [Member<T>], own: usize) {
        let changed = self.changed.into_inner();
        members[own].changed = changed as f64 / self.tiles as f64;
        if changed > self.most_marked {
            members[partner_of(members, own)].is_all_dirty = [true; 2];
        }
    }
}

impl<T: Tile> TileEngine<T> {
    /// The values of one or two tables that lead into each other, given their best exits.
    pub(super) fn settle(&mut self, mut tables: Vec<Table<T>>) -> Result<Vec<Table<T>>, Error> {
        let start = Instant::now();
        let held = self.hold_exits(&mut tables, true)?;
        let routes: Vec<_> =
            tables.iter().map(|own| route_in_pair(own.material, self.rules)).collect();
        let mut members = Member::all(self.rules, tables, held.by_table(), &routes);
        let round = Half::round(members.len());
        let mut buffer = std::mem::take(&mut self.changes);
        // The sweeps in a row that have changed nothing.
        let mut quiet = 0;
        for &(own, half) in round.iter().cycle() {
            let sweep = self.begin(&mut members[own], half, 0);
            match members.get_disjoint_mut([own, 1 - own]) {
                Ok([member, partner]) => self.sweep_in_place(&sweep, member, partner),
                Err(_) => self.sweep_in_bands(&sweep, &mut members, &mut buffer),
            }
            sweep.end(&mut members, own);
            quiet = if members[own].changed == 0.0 { quiet + 1 } else { 0 };
            if quiet == round.len() {
                break;
            }
        }
        let tables = members.into_iter().map(|member| member.values).collect();
        self.changes = buffer;
        self.pool.take_back(held.tiles);
        self.timings.sweeps += start.elapsed();
        Ok(tables)
    }

    /// Takes a half's tiles out of the dirty set, as the work of a sweep.
    pub(super) fn begin(&mut self, member: &mut Member<T>, half: Half, plies: u8) -> Sweep {
        let layout = member.values.layout;
        let dirty = &member.dirty;
        let order = Order::by_clan(layout, half);
        let mut work = self.regions.each(order.tiles, order.long_runs.clone(), |run: Run| {
            let mut slots = Vec::new();
            for (at, sheet) in run.sheets(layout).enumerate() {
                dirty.take(sheet, at, &mut slots);
            }
            Work { run, dirty: Some(slots) }
        });
        work.retain(|work| work.tiles() > 0);
        let is_dense = std::mem::take(&mut member.is_all_dirty[half.parity]);
        if is_dense {
            work = order.runs.iter().map(|&run| Work { run, dirty: None }).collect();
        }
        self.timings.evaluations += Work::total(&work) as u64;

        // The last sweep of a table foretells this one, so that marking is seldom begun in vain.
        let marks = !is_dense || member.changed <= 1.25 * T::MANY;
        let tiles = order.tiles.max(1);
        let most_marked = if marks { (2.0 * T::MANY * tiles as f64) as usize } else { 0 };
        Sweep { work, plies, tiles, changed: AtomicUsize::new(0), most_marked }
    }

    /// Takes each run through all the steps of a sweep while it is in the cache.
    pub(super) fn sweep_in_place(
        &mut self,
        sweep: &Sweep,
        member: &mut Member<T>,
        partner: &Member<T>,
    ) {
        let level = self.level;
        let exits = member.exits;
        let source = Source::new(&member.forward, &partner.values);
        let parents = Source::new(&member.backward, &partner.values);
        let slates = Slate::all(&mut member.values, &mut member.plies, &sweep.work);
        let scratch = || {
            let evaluator = Evaluator::new(level, &source, exits);
            (evaluator, Marker::new(parents, &partner.dirty), ChangeBuffer::default())
        };
        self.regions.run(
            Work::total(&sweep.work),
            slates.into_iter().zip(&sweep.work).collect(),
            scratch,
            |(evaluator, marker, buffer), (mut slate, work)| {
                let mut changes = buffer.room(work.tiles());
                evaluator.evaluate(work, &readable(&slate.values), &mut changes);
                slate.write(level, &mut changes, sweep.plies);
                if sweep.counts(changes.len()) {
                    marker.mark_parents(level, &readable(&slate.values), &changes);
                }
            },
        );
    }

    /// Sweeps a table that is its own partner.
    fn sweep_in_bands(
        &mut self,
        sweep: &Sweep,
        alone: &mut [Member<T>],
        buffer: &mut ChangeBuffer<T>,
    ) {
        let bands = 1 + Work::total(&sweep.work) / BAND;
        for band in sweep.work.chunks(sweep.work.len().div_ceil(bands).max(1)) {
            let changes = self.evaluate(band, alone, 0, buffer);
            self.commit(sweep, band, changes, alone, 0);
        }
    }

    /// The changes that some work finds in one of the members. Nothing is written.
    pub(super) fn evaluate<'a>(
        &mut self,
        work: &[Work],
        members: &[Member<T>],
        own: usize,
        buffer: &'a mut ChangeBuffer<T>,
    ) -> Vec<Changes<'a, T>> {
        let level = self.level;
        let member = &members[own];
        let source = Source::new(&member.forward, &members[partner_of(members, own)].values);
        let mut room = buffer.room(Work::total(work));
        let tasks = work.iter().filter_map(|work| Some((work, room.split_off(work.tiles())?)));
        self.regions.run(
            Work::total(work),
            tasks.collect(),
            || Evaluator::new(level, &source, member.exits),
            |evaluator, (work, mut changes)| {
                evaluator.evaluate(work, &member.values.sheets(work.run), &mut changes);
                changes
            },
        )
    }

    /// Writes what [`TileEngine::evaluate`] has found, and marks its parents.
    pub(super) fn commit(
        &mut self,
        sweep: &Sweep,
        work: &[Work],
        mut changes: Vec<Changes<T>>,
        members: &mut [Member<T>],
        own: usize,
    ) {
        let level = self.level;
        let changed = changes.iter().map(Changes::len).sum();
        let Member { values, plies, .. } = &mut members[own];
        let tasks = Slate::all(values, plies, work).into_iter().zip(&mut changes).collect();
        self.regions
            .each(changed, tasks, |(mut slate, changes)| slate.write(level, changes, sweep.plies));
        if !sweep.counts(changed) {
            return;
        }
        let member = &members[own];
        let partner = &members[partner_of(members, own)];
        self.regions.run(
            changed,
            changes.iter().zip(work).collect(),
            || Marker::new(Source::new(&member.backward, &partner.values), &partner.dirty),
            |marker, (changes, work)| {
                marker.mark_parents(level, &member.values.sheets(work.run), changes)
            },
        );
    }
}
