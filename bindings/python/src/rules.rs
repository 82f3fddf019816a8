use morris_board::Variant;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::bad_input;

/// The rules of a game. The default is Nine Men's Morris as Gasser solved it.
///
/// `variant` is "nine", "lasker", "morabaraba", "twelve", "six" or "five", and the other keywords
/// change it. They are the switches of `morris solve`. `stones` is a number, or White's and Black's.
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
    #[pyo3(signature = (
        *, variant = "nine", rings = None, diagonals = None, stones = None, all_hands = false,
        move_while_placing = None, flying = None, fly_at = None, fly_with_empty_hand = false,
        take_from_mill = "when-forced", double_mill = "one", blocked = "loses", full_board = None,
        draw_after = None, draw_after_three = None,
    ))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        variant: &str,
        rings: Option<u8>,
        diagonals: Option<bool>,
        stones: Option<OneOrTwo<u8>>,
        all_hands: bool,
        move_while_placing: Option<bool>,
        flying: Option<bool>,
        fly_at: Option<u8>,
        fly_with_empty_hand: bool,
        take_from_mill: &str,
        double_mill: &str,
        blocked: &str,
        full_board: Option<&str>,
        draw_after: Option<u32>,
        draw_after_three: Option<u32>,
    ) -> PyResult<Rules> {
        let named = |name| move |error| bad_input(format!("{name}: {error}"));
        let mut own = variant.parse::<Variant>().map_err(named("variant"))?.switches();
        own.rings = rings.unwrap_or(own.rings);
        own.diagonals = diagonals.unwrap_or(own.diagonals);
        own.hands = stones.map_or(own.hands, |stones| stones.both().into());
        own.move_while_placing = move_while_placing.unwrap_or(own.move_while_placing);
        own.flying = flying.unwrap_or(own.flying || fly_at.is_some());
        own.fly_at = fly_at.unwrap_or(own.fly_at);
        own.all_hands = all_hands;
        own.fly_with_empty_hand = fly_with_empty_hand;
        own.take_from_mill = take_from_mill.parse().map_err(named("take_from_mill"))?;
        own.double_mill = double_mill.parse().map_err(named("double_mill"))?;
        own.blocked = blocked.parse().map_err(named("blocked"))?;
        own.full_board =
            full_board.map_or(Ok(own.full_board), str::parse).map_err(named("full_board"))?;
        let rules = morris_board::Rules::try_from(own).map_err(bad_input)?;
        match (draw_after, draw_after_three) {
            (Some(plies), with_three) => {
                rules.with_limit(plies, with_three).map(Rules).map_err(bad_input)
            }
            (None, Some(_)) => Err(bad_input("draw_after_three needs draw_after")),
            (None, None) => Ok(Rules(rules)),
        }
    }

    /// The named game that is nearest to these rules.
    #[getter]
    fn variant(&self) -> String {
        self.0.switches().nearest().to_string()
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
        let own = self.0.switches();
        let switches = PyDict::new(py);
        switches.set_item("rings", own.rings)?;
        switches.set_item("diagonals", own.diagonals)?;
        switches.set_item("stones", <(u8, u8)>::from(own.hands))?;
        switches.set_item("all_hands", own.all_hands)?;
        switches.set_item("move_while_placing", own.move_while_placing)?;
        switches.set_item("flying", own.flying)?;
        switches.set_item("fly_at", own.fly_at)?;
        switches.set_item("fly_with_empty_hand", own.fly_with_empty_hand)?;
        switches.set_item("take_from_mill", own.take_from_mill.to_string())?;
        switches.set_item("double_mill", own.double_mill.to_string())?;
        switches.set_item("blocked", own.blocked.to_string())?;
        switches.set_item("full_board", own.full_board.to_string())?;
        switches.set_item("draw_after", own.draw_after)?;
        switches.set_item("draw_after_three", own.draw_after_three)?;
        Ok((pyo3::types::PyTuple::empty(py), switches))
    }
}
