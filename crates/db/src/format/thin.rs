//! Thinning a block: leaving out the stretches in which every class has the same value.
//!
//! zstd would find those too, but takes three times as long as it does to code what is left. A
//! *word* is four bytes of a block. The *fill* is the latest word whose codes were all alike, and a
//! word that equals it is left out. A *map* has a bit for each word, which is set if it is kept. The
//! map is then thinned in the same way, with its bytes for words, and so is that map's own.

use std::hint::select_unpredictable;

/// A block is padded to a multiple of this many bytes, which fill a byte of the last map.
pub const GRAIN: usize = 4 * 8 * 8 * 8;

/// Four bytes of a block, or one of its map.
pub trait Word: Copy + Default + Eq {
    /// Whether its codes, of so many bits each, are all alike.
    fn is_even(self, bits: u32) -> bool;
}

impl Word for u8 {
    #[inline(always)]
    fn is_even(self, bits: u32) -> bool {
        self == self.rotate_left(bits)
    }
}

impl Word for [u8; 4] {
    #[inline(always)]
    fn is_even(self, bits: u32) -> bool {
        u32::from_le_bytes(self) == u32::from_le_bytes(self).rotate_left(bits)
    }
}

/// Fills `map`, and returns the words that are kept. `room` is as long as `words`.
#[cfg(feature = "write")]
pub fn thin<'a, W: Word>(words: &[W], bits: u32, map: &mut [u8], room: &'a mut [W]) -> &'a [W] {
    let mut fill = W::default();
    let mut len = 0;
    for (eight, map) in words.as_chunks::<8>().0.iter().zip(map) {
        let next = &mut room[len..len + 8];
        let mut count = 0;
        let mut marks = 0;
        // Whether a word is kept is a coin toss, so each is written, and some are written over.
        for (at, &word) in eight.iter().enumerate() {
            next[count % 8] = word;
            count += usize::from(word != fill);
            marks |= u8::from(word != fill) << at;
            fill = select_unpredictable(word.is_even(bits), word, fill);
        }
        *map = marks;
        len += count;
    }
    &room[..len]
}

/// The number of words that a map keeps.
pub fn kept(map: &[u8]) -> usize {
    let (words, rest) = map.as_chunks::<8>();
    let in_words = words.iter().map(|&word| u64::from_le_bytes(word).count_ones());
    in_words.chain(rest.iter().map(|byte| byte.count_ones())).sum::<u32>() as usize
}

/// Undoes the thinning. The `kept` words are followed by any others, as many as `words` in all.
pub fn restore<W: Word>(words: &mut [W], bits: u32, map: &[u8], kept: &[W]) {
    let mut fill = W::default();
    let mut used = 0;
    for (eight, &marks) in words.as_chunks_mut::<8>().0.iter_mut().zip(map) {
        let next = &kept[used..used + 8];
        let mut count = 0;
        for (at, word) in eight.iter_mut().enumerate() {
            let own = next[count % 8];
            let is_kept = marks >> at & 1 == 1;
            *word = select_unpredictable(is_kept, own, fill);
            fill = select_unpredictable(is_kept & own.is_even(bits), own, fill);
            count += usize::from(is_kept);
        }
        used += count;
    }
}

#[test]
#[cfg(feature = "write")]
fn thinning_is_undone_and_leaves_out_all_but_the_first_word_of_an_even_stretch() {
    let mut random = fastrand::Rng::with_seed(1);
    for (bits, even) in [(2, [0x55, 0xAA, 0]), (8, [128, 7, 0])] {
        let mut words = Vec::new();
        while words.len() < 4096 {
            words.extend(vec![[even[random.usize(..3)]; 4]; random.usize(..40)]);
            words.extend((0..random.usize(..9)).map(|_| random.u32(..).to_le_bytes()));
        }
        let words = &words[..4096];
        let mut map = [0; 512];
        let mut room = [[9; 4]; 4096];
        let len = thin(words, bits, &mut map, &mut room).len();
        assert!(len == kept(&map) && len <= 1 + words.windows(2).filter(|w| w[0] != w[1]).count());
        let mut restored = [[1; 4]; 4096];
        restore(&mut restored, bits, &map, &room);
        assert_eq!(restored, words);
    }
}
