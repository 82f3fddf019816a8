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
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | The value of a position | [`Tablebase`] |
//! | Its moves, and a game's mistakes | `Answer`, `Judgement`, `Explanation`, and `words` to say them |
//! | An opponent | `Player`, `Level`, `Puzzle` |
//! | Positions with some properties, and their numbers | `Query`, `Term`, `Pattern` |
//! | Which tables there are, and their counts | [`Folder`], [`Summary`] |
//! | Tables that are not on a disk | [`storage`] |
//! | The files themselves | [`mod@format`] |
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `answers` | yes | Ranked moves, judged games, the player and puzzles |
//! | `fs` | yes | Reading from the file system |
//! | `query` | yes | Finding and sampling positions, on all cores |
//! | `zstd` | yes | A faster decoder, written in C |
//! | `parallel` | with `query` | The parallel loop that queries share with the solver |
//! | `write` | no | The format's encoders, for the solver |
//!
//! With none of them, the crate needs no C compiler and no file system, and reads values from any
//! [`storage::Storage`].

#[cfg(feature = "answers")]
mod answers;
mod error;
pub mod format;
mod metric;
#[cfg(feature = "parallel")]
pub mod parallel;
#[cfg(feature = "answers")]
mod play;
pub mod prefetch;
mod progress;
#[cfg(feature = "query")]
mod query;
mod stop;
pub mod storage;
mod values;
#[cfg(feature = "answers")]
pub mod words;

#[cfg(feature = "answers")]
pub use answers::{Accuracy, Answer, Explanation, Judgement, Mistake, RankedMove, Replies};
pub use error::Error;
pub use format::{Counts, Folder, Summary};
pub use metric::Metric;
#[cfg(feature = "answers")]
pub use play::{Level, Player, Puzzle};
pub use progress::{Progress, Watcher};
#[cfg(feature = "query")]
pub use query::{
    Array, Arrays, Condition, Found, Groups, ParseQueryError, Pattern, Query, Split, Term,
    ValuedMove, Weight,
};
pub use stop::Stop;
pub use values::{Entries, Tablebase};
