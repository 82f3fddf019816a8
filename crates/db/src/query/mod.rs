//! Asking about many positions at once: all that have some properties, their number by any
//! [terms](Term), or a sample.

mod arrays;
mod balance;
mod find;
mod found;
mod games;
mod group;
mod labels;
mod pattern;
mod rows;
mod sample;
mod scope;
mod term;
mod wanted;

pub use arrays::{Array, Arrays};
pub use found::{Found, ValuedMove};
pub use group::{Groups, Weight};
pub use pattern::Pattern;
pub use term::{Condition, ParseQueryError, Term};
pub use wanted::{Query, Split};
