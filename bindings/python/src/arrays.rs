//! NumPy's arrays, in and out, and the keywords of a query.

use std::ops::ControlFlow;

use morris_board::{Outcome, Position, Rules, Side, Stones};
use morris_db::{Arrays, Found, Pattern, Query, Split, Term};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{bad_input, choice, reading};
use crate::rules::OneOrTwo;

/// The most positions that a query returns. They take 3 GB, and more could end the process.
pub const MOST_ROWS: u64 = 100_000_000;

const NAMES: [&str; 5] = ["mover", "opponent", "mover_hand", "opponent_hand", "counter"];

/// The arrays of a mapping, by [`NAMES`]. Only the last may be absent.
fn inputs<'py>(mapping: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let numpy = mapping.py().import("numpy")?;
    let names = &NAMES[..4 + usize::from(mapping.contains(NAMES[4])?)];
    let mut arrays = Vec::new();
    let mut lengths = Vec::new();
    for name in names {
        let array = numpy.call_method1("asarray", (mapping.get_item(name)?,))?;
        lengths.push(checked_length(name, &array)?);
        arrays.push(array);
    }
    if lengths.iter().any(|&len| len != lengths[0]) {
        return Err(bad_input(format!("{} have different lengths: {lengths:?}", names.join(", "))));
    }
    Ok(arrays)
}

/// The length of an array, if it is one row of integers and not too long.
fn checked_length(name: &str, array: &Bound<'_, PyAny>) -> PyResult<usize> {
    let dtype = array.getattr("dtype")?;
    let kind: char = dtype.getattr("kind")?.extract()?;
    if array.getattr("ndim")?.extract::<usize>()? != 1 {
        let shape = array.getattr("shape")?;
        return Err(bad_input(format!("{name} must have one dimension, not the shape {shape}")));
    }
    let len = array.len()?;
    if !"iu".contains(kind) && len > 0 {
        return Err(PyTypeError::new_err(format!("{name} must hold integers, not {dtype}")));
    }
    if len as u64 > MOST_ROWS {
        return Err(bad_input(format!("{name} has over {MOST_ROWS} entries: give them in parts")));
    }
    Ok(len)
}

fn position(row: impl std::fmt::Display, entry: impl Fn(usize) -> i64) -> PyResult<Position> {
    let within = |array: usize, most: i64| match entry(array) {
        value if (0..=most).contains(&value) => Ok(value),
        value => Err(bad_input(format!(
            "{}[{row}] is {value}, and must be from 0 to {most}",
            NAMES[array]
        ))),
    };
    let side = |array| -> PyResult<(Stones, u8)> {
        let stones = Stones::from_bits(within(array, Stones::ALL.bits().into())? as u32);
        Ok((stones, within(array + 2, 12)? as u8))
    };
    let position = Position::new(side(0)?, side(1)?, Side::White);
    let position = position.ok_or_else(|| {
        bad_input(format!("position {row} has two stones on one point, or a side with over 12"))
    })?;
    Ok(position.with_counter(within(4, u16::MAX.into())? as u16))
}

pub fn read<'py>(mapping: &Bound<'py, PyAny>) -> PyResult<Vec<Position>> {
    let widened = |array: &Bound<'py, PyAny>| array.call_method1("astype", ("i8",))?.extract();
    let owners =
        inputs(mapping)?.iter().map(widened).collect::<PyResult<Vec<PyReadonlyArray1<i64>>>>()?;
    let arrays = owners.iter().map(|array| array.as_slice()).collect::<Result<Vec<_>, _>>()?;
    let entry = |array: usize, row: usize| arrays.get(array).map_or(0, |entries| entries[row]);
    mapping.py().detach(|| {
        (0..arrays[0].len()).map(|row| position(row, |array| entry(array, row))).collect()
    })
}

