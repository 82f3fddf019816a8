//! Making table files: counting, compressing, and putting them in place under a lock.

pub mod codes;
mod encode;
mod locked;
mod tally;

pub use encode::{Blocks, Encoder, TableImage};
pub use locked::LockedFolder;
pub use tally::Tally;
