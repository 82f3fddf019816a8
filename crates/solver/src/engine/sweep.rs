//! Retrograde analysis as value iteration: tables that lead into each other start as draws, and
//! their tiles are evaluated again until none changes.

use std::ops::Range;

use fearless_simd::Simd;

use super::Tiles;
use super::band::bands;
use super::changes::{ChangeBuffer, Changes, Place};
use super::exits::route_in_pair;
use super::half::Half;
use super::member::Member;
use super::pool::Table;
use crate::Error;
use crate::tile::Tile;

impl<S: Simd, T: Tile> Tiles<S, T> {
    /// The values of one or two tables that lead into each other, given their best exits.
    pub(super) fn settle(&mut self, mut tables: Vec<Table<T>>) -> Result<Vec<Table<T>>, Error> {
        let (held, mut members) = (self.hold_exits(&mut tables, true)?, Vec::new());
        for (table, exits) in tables.drain(..).zip(held.by_table()) {
            let route = route_in_pair(table.material, self.rules);
            members.push(Member::new(table, exits, route));
        }
        let (round, mut buffer, mut quiet) = (Half::round(members.len()), ChangeBuffer::new(), 0);
        for &(own, half) in round.iter().cycle() {
            self.sweep(&mut members, own, half, &mut buffer);
            quiet = if members[own].changed == 0.0 { quiet + 1 } else { 0 };
            if quiet == round.len() {
                break;
            }
        }
        tables.extend(members.into_iter().map(|member| member.values));
        self.pool.take_back(held.tiles);
        Ok(tables)
    }

    /// Takes a half's tiles out of the dirty set. Returns them, unless all are dirty.
    pub(super) fn take_dirty(&mut self, member: &mut Member<T>, half: Half) -> Option<Vec<Place>> {
        let (layout, dirty) = (member.values.layout, &member.dirty);
        let take = |(): &mut (), sheets: Range<usize>| {
            let mut places = Vec::new();
            let sheets = sheets.filter(|&index| half.has(&layout.sheets()[index]));
            sheets.for_each(|index| dirty.take(layout, index, &mut places));
            places
        };
        let places = self.regions.run(member.runs.clone(), || (), take);
        let is_all = std::mem::take(&mut member.is_all_dirty[half.parity]);
        let scattered = (!is_all).then(|| places.concat());
        self.timings.evaluations +=
            scattered.as_ref().map_or_else(|| half.tiles_in(layout), Vec::len) as u64;
        scattered
    }

    /// Evaluates the dirty tiles of half a member, and marks what must follow in its partner.
    fn sweep(
        &mut self,
        members: &mut [Member<T>],
        own: usize,
        half: Half,
        buffer: &mut ChangeBuffer<T>,
    ) {
        let (partner, layout) = ((own + 1) % members.len(), members[own].values.layout);
        let scattered = self.take_dirty(&mut members[own], half);
        let share = |changed: usize, tiles: usize| changed as f64 / tiles.max(1) as f64;
        // Adding up the sheets takes longer than a small sweep, and an estimate will do.
        let tiles = layout.tiles() / members.len();

        // The last sweep of a table foretells this one, so that marking is seldom begun in vain.
        let mut marks = members[own].changed <= 1.25 * T::MANY || scattered.is_some();
        let mut changed = 0;
        if let (false, Ok([member, partner])) = (marks, members.get_disjoint_mut([own, partner])) {
            changed = self.update_in_place(member, half, &partner.values);
        } else {
            for band in bands(layout, half, scattered.as_deref()) {
                let changes =
                    self.evaluate(&members[own], &members[partner].values, buffer.share(band));
                let mut changes = Changes::balanced(changes);
                self.write(&mut members[own].values, &mut changes);
                changed += changes.iter().map(Changes::len).sum::<usize>();
                marks &= share(changed, tiles) <= 2.0 * T::MANY;
                if marks {
                    self.mark_parents(&members[own].values, &members[partner], &changes);
                }
            }
        }
        members[own].changed = share(changed, tiles);
        if changed > 0 && !marks {
            members[partner].is_all_dirty = [true; 2];
        }
    }
}
