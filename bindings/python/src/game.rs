use morris_board::{Dialect, Numbers, Record};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::board::{Move, Position};
use crate::errors::{bad_input, choice};
use crate::rules::Rules;

/// A game: a starting position, by default the standard game's, and the legal moves made since.
#[pyclass(module = "morris")]
pub struct Game(pub Record);

/// A game's PGN, its rules, and its tags without those that PGN adds.
type Pickled = (String, Rules, Vec<(String, String)>);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (start = None))]
    fn new(start: Option<PyRef<'_, Position>>) -> PyResult<Game> {
        let start = start.map_or_else(|| Position::new(None, None), |start| Ok(*start))?;
        Ok(Game(Record::new(morris_board::Game::new(start.rules, start.own))))
    }

    /// The position now.
    #[getter]
    fn position(&self) -> Position {
        Position::of(&self.0.game)
    }

    /// The moves so far.
    #[getter]
    fn moves(&self) -> Vec<Move> {
        self.0.game.turns_begun().map(|(_, turn)| Move(turn)).collect()
    }

    /// The PGN tags that it was read with.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.tags.clone().into_py_dict(py)
    }

    /// How the game has ended, such as "White wins", or None.
    #[getter]
    fn ending(&self) -> Option<String> {
        self.0.game.ending().map(|ending| ending.to_string())
    }

    /// Makes a move. Raises ValueError if it is illegal.
    fn push(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        self.0.game.play(Move::read(r#move)?).map_err(bad_input)
    }

    /// Takes back the last move, and returns it.
    fn pop(&mut self) -> PyResult<Move> {
        let turns = self.0.game.turns_begun().len();
        self.0.set_notes(turns.max(1), Vec::new());
        self.0.game.undo().map(Move).ok_or_else(|| PyIndexError::new_err("no move has been made"))
    }

    /// The game as PGN, with any tags, comments and variations that it was read with.
    fn pgn(&self) -> String {
        self.0.to_string()
    }

    fn _repr_svg_(&self) -> String {
        self.position()._repr_svg_()
    }

    fn __str__(&self) -> String {
        self.pgn()
    }

    fn __getstate__(&self) -> Pickled {
        (self.pgn(), Rules(self.0.game.rules()), self.0.tags.clone())
    }

    fn __setstate__(&mut self, py: Python<'_>, state: Pickled) -> PyResult<()> {
        let (pgn, rules, tags) = state;
        let game = read_games(py, &pgn, Some(rules), 1, true)?.pop();
        *self = game.ok_or_else(|| bad_input("the pickle has no game"))?;
        self.0.tags = tags;
        Ok(())
    }
}

/// The games of a text: PGN or lists of moves. Raises ValueError, with its line, for any fault.
///
/// `numbers_from` and `any_variant` are the options of `morris analyze`.
#[pyfunction]
#[pyo3(signature = (text, rules = None, *, numbers_from = 1, any_variant = false))]
pub fn read_games(
    py: Python<'_>,
    text: &str,
    rules: Option<Rules>,
    numbers_from: u8,
    any_variant: bool,
) -> PyResult<Vec<Game>> {
    let mut dialect = Dialect::from(rules.unwrap_or_default().0);
    let numbers = [("0", Numbers::FROM_ZERO), ("1", Numbers::FROM_ONE)];
    dialect.numbers = choice("numbers_from", &numbers_from.to_string(), &numbers)?;
    dialect.any_variant = any_variant;
    let records = py.detach(|| Record::read_all(text, dialect));
    if let Some(fault) = records.iter().flat_map(Record::faults).next() {
        return Err(bad_input(fault));
    }
    Ok(records.into_iter().map(Game).collect())
}
