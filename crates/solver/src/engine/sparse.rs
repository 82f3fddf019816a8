//! Work on scattered tiles, one at a time: evaluating the dirty ones, and finding the parents of
//! the changed ones.

use fearless_simd::Simd;
use morris_board::tiling::Layout;

use super::changes::{Changes, Place};
use super::dirty::Dirty;
use super::gather::{Source, value_of};
use super::pool::Table;
use crate::moves::{Link, Links};
use crate::tile::Tile;
use crate::vector::prefetch;

/// The links of several tiles, prefetched and held back so that their cache misses overlap.
struct Batch<Owner> {
    links: Vec<Link>,
    /// Each tile, and where its links end.
    owners: Vec<(Owner, usize)>,
}

impl<Owner> Batch<Owner> {
    const LINKS: usize = 128;

    fn new() -> Self {
        Batch { links: Vec::with_capacity(2 * Self::LINKS), owners: Vec::new() }
    }

    /// Gives the links since the last call to `owner`, and says whether the batch is full.
    #[inline(always)]
    fn close(&mut self, owner: Owner) -> bool {
        self.owners.push((owner, self.links.len()));
        self.links.len() >= Self::LINKS
    }

    #[inline(always)]
    fn drain(&mut self, mut visit: impl FnMut(&Owner, &[Link])) {
        let mut start = 0;
        for (owner, end) in &self.owners {
            visit(owner, &self.links[start..*end]);
            start = *end;
        }
        self.links.clear();
        self.owners.clear();
    }
}

/// Evaluates the dirty tiles of a table.
pub struct Evaluator<'a, S, T: Tile> {
    links: Links,
    source: Source<'a, S, T>,
    layout: &'static Layout,
    values: &'a [T],
    exits: &'a [T],
    /// Each tile's place, index, and shuffle from its view.
    batch: Batch<(Place, usize, u16)>,
}

impl<'a, S: Simd, T: Tile> Evaluator<'a, S, T> {
    pub fn new(
        links: Links,
        source: Source<'a, S, T>,
        values: &'a Table<T>,
        exits: &'a [T],
    ) -> Self {
        Evaluator { links, source, layout: values.layout, values, exits, batch: Batch::new() }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, places: &[Place], changes: &mut Changes<T>) {
        for &place in places {
            let (sheet, row, column) = place.within(self.layout);
            self.links.enter(sheet);
            let (tile, view) = (sheet.tile(row, column), self.links.view(row, column));
            prefetch(self.values, tile);
            prefetch(self.exits, tile);
            self.links.for_each(
                view,
                #[inline(always)]
                |link| {
                    prefetch(self.source.tiles, link.tile as usize);
                    self.batch.links.push(link);
                },
            );
            if self.batch.close((place, tile, view.shuffle)) {
                self.finish_batch(changes);
            }
        }
        self.finish_batch(changes);
    }

    #[inline(always)]
    fn finish_batch(&mut self, changes: &mut Changes<T>) {
        let (source, simd) = (&self.source, self.source.simd);
        self.batch.drain(
            #[inline(always)]
            |&(place, tile, shuffle), links| {
                let mut best = T::NO_MOVE.load(simd);
                for &link in links {
                    best = source.improve(best, link);
                }
                let best = T::store(best).shuffled(simd, source.shuffle(shuffle));
                changes.note(
                    simd,
                    place,
                    &self.values[tile],
                    value_of(simd, best, &self.exits[tile]),
                );
            },
        );
    }
}

/// Marks the tiles of the partner whose values a table's changes can affect.
pub struct Marker<'a, S, T: Tile> {
    links: Links,
    parents: Source<'a, S, T>,
    layout: &'static Layout,
    values: &'a [T],
    dirty: &'a Dirty,
    /// Each changed tile's old and new values, in its view.
    batch: Batch<[T; 2]>,
}

impl<'a, S: Simd, T: Tile> Marker<'a, S, T> {
    /// `links` are the partner's moves, taken back.
    pub fn new(
        links: Links,
        parents: Source<'a, S, T>,
        values: &'a Table<T>,
        dirty: &'a Dirty,
    ) -> Self {
        Marker { links, parents, layout: values.layout, values, dirty, batch: Batch::new() }
    }

    #[inline(always)]
    pub fn mark_parents(&mut self, changes: &Changes<T>) {
        let simd = self.parents.simd;
        for (old, place) in changes.iter() {
            let (sheet, row, column) = place.within(self.layout);
            if column < sheet.first_column(row) {
                // A copy has the same parents as its original.
                continue;
            }
            self.links.enter(sheet);
            let view = self.links.view(row, column);
            let shuffle = self.parents.shuffle(self.links.shuffle_into(view));
            let old = T::store(old.shuffled(simd, shuffle));
            let new = T::store(self.values[sheet.tile(row, column)].shuffled(simd, shuffle));
            let changed = old.differences(simd, &new);
            self.links.for_each(
                view,
                #[inline(always)]
                |link| {
                    if link.cells & changed != 0 {
                        prefetch(self.parents.tiles, link.tile as usize);
                        self.batch.links.push(Link { cells: link.cells & changed, ..link });
                    }
                },
            );
            if self.batch.close([old, new]) {
                self.finish_batch();
            }
        }
        self.finish_batch();
    }

    #[inline(always)]
    fn finish_batch(&mut self) {
        self.batch.drain(
            #[inline(always)]
            |[old, new], links| {
                for &link in links {
                    if T::affects(old, new, self.parents.follow(link)) & link.cells != 0 {
                        self.dirty.insert(link.tile as usize);
                    }
                }
            },
        );
    }
}
