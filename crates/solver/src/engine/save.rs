//! From a table's tiles to its files, counting on the way.

use std::io;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use morris_board::tiling::{Layout, Pattern, Sheet};
use morris_db::Metric;
use morris_db::format::{FileName, code};
use morris_db::prefetch::prefetch_at;

use super::TileEngine;
use super::census::Census;
use super::pool::Table;
use crate::Error;
use crate::files::{Encoded, Encoder, Job, TableImage, Writer, codes};
use crate::gasser::GasserFilter;
use crate::tile::{Picks, Scores, Tile};

/// The classes that one task encodes: whole blocks in either metric.
const TASK_CLASSES: usize = 4 * Metric::Outcome.block_len();
/// Blocks go to the disk after at most so many tasks, so that no large file is ever in memory.
const WAVE: usize = 256;
/// A task packs whole rows, so it needs room for the longest before its classes, and after them.
const MARGIN: usize = 128 * 64;
/// How many tiles ahead to prefetch.
const AHEAD: usize = 64;

/// A table that is to be saved. Scores give distances and outcomes; planes give outcomes, and under a limit have
/// their plies beside them.
struct Solved<'a, T> {
    layout: &'static Layout,
    tiles: &'a [T],
    plies: Option<&'a [Scores]>,
    filter: Option<GasserFilter>,
}

/// One task's codes, in the order of the classes.
struct Codes {
    /// Four to a byte.
    outcomes: Vec<u8>,
    scores: Vec<u8>,
    plies: Vec<u8>,
}

/// Whether tiles are packed as scores, which have no repeats by the time that their outcomes are
/// taken. For planes that pays only where one shuffle can reach every cell.
#[inline(always)]
fn packs_scores<S: Simd, T: Tile>(_: S) -> bool {
    matches!(T::METRIC, Metric::Distance) || S::u8s::LEN == 64
}

impl<T: Tile> TileEngine<T> {
    /// Gives `writer` the blocks of the table's file in each metric, and returns the rest of each.
    pub(super) fn save(
        &mut self,
        table: &Table<T>,
        metrics: &[Metric],
        writer: &Writer,
    ) -> Result<Vec<TableImage>, Error> {
        let level = self.level;
        let material = table.material;
        let plies = self.plies.iter().find(|plies| plies.material == material);
        let solved = Solved {
            layout: table.layout,
            tiles: table,
            plies: plies.map(|plies| &plies[..]),
            filter: GasserFilter::of(material, self.rules),
        };
        let classes = table.layout.classes() as usize;
        let starts = (0..classes).step_by(TASK_CLASSES);
        let tasks: Vec<_> = starts.map(|start| start..classes.min(start + TASK_CLASSES)).collect();
        let waves = tasks.len().div_ceil(WAVE);

        let mut files: Vec<Vec<Encoded>> = metrics.iter().map(|_| Vec::new()).collect();
        let mut total = Census::default();
        for wave in tasks.chunks(tasks.len().div_ceil(waves)) {
            // A tile has about 32 classes' worth of this work.
            let tiles = wave.iter().map(|classes| classes.len() / 32).sum();
            let scratch = || (Encoder::on(level), solved.room_for_codes());
            let results =
                self.regions.run(tiles, wave.to_vec(), scratch, |(encoder, codes), classes| {
                    let encoder = encoder.as_mut().map_err(|error| error.kind())?;
                    let census =
                        dispatch!(level, simd => solved.pack(simd, classes.clone(), codes));
                    let stretches = codes.encode::<T>(level, encoder, metrics, classes.len())?;
                    io::Result::Ok((stretches, census))
                });
            let sent = files[0].len();
            for result in results {
                let (stretches, census) =
                    result.map_err(Error::resources("memory for compressing"))?;
                for (file, stretch) in files.iter_mut().zip(stretches) {
                    file.push(stretch);
                }
                total += census;
            }
            for (file, &metric) in files.iter_mut().zip(metrics) {
                let blocks = file[sent..].iter_mut().map(Encoded::take_bytes).collect();
                writer.submit(Job::Append(FileName::values(material, metric), blocks))?;
            }
        }
        let gasser = solved.filter.map(|_| total.filtered());
        let image = |(&metric, file)| TableImage::new(material, metric, file, total.raw(), gasser);
        Ok(metrics.iter().zip(files).map(image).collect())
    }
}

