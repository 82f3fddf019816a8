use std::fmt;

use morris_board::{Material, Position, Value};
use morris_db::Metric;

/// The most wrong positions that are named in one table. One wrong value also puts its parents at
/// odds with it, so there is room for it among them.
pub const MOST_NAMED: usize = 64;

/// Something that is wrong with a folder.
#[derive(Debug)]
#[non_exhaustive]
pub enum Failure {
    /// A file is missing or damaged.
    File(morris_db::Error),
    /// A position's stored value is not what the other tables imply.
    #[non_exhaustive]
    Value {
        /// The position, which also tells the table.
        position: Position,
        /// The metric of the file that holds the value.
        metric: Metric,
        /// The value in that file.
        stored: Value,
        /// The value that its successors, or its distance, imply.
        expected: Value,
    },
    /// A header has other counts than the independent check has found.
    #[non_exhaustive]
    Counts {
        /// The table.
        table: Material,
        /// What differs, as in "raw counts".
        what: &'static str,
    },
    /// A table does not list each symmetry class exactly once.
    #[non_exhaustive]
    Coverage {
        /// The table.
        table: Material,
        /// The positions that it lists.
        entries: u64,
        /// The classes that there are.
        classes: u64,
        /// A position that it lacks, if there is one.
        missing: Option<Position>,
    },
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::File(error) => error.fmt(f),
            Failure::Counts { table, what } => {
                write!(f, "the header of table {table} differs from its values in {what}")
            }
            Failure::Coverage { table, entries, classes, missing } => {
                write!(f, "table {table} lists {entries} positions for {classes} classes")?;
                match missing {
                    Some(position) => write!(f, ", and lacks {position}"),
                    None => Ok(()),
                }
            }
            Failure::Value { position, stored, expected, .. } => {
                let table = position.material();
                write!(
                    f,
                    "table {table} has a {stored} where the tables imply a {expected}: {position}"
                )
            }
        }
    }
}
