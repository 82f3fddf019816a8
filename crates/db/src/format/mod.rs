//! The files themselves: bytes in, values out. `docs/file-format.md` describes every byte.
//!
//! A program that only asks about positions needs none of this. The solver writes through it, and
//! so could a tool of your own. This layer knows how a position is numbered, and nothing of the
//! moves that lead from it.
//!
//! A [`Folder`] has a [`TableFile`] for each table and metric. The file holds a [`code`] for each
//! symmetry class, in *pages* that are stored and checked one by one. Whole tables are read and
//! written in *blocks* of several pages. A [`pack`] holds a whole game in one file.

pub mod code;
mod codec;
mod file;
mod folder;
mod header;
mod index;
mod inventory;
mod name;
pub mod pack;
mod planes;
mod rules;
mod summary;
mod thin;
#[cfg(feature = "write")]
mod write;

pub(crate) use file::InPlace;
pub use file::TableFile;
pub use folder::Folder;
pub use header::is_table;
pub use name::{Content, FileName};
pub use rules::to_bytes as rules_bytes;
pub use summary::{Counts, Summary};
#[cfg(feature = "write")]
pub use write::{BlockEncoder, StoredPage, front, front_len};

use crate::Metric;

/// Every checksum of the format: XXH3, 64 bits, with seed 0.
pub fn checksum(bytes: &[u8]) -> u64 {
    twox_hash::XxHash3_64::oneshot(bytes)
}
