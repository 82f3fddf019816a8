//! Counting a table's values for its header.

use morris_board::Material;

use super::codes::{self as code, DRAW_SCORE};
use crate::format::checksum;
use crate::format::code::LOSS_OFFSET;
use crate::{Counts, Metric, Summary};

/// What the header needs to know about a run of blocks.
#[derive(Clone)]
pub struct Tally {
    metric: Metric,
    histogram: Vec<u64>,
    /// The score and the index of the first longest win.
    longest_win: Option<(u8, u64)>,
    /// The checksum of each block before compression.
    checksums: Vec<u64>,
}

impl Tally {
    pub fn new(metric: Metric) -> Tally {
        let histogram = vec![0; metric.codes()];
        Tally { metric, histogram, longest_win: None, checksums: Vec::new() }
    }

    /// Adds the next block, which holds `len` packed codes.
    #[inline(always)]
    pub fn add_block(&mut self, packed: &[u8], len: usize) {
        let before = (self.checksums.len() * self.metric.block_len()) as u64;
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
        let before = (self.checksums.len() * self.metric.block_len()) as u64;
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
        if longest > self.longest_win.map(|(code, _)| code) {
            let index = longest.and_then(|longest| position(codes, longest.into()));
            self.longest_win = longest.zip(index.map(|index| before + index as u64));
        }
    }

    /// Adds the run that follows this one.
    pub fn append(&mut self, next: &Tally) {
        let before = (self.checksums.len() * self.metric.block_len()) as u64;
        if next.longest_win.map(|win| win.0) > self.longest_win.map(|win| win.0) {
            self.longest_win = next.longest_win.map(|(score, index)| (score, before + index));
        }
        self.histogram.iter_mut().zip(&next.histogram).for_each(|(sum, count)| *sum += count);
        self.checksums.extend(&next.checksums);
    }

    /// Whether a distance was too long for its score.
    pub fn is_saturated(&self) -> bool {
        let occurs = |&score| self.histogram.get(usize::from(score)).is_some_and(|&n| n > 0);
        self.metric == Metric::Distance && code::SATURATED.iter().any(occurs)
    }

    /// Whether these are the values that a header tells of.
    pub fn matches(&self, header: &Summary) -> bool {
        self.summary(header.material, header.raw, header.filtered) == *header
    }

    /// The summary of a whole table with this tally.
    pub fn summary(&self, material: Material, raw: Counts, filtered: Option<Counts>) -> Summary {
        let checksums: Vec<u8> = self.checksums.iter().flat_map(|sum| sum.to_le_bytes()).collect();
        Summary {
            material,
            metric: self.metric,
            histogram: self.histogram.clone(),
            raw,
            filtered,
            longest_win: self.longest_win.map(|(_, index)| index),
            checksum: checksum(&checksums),
        }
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
    let (mut wins, mut losses) = (0, 0);
    for words in [words, &[last]] {
        for word in words.iter().map(|&word| u64::from_le_bytes(word)) {
            wins += u64::from((word & LOW_BITS).count_ones());
            losses += u64::from((word & !LOW_BITS).count_ones());
        }
    }
    [wins, losses]
}

fn count<C: Copy + Into<usize>, const CODES: usize>(scores: &[C], histogram: &mut [u64]) {
    // Neighbours are often equal. Separate counters keep their increments from queueing.
    let mut counters = [[0u16; CODES]; 8];
    let (eights, rest) = scores.as_chunks::<8>();
    for eight in eights {
        for (counter, &score) in counters.iter_mut().zip(eight) {
            counter[score.into() % CODES] += 1;
        }
    }
    rest.iter().for_each(|&score| counters[0][score.into() % CODES] += 1);
    for counter in &counters {
        histogram.iter_mut().zip(counter).for_each(|(sum, &count)| *sum += u64::from(count));
    }
}
