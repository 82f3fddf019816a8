//! Passes: work that visits every tile of a table once.

use std::time::Instant;

use fearless_simd::{Level, Simd, dispatch};
use morris_board::Material;
use morris_board::tiling::Sheet;

use super::TileEngine;
use super::dense::Dense;
use super::order::{Half, Order};
use super::pool::{SheetsMut, Table};
use super::source::Source;
use crate::Error;
use crate::moves::{Links, Route};
use crate::tile::Tile;

/// What a pass starts from, and what it stores.
#[derive(Clone, Copy)]
pub struct Pass {
    /// Whether to start from no move, and not from the table's best moves so far.
    pub is_first: bool,
    /// Whether to store the positions' values, and not their best moves.
    pub negate: bool,
}

impl<T: Tile> TileEngine<T> {
    /// Improves each cell of `best` by the moves of some routes, each into its table.
    pub(super) fn pass(&mut self, best: &mut Table<T>, routes: &[(Route, &Table<T>)], pass: Pass) {
        let start = Instant::now();
        let level = self.level;
        let links: Vec<Links> = routes
            .iter()
            .map(|&(route, into)| Links::new(route, self.rules, into.layout))
            .collect();
        let sources: Vec<Source<T>> =
            links.iter().zip(routes).map(|(links, (_, into))| Source::new(links, into)).collect();
        let order = Order::by_clan(best.layout, Half::WHOLE);
        self.regions.run(
            order.tiles,
            best.split(&order.long_runs),
            || Dense::new(level, &sources),
            |dense, sheets| pass_over(level, sheets, dense, pass),
        );
        self.timings.passes += start.elapsed();
    }

    pub(super) fn filled(&mut self, material: Material, tile: T) -> Result<Table<T>, Error> {
        let mut table = self.pool.blank(material)?;
        self.fill(&mut table, tile);
        Ok(table)
    }

    pub(super) fn fill<U: Tile>(&mut self, table: &mut Table<U>, tile: U) {
        self.each_sheet(table, |tiles| tiles.fill(tile));
    }

    /// Turns best moves into values, or values back into the moves that give them.
    pub(super) fn negate(&mut self, table: &mut Table<T>) {
        let level = self.level;
        self.each_sheet(table, |tiles| {
            dispatch!(level, simd => {
                for tile in tiles {
                    *tile = T::store(T::negate(tile.load(simd)));
                }
            });
        });
    }

    /// Gives each lost cell a drawing move, and the others none.
    pub(super) fn turn_losses_into_drawing_moves(&mut self, table: &mut Table<T>) {
        let level = self.level;
        self.each_sheet(table, |tiles| {
            dispatch!(level, simd => {
                for tile in tiles {
                    let (_, losses) = tile.wins_and_losses(simd);
                    *tile = T::store(T::improve(T::NO_MOVE.load(simd), T::DRAW.load(simd), losses));
                }
            });
        });
    }

    fn each_sheet<U: Tile>(&mut self, table: &mut Table<U>, work: impl Fn(&mut [U]) + Sync) {
        self.regions.each(table.len(), table.tasks(), |sheets| {
            for (_, tiles) in sheets {
                work(tiles);
            }
        });
    }

    /// The indexes of the first classes in which two tables of one material differ.
    pub(super) fn differences<U: Tile>(
        &mut self,
        one: &Table<U>,
        other: &Table<U>,
        most: usize,
    ) -> Vec<u64> {
        let level = self.level;
        let order = Order::stored(one.layout);
        let found = self.regions.each(order.tiles, order.long_runs.clone(), |run| {
            let mut found = Vec::new();
            for sheet in run.sheets(one.layout) {
                if found.len() < most {
                    dispatch!(level, simd => compare(simd, sheet, one, other, &mut found));
                }
            }
            found.truncate(most);
            found
        });
        found.into_iter().flatten().take(most).collect()
    }
}

fn pass_over<T: Tile>(level: Level, sheets: SheetsMut<T>, dense: &mut Dense<T>, pass: Pass) {
    let mut sheets = sheets.into_iter().peekable();
    while let Some((sheet, tiles)) = sheets.next() {
        dense.evaluate(sheet, &[tiles], sheets.peek().map(|&(next, _)| next));
        dispatch!(level, simd => {
            for (row, tiles) in tiles.chunks_mut(sheet.inner.size()).enumerate() {
                for (tile, best) in tiles.iter_mut().zip(dense.row(simd, sheet, row)) {
                    let mut best = best.load(simd);
                    if !pass.is_first {
                        best = T::improve(best, tile.load(simd), !0);
                    }
                    *tile = T::store(if pass.negate { T::negate(best) } else { best });
                }
            }
        });
    }
}

/// Adds the classes of a sheet in which two tables differ.
#[inline(always)]
fn compare<S: Simd, T: Tile>(simd: S, sheet: &Sheet, one: &[T], other: &[T], found: &mut Vec<u64>) {
    let mut first_class = u64::from(sheet.first_class);
    for row in 0..sheet.outer.size() {
        for (column, pattern) in sheet.patterns(row) {
            let tile = sheet.tile(row, column);
            let cells = one[tile].differences(simd, &other[tile]);
            if cells != 0 {
                let kept = &pattern.cell_of_rank[..pattern.classes as usize];
                let differing =
                    (first_class..).zip(kept).filter(|&(_, cell)| cells >> cell & 1 == 1);
                found.extend(differing.map(|(class, _)| class));
            }
            first_class += u64::from(pattern.classes);
        }
    }
}
