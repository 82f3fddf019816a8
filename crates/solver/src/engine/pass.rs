//! Passes: work that visits every tile of a table once.

use fearless_simd::{Level, dispatch};
use morris_board::Material;

use super::Tiles;
use super::dense::Dense;
use super::gather::Source;
use super::order::{Half, Order};
use super::pool::{Part, Table};
use crate::Error;
use crate::moves::{Links, Route};
use crate::tile::Tile;

#[derive(Clone, Copy)]
pub struct Pass {
    /// Whether to start from no move, and not from the table's best moves so far.
    pub is_first: bool,
    /// Whether to store the positions' values, and not their best moves.
    pub negate: bool,
}

/// What is done to each cell of a table, on its own.
#[derive(Clone, Copy)]
pub enum Change {
    Negate,
    /// The other cells get no move.
    LossesToDrawingMoves,
}

impl<T: Tile> Tiles<T> {
    /// Improves each cell of `best` by the moves of some routes, each into its table.
    pub(super) fn pass(&mut self, best: &mut Table<T>, routes: &[(Route, &Table<T>)], pass: Pass) {
        self.timed(
            |time| &mut time.passes,
            |this| {
                let (level, rules) = (this.level, this.rules);
                let links =
                    Vec::from_iter(routes.iter().map(|way| Links::new(way.0, rules, way.1.layout)));
                let sources = Vec::from_iter(
                    links.iter().zip(routes).map(|(links, way)| Source::new(links, way.1)),
                );
                this.regions.run(
                    best.parts(&Order::by_clan(best.layout, Half::WHOLE).long_runs),
                    || Dense::new(level, &sources),
                    |dense, part| pass_over(level, part, dense, pass),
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
        self.regions.run(
            table.tasks(),
            || (),
            |(), part| part.into_iter().for_each(|own| own.1.fill(tile)),
        );
    }

    pub(super) fn change_each(&mut self, table: &mut Table<T>, change: Change) {
        let level = self.level;
        self.regions.run(
            table.tasks(),
            || (),
            |(), part| {
                dispatch!(level, simd => {
                    for tile in part.into_iter().flat_map(|own| own.1) {
                        *tile = T::store(match change {
                            Change::Negate => T::negate(tile.load(simd)),
                            Change::LossesToDrawingMoves => {
                                let losses = tile.wins_and_losses(simd).1;
                                T::improve(T::NO_MOVE.load(simd), T::DRAW.load(simd), losses)
                            }
                        });
                    }
                });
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
        let (level, layout, one, other) = (self.level, one.layout, &one[..], &other[..]);
        let found = self.regions.run(
            Order::stored(layout).long_runs.clone(),
            || (),
            |(), sheets| {
                dispatch!(level, simd => {
                    let mut found = Vec::new();
                    for sheet in sheets.iter().map(|&index| &layout.sheets()[usize::from(index)]) {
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
                })
            },
        );
        found.into_iter().flatten().take(most).collect()
    }
}

fn pass_over<T: Tile>(level: Level, part: Part<T>, dense: &mut Dense<T>, pass: Pass) {
    let mut sheets = part.into_iter().peekable();
    while let Some((sheet, tiles)) = sheets.next() {
        dense.evaluate(sheet, &[tiles], sheets.peek().map(|next| next.0));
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
