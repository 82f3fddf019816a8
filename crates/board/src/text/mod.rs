//! The game as text: moves and positions in `notation`, and whole games in `record`.

mod notation;
#[cfg(feature = "records")]
mod options;
#[cfg(feature = "records")]
#[expect(
    clippy::from_iter_instead_of_collect,
    clippy::match_bool,
    clippy::needless_for_each,
    reason = "the reader of games has a terser style than the rest"
)]
mod record;
mod rules;
#[cfg(feature = "serde")]
mod serialize;

pub use notation::{Dialect, Numbers, ParseMoveError, ParsePositionError};
#[cfg(feature = "records")]
pub use options::{OptionConflict, RuleOptions, Wanted};
#[cfg(feature = "records")]
pub use record::{Note, Record, RecordError, RecordFault, RecordReader};
