//! The value of a position, and of every position of a table.

mod batch;
mod blocks;
mod cache;
mod cursor;
mod entries;
pub(crate) mod gather;
mod open;
mod opened;
mod packed;
mod recent;
mod search;
mod tablebase;

#[cfg(feature = "query")]
pub(crate) use cache::{key, slot, table_in};
#[cfg(feature = "query")]
pub(crate) use cursor::Cursor;
pub use entries::Entries;
#[cfg(feature = "query")]
pub(crate) use entries::Walk;
pub use tablebase::Tablebase;
