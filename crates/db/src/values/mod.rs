//! The value of a position, and of every position of a table.

mod blocks;
mod entries;
mod tablebase;

pub use entries::Entries;
pub use tablebase::Tablebase;
