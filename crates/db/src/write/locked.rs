use std::fs::{self, File, TryLockError};
use std::io;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use morris_board::tiling::Layout;
use morris_board::{Material, Rules};

use super::{TableImage, Unfinished};
use crate::format::{FileName, Folder, TableFile};
use crate::storage::Directory;
use crate::{Error, Metric};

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
    /// Creates the folder if need be, and locks it; `None` if another writer holds the lock.
    pub fn lock(folder: &Path, rules: Rules) -> Result<Option<LockedFolder>, Error> {
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let path = folder.join(".lock");
        let file = File::create(&path).or_else(|cause| File::open(&path).map_err(|_| cause));
        let file = file.map_err(Error::io("write to", folder))?;
        let folder = Folder::new(Arc::new(Directory::new(folder)), rules);
        match file.try_lock() {
            Ok(()) => Ok(Some(LockedFolder { folder, _lock: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(Error::io("lock", &path)(cause)),
        }
    }

    /// Writes a file so that it appears whole, even after a power cut, or not at all.
    pub fn publish(&self, image: &TableImage) -> Result<(), Error> {
        Unfinished::create(self.path_of(image.name()), self.rules(), 0)?.finish(image)
    }

    /// Starts a file whose blocks come before the rest of its image is known.
    pub fn begin(&self, name: FileName) -> Result<Unfinished, Error> {
        let classes = Layout::of(name.table, self.rules()).classes() as usize;
        let front = TableFile::first_block(name.metric, classes.div_ceil(name.metric.block_len()));
        Unfinished::create(self.path_of(name), self.rules(), front)
    }

    /// Whether a table's values are there to stay. Those that are to be dropped have their counts
    /// beside them from the start.
    pub fn keeps(&self, table: Material, metric: Metric) -> bool {
        self.has(FileName::values(table, metric)) && !self.has(FileName::counts(table, metric))
    }

    /// Deletes a file, if it is there.
    pub fn remove(&self, name: FileName) -> Result<(), Error> {
        let path = self.path_of(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(Error::io("delete", &path)),
        }
    }
}
