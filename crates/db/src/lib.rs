//! Reads the tables that `morris solve` builds.

mod error;
#[doc(hidden)]
pub mod store;
mod summary;
mod tablebase;

pub use error::Error;
pub use summary::{Counts, Metric, Summary};
pub use tablebase::Tablebase;
