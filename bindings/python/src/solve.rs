use std::path::PathBuf;

use morris_db::Metric;
use morris_solver::{Solve, SolveOptions};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{bad_input, solving};
use crate::job;
use crate::rules::Rules;
use crate::tables::{Tables, open};

/// Solves a game into a folder, and opens it. Finished tables are skipped and damaged ones rebuilt.
///
/// `distance` also stores the plies to the end, and `reachable` the positions that legal play leads
/// to. `only_moving` and `up_to="6-5"` solve a part. `progress(table, share)` is called as each
/// table is started. The other keywords are those of `Rules`. Ctrl-C, or an exception from
/// `progress`, stops the solve and loses no finished table. It raises TableError at once if there
/// seems to be too little memory or disk, or the file system has no locks, unless `force` is set.
#[pyfunction]
#[pyo3(signature = (path, *, distance = false, reachable = false, only_moving = false, up_to = None, threads = None, progress = None, force = false, **switches))]
#[allow(clippy::too_many_arguments, reason = "they are keywords")]
pub fn solve(
    py: Python<'_>,
    path: PathBuf,
    distance: bool,
    reachable: bool,
    only_moving: bool,
    up_to: Option<&str>,
    threads: Option<usize>,
    progress: Option<Bound<'_, PyAny>>,
    force: bool,
    switches: Option<&Bound<'_, PyDict>>,
) -> PyResult<Tables> {
    let mut options =
        SolveOptions::new(py.get_type::<Rules>().call((), switches)?.extract::<Rules>()?.0);
    options.metric = if distance { Metric::Distance } else { Metric::Outcome };
    options.up_to = up_to.map(str::parse).transpose().map_err(bad_input)?;
    options.reachable = reachable;
    options.only_moving = only_moving;
    options.threads = threads;
    options.may_go_unlocked = force;
    if progress.as_ref().is_some_and(|progress| !progress.is_callable()) {
        return Err(PyTypeError::new_err(
            "progress must be a function of a table's name and the share that is done",
        ));
    }
    // `progress` may change the working folder.
    let path = std::path::absolute(path)?;
    job::run(
        py,
        &options.stop.clone(),
        |sender| {
            let solve = Solve::prepare(&path, options).map_err(solving)?;
            let needs = solve.needs();
            if !force && needs.tables + needs.reachable > 0 {
                needs.check(&path).map_err(solving)?;
            }
            // Nobody listens after an exception, which has already stopped the solve.
            solve.run(|step| sender.send(step).unwrap_or_default()).map_err(solving)
        },
        |step| {
            let arguments = (step.table.to_string(), step.done as f64 / step.total.max(1) as f64);
            progress.as_ref().map_or(Ok(()), |progress| progress.call1(arguments).map(drop))
        },
    )?;
    open(py, path, false)
}
