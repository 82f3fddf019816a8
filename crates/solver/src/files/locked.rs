//! The folder that a solve writes into.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use morris_board::tiling::Layout;
use morris_board::{Material, Rules};
use morris_db::format::{self, FileName};
use morris_db::storage::Directory;
use morris_db::{Error, Folder, Metric};

use super::{TableImage, WholeFile};

/// A folder on disk that this process alone may change, until this is dropped.
pub struct LockedFolder {
    folder: Folder,
    /// The system releases the lock when the process ends, however it ends. The empty file stays,
    /// since deleting it would let two writers lock two different files.
    _lock: File,
}

impl Deref for LockedFolder {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

impl LockedFolder {
    /// Creates the folder if need be, and locks it. On a file system without locks, it goes
    /// without one if it `may_do_without`.
    ///
    /// # Errors
    /// If the folder cannot be made, written to or locked.
    pub fn lock(
        path: &Path,
        rules: Rules,
        may_do_without: bool,
    ) -> Result<LockedFolder, crate::Error> {
        fs::create_dir_all(path).map_err(Error::io("create", path))?;
        let name = path.join(".lock");
        let file = File::create(&name).or_else(|cause| File::open(&name).map_err(|_| cause));
        let file = file.map_err(Error::io("write to", path))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(crate::Error::Busy { folder: path.into() }),
            Err(TryLockError::Error(cause)) if !may_do_without => {
                Err(crate::Error::NoLocks { folder: path.into(), cause })
            }
            _ => Ok(LockedFolder { folder: Folder::new(Directory::new(path), rules), _lock: file }),
        }
    }

    /// Writes a file so that it appears whole, even after a power cut, or not at all.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn publish(&self, image: &TableImage) -> Result<(), Error> {
        Unfinished::create(self.path_of(image.name()), self.rules(), 0)?.finish(image)
    }

    /// Starts a file whose blocks come before the rest of its image is known.
    pub(super) fn begin(&self, name: FileName) -> Result<Unfinished, Error> {
        let front = format::front_len(name.metric, Layout::of(name.table, self.rules()).classes());
        Unfinished::create(self.path_of(name), self.rules(), front)
    }

    /// Whether a table's values are there to stay. Those that are to be dropped have their counts
    /// beside them from the start.
    pub(crate) fn keeps(&self, table: Material, metric: Metric) -> bool {
        self.has_file(FileName::values(table, metric))
            && !self.has_file(FileName::counts(table, metric))
    }

    /// Deletes a file, if it is there.
    pub(crate) fn remove(&self, name: FileName) -> Result<(), Error> {
        let path = self.path_of(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(Error::io("delete", &path)),
        }
    }
}

/// A table's file while it is being written.
pub(super) struct Unfinished {
    file: WholeFile,
    path: PathBuf,
    rules: Rules,
}

impl Unfinished {
    /// Leaves `front` bytes for the header and the index, which are known last.
    fn create(path: PathBuf, rules: Rules, front: u64) -> Result<Unfinished, Error> {
        let mut file = WholeFile::create(&path).map_err(Error::io("write", &path))?;
        file.out.seek(SeekFrom::Start(front)).map_err(Error::io("write", &path))?;
        Ok(Unfinished { file, path, rules })
    }

    /// Adds the blocks of some stretches.
    pub fn append(&mut self, stretches: &[Vec<u8>]) -> Result<(), Error> {
        for blocks in stretches {
            self.file.out.write_all(blocks).map_err(Error::io("write", &self.path))?;
        }
        Ok(())
    }

    /// Writes the rest, and gives the file its name.
    pub fn finish(self, image: &TableImage) -> Result<(), Error> {
        let Unfinished { mut file, path, rules } = self;
        let failed = || Error::io("write", &path);
        file.out.rewind().map_err(failed())?;
        image.write(rules, &mut file.out).map_err(failed())?;
        file.finish().map_err(failed())
    }
}
