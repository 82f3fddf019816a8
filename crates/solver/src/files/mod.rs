//! Making files, so that none is ever seen half written.
//!
//! An [`Encoder`] counts and compresses a table's [`codes`], and a [`TableImage`] joins what it
//! makes. A [`LockedFolder`] puts that in place, as a [`WholeFile`]. The program writes its other
//! files that way too, once [`FileKind`] has told it that they replace no table.

pub mod codes;
mod encode;
mod kind;
mod locked;
mod tally;
mod whole;
mod writer;

pub use encode::{Encoded, Encoder, TableImage};
pub use kind::FileKind;
pub use locked::LockedFolder;
pub(crate) use tally::Tally;
pub use whole::WholeFile;
pub(crate) use writer::{BACKLOG, Job, Writer};
