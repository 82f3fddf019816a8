//! Second opinions on the tile solver: the proof of the opening, verification, the independent
//! check, and the plain solver.

mod failure;
mod independent;
pub mod plain;
mod prove;
mod search;
mod transpositions;
mod verify;

pub use failure::Failure;
pub use independent::Independent;
pub use prove::{Bounds, Proof};
pub use verify::{Coverage, Verification, VerifyOptions};
