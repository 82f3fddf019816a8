//! Solving under a limit on plies without a capture.
//!
//! With `k` plies left, a position's outcome follows from its exits and from its partner's outcomes
//! with `k - 1` left, and with none left it is a draw. So sweep `k` of a pair reads only what sweep
//! `k - 1` wrote, and decides exactly the cells that need `k` plies. That number is noted in a byte
//! beside them, and the sweeps stop at the limit.

use morris_board::Material;

use super::changes::ChangeBuffer;
use super::exits::route_in_pair;
use super::member::Member;
use super::order::Half;
use super::pass::Change;
use super::pool::Table;
use super::{BeforeReading, Tiles};
use crate::Error;
use crate::moves::{Mills, Motion, Route};
use crate::plan::Unit;
use crate::tile::{Scores, Tile};

impl<T: Tile> Tiles<T> {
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
            self.change_each(&mut partner, Change::Negate);
            tables.push(partner);
            routes.push(Route::new(Motion::Slide, Mills::NEVER));
        }
        // An exit that wins takes a ply too, so it is left for the first sweep to find.
        let held = self.hold_exits(&mut tables, false)?;
        let mut members = Member::all(self.rules, tables, held.by_table(), &routes);
        for member in &mut members {
            let plies = member.plies.insert(self.plies_pool.blank(member.values.material)?);
            self.timed(|time| &mut time.sweeps, |this| this.fill(plies, Scores::NO_MOVE));
        }
        let mut buffer = ChangeBuffer::new();
        self.timed(
            |time| &mut time.sweeps,
            |this| (1..=limit).all(|level| this.sweep_level(level, &mut members, &mut buffer)),
        );
        self.plies = members.iter_mut().filter_map(|member| member.plies.take()).collect();
        let tables = members.into_iter().map(|member| member.values).collect();
        self.pool.take_back(held.tiles);
        Ok(tables)
    }

    /// Decides the cells that need `level` plies, and says whether there were any. The first table
    /// is written last, once its partner has been swept against what it was.
    fn sweep_level(
        &mut self,
        level: u8,
        members: &mut [Member<T>],
        buffer: &mut ChangeBuffer<T>,
    ) -> bool {
        let sweep = self.begin(&mut members[0], Half::WHOLE, level);
        let changes = self.evaluate(&sweep.work, members, 0, buffer);
        if let [first, second] = members {
            let other = self.begin(second, Half::WHOLE, level);
            self.sweep_in_place(&other, second, first);
            other.end(members, 1);
        }
        self.commit(&sweep, &sweep.work, changes, members, 0);
        sweep.end(members, 0);
        members.iter().any(|member| member.changed > 0.0)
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
