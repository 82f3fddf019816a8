//! The best moves of every tile of a sheet, found move by move.
//!
//! The moves with the same step on the middle ring all read one sheet: they are a *bundle*. If they
//! leave the inner ring alone, each step of the outer ring takes a whole row to a row, with one
//! shuffle; and likewise for columns. So the innermost loop has nothing to look up and nothing to
//! decide, and memory is read sheet by sheet. A *strip* is a row or a column of tiles.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use morris_board::tiling::Sheet;

use super::ahead::{Ahead, prefetch_line};
use super::source::Source;
use crate::moves::{Axis, Batch, INNER, Link, MIDDLE, OUTER, StackMoves, Target};
use crate::tile::{Chunk, Tile};

/// The best moves so far of each row of a view, or of each column. Each is whole chunks.
#[derive(Default)]
struct Strips {
    chunks: Vec<Chunk>,
    per_strip: usize,
}

impl Strips {
    fn clear<T: Tile>(&mut self, strips: usize, tiles: usize) {
        self.per_strip = tiles.div_ceil(T::PER_CHUNK);
        self.chunks.clear();
        self.chunks.resize(strips * self.per_strip, Chunk::default());
    }

    #[inline(always)]
    fn strip(&mut self, rank: usize) -> &mut [Chunk] {
        &mut self.chunks[rank * self.per_strip..][..self.per_strip]
    }

    /// All the tiles, and how far apart the strips are among them.
    #[inline(always)]
    fn tiles<T: Tile>(&self) -> (&[T], usize) {
        (bytemuck::cast_slice(&self.chunks), self.per_strip * T::PER_CHUNK)
    }
}

/// What one thread needs to evaluate whole sheets.
pub struct Dense<'a, T: Tile> {
    level: Level,
    /// The moves of one or more routes. All change sides, or none.
    sources: &'a [Source<'a, T>],
    rows: Strips,
    columns: Strips,
    /// One row, as the sheet has it.
    row: Vec<T>,
    ahead: Ahead,
    batch: Batch,
}

impl<'a, T: Tile> Dense<'a, T> {
    pub fn new(level: Level, sources: &'a [Source<'a, T>]) -> Self {
        Dense {
            level,
            sources,
            rows: Strips::default(),
            columns: Strips::default(),
            row: Vec::new(),
            ahead: Ahead::default(),
            batch: Batch::default(),
        }
    }

    /// Finds the best moves of a sheet, for [`Dense::row`]. Meanwhile the cache is filled with the
    /// tiles that the caller will use `then`, and with the first that the `next` sheet reads.
    #[inline(never)]
    pub fn evaluate(&mut self, sheet: &Sheet, then: &[&[T]], next: Option<&Sheet>) {
        self.plan_reads(sheet, then, next);
        let Dense {
            level,
            sources,
            ref mut rows,
            ref mut columns,
            ref mut ahead,
            ref mut batch,
            ..
        } = *self;
        rows.clear::<T>(sheet.outer.size(), sheet.inner.size());
        columns.clear::<T>(sheet.inner.size(), sheet.outer.size());
        let middle = middle_of(&sources[0], sheet);
        for source in sources {
            let moves = source.links.of(sheet);
            dispatch!(level, simd => improve_by_bundles(simd, source, moves, middle, rows, columns, ahead));
            if moves.may_be_shielded(MIDDLE, middle) {
                dispatch!(level, simd => improve_if_shielded(simd, source, sheet, middle, rows, batch));
            }
        }
    }

    fn plan_reads(&mut self, sheet: &Sheet, then: &[&[T]], next: Option<&Sheet>) {
        self.ahead.clear();
        for source in self.sources {
            for tiles in sheets_read(source, sheet) {
                self.ahead.plan(tiles);
            }
        }
        for tiles in then {
            self.ahead.plan(tiles);
        }
        if let Some(tiles) = next.and_then(|next| sheets_read(&self.sources[0], next).next()) {
            self.ahead.plan(tiles);
        }
    }

    /// The best moves of each tile of a row, copies included.
    #[inline(always)]
    pub fn row<S: Simd>(&mut self, simd: S, sheet: &Sheet, row: usize) -> &mut [T] {
        let source = self.sources[0];
        let views = source.links.views;
        let rank = views.of(sheet, row, 0).ranks[OUTER];
        let (rows, row_len) = self.rows.tiles::<T>();
        let (columns, column_len) = self.columns.tiles::<T>();
        let along_row = &rows[rank * row_len..];
        let along_columns = &columns[rank..];
        self.row.resize(sheet.inner.size(), T::NO_MOVE);
        for (own, view) in self.row.iter_mut().zip(views.along(sheet, row)) {
            let by_row = along_row[view.ranks[INNER]].load(simd);
            let by_column = along_columns[view.ranks[INNER] * column_len].load(simd);
            let best = T::store(T::improve(by_row, by_column, !0));
            *own = T::store(best.shuffled(simd, source.shuffle(view.shuffle), false));
        }
        &mut self.row
    }
}

