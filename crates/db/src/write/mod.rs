//! Making table files: counting, compressing, and putting them in place under a lock.

pub mod codes;
mod encode;
mod locked;
mod table;
mod tally;
mod whole;

pub use encode::{Blocks, Encoder, TableImage};
pub use locked::LockedFolder;
pub use table::Unfinished;
pub use tally::Tally;
pub use whole::WholeFile;
