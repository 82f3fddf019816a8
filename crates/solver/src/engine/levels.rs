//! Solving under a limit on plies without a capture.
//!
//! With `k` plies left, a position's outcome follows from its exits and from its partner's outcomes
//! with `k - 1` left, and with none left it is a draw. So sweep `k` of a pair reads only what sweep
//! `k - 1` wrote, and decides exactly the cells that need `k` plies. That number is noted in a byte
//! beside them, and the sweeps stop at the limit.

use fearless_simd::Simd;
use morris_board::Material;

use super::band::bands;
use super::changes::{ChangeBuffer, Changes};
use super::exits::route_in_pair;
use super::half::Half;
use super::member::Member;
use super::pool::Table;
use super::{BeforeReading, Tiles};
use crate::Error;
use crate::moves::{Mills, Motion, Route};
use crate::plan::Unit;
use crate::tile::{Scores, Tile};

impl<S: Simd, T: Tile> Tiles<S, T> {
    /// The outcomes of a unit on a fresh counter. Its plies are left in [`Tiles::plies`].
    pub(super) fn solve_within(
        &mut self,
        limit: u8,
        unit: &Unit,
        before_reading: BeforeReading,
    ) -> Result<Vec<Table<T>>, Error> {
        let (mut tables, mut routes) = (Vec::new(), Vec::new());
        for &table in &unit.tables {
            tables.push(self.best_exits(table, before_reading)?);
            routes.push(route_in_pair(table, self.rules));
        }
        if !unit.is_cyclic {
            // The partner is finished and must place, so its values are its exits turned back.
            let mut partner = self.fetch(unit.tables[0].swapped(), before_reading)?;
            self.negate(&mut partner);
            tables.push(partner);
            routes.push(Route::new(Motion::Slide, Mills::NEVER));
        }
        // An exit that wins takes a ply too, so it is left for the first sweep to find.
        let held = self.hold_exits(&mut tables, false)?;
        let (mut members, mut plies) = (Vec::new(), Vec::new());
        for ((values, exits), route) in tables.drain(..).zip(held.by_table()).zip(routes) {
            let mut counts = self.plies_pool.blank(values.material)?;
            self.fill(&mut counts, Scores::NO_MOVE);
            members.push(Member::new(values, exits, route));
            plies.push(counts);
        }

        self.timed(
            unit.tables[0],
            |time| &mut time.sweeps,
            |this| {
                let mut buffers = Vec::from_iter(members.iter().map(|_| ChangeBuffer::new()));
                (1..=limit)
                    .all(|level| this.sweep_level(level, &mut members, &mut plies, &mut buffers))
            },
        );
        self.plies = plies;
        tables.extend(members.into_iter().map(|member| member.values));
        self.pool.take_back(held.tiles);
        Ok(tables)
    }

    /// Decides the cells that need `level` plies, and says whether there were any.
    fn sweep_level(
        &mut self,
        level: u8,
        members: &mut [Member<T>],
        plies: &mut [Table<Scores>],
        buffers: &mut [ChangeBuffer<T>],
    ) -> bool {
        let last = members.len() - 1;
        let mut changes = Vec::new();
        for (own, buffer) in buffers.iter_mut().enumerate() {
            let scattered = self.take_dirty(&mut members[own], Half::WHOLE);
            let tasks = bands(members[own].values.layout, Half::WHOLE, scattered.as_deref())
                .into_iter()
                .flatten();
            let found = self.evaluate(
                &members[own],
                &members[last - own].values,
                buffer.share(tasks.collect()),
            );
            changes.push(Changes::balanced(found));
        }
        for ((member, plies), changes) in members.iter_mut().zip(plies).zip(&mut changes) {
            self.note_level(level, &member.values, plies, changes);
            self.write(&mut member.values, changes);
            member.changed =
                changes.iter().map(Changes::len).sum::<usize>() as f64 / member.values.len() as f64;
        }
        for (own, changes) in changes.iter().enumerate() {
            if members[own].changed > T::MANY {
                members[last - own].is_all_dirty = [true; 2];
            } else {
                self.mark_parents(&members[own].values, &members[last - own], changes);
            }
        }
        members.iter().any(|member| member.changed > 0.0)
    }

    fn note_level(
        &mut self,
        level: u8,
        old: &Table<T>,
        plies: &mut Table<Scores>,
        changes: &mut [Changes<T>],
    ) {
        let (simd, layout, old) = (self.simd, old.layout, &old[..]);
        self.regions.run(
            Changes::with_stretches(changes, layout, plies),
            || (),
            |(), (changes, stretch)| {
                simd.vectorize(
                    #[inline(always)]
                    || {
                        let mut first = None;
                        for (new, place) in changes.iter() {
                            let (tile, level) =
                                (place.tile(layout), Scores::splat(level).load(simd));
                            let noted = &mut stretch[tile - *first.get_or_insert(tile)];
                            let decided = new.differences(simd, &old[tile]);
                            *noted =
                                Scores::store(Scores::improve(noted.load(simd), level, decided));
                        }
                    },
                );
            },
        );
    }

    /// The classes of a stored table that differ from those of solving it again.
    pub(super) fn differences_from_solving(
        &mut self,
        material: Material,
        most: usize,
    ) -> Result<Vec<u64>, Error> {
        if self.plies.iter().all(|plies| plies.material != material) {
            crate::engine::Engine::solve(self, &Unit::of(material, self.rules), &mut |_| Ok(()))?;
        }
        let solved = self.fetch(material, &mut |_| Ok(()))?;
        let (mut stored, mut stored_plies) =
            (self.pool.blank(material)?, self.plies_pool.blank(material)?);
        self.load(&mut stored, T::METRIC)?;
        self.load(&mut stored_plies, morris_db::Metric::ToCapture)?;

        let mut classes = self.differences(&solved, &stored, most);
        let plies = std::mem::take(&mut self.plies);
        for plies in plies.iter().filter(|plies| plies.material == material) {
            classes.extend(self.differences(plies, &stored_plies, most));
        }
        classes.sort_unstable();
        classes.dedup();
        self.plies = plies;
        self.plies_pool.release(stored_plies);
        self.pool.release(stored);
        self.pool.keep(solved);
        Ok(classes)
    }
}
