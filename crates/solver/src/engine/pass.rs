//! Passes: work that visits every tile of a table once.

use fearless_simd::Simd;
use morris_board::Material;

use super::Tiles;
use super::dense::Dense;
use super::pool::{Part, Table, runs};
use crate::Error;
use crate::moves::Route;
use crate::tile::Tile;

#[derive(Clone, Copy)]
pub struct Pass {
    /// Whether to start from no move, and not from the table's best moves so far.
    pub is_first: bool,
    /// Whether to store the positions' values, and not their best moves.
    pub negate: bool,
}

impl<S: Simd, T: Tile> Tiles<S, T> {
    /// Improves each cell of `best` by the moves of some routes, each into its table.
    pub(super) fn pass(&mut self, best: &mut Table<T>, routes: &[(Route, &Table<T>)], pass: Pass) {
        let (simd, rules) = (self.simd, self.rules);
        self.timed(
            best.material,
            |time| &mut time.passes,
            |this| {
                this.regions.run_vectorized(
                    simd,
                    best.tasks(),
                    || Dense::new(simd, rules, routes),
                    #[inline(always)]
                    |dense, part| pass_over(simd, part, dense, pass),
                );
            },
        );
    }

    pub(super) fn filled(&mut self, material: Material, tile: T) -> Result<Table<T>, Error> {
        let mut table = self.pool.blank(material)?;
        self.fill(&mut table, tile);
        Ok(table)
    }

    pub(super) fn fill<U: Tile>(&mut self, table: &mut Table<U>, tile: U) {
        self.regions.run(table.tasks(), || (), |(), mut part| part.tiles().fill(tile));
    }

    pub(super) fn negate(&mut self, table: &mut Table<T>) {
        let simd = self.simd;
        self.regions.run(
            table.tasks(),
            || (),
            |(), mut part| {
                part.tiles()
                    .iter_mut()
                    .for_each(|tile| *tile = T::store(T::negate(tile.load(simd))));
            },
        );
    }

    /// The indexes of the first classes in which two tables of one material differ.
    pub(super) fn differences<U: Tile>(
        &mut self,
        one: &Table<U>,
        other: &Table<U>,
        most: usize,
    ) -> Vec<u64> {
        let (simd, layout, one, other) = (self.simd, one.layout, &one[..], &other[..]);
        let found = self.regions.run(
            runs(layout),
            || (),
            |(), sheets| {
                simd.vectorize(
                    #[inline(always)]
                    || {
                        let mut found = Vec::new();
                        for sheet in &layout.sheets()[sheets] {
                            let mut class = u64::from(sheet.first_class);
                            for row in 0..sheet.outer.size() {
                                for (column, pattern) in sheet.patterns(row) {
                                    let tile = sheet.tile(row, column);
                                    let cells = one[tile].differences(simd, &other[tile]);
                                    if cells != 0 && found.len() < most {
                                        let ranks = 0..pattern.classes as usize;
                                        let differs = |&rank: &usize| {
                                            cells >> pattern.cell_of_rank[rank] & 1 == 1
                                        };
                                        found.extend(
                                            ranks.filter(differs).map(|rank| class + rank as u64),
                                        );
                                    }
                                    class += u64::from(pattern.classes);
                                }
                            }
                        }
                        found
                    },
                )
            },
        );
        found.into_iter().flatten().take(most).collect()
    }
}

#[inline(always)]
fn pass_over<S: Simd, T: Tile>(simd: S, mut part: Part<T>, dense: &mut Dense<S, T>, pass: Pass) {
    for (index, sheet) in part.sheets.iter().enumerate() {
        let next = part.sheets.get(index + 1);
        let tiles = part.sheet(sheet);
        dense.evaluate(sheet, &[tiles], next);
        for (row, tiles) in tiles.chunks_mut(sheet.inner.size()).enumerate() {
            dense.row(
                sheet,
                row,
                #[inline(always)]
                |column, mut best| {
                    if !pass.is_first {
                        best = T::improve(best, tiles[column].load(simd), !0);
                    }
                    tiles[column] = T::store(if pass.negate { T::negate(best) } else { best });
                },
            );
        }
    }
}
