//! CSV and lines of JSON. Making the text takes as long as finding the values, so it shares the cores.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use morris_board::Rules;
use morris_db::{Found, Query, ValuedMove, parallel};

use super::Row;

/// The rows that one task makes.
const TASK: usize = 128;
/// The most that wait to be made. The first are written sooner, since matches may be rare.
const MOST_WAITING: usize = 128 * TASK;

pub enum Text {
    Csv(Vec<Column>),
    Json,
}

/// A column's name, and how a position's cell is written.
type Column = (&'static str, Cell);
type Cell = fn(&mut String, &Found) -> fmt::Result;

impl Text {
    /// CSV with the columns that a query fills.
    pub fn csv(query: &Query, rules: Rules) -> Text {
        let column = |name, is_shown: bool, cell: Cell| is_shown.then_some((name, cell));
        let columns = [
            column("fen", true, |cell, found| write!(cell, "{}", found.position)),
            column("outcome", true, |cell, found| write!(cell, "{}", found.value.outcome())),
            column("plies", true, |cell, found| {
                list(cell, found.value.plies().map(|plies| plies.0))
            }),
            column("to_capture", rules.has_limit(), |cell, found| {
                list(cell, found.value.to_capture().map(|plies| plies.0))
            }),
            column("best_move", query.best_moves, |cell, found| list(cell, found.best_move)),
            column("best_moves", query.best_moves, |cell, found| {
                list(cell, found.best_moves.iter().flatten())
            }),
            column("class", true, |cell, found| write!(cell, "{}", found.class)),
            column("moves", query.all_moves, |cell, found| {
                list(cell, found.moves.iter().flatten().map(valued))
            }),
        ];
        Text::Csv(columns.into_iter().flatten().collect())
    }

    /// Writes the positions that `rows` gives.
    pub fn write(
        &self,
        out: &mut dyn Write,
        rows: impl FnOnce(Row) -> io::Result<()>,
    ) -> io::Result<()> {
        if let Text::Csv(columns) = self {
            let names: Vec<&str> = columns.iter().map(|&(name, _)| name).collect();
            writeln!(out, "{}", names.join(","))?;
        }
        let mut waiting = Vec::new();
        let mut most = TASK;
        rows(&mut |found| {
            waiting.push(found);
            if waiting.len() == most {
                self.write_rows(out, &waiting)?;
                waiting.clear();
                most = MOST_WAITING.min(most + most / 8);
            }
            Ok(())
        })?;
        self.write_rows(out, &waiting)?;
        out.flush()
    }

    fn write_rows(&self, out: &mut dyn Write, rows: &[Found]) -> io::Result<()> {
        let tasks: Vec<&[Found]> = rows.chunks(TASK).collect();
        let texts = parallel::try_map(&tasks, |rows| match self {
            Text::Csv(columns) => csv_rows(columns, rows),
            Text::Json => json_rows(rows),
        })?;
        out.write_all(&texts.concat())
    }
}

fn csv_rows(columns: &[Column], rows: &[Found]) -> io::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    let mut cell = String::new();
    let mut record = csv::ByteRecord::new();
    for found in rows {
        record.clear();
        for (_, write) in columns {
            cell.clear();
            write(&mut cell, found).map_err(io::Error::other)?;
            record.push_field(cell.as_bytes());
        }
        csv.write_byte_record(&record)?;
    }
    csv.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn json_rows(rows: &[Found]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    for found in rows {
        serde_json::to_writer(&mut text, found)?;
        text.push(b'\n');
    }
    Ok(text)
}

/// Some items with spaces between them.
fn list(cell: &mut String, items: impl IntoIterator<Item = impl Display>) -> fmt::Result {
    for item in items {
        if !cell.is_empty() {
            cell.push(' ');
        }
        write!(cell, "{item}")?;
    }
    Ok(())
}

/// `d6=draw`, or with a distance `d6-d5=win:17`.
fn valued(&ValuedMove { turn, value, .. }: &ValuedMove) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{turn}={}", value.outcome())?;
        value.distance().map_or(Ok(()), |plies| write!(f, ":{}", plies.0))
    })
}
