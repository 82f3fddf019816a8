//! The exits that sweeps must keep in mind.
//!
//! An exit that wins is in a position's value from the start, and stays there. Only the others can
//! matter later, by keeping a position from being lost, or lost so soon. Many tiles have none.

use fearless_simd::Simd;

use super::Tiles;
use super::pool::{Buffer, Table};
use crate::Error;
use crate::parallel::task_size;
use crate::tile::Tile;
use crate::vector::{prefetch, prefetch_at};

/// Which of 64 tiles have exits here, and the index of the first of those.
#[derive(Clone, Copy, Default)]
struct Group {
    held: u64,
    first: usize,
}

pub struct HeldExits<T> {
    groups: Vec<Group>,
    /// The first is [`Tile::NO_MOVE`], which stands for all that are left out.
    tiles: Buffer<T>,
}

impl<T: Tile> HeldExits<T> {
    pub fn view(&self) -> Exits<'_, T> {
        Exits { groups: &self.groups, tiles: &self.tiles }
    }
}

/// [`HeldExits`] as plain slices, which a loop can keep in registers.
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

impl<S: Simd, T: Tile> Tiles<S, T> {
    /// Turns a table of best exits into draws, or `with_wins` into wins where an exit wins.
    pub(super) fn hold_exits(
        &mut self,
        table: &mut Table<T>,
        with_wins: bool,
    ) -> Result<HeldExits<T>, Error> {
        let (simd, task) = (self.simd, task_size(table.len()).next_multiple_of(64));
        let mut groups = vec![Group::default(); table.len().div_ceil(64)];
        let tasks = table.chunks(task).zip(groups.chunks_mut(task / 64));
        self.regions.run_vectorized(
            simd,
            tasks.map(|task| (task.0.len(), task)).collect(),
            || (),
            #[inline(always)]
            |(), (tiles, groups)| {
                for (group, tiles) in groups.iter_mut().zip(tiles.chunks(64)) {
                    for (index, exits) in tiles.iter().enumerate() {
                        let settled = if with_wins { exits.wins_and_losses(simd).1 } else { 0 };
                        let is_held = exits.differences(simd, &T::NO_MOVE) & !settled != 0;
                        group.held |= u64::from(is_held) << index;
                    }
                }
            },
        );
        let mut count = 1;
        for group in &mut groups {
            group.first = count;
            count += group.held.count_ones() as usize;
        }
        let mut tiles = Buffer::new(count)?;
        tiles[0] = T::NO_MOVE;
        let mut rest = &mut tiles[1..];
        let tasks =
            table.chunks_mut(task).zip(groups.chunks(task / 64)).filter_map(|(own, groups)| {
                let count = groups.iter().map(|group| group.held.count_ones() as usize).sum();
                Some((own.len(), (own, groups, rest.split_off_mut(..count)?)))
            });
        self.regions.run_vectorized(
            simd,
            tasks.collect(),
            || (),
            #[inline(always)]
            |(), (own, groups, held)| {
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
            },
        );
        Ok(HeldExits { groups, tiles })
    }
}
