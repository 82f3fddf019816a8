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
//!
//! Without optimisation, a solve of the whole game takes hours. A crate that depends on this one
//! should have these two lines in its `Cargo.toml`, unless it is always built with `--release`:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 3
//! ```
//!
//! | For | Use |
//! |---|---|
//! | Solving | [`Solve`], with [`SolveOptions`] |
//! | One small file with every value | [`Pack`], with [`PackOptions`] |
//! | What either will take, and how far it is | [`Needs`], [`Progress`] |
//! | Checking a folder or a pack | [`Verification`], with [`VerifyOptions`] |
//! | The opening by Gasser's search | [`Proof`], [`Bounds`] |
//! | A classic solver, short enough to be seen to be right | [`plain`] |
//! | Writing files safely | [`files`] |
//! | Timing the engine | [`Timings`], [`Kernels`], [`VectorPath`] |

mod check;
mod engine;
mod error;
pub mod files;
mod gasser;
mod kernels;
mod memo;
mod memory;
mod moves;
mod pack;
mod parallel;
mod plan;
mod room;
mod solve;
mod tile;
mod vector;

pub use check::{
    Bounds, Coverage, Failure, Independent, Proof, Verification, VerifyOptions, plain,
};
pub use error::{Error, Resource};
pub use kernels::Kernels;
pub use morris_db::Progress;
pub use pack::{Pack, PackOptions};
pub use parallel::{Timings, most_threads};
pub use room::{Needs, free_disk, free_memory, spare_address_space};
pub use solve::{Solve, SolveOptions};
pub use vector::{UnknownVectorPath, VectorPath};
