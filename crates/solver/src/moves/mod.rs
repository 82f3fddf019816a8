//! Moves between tiles. One move, made in all 64 cells at once, is a [`Link`]: another tile, a
//! shuffle of its cells, and the cells in which the move exists.
//!
//! A link is the sum of three [`Step`]s, one on each ring, and a ring's steps depend on its shape
//! alone. So they are listed once, and the moves of any tile, row or sheet are products of lists.
//!
//! A table is stored as its mover sees it, so every move also changes sides. That change is made
//! once per tile, and not once per move: links start from the tile's [`View`], which is the same
//! position with the colours already exchanged. A ring that a move leaves alone then stays exactly
//! as it is, and a whole row or column of tiles makes the move together.
//!
//! | Module | Holds |
//! |---|---|
//! | `route` | Which moves are meant |
//! | `kinds`, `steps` | How they spread over the rings, and what they do to each |
//! | `crossings`, `masks`, `shield` | The cells in which they exist |
//! | `view`, `link`, `links` | Where they lead |
//! | `batch` | The links of scattered tiles, listed |
//!
//! Nothing here uses the ordinary move generator, so each checks the other.

mod batch;
mod crossings;
mod kinds;
mod link;
mod links;
mod masks;
mod route;
mod shield;
mod steps;
mod view;

pub use batch::Batch;
pub use link::{BATCH, Link};
pub use links::{Axis, Links, StackMoves, Target};
pub use route::{INNER, MIDDLE, Mills, Motion, OUTER, Route};
