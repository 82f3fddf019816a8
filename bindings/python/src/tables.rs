use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use morris_board::Ending;
use morris_db::storage::Mapped;
use morris_db::{Answer, Arrays, Query, RankedMove, Stop, Tablebase};
use morris_stats::{Breakdown, Count, Listing, Phase, Report};
use numpy::PyArray1;
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};
use pythonize::pythonize;

use crate::board::{Move, Position};
use crate::errors::{bad_input, choice, reading, reporting};
use crate::game::{Game, read_games};
use crate::rules::Rules;
use crate::value::Value;
use crate::{arrays, job};

const COUNTS: [(&str, Count); 4] = [
    ("classes", Count::Classes),
    ("raw", Count::Raw),
    ("gasser", Count::Gasser),
    ("reachable", Count::Reachable),
];

/// The solved tables of one game, from `morris.open` or `morris.solve`. Threads may share them,
/// and they are pickled as their path.
///
/// The filters of `count`, `find` and `sample` are `table="7-6"`, `phase`, `outcome`, `plies` (a
/// number, or the lowest and the highest), `blocked`, `zugzwang`, `only_move`, `reachable`,
/// `where="mills>=1"` (or a list of such), `pattern="mover b4 d6 empty g7"` and `split="train"`.
#[pyclass(module = "morris", frozen)]
pub struct Tables {
    /// Absolute, so that another process can open it again.
    path: PathBuf,
    is_mapped: bool,
    open: Mutex<Option<Arc<Tablebase>>>,
}

/// Opens a folder of solved tables, or a pack. Raises TableError if there are none.
///
/// With `mapped`, the files are mapped into memory. That is several times as fast for `outcomes`,
/// and processes share the memory. But a file that is cut or changed while it is mapped can end
/// the process, or give a wrong value.
#[pyfunction]
#[pyo3(signature = (path, mapped = false))]
pub fn open(py: Python<'_>, path: PathBuf, mapped: bool) -> PyResult<Tables> {
    let open = || {
        if mapped { Tablebase::from_storage(Mapped::new(&path)) } else { Tablebase::open(&path) }
    };
    let open = Mutex::new(Some(Arc::new(py.detach(open).map_err(reading)?)));
    Ok(Tables { path: std::path::absolute(path)?, is_mapped: mapped, open })
}

impl Tables {
    fn get(&self) -> PyResult<Arc<Tablebase>> {
        let tables = self.open.lock().unwrap_or_else(PoisonError::into_inner).clone();
        tables.ok_or_else(|| bad_input("the tables are closed"))
    }

    /// Asks about the end of a `Game`, or about a `Position` or its text, without the GIL.
    fn ask<T: Send>(
        &self,
        position: &Bound<'_, PyAny>,
        ask: fn(&Tablebase, &morris_board::Game) -> Result<T, morris_db::Error>,
    ) -> PyResult<T> {
        let tables = self.get()?;
        let ours = tables.rules();
        let game = if let Ok(game) = position.cast::<Game>() {
            game.try_borrow()?.0.game.clone()
        } else if let Ok(start) = position.cast::<Position>() {
            morris_board::Game::new(start.get().rules, start.get().own)
        } else {
            morris_board::Game::new(ours, self.position(Some(position.extract()?))?.own)
        };
        let theirs = game.rules();
        // The stones that a game started with change no position's value.
        if theirs.with_stones(3) != ours.with_stones(3) {
            return Err(bad_input(format!(
                "the position is of {theirs}, but the tables are for {ours}; make it with `tables.position`"
            )));
        }
        position.py().detach(|| ask(&tables, &game)).map_err(reading)
    }

    /// The tables and a query on them, with a warning if it must pass some over.
    fn query(
        &self,
        py: Python<'_>,
        filters: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<(Arc<Tablebase>, Query)> {
        let tables = self.get()?;
        let query = arrays::query(filters, tables.rules())?;
        let missing: Vec<String> = query.missing(&tables).iter().map(ToString::to_string).collect();
        if !missing.is_empty() && query.tables.is_empty() {
            let message = format!(
                "{} tables are missing, and are left out: {}",
                missing.len(),
                missing.join(" ")
            );
            let message = std::ffi::CString::new(message)?;
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)?;
        }
        Ok((tables, query))
    }

