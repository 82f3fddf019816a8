//! From a table's tiles to its files, counting on the way.

use std::io;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use morris_board::tiling::{Cells, Layout, Pattern, Sheet};
use morris_db::format::{FileName, code};
use morris_db::{Counts, Metric};

use super::pool::Table;
use super::{Sink, Tiles};
use crate::Error;
use crate::files::{Encoded, Encoder, Job, TableImage, codes};
use crate::gasser::GasserFilter;
use crate::tile::{Picks, Scores, Tile};
use crate::vector::prefetch_at;

/// The classes that one task encodes: whole blocks in either metric.
const TASK_CLASSES: usize = 4 * Metric::Outcome.block_len();
/// Blocks go to the disk after at most so many tasks, so that no large file is ever in memory.
const WAVE: usize = 256;
/// A task packs whole rows, so it needs room for the longest before its classes, and after them.
const MARGIN: usize = 128 * 64;
/// How many tiles ahead to prefetch.
const AHEAD: usize = 64;

#[derive(Clone, Copy, Default)]
struct Census {
    /// In 64ths of a position.
    raw: Counts,
    gasser: Counts,
}

/// What is saved: scores give distances and outcomes; planes give outcomes, and under a limit have
/// their plies beside them.
struct Values<'a, T> {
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

impl<T: Tile> Tiles<T> {
    /// Gives `sink` the blocks of the table's file in each metric, and returns the rest of each.
    pub(super) fn save(
        &mut self,
        table: &Table<T>,
        metrics: &[Metric],
        sink: Sink,
    ) -> Result<Vec<TableImage>, Error> {
        let (level, material, classes) =
            (self.level, table.material, table.layout.classes() as usize);
        let plies =
            self.plies.iter().find(|plies| plies.material == material).map(|plies| &plies[..]);
        let filter = GasserFilter::of(material, self.rules);
        let values = Values { layout: table.layout, tiles: table, plies, filter };
        let task = |start: usize| {
            let classes = start..classes.min(start + TASK_CLASSES);
            (classes.len() / 32, classes)
        };
        let tasks = Vec::from_iter((0..classes).step_by(TASK_CLASSES).map(task));
        let room = MARGIN + TASK_CLASSES.min(classes) + MARGIN;

        let mut files: Vec<Vec<Encoded>> = metrics.iter().map(|_| Vec::new()).collect();
        let mut total = Census::default();
        for wave in tasks.chunks(tasks.len().div_ceil(tasks.len().div_ceil(WAVE))) {
            let encoded = self.regions.run(
                wave.to_vec(),
                || (Encoder::new(), values.codes(room)),
                |(encoder, codes), classes| {
                    let encoder = encoder.as_mut().map_err(|error| error.kind())?;
                    let census =
                        dispatch!(level, simd => values.pack(simd, classes.clone(), codes));
                    let has_scores = dispatch!(level, simd => packs_scores::<_, T>(simd));
                    let runs = codes.encode(level, encoder, metrics, classes.len(), has_scores)?;
                    io::Result::Ok((runs, census))
                },
            );
            let sent = files[0].len();
            for result in encoded {
                let (runs, census) = result.map_err(Error::resources("memory for compressing"))?;
                files.iter_mut().zip(runs).for_each(|(file, run)| file.push(run));
                total =
                    Census { raw: total.raw + census.raw, gasser: total.gasser + census.gasser };
            }
            for (file, &metric) in files.iter_mut().zip(metrics) {
                let blocks = file[sent..].iter_mut().map(Encoded::take_bytes).collect();
                sink(Job::Append(FileName::values(material, metric), blocks))?;
            }
        }
        let Counts { wins, draws, losses } = total.raw;
        let raw = Counts { wins: wins / 64, draws: draws / 64, losses: losses / 64 };
        let gasser = values.filter.map(|_| total.gasser);
        let image = |(&metric, runs)| TableImage::new(material, metric, runs, raw, gasser);
        Ok(metrics.iter().zip(files).map(image).collect())
    }
}

