//! All the matches of a query, or their number.

use std::ops::{ControlFlow, Range};

use super::filter::Scope;
use super::{Found, Query};
use crate::{Error, Tablebase, parallel};

impl Tablebase {
    /// The number of classes that match.
    ///
    /// # Errors
    /// If all the query's tables are missing, or a file that it needs is missing or damaged.
    pub fn count(&self, query: &Query) -> Result<u64, Error> {
        Ok(count_each(&Scope::stretches(&Scope::all(self, query)?))?.iter().sum())
    }

    /// Calls `visit` with a position of each class that matches, in the order of the tables and of
    /// their hashes, until it breaks off.
    ///
    /// # Errors
    /// As [`Tablebase::count`].
    pub fn find(
        &self,
        query: &Query,
        mut visit: impl FnMut(Found) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let scopes = Scope::all(self, query)?;
        for group in Scope::stretches(&scopes).chunks(4 * rayon::current_num_threads()) {
            let matches = parallel::try_map(group, |(scope, classes)| {
                scope.matches(classes.clone().collect())
            })?;
            for ((scope, _), matches) in group.iter().zip(matches) {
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
pub fn count_each(stretches: &[(&Scope, Range<u64>)]) -> Result<Vec<u64>, Error> {
    // In order, so that the threads share the blocks that their moves lead to.
    let groups = stretches.chunks(32 * rayon::current_num_threads()).map(|group| {
        let count = |(scope, classes): &(&Scope, Range<u64>)| {
            Ok(scope.matches(classes.clone().collect())?.len() as u64)
        };
        parallel::try_map::<_, _, Error>(group, count)
    });
    Ok(groups.collect::<Result<Vec<_>, _>>()?.concat())
}
