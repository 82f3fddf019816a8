//! Reads solved tables: the value of any position, every move ranked, perfect play, and the
//! mistakes of a game.
//!
//! ```
//! use morris_board::{Outcome, Position};
//! use morris_db::Tablebase;
//!
//! # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1");
//! # #[cfg(feature = "fs")] {
//! let tables = Tablebase::open(folder)?;
//! let position: Position = "@*******/********/OO@O**@* b".parse()?;
//! assert_eq!(tables.outcome(&position)?, Outcome::Loss);
//! for ranked in tables.answer(&position)?.moves {
//!     println!("{}: {}", ranked.turn, ranked.value);
//! }
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `fs` | yes | Reading from the file system |
//! | `query` | yes | Finding and sampling positions, on all cores |
//! | `zstd` | yes | A faster decoder, written in C |
//! | `write` | no | What the solver needs to write tables |
//!
//! With none of them, the crate needs no C compiler and no file system, and reads from any
//! [`storage::Storage`].

mod answers;
mod error;
#[allow(missing_docs, clippy::missing_errors_doc, reason = "most of it is hidden, in `store`")]
mod format;
mod guess;
mod metric;
#[cfg(any(feature = "query", feature = "write"))]
#[doc(hidden)]
#[allow(clippy::missing_errors_doc, reason = "it is hidden")]
pub mod parallel;
mod play;
#[cfg(feature = "query")]
mod query;
mod stop;
pub mod storage;
mod values;
#[cfg(feature = "write")]
#[allow(missing_docs, clippy::missing_errors_doc, reason = "it is hidden, in `store`")]
mod write;

pub use answers::{Accuracy, Answer, Explanation, Judgement, Mistake, RankedMove, Replies};
pub use error::Error;
pub use format::{Counts, FileKind, Summary};
#[doc(hidden)]
pub use guess::promise;
pub use metric::Metric;
pub use play::{Level, Player, Puzzle};
#[cfg(feature = "query")]
pub use query::{Column, Found, Query};
pub use stop::Stop;
pub use values::{Entries, Tablebase};

/// A name for some bytes: their checksum, in 16 hexadecimal digits.
pub fn content_name(bytes: &[u8]) -> String {
    format!("{:016x}", format::checksum(bytes))
}

/// Table files as the solver handles them. Not part of the stable interface.
#[cfg(feature = "write")]
#[doc(hidden)]
pub mod store {
    pub use crate::format::{Content, FileName, Folder, TableFile, checksum, pack};
    pub use crate::write::{
        Blocks, Encoder, LockedFolder, TableImage, Tally, Unfinished, WholeFile, codes as code,
    };
}
