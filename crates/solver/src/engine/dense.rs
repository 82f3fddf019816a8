//! The best moves of every tile of a sheet, found move by move.
//!
//! Along a line, a move has one shuffle and reads tiles at even steps. So the innermost loop has
//! nothing to look up and nothing to decide, and its cache misses all overlap.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use morris_board::tiling::{Cells, Sheet};

use super::gather::Source;
use crate::moves::{Edge, Line, Links};
use crate::tile::{Block, Tile};
use crate::vector::prefetch;

/// How many edges ahead a line prefetches.
const AHEAD: usize = 3;

pub struct Dense<'a, S, T: Tile> {
    links: Links,
    source: Source<'a, S, T>,
    /// The best moves of each column, one column after another.
    columns: Vec<Block>,
    /// The best moves of the row in hand.
    row: Vec<Block>,
}

impl<'a, S: Simd, T: Tile> Dense<'a, S, T> {
    pub fn new(links: Links, source: Source<'a, S, T>) -> Self {
        Dense { links, source, columns: Vec::new(), row: Vec::new() }
    }

    /// Calls `visit` with the row, the column and the best moves of each tile, copies included.
    #[inline(always)]
    pub fn best_moves(&mut self, sheet: &Sheet, mut visit: impl FnMut(usize, usize, T::Vector<S>)) {
        let Dense { links, source, columns, row } = self;
        let (simd, height, width) = (source.simd, sheet.outer.size(), sheet.inner.size());
        let [column_blocks, row_blocks] = [height, width].map(|tiles| tiles.div_ceil(T::PER_BLOCK));
        columns.resize(columns.len().max(width * column_blocks), Block::default());
        row.resize(row_blocks, Block::default());
        links.enter(sheet);
        // Listed in the order of their use, each edge is followed by those to prefetch for.
        for rank in 0..width {
            links.list(Line::Column, rank);
        }
        for own_row in 0..height {
            links.list(Line::Row, links.view(own_row, 0).row);
        }
        for (rank, column) in columns.chunks_exact_mut(column_blocks).take(width).enumerate() {
            best_along(links, source, Line::Column, rank, column);
        }

        let (columns, has_rare) = (bytemuck::cast_slice::<_, T>(columns), links.has_rare());
        for own_row in 0..height {
            best_along(links, source, Line::Row, links.view(own_row, 0).row, row);
            let row = bytemuck::cast_slice::<_, T>(row);
            for own_column in 0..width {
                let view = links.view(own_row, own_column);
                let from_column = &columns[view.column * column_blocks * T::PER_BLOCK + view.row];
                let mut best = T::improve(row[view.column].load(simd), from_column.load(simd), !0);
                if has_rare {
                    links.for_each_rare(
                        view,
                        #[inline(always)]
                        |link| best = source.improve(best, link),
                    );
                }
                visit(
                    own_row,
                    own_column,
                    T::store(best).shuffled(simd, source.shuffle(view.shuffle)),
                );
            }
        }
    }
}

/// Sets `best` to the best of the moves that a line shares. Its last block may run past the line.
#[inline(always)]
fn best_along<S: Simd, T: Tile>(
    links: &mut Links,
    source: &Source<S, T>,
    line: Line,
    rank: usize,
    best: &mut [Block],
) {
    best.fill(Block::default());
    let span = links.list(line, rank);
    let edges = links.edges();
    for index in span {
        let (edge, ahead) = (&edges[index], &edges[(index + AHEAD).min(edges.len() - 1)]);
        // Each case is its own loop, with nothing left to test inside it.
        match (links.constant_cells(edge), edge.transposed) {
            (Some(cells), false) => improve_along(
                source,
                [edge, ahead],
                false,
                #[inline(always)]
                |_| cells,
                best,
            ),
            (Some(cells), true) => improve_along(
                source,
                [edge, ahead],
                true,
                #[inline(always)]
                |_| cells,
                best,
            ),
            (None, false) => {
                improve_along(source, [edge, ahead], false, links.varying_cells(edge, line), best)
            }
            (None, true) => {
                improve_along(source, [edge, ahead], true, links.varying_cells(edge, line), best)
            }
        }
    }
}

#[inline(always)]
fn improve_along<S: Simd, T: Tile>(
    source: &Source<S, T>,
    [edge, ahead]: [&Edge; 2],
    transposed: bool,
    cells: impl Fn(usize) -> Cells,
    best: &mut [Block],
) {
    let (simd, shuffle, stride) =
        (source.simd, *source.shuffle(edge.shuffle), usize::from(edge.stride));
    let tiles = &source.tiles[edge.tile as usize..];
    let (ahead_tile, ahead_stride) = (ahead.tile as usize, usize::from(ahead.stride));
    for (index, block) in best.iter_mut().enumerate() {
        let rank = index * T::PER_BLOCK;
        prefetch(source.tiles, ahead_tile + rank * ahead_stride);
        let reached =
            T::shuffled_block(simd, &tiles[rank * stride..], stride, transposed, &shuffle);
        let so_far = u8x64::load_array_ref(simd, &block.0);
        T::improve_block(
            so_far,
            reached,
            #[inline(always)]
            |tile| cells(rank + tile),
        )
        .store_array(&mut block.0);
    }
}
