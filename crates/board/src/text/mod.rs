//! The game as text: moves and positions in `notation`, and whole games in `record`.

mod notation;
#[cfg(feature = "records")]
mod options;
#[cfg(feature = "records")]
mod record;
mod rules;
#[cfg(feature = "serde")]
mod serialize;

pub use notation::{Dialect, Numbers, ParseMoveError, ParsePositionError};
#[cfg(feature = "records")]
pub use options::{OptionConflict, RuleOptions, Wanted};
#[cfg(feature = "records")]
pub use record::{LineKind, Note, Record, RecordError, RecordFault, RecordReader, Variation};
