//! The parts of a report, before they are laid out.

use crate::figure::Figure;

/// The marks that a table may have in place of a number.
pub const NOTHING: &str = "-";
pub const MISSING: &str = "?";
pub const FILTERED: &str = "*";

pub enum Section {
    Paragraph(String),
    Table(Table),
}

pub struct Table {
    /// One word, for a label.
    pub name: &'static str,
    pub title: String,
    /// The first names the columns.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(
        name: &'static str,
        title: String,
        head: &[impl ToString],
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Table {
        let head = head.iter().map(|column| column.to_string().into()).collect();
        Table { name, title, rows: [head].into_iter().chain(rows).collect() }
    }
}

pub struct Cell {
    pub text: String,
    /// A percentage that a terminal may show as a colour.
    pub shade: Option<f64>,
}

impl Cell {
    pub fn of(figure: Figure, is_shaded: bool) -> Cell {
        let text = if figure.text.is_empty() { NOTHING.into() } else { figure.text };
        Cell { text, shade: is_shaded.then_some(figure.value) }
    }
}

impl<T: ToString> From<T> for Cell {
    fn from(value: T) -> Cell {
        Cell { text: value.to_string(), shade: None }
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
