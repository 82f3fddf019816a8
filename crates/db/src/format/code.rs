//! How a value is stored: its *code*, and the packing of codes into blocks.

use morris_board::{Outcome, Plies, Value};

use crate::Metric;

/// The two-bit code of a draw, in [`Metric::Outcome`].
pub const DRAW: u8 = 0;
/// That of a win for the side to move.
pub const WIN: u8 = 1;
/// That of a loss.
pub const LOSS: u8 = 2;

/// The byte codes of [`Metric::Distance`] are the solver's scores. Below this one, `k` is a win
/// with the mover's `k`th move; above it, `255 - k` is a loss after `k` moves.
pub const DRAW_SCORE: u8 = 128;
/// The byte codes of [`Metric::ToCapture`] are plies, and 0 for a draw. Who wins is in the file of
/// outcomes; the histogram counts the losses this far after the wins.
pub const LOSS_OFFSET: usize = 256;

/// The two-bit code of [`Metric::Reachable`] for a position that is. The others have 0.
pub const REACHED: u8 = WIN;

/// The two-bit code of an outcome.
pub const fn of_outcome(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Win => WIN,
        Outcome::Draw => DRAW,
        Outcome::Loss => LOSS,
    }
}

/// The outcome of a two-bit code, unless no table holds that code.
#[inline(always)]
pub fn outcome(code: u8) -> Option<Outcome> {
    const _: () = assert!(DRAW == 0 && WIN == 1 && LOSS == 2);
    [Outcome::Draw, Outcome::Win, Outcome::Loss].get(usize::from(code)).copied()
}

/// How a metric's values are stored.
impl Metric {
    /// The length of a header's histogram.
    pub const fn codes(self) -> usize {
        match self {
            Metric::ToCapture => 2 * LOSS_OFFSET,
            _ => 1 << self.bits(),
        }
    }

    /// The bits of a code.
    pub const fn bits(self) -> usize {
        match self {
            Metric::Outcome | Metric::Reachable => 2,
            Metric::Distance | Metric::ToCapture => 8,
        }
    }

    /// The values in a block, which is what the checksum of a file's contents is taken over.
    pub const fn block_len(self) -> usize {
        match self {
            Metric::Outcome | Metric::Reachable => 1 << 16,
            Metric::Distance | Metric::ToCapture => 1 << 15,
        }
    }

    /// The values in a page. Where zstd decodes them, they are enough to repay its tables.
    pub const fn page_len(self) -> usize {
        match self {
            Metric::Outcome | Metric::Reachable => super::planes::CLASSES,
            Metric::ToCapture => 1 << 13,
            // Half as many would be read a third sooner, but make a solve slower by a twentieth.
            Metric::Distance => 1 << 14,
        }
    }

    /// The bytes of so many packed codes.
    pub const fn packed_len(self, codes: usize) -> usize {
        codes.div_ceil(8 / self.bits())
    }

    /// The block of the class with this index, and its place in that block.
    #[inline]
    pub const fn locate(self, index: u64) -> (usize, usize) {
        let len = self.block_len() as u64;
        ((index >> len.ilog2()) as usize, (index & (len - 1)) as usize)
    }

    /// The value of a code, unless no table holds that code.
    #[inline]
    pub fn value(self, code: u8) -> Option<Value> {
        match (self, code) {
            (Metric::Outcome, _) => outcome(code).map(Value::from),
            (Metric::Distance, DRAW_SCORE) => Some(Value::DRAW),
            (Metric::Distance, 1..=126) => Some(Value::after(Plies(2 * u16::from(code) - 1))),
            (Metric::Distance, 130..) => Some(Value::after(Plies(2 * u16::from(!code)))),
            _ => None,
        }
    }

    /// The code at an index of a packed block.
    #[inline]
    pub fn code_at(self, packed: &[u8], index: usize) -> u8 {
        self.code_in_byte(packed[index * self.bits() / 8], index)
    }

    /// The same, given the byte that has it.
    #[inline]
    pub(crate) const fn code_in_byte(self, byte: u8, index: usize) -> u8 {
        if self.bits() == 8 { byte } else { byte >> (index % 4 * 2) & 3 }
    }
}
