//! Opening tables.

use fearless_simd::Level;

use super::blocks::Blocks;
use super::packed::Packed;
use crate::format::FileName;
use crate::format::pack::is_pack;
use crate::storage::{Memory, Storage};
use crate::{Error, Folder, Tablebase};

/// The bytes that are kept of a folder and of a pack, unless another bound is given.
const FOLDER_CACHE: u64 = 256 << 20;
const PACK_CACHE: u64 = 64 << 20;

/// The tables of a folder that is already open, with a cache of the usual size.
impl TryFrom<Folder> for Tablebase {
    type Error = Error;

    fn try_from(folder: Folder) -> Result<Tablebase, Error> {
        let cache = if folder.is_pack() { PACK_CACHE } else { FOLDER_CACHE };
        Tablebase::new(folder, cache)
    }
}

impl Tablebase {
    /// Opens a folder, a pack or a single table's file, and learns the rules from its tables.
    ///
    /// # Errors
    /// [`Error::NoTables`] if there are none, and the first file's error if none can be read.
    #[cfg(feature = "fs")]
    pub fn open(folder: impl AsRef<std::path::Path>) -> Result<Tablebase, Error> {
        Folder::open(folder)?.try_into()
    }

    /// Opens a folder with another bound, in bytes, on the cache of pages.
    ///
    /// # Errors
    /// As [`Tablebase::open`].
    #[cfg(feature = "fs")]
    pub fn open_with_cache(
        folder: impl AsRef<std::path::Path>,
        bytes: u64,
    ) -> Result<Tablebase, Error> {
        Tablebase::new(Folder::open(folder)?, bytes)
    }

    /// Opens the bytes of a pack, or of a single table's file. For several files, there is [`Memory`].
    ///
    /// # Errors
    /// [`Error::NoTables`] if the bytes do not start with a sound header.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Tablebase, Error> {
        let mut files = Memory::new();
        let name = if is_pack(bytes.as_ref()) {
            "pack".into()
        } else {
            FileName::in_header(bytes.as_ref(), files.path())?.to_string()
        };
        files.insert(&name, bytes);
        Tablebase::from_storage(files)
    }

    /// Opens the tables of any storage, or the pack that is its only file.
    ///
    /// # Errors
    /// [`Error::NoTables`] if there are none, and the first file's error if none can be read.
    pub fn from_storage(storage: impl Storage + 'static) -> Result<Tablebase, Error> {
        Folder::from_storage(storage)?.try_into()
    }

    fn new(folder: Folder, cache: u64) -> Result<Tablebase, Error> {
        let packed = folder.pack().map(|file| Box::new(Packed::new(file.clone(), cache)));
        // The only blocks of a pack are those of any tables beside it.
        let for_blocks = if folder.is_pack() { cache / 8 } else { cache };
        Ok(Tablebase { blocks: Blocks::new(folder, for_blocks)?, packed, level: Level::new() })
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