impl<T: Tile> Values<'_, T> {
    /// Room for so many classes.
    fn codes(&self, room: usize) -> Codes {
        let (scores, plies) = (vec![0; room], vec![0; self.plies.map_or(0, |_| room)]);
        Codes { outcomes: vec![0; room / 4], scores, plies }
    }

    /// Packs a range of classes, and counts the rows that start in it.
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, classes: Range<usize>, codes: &mut Codes) -> Census {
        let (start, rank) = self.layout.locate(classes.start as u64);
        let sheets = &self.layout.sheets()[start.sheet..];
        let before = sheets[0].patterns(start.row).take_while(|tile| tile.0 < start.column);
        let mut at = MARGIN - rank - before.map(|tile| tile.1.classes as usize).sum::<usize>();
        let (mut first_row, mut census) = (start.row, Census::default());
        codes.outcomes[at / 4] = 0;
        for sheet in sheets {
            for row in std::mem::take(&mut first_row)..sheet.outer.size() {
                let stretch = sheet.tile(row, 0)..sheet.tile(row + 1, 0);
                let tiles = &self.tiles[stretch.clone()];
                if let Some(plies) = self.plies {
                    pack_plies(simd, sheet.patterns(row), &plies[stretch], &mut codes.plies, at);
                }
                let (end, raw) = count_and_pack(simd, sheet.patterns(row), tiles, codes, at);
                if at >= MARGIN {
                    let gasser = self.count_filtered(simd, sheet, row, tiles);
                    census = Census { raw: census.raw + raw, gasser: census.gasser + gasser };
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
    fn count_filtered<S: Simd>(&self, simd: S, sheet: &Sheet, row: usize, tiles: &[T]) -> Counts {
        let mut counter = Counter::default();
        if let Some(filter) = &self.filter {
            let filter = filter.row(sheet, row);
            for (column, pattern) in sheet.patterns(row) {
                let cells = pattern.kept & filter.cells(column);
                counter.add(tiles[column].wins_and_losses(simd), cells, 1);
            }
        }
        counter.counts()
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

/// Counts a row in 64ths of a position, and packs it from class `at` on. Also returns the class
/// after the last.
#[inline(always)]
fn count_and_pack<S: Simd, T: Tile>(
    simd: S,
    patterns: impl Iterator<Item = (usize, &'static Pattern)>,
    tiles: &[T],
    codes: &mut Codes,
    mut at: usize,
) -> (usize, Counts) {
    let (picks, mut counter) = (Picks::all(), Counter::default());
    let packed =
        if packs_scores::<S, T>(simd) { &mut codes.scores[..] } else { &mut codes.outcomes };
    for (column, pattern) in patterns {
        prefetch_at(tiles, column + AHEAD);
        let outcomes = tiles[column].wins_and_losses(simd);
        counter.add(outcomes, !0, pattern.weight);
        if packs_scores::<S, T>(simd) {
            tiles[column].scores(simd).pack(simd, pattern, packed, at);
        } else {
            picks[pattern.number].pack(simd, outcomes, packed, at);
        }
        at += pattern.classes as usize;
    }
    (at, counter.counts())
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
    fn encode(
        &mut self,
        level: Level,
        encoder: &mut Encoder,
        metrics: &[Metric],
        len: usize,
        has_scores: bool,
    ) -> io::Result<Vec<Encoded>> {
        let mut runs = Vec::new();
        dispatch!(level, simd => {
            if has_scores {
                self.derive_outcomes(simd, len);
            }
            for &metric in metrics {
                runs.push(self.encode_in(encoder, metric, len)?);
            }
            Ok(runs)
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

/// Adds up outcomes. The draws are what is left, so they need no counting.
#[derive(Default)]
pub struct Counter {
    all: u64,
    wins: u64,
    losses: u64,
}

impl Counter {
    #[inline(always)]
    pub fn add(&mut self, (wins, losses): (Cells, Cells), cells: Cells, weight: u32) {
        let weighed = |cells: Cells| u64::from(weight) * u64::from(cells.count_ones());
        self.all += weighed(cells);
        self.wins += weighed(cells & wins);
        self.losses += weighed(cells & losses);
    }

    #[inline(always)]
    pub fn counts(self) -> Counts {
        Counts { wins: self.wins, draws: self.all - self.wins - self.losses, losses: self.losses }
    }
}
