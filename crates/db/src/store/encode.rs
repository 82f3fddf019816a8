//! From codes to the bytes of a table file. Runs of blocks are encoded apart, on any thread.

use std::io::{self, Write};

use morris_board::{Material, Rules};
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::Content;
use super::checksum;
use super::code::{self, DRAW_SCORE};
use super::header::Header;
use crate::{Counts, Metric, Summary};

/// A compressor at level 1: higher levels gain under 5% in size at seven times the time.
fn compressor(metric: Metric) -> io::Result<Compressor<'static>> {
    let mut compressor = Compressor::new(1)?;
    compressor.set_parameter(CParameter::MinMatch(7))?;
    if metric == Metric::Distance {
        // Distances seldom repeat, so looking for matches only now and then makes them 4% larger
        // in a third of the time. Their entropy coding, which that would turn off, must stay.
        compressor.set_parameter(CParameter::TargetLength(64))?;
        compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    }
    Ok(compressor)
}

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

/// A run of consecutive compressed blocks.
pub struct Blocks {
    tally: Tally,
    bytes: Vec<u8>,
    /// The length and the checksum of each block after compression.
    entries: Vec<(usize, u64)>,
}

/// One thread's compressor and scratch space.
pub struct Encoder {
    /// By metric.
    compressors: [Compressor<'static>; 2],
    packed: Vec<u8>,
    compressed: Vec<u8>,
}

impl Encoder {
    pub fn new() -> io::Result<Encoder> {
        let compressed = Vec::with_capacity(zstd::compress_bound(Metric::Distance.block_len()));
        let compressors = [compressor(Metric::Outcome)?, compressor(Metric::Distance)?];
        Ok(Encoder { compressors, packed: Vec::new(), compressed })
    }

    /// Encodes codes, given one a byte. Only a table's last run may end within a block.
    #[inline(always)]
    pub fn encode(&mut self, metric: Metric, codes: &[u8]) -> io::Result<Blocks> {
        let mut run = Blocks { tally: Tally::new(metric), bytes: Vec::new(), entries: Vec::new() };
        for block in codes.chunks(metric.block_len()) {
            let packed = if metric == Metric::Outcome {
                code::pack_outcomes(block, &mut self.packed);
                &self.packed
            } else {
                block
            };
            run.tally.add_block(packed, block.len());
            self.compressors[metric as usize].compress_to_buffer(packed, &mut self.compressed)?;
            run.entries.push((self.compressed.len(), checksum(&self.compressed)));
            run.bytes.extend_from_slice(&self.compressed);
        }
        Ok(run)
    }
}

/// A whole table file, in memory.
pub struct TableImage {
    pub(super) summary: Summary,
    pub(super) content: Content,
    saturated: bool,
    runs: Vec<Blocks>,
}

impl TableImage {
    pub fn new(
        material: Material,
        metric: Metric,
        runs: Vec<Blocks>,
        raw: Counts,
        gasser: Option<Counts>,
    ) -> TableImage {
        let mut tally = Tally::new(metric);
        runs.iter().for_each(|run| tally.append(&run.tally));
        let summary = tally.summary(material, raw, gasser);
        TableImage { summary, content: Content::Values, saturated: tally.is_saturated(), runs }
    }

    /// The file that stands in for a table whose values are not kept.
    pub fn counts_only(summary: Summary) -> TableImage {
        TableImage { summary, content: Content::Counts, saturated: false, runs: Vec::new() }
    }

    /// Whether a distance was too long for its score, so that the table must not be stored.
    pub const fn is_saturated(&self) -> bool {
        self.saturated
    }

    pub const fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The memory that the image holds.
    pub fn bytes(&self) -> usize {
        self.runs.iter().map(|run| run.bytes.capacity()).sum()
    }

    pub fn write(&self, rules: Rules, out: &mut impl Write) -> io::Result<()> {
        let (mut index, mut end) = (Vec::new(), 0);
        for &(len, sum) in self.runs.iter().flat_map(|run| &run.entries) {
            end += len as u64;
            index.extend([end, sum].into_iter().flat_map(u64::to_le_bytes));
        }
        let (summary, index_checksum) = (self.summary.clone(), checksum(&index));
        out.write_all(
            &Header { rules, content: self.content, summary, index_checksum }.to_bytes(),
        )?;
        out.write_all(&index)?;
        self.runs.iter().try_for_each(|run| out.write_all(&run.bytes))
    }
}
