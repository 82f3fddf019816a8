//! Counting a table's values for its header.

use morris_board::Material;
use morris_db::format::checksum;
use morris_db::format::code::{self, DRAW_SCORE, LOSS_OFFSET};
use morris_db::{Metric, Summary};

use super::codes::SATURATED;

/// The first class with the longest win.
#[derive(Clone, Copy)]
struct LongestWin {
    code: u8,
    index: u64,
}

/// What the header needs to know about some consecutive blocks.
#[derive(Clone)]
pub struct Tally {
    metric: Metric,
    histogram: Vec<u64>,
    longest_win: Option<LongestWin>,
    /// The checksum of each block before compression.
    checksums: Vec<u64>,
}

impl Tally {
    pub fn new(metric: Metric) -> Tally {
        let histogram = vec![0; metric.codes()];
        Tally { metric, histogram, longest_win: None, checksums: Vec::new() }
    }

    /// The classes so far, if every block is full.
    fn classes(&self) -> u64 {
        (self.checksums.len() * self.metric.block_len()) as u64
    }

    /// Adds the next block, which holds `len` packed codes.
    #[inline(always)]
    pub fn add_block(&mut self, packed: &[u8], len: usize) {
        let before = self.classes();
        self.checksums.push(checksum(packed));
        if self.metric.bits() == 2 {
            let [wins, losses] = count_outcomes(packed);
            self.histogram[usize::from(code::WIN)] += wins;
            self.histogram[usize::from(code::LOSS)] += losses;
            self.histogram[usize::from(code::DRAW)] += (len as u64).saturating_sub(wins + losses);
            return;
        }
        count::<_, 256>(packed, &mut self.histogram);
        self.note_longest_win(packed, DRAW_SCORE - 1, before);
    }

    /// Adds the next block of plies to the next capture, given its outcomes one to a byte.
    #[inline(always)]
    pub fn add_plies(&mut self, plies: &[u8], outcomes: &[u8]) {
        let before = self.classes();
        self.checksums.push(checksum(plies));
        let mut codes = [0u16; Metric::ToCapture.block_len()];
        for ((code, &plies), &outcome) in codes.iter_mut().zip(plies).zip(outcomes) {
            *code = u16::from(plies) + u16::from(outcome == code::LOSS) * LOSS_OFFSET as u16;
        }
        let codes = &codes[..plies.len()];
        count::<_, { 2 * LOSS_OFFSET }>(codes, &mut self.histogram);
        self.note_longest_win(codes, u8::MAX, before);
    }

    /// Notes the first longest win, if this block has it. Wins have the codes from 1 to `last`.
    #[inline(always)]
    fn note_longest_win<C: Copy + PartialEq + From<u8>>(
        &mut self,
        codes: &[C],
        last: u8,
        before: u64,
    ) {
        let longest = (1..=last).rfind(|&code| self.histogram[usize::from(code)] > 0);
        if let Some(code) = longest.filter(|&code| self.is_longest_win(code)) {
            let index = position(codes, code.into());
            self.longest_win = index.map(|index| LongestWin { code, index: before + index as u64 });
        }
    }

    /// Whether a win is longer than any so far.
    fn is_longest_win(&self, code: u8) -> bool {
        self.longest_win.is_none_or(|win| code > win.code)
    }

    /// Adds the blocks that follow these.
    pub fn append(&mut self, next: &Tally) {
        if let Some(win) = next.longest_win.filter(|win| self.is_longest_win(win.code)) {
            self.longest_win = Some(LongestWin { index: self.classes() + win.index, ..win });
        }
        for (sum, count) in self.histogram.iter_mut().zip(&next.histogram) {
            *sum += count;
        }
        self.checksums.extend(&next.checksums);
    }

    /// Whether a distance was too long for its score.
    pub fn is_saturated(&self) -> bool {
        let occurs = |&score| self.histogram.get(usize::from(score)).is_some_and(|&n| n > 0);
        self.metric == Metric::Distance && SATURATED.iter().any(occurs)
    }

    /// Whether these are the values that a header tells of. Its raw and filtered counts are not compared,
    /// since they do not follow from the codes alone.
    pub fn matches(&self, header: &Summary) -> bool {
        self.summary(header.material()).with_counts(header.raw(), header.filtered()) == *header
    }

    /// The summary of a whole table with this tally.
    pub fn summary(&self, material: Material) -> Summary {
        let checksums: Vec<u8> = self.checksums.iter().flat_map(|sum| sum.to_le_bytes()).collect();
        let longest_win = self.longest_win.map(|win| win.index);
        Summary::new(
            material,
            self.metric,
            self.histogram.clone(),
            longest_win,
            checksum(&checksums),
        )
    }
}

/// Where a code first is. A search that may not stop within a stretch is done in vectors.
#[inline(always)]
fn position<C: Copy + PartialEq>(codes: &[C], wanted: C) -> Option<usize> {
    const STRETCH: usize = 256;
    let has_it = |codes: &[C]| codes.iter().fold(false, |found, &code| found | (code == wanted));
    let start = STRETCH * codes.chunks(STRETCH).position(has_it)?;
    Some(start + codes[start..].iter().position(|&code| code == wanted)?)
}

#[inline(always)]
fn count_outcomes(packed: &[u8]) -> [u64; 2] {
    const LOW_BITS: u64 = 0x5555_5555_5555_5555;
    let (words, rest) = packed.as_chunks::<8>();
    let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
    let mut wins = 0;
    let mut losses = 0;
    for words in [words, &[last]] {
        for word in words.iter().map(|&word| u64::from_le_bytes(word)) {
            wins += u64::from((word & LOW_BITS).count_ones());
            losses += u64::from((word & !LOW_BITS).count_ones());
        }
    }
    [wins, losses]
}

#[inline(always)]
fn count<C: Copy + PartialEq + Into<usize>, const CODES: usize>(
    codes: &[C],
    histogram: &mut [u64],
) {
    // Neighbours are often equal. Separate counters keep their increments from queueing.
    let mut counters = [[0u16; CODES]; 8];
    let (stretches, rest) = codes.as_chunks::<64>();
    for stretch in stretches {
        if stretch.iter().fold(true, |is_even, &code| is_even & (code == stretch[0])) {
            histogram[stretch[0].into() % CODES] += 64;
            continue;
        }
        for eight in stretch.as_chunks::<8>().0 {
            for (counter, &code) in counters.iter_mut().zip(eight) {
                counter[code.into() % CODES] += 1;
            }
        }
    }
    for &code in rest {
        counters[0][code.into() % CODES] += 1;
    }
    for counter in &counters {
        for (sum, &count) in histogram.iter_mut().zip(counter) {
            *sum += u64::from(count);
        }
    }
}
