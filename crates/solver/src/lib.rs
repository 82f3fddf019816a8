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

mod check;
mod engine;
mod error;
mod gasser;
mod kernels;
mod moves;
mod pack;
mod pages;
mod parallel;
mod plan;
mod progress;
mod room;
mod solve;
mod tile;
mod vector;
mod writer;

pub use check::{
    Bounds, Coverage, Failure, Independent, Proof, Verification, VerifyOptions, plain,
};
pub use error::{Error, Resource};
#[doc(hidden)]
pub use kernels::Kernels;
pub use pack::{Pack, PackOptions};
pub use parallel::{Timings, most_threads};
pub use progress::Progress;
pub use room::{Needs, free_memory};
pub use solve::{Solve, SolveOptions};
pub use vector::{UnknownVectorPath, VectorPath};
