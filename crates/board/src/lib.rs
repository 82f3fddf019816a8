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

mod counter;
mod game;
mod hash;
mod lines;
mod material;
mod movegen;
mod moves;
mod notation;
mod options;
mod point;
mod position;
mod record;
mod referee;
mod rules;
mod stones;
mod symmetry;
#[doc(hidden)]
pub mod tiling;
mod value;

pub use counter::{CountedPosition, ToCapture};
pub use game::{Ending, Game};
pub use hash::PerfectHash;
pub use material::{Material, ParseMaterialError, Transition};
pub use moves::{Move, ParseMoveError};
pub use notation::ParsePositionError;
pub use options::{OptionConflict, RuleOptions};
pub use point::Point;
pub use position::{Position, Side};
pub use record::{Note, Record, RecordError, RecordFault, RecordReader};
pub use referee::IllegalMove;
pub use rules::{DoubleMill, Rules, RulesError, TakeFromMill, Variant};
pub use stones::Stones;
pub use symmetry::Symmetry;
pub use value::{Outcome, Plies, Value};
