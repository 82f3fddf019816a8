//! New values that wait to be written while their table is being read.

use fearless_simd::Simd;
use morris_board::tiling::Sheet;

use super::gather::value_of;
use super::pool::{Part, Sheets};
use crate::moves::BATCH;
use crate::tile::{Scores, Tile};
use crate::vector::prefetch;

/// Where a tile is among the sheets of a run.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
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

    /// The sheet, the row, the column and the tile.
    #[inline(always)]
    pub fn within<'a, T>(self, sheets: &Sheets<'a, T>) -> (&'static Sheet, usize, usize, &'a T) {
        let (sheet, tiles) = sheets[usize::from(self.sheet)];
        (sheet, self.row.into(), self.column.into(), &tiles[self.offset(sheet)])
    }

    #[inline(always)]
    fn tile_of<'a, T>(self, part: &'a mut Part<T>) -> &'a mut T {
        let (sheet, tiles) = &mut part[usize::from(self.sheet)];
        &mut tiles[self.offset(sheet)]
    }

    #[inline(always)]
    fn offset(self, sheet: &Sheet) -> usize {
        usize::from(self.row) * sheet.inner.size() + usize::from(self.column)
    }

    /// Adds the copies that are missing among the places from `first` on, which are in one square.
    pub fn mirror(places: &mut Vec<Place>, first: usize) {
        let mut rows = [0u128; 128];
        places[first..].iter().for_each(|own| rows[usize::from(own.row)] |= 1 << own.column);
        for at in first..places.len() {
            let Place { sheet, row, column } = places[at];
            if rows[usize::from(column)] >> row & 1 == 0 {
                places.push(Place { sheet, row: column, column: row });
            }
        }
    }

    /// Splits off the first places that can share a [`Batch`](crate::moves::Batch).
    pub fn next_batch<'a, T>(places: &mut &'a [Place], sheets: &Sheets<T>) -> Option<&'a [Place]> {
        let stack = |place: &Place| {
            let sheet = sheets[usize::from(place.sheet)].0;
            (sheet.outer.index(), sheet.inner.index())
        };
        let first = stack(places.first()?);
        let len = places.iter().take(BATCH).take_while(|place| stack(place) == first).count();
        places.split_off(..len)
    }
}

/// Room for changes.
pub struct ChangeBuffer<T> {
    tiles: Vec<T>,
    places: Vec<Place>,
}

impl<T: Tile> ChangeBuffer<T> {
    pub fn new() -> Self {
        ChangeBuffer { tiles: Vec::new(), places: Vec::new() }
    }

    /// An empty list with room for so many changes.
    pub fn room(&mut self, size: usize) -> Changes<'_, T> {
        self.tiles.resize(self.tiles.len().max(size), T::NO_MOVE);
        self.places.resize(self.tiles.len(), Place::default());
        Changes { tiles: &mut self.tiles, places: &mut self.places, len: 0 }
    }
}

/// Changed tiles, in order: their new values until those are written, and then their old ones.
pub struct Changes<'a, T> {
    tiles: &'a mut [T],
    places: &'a mut [Place],
    len: usize,
}

impl<'a, T: Tile> Changes<'a, T> {
    /// Gives some of an empty list's room to another.
    pub fn split_off(&mut self, size: usize) -> Option<Changes<'a, T>> {
        let (tiles, places) =
            (self.tiles.split_off_mut(..size)?, self.places.split_off_mut(..size)?);
        Some(Changes { tiles, places, len: 0 })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// [`Changes::note`] for the tiles of a row from its `first` on, given their best moves.
    #[inline(always)]
    pub fn note_row<S: Simd>(&mut self, simd: S, first: Place, own: &[T], best: &[T]) {
        // A list of its own stays in registers.
        let (tiles, places) =
            (&mut self.tiles[self.len..][..own.len()], &mut self.places[self.len..][..own.len()]);
        let mut row = Changes { tiles, places, len: 0 };
        for (column, (old, best)) in own.iter().zip(best).enumerate() {
            row.note(
                simd,
                Place { column: column as u8, ..first },
                old,
                value_of(simd, best.load(simd), old),
            );
        }
        self.len += row.len;
    }

    /// Notes a tile's new value, if it differs from the old.
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, simd: S, place: Place, old: &T, new: T) {
        // Whether it differs is a coin toss, so write anyway and do not branch.
        (self.tiles[self.len], self.places[self.len]) = (new, place);
        self.len += usize::from(new.differences(simd, old) != 0);
    }

    #[inline(always)]
    pub fn as_slices(&self) -> (&[T], &[Place]) {
        (&self.tiles[..self.len], &self.places[..self.len])
    }

    /// Exchanges the new values for the old ones.
    #[inline(always)]
    pub fn write(&mut self, part: &mut Part<T>) {
        for (noted, place) in self.tiles[..self.len].iter_mut().zip(&*self.places) {
            let tile = place.tile_of(part);
            (*tile, *noted) = (*noted, *tile);
        }
    }

    /// Notes a number of plies in each cell that the written changes have decided.
    #[inline(always)]
    pub fn count_plies<S: Simd>(
        &self,
        simd: S,
        new: &mut Part<T>,
        plies: &mut Part<Scores>,
        count: u8,
    ) {
        let count = Scores::splat(count).load(simd);
        let places = &self.places[..self.len];
        for (index, (old, place)) in self.tiles.iter().zip(places).enumerate() {
            prefetch(places.get(index + 12).unwrap_or(place).tile_of(plies));
            let (decided, noted) =
                (old.differences(simd, place.tile_of(new)), place.tile_of(plies));
            *noted = Scores::store(Scores::improve(noted.load(simd), count, decided));
        }
    }
}
