//! A block: the values of consecutive classes, coded against the table's model.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16};
use morris_board::tiling::{KeptCells, Layout, Shape, Twist};
use morris_board::{Material, Rules};

use super::coder::{CERTAIN, Coder, Decoder};
use super::features::{BATCH, BothSides, Rows, TIERS, both_sides, find_rows};
use super::model::{Model, chance};
use super::share::Share;

/// A stored class.
#[derive(Clone, Copy)]
struct Class {
    /// Where in the block it is.
    place: u32,
    cell: u8,
    /// Whether it is the first of its tile, and the first of its row of tiles.
    starts_tile: bool,
    starts_row: bool,
}

/// The stored classes of a stretch of a table.
pub struct Block {
    len: usize,
    classes: Vec<Class>,
    boards: Vec<BothSides>,
}

impl Block {
    /// Lists the classes of a stretch that a share holds.
    pub fn new(table: Material, share: Share, stretch: Range<u64>) -> Block {
        let len = (stretch.end - stretch.start) as usize;
        let mut block =
            Block { len, classes: Vec::with_capacity(len), boards: Vec::with_capacity(len) };
        let mut first = 0;
        let mut last_row = None;
        // The classes of two rings are the first of three.
        for mut tile in Layout::of(table, Rules::default()).tiles_from(stretch.start) {
            tile.cells = &tile.cells[..tile.cells.len().min(len - first)];
            let (mover, opponent) = tile.sheet.stones(tile.row, tile.column, 0);
            if share.holds(mover | opponent) {
                let row = Some(tile.sheet.tile(tile.row, 0));
                let middle = both_sides(mover, opponent) & 0xFF00_0000_FF00;
                block.add_tile(tile, middle, first, row != last_row);
                last_row = row;
            }
            first += tile.cells.len();
            if first == len {
                break;
            }
        }
        block
    }

    /// Adds a tile that has these stones on its middle ring, and whose `first` class is there.
    #[inline]
    fn add_tile(&mut self, tile: KeptCells, middle: BothSides, first: usize, starts_row: bool) {
        let outer = twists(tile.sheet.outer.shape(tile.row), 2);
        let inner = twists(tile.sheet.inner.shape(tile.column), 0);
        self.classes.extend(tile.cells.iter().enumerate().map(|(rank, &cell)| Class {
            place: (first + rank) as u32,
            cell,
            starts_tile: rank == 0,
            starts_row: rank == 0 && starts_row,
        }));
        self.boards.extend(
            tile.cells.iter().map(|&cell| {
                middle | outer[usize::from(cell / 8 % 8)] | inner[usize::from(cell % 8)]
            }),
        );
    }

    /// The rank in the alphabet of the value at each place. Those of classes that are not stored
    /// mean nothing.
    pub(super) fn decode(&self, model: &Model, bytes: &[u8]) -> Vec<u16> {
        let mut ranks = vec![0; self.len];
        self.code(model, &mut Decoder::new(bytes), |_| 0, |at, rank| ranks[at] = rank as u16);
        ranks
    }

    /// The bytes of the block, given the rank in the alphabet of the value at each place.
    #[cfg(feature = "write")]
    pub fn encode(&self, model: &Model, ranks: &[u16]) -> Vec<u8> {
        let mut encoder = super::coder::Encoder::new();
        self.code(model, &mut encoder, |at| ranks[at].into(), |_, _| ());
        encoder.finish()
    }

    /// The places of the stored classes.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.classes.iter().map(|class| class.place as usize)
    }

    fn code(
        &self,
        model: &Model,
        coder: &mut impl Coder,
        rank_at: impl Fn(usize) -> usize,
        mut found: impl FnMut(usize, usize),
    ) {
        dispatch!(Level::new(), simd => {
            let mut rows: Rows = [[0; _]; _];
            let mut drift = Drift::default();
            for (classes, boards) in self.classes.chunks(BATCH).zip(self.boards.chunks(BATCH)) {
                find_rows(boards, TIERS[model.tier].features, &mut rows);
                // The layers first, since their loads overlap; the answers wait on each other.
                let mut hidden = [i16x16::splat(simd, 0); BATCH];
                for (at, hidden) in hidden.iter_mut().enumerate().take(boards.len()) {
                    *hidden = model.hidden(simd, &rows, at);
                }
                for (class, &hidden) in classes.iter().zip(&hidden) {
                    drift.enter(class);
                    let place = class.place as usize;
                    let cell = usize::from(class.cell);
                    let rank = rank_at(place);
                    let rank = model.alphabet.ask(
                        #[inline(always)]
                        |question| {
                            let logit = model.heads[question].logit(hidden);
                            let chance = chance(logit.wrapping_add(drift.at(question, cell)));
                            let answer = coder.code(chance, rank <= question);
                            let surprise = (u32::from(answer) * CERTAIN) as i32 - chance as i32;
                            drift.learn(question, cell, surprise);
                            answer
                        },
                    );
                    found(place, rank);
                }
            }
        });
    }
}

/// The stones of a shape on one of the rings, by its twist.
#[inline]
fn twists(shape: Shape, ring: u32) -> [BothSides; 8] {
    let own = shape.ring();
    std::array::from_fn(|twist| {
        let turned = own.twisted(Twist::from_index(twist));
        (u64::from(turned.mover) | u64::from(turned.opponent) << 32) << (8 * ring)
    })
}

/// Questions share this many sets of corrections.
const SLOTS: usize = 16;

/// Corrections to the model that are learnt on the way, since positions with two rings in common
/// are often alike in ways that it does not see. They save a twelfth of the bytes.
#[derive(Default)]
struct Drift {
    /// By the outer ring's twist. It lasts for a row of tiles, and the others for one tile.
    outer: [[i32; SLOTS]; 8],
    /// By the inner ring's twist.
    inner: [[i32; SLOTS]; 8],
    tile: [i32; SLOTS],
}

impl Drift {
    #[inline(always)]
    fn enter(&mut self, class: &Class) {
        if class.starts_row {
            self.outer = Default::default();
        }
        if class.starts_tile {
            self.inner = Default::default();
            self.tile = Default::default();
        }
    }

    #[inline(always)]
    fn at(&self, question: usize, cell: usize) -> i32 {
        let slot = question % SLOTS;
        self.outer[cell / 8 % 8][slot] + self.inner[cell % 8][slot] + self.tile[slot]
    }

    #[inline(always)]
    fn learn(&mut self, question: usize, cell: usize, surprise: i32) {
        let slot = question % SLOTS;
        self.outer[cell / 8 % 8][slot] += surprise >> 2;
        self.inner[cell % 8][slot] += (3 * surprise) >> 3;
        self.tile[slot] += surprise >> 3;
    }
}
