//! Second opinions on the tile solver: the proof of the opening, verification, and the plain solver.

pub mod plain;
mod prove;
mod search;
mod transpositions;
mod verify;

pub use prove::Proof;
pub use verify::{Coverage, Failure, Verification, VerifyOptions};
