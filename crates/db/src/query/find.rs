//! All the matches of a query, or their number.

use std::ops::ControlFlow;

use super::filter::{Scope, Stretch};
use super::{Found, Query};
use crate::{Error, Metric, Tablebase, parallel};

impl Tablebase {
    /// The number of classes that match.
    ///
    /// # Errors
    /// If a table that the query covers is missing, or a file that it needs is missing or damaged.
    pub fn count(&self, query: &Query) -> Result<u64, Error> {
        if let Some(&table) = query.missing(self).first() {
            self.folder().require(table, Metric::Outcome)?;
        }
        let scopes = Scope::all(self, query)?;
        let counts = count_each(&Scope::stretches(&scopes))?;
        Ok(counts.iter().sum())
    }

    /// Calls `visit` with a position of each class that matches, in the order of the tables and of
    /// their hashes, until it breaks off.
    ///
    /// # Errors
    /// As [`Tablebase::count`], but a missing table is passed over unless the query names it.
    pub fn find(
        &self,
        query: &Query,
        mut visit: impl FnMut(Found) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let scopes = Scope::all(self, query)?;
        for group in Scope::stretches(&scopes).chunks(4 * rayon::current_num_threads()) {
            let matches = parallel::try_map(group, Stretch::matches)?;
            for (Stretch { scope, .. }, matches) in group.iter().zip(matches) {
                // A little at a time, since the caller may want only the first few.
                for indexes in matches.chunks(1 << 13) {
                    let found = parallel::try_map(indexes, |&index| {
                        scope.label(scope.position(index, 0), index)
                    })?;
                    if found.into_iter().try_for_each(&mut visit).is_break() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }
}

/// The matches in each stretch.
pub fn count_each(stretches: &[Stretch]) -> Result<Vec<u64>, Error> {
    let count = |stretch: &Stretch| stretch.matches().map(|matches| matches.len() as u64);
    let mut counts = Vec::new();
    // In order, so that the threads share the blocks that their moves lead to.
    for group in stretches.chunks(32 * rayon::current_num_threads()) {
        counts.extend(parallel::try_map(group, count)?);
    }
    Ok(counts)
}
