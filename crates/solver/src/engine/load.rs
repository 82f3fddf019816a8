//! From a table's file to its tiles.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use morris_board::tiling::{Layout, Sheet};
use morris_db::Metric;
use morris_db::format::TableFile;

use super::TileEngine;
use super::pool::{SheetsMut, Table};
use crate::Error;
use crate::tile::{SLACK, Tile};

impl<T: Tile> TileEngine<T> {
    /// Fills a table from its file in a metric.
    pub(super) fn load<U: Tile>(
        &mut self,
        table: &mut Table<U>,
        metric: Metric,
    ) -> Result<(), Error> {
        let level = self.level;
        let layout = table.layout;
        let file = TableFile::open(&self.folder, table.material, metric)?;
        let room = || Window::room(metric);
        let loaded = self.regions.run(layout.tiles(), table.tasks(), room, |packed, sheets| {
            let (first, _) = sheets[0];
            let (last, _) = sheets[sheets.len() - 1];
            let window = Window::new(&file, classes_of(layout, first, last), packed);
            dispatch!(level, simd => load_sheets(simd, sheets, window))
        });
        Ok(loaded.into_iter().collect::<Result<(), _>>()?)
    }
}

/// The classes of the sheets from one to another.
pub(super) fn classes_of(layout: &Layout, first: &Sheet, last: &Sheet) -> Range<usize> {
    let after = layout.sheets().partition_point(|sheet| sheet.first_tile <= last.first_tile);
    let end = layout.sheets().get(after).map_or(layout.classes(), |next| next.first_class.into());
    first.first_class as usize..end as usize
}

/// The decoded part of a file. It moves on a block at a time, so that codes are used while they are cached.
pub(super) struct Window<'a> {
    file: &'a TableFile,
    /// The blocks still to come.
    blocks: Range<usize>,
    packed: &'a mut [u8],
    /// The classes in `packed` that are decoded and not yet used.
    unused: Range<usize>,
}

impl<'a> Window<'a> {
    /// What a window decodes into.
    pub fn room(metric: Metric) -> Vec<u8> {
        vec![0; 2 * metric.block_len() + SLACK]
    }

    pub fn new(file: &'a TableFile, classes: Range<usize>, packed: &'a mut [u8]) -> Window<'a> {
        let len = file.summary().metric().block_len();
        let blocks = classes.start / len..classes.end.div_ceil(len);
        Window { file, blocks, packed, unused: classes.start % len..0 }
    }

    /// Decodes until so many classes are in view, or all that are left.
    fn widen(&mut self, classes: usize) -> Result<(), morris_db::Error> {
        while self.unused.start + classes > self.unused.end
            && let Some(block) = self.blocks.next()
        {
            let per_byte = 8 / self.file.summary().metric().bits();
            let used = self.unused.start.min(self.unused.end) / per_byte;
            let end = self.unused.end / per_byte;
            self.packed.copy_within(used..end, 0);
            self.file.decode(block, &mut self.packed[end - used..])?;
            self.unused.start -= used * per_byte;
            self.unused.end += self.file.block_len(block);
            self.unused.end -= used * per_byte;
        }
        Ok(())
    }

    /// Unpacks the next row, which is this one of a sheet, into the columns of `tiles` that are stored.
    #[inline(always)]
    pub fn read_row<S: Simd, T: Tile>(
        &mut self,
        simd: S,
        sheet: &Sheet,
        row: usize,
        tiles: &mut [T],
    ) -> Result<(), morris_db::Error> {
        self.widen(64 * sheet.inner.size())?;
        let packed = &*self.packed;
        let mut at = self.unused.start;
        for (column, pattern) in sheet.patterns(row) {
            tiles[column] = T::unpack(simd, pattern, packed, at);
            at += pattern.classes as usize;
        }
        self.unused.start = at;
        Ok(())
    }
}

#[inline(always)]
fn load_sheets<S: Simd, T: Tile>(
    simd: S,
    sheets: SheetsMut<T>,
    mut window: Window,
) -> Result<(), morris_db::Error> {
    for (sheet, tiles) in sheets {
        let width = sheet.inner.size();
        for row in 0..sheet.outer.size() {
            window.read_row(simd, sheet, row, &mut tiles[row * width..][..width])?;
            for column in 0..sheet.first_column(row) {
                tiles[row * width + column] = tiles[column * width + row].transposed(simd);
            }
        }
    }
    Ok(())
}
