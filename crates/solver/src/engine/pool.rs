//! The few large buffers that tables live in. Fresh pages are slow to get, so they are reused.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapMut;
use morris_board::Material;
use morris_board::tiling::{Layout, Sheet};

use crate::Error;
use crate::parallel::task_size;
use crate::tile::Tile;

/// A table, the one that its quiet moves lead to and its after-mill table are the most that the
/// standard game uses at once.
pub const BUFFERS: usize = 3;
/// With twice as many, a solve reads back half as much. It has them unless they are [large](is_large).
pub const SMALL_BUFFERS: usize = 2 * BUFFERS;

/// Whether a buffer of so many bytes is worth giving back while it is idle.
pub const fn is_large(bytes: usize) -> bool {
    bytes >= 500 << 20
}

/// More than four rows of the largest sheet.
const PADDING: usize = 512;

/// Tiles in pages of their own.
pub struct Buffer<T> {
    memory: MmapMut,
    tile: PhantomData<T>,
}

impl<T> Buffer<T> {
    /// Pages that are never touched cost nothing.
    pub fn new(tiles: usize) -> Result<Buffer<T>, Error> {
        let memory =
            MmapMut::map_anon(tiles * size_of::<T>()).map_err(Error::resources("memory"))?;
        // Only advice: without huge pages the solve is slower, and as right.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Buffer { memory, tile: PhantomData })
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory)
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}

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

/// Consecutive sheets of a table, for one thread to write.
pub struct Part<'a, T> {
    pub sheets: &'static [Sheet],
    tiles: &'a mut [T],
}

impl<T> Part<'_, T> {
    pub fn tiles(&mut self) -> &mut [T] {
        self.tiles
    }

    /// The tiles of one of the part's sheets.
    #[inline(always)]
    pub fn sheet(&mut self, sheet: &Sheet) -> &mut [T] {
        &mut self.tiles[sheet.tile(0, 0) - self.sheets[0].tile(0, 0)..][..sheet.tiles()]
    }
}

impl<T: Tile> Table<T> {
    /// The tiles, and after them enough arbitrary ones for a block to run past the last row.
    pub fn padded(&self) -> &[T] {
        &self.memory[..self.layout.tiles() + PADDING]
    }

    /// The whole table as tasks, each with its number of tiles.
    pub fn tasks(&mut self) -> Vec<(usize, Part<'_, T>)> {
        let (layout, mut rest) = (self.layout, &mut self[..]);
        let split = |(size, run): (usize, Range<usize>)| {
            Some((size, Part { sheets: &layout.sheets()[run], tiles: rest.split_off_mut(..size)? }))
        };
        runs(layout).into_iter().filter_map(split).collect()
    }
}

/// Cuts a layout into runs of sheets, each with its number of tiles and small enough that its
/// values fit a core's cache.
pub fn runs(layout: &Layout) -> Vec<(usize, Range<usize>)> {
    runs_of(layout, task_size(layout.tiles()).clamp(1 << 10, 1 << 15))
}

/// Cuts a layout into runs of about `tiles` tiles.
pub fn runs_of(layout: &Layout, tiles: usize) -> Vec<(usize, Range<usize>)> {
    let (sheets, mut runs, mut start) = (layout.sheets(), Vec::new(), 0);
    while let Some(first) = sheets.get(start).map(|sheet| sheet.tile(0, 0)) {
        let end = start + sheets[start..].partition_point(|sheet| sheet.tile(0, 0) < first + tiles);
        runs.push((
            sheets.get(end).map_or(layout.tiles(), |next| next.tile(0, 0)) - first,
            start..end,
        ));
        start = end;
    }
    runs
}

pub struct Pool<T> {
    /// The size of every buffer, in tiles. Pages that no table touches cost nothing.
    capacity: usize,
    made: usize,
    free: Vec<Buffer<T>>,
    /// Finished tables that may be wanted again, oldest first.
    kept: Vec<Table<T>>,
    /// Whether it is told which tables will not be wanted again.
    is_told: bool,
}

impl<T: Tile> Pool<T> {
    pub fn new(capacity: usize) -> Pool<T> {
        Pool { capacity, made: 0, free: Vec::new(), kept: Vec::new(), is_told: false }
    }

    /// A table with arbitrary contents.
    pub fn blank(&mut self, material: Material) -> Result<Table<T>, Error> {
        let memory = match self.free.pop().or_else(|| self.evict()) {
            Some(memory) => memory,
            None => self.allocate()?,
        };
        Ok(Table { material, layout: Layout::of(material), memory })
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
        self.is_told = true;
        if let Some(table) = self.find(material) {
            self.release(table);
        }
    }

    /// Takes back a table that holds anything else.
    pub fn release(&mut self, table: Table<T>) {
        self.free.push(table.memory);
    }

    /// Gives back to the system every buffer that is not in use, if they are large enough to matter.
    pub fn make_room(&mut self) {
        if !is_large(self.capacity * size_of::<T>()) {
            return;
        }
        self.made -= self.free.len() + self.kept.len();
        self.free.clear();
        self.kept.clear();
    }

    /// The buffer of a finished table, if no more should be made. Where every table here is known
    /// to be wanted, it is the one that is quickest to read back, and otherwise the oldest.
    fn evict(&mut self) -> Option<Buffer<T>> {
        let has_more = self.is_told && !is_large(self.capacity * size_of::<T>());
        let cost = |&index: &usize| if has_more { self.kept[index].len() } else { index };
        let index = (0..self.kept.len()).min_by_key(cost)?;
        (self.made >= if has_more { SMALL_BUFFERS } else { BUFFERS })
            .then(|| self.kept.remove(index).memory)
    }

    fn allocate(&mut self) -> Result<Buffer<T>, Error> {
        let memory = Buffer::new(self.capacity + PADDING)?;
        self.made += 1;
        Ok(memory)
    }
}
