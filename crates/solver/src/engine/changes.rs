//! New values that wait to be written while their table is being read.

use fearless_simd::Simd;
use morris_board::tiling::Sheet;
use morris_db::prefetch::prefetch;

use super::pool::{Sheets, SheetsMut};
use super::source::value_of;
use crate::moves::BATCH;
use crate::tile::{Scores, Tile};

/// How many changes ahead to prefetch.
const AHEAD: usize = 24;

/// Where a tile is among the sheets of a run, in four bytes.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
pub struct Slot {
    sheet: u16,
    row: u8,
    column: u8,
}

impl Slot {
    #[inline(always)]
    pub fn new(sheet: usize, row: usize, column: usize) -> Slot {
        Slot { sheet: sheet as u16, row: row as u8, column: column as u8 }
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        self.row.into()
    }

    #[inline(always)]
    pub fn column(self) -> usize {
        self.column.into()
    }

    /// Its sheet, and the tile itself.
    #[inline(always)]
    pub fn within<'a, T>(self, sheets: &Sheets<'a, T>) -> (&'static Sheet, &'a T) {
        let (sheet, tiles) = sheets[usize::from(self.sheet)];
        (sheet, &tiles[self.offset(sheet)])
    }

    #[inline(always)]
    fn tile_of<'a, T>(self, sheets: &'a mut SheetsMut<T>) -> &'a mut T {
        let (sheet, tiles) = &mut sheets[usize::from(self.sheet)];
        &mut tiles[self.offset(sheet)]
    }

    #[inline(always)]
    fn offset(self, sheet: &Sheet) -> usize {
        self.row() * sheet.inner.size() + self.column()
    }

    /// Adds the copies that are missing among the slots from `first` on, which are in one square.
    pub fn mirror(slots: &mut Vec<Slot>, first: usize) {
        let mut rows = [0u128; 128];
        for slot in &slots[first..] {
            rows[slot.row()] |= 1 << slot.column;
        }
        for at in first..slots.len() {
            let Slot { sheet, row, column } = slots[at];
            if rows[usize::from(column)] >> row & 1 == 0 {
                slots.push(Slot { sheet, row: column, column: row });
            }
        }
    }

    /// Splits off the first slots that can share a [`Batch`](crate::moves::Batch).
    pub fn next_batch<'a, T>(slots: &mut &'a [Slot], sheets: &Sheets<T>) -> Option<&'a [Slot]> {
        let stack = |slot: &Slot| {
            let (sheet, _) = sheets[usize::from(slot.sheet)];
            (sheet.outer.index(), sheet.inner.index())
        };
        let first = stack(slots.first()?);
        let len = slots.iter().take(BATCH).take_while(|slot| stack(slot) == first).count();
        slots.split_off(..len)
    }
}

/// Room for [`Changes`], which is used again and again.
pub struct ChangeBuffer<T> {
    tiles: Vec<T>,
    slots: Vec<Slot>,
}

impl<T> Default for ChangeBuffer<T> {
    fn default() -> Self {
        ChangeBuffer { tiles: Vec::new(), slots: Vec::new() }
    }
}

impl<T: Tile> ChangeBuffer<T> {
    /// An empty list with room for so many changes.
    pub fn room(&mut self, size: usize) -> Changes<'_, T> {
        self.tiles.resize(self.tiles.len().max(size), T::NO_MOVE);
        self.slots.resize(self.tiles.len(), Slot::default());
        Changes { tiles: &mut self.tiles, slots: &mut self.slots, len: 0 }
    }
}

/// Changed tiles, in order: their new values until those are written, and then their old ones.
pub struct Changes<'a, T> {
    tiles: &'a mut [T],
    slots: &'a mut [Slot],
    len: usize,
}

impl<'a, T: Tile> Changes<'a, T> {
    /// Gives some of an empty list's room to another.
    pub fn split_off(&mut self, size: usize) -> Option<Changes<'a, T>> {
        let tiles = self.tiles.split_off_mut(..size)?;
        let slots = self.slots.split_off_mut(..size)?;
        Some(Changes { tiles, slots, len: 0 })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// [`Changes::note`] for the tiles of a row from its `first` on, given their best moves.
    #[inline(always)]
    pub fn note_row<S: Simd>(&mut self, simd: S, first: Slot, own: &[T], best: &[T]) {
        // A list of its own stays in registers.
        let tiles = &mut self.tiles[self.len..][..own.len()];
        let slots = &mut self.slots[self.len..][..own.len()];
        let mut row = Changes { tiles, slots, len: 0 };
        for (column, (old, best)) in own.iter().zip(best).enumerate() {
            let slot = Slot { column: column as u8, ..first };
            row.note(simd, slot, old, value_of(simd, best.load(simd), old));
        }
        self.len += row.len;
    }

    /// Notes a tile's new value, if it differs from the old.
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, simd: S, slot: Slot, old: &T, new: T) {
        // Whether it differs is a coin toss, so write anyway and do not branch.
        self.tiles[self.len] = new;
        self.slots[self.len] = slot;
        self.len += usize::from(new.differences(simd, old) != 0);
    }

    #[inline(always)]
    pub fn tiles(&self) -> &[T] {
        &self.tiles[..self.len]
    }

    #[inline(always)]
    pub fn slots(&self) -> &[Slot] {
        &self.slots[..self.len]
    }

    /// Exchanges the new values for the old ones.
    #[inline(always)]
    pub fn write(&mut self, sheets: &mut SheetsMut<T>) {
        let slots = &self.slots[..self.len];
        for (index, (noted, slot)) in self.tiles.iter_mut().zip(slots).enumerate() {
            prefetch(slots.get(index + AHEAD).unwrap_or(slot).tile_of(sheets));
            let tile = slot.tile_of(sheets);
            (*tile, *noted) = (*noted, *tile);
        }
    }

    /// Notes a number of plies in each cell that the written changes have decided.
    #[inline(always)]
    pub fn count_plies<S: Simd>(
        &self,
        simd: S,
        new: &mut SheetsMut<T>,
        plies: &mut SheetsMut<Scores>,
        count: u8,
    ) {
        let count = Scores::splat(count).load(simd);
        let slots = self.slots();
        for (index, (old, slot)) in self.tiles.iter().zip(slots).enumerate() {
            prefetch(slots.get(index + AHEAD).unwrap_or(slot).tile_of(plies));
            let decided = old.differences(simd, slot.tile_of(new));
            let noted = slot.tile_of(plies);
            *noted = Scores::store(Scores::improve(noted.load(simd), count, decided));
        }
    }
}
