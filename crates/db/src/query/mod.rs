//! Finding the positions that have some properties: all of them, their number, or a sample.

mod arrays;
mod balance;
mod filter;
mod find;
mod sample;
mod wanted;

pub use arrays::Column;
pub use wanted::{Found, Query};
