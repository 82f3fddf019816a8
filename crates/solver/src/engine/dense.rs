//! The best moves of every tile of a sheet, found move by move.
//!
//! The moves with the same step on the middle ring all read one sheet: they are a *bundle*. If they
//! leave the inner ring alone, each step of the outer ring takes a whole row to a row, with one
//! shuffle; and likewise for columns. So the innermost loop has nothing to look up and nothing to
//! decide, and memory is read sheet by sheet.

use std::hint::black_box;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use morris_board::Rules;
use morris_board::tiling::Sheet;

use super::ahead::{Ahead, Cursor};
use super::gather::Source;
use super::masks::Masks;
use super::pool::Table;
use crate::moves::{Axis, Batch, INNER, Link, Links, MIDDLE, OUTER, Route, Target, Views};
use crate::tile::{Block, Effect, Tile};

/// The moves of one route.
struct Leg<'a, S, T: Tile> {
    links: Links,
    source: Source<'a, S, T>,
    /// Along rows, and along columns.
    masks: [Masks; 2],
}

impl<'a, S: Simd, T: Tile> Leg<'a, S, T> {
    /// The tiles that each bundle of a sheet reads.
    #[inline(always)]
    fn reads(&mut self, sheet: &Sheet) -> impl Iterator<Item = Range<*const T>> {
        self.links.enter(sheet);
        let (middle, tiles) = (self.links.views.of(sheet, 0, 0).ranks[MIDDLE], self.source.tiles);
        self.links.targets().iter().flat_map(move |target| {
            let len = target.axes[MIDDLE].stride as usize;
            bundles(target, middle).map(move |bundle| tiles[bundle.tile()..][..len].as_ptr_range())
        })
    }
}

/// The best moves so far of each row of a view, or of each column. A line is whole blocks.
#[derive(Default)]
struct Lines {
    blocks: Vec<Block>,
    per_line: usize,
}

impl Lines {
    #[inline(always)]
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

pub struct Dense<'a, S, T: Tile> {
    pub simd: S,
    legs: Vec<Leg<'a, S, T>>,
    views: Views,
    rows: Lines,
    columns: Lines,
    ahead: Ahead,
    batch: Batch,
}

impl<'a, S: Simd, T: Tile> Dense<'a, S, T> {
    /// For the moves of one or more routes, each into its table. All change sides, or none.
    pub fn new(simd: S, rules: Rules, routes: &[(Route, &'a Table<T>)]) -> Self {
        let leg = |&(route, into): &(Route, &'a Table<T>)| Leg {
            links: Links::new(route, rules, into.layout),
            source: Source::new(simd, into),
            masks: Default::default(),
        };
        let (legs, views) = (routes.iter().map(leg).collect(), Views::new(routes[0].0));
        let (rows, columns, ahead, batch) = Default::default();
        Dense { simd, legs, views, rows, columns, ahead, batch }
    }

    /// Finds the best moves of a sheet, for [`Dense::row`]. Meanwhile the cache is filled with the
    /// tiles that the caller will use `then`, and with the first that the `next` sheet reads.
    #[inline(never)]
    pub fn evaluate(&mut self, sheet: &Sheet, then: &[&[T]], next: Option<&Sheet>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let Dense { legs, rows, columns, ahead, batch, .. } = self;
                let after = next.and_then(|next| legs[0].reads(next).next());
                let reads = legs.iter_mut().flat_map(|leg| leg.reads(sheet));
                ahead.plan(reads.chain(then.iter().map(|tiles| tiles.as_ptr_range())).chain(after));

                let (height, width) = (sheet.outer.size(), sheet.inner.size());
                rows.clear::<T>(height, width);
                columns.clear::<T>(width, height);
                let middle = self.views.of(sheet, 0, 0).ranks[MIDDLE];
                for leg in legs {
                    improve_by_bundles(leg, middle, [rows, columns], ahead);
                    improve_if_shielded(leg, [middle, height, width], rows, batch);
                }
            },
        );
    }

