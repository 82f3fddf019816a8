//! The few large buffers that tables live in. Fresh pages are slow to get, so they are reused.

use std::ops::{Deref, DerefMut};

use morris_board::tiling::{Layout, Sheet};
use morris_board::{Material, Rules};

use super::order::{Order, Run};
use crate::Error;
use crate::memory::Buffer;
use crate::tile::Tile;

/// A table, the one that its quiet moves lead to and its after-mill table are the most that the
/// standard game uses at once.
pub const BUFFERS: usize = 3;
/// With twice as many, a solve reads back half as much. It has them unless memory is [tight](is_tight).
pub const SMALL_BUFFERS: usize = 2 * BUFFERS;

/// Whether memory is too dear for more buffers of so many bytes than are needed. Under a limit, the
/// plies take it.
pub const fn is_tight(rules: Rules, bytes: usize) -> bool {
    bytes >= 500 << 20 || rules.has_limit()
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

/// The sheets of a run, each with its tiles.
pub type Sheets<'a, T> = [(&'static Sheet, &'a [T])];

/// The same, for one thread to write.
pub type SheetsMut<'a, T> = Vec<(&'static Sheet, &'a mut [T])>;

pub fn readable<'a, T>(sheets: &'a SheetsMut<T>) -> Vec<(&'static Sheet, &'a [T])> {
    sheets.iter().map(|(sheet, tiles)| (*sheet, &**tiles)).collect()
}

impl<T: Tile> Table<T> {
    /// The tiles, and after them enough arbitrary ones for a chunk to run past the last row.
    pub fn padded(&self) -> &[T] {
        &self.memory[..self.layout.tiles() + PADDING]
    }

    pub fn sheets(&self, run: Run) -> Vec<(&'static Sheet, &[T])> {
        let with_tiles =
            |sheet: &'static Sheet| (sheet, &self[sheet.tile(0, 0)..][..sheet.tiles()]);
        run.sheets(self.layout).map(with_tiles).collect()
    }

    /// Hands out the table as tasks, one for each of some runs that share no sheet.
    pub fn split(&mut self, runs: &[Run]) -> Vec<SheetsMut<'_, T>> {
        let sheets = self.layout.sheets();
        let mut rest = &mut self[..];
        let mut tiles: Vec<_> =
            sheets.iter().map(|sheet| rest.split_off_mut(..sheet.tiles())).collect();
        let mut take =
            |&index: &u16| Some((&sheets[usize::from(index)], tiles[usize::from(index)].take()?));
        runs.iter().map(|run| run.sheets.iter().filter_map(&mut take).collect()).collect()
    }

    /// The whole table as tasks, in the order of its file.
    pub fn tasks(&mut self) -> Vec<SheetsMut<'_, T>> {
        self.split(&Order::stored(self.layout).long_runs)
    }
}

/// Lends buffers, and keeps finished tables in those that are idle.
pub struct Pool<T> {
    rules: Rules,
    /// The size of every buffer, in tiles. Pages that no table touches cost nothing.
    capacity: usize,
    /// Whether it makes more buffers than are needed, to keep tables in.
    has_spares: bool,
    /// The buffers that exist.
    made: usize,
    free: Vec<Buffer<T>>,
    /// Finished tables that may be wanted again, oldest first.
    kept: Vec<Table<T>>,
}

impl<T: Tile> Pool<T> {
    /// For tables of up to `largest` tiles. It keeps those that were used last.
    pub fn new(rules: Rules, largest: usize) -> Pool<T> {
        let capacity = largest + PADDING;
        Pool { rules, capacity, has_spares: false, made: 0, free: Vec::new(), kept: Vec::new() }
    }

    /// Says that every table is wanted again until it is [forgotten](Pool::forget). Unless memory
    /// is tight, spare buffers then keep those that are slowest to read back.
    pub fn allow_spares(&mut self) {
        self.has_spares = !is_tight(self.rules, (self.capacity - PADDING) * size_of::<T>());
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
        let most = if self.has_spares { SMALL_BUFFERS } else { BUFFERS };
        if self.made < most {
            return None;
        }
        let cost = |&index: &usize| if self.has_spares { self.kept[index].len() } else { index };
        let cheapest = (0..self.kept.len()).min_by_key(cost)?;
        Some(self.kept.remove(cheapest).memory)
    }
}
