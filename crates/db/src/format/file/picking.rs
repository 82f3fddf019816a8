//! Picking codes out of pages of planes as they are read, without decoding them.

use fearless_simd::dispatch;

use super::parts::PART;
use super::{Run, TableFile};
use crate::Error;
use crate::format::planes;

/// Copying so many pages that are not wanted costs as much as another read.
const GAP: usize = 8;

impl TableFile {
    /// The code of one class of a file that [has planes](TableFile::has_planes).
    pub(crate) fn code_in_planes(&self, index: u64) -> Result<u8, Error> {
        let (number, place) = self.locate(index);
        let entry = self.entry(number)?;
        let mut room = [0; planes::LONGEST];
        let stored = self.length(&entry.bytes, 1).and_then(|len| room.get_mut(..len));
        let stored = stored.ok_or_else(|| self.fails(number))?;
        if !stored.is_empty() {
            let start = self.first_page + entry.bytes.start;
            self.folder.read(self.name, &*self.bytes, start, stored)?;
        }
        let page = self.checked(number, &entry, stored)?;
        Ok(dispatch!(self.level, _ => planes::code_at(page, place)))
    }

    /// The same for many classes, in order. Pages that lie close together take one read.
    pub(crate) fn codes_in_planes(&self, indexes: &[u64]) -> Result<Vec<u8>, Error> {
        let page_of = |index: &u64| self.locate(*index).0;
        let are_close = |one: &u64, next: &u64| {
            let [one, next] = [one, next].map(page_of);
            // A run ends with its part of the index, which bounds its memory.
            next - one <= GAP && next / PART == one / PART
        };
        let mut codes = Vec::with_capacity(indexes.len());
        for close in indexes.chunk_by(are_close) {
            let run = Run::read(self, page_of(&close[0])..page_of(&close[close.len() - 1]) + 1)?;
            dispatch!(self.level, _ => {
                for own in close.chunk_by(|one, next| page_of(one) == page_of(next)) {
                    let page = run.page(page_of(&own[0]))?;
                    for &index in own {
                        codes.push(planes::code_at(page, self.locate(index).1));
                    }
                }
                Ok::<_, Error>(())
            })?;
        }
        Ok(codes)
    }
}
