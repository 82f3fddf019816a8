//! Moves and positions as text.

mod dialect;
mod draft;
mod find;
mod lists;
mod moves;
mod position;
mod programs;

pub use dialect::{Dialect, Numbers};
pub use draft::ParsePositionError;
pub use moves::ParseMoveError;
#[cfg(feature = "records")]
pub use {
    find::{find_position, names_a_point},
    moves::plain,
};
