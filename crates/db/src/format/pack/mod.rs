//! The pack: every value of a game in one file. `docs/pack-format.md` describes every byte.
//!
//! A [`PackFile`] stores a [`Share`] of each table, as a [`Section`]. The section's [`Model`] says
//! from a position's features how likely each value is, and a [`Block`] of values is coded against
//! those chances. Blocks are read and checked a *page* at a time.

mod block;
mod coder;
mod contents;
mod features;
mod file;
mod layer;
mod model;
mod section;
mod share;
#[cfg(feature = "write")]
mod write;

pub use block::Block;
pub use coder::CERTAIN;
pub(super) use contents::Contents;
pub use features::{BATCH, BothSides, TIERS, Tier, both_sides, find_rows};
pub use file::{PackFile, is_pack};
pub use model::{Alphabet, DOUBLING, Head, Model, Row, WIDTH, chance};
pub use section::{Blocking, Section};
pub use share::Share;
#[cfg(feature = "write")]
pub use write::{PackWriter, SectionImage};

/// Bytes that are read from the front.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }
}