pub fn read_row(mapping: &Bound<'_, PyAny>, row: isize) -> PyResult<Position> {
    let entries = inputs(mapping)?
        .iter()
        .map(|array| array.get_item(row)?.extract())
        .collect::<PyResult<Vec<i64>>>()?;
    position(row, |array| entries.get(array).copied().unwrap_or(0))
}

/// The arrays by their names.
pub fn into_numpy(py: Python<'_>, arrays: Arrays) -> PyResult<Bound<'_, PyDict>> {
    let named = PyDict::new(py);
    for array in arrays.each {
        let bytes = PyArray1::from_vec(py, array.bytes);
        named.set_item(array.name, bytes.call_method1("view", (array.kind,))?)?;
    }
    Ok(named)
}

/// Up to `limit` of the positions that `source` gives.
pub fn gather(
    mut arrays: Arrays,
    limit: Option<u64>,
    source: impl FnOnce(&mut dyn FnMut(Found) -> ControlFlow<()>) -> Result<(), morris_db::Error>,
) -> PyResult<Arrays> {
    let too_many = || {
        bad_input(format!(
            "a query returns at most {MOST_ROWS} positions: give a limit, or more filters"
        ))
    };

    let mut rows = 0;
    let most = limit.unwrap_or(MOST_ROWS + 1);
    if limit.is_some_and(|limit| limit > MOST_ROWS) {
        return Err(too_many());
    }
    let mut visit = |found: Found| {
        arrays.push(&found);
        rows += 1;
        if rows < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    if most > 0 {
        source(&mut visit).map_err(reading)?;
    }
    if rows > MOST_ROWS { Err(too_many()) } else { Ok(arrays) }
}

/// Text, or a sequence of it, as a list.
fn texts(value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    value.extract().map(|text| vec![text]).or_else(|_: PyErr| value.extract())
}

/// The terms of `by`: a name, two with a comma between them, or a sequence of names.
pub fn terms(by: &Bound<'_, PyAny>) -> PyResult<Vec<Term>> {
    texts(by)?.join(",").split(',').map(|name| name.parse().map_err(bad_input)).collect()
}

pub fn query(filters: Option<&Bound<'_, PyDict>>, rules: Rules) -> PyResult<Query> {
    const SPLITS: [(&str, Split); 3] =
        [("train", Split::Train), ("validation", Split::Validation), ("test", Split::Test)];
    const PHASES: [(&str, bool); 2] = [("moving", true), ("placing", false)];
    const OUTCOMES: [(&str, Outcome); 3] =
        [("win", Outcome::Win), ("draw", Outcome::Draw), ("loss", Outcome::Loss)];
    let mut query = Query::default();
    for (name, value) in filters.into_iter().flatten() {
        match name.extract()? {
            "table" | "phase" | "outcome" | "plies" | "where" | "pattern" | "split"
                if value.is_none() => {}
            "where" => {
                for condition in texts(&value)? {
                    query.conditions.push(condition.parse().map_err(bad_input)?);
                }
            }
            "pattern" => {
                query.pattern = Some(Pattern::parse(value.extract()?, rules).map_err(bad_input)?)
            }
            "split" => query.split = Some(choice("split", value.extract()?, &SPLITS)?),
            "table" => query.tables.push(value.extract::<&str>()?.parse().map_err(bad_input)?),
            "phase" => query.moving = Some(choice("phase", value.extract()?, &PHASES)?),
            "outcome" => query.outcomes.push(choice("outcome", value.extract()?, &OUTCOMES)?),
            "plies" => {
                let (low, high) = value.extract::<OneOrTwo<u16>>()?.both();
                query.plies = Some(low..=high);
            }
            "blocked" => query.blocked = value.extract()?,
            "zugzwang" => query.zugzwang = value.extract()?,
            "only_move" => query.only_move = value.extract()?,
            "reachable" => query.reachable = value.extract()?,
            other => return Err(PyTypeError::new_err(format!("there is no filter {other:?}"))),
        }
    }
    Ok(query)
}
