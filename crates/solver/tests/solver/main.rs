//! The solver and its checks, on small games. The tests are one program, which is built once.

mod common;
mod counts;
mod faults;
mod limit;
mod oracle;
mod pack;
mod queries;
mod repetition;
mod solve;
mod terms;
