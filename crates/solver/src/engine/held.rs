//! The exits that sweeps must keep in mind.
//!
//! An exit that wins is in a position's value from the start, and stays there. Only the others can
//! matter later, by keeping a position from being lost, or lost so soon. Many tiles have none.

use fearless_simd::{Simd, dispatch};
use morris_db::prefetch::{prefetch, prefetch_at};

use super::TileEngine;
use super::dirty::bits_within;
use super::pool::Table;
use crate::Error;
use crate::memory::Buffer;
use crate::parallel::task_size;
use crate::tile::Tile;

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
    /// The index of a tile's exits, or else of the next tile's that are held.
    #[inline(always)]
    fn find(&self, tile: usize) -> usize {
        let Group { held, first } = self.groups[tile / 64];
        let earlier = held & ((1 << (tile % 64)) - 1);
        first + earlier.count_ones() as usize
    }

    /// A tile's exits.
    #[inline(always)]
    pub fn of(&self, tile: usize) -> &'a T {
        let is_held = self.groups[tile / 64].held >> (tile % 64) & 1;
        &self.tiles[self.find(tile) * is_held as usize]
    }

    /// Improves the best moves of consecutive tiles, from the `first` on, by their exits.
    #[inline(always)]
    pub fn improve<S: Simd>(&self, simd: S, first: usize, best: &mut [T]) {
        let mut exits = self.tiles[self.find(first)..].iter();
        let tiles = first..first + best.len();
        for group in first / 64..tiles.end.div_ceil(64) {
            let mut held = self.groups[group].held & bits_within(group, &tiles);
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
        &self.tiles[self.find(first)..self.find(first + len - 1)]
    }
}

impl<T: Tile> TileEngine<T> {
    /// Turns tables of best exits into draws, or `with_wins` into wins where an exit wins.
    pub(super) fn hold_exits(
        &mut self,
        tables: &mut [Table<T>],
        with_wins: bool,
    ) -> Result<HeldExits<T>, Error> {
        let mut groups: Vec<_> =
            tables.iter().map(|table| self.find_held(table, with_wins)).collect();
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
        let level = self.level;
        let task = task_size(table.len()).next_multiple_of(64);
        let mut groups = vec![Group::default(); table.len().div_ceil(64)];
        let tasks = table.chunks(task).zip(groups.chunks_mut(task / 64)).collect();
        self.regions.each(table.len(), tasks, |(tiles, groups)| {
            dispatch!(level, simd => mark_held(simd, tiles, groups, with_wins));
        });
        groups
    }

    fn move_held(
        &mut self,
        table: &mut Table<T>,
        groups: &[Group],
        mut room: &mut [T],
        with_wins: bool,
    ) {
        let level = self.level;
        let len = table.len();
        let task = task_size(len).next_multiple_of(64);
        let mut tasks = Vec::new();
        for (tiles, groups) in table.chunks_mut(task).zip(groups.chunks(task / 64)) {
            let count = groups.iter().map(|group| group.held.count_ones() as usize).sum();
            let (held, rest) = room.split_at_mut(count);
            room = rest;
            tasks.push((tiles, groups, held));
        }
        self.regions.each(len, tasks, |(tiles, groups, held)| {
            dispatch!(level, simd => take_held(simd, tiles, groups, held, with_wins));
        });
    }
}

/// Notes which tiles have exits to hold.
#[inline(always)]
fn mark_held<S: Simd, T: Tile>(simd: S, tiles: &[T], groups: &mut [Group], with_wins: bool) {
    for (group, tiles) in groups.iter_mut().zip(tiles.chunks(64)) {
        for (index, exits) in tiles.iter().enumerate() {
            // An exit wins if it leads to a loss.
            let (_, winning) = exits.wins_and_losses(simd);
            let settled = if with_wins { winning } else { 0 };
            let is_held = exits.differences(simd, &T::NO_MOVE) & !settled != 0;
            group.held |= u64::from(is_held) << index;
        }
    }
}

/// Copies those exits to `held`, and gives every tile the values that sweeps start from.
#[inline(always)]
fn take_held<S: Simd, T: Tile>(
    simd: S,
    tiles: &mut [T],
    groups: &[Group],
    held: &mut [T],
    with_wins: bool,
) {
    let mut next = 0;
    for (group, tiles) in groups.iter().zip(tiles.chunks_mut(64)) {
        for (index, tile) in tiles.iter_mut().enumerate() {
            // Copying every tile costs less than guessing which.
            if let Some(held) = held.get_mut(next) {
                *held = *tile;
            }
            next += (group.held >> index & 1) as usize;
            let best = T::improve(T::DRAW.load(simd), tile.load(simd), !0);
            *tile = if with_wins { T::store(T::negate(best)) } else { T::DRAW };
        }
    }
}
