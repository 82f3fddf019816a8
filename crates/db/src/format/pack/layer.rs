//! The hidden layer of each class of a tile: the bias, and the row that each feature picks.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, u8x16};
use morris_board::tiling::{KeptCells, Ring, Twist};

use super::features::{
    self, BATCH, COUNTS, FIRST_SECTORS, Part, SECTOR_ROWS, SECTORS, SectorClasses,
};
use super::model::{Model, Row};

/// What the cells of a tile have in common.
pub struct TileLayers<'a, S: Simd> {
    /// The bias, and the rows of the three shapes.
    shared: i16x16<S>,
    middle: Ring,
    /// Its parts have the middle ring's in them.
    outer: Twisted,
    inner: Twisted,
    model: &'a Model,
    /// The rows of the features that count, if the model has those.
    counts: Option<&'a [Row; 256 * COUNTS]>,
    /// The same for the sectors of even and of odd places.
    sectors: Option<[&'a [Row; SECTOR_ROWS]; 2]>,
    classes: &'a SectorClasses,
}

/// A ring, by its twist.
#[derive(Default)]
struct Twisted {
    parts: [Part; 8],
    /// The mover's stones, and then the opponent's.
    stones: [u8; 16],
}

impl Twisted {
    #[inline(always)]
    fn set(&mut self, ring: usize, stones: Ring, others: Part) {
        for twist in 0..8 {
            let twisted = stones.twisted(Twist::from_index(twist));
            self.parts[twist] = Part::of(ring, twisted).with(&others);
            self.stones[twist] = twisted.mover;
            self.stones[8 + twist] = twisted.opponent;
        }
    }

    /// One side's stones under each of some twists.
    #[inline(always)]
    fn stones<S: Simd>(&self, side: usize, twists: u8x16<S>) -> [u8; BATCH] {
        let all = u8x16::load_array_ref(twists.simd, &self.stones);
        all.swizzle_dyn_within_blocks((twists & 7) | (8 * side as u8)).to_array()
    }
}

impl<'a, S: Simd> TileLayers<'a, S> {
    /// Layers that have no tile yet.
    #[inline(always)]
    pub fn new(simd: S, model: &'a Model) -> TileLayers<'a, S> {
        let [even, odd] = FIRST_SECTORS.map(|first| model.rows.get(first..)?.first_chunk());
        TileLayers {
            shared: i16x16::splat(simd, 0),
            middle: Ring { mover: 0, opponent: 0 },
            outer: Twisted::default(),
            inner: Twisted::default(),
            model,
            counts: model.rows.first_chunk(),
            sectors: even.zip(odd).map(Into::into),
            classes: features::sector_classes(),
        }
    }

    /// Goes on to a tile. Unless it `starts_row`, it has the last one's middle and outer shape.
    #[inline(always)]
    pub fn enter(&mut self, tile: &KeptCells, starts_row: bool) {
        let sheet = tile.sheet;
        let shapes = [sheet.inner.shape(tile.column), sheet.middle, sheet.outer.shape(tile.row)];
        self.inner.set(0, shapes[0].ring(), Part::default());
        if starts_row {
            self.middle = shapes[1].ring();
            self.outer.set(2, shapes[2].ring(), Part::of(1, self.middle));
        }
        let simd = self.shared.simd;
        self.shared = i16x16::load_array_ref(simd, &self.model.bias);
        if self.model.tier >= 2 {
            for (ring, shape) in shapes.into_iter().enumerate() {
                self.shared += self.model.rows[features::ring_row(ring, shape)].load(simd);
            }
        }
    }

    /// The layers of up to a batch of the tile's cells.
    #[inline(always)]
    pub fn batch(&self, cells: &[u8]) -> BatchLayers<'_, S> {
        let mut counts = Default::default();
        if self.counts.is_some() {
            counts = features::find_counts(&self.sides(cells));
        }
        BatchLayers { tile: self, counts }
    }

    /// The mover's stones in each of some cells, and the opponent's.
    #[inline(always)]
    fn sides(&self, cells: &[u8]) -> [[u32; BATCH]; 2] {
        let mut padded = [0; BATCH];
        match cells.first_chunk() {
            Some(whole) => padded = *whole,
            None => padded[..cells.len()].copy_from_slice(cells),
        }
        let cells = u8x16::load_array(self.shared.simd, padded);
        let mut sides = [[0; BATCH]; 2];
        for (side, middle) in [self.middle.mover, self.middle.opponent].into_iter().enumerate() {
            let inner = self.inner.stones(side, cells);
            let outer = self.outer.stones(side, cells >> 3);
            for at in 0..BATCH {
                sides[side][at] =
                    u32::from(inner[at]) | u32::from(middle) << 8 | u32::from(outer[at]) << 16;
            }
        }
        sides
    }
}

/// Some cells of a tile, whose features have been counted.
pub struct BatchLayers<'a, S: Simd> {
    tile: &'a TileLayers<'a, S>,
    counts: [[u8; BATCH]; COUNTS],
}

impl<S: Simd> BatchLayers<'_, S> {
    /// The layer of the cell that is at some place in the batch.
    #[inline(always)]
    pub fn of(&self, at: usize, cell: u8) -> i16x16<S> {
        let tile = self.tile;
        let simd = tile.shared.simd;
        let mut sum = tile.shared;
        if let Some(rows) = tile.counts {
            for feature in 0..COUNTS {
                sum += rows[256 * feature + usize::from(self.counts[feature][at])].load(simd);
            }
        }
        if let Some(rows) = tile.sectors {
            let outer = &tile.outer.parts[usize::from(cell / 8 % 8)];
            let whole = outer.with(&tile.inner.parts[usize::from(cell % 8)]);
            for place in 0..SECTORS {
                sum += rows[place % 2][whole.class(tile.classes, place)].load(simd);
            }
        }
        sum.max(0)
    }
}
