//! The geometry behind the perfect hash and the solver: rings, shapes, tiles and cells.
//! `docs/method.md` explains these words.
//!
//! This module is shared with the other crates of the workspace only. It is not part of the stable
//! interface.

mod layout;
mod pattern;
mod shape;
mod twist;

pub use layout::{Layout, Sheet, TileAt};
pub use pattern::Pattern;
pub use shape::{Family, Ring, Shape};
pub use twist::Twist;

/// A set of a tile's cells. Cell `8 * a + b` has the outer ring twisted by `a`, and the inner by `b`.
pub type Cells = u64;
