//! Counting a table's values for its header.

use morris_board::Material;

use super::codes::{self as code, DRAW_SCORE};
use crate::format::checksum;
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
        let histogram = vec![0; 1 << metric.bits()];
        Tally { metric, histogram, longest_win: None, checksums: Vec::new() }
    }

    /// Adds the next block, which holds `len` packed codes.
    #[inline(always)]
    pub fn add_block(&mut self, packed: &[u8], len: usize) {
        let before = (self.checksums.len() * self.metric.block_len()) as u64;
        self.checksums.push(checksum(packed));
        if self.metric == Metric::Outcome {
            let [wins, losses] = count_outcomes(packed);
            self.histogram[usize::from(code::WIN)] += wins;
            self.histogram[usize::from(code::LOSS)] += losses;
            self.histogram[usize::from(code::DRAW)] += (len as u64).saturating_sub(wins + losses);
            return;
        }
        count_scores(packed, &mut self.histogram);
        let longest = (1..DRAW_SCORE).rfind(|&score| self.histogram[usize::from(score)] > 0);
        if longest > self.longest_win.map(|(score, _)| score) {
            let index = packed.iter().position(|&score| Some(score) == longest);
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
        code::SATURATED.iter().any(occurs)
    }

    /// The summary of a whole table with this tally.
    pub fn summary(&self, material: Material, raw: Counts, gasser: Option<Counts>) -> Summary {
        let checksums: Vec<u8> = self.checksums.iter().flat_map(|sum| sum.to_le_bytes()).collect();
        Summary {
            material,
            metric: self.metric,
            histogram: self.histogram.clone(),
            raw,
            gasser,
            longest_win: self.longest_win.map(|(_, index)| index),
            checksum: checksum(&checksums),
        }
    }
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

fn count_scores(scores: &[u8], histogram: &mut [u64]) {
    // Neighbours are often equal. Separate counters keep their increments from queueing.
    let mut counters = [[0u16; 256]; 8];
    let (eights, rest) = scores.as_chunks::<8>();
    for eight in eights {
        for (counter, &score) in counters.iter_mut().zip(eight) {
            counter[usize::from(score)] += 1;
        }
    }
    rest.iter().for_each(|&score| counters[0][usize::from(score)] += 1);
    for counter in &counters {
        histogram.iter_mut().zip(counter).for_each(|(sum, &count)| *sum += u64::from(count));
    }
}
