//! Making table files: counting, compressing, and putting them in place under a lock.

pub mod codes;
mod encode;
mod locked;
mod pack;
mod tally;
mod unfinished;

pub use encode::{Blocks, Encoder, TableImage};
pub use locked::LockedFolder;
pub use pack::{PackWriter, SectionImage};
pub use tally::Tally;
pub use unfinished::Unfinished;