/// The rank of the middle shape of a sheet's view.
fn middle_of<T: Tile>(source: &Source<T>, sheet: &Sheet) -> usize {
    source.links.views.of(sheet, 0, 0).ranks[MIDDLE]
}

/// The tiles of each sheet that a sheet's moves lead to.
fn sheets_read<'a, T: Tile>(source: &'a Source<T>, sheet: &Sheet) -> impl Iterator<Item = &'a [T]> {
    let middle = middle_of(source, sheet);
    source.links.of(sheet).targets.iter().flat_map(move |target| {
        let len = target.axes[MIDDLE].stride as usize;
        middle_steps(target, middle).map(move |link| &source.tiles[link.tile()..][..len])
    })
}

/// The part that the links of each bundle share.
#[inline(always)]
fn middle_steps(target: &Target, middle: usize) -> impl Iterator<Item = Link> {
    let axis = &target.axes[MIDDLE];
    axis.of(middle).iter().map(|&step| target.start.with(step, axis.stride))
}

#[inline(always)]
fn improve_by_bundles<S: Simd, T: Tile>(
    simd: S,
    source: &Source<T>,
    moves: &StackMoves,
    middle: usize,
    rows: &mut Strips,
    columns: &mut Strips,
    ahead: &mut Ahead,
) {
    for target in &moves.targets {
        let [_, outer, inner] = &target.axes;
        for start in middle_steps(target, middle) {
            let (bundle, best) = if inner.stays() {
                (Bundle { source, start, moving: outer, still: inner }, &mut *rows)
            } else if outer.stays() {
                (Bundle { source, start, moving: inner, still: outer }, &mut *columns)
            } else {
                improve_by_flights(simd, source, start, outer, inner, rows);
                continue;
            };
            // Each case is its own loop, with nothing left to test inside it.
            match (bundle.still.stride == 1, start.is_transposed()) {
                (true, false) => bundle.improve::<S, true, false>(simd, best, ahead),
                (true, true) => bundle.improve::<S, true, true>(simd, best, ahead),
                (false, false) => bundle.improve::<S, false, false>(simd, best, ahead),
                (false, true) => bundle.improve::<S, false, true>(simd, best, ahead),
            }
        }
    }
}

/// A bundle that moves whole strips.
#[derive(Clone, Copy)]
struct Bundle<'a, T: Tile> {
    source: &'a Source<'a, T>,
    /// What its links share.
    start: Link,
    /// The ring whose steps lead from strip to strip, and the one that varies along a strip.
    moving: &'a Axis,
    still: &'a Axis,
}

