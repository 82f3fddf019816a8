//! The file system, through memory maps.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;

use super::memory::Bytes;
use super::{Directory, OneFile, ReadAt, Storage};

/// A folder, a pack or a single table's file, mapped into memory. It is the quickest storage, for
/// an engine's search and for batches. Outcomes need no cache and no descriptor, and all the
/// processes that map them share their memory.
///
/// **A file that is cut or changed while it is mapped can end the process**, or give a wrong value.
/// So can a disk that fails or is taken away. A solve never does that, since it puts a new file in
/// the place of an old one, but copying over a table does. [`Tablebase::open`](crate::Tablebase::open)
/// gives an error in all these cases.
///
/// ```
/// use morris_db::Tablebase;
/// use morris_db::storage::Mapped;
///
/// # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-5");
/// let tables = Tablebase::from_storage(Mapped::new(folder))?;
/// # Ok::<(), morris_db::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mapped(Files);

#[derive(Clone, Debug)]
enum Files {
    Many(Directory),
    One(OneFile),
}

impl Mapped {
    /// The folder or the file at `path`. Each file is mapped when it is first needed.
    pub fn new(path: impl Into<PathBuf>) -> Mapped {
        let path = path.into();
        if path.is_file() {
            Mapped(Files::One(OneFile::new(path)))
        } else {
            Mapped(Files::Many(Directory::new(path)))
        }
    }

    fn files(&self) -> &dyn Storage {
        match &self.0 {
            Files::Many(files) => files,
            Files::One(file) => file,
        }
    }
}

impl Storage for Mapped {
    fn path(&self) -> &Path {
        self.files().path()
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.files().path_of(name)
    }

    fn names(&self) -> io::Result<Vec<String>> {
        self.files().names()
    }

    #[allow(unsafe_code)]
    fn open(&self, name: &str) -> io::Result<Box<dyn ReadAt>> {
        let file = File::open(match &self.0 {
            Files::Many(files) => files.absolute(name),
            Files::One(file) => file.absolute(name)?,
        })?;
        // SAFETY: the map is only read, and this project never changes a file that has its name.
        // Nothing can keep another program from doing so, which whoever chooses this type is told.
        let map = unsafe { Mmap::map(&file) }?;
        Ok(Box::new(Bytes(Arc::new(map))))
    }
}
