//! Codes as the solver has them, one to a byte.

use morris_board::Plies;
use morris_db::format::code::{DRAW_SCORE, LOSS, WIN};

/// The scores next to the draw stand for "too long to count", and never reach a file.
pub const SATURATED: [u8; 2] = [DRAW_SCORE - 1, DRAW_SCORE + 1];
/// The longest distance that a score holds.
pub const LONGEST: Plies = Plies(251);

/// The outcome code of a score.
#[inline(always)]
pub fn outcome_of_score(score: u8) -> u8 {
    u8::from(score < DRAW_SCORE) * WIN + u8::from(score > DRAW_SCORE) * LOSS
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
