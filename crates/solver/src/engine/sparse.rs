//! Work on scattered tiles: evaluating the dirty ones, and finding the parents of the changed ones.
//!
//! Nearly every link that is followed misses the cache. So the links of a batch of tiles are listed
//! first, and while one is followed, one further on is prefetched.

use fearless_simd::Simd;
use morris_board::tiling::{Cells, Layout};

use super::changes::{Changes, Place};
use super::dirty::Dirty;
use super::gather::{Source, value_of};
use super::held::Exits;
use super::pool::Table;
use crate::moves::{BATCH, Batch, Link, Links};
use crate::tile::{Tile, inverse};
use crate::vector::prefetch_at;

/// How many links ahead to prefetch.
const AHEAD: usize = 32;

/// Evaluates the dirty tiles of a table.
pub struct Evaluator<'a, S, T: Tile> {
    links: Links,
    source: Source<'a, S, T>,
    layout: &'static Layout,
    values: &'a [T],
    exits: Exits<'a, T>,
    batch: Batch,
}

impl<'a, S: Simd, T: Tile> Evaluator<'a, S, T> {
    pub fn new(
        links: Links,
        source: Source<'a, S, T>,
        values: &'a Table<T>,
        exits: Exits<'a, T>,
    ) -> Self {
        Evaluator { links, source, layout: values.layout, values, exits, batch: Batch::default() }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, mut places: &[Place], changes: &mut Changes<T>) {
        let Evaluator { ref mut links, source, layout, values, exits, ref mut batch } = *self;
        let (simd, crossings, views) = (source.simd, links.crossings, links.views);
        // Each tile of a batch with the shuffle of its view, and the best moves in that view.
        let (mut listed, mut best) = ([(0, 0); BATCH], [T::NO_MOVE; BATCH]);
        while let Some(places) = Place::next_batch(&mut places, layout) {
            batch.clear();
            for (place, listed) in places.iter().zip(&mut listed) {
                let (sheet, row, column) = place.within(layout);
                let (tile, view) = (sheet.tile(row, column), views.of(sheet, row, column));
                prefetch_at(values, tile);
                exits.prefetch_index(tile);
                batch.push(view.ranks);
                *listed = (tile, view.shuffle);
            }
            links.enter(places[0].within(layout).0);
            batch.list(simd, links);
            listed[..places.len()].iter().for_each(|&(tile, _)| exits.prefetch(tile));

            let all = batch.links();
            all.iter().take(AHEAD).for_each(|&link| source.prefetch(link));
            for (index, link) in all.iter().enumerate() {
                source.prefetch(*all.get(index + AHEAD).unwrap_or(link));
                source.improve(&mut best[link.owner()], *link, crossings[link.crossing()]);
            }
            for (link, shielded) in batch.shielded_links() {
                source.improve(
                    &mut best[link.owner()],
                    link,
                    crossings[link.crossing()] & shielded,
                );
            }

            for ((&place, &(tile, shuffle)), best) in places.iter().zip(&listed).zip(&mut best) {
                let (own, old) =
                    (best.shuffled(simd, source.shuffle(shuffle), false), &values[tile]);
                changes.note(simd, place, old, value_of(simd, own, exits.of(tile), old));
                *best = T::NO_MOVE;
            }
        }
    }
}

/// Marks the tiles of the partner whose values a table's changes can affect.
pub struct Marker<'a, S, T: Tile> {
    links: Links,
    parents: Source<'a, S, T>,
    layout: &'static Layout,
    values: &'a [T],
    dirty: &'a Dirty,
    batch: Batch,
    /// Each tile's old and new values, in its view.
    changes: [[T; 2]; BATCH],
    /// The moves back from changed cells, and the parents that they affect. Both are room, of which
    /// a start is used: a branch on what to keep would be a coin toss.
    retractions: Vec<(Link, Cells)>,
    affected: Vec<usize>,
}

impl<'a, S: Simd, T: Tile> Marker<'a, S, T> {
    /// `links` are the partner's moves, taken back.
    pub fn new(
        links: Links,
        parents: Source<'a, S, T>,
        values: &'a Table<T>,
        dirty: &'a Dirty,
    ) -> Self {
        let (batch, retractions, affected) = Default::default();
        let (layout, changes) = (values.layout, [[T::NO_MOVE; 2]; BATCH]);
        Marker { links, parents, layout, values, dirty, batch, changes, retractions, affected }
    }

    #[inline(always)]
    pub fn mark_parents(&mut self, changes: &Changes<T>) {
        let (mut olds, mut rest) = changes.as_slices();
        while let Some(places) = Place::next_batch(&mut rest, self.layout) {
            let count = self.retract(olds, places, rest);
            self.mark(count);
            olds = &olds[places.len()..];
        }
    }

    /// Lists the retractions of a batch, and returns their number.
    #[inline(always)]
    fn retract(&mut self, olds: &[T], places: &[Place], next: &[Place]) -> usize {
        let Marker { ref mut links, parents, layout, values, ref mut batch, .. } = *self;
        let (simd, crossings, views, mut changed) =
            (parents.simd, links.crossings, links.views, [0; BATCH]);
        batch.clear();
        for (index, (old, place)) in olds.iter().zip(places).enumerate() {
            prefetch_at(values, next.get(index).unwrap_or(place).tile(layout));
            let (sheet, row, column) = place.within(layout);
            // A copy has the same parents as its original.
            if column >= sheet.first_column(row) {
                let view = views.of(sheet, row, column);
                let (owner, into_view) =
                    (batch.push(view.ranks), parents.shuffle(inverse(view.shuffle)));
                let old = T::store(old.shuffled(simd, into_view, false));
                let new =
                    T::store(values[sheet.tile(row, column)].shuffled(simd, into_view, false));
                (self.changes[owner], changed[owner]) = ([old, new], old.differences(simd, &new));
            }
        }
        links.enter(places[0].within(layout).0);
        batch.list(simd, links);

        self.retractions
            .resize(self.retractions.len().max(batch.links().len()), Default::default());
        let (retractions, mut count) = (&mut self.retractions[..], 0);
        for &link in batch.links() {
            let cells = crossings[link.crossing()] & changed[link.owner()];
            retractions[count] = (link, cells);
            count += usize::from(cells != 0);
        }
        count
    }

    #[inline(always)]
    fn mark(&mut self, count: usize) {
        let (parents, retractions) = (self.parents, &self.retractions[..count]);
        self.affected.resize(self.affected.len().max(count), 0);
        let (affected, mut count) = (&mut self.affected[..], 0);
        retractions.iter().take(AHEAD).for_each(|first| parents.prefetch(first.0));
        for (index, retraction @ &(link, cells)) in retractions.iter().enumerate() {
            parents.prefetch(retractions.get(index + AHEAD).unwrap_or(retraction).0);
            let [old, new] = &self.changes[link.owner()];
            affected[count] = link.tile();
            count += usize::from(T::affects(old, new, parents.follow(link)) & cells != 0);
        }
        self.dirty.extend(&affected[..count]);
    }
}
