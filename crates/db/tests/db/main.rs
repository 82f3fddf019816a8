//! The reader, on stored tables of every format. The tests are one program, which is built once.

mod common;
mod disk;
mod reading;
