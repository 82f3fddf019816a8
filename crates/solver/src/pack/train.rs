//! Fitting a table's model to a sample of its positions, by stochastic gradient descent.
//!
//! Only this uses floating point. A poor fit costs bytes, and never a wrong value.

use std::ops::Range;

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use morris_board::tiling::{KeptCells, Layout};
use morris_db::format::pack::{
    Alphabet, BATCH, BothSides, CERTAIN, DOUBLING, Head, Model, Row, TIERS, WIDTH, both_sides,
    chance, find_rows,
};
use morris_db::{Error, Stop, parallel};

use super::input::Input;

/// The rates of learning: of a row that has not been seen yet, and of the other weights.
const ROW_RATE: f32 = 0.1;
const HEAD_RATE: f32 = 0.003;
/// A position with a smaller squared gradient than this has nothing to teach the rows.
const LEAST_EFFORT: f32 = 1e-5;
/// A row's weights are rounded to so many parts of one. Finer ones cost more than they save.
const PARTS: f32 = 20.0;
/// The bytes in the folder from which each further tier of features pays for its weights.
const TIER_BYTES: [u64; 3] = [30_000, 400_000, 3_000_000];
const MOST_SAMPLES: u64 = 15_000_000;

/// A position's [`BothSides`], with the rank of its value in the two spare bytes.
#[derive(Clone, Copy)]
pub struct Sample([u8; 8]);

impl Sample {
    fn new(board: BothSides, rank: u16) -> Sample {
        let mut bytes = board.to_le_bytes();
        [bytes[3], bytes[7]] = rank.to_le_bytes();
        Sample(bytes)
    }
    fn board(self) -> BothSides {
        u64::from_le_bytes(self.0) & 0x00FF_FFFF_00FF_FFFF
    }

    fn rank(self) -> usize {
        u16::from_le_bytes([self.0[3], self.0[7]]).into()
    }
}

fn tier(input: &Input) -> usize {
    TIER_BYTES.partition_point(|&least| least <= input.stored_bytes())
}

/// How many positions a table's model learns from.
pub fn sample_size(input: &Input) -> u64 {
    let size = (input.stored_bytes() / 3 + 300_000).min(MOST_SAMPLES).min(input.stored_classes());
    if tier(input) == 0 { 0 } else { size }
}

fn sample(input: &Input, stop: &Stop) -> Result<Vec<Sample>, Error> {
    let Some(gap) = input.stored_classes().checked_div(sample_size(input)) else {
        return Ok(Vec::new());
    };
    let parts = parallel::try_map(&input.stretches(), |stretch| {
        stop.check()?;
        sample_stretch(input, stretch.clone(), gap as usize)
    })?;
    let mut samples = parts.concat();
    Rng::with_seed(0).shuffle(&mut samples);
    Ok(samples)
}

/// About one in every `gap` of a stretch's stored classes.
fn sample_stretch(input: &Input, stretch: Range<u64>, gap: usize) -> Result<Vec<Sample>, Error> {
    let values = input.values(&stretch)?;
    let len = (stretch.end - stretch.start) as usize;
    let mut random = Rng::with_seed(stretch.start);
    let mut samples = Vec::new();
    // The first class of the tile in hand, and the next to take, both within the stretch.
    let mut first = 0;
    let mut next = 0;
    for KeptCells { sheet, row, column, cells } in
        Layout::of(input.table, input.rules).tiles_from(stretch.start)
    {
        while next < len.min(first + cells.len()) {
            let (mover, opponent) = sheet.stones(row, column, cells[next - first].into());
            if input.share.holds(mover | opponent) {
                samples.push(Sample::new(both_sides(mover, opponent), values.rank(next)?));
            }
            next += random.usize(1..2 * gap);
        }
        first += cells.len();
        if first >= len {
            break;
        }
    }
    Ok(samples)
}

