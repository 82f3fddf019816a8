//! From a table's file to its tiles.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use morris_db::Metric;
use morris_db::store::{TableFile, code};

use super::Tiles;
use super::pool::{Part, Table};
use crate::Error;
use crate::tile::Tile;

impl<S: Simd, T: Tile> Tiles<S, T> {
    pub(super) fn load<U: Tile>(
        &mut self,
        table: &mut Table<U>,
        metric: Metric,
    ) -> Result<(), Error> {
        let (simd, layout) = (self.simd, table.layout);
        let file = TableFile::open(&self.folder, table.material, metric)?;
        let loaded = self.regions.run(
            table.tasks(),
            || (vec![0; metric.block_len()], Vec::new()),
            |(packed, codes), part| {
                let last = &part.sheets[part.sheets.len() - 1];
                let after = layout.sheets().partition_point(|s| s.first_tile <= last.first_tile);
                let end =
                    layout.sheets().get(after).map_or(layout.classes(), |s| s.first_class.into());
                simd.vectorize(
                    #[inline(always)]
                    || load_part(simd, &file, part, end as usize, packed, codes),
                )
            },
        );
        Ok(loaded.into_iter().collect::<Result<(), _>>()?)
    }
}

/// Loads a part whose last class is before `end`.
#[inline(always)]
fn load_part<S: Simd, T: Tile>(
    simd: S,
    file: &TableFile,
    mut part: Part<T>,
    end: usize,
    packed: &mut [u8],
    codes: &mut Vec<u8>,
) -> Result<(), morris_db::Error> {
    let (start, block_len) =
        (part.sheets[0].first_class as usize, file.summary().metric().block_len());
    let blocks = start / block_len..end.div_ceil(block_len);
    // The last tile reads a whole vector, however few cells it keeps.
    codes.resize(codes.len().max(blocks.len() * block_len + 64), 0);
    for (block, codes) in blocks.zip(codes.chunks_mut(block_len)) {
        if T::METRIC == Metric::Outcome {
            file.decode(block, packed)?;
            code::unpack_outcomes(&packed[..file.packed_len(block)], codes);
        } else {
            file.decode(block, codes)?;
        }
    }

    let mut next = start % block_len;
    for sheet in part.sheets {
        let (tiles, width) = (part.sheet(sheet), sheet.inner.size());
        for row in 0..sheet.outer.size() {
            for (column, pattern) in sheet.patterns(row) {
                let kept = u8x64::from_slice(simd, &codes[next..next + 64]);
                let cells = kept.swizzle_dyn(u8x64::load_array_ref(simd, &pattern.rank_of_cell));
                let tile = T::from_codes(cells);
                if sheet.is_square() {
                    tiles[column * width + row] = tile.transposed(simd);
                }
                tiles[row * width + column] = tile;
                next += pattern.classes as usize;
            }
        }
    }
    Ok(())
}