    /// The matches of a query, or with a seed a sample of them, as arrays.
    fn arrays<'py>(
        py: Python<'py>,
        tables: &Tablebase,
        query: &Query,
        limit: Option<u64>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let gathered = job::quietly(py, &query.stop, || {
            arrays::gather(Arrays::new(query, tables.rules()), limit, |visit| {
                match limit.zip(seed) {
                    Some((count, seed)) => tables.sample(query, count, seed, visit),
                    None => tables.find(query, visit),
                }
            })
        })?;
        arrays::into_numpy(py, gathered)
    }
}

#[pymethods]
impl Tables {
    #[new]
    #[pyo3(signature = (path, mapped = false))]
    fn new(py: Python<'_>, path: PathBuf, mapped: bool) -> PyResult<Tables> {
        open(py, path, mapped)
    }

    fn __getnewargs__(&self) -> PyResult<(PathBuf, bool)> {
        self.get()?;
        Ok((self.path.clone(), self.is_mapped))
    }

    /// The rules that the tables were built for.
    #[getter]
    fn rules(&self) -> PyResult<Rules> {
        Ok(Rules(self.get()?.rules()))
    }

    /// A position under these rules: the empty board, or one from its text.
    #[pyo3(signature = (text = None))]
    fn position(&self, text: Option<&str>) -> PyResult<Position> {
        Position::new(text, Some(self.rules()?))
    }

    /// The value of a position, or of its text, for the side to move. Given a `Game`, this and the
    /// next two methods answer for its last position, and heed its repetitions.
    fn value(&self, position: &Bound<'_, PyAny>) -> PyResult<Value> {
        self.ask(position, |tables, game| {
            if game.spent().next().is_none() && game.ending() != Some(Ending::Repetition) {
                return Ok(Value { own: tables.value(&game.position())?, proved: true });
            }
            let answer = Answer::in_game(tables, game)?;
            Ok(Value { own: answer.value, proved: answer.proved })
        })
    }

