//! The best moves of every tile of a sheet, found move by move.
//!
//! The moves with the same step on the middle ring all read one sheet: they are a *bundle*. If they
//! leave the inner ring alone, each step of the outer ring takes a whole row to a row, with one
//! shuffle; and likewise for columns. So the innermost loop has nothing to look up and nothing to
//! decide, and memory is read sheet by sheet.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use morris_board::tiling::Sheet;

use super::ahead::{Ahead, Cursor};
use super::gather::Source;
use crate::moves::{Axis, Batch, INNER, Link, MIDDLE, OUTER, Stack, Target};
use crate::tile::{Block, Tile};

/// The best moves so far of each row of a view, or of each column. A line is whole blocks.
#[derive(Default)]
struct Lines {
    blocks: Vec<Block>,
    per_line: usize,
}

impl Lines {
    fn clear<T: Tile>(&mut self, lines: usize, tiles: usize) {
        self.per_line = tiles.div_ceil(T::PER_BLOCK);
        self.blocks.clear();
        self.blocks.resize(lines * self.per_line, Block::default());
    }

    #[inline(always)]
    fn line(&mut self, rank: usize) -> &mut [Block] {
        &mut self.blocks[rank * self.per_line..][..self.per_line]
    }
}

pub struct Dense<'a, T: Tile> {
    level: Level,
    /// The moves of one or more routes. All change sides, or none.
    sources: &'a [Source<'a, T>],
    rows: Lines,
    columns: Lines,
    /// One row, as the sheet has it.
    row: Vec<T>,
    ahead: Ahead,
    batch: Batch,
}

impl<'a, T: Tile> Dense<'a, T> {
    pub fn new(level: Level, sources: &'a [Source<'a, T>]) -> Self {
        let (rows, columns, row, ahead, batch) = Default::default();
        Dense { level, sources, rows, columns, row, ahead, batch }
    }

    /// Finds the best moves of a sheet, for [`Dense::row`]. Meanwhile the cache is filled with the
    /// tiles that the caller will use `then`, and with the first that the `next` sheet reads.
    #[inline(never)]
    pub fn evaluate(&mut self, sheet: &Sheet, then: &[&[T]], next: Option<&Sheet>) {
        let Dense {
            level,
            sources,
            ref mut rows,
            ref mut columns,
            ref mut ahead,
            ref mut batch,
            ..
        } = *self;
        let middle_of = |sheet| sources[0].links.views.of(sheet, 0, 0).ranks[MIDDLE];
        let reads = |source: &'a Source<T>, sheet| {
            let middle = middle_of(sheet);
            source.links.of(sheet).targets.iter().flat_map(move |target| {
                let len = target.axes[MIDDLE].stride as usize;
                bundles(target, middle).map(move |bundle| &source.tiles[bundle.tile()..][..len])
            })
        };
        ahead.clear();
        sources.iter().for_each(|source| reads(source, sheet).for_each(|tiles| ahead.plan(tiles)));
        then.iter().for_each(|tiles| ahead.plan(tiles));
        next.and_then(|next| reads(&sources[0], next).next()).inspect(|tiles| ahead.plan(tiles));

        let (middle, height, width) = (middle_of(sheet), sheet.outer.size(), sheet.inner.size());
        rows.clear::<T>(height, width);
        columns.clear::<T>(width, height);
        for source in sources {
            let (stack, lines) = (source.links.of(sheet), [&mut *rows, &mut *columns]);
            dispatch!(level, simd => improve_by_bundles(simd, source, stack, middle, lines, ahead));
            if stack.may_be_shielded(MIDDLE, middle) {
                let ranks = [middle, height, width];
                dispatch!(level, simd => {
                    improve_if_shielded(simd, source, stack, ranks, rows, batch)
                });
            }
        }
    }

    /// The best moves of each tile of a row, copies included.
    #[inline(always)]
    pub fn row<S: Simd>(&mut self, simd: S, sheet: &Sheet, row: usize) -> &mut [T] {
        let (source, views) = (self.sources[0], self.sources[0].links.views);
        let rank = views.of(sheet, row, 0).ranks[OUTER];
        let [rows, columns] = [&self.rows, &self.columns].map(|lines| {
            (bytemuck::cast_slice::<_, T>(&lines.blocks), lines.per_line * T::PER_BLOCK)
        });
        let (along_row, along_columns) = (&rows.0[rank * rows.1..], &columns.0[rank..]);
        self.row.resize(sheet.inner.size(), T::NO_MOVE);
        for (own, view) in self.row.iter_mut().zip(views.along(sheet, row)) {
            let (one, other) =
                (&along_row[view.ranks[INNER]], &along_columns[view.ranks[INNER] * columns.1]);
            let best = T::store(T::improve(one.load(simd), other.load(simd), !0));
            *own = T::store(best.shuffled(simd, source.shuffle(view.shuffle), false));
        }
        &mut self.row
    }
}

/// The part that the links of each bundle share.
#[inline(always)]
fn bundles(target: &Target, middle: usize) -> impl Iterator<Item = Link> {
    let axis = &target.axes[MIDDLE];
    axis.of(middle).iter().map(|&step| target.start.with(step, axis.stride))
}

