//! A page of two-bit codes, in which one can be read where it lies.
//!
//! Every 64 classes make two *words*: the low bits of their codes, and then the high bits. A word
//! may be *flipped*, and one that is then zero is left out. A page has, in this order:
//!
//! 1. a bit for each word, which is set if it is kept;
//! 2. a bit for each word, which is set if it was flipped;
//! 3. for each kept word a *mask*, with a bit for each of its bytes that is not zero;
//! 4. those bytes.
//!
//! So counting bits finds first a word's mask, and then its bytes. A page whose classes all have
//! one code is *even*. A file has no bytes for it, and here it is that code alone.
//!
//! All of this is inlined, so that it compiles for the caller's vector path.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u64x2};

/// The classes of a page.
pub const CLASSES: usize = 64 * WORDS / 2;
/// Their bytes, four codes to each.
pub const PACKED: usize = CLASSES / 4;
const WORDS: usize = 128;
/// Where the masks start.
const MASKS: usize = 2 * WORDS / 8;
/// The bytes of a page that leaves nothing out.
pub const LONGEST: usize = MASKS + WORDS + 8 * WORDS;

/// The even page of each code.
pub static EVEN: [[u8; 1]; 3] = [[0], [1], [2]];

/// The words that are kept, and those that were flipped.
#[inline(always)]
fn tags(page: &[u8]) -> Option<[u128; 2]> {
    let (kept, rest) = page.split_first_chunk()?;
    Some([u128::from_le_bytes(*kept), u128::from_le_bytes(*rest.first_chunk()?)])
}

/// The bytes that a page's first so many masks keep.
#[inline(always)]
fn bytes_of(page: &[u8], masks: usize) -> usize {
    let ones = |eight: &[u8; 8]| u64::from_le_bytes(*eight).count_ones();
    let mut bytes = 0;
    for eight in page[MASKS..MASKS + masks].as_chunks().0 {
        bytes += ones(eight);
    }
    // The eight bytes that end with the last mask are always there, since the tags come first.
    let last = page[..MASKS + masks].last_chunk().map_or(0, |&eight| u64::from_le_bytes(eight));
    let uncounted = !(u64::MAX >> (masks % 8 * 8));
    (bytes + (last & uncounted).count_ones()) as usize
}

/// Whether a page has just the bytes that its tags and its masks call for. Only such a page, or an
/// even one, may be read.
#[inline(always)]
pub fn is_whole(page: &[u8]) -> bool {
    let Some([kept, _]) = tags(page) else { return false };
    let masks = kept.count_ones() as usize;
    page.len() >= MASKS + masks && page.len() == MASKS + masks + bytes_of(page, masks)
}

/// The code of one class of a page.
#[inline(always)]
pub fn code_at(page: &[u8], class: usize) -> u8 {
    let Some([kept, flipped]) = tags(page) else { return page[0] };
    let first_word = class / 64 * 2;
    let byte_in_word = class / 8 % 8;
    let masks_before = (kept & !(u128::MAX << first_word)).count_ones() as usize;
    let mut mask_at = MASKS + masks_before;
    let mut bytes_at = MASKS + kept.count_ones() as usize + bytes_of(page, masks_before);
    // Whether a word or a byte is kept is a coin toss, so each is read, and counts only if it is.
    let read = |at: usize, is_kept: u8| page[at.min(page.len() - 1)] * is_kept;
    let mut code = (flipped >> first_word) as u8 & 3;
    for plane in 0..2 {
        let is_kept = (kept >> first_word) as u8 >> plane & 1;
        let mask = read(mask_at, is_kept);
        let bytes_before = (mask & !(u8::MAX << byte_in_word)).count_ones() as usize;
        let byte = read(bytes_at + bytes_before, mask >> byte_in_word & 1);
        code ^= (byte >> (class % 8) & 1) << plane;
        mask_at += usize::from(is_kept);
        bytes_at += mask.count_ones() as usize;
    }
    code
}

