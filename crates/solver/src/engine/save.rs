//! From a table's tiles to its files, counting on the way.

use std::io;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use morris_board::tiling::{Cells, Layout, Pattern, Sheet};
use morris_db::store::{Blocks, Encoder, TableImage, code};
use morris_db::{Counts, Metric};

use super::Tiles;
use super::pool::Table;
use crate::Error;
use crate::gasser::GasserFilter;
use crate::tile::Tile;

/// The classes that one task encodes: whole blocks in either metric.
const TASK_CLASSES: usize = 4 * Metric::Outcome.block_len();

#[derive(Clone, Copy, Default)]
struct Census {
    /// In 64ths of a position.
    raw: Counts,
    gasser: Counts,
}

impl<S: Simd, T: Tile> Tiles<S, T> {
    /// The table's file in each metric. Scores give distances and outcomes; planes give outcomes,
    /// and under a limit have their plies beside them.
    pub(super) fn save(
        &mut self,
        table: &Table<T>,
        metrics: &[Metric],
    ) -> Result<Vec<TableImage>, Error> {
        let (simd, layout, tiles) = (self.simd, table.layout, &table[..]);
        let plies = self
            .plies
            .iter()
            .find(|plies| plies.material == table.material)
            .map(|plies| &plies[..]);
        let filter = GasserFilter::of(table.material, self.rules);
        let classes = layout.classes() as usize;
        let tasks = (0..classes)
            .step_by(TASK_CLASSES)
            .map(|start| start..classes.min(start + TASK_CLASSES));
        let encoded = self.regions.run(
            tasks.map(|classes| (classes.len() / 32, classes)).collect(),
            || (Encoder::new(), vec![0; TASK_CLASSES.min(classes) + 128], Vec::new()),
            |(encoder, buffer, other), classes| {
                let encoder = encoder.as_mut().map_err(|error| error.kind())?;
                simd.vectorize(
                    #[inline(always)]
                    || {
                        let mut census = Census::default();
                        let codes = kept_codes(
                            simd,
                            layout,
                            tiles,
                            classes.clone(),
                            buffer,
                            #[inline(always)]
                            |sheet: &Sheet, row, column, pattern: &Pattern, tile: &T| {
                                let outcomes = tile.wins_and_losses(simd);
                                count(&mut census.raw, outcomes, !0, pattern.weight);
                                if let Some(filter) = &filter {
                                    count(
                                        &mut census.gasser,
                                        outcomes,
                                        pattern.kept & filter.cells(sheet, row, column),
                                        1,
                                    );
                                }
                            },
                        );
                        let mut runs = Vec::new();
                        for &metric in metrics {
                            runs.push(if metric == T::METRIC || metric == Metric::Reachable {
                                encoder.encode(metric, codes)?
                            } else if let Some(plies) = plies {
                                other.resize(classes.len() + 128, 0);
                                let plies = kept_codes(
                                    simd,
                                    layout,
                                    plies,
                                    classes.clone(),
                                    other,
                                    |_, _, _, _, _| (),
                                );
                                encoder.encode_plies(plies, codes)?
                            } else {
                                other.resize(codes.len(), 0);
                                for (outcome, &score) in other.iter_mut().zip(codes) {
                                    *outcome = code::outcome_of_score(score);
                                }
                                encoder.encode(metric, other)?
                            });
                        }
                        io::Result::Ok((runs, census))
                    },
                )
            },
        );

        let mut files: Vec<Vec<Blocks>> = metrics.iter().map(|_| Vec::new()).collect();
        let mut total = Census::default();
        for result in encoded {
            let (runs, census) = result.map_err(Error::resources("memory for compressing"))?;
            files.iter_mut().zip(runs).for_each(|(file, run)| file.push(run));
            total = Census { raw: total.raw + census.raw, gasser: total.gasser + census.gasser };
        }
        let Counts { wins, draws, losses } = total.raw;
        let raw = Counts { wins: wins / 64, draws: draws / 64, losses: losses / 64 };
        let gasser = filter.map(|_| total.gasser);
        let image = |(&metric, runs)| TableImage::new(table.material, metric, runs, raw, gasser);
        Ok(metrics.iter().zip(files).map(image).collect())
    }
}

/// The codes of a range of classes. `visit` is called with each tile that starts in that range.
#[inline(always)]
fn kept_codes<'a, S: Simd, T: Tile>(
    simd: S,
    layout: &Layout,
    tiles: &[T],
    classes: Range<usize>,
    buffer: &'a mut [u8],
    mut visit: impl FnMut(&Sheet, usize, usize, &Pattern, &T),
) -> &'a [u8] {
    let (start, skipped) = layout.locate(classes.start as u64);
    let (mut first_row, mut first_column) = (start.row, start.column);
    let mut len = 0;
    'tiles: for sheet in &layout.sheets()[start.sheet..] {
        for row in std::mem::take(&mut first_row)..sheet.outer.size() {
            let behind = std::mem::take(&mut first_column).saturating_sub(sheet.first_column(row));
            for (column, pattern) in sheet.patterns(row).skip(behind) {
                let tile = &tiles[sheet.tile(row, column)];
                if len >= skipped {
                    visit(sheet, row, column, pattern, tile);
                }
                let kept = tile
                    .codes(simd)
                    .swizzle_dyn(u8x64::load_array_ref(simd, &pattern.cell_of_rank));
                kept.store_slice(&mut buffer[len..len + 64]);
                len += pattern.classes as usize;
                if len >= skipped + classes.len() {
                    break 'tiles;
                }
            }
        }
    }
    &buffer[skipped..][..classes.len()]
}

#[inline(always)]
pub fn count(counts: &mut Counts, (wins, losses): (Cells, Cells), cells: Cells, weight: u32) {
    let [all, wins, losses] = [cells, cells & wins, cells & losses].map(Cells::count_ones);
    counts.wins += u64::from(weight * wins);
    counts.draws += u64::from(weight * (all - wins - losses));
    counts.losses += u64::from(weight * losses);
}
