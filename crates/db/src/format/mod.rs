//! Table files: bytes in, values out. `docs/file-format.md` describes every byte.
//!
//! This layer knows how a position is numbered, and nothing of the moves that lead from it.

pub mod code;
pub(crate) mod codec;
mod file;
mod folder;
mod header;
mod kind;
mod name;
pub mod pack;
pub(crate) mod rules;
mod summary;
pub(crate) mod thin;

pub use file::TableFile;
pub use folder::Folder;
#[cfg(feature = "write")]
pub use header::Header;
pub use kind::FileKind;
pub use name::{Content, FileName};
pub use summary::{Counts, Summary};

use crate::Metric;

/// Every checksum of the format: XXH3, 64 bits, with seed 0.
pub fn checksum(bytes: &[u8]) -> u64 {
    twox_hash::XxHash3_64::oneshot(bytes)
}
