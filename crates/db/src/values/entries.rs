use std::fmt;
use std::ops::Range;

use morris_board::tiling::Positions;
use morris_board::{Material, Outcome, PerfectHash, Plies, Position, Value};

use super::cursor::Cursor;
use crate::{Error, Metric, Tablebase};

/// A position of each symmetry class of a table, with its value, in the order of the table's
/// [`PerfectHash`]. It ends after an error. Skipping entries takes no time.
pub struct Entries<'a> {
    hash: PerfectHash,
    classes: Range<u64>,
    positions: Positions,
    values: Cursor<'a>,
    /// Under a limit, the plies to the next capture, unless every move of the table places a stone.
    plies: Option<Cursor<'a>>,
    has_limit: bool,
}

impl Tablebase {
    /// Walks through a table in order, with whichever distance the tables have.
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
        let has_distances = table.was_seen(Metric::Distance);
        let metric = if has_distances { Metric::Distance } else { Metric::Outcome };
        let values = Cursor::walking(self, material, metric)?;
        let mut plies = None;
        if material.counts_plies(self.rules()) {
            plies = Some(Cursor::walking(self, material, Metric::ToCapture)?);
        }
        let hash = *table.hash();
        Ok(Entries {
            hash,
            classes: 0..hash.classes(),
            positions: hash.positions_from(0),
            values,
            plies,
            has_limit: self.rules().has_limit(),
        })
    }
}

impl Entries<'_> {
    #[inline(always)]
    fn value(&mut self, index: u64) -> Result<Value, Error> {
        let value = self.values.value(index)?;
        if !self.has_limit || value.outcome() == Outcome::Draw {
            return Ok(value);
        }
        let plies = self.plies.as_mut().map_or(Ok(1), |plies| plies.code(index))?;
        Ok(Value::capturing(value.outcome(), Plies(plies.into())))
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<(Position, Value), Error>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (index, position) = self.classes.next().zip(self.positions.next())?;
        match self.value(index) {
            Ok(value) => Some(Ok((position, value))),
            Err(error) => {
                self.classes = 0..0;
                Some(Err(error))
            }
        }
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.classes.start =
            self.classes.start.saturating_add(skipped as u64).min(self.classes.end);
        self.positions = self.hash.positions_from(self.classes.start);
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.classes.size_hint()
    }
}

impl ExactSizeIterator for Entries<'_> {}

impl fmt::Debug for Entries<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entries").field("classes", &self.classes).finish_non_exhaustive()
    }
}
