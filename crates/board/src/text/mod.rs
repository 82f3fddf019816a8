//! The game as text: moves and positions in `notation`, and whole games in `record`.

mod notation;
mod options;
mod record;

pub use notation::{Dialect, Numbers, ParseMoveError, ParsePositionError};
pub use options::{OptionConflict, RuleOptions, Wanted};
pub use record::{Note, Record, RecordError, RecordFault, RecordReader};
