use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use morris_board::Rules;

use super::TableImage;
use crate::Error;
use crate::format::{FileName, Folder};
use crate::storage::Directory;

/// The ending of a file that is still being written.
const UNFINISHED: &str = ".part";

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
        let path = self.path_of(image.name());
        let mut unfinished = path.clone().into_os_string();
        unfinished.push(UNFINISHED);
        let written = File::create(&unfinished).and_then(|file| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            image.write(self.rules(), &mut out)?;
            out.into_inner()?.sync_all()?;
            fs::rename(&unfinished, &path)
        });
        if written.is_err() {
            // Best effort: the next solve removes it otherwise.
            let _ = fs::remove_file(&unfinished);
        }
        written.map_err(Error::io("write", &path))
    }

    /// Deletes a file, if it is there.
    pub fn remove(&self, name: FileName) -> Result<(), Error> {
        let path = self.path_of(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(Error::io("delete", &path)),
        }
    }

    /// Deletes what a killed solve was writing.
    pub fn remove_unfinished(&self) -> Result<(), Error> {
        for name in self.names()? {
            if name.strip_suffix(UNFINISHED).and_then(FileName::parse).is_some() {
                let path = self.path().join(name);
                fs::remove_file(&path).map_err(Error::io("delete", &path))?;
            }
        }
        Ok(())
    }
}