    /// Calls `visit` with the column and the best moves of each tile of a row, copies included.
    #[inline(always)]
    pub fn row(&self, sheet: &Sheet, row: usize, mut visit: impl FnMut(usize, T::Vector<S>)) {
        let (simd, source) = (self.simd, self.legs[0].source);
        let rank = self.views.of(sheet, row, 0).ranks[OUTER];
        let [rows, columns] = [&self.rows, &self.columns].map(|lines| {
            (bytemuck::cast_slice::<_, T>(&lines.blocks), lines.per_line * T::PER_BLOCK)
        });
        let (along_row, along_columns) = (&rows.0[rank * rows.1..], &columns.0[rank..]);
        for (column, view) in self.views.along(sheet, row).enumerate() {
            let (one, other) =
                (&along_row[view.ranks[INNER]], &along_columns[view.ranks[INNER] * columns.1]);
            let best = T::store(T::improve(one.load(simd), other.load(simd), !0));
            visit(column, best.shuffled(simd, source.shuffle(view.shuffle), false));
        }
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
    Leg { links, source, masks: [row_masks, column_masks] }: &mut Leg<S, T>,
    middle: usize,
    [rows, columns]: [&mut Lines; 2],
    ahead: &mut Ahead,
) {
    for target in links.targets() {
        let [_, outer, inner] = &target.axes;
        for bundle in bundles(target, middle) {
            let (moving, still, best, masks) = if inner.stays() {
                (outer, inner, &mut *rows, &mut *row_masks)
            } else if outer.stays() {
                (inner, outer, &mut *columns, &mut *column_masks)
            } else {
                improve_by_flights(links, source, bundle, [outer, inner], rows);
                continue;
            };
            masks.enter(still);
            // Each case is its own loop, with nothing left to test inside it.
            let mut improve = Improve { source, bundle, moving, still, best, masks, ahead };
            match (still.stride == 1, bundle.is_transposed()) {
                (true, false) if inner.stays() && bundle.shuffle() == 0 => {
                    improve.lines::<true>(links, Effect::Rows)
                }
                (true, false) => improve.lines::<true>(links, Effect::Both),
                (true, true) => improve.lines::<true>(links, Effect::Transposed),
                (false, false) => improve.lines::<false>(links, Effect::Both),
                (false, true) => improve.lines::<false>(links, Effect::Transposed),
            }
        }
    }
}

/// A bundle that moves whole lines.
struct Improve<'b, 'a, S, T: Tile> {
    source: &'b Source<'a, S, T>,
    bundle: Link,
    moving: &'b Axis,
    still: &'b Axis,
    best: &'b mut Lines,
    masks: &'b mut Masks,
    ahead: &'b mut Ahead,
}

impl<S: Simd, T: Tile> Improve<'_, '_, S, T> {
    #[inline(always)]
    fn lines<const ADJACENT: bool>(&mut self, links: &Links, effect: Effect) {
        let (source, bundle, moving, still) = (*self.source, self.bundle, *self.moving, self.still);
        let (simd, stride) = (source.simd, if ADJACENT { 1 } else { still.stride as usize });
        let aside = still.is_aside().then(|| still.of(0)[0].crossing());
        let (lines, len) = (&mut self.best.blocks[..], self.best.per_line);
        for (rank, step) in moving.all() {
            let link = bundle.with(step, moving.stride);
            let (best, shuffle) =
                (&mut lines[rank * len..][..len], *source.shuffle(link.shuffle()));
            // The last block may run past the line.
            let tiles = &source.tiles[link.tile()..][..len * T::PER_BLOCK * stride];
            if let Some(aside) = aside {
                // Seen for what it is, a mask of bytes is applied by a blend, at twice an and's cost.
                let mask = black_box(T::mask(simd, |_| links.crossings[link.crossing() | aside]));
                let line = Line { tiles, stride, shuffle, effect, ahead: self.ahead.take(len) };
                line.improve::<S, ADJACENT>(
                    simd,
                    best.iter_mut().map(
                        #[inline(always)]
                        |block| (block, mask),
                    ),
                );
            } else if let Some(masks) = self.masks.line::<S, T>(simd, links, still, link.crossing())
            {
                let line = Line { tiles, stride, shuffle, effect, ahead: self.ahead.take(len) };
                let masks = masks[..len].iter().map(
                    #[inline(always)]
                    |mask| u8x64::load_array_ref(simd, &mask.0),
                );
                line.improve::<S, ADJACENT>(simd, best.iter_mut().zip(masks));
            }
        }
    }
}

/// The line that one move leads to.
struct Line<'a, T: Tile> {
    tiles: &'a [T],
    stride: usize,
    shuffle: T::Shuffle,
    effect: Effect,
    ahead: Cursor,
}

