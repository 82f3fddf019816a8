//! The value of a position, and of every position of a table.

mod blocks;
mod cache;
mod cursor;
mod entries;
pub(crate) mod gather;
mod open;
mod packed;
mod search;
mod tablebase;

#[cfg(feature = "query")]
pub(crate) use cache::{key, slot, table_in};
#[cfg(feature = "query")]
pub(crate) use cursor::Cursor;
pub use entries::Entries;
pub use tablebase::Tablebase;
