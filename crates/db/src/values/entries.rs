use std::fmt;
use std::ops::Range;

use morris_board::{Material, Position, Value};

use super::cursor::Cursor;
use crate::{Error, Metric, Tablebase};

/// A position of each symmetry class of a table, with its value, in the order of the table's
/// [`PerfectHash`](morris_board::PerfectHash). It ends after an error.
pub struct Entries<'a> {
    values: Cursor<'a>,
    classes: Range<u64>,
    positions: Box<dyn Iterator<Item = Position> + Send + Sync>,
}

impl Tablebase {
    /// Walks through a table in order, with distances if the folder has them.
    ///
    /// ```
    /// # use morris_board::{Material, Outcome};
    /// # let bytes = include_bytes!("../../tests/data/format-1/3-3.wdl");
    /// # let tables = morris_db::Tablebase::from_bytes(bytes)?;
    /// let mut draws = Vec::new();
    /// for entry in tables.entries(Material::moving(3, 3))? {
    ///     let (position, value) = entry?;
    ///     if value.outcome() == Outcome::Draw {
    ///         draws.push(position);
    ///     }
    /// }
    /// assert_eq!(draws.len(), 269);
    /// # Ok::<(), morris_db::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the table is not one of the game's, is missing, or has a damaged header. A damaged block
    /// is an error of the walk.
    pub fn entries(&self, material: Material) -> Result<Entries<'_>, Error> {
        let table = self.blocks.table(material)?;
        let metric =
            if table.was_seen(Metric::Distance) { Metric::Distance } else { Metric::Outcome };
        let values = Cursor::new(self, material, metric, true)?;
        let (classes, positions) =
            (0..table.hash().classes(), Box::new(table.hash().positions_from(0)));
        Ok(Entries { values, classes, positions })
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<(Position, Value), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let (index, position) = self.classes.next().zip(self.positions.next())?;
        let value = self.values.value(index).inspect_err(|_| self.classes = 0..0);
        Some(value.map(|value| (position, value)))
    }
}

impl fmt::Debug for Entries<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entries").field("classes", &self.classes).finish_non_exhaustive()
    }
}
