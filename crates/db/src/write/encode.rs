//! From codes to the bytes of a table file. Runs of blocks are encoded apart, on any thread.

use std::borrow::Cow;
use std::io::{self, Write};

use morris_board::{Material, Rules};
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::{Tally, codes};
use crate::format::codec::{Codec, LARGEST};
use crate::format::thin::{GRAIN, thin};
use crate::format::{Content, FileName, Header, checksum};
use crate::{Counts, Metric, Summary};

/// A run of consecutive compressed blocks.
pub struct Blocks {
    tally: Tally,
    bytes: Vec<u8>,
    /// The length and the checksum of each block after compression.
    entries: Vec<(usize, u64)>,
}

/// How a metric's blocks are written. Distances have too few even stretches for thinning to pay.
const fn codec(metric: Metric) -> Codec {
    if matches!(metric, Metric::Distance) { Codec::Zstd } else { Codec::Thinned }
}

/// A compressor at level 1: higher levels gain under 5% in size at seven times the time.
fn compressor(metric: Metric) -> io::Result<Compressor<'static>> {
    // Looking for matches takes most of zstd's time, so it looks only every so many bytes. Thinned
    // outcomes have next to none. A small table of hashes leaves the cache to the blocks.
    let (step, hash_log) = match metric {
        Metric::ToCapture => (8, 12),
        Metric::Distance => (128, 12),
        _ => (LARGEST as u32, 6),
    };
    let mut compressor = Compressor::new(1)?;
    compressor.set_parameter(CParameter::HashLog(hash_log))?;
    compressor.set_parameter(CParameter::MinMatch(7))?;
    compressor.set_parameter(CParameter::TargetLength(step))?;
    // A step would otherwise turn off the entropy coding.
    compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    Ok(compressor)
}

/// One thread's compressors.
pub struct Encoder {
    /// By metric.
    compressors: Vec<Compressor<'static>>,
    /// Room for the words of a block that are kept.
    kept: Vec<[u8; 4]>,
}

impl Encoder {
    pub fn new() -> io::Result<Encoder> {
        let compressors = Metric::ALL.into_iter().map(compressor).collect::<Result<_, _>>()?;
        Ok(Encoder { compressors, kept: vec![[0; 4]; LARGEST / 4] })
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
        let rest = match codec(metric) {
            Codec::Thinned => write_maps(metric, packed, &mut run.bytes, &mut self.kept),
            _ => packed,
        };
        run.bytes.reserve(zstd::compress_bound(rest.len()));
        let mut end = io::Cursor::new(&mut run.bytes);
        end.set_position(end.get_ref().len() as u64);
        self.compressors[metric as usize].compress_to_buffer(rest, &mut end)?;
        run.entries.push((run.bytes.len() - start, checksum(&run.bytes[start..])));
        Ok(())
    }
}

/// Thins a block, adds its maps to `out`, and returns the words that are kept.
fn write_maps<'a>(
    metric: Metric,
    packed: &[u8],
    out: &mut Vec<u8>,
    room: &'a mut [[u8; 4]],
) -> &'a [u8] {
    let mut padded = Cow::from(packed);
    if !packed.len().is_multiple_of(GRAIN) {
        padded.to_mut().resize(packed.len().next_multiple_of(GRAIN), 0);
    }
    let [first, second, third, first_room, second_room] = &mut [[0; LARGEST / 32]; 5];
    let len = padded.len() / GRAIN;
    let kept = thin(padded.as_chunks().0, metric.bits() as u32, first, room);
    let of_first = thin(&first[..64 * len], 1, second, first_room);
    let of_second = thin(&second[..8 * len], 1, third, second_room);
    [&third[..len], of_second, of_first].iter().for_each(|bytes| out.extend_from_slice(bytes));
    kept.as_flattened()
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
        let codec =
            if self.content == Content::Values { codec(summary.metric) } else { Codec::None };
        out.write_all(&Header { rules, codec, summary, index_checksum }.to_bytes())?;
        out.write_all(&index)?;
        self.runs.iter().try_for_each(|run| out.write_all(&run.bytes))
    }
}
