//! The libraries' errors as exceptions, with their own messages.

use std::fmt::Display;

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    morris,
    TableError,
    PyException,
    "A table is missing or damaged, or cannot be read or written."
);

pub fn bad_input(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn reading(error: morris_db::Error) -> PyErr {
    let message = format!("{error}; {}", error.remedy());
    if error.is_bad_position() { bad_input(message) } else { TableError::new_err(message) }
}

pub fn solving(error: morris_solver::Error) -> PyErr {
    match error {
        morris_solver::Error::Tables(error) => reading(error),
        _ if error.is_bad_request() => bad_input(error),
        _ => TableError::new_err(error.to_string()),
    }
}

pub fn reporting(error: morris_stats::Error) -> PyErr {
    match error {
        morris_stats::Error::Tables(error) => reading(error),
        _ if error.is_bad_request() => bad_input(error),
        _ => TableError::new_err(error.to_string()),
    }
}

/// The choice that a word names.
pub fn choice<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    if let Some(&(_, choice)) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        return Ok(choice);
    }
    let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
    Err(bad_input(format!("{what} is one of {}, not {word:?}", names.join(", "))))
}
