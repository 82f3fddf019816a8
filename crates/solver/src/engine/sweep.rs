//! Retrograde analysis as value iteration: tables that lead into each other start as draws, and
//! their tiles are evaluated again until none changes.
//!
//! No tile is ever read while it is written. A table is written in place while its partner is read.
//! One that is its own partner goes in *bands*, each evaluated before any of it is written. So the
//! fixed point is the same for any number of threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Tiles;
use super::changes::{ChangeBuffer, Changes};
use super::exits::route_in_pair;
use super::gather::Source;
use super::member::{Evaluator, Member, Slate, Work};
use super::order::{Half, Order};
use super::pool::{Table, readable};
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
            members[members.len() - 1 - own].is_all_dirty = [true; 2];
        }
    }
}

impl<T: Tile> Tiles<T> {
    /// The values of one or two tables that lead into each other, given their best exits.
    pub(super) fn settle(&mut self, mut tables: Vec<Table<T>>) -> Result<Vec<Table<T>>, Error> {
        let held = self.hold_exits(&mut tables, true)?;
        let routes =
            Vec::from_iter(tables.iter().map(|own| route_in_pair(own.material, self.rules)));
        let mut members = Member::all(self.rules, tables, held.by_table(), &routes);
        let (round, mut buffer, mut quiet) = (Half::round(members.len()), ChangeBuffer::new(), 0);
        for &(own, half) in round.iter().cycle() {
            let sweep = self.begin(&mut members[own], half, 0);
            if let Ok([member, partner]) = members.get_disjoint_mut([own, 1 - own]) {
                self.sweep_in_place(&sweep, member, partner);
            } else {
                let tiles: usize = sweep.work.iter().map(|work| work.run.0).sum();
                for band in sweep.work.chunks(sweep.work.len().div_ceil(1 + tiles / BAND).max(1)) {
                    let changes = self.evaluate(band, &members, own, &mut buffer);
                    self.commit(&sweep, band, changes, &mut members, own);
                }
            }
            sweep.end(&mut members, own);
            quiet = if members[own].changed == 0.0 { quiet + 1 } else { 0 };
            if quiet == round.len() {
                break;
            }
        }
        let tables = members.into_iter().map(|member| member.values).collect();
        self.pool.take_back(held.tiles);
        Ok(tables)
    }

    /// Takes a half's tiles out of the dirty set, as the work of a sweep.
    pub(super) fn begin(&mut self, member: &mut Member<T>, half: Half, plies: u8) -> Sweep {
        let (layout, dirty) = (member.values.layout, &member.dirty);
        let order = Order::by_clan(layout, half);
        let take = |(): &mut (), run: &'static [u16]| {
            let mut places = Vec::new();
            for (at, &sheet) in run.iter().enumerate() {
                dirty.take(&layout.sheets()[usize::from(sheet)], at, &mut places);
            }
            Work { run: (places.len(), run), places: Some(places) }
        };
        let mut work = self.regions.run(order.long_runs.clone(), || (), take);
        work.retain(|work| work.run.0 > 0);
        let is_dense = std::mem::take(&mut member.is_all_dirty[half.parity]);
        if is_dense {
            work = order.runs.iter().map(|&run| Work { run, places: None }).collect();
        }
        self.timings.evaluations += work.iter().map(|work| work.run.0 as u64).sum::<u64>();

        // The last sweep of a table foretells this one, so that marking is seldom begun in vain.
        let tiles = order.long_runs.iter().map(|run| run.0).sum::<usize>().max(1);

        let marks = !is_dense || member.changed <= 1.25 * T::MANY;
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
        let (level, exits) = (self.level, member.exits);
        let [source, parents] =
            [&member.forward, &member.backward].map(|links| Source::new(links, &partner.values));
        let slates = Slate::all(&mut member.values, &mut member.plies, &sweep.work);
        self.regions.run(
            slates.zip(&sweep.work).map(|((size, slate), work)| (size, (slate, work))).collect(),
            || {
                (
                    Evaluator::new(level, &source, exits),
                    Marker::new(parents, &partner.dirty),
                    ChangeBuffer::new(),
                )
            },
            |(evaluator, marker, buffer), (mut slate, work)| {
                let mut changes = buffer.room(work.run.0);
                evaluator.evaluate(work, &readable(&slate.values), &mut changes);
                slate.write(level, &mut changes, sweep.plies);
                if sweep.counts(changes.len()) {
                    marker.mark_parents(level, &readable(&slate.values), &changes);
                }
            },
        );
    }

    /// The changes that some work finds in one of the members. Nothing is written.
    pub(super) fn evaluate<'a>(
        &mut self,
        work: &[Work],
        members: &[Member<T>],
        own: usize,
        buffer: &'a mut ChangeBuffer<T>,
    ) -> Vec<Changes<'a, T>> {
        let (level, member, partner) =
            (self.level, &members[own], &members[members.len() - 1 - own]);
        let source = Source::new(&member.forward, &partner.values);
        let mut room = buffer.room(work.iter().map(|work| work.run.0).sum());
        let tasks =
            work.iter().filter_map(|work| Some((work.run.0, (work, room.split_off(work.run.0)?))));
        self.regions.run(
            tasks.collect(),
            || Evaluator::new(level, &source, member.exits),
            |evaluator, (work, mut changes)| {
                evaluator.evaluate(work, &member.values.sheets(work.run.1), &mut changes);
                changes
            },
        )
    }

    /// Writes what [`Tiles::evaluate`] has found, and marks its parents.
    pub(super) fn commit(
        &mut self,
        sweep: &Sweep,
        work: &[Work],
        mut changes: Vec<Changes<T>>,
        members: &mut [Member<T>],
        own: usize,
    ) {
        let (level, Member { values, plies, .. }) = (self.level, &mut members[own]);
        let tasks = Slate::all(values, plies, work).zip(&mut changes);
        self.regions.run(
            tasks.map(|((_, slate), changes)| (changes.len(), (slate, changes))).collect(),
            || (),
            |(), (mut slate, changes)| slate.write(level, changes, sweep.plies),
        );
        if sweep.counts(changes.iter().map(Changes::len).sum()) {
            let (member, partner) = (&members[own], &members[members.len() - 1 - own]);
            self.regions.run(
                changes.iter().zip(work).map(|task| (task.0.len(), task)).collect(),
                || Marker::new(Source::new(&member.backward, &partner.values), &partner.dirty),
                |marker, (changes, work)| {
                    marker.mark_parents(level, &member.values.sheets(work.run.1), changes)
                },
            );
        }
    }
}
