//! The rules, the notations and the hash. The tests are one program, which is built once.

mod damage;
mod format;
mod grammar;
mod hash;
mod notation;
mod records;
mod rules;
