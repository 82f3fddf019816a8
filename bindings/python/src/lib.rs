//! The `morris` package for Python. It converts values and errors, and holds no game logic.
//!
//! The doc comments of this crate are Python's docstrings.

#![allow(clippy::missing_errors_doc, reason = "errors become Python's exceptions")]

mod arrays;
mod board;
mod errors;
mod game;
mod job;
mod rules;
mod solve;
mod tables;
mod value;

/// The compiled part of the `morris` package.
#[pyo3::pymodule]
mod _morris {
    #[pymodule_export]
    use super::{
        board::{Move, Position},
        errors::TableError,
        game::{Game, read_games},
        rules::Rules,
        solve::solve,
        tables::{Tables, open},
        value::Value,
    };
}
