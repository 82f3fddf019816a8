//! A table's model: a network with one hidden layer, in integers, that says how likely each value is.

use std::hint::select_unpredictable;

use fearless_simd::i16x16;
use fearless_simd::prelude::*;
use morris_board::{Outcome, Plies, Value};

use super::Fields;
use super::coder::CERTAIN;
use super::features::{SPARE_ROWS, TIERS};
use crate::Metric;

/// The size of the hidden layer. Twice this saves 4% of the bytes, and spends them on weights.
pub const WIDTH: usize = 16;
/// A logit of this much doubles the odds of a yes.
pub const DOUBLING: i32 = 1 << 15;

/// The weights that answer one question.
#[derive(Clone)]
pub struct Head {
    /// One for each unit of the hidden layer.
    pub weights: [i16; WIDTH],
    /// The logit where the hidden layer is zero.
    pub bias: i32,
}

/// The values of a table. One is told by questions: first its outcome, then its plies, each time
/// by asking for one after another. Question `q` is always "is its rank at most `q`?".
#[derive(Clone)]
pub struct Alphabet {
    values: Vec<Value>,
    pub(super) first: Step,
    /// By question, what follows a no and a yes.
    pub(super) after: Vec<[Step; 2]>,
}

/// Where the questions about a value have got to.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Question(u16),
    Rank(u16),
}

impl Alphabet {
    /// The values of each outcome must stand together.
    pub fn new(values: Vec<Value>) -> Alphabet {
        // From the last value back, `rest` tells apart all that come after the one in hand.
        let mut after = vec![[Step::Rank(0); 2]; values.len().saturating_sub(1)];
        let mut join = |last: usize, own: Step, rest: Option<Step>| {
            let Some(rest) = rest else { return own };
            after[last] = [rest, own];
            Step::Question(last as u16)
        };
        let mut end = values.len();
        let mut outcomes = None;
        for alike in values.chunk_by(|a, b| a.outcome() == b.outcome()).rev() {
            let mut plies = None;
            for rank in (end - alike.len()..end).rev() {
                plies = Some(join(rank, Step::Rank(rank as u16), plies));
            }
            outcomes = plies.map(|plies| join(end - 1, plies, outcomes));
            end -= alike.len();
        }
        Alphabet { values, first: outcomes.unwrap_or(Step::Rank(0)), after }
    }

    /// The values, by their rank.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// Asks questions until one rank is left, and returns it.
    #[inline(always)]
    pub fn ask(&self, answer: impl FnMut(usize) -> bool) -> u16 {
        self.ask_from(self.first, answer)
    }

    #[inline(always)]
    pub(super) fn ask_from(&self, mut step: Step, mut answer: impl FnMut(usize) -> bool) -> u16 {
        loop {
            match step {
                Step::Rank(rank) => return rank,
                Step::Question(question) => {
                    let question = usize::from(question);
                    step = self.after[question][usize::from(answer(question))];
                }
            }
        }
    }
}

/// Weights that fit a byte each, as wide as their sums.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Row(pub [i16; WIDTH]);

impl Row {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> i16x16<S> {
        i16x16::load_array_ref(simd, &self.0)
    }
}

/// What is known of a table's values before any is decoded.
pub struct Model {
    /// The values that occur.
    pub alphabet: Alphabet,
    /// An index into [`TIERS`].
    pub tier: usize,
    /// The hidden layer is the sum of the rows that a position's features pick, and of the bias.
    pub(super) rows: Vec<Row>,
    /// That bias.
    pub bias: [i16; WIDTH],
    /// By question.
    pub heads: Vec<Head>,
}

