//! Bytes, by name and offset. This layer knows nothing of what they mean.
//!
//! Implement [`Storage`] to read tables from anywhere else: an archive, an app's assets, a web
//! server.

#[cfg(feature = "fs")]
mod disk;
#[cfg(feature = "fs")]
mod mapped;
mod memory;

use std::io;
use std::path::{Path, PathBuf};

#[cfg(feature = "fs")]
pub use disk::{Directory, OneFile};
#[cfg(feature = "fs")]
pub use mapped::Mapped;
pub use memory::Memory;

/// Files with names.
pub trait Storage: Send + Sync {
    /// What error messages call the storage.
    fn path(&self) -> &Path;

    /// What error messages call one of its files.
    fn path_of(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// The names of the files, in any order.
    ///
    /// # Errors
    /// If they cannot be listed.
    fn names(&self) -> io::Result<Vec<String>>;

    /// Opens a file. A reader may hold thousands open at once.
    ///
    /// # Errors
    /// [`io::ErrorKind::NotFound`] if there is no such file.
    fn open(&self, name: &str) -> io::Result<Box<dyn ReadAt>>;
}

/// An open file, which any number of threads can read at once.
pub trait ReadAt: Send + Sync {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` with the bytes from `offset` on.
    ///
    /// # Errors
    /// [`io::ErrorKind::UnexpectedEof`] if the file ends first. A storage that fetches its bytes
    /// may give [`io::ErrorKind::WouldBlock`]: a question then goes on to ask for what else it
    /// needs before it fails, so that all can be fetched together and the question put again.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// All its bytes, if they are in memory and never change. Outcomes are then read where they
    /// lie, and each page is checked only once.
    fn in_memory(&self) -> Option<&[u8]> {
        None
    }
}
