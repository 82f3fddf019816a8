//! The few large buffers that tables live in. Fresh pages are slow to get, so they are reused.

use std::ops::{Deref, DerefMut};

use morris_board::tiling::{Layout, Sheet};
use morris_board::{Material, Rules};

use super::order::{Order, Run};
use crate::Error;
use crate::pages::Buffer;
use crate::tile::Tile;

/// A table, the one that its quiet moves lead to and its after-mill table are the most that the
/// standard game uses at once.
pub const BUFFERS: usize = 3;
/// With twice as many, a solve reads back half as much. It has them unless memory is [tight](is_tight).
pub const SMALL_BUFFERS: usize = 2 * BUFFERS;

/// Whether memory is too dear for more buffers of so many bytes than are needed. Under a limit, the
/// plies take it.
pub const fn is_tight(rules: Rules, bytes: usize) -> bool {
    bytes >= 500 << 20 || rules.draw_after().is_some()
}

/// More than four rows of the largest sheet.
const PADDING: usize = 512;

/// A tile for every place in a material's layout.
pub struct Table<T> {
    pub material: Material,
    pub layout: &'static Layout,
    memory: Buffer<T>,
}

impl<T: Tile> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.memory[..self.layout.tiles()]
    }
}

impl<T: Tile> DerefMut for Table<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.memory[..self.layout.tiles()]
    }
}

/// The sheets of a run, each with its tiles, for one thread to write.
pub type Part<'a, T> = Vec<(&'static Sheet, &'a mut [T])>;

/// The same to read.
pub type Sheets<'a, T> = [(&'static Sheet, &'a [T])];

pub fn readable<'a, T>(part: &'a Part<T>) -> Vec<(&'static Sheet, &'a [T])> {
    part.iter().map(|(sheet, tiles)| (*sheet, &**tiles)).collect()
}

impl<T: Tile> Table<T> {
    /// The tiles, and after them enough arbitrary ones for a block to run past the last row.
    pub fn padded(&self) -> &[T] {
        &self.memory[..self.layout.tiles() + PADDING]
    }

    pub fn sheets(&self, run: &[u16]) -> Vec<(&'static Sheet, &[T])> {
        let sheets = run.iter().map(|&index| &self.layout.sheets()[usize::from(index)]);
        sheets.map(|sheet| (sheet, &self[sheet.tile(0, 0)..][..sheet.tiles()])).collect()
    }

    /// Hands out the table as tasks, one for each of some runs that share no sheet.
    pub fn parts(&mut self, runs: &[Run]) -> Vec<(usize, Part<'_, T>)> {
        let (sheets, mut rest) = (self.layout.sheets(), &mut self[..]);
        let mut tiles =
            Vec::from_iter(sheets.iter().map(|sheet| rest.split_off_mut(..sheet.tiles())));
        let mut take =
            |&index: &u16| Some((&sheets[usize::from(index)], tiles[usize::from(index)].take()?));
        runs.iter().map(|&(size, run)| (size, run.iter().filter_map(&mut take).collect())).collect()
    }

    /// The whole table as tasks, in the order of its file.
    pub fn tasks(&mut self) -> Vec<(usize, Part<'_, T>)> {
        self.parts(&Order::stored(self.layout).long_runs)
    }
}

/// Which finished tables stay in memory while there is room.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Those that were used last.
    Latest,
    /// Every table is wanted again until it is [forgotten](Pool::forget). So where there are spare
    /// buffers, those that are slowest to read back.
    UntilForgotten,
}

pub struct Pool<T> {
    rules: Rules,
    /// The size of every buffer, in tiles. Pages that no table touches cost nothing.
    capacity: usize,
    has_spares: bool,
    made: usize,
    free: Vec<Buffer<T>>,
    /// Finished tables that may be wanted again, oldest first.
    kept: Vec<Table<T>>,
}

impl<T: Tile> Pool<T> {
    /// For tables of up to `largest` tiles.
    pub fn new(rules: Rules, largest: usize, keep: Keep) -> Pool<T> {
        let has_spares = keep == Keep::UntilForgotten && !is_tight(rules, largest * size_of::<T>());
        let (free, kept) = Default::default();
        Pool { rules, capacity: largest + PADDING, has_spares, made: 0, free, kept }
    }

    /// A table with arbitrary contents.
    pub fn blank(&mut self, material: Material) -> Result<Table<T>, Error> {
        Ok(Table {
            material,
            layout: Layout::of(material, self.rules),
            memory: self.lend(self.capacity)?,
        })
    }

    /// Room for at least so many tiles, with arbitrary contents.
    pub fn lend(&mut self, tiles: usize) -> Result<Buffer<T>, Error> {
        if tiles > self.capacity && !self.has_spares {
            // Without memory to spare, every idle buffer gives way to a larger one.
            self.made -= self.free.drain(..).len() + self.kept.drain(..).len();
        }
        match self.free.pop().or_else(|| self.evict()) {
            Some(buffer) if tiles <= self.capacity => return Ok(buffer),
            Some(too_small) => drop(too_small),
            None => self.made += 1,
        }
        Buffer::new(tiles.max(self.capacity))
    }

    /// Takes back what was lent.
    pub fn take_back(&mut self, buffer: Buffer<T>) {
        if buffer.len() == self.capacity { self.free.push(buffer) } else { self.made -= 1 }
    }

    pub fn has(&self, material: Material) -> bool {
        self.kept.iter().any(|table| table.material == material)
    }

    /// Takes out a finished table, if it is still here.
    pub fn find(&mut self, material: Material) -> Option<Table<T>> {
        let index = self.kept.iter().position(|table| table.material == material)?;
        Some(self.kept.remove(index))
    }

    /// Takes back a table that holds its material's final values.
    pub fn keep(&mut self, table: Table<T>) {
        self.kept.push(table);
    }

    /// Notes that a finished table will not be wanted again.
    pub fn forget(&mut self, material: Material) {
        if let Some(table) = self.find(material) {
            self.release(table);
        }
    }

    /// Takes back a table that holds anything else.
    pub fn release(&mut self, table: Table<T>) {
        self.take_back(table.memory);
    }

    /// The buffer of a finished table, if no more should be made.
    fn evict(&mut self) -> Option<Buffer<T>> {
        let cost = |&index: &usize| if self.has_spares { self.kept[index].len() } else { index };
        let index = (0..self.kept.len()).min_by_key(cost)?;
        (self.made >= if self.has_spares { SMALL_BUFFERS } else { BUFFERS })
            .then(|| self.kept.remove(index).memory)
    }
}
