//! Moves and positions as text.

mod dialect;
mod draft;
mod find;
pub mod lexer;
mod lists;
mod moves;
mod position;
mod programs;

pub use dialect::{Dialect, Numbers};
pub use draft::ParsePositionError;
pub use find::find_position;
pub use moves::{ParseMoveError, plain};