impl Model {
    pub(super) fn read(fields: &mut Fields) -> Option<Model> {
        let tier = usize::from(fields.u8()?);
        let count = u16::from_le_bytes(fields.array()?);
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(read_value(fields)?);
        }
        let bias = read_vector(fields)?;
        let mut heads = Vec::new();
        for _ in 0..count.checked_sub(1)? {
            let weights = read_vector(fields)?;
            heads.push(Head { weights, bias: i32::from_le_bytes(fields.array()?) });
        }
        let rows = fields.take(TIERS.get(tier)?.rows * WIDTH)?.as_chunks::<WIDTH>().0;
        let rows = rows.iter().map(|row| Row(row.map(|byte| byte.cast_signed().into())));
        Some(Model::new(Alphabet::new(values), tier, rows, bias, heads))
    }

    /// A model with the rows of a tier, and a head for each question.
    pub fn new(
        alphabet: Alphabet,
        tier: usize,
        of_tier: impl Iterator<Item = Row>,
        bias: [i16; WIDTH],
        heads: Vec<Head>,
    ) -> Model {
        let len = TIERS[tier].rows + if tier == 3 { SPARE_ROWS } else { 0 };
        let mut rows = Vec::with_capacity(len);
        rows.extend(of_tier);
        rows.resize(len, Row([0; WIDTH]));
        Model { alphabet, tier, rows, bias, heads }
    }

    #[cfg(feature = "write")]
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let values = self.alphabet.values();
        let mut bytes = vec![self.tier as u8];
        bytes.extend((values.len() as u16).to_le_bytes());
        for value in values {
            bytes.push(crate::format::code::of_outcome(value.outcome()));
            bytes.push(value.to_capture().map_or(0, |plies| plies.0 as u8));
        }
        bytes.extend(self.bias.into_iter().flat_map(i16::to_le_bytes));
        for head in &self.heads {
            bytes.extend(head.weights.into_iter().flat_map(i16::to_le_bytes));
            bytes.extend(head.bias.to_le_bytes());
        }
        let rows = &self.rows[..TIERS[self.tier].rows];
        bytes.extend(rows.iter().flat_map(|row| row.0.map(|weight| weight as u8)));
        bytes
    }
}

fn read_value(fields: &mut Fields) -> Option<Value> {
    let [code, plies] = fields.array()?;
    match Metric::Outcome.value(code)? {
        value if plies == 0 => Some(value),
        value if value.outcome() == Outcome::Draw => None,
        value => Some(Value::capturing(value.outcome(), Plies(plies.into()))),
    }
}

fn read_vector(fields: &mut Fields) -> Option<[i16; WIDTH]> {
    let bytes = fields.take(2 * WIDTH)?.as_chunks().0;
    Some(std::array::from_fn(|unit| i16::from_le_bytes(bytes[unit])))
}

impl Head {
    #[inline(always)]
    pub(super) fn logit<S: Simd>(&self, hidden: i16x16<S>) -> i32 {
        let weights = i16x16::load_array_ref(hidden.simd, &self.weights);
        hidden.pairwise_dot_product(weights).reduce_sum().wrapping_add(self.bias)
    }
}

/// The steps of [`CHANCES`] to a doubling, and how many there are on each side of even odds.
const STEPS: i32 = 32;
const REACH: usize = 16 * STEPS as usize;

static CHANCES: [u16; 2 * REACH + 1] = {
    /// 2³² times the 32nd root of one half.
    const STEP: u64 = 4_202_935_003;
    let mut chances = [0; 2 * REACH + 1];
    let mut step = 0;
    let mut odds = 1 << 32;
    while step <= REACH {
        let chance = ((1 << 48) / ((1 << 32) + odds)) as u32;
        chances[REACH - step] = (CERTAIN - chance) as u16;
        chances[REACH + step] = chance as u16;
        step = step + 1;
        odds = (odds * STEP) >> 32;
    }
    chances
};

/// The chance of a yes, in parts of [`CERTAIN`].
#[inline(always)]
pub fn chance(logit: i32) -> u32 {
    let step = (logit >> (DOUBLING / STEPS).ilog2()) + REACH as i32;
    // Many logits lie near the ends of the table, so a branch would often be guessed wrong.
    let nearest_end = select_unpredictable(step < 0, 0, 2 * REACH);
    CHANCES
        [select_unpredictable(step as u32 <= 2 * REACH as u32, step as u32 as usize, nearest_end)]
    .into()
}

#[test]
fn chances_follow_the_logistic_curve_and_are_never_certain() {
    for logit in (-20 * DOUBLING..=20 * DOUBLING).step_by(1024) {
        let exact = f64::from(CERTAIN) / (1.0 + (-f64::from(logit) / f64::from(DOUBLING)).exp2());
        assert!((f64::from(chance(logit)) - exact).abs() <= 1.01);
        assert!((1..CERTAIN).contains(&chance(logit)));
    }
}
