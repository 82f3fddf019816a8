//! All the matches of a query, or their number.

use std::ops::ControlFlow;

use super::scope::{Scope, Stretch};
use super::{Found, Query, Weight};
use crate::{Counts, Error, Tablebase, parallel};

impl Tablebase {
    /// The number of classes that match.
    ///
    /// # Errors
    /// If a table that the query covers is missing, or a file that it needs is missing or damaged.
    pub fn count(&self, query: &Query) -> Result<u64, Error> {
        Ok(query.group(self, &[], Weight::Class)?.into_values().map(Counts::total).sum())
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
        for group in Stretch::groups(&Scope::stretches(&scopes), 8) {
            let matches = parallel::try_map(group, |stretch| Ok(stretch.matches()?.indexes))?;
            for (Stretch { scope, .. }, matches) in group.iter().zip(matches) {
                // A little at a time, since the caller may want only the first few.
                for indexes in matches.chunks(1 << 13) {
                    let subjects = parallel::map(indexes, |&index| {
                        query.subject(self, scope.position(index, 0), index)
                    });
                    let found = query.found(self, &subjects)?;
                    if found.into_iter().try_for_each(&mut visit).is_break() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }
}
