//! The geometry behind the [`PerfectHash`] and the solver. `docs/method.md` has the pictures.
//!
//! | Word | Meaning |
//! |---|---|
//! | [`Ring`] | The stones on one of the board's three squares, which has eight *places* |
//! | [`Twist`] | One of the eight ways to turn or mirror a ring |
//! | [`Shape`] | A ring, up to its twists |
//! | [`Family`] | The shapes with the same numbers of stones |
//! | Tile | The 8 × 8 positions, or *cells*, of three shapes: every twist of the outer and inner rings |
//! | [`Pattern`] | Which cells of a tile repeat a position |
//! | [`Sheet`] | The tiles of one middle shape and two families |
//! | [`Layout`] | The sheets of a table, in order |

mod hash;
mod layout;
mod pattern;
mod shape;
mod symmetry;
mod twist;

pub use hash::{PerfectHash, Positions};
pub use layout::{KeptCells, Layout, Sheet, TileAt};
pub use pattern::Pattern;
pub use shape::{Family, Ring, Shape};
pub use symmetry::Symmetry;
pub use twist::Twist;

/// A set of a tile's cells. Cell `8 * a + b` has the outer ring twisted by `a`, and the inner by `b`.
pub type Cells = u64;
