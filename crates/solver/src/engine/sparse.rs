//! Work on scattered tiles: evaluating the dirty ones, and finding the parents of the changed ones.
//!
//! Nearly every link that is followed misses the cache. So the links of a batch of tiles are listed
//! first, and while one is followed, one further on is prefetched.

use fearless_simd::{Level, Simd, dispatch};
use morris_board::tiling::Cells;
use morris_db::prefetch::prefetch;

use super::changes::{Changes, Slot};
use super::dirty::Dirty;
use super::held::Exits;
use super::pool::Sheets;
use super::source::{Source, value_of};
use crate::moves::{BATCH, Batch, Link};
use crate::tile::{Tile, inverse};

/// How many links ahead to prefetch.
const AHEAD: usize = 32;

/// Evaluates some tiles of a run.
#[inline(always)]
pub fn evaluate<S: Simd, T: Tile>(
    simd: S,
    source: Source<T>,
    exits: Exits<T>,
    sheets: &Sheets<T>,
    mut slots: &[Slot],
    batch: &mut Batch,
    changes: &mut Changes<T>,
) {
    // Each tile of a batch: its index in the table, its old values, and the shuffle of its view.
    let mut listed = [(0, &source.tiles[0], 0); BATCH];
    // Its best moves, in that view.
    let mut best = [T::NO_MOVE; BATCH];
    while let Some(slots) = Slot::next_batch(&mut slots, sheets) {
        batch.clear();
        for (slot, listed) in slots.iter().zip(&mut listed) {
            let (sheet, old) = slot.within(sheets);
            let tile = sheet.tile(slot.row(), slot.column());
            let view = source.links.views.of(sheet, slot.row(), slot.column());
            prefetch(old);
            exits.prefetch_index(tile);
            batch.push(view.ranks);
            *listed = (tile, old, view.shuffle);
        }
        let (sheet, _) = slots[0].within(sheets);
        batch.list(simd.level(), source.links.of(sheet));
        for &(tile, ..) in &listed[..slots.len()] {
            exits.prefetch(tile);
        }
        follow_links(simd, source, batch, &mut best);
        for ((&slot, &(tile, old, shuffle)), best) in slots.iter().zip(&listed).zip(&mut best) {
            let own = best.shuffled(simd, source.shuffle(shuffle), false);
            let own = T::improve(own, exits.of(tile).load(simd), !0);
            changes.note(simd, slot, old, value_of(simd, own, old));
            *best = T::NO_MOVE;
        }
    }
}

/// Improves the best moves of each tile of a batch by its links.
#[inline(always)]
fn follow_links<S: Simd, T: Tile>(
    simd: S,
    source: Source<T>,
    batch: &Batch,
    best: &mut [T; BATCH],
) {
    let all = batch.links();
    for &link in all.iter().take(AHEAD) {
        source.prefetch(link);
    }
    for (index, link) in all.iter().enumerate() {
        source.prefetch(*all.get(index + AHEAD).unwrap_or(link));
        source.improve(simd, &mut best[link.owner()], *link, !0);
    }
    for (link, shielded) in batch.shielded_links() {
        source.improve(simd, &mut best[link.owner()], link, shielded);
    }
}

/// Marks the tiles of the partner whose values a table's changes can affect.
pub struct Marker<'a, T: Tile> {
    /// The partner's moves, taken back.
    parents: Source<'a, T>,
    dirty: &'a Dirty,
    batch: Batch,
    /// Each tile's old and new values, in its view.
    changes: [[T; 2]; BATCH],
    /// The moves back from changed cells, and the parents that they affect. Both are room, of which
    /// a start is used: a branch on what to keep would be a coin toss.
    retractions: Vec<(Link, Cells)>,
    affected: Vec<usize>,
}

impl<'a, T: Tile> Marker<'a, T> {
    pub fn new(parents: Source<'a, T>, dirty: &'a Dirty) -> Self {
        Marker {
            parents,
            dirty,
            batch: Batch::default(),
            changes: [[T::NO_MOVE; 2]; BATCH],
            retractions: Vec::new(),
            affected: Vec::new(),
        }
    }

    /// For changes that have been written to `sheets`.
    #[inline(never)]
    pub fn mark_parents(&mut self, level: Level, sheets: &Sheets<T>, changes: &Changes<T>) {
        let mut olds = changes.tiles();
        let mut rest = changes.slots();
        dispatch!(level, simd => {
            while let Some(slots) = Slot::next_batch(&mut rest, sheets) {
                let count = self.retract(simd, sheets, olds, slots);
                self.mark(simd, count);
                olds = &olds[slots.len()..];
            }
        });
    }

    /// Lists the retractions of a batch, and returns their number.
    #[inline(always)]
    fn retract<S: Simd>(
        &mut self,
        simd: S,
        sheets: &Sheets<T>,
        olds: &[T],
        slots: &[Slot],
    ) -> usize {
        let Marker { parents, ref mut batch, .. } = *self;
        let crossings = parents.links.crossings;
        let views = parents.links.views;
        let mut changed = [0; BATCH];
        batch.clear();
        for (old, slot) in olds.iter().zip(slots) {
            let (sheet, new) = slot.within(sheets);
            // A copy has the same parents as its original.
            if slot.column() >= sheet.first_column(slot.row()) {
                let view = views.of(sheet, slot.row(), slot.column());
                let owner = batch.push(view.ranks);
                let into_view = parents.shuffle(inverse(view.shuffle));
                let old = T::store(old.shuffled(simd, into_view, false));
                let new = T::store(new.shuffled(simd, into_view, false));
                self.changes[owner] = [old, new];
                changed[owner] = old.differences(simd, &new);
            }
        }
        let (sheet, _) = slots[0].within(sheets);
        batch.list(simd.level(), parents.links.of(sheet));

        self.retractions
            .resize(self.retractions.len().max(batch.links().len()), Default::default());
        let retractions = &mut self.retractions[..];
        let mut count = 0;
        for &link in batch.links() {
            let cells = crossings[link.crossing()] & changed[link.owner()];
            retractions[count] = (link, cells);
            count += usize::from(cells != 0);
        }
        count
    }

    #[inline(always)]
    fn mark<S: Simd>(&mut self, simd: S, count: usize) {
        let parents = self.parents;
        let retractions = &self.retractions[..count];
        self.affected.resize(self.affected.len().max(count), 0);
        let affected = &mut self.affected[..];
        let mut count = 0;
        for &(link, _) in retractions.iter().take(AHEAD) {
            parents.prefetch(link);
        }
        for (index, retraction @ &(link, cells)) in retractions.iter().enumerate() {
            let (later, _) = *retractions.get(index + AHEAD).unwrap_or(retraction);
            parents.prefetch(later);
            let [old, new] = &self.changes[link.owner()];
            affected[count] = link.tile();
            count += usize::from(T::affects(old, new, parents.follow(simd, link)) & cells != 0);
        }
        self.dirty.extend(&mut affected[..count]);
    }
}