/// All the codes of a page, four to a byte.
#[inline(always)]
pub fn decode<S: Simd>(simd: S, page: &[u8], packed: &mut [u8; PACKED]) {
    let Some([kept, flipped]) = tags(page) else { return packed.fill(0x55 * page[0]) };
    // Eight bytes are read for each word, however few it has.
    let mut padded = [0; LONGEST + 8];
    padded[..page.len()].copy_from_slice(page);
    let mut words = [0; WORDS];
    let mut masks = page[MASKS..].iter();
    let mut at = MASKS + kept.count_ones() as usize;
    for (half, kept) in words.as_chunks_mut::<64>().0.iter_mut().zip(halves(kept)) {
        for (word, &mask) in Ones(kept).zip(&mut masks) {
            let bytes = u64::from_le_bytes(*padded[at..].first_chunk().expect("it is padded"));
            half[word] = shuffled(simd, bytes, &SPREADS[usize::from(mask)]);
            at += mask.count_ones() as usize;
        }
    }
    for (half, flipped) in words.as_chunks_mut::<64>().0.iter_mut().zip(halves(flipped)) {
        for (at, word) in half.iter_mut().enumerate() {
            *word ^= (flipped >> at & 1).wrapping_neg();
        }
    }
    for pair in words.as_chunks_mut().0 {
        *pair = exchange_halves(*pair);
    }
    for (bytes, word) in packed.as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = SWAPS.iter().rfold(word, swap_bits).to_le_bytes();
    }
}

/// The page of some codes, which come four to a byte. It is made in `room`.
#[cfg(feature = "write")]
#[inline(always)]
pub fn encode<'a, S: Simd>(simd: S, packed: &[u8; PACKED], room: &'a mut Room) -> &'a [u8] {
    let code = packed[0] & 3;
    let is_even = packed.iter().fold(0, |unequal, &byte| unequal | byte ^ (0x55 * code)) == 0;
    if is_even && let Some(even) = EVEN.get(usize::from(code)) {
        return even;
    }
    let mut words = [0; WORDS];
    for (word, &bytes) in words.iter_mut().zip(packed.as_chunks().0) {
        *word = SWAPS.iter().fold(u64::from_le_bytes(bytes), swap_bits);
    }
    for pair in words.as_chunks_mut().0 {
        *pair = exchange_halves(*pair);
    }
    let [low, high] = words.as_chunks().0 else { unreachable!("a page has twice 64 words") };
    let halves = [Half::of(simd, low), Half::of(simd, high)];

    let page = &mut room.0;
    let tags = [halves[0].kept, halves[1].kept, halves[0].flipped, halves[1].flipped];
    page[..MASKS].copy_from_slice(tags.map(u64::to_le_bytes).as_flattened());
    let mut mask_at = MASKS;
    let mut at = MASKS + (tags[0].count_ones() + tags[1].count_ones()) as usize;
    for (half, words) in halves.iter().zip([low, high]) {
        for word in Ones(half.kept) {
            let mask = half.masks[word];
            let flip = (half.flipped >> word & 1).wrapping_neg();
            let bytes = shuffled(simd, words[word] ^ flip, &GATHERS[usize::from(mask)]);
            page[mask_at] = mask;
            page[at..at + 8].copy_from_slice(&bytes.to_le_bytes());
            mask_at += 1;
            at += mask.count_ones() as usize;
        }
    }
    &page[..at]
}

/// Where a page is made. Eight bytes are written for each word, however few it has.
#[cfg(feature = "write")]
pub struct Room([u8; LONGEST + 8]);

#[cfg(feature = "write")]
impl Room {
    pub const fn new() -> Room {
        Room([0; _])
    }
}

/// The tags and the masks of 64 words.
#[cfg(feature = "write")]
struct Half {
    kept: u64,
    flipped: u64,
    masks: [u8; 64],
}

#[cfg(feature = "write")]
impl Half {
    /// Flips each word that then has fewer bytes to keep.
    #[inline(always)]
    fn of<S: Simd>(simd: S, words: &[u64; 64]) -> Half {
        use fearless_simd::{u8x64, u64x8};

        let mut as_they_are = [0; 8];
        let mut if_flipped = [0; 8];
        for (at, eight) in words.as_chunks().0.iter().enumerate() {
            let bytes: u8x64<S> = u64x8::load_array_ref(simd, eight).to_bytes();
            as_they_are[at] = !bytes.simd_eq(0).to_bitmask();
            if_flipped[at] = !bytes.simd_eq(u8::MAX).to_bitmask();
        }
        let as_they_are: u8x64<S> = u64x8::load_array(simd, as_they_are).to_bytes();
        let if_flipped: u8x64<S> = u64x8::load_array(simd, if_flipped).to_bytes();
        let flips = if_flipped.count_ones().simd_lt(as_they_are.count_ones());
        let masks = flips.select(if_flipped, as_they_are);
        let kept = !masks.simd_eq(0).to_bitmask();
        Half { kept, flipped: flips.to_bitmask(), masks: masks.to_array() }
    }
}

