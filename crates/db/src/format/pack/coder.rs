//! A binary range coder.
//!
//! A block takes a few dozen bytes, so it matters that this one ends a block in a single byte.
//! The crates that we know of spend a word or two on that.

use std::hint::select_unpredictable;

/// Chances are in parts of this.
pub const CERTAIN: u32 = 1 << 16;

/// The range starts here, and is widened by a byte whenever it falls below [`NARROW`].
const WIDE: u64 = 1 << 56;
const NARROW: u64 = WIDE >> 8;

/// Encoding and decoding go through the same predictions, so one loop serves both.
pub trait Coder {
    /// Codes an answer whose chance of being yes is strictly between 0 and [`CERTAIN`], and
    /// returns it. A decoder ignores the answer that it is given.
    fn code(&mut self, chance: u32, answer: bool) -> bool;
}

pub struct Decoder<'a> {
    rest: &'a [u8],
    /// How far into the range the block's number lies.
    offset: u64,
    range: u64,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Decoder<'a> {
        let mut decoder = Decoder { rest: bytes, offset: 0, range: 1 };
        while decoder.range < WIDE {
            decoder.widen();
        }
        decoder
    }

    #[inline(always)]
    fn widen(&mut self) {
        let byte = self.rest.split_off_first().map_or(0, |&byte| byte);
        self.offset = self.offset << 8 | u64::from(byte);
        self.range <<= 8;
    }
}

impl Coder for Decoder<'_> {
    #[inline(always)]
    fn code(&mut self, chance: u32, _: bool) -> bool {
        let split = self.range / u64::from(CERTAIN) * u64::from(chance);
        let answer = self.offset < split;
        self.offset -= select_unpredictable(answer, 0, split);
        self.range = select_unpredictable(answer, split, self.range - split);
        while self.range < NARROW {
            self.widen();
        }
        answer
    }
}

#[cfg(feature = "write")]
pub struct Encoder {
    bytes: Vec<u8>,
    low: u64,
    range: u64,
    /// Each answer so far, as twice its chance and 1 more for a yes.
    answers: Vec<u32>,
}

#[cfg(feature = "write")]
impl Encoder {
    /// An encoder with room for about so many answers.
    pub fn new(answers: usize) -> Encoder {
        let bytes = Vec::with_capacity(answers / 8);
        Encoder { bytes, low: 0, range: WIDE, answers: Vec::with_capacity(answers) }
    }

    /// The fewest bytes that lie in the range, given that a decoder reads zeros after them.
    ///
    /// They are decoded, and there are none unless that gives every answer back. Each chance follows
    /// from the answers before it, so a reader that works the chances out gets the same answers.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        push_top_byte(self.low.next_multiple_of(NARROW), &mut self.bytes);
        while self.bytes.pop_if(|byte| *byte == 0).is_some() {}

        let mut decoder = Decoder::new(&self.bytes);
        let mut differs = false;
        for answer in self.answers {
            differs |= decoder.code(answer / 2, false) != (answer % 2 == 1);
        }
        (!differs).then_some(self.bytes)
    }
}

#[cfg(feature = "write")]
impl Coder for Encoder {
    #[inline(always)]
    fn code(&mut self, chance: u32, answer: bool) -> bool {
        self.answers.push(2 * chance + u32::from(answer));
        let split = self.range / u64::from(CERTAIN) * u64::from(chance);
        self.low += select_unpredictable(answer, 0, split);
        self.range = select_unpredictable(answer, split, self.range - split);
        while self.range < NARROW {
            push_top_byte(self.low, &mut self.bytes);
            self.low = (self.low % NARROW) << 8;
            self.range <<= 8;
        }
        answer
    }
}

/// Adds the top byte of the range's low end, and carries what is above it into the bytes before.
#[cfg(feature = "write")]
#[cold]
fn push_top_byte(low: u64, bytes: &mut Vec<u8>) {
    if low >= WIDE {
        for byte in bytes.iter_mut().rev() {
            *byte = byte.wrapping_add(1);
            if *byte != 0 {
                break;
            }
        }
    }
    bytes.push((low / NARROW) as u8);
}

#[cfg(feature = "write")]
#[test]
fn any_answers_come_back_in_little_more_than_their_entropy() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..600 {
        let chances = [1, CERTAIN - 1, random.u32(1..CERTAIN), random.u32(1..CERTAIN)];
        let mut ask = |_| (chances[random.usize(..4)], random.bool());
        let answers: Vec<_> = (0..length).map(&mut ask).collect();
        let mut encoder = Encoder::new(length);
        let mut bits = 0.0;
        for &(chance, answer) in &answers {
            encoder.code(chance, answer);
            bits += 16.0 - f64::from(if answer { chance } else { CERTAIN - chance }).log2();
        }
        let bytes = encoder.finish().unwrap();
        assert!(bytes.len() as f64 <= bits / 8.0 + 1.01);
        let mut decoder = Decoder::new(&bytes);
        assert!(answers.iter().all(|&(chance, answer)| decoder.code(chance, !answer) == answer));
    }
}
