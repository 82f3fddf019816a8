//! The file system, through positioned reads. Unlike a memory map, those survive a file being cut
//! while it is open, and add nothing to a program's resident size.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use foldhash::fast::FixedState;
use quick_cache::UnitWeighter;
use quick_cache::sync::Cache;

use super::{ReadAt, Storage};

/// A game has up to 6,000 files, and some systems give a process only 256 descriptors.
const MOST_OPEN: usize = 128;

/// The descriptors of the files that were read last, by [`DiskFile::id`].
static OPEN: LazyLock<Cache<u64, Arc<File>, UnitWeighter, FixedState>> = LazyLock::new(|| {
    Cache::with(
        MOST_OPEN,
        MOST_OPEN as u64,
        UnitWeighter,
        FixedState::default(),
        Default::default(),
    )
});

/// A path that keeps its meaning when the process changes its working folder.
#[derive(Clone, Debug)]
struct FixedPath {
    /// As it was given, for messages.
    shown: PathBuf,
    absolute: PathBuf,
}

impl FixedPath {
    fn new(shown: PathBuf) -> FixedPath {
        // This fails only for a path that cannot be opened either, and opening it will say why.
        let absolute = std::path::absolute(&shown).unwrap_or_else(|_| shown.clone());
        FixedPath { shown, absolute }
    }
}

/// The files of a folder. One that does not exist has none.
#[derive(Clone, Debug)]
pub struct Directory(FixedPath);

impl Directory {
    /// The folder at `path`. Nothing is read yet.
    pub fn new(path: impl Into<PathBuf>) -> Directory {
        Directory(FixedPath::new(path.into()))
    }

    pub(super) fn absolute(&self, name: &str) -> PathBuf {
        self.0.absolute.join(name)
    }
}

impl Storage for Directory {
    fn path(&self) -> &Path {
        &self.0.shown
    }

    fn names(&self) -> io::Result<Vec<String>> {
        match fs::read_dir(&self.0.absolute) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => {
                entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
            }
        }
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadAt>> {
        DiskFile::open(self.absolute(name))
    }
}

/// A single file, under its own name.
#[derive(Clone, Debug)]
pub struct OneFile(FixedPath);

impl OneFile {
    /// The file at `path`. Nothing is read yet.
    pub fn new(path: impl Into<PathBuf>) -> OneFile {
        OneFile(FixedPath::new(path.into()))
    }

    pub(super) fn absolute(&self, name: &str) -> io::Result<PathBuf> {
        match self.path().file_name() {
            Some(own) if own == name => Ok(self.0.absolute.clone()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl Storage for OneFile {
    fn path(&self) -> &Path {
        &self.0.shown
    }

    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.path().file_name().iter().map(|name| name.to_string_lossy().into()).collect())
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadAt>> {
        DiskFile::open(self.absolute(name)?)
    }

    fn path_of(&self, name: &str) -> PathBuf {
        let path = self.path();
        if path.ends_with(name) { path.to_owned() } else { path.join(name) }
    }
}

/// A file that gives up its descriptor when others need one, and then opens again.
struct DiskFile {
    id: u64,
    path: PathBuf,
    size: u64,
}

impl DiskFile {
    fn open(path: PathBuf) -> io::Result<Box<dyn ReadAt>> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let file = File::open(&path)?;
        let id = NEXT_ID.fetch_add(1, Relaxed);
        let size = file.metadata()?.len();
        OPEN.insert(id, Arc::new(file));
        Ok(Box::new(DiskFile { id, path, size }))
    }
}

impl ReadAt for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let reopen = || File::open(&self.path).map(Arc::new);
        read_exact_at(&*OPEN.get_or_insert_with(&self.id, reopen)?, offset, buffer)
    }
}

#[cfg(unix)]
fn read_exact_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

/// Each read names its offset, so it does not matter that it also moves the file's cursor.
#[cfg(windows)]
fn read_exact_at(file: &File, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
    while !buffer.is_empty() {
        let read = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
        if read == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        offset += read as u64;
        buffer = &mut buffer[read..];
    }
    Ok(())
}

impl Drop for DiskFile {
    fn drop(&mut self) {
        OPEN.remove(&self.id);
    }
}
