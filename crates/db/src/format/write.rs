//! The bytes of a table file: each of its pages, and the front that goes before them.

use std::borrow::Cow;
use std::io;

use fearless_simd::{Level, dispatch};
use morris_board::Rules;
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::codec::Codec;
use super::header::{Header, Pages};
use super::thin::{GRAIN, thin};
use super::{Summary, checksum, index, planes};
use crate::Metric;

/// The bytes of a page that is thinned.
const THINNED: usize = Metric::ToCapture.page_len();

/// What a file's index needs to know of a page.
#[derive(Clone, Copy, Debug)]
pub struct StoredPage {
    len: u32,
    checksum: u32,
}

/// One thread's means to turn blocks into pages.
pub struct BlockEncoder {
    level: Level,
    planes: planes::Room,
    compressor: Compressor<'static>,
    /// Room for the words of a thinned page that are kept.
    kept: Vec<[u8; 4]>,
}

impl BlockEncoder {
    /// An encoder for every metric, which uses these vector instructions.
    ///
    /// # Errors
    /// If zstd gets no memory.
    pub fn new(level: Level) -> io::Result<BlockEncoder> {
        Ok(BlockEncoder {
            level,
            planes: planes::Room::new(),
            compressor: compressor()?,
            kept: vec![[0; 4]; THINNED / 4],
        })
    }

    /// Adds the pages of one block of packed codes to `out`, and their entries to `pages`.
    ///
    /// # Errors
    /// As [`BlockEncoder::new`].
    pub fn encode(
        &mut self,
        metric: Metric,
        packed: &[u8],
        out: &mut Vec<u8>,
        pages: &mut Vec<StoredPage>,
    ) -> io::Result<()> {
        let codec = Codec::of(metric);
        for packed in packed.chunks(metric.packed_len(metric.page_len())) {
            let mut padded = Cow::from(packed);
            if !packed.len().is_multiple_of(codec.grain()) {
                padded.to_mut().resize(packed.len().next_multiple_of(codec.grain()), 0);
            }
            pages.push(self.encode_page(codec, &padded, out)?);
        }
        Ok(())
    }

    fn encode_page(
        &mut self,
        codec: Codec,
        packed: &[u8],
        out: &mut Vec<u8>,
    ) -> io::Result<StoredPage> {
        let start = out.len();
        match codec {
            Codec::Planes => {
                let packed = packed.as_array().expect("a page of planes is padded");
                let room = &mut self.planes;
                match dispatch!(self.level, simd => planes::encode(simd, packed, room)) {
                    &[code] => return Ok(StoredPage { len: 0, checksum: index::of_even(code) }),
                    page => out.extend_from_slice(page),
                }
            }
            Codec::Thinned => {
                let kept = write_maps(packed, out, &mut self.kept);
                compress(&mut self.compressor, kept, out)?;
            }
            Codec::Zstd | Codec::None => compress(&mut self.compressor, packed, out)?,
        }
        let stored = &out[start..];
        Ok(StoredPage { len: stored.len() as u32, checksum: checksum(stored) as u32 })
    }
}

/// The header and the index of a file with these pages. With no page, that is the whole of a file
/// of counts, which every release can read.
pub fn front(rules: Rules, summary: Summary, pages: &[StoredPage]) -> Vec<u8> {
    if pages.is_empty() {
        let pages = Pages::Blocks { index_checksum: checksum(&[]) };
        return Header { rules, codec: Codec::None, summary, pages }.to_bytes();
    }
    // The largest table has under 600 million classes, and no class takes two bytes.
    let mut end = 0_u32;
    let mut index = Vec::from(end.to_le_bytes());
    for (number, page) in pages.iter().enumerate() {
        end += page.len;
        index.extend((page.checksum ^ index::seal(summary.checksum, number)).to_le_bytes());
        index.extend(end.to_le_bytes());
    }
    let codec = Codec::of(summary.metric);
    let header = Header { rules, codec, summary, pages: Pages::Small { stored: end.into() } };
    [header.to_bytes(), index].concat()
}

/// The length of the [`front`] of a table with so many classes.
pub fn front_len(metric: Metric, classes: u64) -> u64 {
    let pages = classes.div_ceil(metric.page_len() as u64) as usize;
    (Header::len(metric) + index::span(0..pages).end) as u64
}

/// A compressor at level 1: higher levels gain under 5% in size at seven times the time.
fn compressor() -> io::Result<Compressor<'static>> {
    let mut compressor = Compressor::new(1)?;
    // Looking for matches gains under 1%, so it takes steps as long as a page, with few hashes.
    compressor.set_parameter(CParameter::TargetLength(Metric::Distance.page_len() as u32))?;
    compressor.set_parameter(CParameter::HashLog(6))?;
    compressor.set_parameter(CParameter::MinMatch(7))?;
    // A step would otherwise turn off the entropy coding.
    compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    Ok(compressor)
}

/// Adds one zstd frame to `out`.
fn compress(compressor: &mut Compressor, bytes: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    out.reserve(zstd::compress_bound(bytes.len()));
    let mut end = io::Cursor::new(out);
    end.set_position(end.get_ref().len() as u64);
    compressor.compress_to_buffer(bytes, &mut end).map(drop)
}

/// Thins a page of plies, adds its maps to `out`, and returns the words that are kept.
fn write_maps<'a>(packed: &[u8], out: &mut Vec<u8>, room: &'a mut [[u8; 4]]) -> &'a [u8] {
    let [first, second, third, first_room, second_room] = &mut [[0; THINNED / 32]; 5];
    let len = packed.len() / GRAIN;
    let kept = thin(packed.as_chunks().0, Metric::ToCapture.bits() as u32, first, room);
    let of_first = thin(&first[..64 * len], 1, second, first_room);
    let of_second = thin(&second[..8 * len], 1, third, second_room);
    out.extend_from_slice(&third[..len]);
    out.extend_from_slice(of_second);
    out.extend_from_slice(of_first);
    kept.as_flattened()
}
