//! The value of a position or of a move.

use morris_board::{Outcome, Plies};
use morris_db::words;
use pyo3::prelude::*;

use crate::errors::{bad_input, choice};

/// Who wins with perfect play, and how soon. Values compare from worst to best.
#[pyclass(module = "morris", frozen, eq, ord, hash)]
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value {
    pub own: morris_board::Value,
    /// False where a game has seen a position twice, and a repetition may draw for all that is known.
    #[pyo3(get)]
    pub proved: bool,
}

#[pymethods]
impl Value {
    #[new]
    #[pyo3(signature = (outcome, plies = None, to_capture = None, proved = true))]
    fn new(
        outcome: &str,
        plies: Option<u16>,
        to_capture: Option<u16>,
        proved: bool,
    ) -> PyResult<Value> {
        let outcomes = [("win", Outcome::Win), ("draw", Outcome::Draw), ("loss", Outcome::Loss)];
        let outcome = choice("outcome", outcome, &outcomes)?;
        let own = match (plies, to_capture) {
            (Some(plies), _) => morris_board::Value::after(Plies(plies)),
            (_, Some(plies)) => morris_board::Value::capturing(outcome, Plies(plies)),
            _ => outcome.into(),
        };
        if own.outcome() != outcome || own.to_capture() != to_capture.map(Plies) {
            return Err(bad_input(format!("no {outcome} has such plies")));
        }
        Ok(Value { own, proved })
    }

    /// "win", "draw" or "loss".
    #[getter]
    fn outcome(&self) -> String {
        self.own.outcome().to_string()
    }

    /// The distance to the end, unless the game is drawn or the tables lack distances.
    #[getter]
    fn plies(&self) -> Option<u16> {
        self.own.plies().map(|plies| plies.0)
    }

    /// Under a limit, the plies to the next capture, unless the game is drawn.
    #[getter(to_capture)]
    fn plies_to_capture(&self) -> Option<u16> {
        self.own.to_capture().map(|plies| plies.0)
    }

    fn __str__(&self) -> String {
        if self.proved {
            self.own.to_string()
        } else {
            format!("{} ({})", self.own, words::UNPROVED)
        }
    }

    fn __repr__(&self) -> String {
        format!("<Value: {}>", self.__str__())
    }

    fn __getnewargs__(&self) -> (String, Option<u16>, Option<u16>, bool) {
        (self.outcome(), self.plies(), self.plies_to_capture(), self.proved)
    }
}
