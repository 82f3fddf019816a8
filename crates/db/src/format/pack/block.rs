//! A block: the values of consecutive classes, coded against the table's model.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use morris_board::tiling::{KeptCells, Layout};
use morris_board::{Material, Rules};

use super::coder::{CERTAIN, Coder, Decoder};
use super::features::BATCH;
use super::layer::TileLayers;
use super::model::{Model, Step, chance};
use super::share::Share;

/// A stored tile, with those of its classes that are in the block.
struct Tile {
    kept: KeptCells,
    /// Where in the block the first of them is.
    first: usize,
    /// Whether it is the block's first of its row of tiles.
    starts_row: bool,
}

/// The stored classes of a stretch of a table.
pub struct Block {
    len: usize,
    tiles: Vec<Tile>,
}

impl Block {
    /// Lists the classes of a stretch that a share holds.
    pub fn new(table: Material, share: Share, stretch: Range<u64>) -> Block {
        let len = (stretch.end - stretch.start) as usize;
        let mut tiles = Vec::with_capacity(64);
        let mut first = 0;
        let mut last_row = None;
        // The classes of two rings are the first of three.
        for mut kept in Layout::of(table, Rules::default()).tiles_from(stretch.start) {
            kept.cells = &kept.cells[..kept.cells.len().min(len - first)];
            let occupied = || {
                let (mover, opponent) = kept.sheet.stones(kept.row, kept.column, 0);
                mover | opponent
            };
            if share == Share::All || share.holds(occupied()) {
                let row = Some(kept.sheet.tile(kept.row, 0));
                tiles.push(Tile { kept, first, starts_row: row != last_row });
                last_row = row;
            }
            first += kept.cells.len();
            if first == len {
                break;
            }
        }
        Block { len, tiles }
    }

    /// The rank in the alphabet of the value at each place. Those of classes that are not stored
    /// mean nothing.
    pub(super) fn decode(&self, model: &Model, bytes: &[u8]) -> Vec<u16> {
        let mut ranks = vec![0; self.len];
        self.code(model, Decoder::new(bytes), &mut ranks);
        ranks
    }

    /// The bytes of the block, given the rank in the alphabet of the value at each place. They are
    /// decoded again, and there are none unless that gives every answer back.
    #[cfg(feature = "write")]
    pub fn encode(&self, model: &Model, ranks: &mut [u16]) -> Option<Vec<u8>> {
        self.code(model, super::coder::Encoder::new(4 * self.len), ranks).finish()
    }

    /// The places of the stored classes.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.tiles.iter().flat_map(|tile| tile.first..tile.first + tile.kept.cells.len())
    }

    /// Puts each class's questions to a coder, and sets its rank to what the answers say.
    fn code<C: Coder>(&self, model: &Model, coder: C, ranks: &mut [u16]) -> C {
        // A table with one value has nothing to ask.
        let Step::Question(first) = model.alphabet.first else { return coder };
        dispatch!(Level::new(), simd => {
            let mut questions = Questions { model, first: first.into(), coder, drifts: Default::default() };
            let mut layers = TileLayers::new(simd, model);
            for tile in &self.tiles {
                layers.enter(&tile.kept, tile.starts_row);
                for drift in questions.drifts.iter_mut().take(model.heads.len()) {
                    drift.enter(tile.starts_row);
                }
                let batches = tile.kept.cells.chunks(BATCH);
                for (cells, ranks) in batches.zip(ranks[tile.first..].chunks_mut(BATCH)) {
                    questions.ask(&layers, cells, ranks);
                }
            }
            questions.coder
        })
    }
}

/// Questions share this many sets of corrections.
const SLOTS: usize = 16;

/// What a block's questions carry on from class to class.
struct Questions<'a, C> {
    model: &'a Model,
    /// The one that every class is asked.
    first: usize,
    coder: C,
    drifts: [Drift; SLOTS],
}

impl<C: Coder> Questions<'_, C> {
    /// Finds the ranks of up to a batch of a tile's cells. An encoder is given them.
    #[inline(always)]
    fn ask<S: Simd>(&mut self, tile: &TileLayers<S>, cells: &[u8], ranks: &mut [u16]) {
        let Model { alphabet, heads, .. } = self.model;
        let first = self.first;
        let first_head = &heads[first];
        let after_first = alphabet.after[first];
        // The answers wait on each other, and meanwhile the processor sums the next layers.
        let layers = tile.batch(cells);
        for (at, (&cell, rank)) in (0..BATCH).zip(cells.iter().zip(ranks)) {
            let layer = layers.of(at, cell);
            let known = usize::from(*rank);
            let is_yes = self.answer(first, first_head.logit(layer), cell, known);
            *rank = alphabet.ask_from(
                after_first[usize::from(is_yes)],
                #[inline(always)]
                |question| self.answer(question, heads[question].logit(layer), cell, known),
            );
        }
    }

    /// Codes the answer to one question about a cell, whose `rank` only an encoder knows.
    #[inline(always)]
    fn answer(&mut self, question: usize, logit: i32, cell: u8, rank: usize) -> bool {
        let drift = &mut self.drifts[question % SLOTS];
        let outer = &mut drift.outer[usize::from(cell / 8 % 8)];
        let inner = &mut drift.inner[usize::from(cell % 8)];
        let chance = chance(logit.wrapping_add(*outer + *inner).wrapping_add(drift.tile));
        let is_yes = self.coder.code(chance, rank <= question);
        let surprise = (u32::from(is_yes) * CERTAIN) as i32 - chance as i32;
        *outer += surprise >> 2;
        *inner += (3 * surprise) >> 3;
        drift.tile += surprise >> 3;
        is_yes
    }
}

/// Corrections to a question's logit that are learnt on the way, since positions with two rings in
/// common are often alike in ways that the model does not see. They save a twelfth of the bytes.
#[derive(Default)]
struct Drift {
    /// By the outer ring's twist. It lasts for a row of tiles, and the others for one tile.
    outer: [i32; 8],
    /// By the inner ring's twist.
    inner: [i32; 8],
    tile: i32,
}

impl Drift {
    #[inline(always)]
    fn enter(&mut self, starts_row: bool) {
        let outer = if starts_row { [0; 8] } else { self.outer };
        *self = Drift { outer, ..Drift::default() };
    }
}
