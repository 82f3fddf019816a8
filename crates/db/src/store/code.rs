//! How a value is stored: its *code*, and the packing of codes into blocks.

use bitvec::prelude::*;
use morris_board::{Outcome, Plies, Value};

use crate::Metric;

/// The two-bit codes of [`Metric::Outcome`].
pub const DRAW: u8 = 0;
pub const WIN: u8 = 1;
pub const LOSS: u8 = 2;

/// The byte codes of [`Metric::Distance`] are the solver's scores. Below this one, `k` is a win
/// with the mover's `k`th move; above it, `255 - k` is a loss after `k` moves.
pub const DRAW_SCORE: u8 = 128;
/// The scores next to the draw stand for "too long to count", and never reach a file.
pub const SATURATED: [u8; 2] = [DRAW_SCORE - 1, DRAW_SCORE + 1];
/// The longest distance that a score holds.
pub const LONGEST: Plies = Plies(251);

/// The outcome code of a score.
#[inline(always)]
pub fn outcome_of_score(score: u8) -> u8 {
    u8::from(score < DRAW_SCORE) * WIN + u8::from(score > DRAW_SCORE) * LOSS
}

/// The functions of a metric that only the workspace needs.
#[doc(hidden)]
impl Metric {
    pub const ALL: [Metric; 2] = [Metric::Outcome, Metric::Distance];

    pub const fn bits(self) -> usize {
        match self {
            Metric::Outcome => 2,
            Metric::Distance => 8,
        }
    }

    /// The values in a block: enough to compress well, and few enough to decode in microseconds.
    pub const fn block_len(self) -> usize {
        match self {
            Metric::Outcome => 1 << 16,
            Metric::Distance => 1 << 15,
        }
    }

    /// The value of a code, unless no table holds that code.
    #[inline]
    pub fn value(self, code: u8) -> Option<Value> {
        match (self, code) {
            (Metric::Outcome, DRAW) | (Metric::Distance, DRAW_SCORE) => Some(Value::DRAW),
            (Metric::Outcome, WIN) => Some(Outcome::Win.into()),
            (Metric::Outcome, LOSS) => Some(Outcome::Loss.into()),
            (Metric::Distance, 1..=126) => Some(Value::after(Plies(2 * u16::from(code) - 1))),
            (Metric::Distance, 130..) => Some(Value::after(Plies(2 * u16::from(!code)))),
            _ => None,
        }
    }

    /// The code at an index of a packed block.
    #[inline]
    pub fn code_at(self, packed: &[u8], index: usize) -> u8 {
        match self {
            Metric::Outcome => {
                packed[index / 4].view_bits::<Lsb0>()[index % 4 * 2..][..2].load_le()
            }
            Metric::Distance => packed[index],
        }
    }
}

/// Packs outcome codes four to a byte, the first lowest.
///
/// This and [`unpack_outcomes`] are inlined so that they compile for the caller's vector path.
#[inline(always)]
pub fn pack_outcomes(codes: &[u8], packed: &mut Vec<u8>) {
    // The multiplication shifts each of the four bytes onto its own two bits of the top byte.
    let pack = |four: [u8; 4]| (u32::from_le_bytes(four).wrapping_mul(0x0104_1040) >> 24) as u8;
    let (fours, rest) = codes.as_chunks::<4>();
    packed.resize(fours.len(), 0);
    for (byte, &four) in packed.iter_mut().zip(fours) {
        *byte = pack(four);
    }
    if !rest.is_empty() {
        packed.push(pack(std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0))));
    }
}

/// Spreads packed outcome codes to one a byte.
#[inline(always)]
pub fn unpack_outcomes(packed: &[u8], codes: &mut [u8]) {
    for (four, &byte) in codes.as_chunks_mut::<4>().0.iter_mut().zip(packed) {
        let halves = u32::from(byte) | u32::from(byte) << 12;
        *four = ((halves | halves << 6) & 0x0303_0303).to_le_bytes();
    }
}
