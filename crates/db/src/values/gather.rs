//! Waiting for bytes. A storage that has to fetch its bytes fails each read of some that it lacks,
//! and notes what was wanted. A question that stopped at the first would take one round of fetching
//! for each lookup. So lookups that do not depend on each other go through here, which goes on past
//! those that wait, and fails only at the end.

use crate::Error;

/// Like `collect`: every result, or else the first error.
pub fn all<T>(results: impl IntoIterator<Item = Result<T, Error>>) -> Result<Vec<T>, Error> {
    let mut found = Vec::new();
    let mut awaited = None;
    for result in results {
        match result {
            Ok(value) => found.push(value),
            Err(error) if error.is_awaited() => awaited = awaited.or(Some(error)),
            Err(error) => return Err(awaited.unwrap_or(error)),
        }
    }
    awaited.map_or(Ok(found), Err)
}

/// Whether any answer is yes, which holds even if others wait. Once `patience` of them wait, no
/// more are asked for.
pub fn any(
    answers: impl IntoIterator<Item = Result<bool, Error>>,
    patience: usize,
) -> Result<bool, Error> {
    let mut awaited = Vec::new();
    for answer in answers {
        match answer {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(error) if error.is_awaited() => awaited.push(error),
            Err(error) => return Err(error),
        }
        if awaited.len() == patience {
            break;
        }
    }
    awaited.pop().map_or(Ok(false), Err)
}
