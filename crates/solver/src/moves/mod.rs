//! Moves between tiles. One move, made in all 64 cells at once, is a [`Link`]: another tile, a
//! shuffle of its cells, and the cells in which the move exists.
//!
//! A table is stored as its mover sees it, so every move also changes sides. That change is made
//! once per tile, and not once per move: links start from the tile's [`View`], which is the same
//! position with the colours already exchanged. A ring that a move leaves alone then stays exactly
//! as it is, and one [`Edge`] describes the move for a whole row or column of tiles.
//!
//! Nothing here uses the ordinary move generator, so each checks the other.

mod crossings;
mod edges;
mod links;
mod route;
mod steps;

pub use edges::{Edge, Line};
pub use links::{Link, Links};
pub use route::{Mills, Motion, Route};