impl<T: Tile> Solved<'_, T> {
    /// Room for the classes of one task.
    fn room_for_codes(&self) -> Codes {
        let room = MARGIN + TASK_CLASSES.min(self.layout.classes() as usize) + MARGIN;
        let plies = if self.plies.is_some() { vec![0; room] } else { Vec::new() };
        Codes { outcomes: vec![0; room / 4], scores: vec![0; room], plies }
    }

    /// Packs a range of classes, and counts the rows that start in it.
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, classes: Range<usize>, codes: &mut Codes) -> Census {
        let (start, rank) = self.layout.locate(classes.start as u64);
        let sheets = &self.layout.sheets()[start.sheet..];
        let earlier =
            sheets[0].patterns(start.row).take_while(|&(column, _)| column < start.column);
        let earlier: usize = earlier.map(|(_, pattern)| pattern.classes as usize).sum();
        // The range's first class goes just after the margin, and the start of its row within it.
        let mut at = MARGIN - rank - earlier;
        let mut first_row = start.row;
        let mut census = Census::default();
        codes.outcomes[at / 4] = 0;
        for sheet in sheets {
            for row in std::mem::take(&mut first_row)..sheet.outer.size() {
                let stretch = sheet.tile(row, 0)..sheet.tile(row + 1, 0);
                let tiles = &self.tiles[stretch.clone()];
                if let Some(plies) = self.plies {
                    pack_plies(simd, sheet.patterns(row), &plies[stretch], &mut codes.plies, at);
                }
                let mut of_row = Census::default();
                let end = count_and_pack(simd, sheet.patterns(row), tiles, codes, at, &mut of_row);
                if at >= MARGIN {
                    self.count_filtered(simd, sheet, row, tiles, &mut of_row);
                    census += of_row;
                }
                at = end;
                if at >= MARGIN + classes.len() {
                    return census;
                }
            }
        }
        census
    }

    #[inline(always)]
    fn count_filtered<S: Simd>(
        &self,
        simd: S,
        sheet: &Sheet,
        row: usize,
        tiles: &[T],
        census: &mut Census,
    ) {
        let Some(filter) = &self.filter else { return };
        let filter = filter.row(sheet, row);
        for (column, pattern) in sheet.patterns(row) {
            census.add_filtered(tiles[column].wins_and_losses(simd), filter.cells(column), pattern);
        }
    }
}

/// Packs the plies of a row from class `at` on.
#[inline(always)]
fn pack_plies<S: Simd>(
    simd: S,
    patterns: impl Iterator<Item = (usize, &'static Pattern)>,
    tiles: &[Scores],
    packed: &mut [u8],
    mut at: usize,
) {
    for (column, pattern) in patterns {
        prefetch_at(tiles, column + AHEAD);
        tiles[column].pack(simd, pattern, packed, at);
        at += pattern.classes as usize;
    }
}

/// Counts a row's positions, and packs it from class `at` on. Returns the class after the last.
#[inline(always)]
fn count_and_pack<S: Simd, T: Tile>(
    simd: S,
    patterns: impl Iterator<Item = (usize, &'static Pattern)>,
    tiles: &[T],
    codes: &mut Codes,
    mut at: usize,
    census: &mut Census,
) -> usize {
    let picks = Picks::all();
    let packed =
        if packs_scores::<S, T>(simd) { &mut codes.scores[..] } else { &mut codes.outcomes };
    for (column, pattern) in patterns {
        prefetch_at(tiles, column + AHEAD);
        let outcomes = tiles[column].wins_and_losses(simd);
        census.add_raw(outcomes, !0, pattern);
        if packs_scores::<S, T>(simd) {
            tiles[column].scores(simd).pack(simd, pattern, packed, at);
        } else {
            picks[pattern.number].pack(simd, outcomes, packed, at);
        }
        at += pattern.classes as usize;
    }
    at
}

impl Codes {
    /// Takes the outcomes from `len` scores.
    #[inline(always)]
    fn derive_outcomes<S: Simd>(&mut self, simd: S, len: usize) {
        let scores = &mut self.scores[MARGIN..][..len.next_multiple_of(64)];
        // A file's last byte is clear above its last code.
        scores[len..].fill(code::DRAW_SCORE);
        let outcomes = self.outcomes[MARGIN / 4..].as_chunks_mut().0;
        for (outcomes, scores) in outcomes.iter_mut().zip(scores.as_chunks().0) {
            *outcomes = Scores::outcome_codes(simd, scores);
        }
    }

    /// The blocks of `len` classes in each metric.
    fn encode<T: Tile>(
        &mut self,
        level: Level,
        encoder: &mut Encoder,
        metrics: &[Metric],
        len: usize,
    ) -> io::Result<Vec<Encoded>> {
        let has_scores = dispatch!(level, simd => packs_scores::<_, T>(simd));
        self.encode_each(level, encoder, metrics, len, has_scores)
    }

    /// The part of that which does not depend on the form of the tiles, and so is compiled once.
    fn encode_each(
        &mut self,
        level: Level,
        encoder: &mut Encoder,
        metrics: &[Metric],
        len: usize,
        has_scores: bool,
    ) -> io::Result<Vec<Encoded>> {
        let mut stretches = Vec::new();
        dispatch!(level, simd => {
            if has_scores {
                self.derive_outcomes(simd, len);
            }
            for &metric in metrics {
                stretches.push(self.encode_in(encoder, metric, len)?);
            }
            Ok(stretches)
        })
    }

    #[inline(always)]
    fn encode_in(&self, encoder: &mut Encoder, metric: Metric, len: usize) -> io::Result<Encoded> {
        let outcomes = &self.outcomes[MARGIN / 4..][..len.div_ceil(4)];
        match metric {
            Metric::Distance => encoder.encode_packed(metric, &self.scores[MARGIN..][..len], len),
            Metric::ToCapture => {
                let mut unpacked = vec![0; len.next_multiple_of(4)];
                codes::unpack_outcomes(outcomes, &mut unpacked);
                encoder.encode_plies(&self.plies[MARGIN..][..len], &unpacked)
            }
            _ => encoder.encode_packed(metric, outcomes, len),
        }
    }
}
