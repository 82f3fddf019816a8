//! Reads the tables that `morris solve` builds: the value of any position, every move ranked,
//! perfect play, and the mistakes of a game.
//!
//! ```no_run
//! use morris_board::{Outcome, Position};
//! use morris_db::Tablebase;
//!
//! let tables = Tablebase::open("databases")?;
//! let position: Position = "@*******/********/OO@O**@* b".parse()?;
//! assert_eq!(tables.outcome(&position)?, Outcome::Loss);
//! for ranked in tables.answer(&position)?.moves {
//!     println!("{}: {}", ranked.turn, ranked.value);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod answer;
mod error;
mod player;
#[doc(hidden)]
pub mod store;
mod summary;
mod tablebase;

pub use analysis::{Judgement, Mistake};
pub use answer::{Answer, RankedMove};
pub use error::Error;
pub use player::Player;
pub use summary::{Counts, Metric, Summary};
pub use tablebase::Tablebase;