pub fn train(input: &Input, stop: &Stop) -> Result<Model, Error> {
    let samples = sample(input, stop)?;
    let mut network = Network::new(input);
    let batches = samples.len().div_ceil(BATCH);
    dispatch!(Level::new(), simd => {
        for (done, batch) in samples.chunks(BATCH).enumerate() {
            stop.check()?;
            let boards: [BothSides; BATCH] = std::array::from_fn(|at| batch[at % batch.len()].board());
            let rows = find_rows(&boards);
            // Full speed for the first third, and then slowing to a halt.
            let pace = (1.5 * (1.0 - done as f32 / batches as f32)).min(1.0);
            for (rows, sample) in rows.iter().zip(batch) {
                network.learn(simd, rows, sample.rank(), pace);
            }
        }
        Ok::<(), Error>(())
    })?;
    Ok(network.rounded())
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Weights([f32; WIDTH]);

impl Weights {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, step: f32x16<S>, rate: f32) {
        (self.load(step.simd) + step * rate).store_array(&mut self.0);
    }

    fn scaled(&self, by: f32) -> [i16; WIDTH] {
        self.0.map(|weight| (weight * by).round() as i16)
    }
}

/// A [`Model`] in floating point, whose logits are in doublings.
struct Network {
    alphabet: Alphabet,
    tier: usize,
    rows: Vec<Weights>,
    /// For each row, the sum of its squared gradients. Rows that are seldom seen learn faster.
    effort: Vec<f32>,
    bias: Weights,
    heads: Vec<(Weights, f32)>,
}

impl Network {
    /// A network that knows only how often each value occurs.
    fn new(input: &Input) -> Network {
        let alphabet = input.alphabet();
        let tier = tier(input);
        let mut random = Rng::with_seed(0);
        let mut answers = vec![[0.0f32; 2]; input.histogram.len().saturating_sub(1)];
        for (rank, &(_, classes)) in input.histogram.iter().enumerate() {
            alphabet.ask(|question| {
                answers[question][usize::from(rank <= question)] += classes as f32;
                rank <= question
            });
        }
        let mut weights = || match tier {
            0 => Weights::default(),
            _ => Weights(std::array::from_fn(|_| 0.8 * (random.f32() - 0.5))),
        };
        Network {
            heads: answers.into_iter().map(|[no, yes]| (weights(), (yes / no).log2())).collect(),
            alphabet,
            tier,
            rows: vec![Weights::default(); TIERS[tier].rows],
            effort: vec![0.1; TIERS[tier].rows],
            bias: Weights([0.1; WIDTH]),
        }
    }

    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, rows: &[u16], rank: usize, pace: f32) {
        let rows = &rows[..TIERS[self.tier].features];
        let zero = f32x16::splat(simd, 0.0);
        let mut sum = self.bias.load(simd);
        for &row in rows {
            sum += self.rows[usize::from(row)].load(simd);
        }
        let hidden = sum.max(zero);
        let mut slope = zero;
        self.alphabet.ask(
            #[inline(always)]
            |question| {
                let (weights, bias) = &mut self.heads[question];
                let logit = *bias + (weights.load(simd) * hidden).reduce_sum();
                let expected = chance((logit * DOUBLING as f32) as i32) as f32 / CERTAIN as f32;
                let surprise = f32::from(u8::from(rank <= question)) - expected;
                slope += weights.load(simd) * surprise;
                weights.add(hidden, HEAD_RATE * pace * surprise);
                *bias += HEAD_RATE * pace * surprise;
                rank <= question
            },
        );
        let slope = sum.simd_gt(zero).select(slope, zero);
        let effort = (slope * slope).reduce_sum() / WIDTH as f32;
        self.bias.add(slope, HEAD_RATE / 4.0 * pace);
        if effort < LEAST_EFFORT {
            return;
        }
        for row in rows.iter().map(|&row| usize::from(row)) {
            self.effort[row] += effort;
            self.rows[row].add(slope, ROW_RATE * pace / self.effort[row].sqrt());
        }
    }

    fn rounded(self) -> Model {
        let head = |(weights, bias): &(Weights, f32)| Head {
            weights: weights.scaled(DOUBLING as f32 / PARTS),
            bias: (bias * DOUBLING as f32) as i32,
        };
        let row = |row: &Weights| Row(row.scaled(PARTS).map(|weight| weight.clamp(-128, 127)));
        let heads = self.heads.iter().map(head).collect();
        Model::new(
            self.alphabet,
            self.tier,
            self.rows.iter().map(row),
            self.bias.scaled(PARTS),
            heads,
        )
    }
}
