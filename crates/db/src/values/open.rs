//! Opening tables.

use std::path::Path;
use std::sync::Arc;

use super::blocks::Blocks;
use super::packed::{Contents, Packed};
use crate::format::pack::{PackFile, is_pack};
use crate::format::{FileName, Folder};
use crate::storage::{Memory, ReadAt, Storage};
use crate::{Error, Tablebase};

impl Tablebase {
    /// The bytes of decoded blocks that are kept, unless another bound is given.
    const DEFAULT_CACHE: u64 = 256 << 20;

    /// The most that a pack keeps, unless another bound is given.
    pub const PACK_CACHE: u64 = 64 << 20;

    /// Opens a folder, a pack or a single table's file, and learns the rules from its tables.
    ///
    /// # Errors
    /// [`Error::NoTables`] if there are none, and the first file's error if none can be read.
    #[cfg(feature = "fs")]
    pub fn open(folder: impl AsRef<Path>) -> Result<Tablebase, Error> {
        Tablebase::on_disk(folder.as_ref(), None)
    }

    /// Opens a folder with another bound, in bytes, on the cache of decoded blocks.
    ///
    /// # Errors
    /// As [`Tablebase::open`].
    #[cfg(feature = "fs")]
    pub fn open_with_cache(folder: impl AsRef<Path>, bytes: u64) -> Result<Tablebase, Error> {
        Tablebase::on_disk(folder.as_ref(), Some(bytes))
    }

    #[cfg(feature = "fs")]
    fn on_disk(path: &Path, cache: Option<u64>) -> Result<Tablebase, Error> {
        use crate::storage::{Directory, OneFile};
        match path.is_file() {
            true => Tablebase::in_storage(OneFile::new(path), cache),
            false => Tablebase::in_storage(Directory::new(path), cache),
        }
    }

    /// Opens the bytes of a pack, or of a single table's file. For several files, there is [`Memory`].
    ///
    /// # Errors
    /// [`Error::NoTables`] if the bytes do not start with a sound header.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Tablebase, Error> {
        let mut files = Memory::new();
        let name = match is_pack(bytes.as_ref()) {
            true => "pack".into(),
            false => FileName::in_header(bytes.as_ref(), files.path())?.to_string(),
        };
        files.insert(&name, bytes);
        Tablebase::from_storage(files)
    }

    /// Opens the tables of any storage, or the pack that is its only file.
    ///
    /// # Errors
    /// [`Error::NoTables`] if there are none, and the first file's error if none can be read.
    pub fn from_storage(storage: impl Storage + 'static) -> Result<Tablebase, Error> {
        Tablebase::in_storage(storage, None)
    }

    fn in_storage(storage: impl Storage + 'static, cache: Option<u64>) -> Result<Tablebase, Error> {
        let mut start = [0; 8];
        if let Ok([name]) = storage.names().as_deref()
            && let Ok(file) = storage.open(name)
            && file.read_at(0, &mut start).is_ok()
            && is_pack(&start)
        {
            let cache = cache.unwrap_or(Tablebase::PACK_CACHE);
            return Tablebase::from_pack(file, &storage.path_of(name), Memory::new(), cache);
        }
        let (folder, cache) =
            (Folder::open(Arc::new(storage))?, cache.unwrap_or(Tablebase::DEFAULT_CACHE));
        Ok(Tablebase { blocks: Blocks::new(folder, cache)?, packed: None })
    }

    /// Opens a pack, and with it any of its folder's placing tables, which then save a search.
    /// `path` is what errors call the pack, and `cache` bounds what is kept of it, in bytes.
    ///
    /// # Errors
    /// If the pack cannot be read, is damaged or is of a later format.
    pub fn from_pack(
        pack: Box<dyn ReadAt>,
        path: &Path,
        tables: impl Storage + 'static,
        cache: u64,
    ) -> Result<Tablebase, Error> {
        let (file, counts) = PackFile::open(pack, path)?;
        let contents = Contents { path: path.into(), counts, tables: Box::new(tables) };
        let blocks = Blocks::new(Folder::new(Arc::new(contents), file.rules()), cache / 8)?;
        Ok(Tablebase { blocks, packed: Some(Box::new(Packed::new(file, cache))) })
    }

    /// Looks again at which files there are. Whether a table has distances is otherwise decided
    /// on opening, so a program that runs while a solve adds them calls this now and then.
    ///
    /// # Errors
    /// If the files cannot be listed.
    pub fn refresh(&self) -> Result<(), Error> {
        self.blocks.look_for_files()
    }
}
