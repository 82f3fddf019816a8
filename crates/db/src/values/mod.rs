//! The value of a position, and of every position of a table.

mod blocks;
mod cursor;
mod entries;
mod packed;
mod search;
mod tablebase;

#[cfg(feature = "query")]
pub(crate) use cursor::Cursor;
pub use entries::Entries;
pub use tablebase::Tablebase;
