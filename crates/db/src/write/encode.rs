//! From codes to the bytes of a table file. Runs of blocks are encoded apart, on any thread.

use std::io::{self, Write};

use morris_board::{Material, Rules};
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::{Tally, codes};
use crate::format::{Content, FileName, Header, checksum};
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
    compressors: Vec<Compressor<'static>>,
    packed: Vec<u8>,
    compressed: Vec<u8>,
}

impl Encoder {
    pub fn new() -> io::Result<Encoder> {
        let compressed = Vec::with_capacity(zstd::compress_bound(Metric::Distance.block_len()));
        let compressors = Metric::ALL.into_iter().map(compressor).collect::<Result<_, _>>()?;
        Ok(Encoder { compressors, packed: Vec::new(), compressed })
    }

    /// Encodes outcomes or scores, given one a byte. Only a table's last run may end within a block.
    #[inline(always)]
    pub fn encode(&mut self, metric: Metric, codes: &[u8]) -> io::Result<Blocks> {
        let (mut run, mut outcomes) = (Blocks::new(metric), std::mem::take(&mut self.packed));
        for block in codes.chunks(metric.block_len()) {
            let packed = if metric.bits() == 2 {
                codes::pack_outcomes(block, &mut outcomes);
                &outcomes
            } else {
                block
            };
            run.tally.add_block(packed, block.len());
            self.compress(metric, packed, &mut run)?;
        }
        self.packed = outcomes;
        Ok(run)
    }

    /// [`Encoder::encode`] for the plies to the next capture, which are counted by their outcomes.
    #[inline(always)]
    pub fn encode_plies(&mut self, plies: &[u8], outcomes: &[u8]) -> io::Result<Blocks> {
        let (mut run, len) = (Blocks::new(Metric::ToCapture), Metric::ToCapture.block_len());
        for (plies, outcomes) in plies.chunks(len).zip(outcomes.chunks(len)) {
            run.tally.add_plies(plies, outcomes);
            self.compress(Metric::ToCapture, plies, &mut run)?;
        }
        Ok(run)
    }

    fn compress(&mut self, metric: Metric, packed: &[u8], run: &mut Blocks) -> io::Result<()> {
        self.compressors[metric as usize].compress_to_buffer(packed, &mut self.compressed)?;
        run.entries.push((self.compressed.len(), checksum(&self.compressed)));
        run.bytes.extend_from_slice(&self.compressed);
        Ok(())
    }
}

impl Blocks {
    fn new(metric: Metric) -> Blocks {
        Blocks { tally: Tally::new(metric), bytes: Vec::new(), entries: Vec::new() }
    }
}

/// A whole table file, in memory.
pub struct TableImage {
    summary: Summary,
    content: Content,
    saturated: bool,
    runs: Vec<Blocks>,
}

impl TableImage {
    pub fn new(
        material: Material,
        metric: Metric,
        runs: Vec<Blocks>,
        raw: Counts,
        filtered: Option<Counts>,
    ) -> TableImage {
        let mut tally = Tally::new(metric);
        runs.iter().for_each(|run| tally.append(&run.tally));
        let summary = tally.summary(material, raw, filtered);
        TableImage { summary, content: Content::Values, saturated: tally.is_saturated(), runs }
    }

    /// The same file with other counts in its header.
    pub fn with_counts(mut self, raw: Counts, filtered: Counts) -> TableImage {
        (self.summary.raw, self.summary.filtered) = (raw, Some(filtered));
        self
    }

    /// The file that stands in for a table whose values are not kept.
    pub fn counts_only(summary: Summary) -> TableImage {
        TableImage { summary, content: Content::Counts, saturated: false, runs: Vec::new() }
    }

    /// Whether a distance was too long for its score, so that the table must not be stored.
    pub const fn is_saturated(&self) -> bool {
        self.saturated
    }

    pub const fn name(&self) -> FileName {
        FileName {
            table: self.summary.material,
            metric: self.summary.metric,
            content: self.content,
        }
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
