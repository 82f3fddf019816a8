//! Moves and positions.

use morris_board::{Game, Side};
use pyo3::prelude::*;

use crate::arrays;
use crate::errors::{bad_input, choice};
use crate::rules::Rules;

/// A turn, such as `Move("d6")`, `Move("d6-d5")` or `Move("g7xb6")`.
#[pyclass(module = "morris", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(pub morris_board::Move);

impl Move {
    /// A `Move`, or its text.
    pub fn read(turn: &Bound<'_, PyAny>) -> PyResult<morris_board::Move> {
        turn.cast::<Move>()
            .map_or_else(|_| Ok(Move::new(turn.extract()?)?.0), |turn| Ok(turn.get().0))
    }
}

#[pymethods]
impl Move {
    #[new]
    fn new(text: &str) -> PyResult<Move> {
        text.parse().map(Move).map_err(bad_input)
    }

    /// The point that the stone leaves, unless it comes from the hand.
    #[getter(from_point)]
    fn origin(&self) -> Option<String> {
        self.0.from().map(|point| point.to_string())
    }

    /// The point that the stone lands on, unless the move is a capture alone.
    #[getter(to_point)]
    fn target(&self) -> Option<String> {
        self.0.to().map(|point| point.to_string())
    }

    /// The points of the stones taken.
    #[getter]
    fn takes(&self) -> Vec<String> {
        self.0.takes().map(|point| point.to_string()).collect()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Move('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

/// A position under some rules: the empty board, or one from Sanmill FEN, MFEN, Malom's text or
/// lists of points. It never changes, and in a notebook it draws itself.
#[pyclass(module = "morris", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub own: morris_board::Position,
    pub rules: morris_board::Rules,
}

fn side(name: &str) -> PyResult<Side> {
    choice("a side", name, &[("white", Side::White), ("black", Side::Black)])
}

impl Position {
    pub fn of(game: &Game) -> Position {
        Position { own: game.position(), rules: game.rules() }
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = None, rules = None))]
    pub fn new(text: Option<&str>, rules: Option<Rules>) -> PyResult<Position> {
        let rules = rules.unwrap_or_default().0;
        let start = Ok(morris_board::Position::start(rules));
        let own = text.map_or(start, |text| morris_board::Position::parse(text, rules));
        Ok(Position { own: own.map_err(bad_input)?, rules })
    }

    /// One position of the arrays that a query gives. White is to move, unless the hands show
    /// that Black is.
    #[staticmethod]
    #[pyo3(signature = (arrays, row, rules = None))]
    fn from_row(arrays: &Bound<'_, PyAny>, row: isize, rules: Option<Rules>) -> PyResult<Position> {
        let rules = rules.unwrap_or_default().0;
        let mut own = arrays::read_row(arrays, row)?;
        let material = own.material();
        let lead = i16::from(rules.hand(Side::White)) - i16::from(rules.hand(Side::Black));
        if i16::from(material.opponent_hand) - i16::from(material.mover_hand) == lead - 1 {
            own = own.with_mover(Side::Black);
        }
        Ok(Position { own, rules })
    }

    /// The position as Sanmill FEN.
    #[getter]
    fn fen(&self) -> String {
        self.own.to_string()
    }

    /// The side to move: "white" or "black".
    #[getter]
    fn turn(&self) -> String {
        self.own.turn().to_string().to_lowercase()
    }

    /// Under a limit, the plies since the last capture or placement.
    #[getter]
    fn counter(&self) -> u16 {
        self.own.counter()
    }

    /// The rules that its moves follow.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(self.rules)
    }

    /// The points of a side's stones.
    fn stones(&self, side: &str) -> PyResult<Vec<String>> {
        Ok(self.own.stones(self::side(side)?).iter().map(|point| point.to_string()).collect())
    }

    /// How many stones a side has yet to place.
    fn hand(&self, side: &str) -> PyResult<u8> {
        Ok(self.own.hand(self::side(side)?))
    }

    /// Every legal turn, with its captures. A finished game has none.
    fn moves(&self) -> Vec<Move> {
        self.own.moves(self.rules).into_iter().map(Move).collect()
    }

    /// The position after a move. Raises ValueError if it is illegal.
    fn play(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Position> {
        Ok(Position {
            own: self.own.play(self.rules, Move::read(r#move)?).map_err(bad_input)?,
            ..*self
        })
    }

    /// The one position that stands for all 16 symmetric images of this one.
    fn canonical(&self) -> Position {
        Position { own: self.own.canonical(), ..*self }
    }

    pub fn _repr_svg_(&self) -> String {
        morris_stats::diagram_svg(&self.own, self.rules, None)
    }

    fn __str__(&self) -> String {
        self.fen()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.own)
    }

    fn __getnewargs__(&self) -> (String, Rules) {
        (self.fen(), self.rules())
    }
}
