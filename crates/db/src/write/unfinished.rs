//! A file that is being written, under another name until it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::PathBuf;

use morris_board::Rules;

use super::TableImage;
use crate::Error;

/// The ending of its name.
pub const ENDING: &str = ".part";

/// The blocks of a table so far. Unless it is finished, dropping it deletes it.
pub struct Unfinished {
    out: BufWriter<File>,
    /// Where the file is, and where it will be.
    draft: PathBuf,
    path: PathBuf,
    rules: Rules,
}

impl Unfinished {
    /// Leaves `front` bytes for the header and the index, which are known last.
    pub(super) fn create(path: PathBuf, rules: Rules, front: u64) -> Result<Unfinished, Error> {
        let mut draft = path.clone().into_os_string();
        draft.push(ENDING);
        let out = BufWriter::new(File::create(&draft).map_err(Error::io("write", &path))?);
        let mut file = Unfinished { out, draft: draft.into(), path, rules };
        file.out.seek(SeekFrom::Start(front)).map_err(Error::io("write", &file.path))?;
        Ok(file)
    }

    /// Adds runs of blocks that were [taken out](super::Blocks::take_bytes).
    pub fn append(&mut self, runs: &[Vec<u8>]) -> Result<(), Error> {
        runs.iter()
            .try_for_each(|blocks| self.out.write_all(blocks))
            .map_err(Error::io("write", &self.path))
    }

    /// Writes the rest so that the file appears whole, even after a power cut, or not at all.
    pub fn finish(mut self, image: &TableImage) -> Result<(), Error> {
        let mut finish = || -> io::Result<()> {
            self.out.rewind()?;
            image.write(self.rules, &mut self.out)?;
            self.out.flush()?;
            self.out.get_ref().sync_all()?;
            fs::rename(&self.draft, &self.path)
        };
        finish().map_err(Error::io("write", &self.path))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        // Best effort: the next solve removes it otherwise.
        let _ = fs::remove_file(&self.draft);
    }
}
