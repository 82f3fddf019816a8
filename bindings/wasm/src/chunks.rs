//! Files whose bytes JavaScript fetches. WebAssembly cannot wait for them, so a read of bytes that
//! are not here fails, and notes what it wanted.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use morris_db::storage::{ReadAt, Storage};
use quick_cache::unsync::Cache;

/// The unit of fetching: about a page of a pack.
pub const CHUNK: u64 = 2048;
/// The chunks that are held: 48 MiB, far more than one question reads.
const HELD: usize = 24 << 10;

/// A file's name, and a chunk's number.
type Key = (Arc<str>, u64);

pub struct Chunks {
    held: Cache<Key, Box<[u8]>>,
    pub wanted: BTreeSet<Key>,
}

#[derive(Clone)]
pub struct Files {
    sizes: BTreeMap<String, u64>,
    chunks: Arc<Mutex<Chunks>>,
}

impl Files {
    pub fn new(sizes: BTreeMap<String, u64>) -> Files {
        let chunks = Chunks { held: Cache::new(HELD), wanted: BTreeSet::new() };
        Files { sizes, chunks: Arc::new(Mutex::new(chunks)) }
    }

    pub fn chunks(&self) -> MutexGuard<'_, Chunks> {
        self.chunks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes bytes that start at a chunk.
    pub fn supply(&self, name: &str, first: u64, bytes: &[u8]) {
        let name = Arc::<str>::from(name);
        let mut chunks = self.chunks();
        for (number, chunk) in (first..).zip(bytes.chunks(CHUNK as usize)) {
            chunks.held.insert((name.clone(), number), chunk.into());
        }
    }
}

impl Storage for Files {
    fn path(&self) -> &Path {
        Path::new("")
    }

    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.sizes.keys().cloned().collect())
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadAt>> {
        let size = *self.sizes.get(name).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(File { name: name.into(), size, chunks: self.chunks.clone() }))
    }
}

struct File {
    name: Arc<str>,
    size: u64,
    chunks: Arc<Mutex<Chunks>>,
}

impl ReadAt for File {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let end = offset.checked_add(buffer.len() as u64).filter(|&end| end <= self.size);
        let end = end.ok_or(io::ErrorKind::UnexpectedEof)?;
        let Chunks { held, wanted } =
            &mut *self.chunks.lock().unwrap_or_else(PoisonError::into_inner);
        let mut result = Ok(());
        for number in offset / CHUNK..end.div_ceil(CHUNK) {
            let [from, to] =
                [offset, end].map(|at| at.saturating_sub(number * CHUNK).min(CHUNK) as usize);
            let part = buffer.split_off_mut(..to - from).ok_or(io::ErrorKind::UnexpectedEof)?;
            let key = (self.name.clone(), number);
            match held.get(&key) {
                Some(chunk) => {
                    part.copy_from_slice(chunk.get(from..to).ok_or(io::ErrorKind::UnexpectedEof)?)
                }
                None => {
                    wanted.insert(key);
                    result = Err(io::ErrorKind::WouldBlock.into());
                }
            }
        }
        result
    }
}
