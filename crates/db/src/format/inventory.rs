//! Which tables a folder has, and what their headers say.

use std::path::PathBuf;

use morris_board::Material;

use super::{FileName, Folder, Summary};
use crate::{Error, Metric};

impl Folder {
    /// Whether a table's values can be had in the given metric.
    pub fn has(&self, table: Material, metric: Metric) -> bool {
        match metric {
            _ if !self.tables().contains(&table) => false,
            Metric::Outcome if self.is_pack() => true,
            Metric::ToCapture if self.is_pack() => table.counts_plies(self.rules()),
            _ => self.has_file(FileName::values(table, metric)),
        }
    }

    /// [`Folder::has`], as a result with the path of the table's file. In a pack, there is no
    /// such file.
    ///
    /// # Errors
    /// [`Error::OutsideTables`] or [`Error::Missing`], unless the table is there.
    pub fn require(&self, table: Material, metric: Metric) -> Result<PathBuf, Error> {
        let name = FileName::values(table, metric);
        if !self.tables().contains(&table) {
            return Err(Error::OutsideTables { material: table, rules: self.rules() });
        }
        if self.has(table, metric) { Ok(self.path_of(name)) } else { Err(self.missing(name)) }
    }

    /// A table's counts, with distances or plies to the next capture if the folder has them;
    /// `None` if it is not solved yet.
    ///
    /// # Errors
    /// If its header cannot be read.
    pub fn summary(&self, table: Material) -> Result<Option<Summary>, Error> {
        let metric = Metric::of_plies(self.rules());
        if metric == Metric::ToCapture && !table.counts_plies(self.rules()) {
            let outcomes = self.summary_in(table, Metric::Outcome)?;
            return Ok(outcomes.map(Summary::with_one_ply_to_capture));
        }
        match self.summary_in(table, metric)? {
            None => self.summary_in(table, Metric::Outcome),
            found => Ok(found),
        }
    }

    /// A table's counts in one metric, even if its values were not kept; `None` if it is not
    /// solved so.
    ///
    /// # Errors
    /// If its header cannot be read.
    pub fn summary_in(&self, table: Material, metric: Metric) -> Result<Option<Summary>, Error> {
        for name in [FileName::values(table, metric), FileName::counts(table, metric)] {
            match self.summary_of_file(name) {
                Err(Error::Missing { .. }) => {}
                summary => return summary.map(Some),
            }
        }
        Ok(None)
    }
}