impl<T: Tile> Bundle<'_, T> {
    /// Improves every strip by each of its steps. The tiles of the strips that those lead to are
    /// `ADJACENT` or not, and `TRANSPOSED` or not.
    #[inline(always)]
    fn improve<S: Simd, const ADJACENT: bool, const TRANSPOSED: bool>(
        self,
        simd: S,
        strips: &mut Strips,
        ahead: &mut Ahead,
    ) {
        // Copies stay in registers.
        let source = *self.source;
        let moving = *self.moving;
        let still = *self.still;
        let stride = if ADJACENT { 1 } else { still.stride as usize };
        let len = strips.per_strip;
        let [least, most] = still.crossings();
        for (rank, step) in moving.all() {
            let link = self.start.with(step, moving.stride);
            // The move's cells where the still ring adds no line to the crossing, and where it adds all.
            let cells = source.links.crossings[link.crossing() | least];
            let is_uniform = cells == source.links.crossings[link.crossing() | most];
            let tiles = &source.tiles[link.tile()..];
            let shuffle = *source.shuffle(link.shuffle());
            let best = strips.strip(rank).iter_mut();
            if !is_uniform {
                let Some(masks) = still.masks::<T>(link.crossing()) else { continue };
                let masks = masks[..len].iter().map(
                    #[inline(always)]
                    |mask| u8x64::load_array_ref(simd, &mask.0),
                );
                improve_strip(
                    simd,
                    best.zip(masks),
                    tiles,
                    stride,
                    &shuffle,
                    TRANSPOSED,
                    ahead.take(len),
                );
            } else if cells != 0 {
                // Seen for what it is, a mask of bytes is applied by a blend, at twice an and's cost.
                let mask = black_box(T::mask(simd, cells));
                let best = best.map(
                    #[inline(always)]
                    |chunk| (chunk, mask),
                );
                improve_strip(simd, best, tiles, stride, &shuffle, TRANSPOSED, ahead.take(len));
            }
        }
    }
}

/// The innermost loop. It improves each chunk of the best moves, in the cells of its mask, by the
/// strip that starts `tiles`. That strip's last chunk may run past its end.
#[inline(always)]
fn improve_strip<'b, S: Simd, T: Tile>(
    simd: S,
    best: impl Iterator<Item = (&'b mut Chunk, u8x64<S>)>,
    mut tiles: &[T],
    stride: usize,
    shuffle: &T::Shuffle,
    transposed: bool,
    ahead: usize,
) {
    for (index, (Chunk(best), mask)) in best.enumerate() {
        // The slice's own `chunks` would cost a division for each strip.
        let (chunk, rest) = tiles.split_at(T::PER_CHUNK * stride);
        tiles = rest;
        prefetch_line(ahead, index);
        let reached = T::shuffled_chunk(simd, chunk, stride, shuffle, transposed);
        T::best_of_chunks(u8x64::load_array_ref(simd, best), reached & mask).store_array(best);
    }
}

/// Flights between the outer and inner rings leave no strip alone, and go tile by tile.
#[inline(always)]
fn improve_by_flights<S: Simd, T: Tile>(
    simd: S,
    source: &Source<T>,
    start: Link,
    outer: &Axis,
    inner: &Axis,
    rows: &mut Strips,
) {
    for (row, outer_step) in outer.all() {
        let best = bytemuck::cast_slice_mut::<_, T>(rows.strip(row));
        for (column, step) in inner.all() {
            let link = start.with(outer_step, outer.stride).with(step, inner.stride);
            source.improve(simd, &mut best[column], link, !0);
        }
    }
}

/// The moves that exist only in shielded cells are rare, and go tile by tile too.
#[inline(always)]
fn improve_if_shielded<S: Simd, T: Tile>(
    simd: S,
    source: &Source<T>,
    sheet: &Sheet,
    middle: usize,
    rows: &mut Strips,
    batch: &mut Batch,
) {
    let moves = source.links.of(sheet);
    for row in (0..sheet.outer.size()).filter(|&row| moves.may_be_shielded(OUTER, row)) {
        let best = bytemuck::cast_slice_mut::<_, T>(rows.strip(row));
        for column in (0..sheet.inner.size()).filter(|&column| moves.may_be_shielded(INNER, column))
        {
            batch.clear();
            batch.push([middle, row, column]);
            batch.list_shielded(simd.level(), moves);
            for (link, shielded) in batch.shielded_links() {
                source.improve(simd, &mut best[column], link, shielded);
            }
        }
    }
}
