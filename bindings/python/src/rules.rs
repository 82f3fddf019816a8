use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::bad_input;

/// The rules of a game. The default is Nine Men's Morris as Gasser solved it.
///
/// `variant` is "nine", "lasker", "morabaraba" or "twelve". `stones` is a number, or White's and
/// Black's. `take_from_mill` is "when-forced", "always" or "never", and `double_mill` takes "one"
/// or "two". `draw_after` and `draw_after_three` limit the plies without a capture. `all_hands`
/// also covers every start with smaller hands.
#[pyclass(module = "morris", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Rules(pub morris_board::Rules);

/// A number, or two.
#[derive(FromPyObject)]
pub enum OneOrTwo<T> {
    #[pyo3(annotation = "int")]
    One(T),
    #[pyo3(annotation = "tuple[int, int]")]
    Two((T, T)),
}

impl<T: Copy> OneOrTwo<T> {
    pub fn both(self) -> (T, T) {
        match self {
            OneOrTwo::One(one) => (one, one),
            OneOrTwo::Two(two) => two,
        }
    }
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (*, variant = "nine", stones = None, flying = true, take_from_mill = "when-forced", double_mill = "one", draw_after = None, draw_after_three = None, all_hands = false))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        variant: &str,
        stones: Option<OneOrTwo<u8>>,
        flying: bool,
        take_from_mill: &str,
        double_mill: &str,
        draw_after: Option<u32>,
        draw_after_three: Option<u32>,
        all_hands: bool,
    ) -> PyResult<Rules> {
        let named = |name| move |error| bad_input(format!("{name}: {error}"));
        let mut rules = morris_board::Rules::new(variant.parse().map_err(named("variant"))?)
            .with_flying(flying)
            .with_take_from_mill(take_from_mill.parse().map_err(named("take_from_mill"))?)
            .with_double_mill(double_mill.parse().map_err(named("double_mill"))?);
        if let Some((white, black)) = stones.map(OneOrTwo::both) {
            rules = rules.with_hands(white, black).map_err(bad_input)?;
        }
        match (draw_after, draw_after_three) {
            (Some(plies), with_three) => {
                rules = rules.with_limit(plies, with_three).map_err(bad_input)?
            }
            (None, Some(_)) => return Err(bad_input("draw_after_three needs draw_after")),
            (None, None) => {}
        }
        Ok(Rules(if all_hands { rules.with_all_hands() } else { rules }))
    }

    /// The game being played.
    #[getter]
    fn variant(&self) -> String {
        self.0.variant().to_string()
    }

    /// The stones that each side starts with, or the larger of unequal hands.
    #[getter]
    fn stones(&self) -> u8 {
        self.0.stones()
    }

    /// The plies without a capture or a placement that draw the game.
    #[getter]
    fn draw_after(&self) -> Option<u8> {
        self.0.draw_after()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Rules: {}>", self.0)
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, pyo3::types::PyTuple>, Bound<'py, PyDict>)> {
        use morris_board::Side::{Black, White};
        let (rules, switches) = (self.0, PyDict::new(py));
        switches.set_item("variant", self.variant())?;
        switches.set_item("stones", (rules.hand(White), rules.hand(Black)))?;
        switches.set_item("flying", rules.flying())?;
        switches.set_item("take_from_mill", rules.take_from_mill().to_string())?;
        switches.set_item("double_mill", rules.double_mill().to_string())?;
        switches.set_item("draw_after", rules.draw_after())?;
        switches.set_item("draw_after_three", rules.draw_after_three())?;
        switches.set_item("all_hands", rules.has_all_hands())?;
        Ok((pyo3::types::PyTuple::empty(py), switches))
    }
}
