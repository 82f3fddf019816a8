//! The reader, on stored tables of every format. The tests are one program, which is built once.

#[cfg(feature = "answers")]
mod answers;
mod common;
mod disk;
mod in_order;
mod reading;