#[inline(always)]
const fn halves(tags: u128) -> [u64; 2] {
    [tags as u64, (tags >> 64) as u64]
}

/// The places of a word's set bits, from the lowest.
struct Ones(u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % 64);
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }
}

/// Exchanges of some bits with those a distance above them. In this order, they move a word's even
/// bits to its low half and its odd bits to its high half, and in the other order back.
const SWAPS: [(u64, u32); 5] = [
    (0x2222_2222_2222_2222, 1),
    (0x0C0C_0C0C_0C0C_0C0C, 2),
    (0x00F0_00F0_00F0_00F0, 4),
    (0x0000_FF00_0000_FF00, 8),
    (0x0000_0000_FFFF_0000, 16),
];

#[inline(always)]
const fn swap_bits(word: u64, &(bits, distance): &(u64, u32)) -> u64 {
    let unequal = (word ^ word >> distance) & bits;
    word ^ unequal ^ unequal << distance
}

/// Exchanges the high half of one word with the low half of the next.
#[inline(always)]
const fn exchange_halves([first, second]: [u64; 2]) -> [u64; 2] {
    let unequal = (first >> 32 ^ second) & u32::MAX as u64;
    [first ^ unequal << 32, second ^ unequal]
}

/// For each byte of a word, the byte of another that it is a copy of, or [`ZERO`].
type Shuffle = [u8; 16];
const ZERO: u8 = 8;

/// By mask, the shuffle that puts the kept bytes back in their places.
static SPREADS: [Shuffle; 256] = shuffles(true);
/// By mask, the shuffle that puts them side by side.
#[cfg(feature = "write")]
static GATHERS: [Shuffle; 256] = shuffles(false);

const fn shuffles(spreads: bool) -> [Shuffle; 256] {
    let mut shuffles = [[ZERO; 16]; 256];
    let mut case = 0_usize;
    while case < 256 * 8 {
        let mask = case / 8;
        let place = case % 8;
        let rank = (mask & !(usize::MAX << place)).count_ones() as usize;
        if mask >> place & 1 == 1 {
            let (to, from) = if spreads { (place, rank) } else { (rank, place) };
            shuffles[mask][to] = from as u8;
        }
        case += 1;
    }
    shuffles
}

#[inline(always)]
fn shuffled<S: Simd>(simd: S, word: u64, shuffle: &Shuffle) -> u64 {
    let bytes: u8x16<S> = u64x2::load_array(simd, [word, 0]).to_bytes();
    let bytes = bytes.swizzle_dyn_within_blocks(u8x16::load_array_ref(simd, shuffle));
    u64x2::from_bytes(bytes).to_array()[0]
}

#[cfg(all(test, feature = "write"))]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::Metric;

    /// Stretches of one code, of up to `longest` classes each.
    fn stretches(random: &mut fastrand::Rng, longest: usize) -> [u8; PACKED] {
        let mut codes = Vec::new();
        while codes.len() < CLASSES {
            codes.extend(vec![random.u8(..3); random.usize(1..=longest)]);
        }
        std::array::from_fn(|byte| (0..4).map(|at| codes[4 * byte + at] << (2 * at)).sum())
    }

    #[test]
    fn every_code_is_read_where_it_lies_and_with_all_the_others() {
        let mut random = fastrand::Rng::with_seed(1);
        for longest in [1, 5, 40, 300, 3000, 100_000].repeat(30) {
            let packed = stretches(&mut random, longest);
            for level in [Level::new(), Level::baseline()] {
                let mut room = Room::new();
                let page = dispatch!(level, simd => encode(simd, &packed, &mut room).to_vec());
                assert!(page.len() == 1 || is_whole(&page));
                assert!(!is_whole(&page[..page.len() - 1]));
                for class in 0..CLASSES {
                    assert_eq!(code_at(&page, class), Metric::Outcome.code_at(&packed, class));
                }
                let mut decoded = [9; PACKED];
                dispatch!(level, simd => decode(simd, &page, &mut decoded));
                assert_eq!(decoded, packed);
            }
        }
    }
}