impl<T: Tile> Line<'_, T> {
    /// Improves each block of the best moves, in the cells of its mask.
    #[inline(always)]
    fn improve<'b, S: Simd, const ADJACENT: bool>(
        self,
        simd: S,
        best: impl Iterator<Item = (&'b mut Block, u8x64<S>)>,
    ) {
        if ADJACENT {
            for (index, (best, tiles)) in
                best.zip(self.tiles.chunks_exact(T::PER_BLOCK)).enumerate()
            {
                self.improve_block(simd, index, best, tiles);
            }
        } else {
            // Chunks of this size would cost a division for each line.
            let mut rest = self.tiles;
            for (index, best) in best.enumerate() {
                let (tiles, after) = rest.split_at(T::PER_BLOCK * self.stride);
                self.improve_block(simd, index, best, tiles);
                rest = after;
            }
        }
    }

    #[inline(always)]
    fn improve_block<S: Simd>(
        &self,
        simd: S,
        index: usize,
        (Block(best), mask): (&mut Block, u8x64<S>),
        tiles: &[T],
    ) {
        self.ahead.prefetch(index);
        let reached =
            T::shuffled_block(simd, tiles, self.stride, &self.shuffle, self.effect) & mask;
        T::best_of_blocks(u8x64::load_array_ref(simd, best), reached).store_array(best);
    }
}

/// Flights between the outer and inner rings leave no line alone, and go tile by tile.
#[inline(always)]
fn improve_by_flights<S: Simd, T: Tile>(
    links: &Links,
    source: &Source<S, T>,
    bundle: Link,
    [outer, inner]: [&Axis; 2],
    rows: &mut Lines,
) {
    for (row, outer_step) in outer.all() {
        let best = bytemuck::cast_slice_mut::<_, T>(rows.line(row));
        for (column, step) in inner.all() {
            let link = bundle.with(outer_step, outer.stride).with(step, inner.stride);
            source.improve(&mut best[column], link, links.crossings[link.crossing()]);
        }
    }
}

#[inline(always)]
fn improve_if_shielded<S: Simd, T: Tile>(
    Leg { links, source, .. }: &Leg<S, T>,
    [middle, height, width]: [usize; 3],
    rows: &mut Lines,
    batch: &mut Batch,
) {
    if !links.may_be_shielded(MIDDLE, middle) {
        return;
    }
    for row in (0..height).filter(|&row| links.may_be_shielded(OUTER, row)) {
        let best = bytemuck::cast_slice_mut::<_, T>(rows.line(row));
        for column in (0..width).filter(|&column| links.may_be_shielded(INNER, column)) {
            batch.clear();
            batch.push([middle, row, column]);
            batch.list_shielded(source.simd, links);
            for (link, shielded) in batch.shielded_links() {
                source.improve(
                    &mut best[column],
                    link,
                    links.crossings[link.crossing()] & shielded,
                );
            }
        }
    }
}
