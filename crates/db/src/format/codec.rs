//! Decoding a page. zstd is its C library, or a decoder in plain Rust.

use std::cell::RefCell;

use fearless_simd::{Level, dispatch};

use super::planes;
use super::thin::{self, GRAIN};
use crate::Metric;

/// The bytes of the largest page, which is a whole block of a file from before version 5.
pub const LARGEST: usize = Metric::Distance.block_len();

/// How a file's pages are stored. A header has its place in [`Codec::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    /// The file has counts alone.
    None,
    /// A page is one zstd frame.
    Zstd,
    /// A page is [thinned](thin), and what is left of it is one zstd frame.
    Thinned,
    /// A page is two [`planes`] of bits.
    Planes,
}

impl Codec {
    pub const ALL: [Codec; 4] = [Codec::None, Codec::Zstd, Codec::Thinned, Codec::Planes];

    /// How a metric is written. Distances have too few even stretches for thinning to pay.
    pub const fn of(metric: Metric) -> Codec {
        match metric {
            Metric::Outcome | Metric::Reachable => Codec::Planes,
            Metric::Distance => Codec::Zstd,
            Metric::ToCapture => Codec::Thinned,
        }
    }

    /// The bytes that a table's last page is padded to a multiple of.
    pub const fn grain(self) -> usize {
        match self {
            Codec::None | Codec::Zstd => 1,
            Codec::Thinned => GRAIN,
            Codec::Planes => planes::PACKED,
        }
    }

    /// Whether a checked page decodes to exactly as many bytes as `packed` holds.
    pub fn decode(self, level: Level, metric: Metric, page: &[u8], packed: &mut [u8]) -> bool {
        if !packed.len().is_multiple_of(self.grain()) {
            let mut padded = vec![0; packed.len().next_multiple_of(self.grain())];
            let is_sound = self.decode(level, metric, page, &mut padded);
            packed.copy_from_slice(&padded[..packed.len()]);
            return is_sound;
        }
        match self {
            Codec::None | Codec::Zstd => decompress(page, packed),
            Codec::Thinned => decode_thinned(metric, page, packed).is_some(),
            Codec::Planes => {
                let Some(packed) = packed.as_mut_array() else { return false };
                dispatch!(level, simd => planes::decode(simd, page, packed));
                true
            }
        }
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
