//! The value of a position, and of every position of a table.

mod batch;
#[cfg(feature = "answers")]
mod best;
mod blocks;
mod cache;
mod cursor;
mod entries;
pub(crate) mod gather;
#[cfg(feature = "query")]
mod in_order;
mod open;
mod opened;
mod packed;
mod recent;
mod search;
mod shelves;
mod tablebase;

#[cfg(feature = "query")]
pub(crate) use cache::{slot, table_in};
#[cfg(feature = "query")]
pub(crate) use cursor::Cursor;
pub use entries::Entries;
pub use tablebase::Tablebase;
