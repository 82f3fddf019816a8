//! The exits that sweeps must keep in mind.
//!
//! An exit that wins is in a position's value from the start, and stays there. Only the others can
//! matter later, by keeping a position from being lost, or lost so soon. Many tiles have none.

use fearless_simd::{Simd, dispatch};

use super::Tiles;
use super::pool::Table;
use crate::Error;
use crate::pages::Buffer;
use crate::parallel::task_size;
use crate::tile::Tile;
use crate::vector::{prefetch, prefetch_at};

/// Which of 64 tiles have exits here, and the index of the first of those.
#[derive(Clone, Copy, Default)]
struct Group {
    held: u64,
    first: usize,
}

/// The exits of the tables of a pair, in one of the pool's buffers.
pub struct HeldExits<T> {
    /// By table.
    groups: Vec<Vec<Group>>,
    /// The first is [`Tile::NO_MOVE`], which stands for all that are left out.
    pub tiles: Buffer<T>,
}

impl<T: Tile> HeldExits<T> {
    pub fn by_table(&self) -> impl Iterator<Item = Exits<'_, T>> {
        self.groups.iter().map(|groups| Exits { groups, tiles: &self.tiles })
    }
}

/// One table's [`HeldExits`] as plain slices, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct Exits<'a, T> {
    groups: &'a [Group],
    tiles: &'a [T],
}

impl<'a, T: Tile> Exits<'a, T> {
    /// The index of a tile's exits, or else of the next tile's that are held; and which it is.
    #[inline(always)]
    fn find(&self, tile: usize) -> (usize, bool) {
        let (Group { held, first }, bit) = (self.groups[tile / 64], 1 << (tile % 64));
        (first + (held & (bit - 1)).count_ones() as usize, held & bit != 0)
    }

    #[inline(always)]
    pub fn of(&self, tile: usize) -> &'a T {
        let (index, is_held) = self.find(tile);
        &self.tiles[index * usize::from(is_held)]
    }

    /// Improves the best moves of consecutive tiles, from the `first` on, by their exits.
    #[inline(always)]
    pub fn improve<S: Simd>(&self, simd: S, first: usize, best: &mut [T]) {
        let (mut exits, end) = (self.tiles[self.find(first).0..].iter(), first + best.len());
        for group in first / 64..end.div_ceil(64) {
            let [below, above] =
                [first.saturating_sub(64 * group), (64 * group + 64).saturating_sub(end)];
            let mut held = self.groups[group].held & !0 << below & !0 >> above;
            while held != 0
                && let Some(exits) = exits.next()
            {
                let best = &mut best[64 * group + held.trailing_zeros() as usize - first];
                *best = T::store(T::improve(best.load(simd), exits.load(simd), !0));
                held &= held - 1;
            }
        }
    }

    /// The first of two cache misses on the way to a tile's exits.
    #[inline(always)]
    pub fn prefetch_index(&self, tile: usize) {
        prefetch_at(self.groups, tile / 64);
    }

    #[inline(always)]
    pub fn prefetch(&self, tile: usize) {
        prefetch(self.of(tile));
    }

    /// What is held for `len` tiles from `first` on.
    #[inline(always)]
    pub fn among(&self, first: usize, len: usize) -> &'a [T] {
        &self.tiles[self.find(first).0..self.find(first + len - 1).0]
    }
}

impl<T: Tile> Tiles<T> {
    /// Turns tables of best exits into draws, or `with_wins` into wins where an exit wins.
    pub(super) fn hold_exits(
        &mut self,
        tables: &mut [Table<T>],
        with_wins: bool,
    ) -> Result<HeldExits<T>, Error> {
        let mut groups =
            Vec::from_iter(tables.iter().map(|table| self.find_held(table, with_wins)));
        let mut count = 1;
        for group in groups.iter_mut().flatten() {
            group.first = count;
            count += group.held.count_ones() as usize;
        }
        let mut tiles = self.pool.lend(count)?;
        tiles[0] = T::NO_MOVE;
        for (table, groups) in tables.iter_mut().zip(&groups) {
            self.move_held(table, groups, &mut tiles[groups[0].first..], with_wins);
        }
        Ok(HeldExits { groups, tiles })
    }

    fn find_held(&mut self, table: &Table<T>, with_wins: bool) -> Vec<Group> {
        let (level, task) = (self.level, task_size(table.len()).next_multiple_of(64));
        let mut groups = vec![Group::default(); table.len().div_ceil(64)];
        let tasks = table.chunks(task).zip(groups.chunks_mut(task / 64));
        self.regions.run(
            tasks.map(|task| (task.0.len(), task)).collect(),
            || (),
            |(), (tiles, groups)| {
                dispatch!(level, simd => {
                    for (group, tiles) in groups.iter_mut().zip(tiles.chunks(64)) {
                        for (index, exits) in tiles.iter().enumerate() {
                            let settled = if with_wins { exits.wins_and_losses(simd).1 } else { 0 };
                            let is_held = exits.differences(simd, &T::NO_MOVE) & !settled != 0;
                            group.held |= u64::from(is_held) << index;
                        }
                    }
                })
            },
        );
        groups
    }

    fn move_held(
        &mut self,
        table: &mut Table<T>,
        groups: &[Group],
        mut rest: &mut [T],
        with_wins: bool,
    ) {
        let (level, task) = (self.level, task_size(table.len()).next_multiple_of(64));
        let tasks =
            table.chunks_mut(task).zip(groups.chunks(task / 64)).filter_map(|(own, groups)| {
                let count = groups.iter().map(|group| group.held.count_ones() as usize).sum();
                Some((own.len(), (own, groups, rest.split_off_mut(..count)?)))
            });
        self.regions.run(
            tasks.collect(),
            || (),
            |(), (own, groups, held)| {
                dispatch!(level, simd => {
                    let mut next = 0;
                    for (group, own) in groups.iter().zip(own.chunks_mut(64)) {
                        for (index, tile) in own.iter_mut().enumerate() {
                            // Copying every tile costs less than guessing which.
                            if let Some(held) = held.get_mut(next) {
                                *held = *tile;
                            }
                            next += (group.held >> index & 1) as usize;
                            let best = T::improve(T::DRAW.load(simd), tile.load(simd), !0);
                            *tile = if with_wins { T::store(T::negate(best)) } else { T::DRAW };
                        }
                    }
                })
            },
        );
    }
}
