//! New values that wait to be written while their table is being read.

use fearless_simd::Simd;
use morris_board::tiling::{Layout, Sheet};

use crate::moves::BATCH;
use crate::parallel::task_size;
use crate::tile::Tile;
use crate::vector::prefetch;

/// Where a tile is. Places are ordered as their tiles are.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    sheet: u16,
    row: u8,
    column: u8,
}

impl Place {
    #[inline(always)]
    pub fn new(sheet: usize, row: usize, column: usize) -> Place {
        Place { sheet: sheet as u16, row: row as u8, column: column as u8 }
    }

    /// The sheet, the row and the column.
    #[inline(always)]
    pub fn within(self, layout: &Layout) -> (&Sheet, usize, usize) {
        (&layout.sheets()[usize::from(self.sheet)], self.row.into(), self.column.into())
    }

    /// Splits off the first places that can share a [`Batch`](crate::moves::Batch).
    #[inline(always)]
    pub fn next_batch<'a>(places: &mut &'a [Place], layout: &Layout) -> Option<&'a [Place]> {
        let first = *places.first()?;
        let middle = first.within(layout).0.middle;
        let end = usize::from(first.sheet) - middle.rank() + middle.family().size();
        let len = places[..places.len().min(BATCH)]
            .partition_point(|place| usize::from(place.sheet) < end);
        places.split_off(..len)
    }

    #[inline(always)]
    pub fn tile(self, layout: &Layout) -> usize {
        let (sheet, row, column) = self.within(layout);
        sheet.tile(row, column)
    }
}

/// Room for the changes of one band.
pub struct ChangeBuffer<T> {
    tiles: Vec<T>,
    places: Vec<Place>,
}

impl<T: Tile> ChangeBuffer<T> {
    pub fn new() -> Self {
        ChangeBuffer { tiles: Vec::new(), places: Vec::new() }
    }

    /// Gives each task, which comes with its number of tiles, room for a change in each.
    pub fn share<Task>(
        &mut self,
        tasks: Vec<(usize, Task)>,
    ) -> Vec<(usize, (Task, Changes<'_, T>))> {
        let room = self.tiles.len().max(tasks.iter().map(|task| task.0).sum());
        self.tiles.resize(room, T::NO_MOVE);
        self.places.resize(room, Place::default());
        let (mut tiles, mut places) = (&mut self.tiles[..], &mut self.places[..]);
        let share = |(size, task)| {
            let (tiles, places) = (tiles.split_off_mut(..size)?, places.split_off_mut(..size)?);
            Some((size, (task, Changes { tiles, places, len: 0 })))
        };
        tasks.into_iter().filter_map(share).collect()
    }
}

/// Changed tiles, in order: their new values until those are written, and then their old ones.
pub struct Changes<'a, T> {
    tiles: &'a mut [T],
    places: &'a mut [Place],
    len: usize,
}

impl<'a, T: Tile> Changes<'a, T> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Notes a tile's new value, if it differs from the old.
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, simd: S, place: Place, old: &T, new: T) {
        // Whether it differs is a coin toss, so write anyway and do not branch.
        (self.tiles[self.len], self.places[self.len]) = (new, place);
        self.len += usize::from(new.differences(simd, old) != 0);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&T, Place)> {
        self.tiles[..self.len].iter().zip(self.places.iter().copied())
    }

    #[inline(always)]
    pub fn as_slices(&self) -> (&[T], &[Place]) {
        (&self.tiles[..self.len], &self.places[..self.len])
    }

    /// The same changes in lists that are neither empty nor too long for one task.
    pub fn balanced(lists: Vec<Self>) -> Vec<Self> {
        let most = task_size(lists.iter().map(Changes::len).sum());
        let pieces = lists.into_iter().flat_map(|Changes { tiles, places, len }| {
            tiles[..len].chunks_mut(most).zip(places[..len].chunks_mut(most))
        });
        pieces.map(|(tiles, places)| Changes { len: tiles.len(), tiles, places }).collect()
    }

    /// Pairs each of the [`Changes::balanced`] lists with the stretch of its table that it changes.
    pub fn with_stretches<'t, U>(
        lists: &'t mut [Self],
        layout: &Layout,
        mut table: &'t mut [U],
    ) -> Vec<(usize, (&'t mut Self, &'t mut [U]))> {
        let mut passed = 0;
        let split = |list: &'t mut Self| {
            let (start, end) =
                (list.places[0].tile(layout), list.places[list.len - 1].tile(layout) + 1);
            let stretch = &mut table.split_off_mut(..end - passed)?[start - passed..];
            passed = end;
            Some((list.len, (list, stretch)))
        };
        lists.iter_mut().filter_map(split).collect()
    }

    /// Exchanges the new values for the old ones in the list's stretch of the table.
    #[inline(always)]
    pub fn write(&mut self, layout: &Layout, stretch: &mut [T]) {
        let first = self.places[0].tile(layout);
        for (index, (tile, place)) in self.tiles.iter_mut().zip(&*self.places).enumerate() {
            prefetch(&stretch[self.places.get(index + 16).unwrap_or(place).tile(layout) - first]);
            std::mem::swap(tile, &mut stretch[place.tile(layout) - first]);
        }
    }
}
