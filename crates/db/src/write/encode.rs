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
    // A block is too short to fill the usual table of hashes, which only crowds the cache.
    compressor.set_parameter(CParameter::HashLog(12))?;
    compressor.set_parameter(CParameter::MinMatch(if metric.bits() == 2 { 6 } else { 7 }))?;
    if metric == Metric::Distance {
        // Distances seldom repeat, so looking for matches only now and then makes them 4% larger
        // in a third of the time. Their entropy coding, which that would turn off, must stay.
        compressor.set_parameter(CParameter::TargetLength(128))?;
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

/// One thread's compressors.
pub struct Encoder {
    /// By metric.
    compressors: Vec<Compressor<'static>>,
}

impl Encoder {
    pub fn new() -> io::Result<Encoder> {
        let compressors = Metric::ALL.into_iter().map(compressor).collect::<Result<_, _>>()?;
        Ok(Encoder { compressors })
    }

    /// Encodes outcomes or scores, given one a byte. Only a table's last run may end within a block.
    pub fn encode(&mut self, metric: Metric, codes: &[u8]) -> io::Result<Blocks> {
        if metric.bits() == 8 {
            return self.encode_packed(metric, codes, codes.len());
        }
        let mut packed = Vec::new();
        codes::pack_outcomes(codes, &mut packed);
        self.encode_packed(metric, &packed, codes.len())
    }

    /// [`Encoder::encode`] for `len` codes that are packed as in a block.
    #[inline(always)]
    pub fn encode_packed(
        &mut self,
        metric: Metric,
        packed: &[u8],
        len: usize,
    ) -> io::Result<Blocks> {
        let (mut run, full) = (Blocks::new(metric, packed.len()), metric.block_len());
        for (index, block) in packed.chunks(full * metric.bits() / 8).enumerate() {
            run.tally.add_block(block, full.min(len - index * full));
            self.compress(metric, block, &mut run)?;
        }
        Ok(run)
    }

    /// [`Encoder::encode`] for the plies to the next capture, which are counted by their outcomes.
    #[inline(always)]
    pub fn encode_plies(&mut self, plies: &[u8], outcomes: &[u8]) -> io::Result<Blocks> {
        let (mut run, len) =
            (Blocks::new(Metric::ToCapture, plies.len()), Metric::ToCapture.block_len());
        for (plies, outcomes) in plies.chunks(len).zip(outcomes.chunks(len)) {
            run.tally.add_plies(plies, outcomes);
            self.compress(Metric::ToCapture, plies, &mut run)?;
        }
        Ok(run)
    }

    fn compress(&mut self, metric: Metric, packed: &[u8], run: &mut Blocks) -> io::Result<()> {
        let start = run.bytes.len();
        run.bytes.reserve(zstd::compress_bound(packed.len()));
        let mut end = io::Cursor::new(&mut run.bytes);
        end.set_position(start as u64);
        let len = self.compressors[metric as usize].compress_to_buffer(packed, &mut end)?;
        run.entries.push((len, checksum(&run.bytes[start..])));
        Ok(())
    }
}

impl Blocks {
    /// With room for what most runs make of their `packed` bytes, so that they are never moved.
    fn new(metric: Metric, packed: usize) -> Blocks {
        let bytes = Vec::with_capacity(packed * 5 / 8);
        Blocks { tally: Tally::new(metric), bytes, entries: Vec::new() }
    }

    /// Takes the blocks out, to be written ahead of their [`TableImage`].
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }
}

/// A table file in memory, but for any blocks that were taken out.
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