#[inline(always)]
fn improve_by_bundles<S: Simd, T: Tile>(
    simd: S,
    source: &Source<T>,
    stack: &Stack,
    middle: usize,
    [rows, columns]: [&mut Lines; 2],
    ahead: &mut Ahead,
) {
    for target in &stack.targets {
        let [_, outer, inner] = &target.axes;
        for bundle in bundles(target, middle) {
            let (moving, still, best) = if inner.stays() {
                (outer, inner, &mut *rows)
            } else if outer.stays() {
                (inner, outer, &mut *columns)
            } else {
                improve_by_flights(simd, source, bundle, [outer, inner], rows);
                continue;
            };
            // Each case is its own loop, with nothing left to test inside it.
            let mut improve = Improve { source, bundle, moving, still, best, ahead };
            match (still.stride == 1, bundle.is_transposed()) {
                (true, false) => improve.lines::<S, true>(simd, false),
                (true, true) => improve.lines::<S, true>(simd, true),
                (false, false) => improve.lines::<S, false>(simd, false),
                (false, true) => improve.lines::<S, false>(simd, true),
            }
        }
    }
}

/// A bundle that moves whole lines.
struct Improve<'a, T: Tile> {
    source: &'a Source<'a, T>,
    bundle: Link,
    moving: &'a Axis,
    still: &'a Axis,
    best: &'a mut Lines,
    ahead: &'a mut Ahead,
}

impl<T: Tile> Improve<'_, T> {
    #[inline(always)]
    fn lines<S: Simd, const ADJACENT: bool>(&mut self, simd: S, transposed: bool) {
        let (source, bundle, moving, still) =
            (*self.source, self.bundle, *self.moving, *self.still);
        let (stride, len) = (if ADJACENT { 1 } else { still.stride as usize }, self.best.per_line);
        let ([least, most], masks) = (still.crossings(), still.masks::<T>());
        for (rank, step) in moving.all() {
            let link = bundle.with(step, moving.stride);
            let cells = [least, most].map(|own| source.links.crossings[link.crossing() | own]);
            let (tiles, shuffle) = (&source.tiles[link.tile()..], *source.shuffle(link.shuffle()));
            let (line, best) =
                (Line { tiles, stride, shuffle, transposed }, self.best.line(rank).iter_mut());
            if cells[0] != cells[1] {
                let Some(masks) = masks.line::<T>(link.crossing()) else { continue };
                let masks = masks[..len].iter().map(
                    #[inline(always)]
                    |mask| u8x64::load_array_ref(simd, &mask.0),
                );
                line.improve(simd, best.zip(masks), self.ahead.take(len));
            } else if cells[0] != 0 {
                // Seen for what it is, a mask of bytes is applied by a blend, at twice an and's cost.
                let mask = black_box(T::mask(simd, cells[0]));
                line.improve(
                    simd,
                    best.map(
                        #[inline(always)]
                        |block| (block, mask),
                    ),
                    self.ahead.take(len),
                );
            }
        }
    }
}

/// The line that one move leads to. Its last block may run past its end.
struct Line<'a, T: Tile> {
    tiles: &'a [T],
    stride: usize,
    shuffle: T::Shuffle,
    transposed: bool,
}

impl<T: Tile> Line<'_, T> {
    /// Improves each block of the best moves, in the cells of its mask.
    #[inline(always)]
    fn improve<'b, S: Simd>(
        self,
        simd: S,
        best: impl Iterator<Item = (&'b mut Block, u8x64<S>)>,
        ahead: Cursor,
    ) {
        // Chunks would cost a division for each line.
        let mut rest = self.tiles;
        for (index, (Block(best), mask)) in best.enumerate() {
            let tiles;
            (tiles, rest) = rest.split_at(T::PER_BLOCK * self.stride);
            ahead.prefetch(index);
            let reached =
                T::shuffled_block(simd, tiles, self.stride, &self.shuffle, self.transposed);
            T::best_of_blocks(u8x64::load_array_ref(simd, best), reached & mask).store_array(best);
        }
    }
}

/// Flights between the outer and inner rings leave no line alone, and go tile by tile.
#[inline(always)]
fn improve_by_flights<S: Simd, T: Tile>(
    simd: S,
    source: &Source<T>,
    bundle: Link,
    [outer, inner]: [&Axis; 2],
    rows: &mut Lines,
) {
    for (row, outer_step) in outer.all() {
        let best = bytemuck::cast_slice_mut::<_, T>(rows.line(row));
        for (column, step) in inner.all() {
            let link = bundle.with(outer_step, outer.stride).with(step, inner.stride);
            source.improve(simd, &mut best[column], link, !0);
        }
    }
}

#[inline(always)]
fn improve_if_shielded<S: Simd, T: Tile>(
    simd: S,
    source: &Source<T>,
    stack: &Stack,
    [middle, height, width]: [usize; 3],
    rows: &mut Lines,
    batch: &mut Batch,
) {
    for row in (0..height).filter(|&row| stack.may_be_shielded(OUTER, row)) {
        let best = bytemuck::cast_slice_mut::<_, T>(rows.line(row));
        for column in (0..width).filter(|&column| stack.may_be_shielded(INNER, column)) {
            batch.clear();
            batch.push([middle, row, column]);
            batch.list_shielded(simd.level(), stack);
            for (link, shielded) in batch.shielded_links() {
                source.improve(simd, &mut best[column], link, shielded);
            }
        }
    }
}
