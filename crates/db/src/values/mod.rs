//! The value of a position, and of every position of a table.

mod blocks;
mod cursor;
mod entries;
mod inventory;
mod open;
mod packed;
mod search;
mod tablebase;

#[cfg(feature = "query")]
pub(crate) use blocks::slot;
#[cfg(feature = "query")]
pub(crate) use cursor::Cursor;
pub use entries::Entries;
pub use tablebase::Tablebase;
