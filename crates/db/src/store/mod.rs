//! Table files and their folder. `docs/file-format.md` describes every byte.
//!
//! This module is shared with the other crates of the workspace only. It is not part of the stable
//! interface.

pub mod code;
mod encode;
mod file;
mod folder;
mod header;

pub use encode::{Blocks, Encoder, TableImage, Tally};
pub use file::TableFile;
pub use folder::{Content, Folder};

/// Every checksum of the format: XXH3, 64 bits, with seed 0.
pub fn checksum(bytes: &[u8]) -> u64 {
    twox_hash::XxHash3_64::oneshot(bytes)
}
