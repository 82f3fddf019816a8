//! The game of Nine Men's Morris and its relatives: rules, positions, moves, notation, symmetry
//! and a minimal perfect hash.
//!
//! ```
//! use morris_board::{Position, Rules, Side};
//!
//! let rules = Rules::default();
//! let mut position = Position::start(rules);
//! for text in ["a7", "b6", "d7", "d6", "g7xb6"] {
//!     position = position.play(rules, text.parse()?)?;
//! }
//! assert_eq!(position.turn(), Side::Black);
//! assert_eq!(position.stones(Side::Black).len(), 1);
//! assert_eq!(position.moves(rules).len(), 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | The rules | [`Rules`], made from a [`Variant`] or from [`Switches`] |
//! | A position and its moves | [`Position`], [`Move`], [`Stones`], [`Point`], [`Side`] |
//! | A game with its history | [`Game`], and `Record` for one as text |
//! | What perfect play gives | [`Outcome`], [`Value`], [`Plies`] |
//! | Numbering positions | [`Material`], [`Symmetry`], [`PerfectHash`], and [`tiling`] behind them |
//! | Ordering a search | [`guess`] |
//!
//! # Features
//!
//! Both are on by default. `records` reads and writes whole games, and `serde` serialises
//! positions, moves and values.

mod game;
pub mod guess;
mod text;
pub mod tiling;

pub use game::*;
pub use text::*;
pub use tiling::{PerfectHash, Symmetry};
