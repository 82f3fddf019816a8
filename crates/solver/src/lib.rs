//! Builds the tables of Nine Men's Morris, and checks them.
//!
//! ```
//! use morris_board::{Outcome, Position, Rules};
//! use morris_db::Tablebase;
//! use morris_solver::{Solve, SolveOptions};
//!
//! let folder = tempfile::tempdir()?;
//! let rules = Rules::default().with_stones(4)?;
//! Solve::prepare(folder.path(), SolveOptions::new(rules))?.run(|_progress| ())?;
//!
//! let tables = Tablebase::open(&folder)?;
//! assert_eq!(tables.outcome(&Position::start(rules))?, Outcome::Draw);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod engine;
mod error;
mod gasser;
mod hint;
mod kernels;
mod moves;
mod pack;
mod pages;
mod parallel;
pub mod plain;
mod plan;
mod progress;
mod prove;
mod search;
mod solve;
mod tile;
mod transpositions;
mod vector;
mod verify;
mod writer;

pub use error::Error;
#[doc(hidden)]
pub use kernels::Kernels;
pub use pack::{Pack, PackOptions};
pub use parallel::{Timings, most_threads};
pub use progress::Progress;
pub use prove::Proof;
pub use solve::{Needs, Solve, SolveOptions};
pub use vector::{UnknownVectorPath, VectorPath};
pub use verify::{Coverage, Failure, Verification, VerifyOptions};
