//! Solving under a limit on plies without a capture.
//!
//! With `k` plies left, a position's outcome follows from its exits and from its partner's outcomes
//! with `k - 1` left, and with none left it is a draw. So sweep `k` of a pair reads only what sweep
//! `k - 1` wrote, and decides exactly the cells that need `k` plies. That number is noted in a byte
//! beside them, and the sweeps stop at the limit.

use std::time::Instant;

use morris_board::Material;
use morris_db::Metric;

use super::changes::ChangeBuffer;
use super::exits::route_in_pair;
use super::member::Member;
use super::order::Half;
use super::pool::Table;
use super::{Engine, TileEngine};
use crate::Error;
use crate::moves::{Mills, Motion, Route};
use crate::plan::Unit;
use crate::tile::{Scores, Tile};

impl<T: Tile> TileEngine<T> {
    /// The outcomes of a unit on a fresh counter. Its plies are left in [`TileEngine::plies`].
    pub(super) fn solve_within(&mut self, limit: u8, unit: &Unit) -> Result<Vec<Table<T>>, Error> {
        let mut tables = self.exits_of(unit)?;
        let mut routes: Vec<Route> =
            unit.tables.iter().map(|&table| route_in_pair(table, self.rules)).collect();
        if !unit.is_cyclic {
            // The partner is finished and must place, so its values are its exits turned back.
            let mut partner = self.fetch(unit.tables[0].swapped())?;
            self.negate(&mut partner);
            tables.push(partner);
            routes.push(Route::new(Motion::Slide, Mills::NEVER));
        }
        // An exit that wins takes a ply too, so it is left for the first sweep to find.
        let held = self.hold_exits(&mut tables, false)?;
        let mut members = Member::all(self.rules, tables, held.by_table(), &routes);

        let start = Instant::now();
        for member in &mut members {
            let mut plies = self.plies_pool.blank(member.values.material)?;
            self.fill(&mut plies, Scores::NO_MOVE);
            member.plies = Some(plies);
        }
        let mut buffer = std::mem::take(&mut self.changes);
        for plies in 1..=limit {
            if !self.sweep_level(plies, &mut members, &mut buffer) {
                break;
            }
        }
        self.changes = buffer;
        self.timings.sweeps += start.elapsed();

        self.plies = members.iter_mut().filter_map(|member| member.plies.take()).collect();
        let tables = members.into_iter().map(|member| member.values).collect();
        self.pool.take_back(held.tiles);
        Ok(tables)
    }

    /// Decides the cells that need so many plies, and says whether there were any. The first table
    /// is written last, once its partner has been swept against what it was.
    fn sweep_level(
        &mut self,
        plies: u8,
        members: &mut [Member<T>],
        buffer: &mut ChangeBuffer<T>,
    ) -> bool {
        let sweep = self.begin(&mut members[0], Half::WHOLE, plies);
        let changes = self.evaluate(&sweep.work, members, 0, buffer);
        if let [first, second] = members {
            let other = self.begin(second, Half::WHOLE, plies);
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
            self.solve(&Unit::of(material, self.rules))?;
        }
        let solved = self.fetch(material)?;
        let mut stored = self.pool.blank(material)?;
        let mut stored_plies = self.plies_pool.blank(material)?;
        self.load(&mut stored, T::METRIC)?;
        self.load(&mut stored_plies, Metric::ToCapture)?;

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
