//! The geometry behind the perfect hash and the solver: rings, shapes, tiles and cells.
//! `docs/method.md` explains these words.
//!
//! Only the hash and the symmetries are for users. The rest is shared within the workspace.

mod hash;
mod layout;
mod pattern;
mod shape;
mod symmetry;
mod twist;

pub use hash::{PerfectHash, Positions};
pub use layout::{Layout, Sheet, TileAt};
pub use pattern::Pattern;
pub use shape::{Family, Ring, Shape};
pub use symmetry::Symmetry;
pub use twist::Twist;

/// A set of a tile's cells. Cell `8 * a + b` has the outer ring twisted by `a`, and the inner by `b`.
pub type Cells = u64;
