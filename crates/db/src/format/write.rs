//! The bytes of a table file: each of its blocks, and the front that goes before them.

use std::borrow::Cow;
use std::io;

use morris_board::Rules;
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::codec::{Codec, LARGEST};
use super::header::Header;
use super::thin::{GRAIN, thin};
use super::{Summary, TableFile, checksum};
use crate::Metric;

/// What a file's index needs to know of a block.
#[derive(Clone, Copy, Debug)]
pub struct StoredBlock {
    len: u64,
    checksum: u64,
}

/// One thread's means to compress blocks.
pub struct BlockEncoder {
    /// By metric.
    compressors: Vec<Compressor<'static>>,
    /// Room for the words of a block that are kept.
    kept: Vec<[u8; 4]>,
}

impl BlockEncoder {
    /// An encoder for every metric.
    ///
    /// # Errors
    /// If zstd gets no memory.
    pub fn new() -> io::Result<BlockEncoder> {
        let compressors = Metric::ALL.into_iter().map(compressor).collect::<Result<_, _>>()?;
        Ok(BlockEncoder { compressors, kept: vec![[0; 4]; LARGEST / 4] })
    }

    /// Compresses one block of packed codes onto the end of `out`.
    ///
    /// # Errors
    /// As [`BlockEncoder::new`].
    pub fn encode(
        &mut self,
        metric: Metric,
        packed: &[u8],
        out: &mut Vec<u8>,
    ) -> io::Result<StoredBlock> {
        let start = out.len();
        let rest = match codec(metric) {
            Codec::Thinned => write_maps(metric, packed, out, &mut self.kept),
            _ => packed,
        };
        out.reserve(zstd::compress_bound(rest.len()));
        let mut end = io::Cursor::new(&mut *out);
        end.set_position(end.get_ref().len() as u64);
        self.compressors[metric as usize].compress_to_buffer(rest, &mut end)?;
        let stored = &out[start..];
        Ok(StoredBlock { len: stored.len() as u64, checksum: checksum(stored) })
    }
}

/// The header and the index of a file with these blocks. With no block, that is the whole of a
/// file of counts.
pub fn front(rules: Rules, summary: Summary, blocks: &[StoredBlock]) -> Vec<u8> {
    let mut index = Vec::new();
    let mut end = 0;
    for block in blocks {
        end += block.len;
        index.extend(end.to_le_bytes());
        index.extend(block.checksum.to_le_bytes());
    }
    let codec = if blocks.is_empty() { Codec::None } else { codec(summary.metric) };
    let header = Header { rules, codec, summary, index_checksum: checksum(&index) };
    [header.to_bytes(), index].concat()
}

/// The length of the [`front`] of a table with so many classes.
pub fn front_len(metric: Metric, classes: u64) -> u64 {
    TableFile::first_block(metric, classes.div_ceil(metric.block_len() as u64) as usize)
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
    out.extend_from_slice(&third[..len]);
    out.extend_from_slice(of_second);
    out.extend_from_slice(of_first);
    kept.as_flattened()
}
