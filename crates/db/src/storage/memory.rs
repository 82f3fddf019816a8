use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use super::{ReadAt, Storage};

/// Files in memory. Their bytes may be owned or `'static`, and are not copied.
///
/// ```
/// use morris_db::Tablebase;
/// use morris_db::storage::Memory;
///
/// let mut files = Memory::new();
/// files.insert("3-3.wdl", include_bytes!("../../tests/data/format-1/3-3.wdl"));
/// let tables = Tablebase::from_storage(files)?;
/// assert_eq!(tables.rules().stones(), 3);
/// # Ok::<(), morris_db::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Memory {
    files: BTreeMap<String, Arc<AnyBytes>>,
}

/// A file in memory.
pub(super) struct Bytes<B: ?Sized>(pub Arc<B>);

type AnyBytes = dyn AsRef<[u8]> + Send + Sync;

impl Memory {
    /// No files.
    pub fn new() -> Memory {
        Memory::default()
    }

    /// Adds a file, in place of any other of that name.
    pub fn insert(&mut self, name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) {
        self.files.insert(name.to_owned(), Arc::new(bytes));
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.files.keys()).finish()
    }
}

impl Storage for Memory {
    fn path(&self) -> &Path {
        Path::new("memory")
    }

    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.files.keys().cloned().collect())
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadAt>> {
        let bytes = self.files.get(name).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Bytes(bytes.clone())))
    }
}

impl<B: AsRef<[u8]> + Send + Sync + ?Sized> ReadAt for Bytes<B> {
    fn size(&self) -> u64 {
        (*self.0).as_ref().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|at| (*self.0).as_ref().get(at..));
        io::Read::read_exact(&mut rest.unwrap_or_default(), buffer)
    }

    fn in_memory(&self) -> Option<&[u8]> {
        Some((*self.0).as_ref())
    }
}
