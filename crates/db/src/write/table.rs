//! A table's file while it is being written.

use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use morris_board::Rules;

use super::{TableImage, WholeFile};
use crate::Error;

/// The blocks of a table so far.
pub struct Unfinished {
    file: WholeFile,
    path: PathBuf,
    rules: Rules,
}

impl Unfinished {
    /// Leaves `front` bytes for the header and the index, which are known last.
    pub(super) fn create(path: PathBuf, rules: Rules, front: u64) -> Result<Unfinished, Error> {
        let mut file = WholeFile::create(&path).map_err(Error::io("write", &path))?;
        file.out.seek(SeekFrom::Start(front)).map_err(Error::io("write", &path))?;
        Ok(Unfinished { file, path, rules })
    }

    /// Adds runs of blocks that were [taken out](super::Blocks::take_bytes).
    pub fn append(&mut self, runs: &[Vec<u8>]) -> Result<(), Error> {
        let written = runs.iter().try_for_each(|blocks| self.file.out.write_all(blocks));
        written.map_err(Error::io("write", &self.path))
    }

    /// Writes the rest, and gives the file its name.
    pub fn finish(self, image: &TableImage) -> Result<(), Error> {
        let Unfinished { mut file, path, rules } = self;
        let written = file.out.rewind().and_then(|()| image.write(rules, &mut file.out));
        written.and_then(|()| file.finish()).map_err(Error::io("write", &path))
    }
}
