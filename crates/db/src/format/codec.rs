//! Decoding a block, with zstd's C library or in plain Rust.

use std::cell::RefCell;

use super::thin::{self, GRAIN};
use crate::Metric;

/// The bytes of the largest block.
pub const LARGEST: usize = Metric::Distance.block_len();

/// How a file's blocks are stored. A header has its place in [`Codec::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    /// The file has counts alone.
    None,
    /// A block is one zstd frame.
    Zstd,
    /// A block is [thinned](thin), and what is left of it is one zstd frame.
    Thinned,
}

impl Codec {
    pub const ALL: [Codec; 3] = [Codec::None, Codec::Zstd, Codec::Thinned];

    /// Whether `stored` decodes to exactly as many bytes as `packed` holds.
    pub fn decode(self, metric: Metric, stored: &[u8], packed: &mut [u8]) -> bool {
        if self != Codec::Thinned {
            return decompress(stored, packed);
        }
        if packed.len().is_multiple_of(GRAIN) {
            return decode_thinned(metric, stored, packed).is_some();
        }
        let mut padded = vec![0; packed.len().next_multiple_of(GRAIN)];
        let is_sound = decode_thinned(metric, stored, &mut padded).is_some();
        packed.copy_from_slice(&padded[..packed.len()]);
        is_sound
    }
}

fn decode_thinned(metric: Metric, mut stored: &[u8], packed: &mut [u8]) -> Option<()> {
    thread_local!(static KEPT: RefCell<Vec<u8>> = RefCell::new(vec![0; LARGEST]));
    KEPT.with_borrow_mut(|kept| {
        // The smallest map is stored whole, and each restores one that is eight times as long.
        let mut map = &mut [0; LARGEST / 32];
        let mut larger = &mut [0; LARGEST / 32];
        let mut len = packed.len() / GRAIN;
        map[..len].copy_from_slice(stored.split_off(..len)?);
        for _ in 0..2 {
            let thinned = stored.split_off(..thin::kept(&map[..len]))?;
            kept[..thinned.len()].copy_from_slice(thinned);
            thin::restore(&mut larger[..8 * len], 1, &map[..len], kept);
            std::mem::swap(&mut map, &mut larger);
            len *= 8;
        }
        let map = &map[..len];
        if !decompress(stored, &mut kept[..4 * thin::kept(map)]) {
            return None;
        }
        let words = packed.as_chunks_mut::<4>().0;
        thin::restore(words, metric.bits() as u32, map, kept.as_chunks().0);
        Some(())
    })
}

/// Whether `compressed` decodes to exactly as many bytes as `packed` holds.
#[cfg(feature = "zstd")]
pub fn decompress(compressed: &[u8], packed: &mut [u8]) -> bool {
    use zstd::zstd_safe::DCtx;

    thread_local!(static CONTEXT: RefCell<DCtx<'static>> = RefCell::new(DCtx::create()));
    CONTEXT.with_borrow_mut(|context| context.decompress(packed, compressed)) == Ok(packed.len())
}

/// Whether `compressed` decodes to exactly as many bytes as `packed` holds.
#[cfg(not(feature = "zstd"))]
pub fn decompress(compressed: &[u8], packed: &mut [u8]) -> bool {
    use ruzstd::decoding::FrameDecoder;

    thread_local!(static DECODER: RefCell<FrameDecoder> = RefCell::new(FrameDecoder::new()));
    let len = DECODER.with_borrow_mut(|decoder| decoder.decode_all(compressed, packed));
    len.is_ok_and(|len| len == packed.len())
}