    /// Each legal move, best first, with its value for the side that makes it.
    fn moves<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        let entry = |ranked: RankedMove| {
            (Move(ranked.turn), Value { own: ranked.value, proved: ranked.proved })
        };
        let moves = self.ask(position, Answer::in_game)?.moves;
        moves.into_iter().map(entry).into_py_dict(position.py())
    }

    /// Best play to the end of the game. Empty for a draw, and for tables of outcomes alone.
    fn best_line(&self, position: &Bound<'_, PyAny>) -> PyResult<Vec<Move>> {
        Ok(self.ask(position, Tablebase::best_line)?.into_iter().map(Move).collect())
    }

    /// A row for each move of a game, or of the text of one: its value, the best moves and theirs,
    /// and any mistake.
    fn analyze<'py>(&self, game: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = game.py();
        let tables = self.get()?;
        let game = match game.cast::<Game>() {
            Ok(game) => game.try_borrow()?.0.game.clone(),
            Err(_) => match &read_games(py, game.extract()?, Some(self.rules()?), 1, false)?[..] {
                [game] => game.0.game.clone(),
                games => {
                    return Err(bad_input(format!(
                        "the text has {} games, not one; `read_games` gives each",
                        games.len()
                    )));
                }
            },
        };
        let judged =
            py.detach(|| tables.judge(&game).collect::<Result<Vec<_>, _>>()).map_err(reading)?;
        Ok(pythonize(py, &judged)?)
    }

    /// A row for each solved table, with the columns of `morris report --format csv`.
    #[pyo3(signature = (phase = "moving", count = "classes"))]
    fn report<'py>(
        &self,
        py: Python<'py>,
        phase: &str,
        count: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let phase = choice(
            "phase",
            phase,
            &[("moving", Phase::Moving), ("placing", Phase::Placing), ("all", Phase::All)],
        )?;
        let report = Report::new(&*self.get()?, phase, choice("count", count, &COUNTS)?)
            .map_err(reporting)?;
        Ok(pythonize(py, &report.fields())?)
    }

    /// The outcome of many positions for the side to move: 1 win, 0 draw, -1 loss.
    ///
    /// `positions` is any mapping with the integer arrays `mover`, `opponent`, `mover_hand` and
    /// `opponent_hand`, such as a query's result or a loaded npz. Under a limit it may have `counter`.
    fn outcomes<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = positions.py();
        let tables = self.get()?;
        let stop = Stop::default();
        let positions = arrays::read(positions)?;
        let outcomes =
            job::quietly(py, &stop, || tables.outcomes(&positions, &stop).map_err(reading))?;
        let signs = outcomes.iter().map(|outcome| outcome.sign());
        Ok(PyArray1::from_iter(py, signs).into_any())
    }

    /// The number of symmetry classes that pass the filters. Raises TableError if that needs a
    /// table that is missing.
    #[pyo3(signature = (**filters))]
    fn count(&self, py: Python<'_>, filters: Option<&Bound<'_, PyDict>>) -> PyResult<u64> {
        let tables = self.get()?;
        let query = arrays::query(filters, tables.rules())?;
        job::quietly(py, &query.stop, || tables.count(&query).map_err(reading))
    }

    /// A position of each class that passes the filters, in the order of the tables, as arrays.
    #[pyo3(signature = (limit = None, *, best_moves = false, all_moves = false, **filters))]
    fn find<'py>(
        &self,
        py: Python<'py>,
        limit: Option<u64>,
        best_moves: bool,
        all_moves: bool,
        filters: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (tables, mut query) = self.query(py, filters)?;
        query.best_moves = best_moves;
        query.all_moves = all_moves;
        Tables::arrays(py, &tables, &query, limit, None)
    }

    /// `n` random positions that pass the filters, as arrays. They are empty if none does.
    ///
    /// With `from_games` they come from games, in which a move is any legal one with the chance
    /// `error_rate`, and otherwise keeps the outcome.
    #[pyo3(signature = (n, *, seed = 0, best_moves = false, all_moves = false, from_games = false, error_rate = Query::USUAL_ERROR_RATE, **filters))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords")]
    fn sample<'py>(
        &self,
        py: Python<'py>,
        n: u64,
        seed: u64,
        best_moves: bool,
        all_moves: bool,
        from_games: bool,
        error_rate: f64,
        filters: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        if !(0.0..=1.0).contains(&error_rate) {
            return Err(bad_input(format!("error_rate is from 0 to 1, not {error_rate}")));
        }
        let (tables, mut query) = self.query(py, filters)?;
        query.best_moves = best_moves;
        query.all_moves = all_moves;
        query.from_games = from_games.then_some(error_rate);
        Tables::arrays(py, &tables, &query, Some(n), Some(seed))
    }

    /// Your own positions, given as to `outcomes`, with the arrays that `sample` has with `all_moves`.
    fn label<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        /// So many are held with their moves at a time.
        const BATCH: usize = 1 << 20;
        let py = positions.py();
        let tables = self.get()?;
        let positions = arrays::read(positions)?;
        let mut query = Query::default();
        query.all_moves = true;
        let labelled = job::quietly(py, &query.stop, || {
            let mut labelled = Arrays::new(&query, tables.rules());
            for batch in positions.chunks(BATCH) {
                for found in query.label(&tables, batch).map_err(reading)? {
                    labelled.push(&found);
                }
            }
            Ok(labelled)
        })?;
        arrays::into_numpy(py, labelled)
    }

    /// A row for each number of the terms `by`, such as "mills" or ("mills", "opponent-slides"), with
    /// the columns of `morris report --by`. It covers the positions that pass the filters.
    #[pyo3(signature = (by, *, count = "classes", **filters))]
    fn breakdown<'py>(
        &self,
        by: &Bound<'py, PyAny>,
        count: &str,
        filters: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = by.py();
        let tables = self.get()?;
        let query = arrays::query(filters, tables.rules())?;
        let by = arrays::terms(by)?;
        let count = choice("count", count, &COUNTS)?;
        let breakdown = job::quietly(py, &query.stop, || {
            Breakdown::new(&tables, &query, &by, count).map_err(reporting)
        })?;
        Ok(pythonize(py, &breakdown.listing.records())?)
    }

    /// A row for each position after up to so many plies, with the columns of `morris report --openings`.
    fn openings<'py>(&self, py: Python<'py>, plies: usize) -> PyResult<Bound<'py, PyAny>> {
        let tables = self.get()?;
        let listing = py.detach(|| Listing::of_openings(&tables, plies)).map_err(reporting)?;
        Ok(pythonize(py, &listing.records())?)
    }

    /// Frees the files and the cache. Asking anything after this raises ValueError.
    fn close(&self) {
        self.open.lock().unwrap_or_else(PoisonError::into_inner).take();
    }

    fn __enter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyTuple>) {
        self.close();
    }

    fn __repr__(&self) -> String {
        self.get().map_or("<Tables: closed>".into(), |tables| {
            format!("<Tables: {} in {}>", tables.rules(), tables.folder().path().display())
        })
    }
}
