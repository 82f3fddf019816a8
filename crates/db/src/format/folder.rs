//! A storage, seen as the tables of one game.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use morris_board::{Material, Rules};

use super::header::{Fault, Header};
use super::pack::{Contents, PackFile, is_pack};
use super::{Content, FileName, Summary};
use crate::Error;
use crate::storage::{Memory, ReadAt, Storage};

/// How many files have a say in the folder's rules, so that one stray file is outvoted.
const VOTERS: usize = 5;

/// The files of one game's tables: which there are, and what their headers say. A pack is a folder
/// too, whose files have only counts.
#[derive(Clone)]
pub struct Folder {
    storage: Arc<dyn Storage>,
    rules: Rules,
    tables: Arc<BTreeSet<Material>>,
    pack: Option<Arc<PackFile>>,
}

impl fmt::Debug for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Folder");
        fields.field("path", &self.path()).field("rules", &self.rules).finish_non_exhaustive()
    }
}

impl Folder {
    /// A folder that is taken to be for these rules. Nothing is read yet.
    pub fn new(storage: impl Storage + 'static, rules: Rules) -> Folder {
        Folder { storage: Arc::new(storage), rules, tables: Arc::new(rules.tables()), pack: None }
    }

    /// Opens a folder, a pack or a single table's file on the disk.
    ///
    /// # Errors
    /// As [`Folder::from_storage`].
    #[cfg(feature = "fs")]
    pub fn open(path: impl AsRef<Path>) -> Result<Folder, Error> {
        use crate::storage::{Directory, OneFile};
        let path = path.as_ref();
        if path.is_file() {
            Folder::from_storage(OneFile::new(path))
        } else {
            Folder::from_storage(Directory::new(path))
        }
    }

    /// Opens the tables of any storage, or the pack that is its only file, and learns their rules.
    ///
    /// # Errors
    /// [`Error::NoTables`] if there are none, and the first file's error if none can be read.
    pub fn from_storage(storage: impl Storage + 'static) -> Result<Folder, Error> {
        if let [name] = &storage.names().map_err(Error::io("list", storage.path()))?[..] {
            let path = storage.path_of(name);
            match open_if_pack(&storage, name) {
                Ok(Some(file)) => return Folder::from_pack(file, &path, Memory::new()),
                // A folder may hold anything beside its tables, but this is what was asked for.
                Err(cause)
                    if path == storage.path() || cause.kind() == io::ErrorKind::WouldBlock =>
                {
                    return Err(Error::io("read", &path)(cause));
                }
                _ => {}
            }
        }
        let storage = Arc::new(storage);
        let unknown =
            Folder { storage, rules: Rules::default(), tables: Arc::default(), pack: None };
        let rules = unknown.vote_on_rules()?;
        Ok(Folder { rules, tables: Arc::new(rules.tables()), ..unknown })
    }

    /// Opens a pack, and with it any of its folder's placing tables, which then save a search.
    /// `path` is what errors call the pack.
    ///
    /// # Errors
    /// If the pack cannot be read, is damaged or is of a later format.
    pub fn from_pack(
        pack: Box<dyn ReadAt>,
        path: &Path,
        tables: impl Storage + 'static,
    ) -> Result<Folder, Error> {
        let (file, counts) = PackFile::open(pack, path)?;
        let contents = Contents { path: path.into(), counts, tables: Box::new(tables) };
        let folder = Folder::new(contents, file.rules());
        Ok(Folder { pack: Some(Arc::new(file)), ..folder })
    }

    /// The rules that most of the first files were built for.
    fn vote_on_rules(&self) -> Result<Rules, Error> {
        let mut votes = Vec::new();
        let mut first_error = None;
        for name in self.files()? {
            match self.open_file(name).and_then(|bytes| self.header(name, &*bytes)) {
                Ok(header) => votes.push(header.rules),
                Err(error) => first_error = first_error.or(Some(error)),
            }
            if votes.len() == VOTERS {
                break;
            }
        }
        let support = |rules: &&Rules| votes.iter().filter(|vote| vote == rules).count();
        let winner = votes.iter().max_by_key(support).copied();
        winner.ok_or_else(|| first_error.unwrap_or(Error::NoTables { folder: self.path().into() }))
    }

    /// Where the tables are, as [`Storage::path`] says.
    pub fn path(&self) -> &Path {
        self.storage.path()
    }

    /// The rules that the tables were built for.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// The tables of the game, whether or not they are there.
    pub fn tables(&self) -> &BTreeSet<Material> {
        &self.tables
    }

    /// The pack, if the values come from one.
    pub const fn pack(&self) -> Option<&Arc<PackFile>> {
        self.pack.as_ref()
    }

    /// Whether they do.
    pub const fn is_pack(&self) -> bool {
        self.pack.is_some()
    }

    /// Where one of its files is, or would be.
    pub fn path_of(&self, name: FileName) -> PathBuf {
        self.storage.path_of(&name.to_string())
    }

    /// The tables' files, in order.
    ///
    /// # Errors
    /// If they cannot be listed.
    pub fn files(&self) -> Result<Vec<FileName>, Error> {
        let names = self.storage.names().map_err(Error::io("list", self.path()))?;
        let mut files: Vec<_> = names.iter().filter_map(|name| FileName::parse(name)).collect();
        files.sort();
        Ok(files)
    }

    /// Whether a file is there, sound or not.
    pub fn has_file(&self, name: FileName) -> bool {
        !matches!(self.open_file(name), Err(Error::Missing { .. }))
    }

    /// Reads a file's header alone.
    ///
    /// # Errors
    /// If the file is missing, or its header is damaged.
    pub fn summary_of_file(&self, name: FileName) -> Result<Summary, Error> {
        let bytes = self.open_file(name)?;
        let header = self.checked_header(name, &*bytes)?;
        if name.content == Content::Counts && bytes.size() > Header::len(name.metric) as u64 {
            return Err(self.damaged(name, "has bytes after its header"));
        }
        Ok(header.summary)
    }

    pub(super) fn missing(&self, name: FileName) -> Error {
        let FileName { table, metric, .. } = name;
        Error::Missing { table, path: self.path_of(name), metric, rules: self.rules }
    }

    pub(super) fn damaged(&self, name: FileName, damage: &str) -> Error {
        Error::Damaged {
            table: name.table,
            path: self.path_of(name),
            damage: damage.into(),
            metric: name.metric,
            rules: self.rules,
            counts_only: name.content == Content::Counts,
        }
    }

    pub(super) fn open_file(&self, name: FileName) -> Result<Box<dyn ReadAt>, Error> {
        self.storage.open(&name.to_string()).map_err(|cause| self.unreadable(name, cause))
    }

    pub(super) fn read(
        &self,
        name: FileName,
        bytes: &dyn ReadAt,
        offset: u64,
        buffer: &mut [u8],
    ) -> Result<(), Error> {
        bytes.read_at(offset, buffer).map_err(|cause| self.unreadable(name, cause))
    }

    /// A file's header, if it is the one that its name and its folder promise.
    pub(super) fn checked_header(
        &self,
        name: FileName,
        bytes: &dyn ReadAt,
    ) -> Result<Header, Error> {
        let header = self.header(name, bytes)?;
        if header.rules != self.rules {
            let path = self.path_of(name);
            Err(Error::OtherRules { path, found: header.rules, expected: self.rules })
        } else if header.name() != name {
            Err(self.damaged(name, &format!("holds {}", header.name())))
        } else {
            Ok(header)
        }
    }

    fn header(&self, name: FileName, bytes: &dyn ReadAt) -> Result<Header, Error> {
        let mut start = vec![0; bytes.size().min(Header::MAX_LEN as u64) as usize];
        self.read(name, bytes, 0, &mut start)?;
        Header::parse(&start).map_err(|fault| match fault {
            Fault::Damaged(damage) => self.damaged(name, &damage),
            Fault::TooNew(feature) => Error::TooNew { path: self.path_of(name), feature },
        })
    }

    fn unreadable(&self, name: FileName, cause: io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::NotFound => self.missing(name),
            io::ErrorKind::UnexpectedEof => self.damaged(name, "is cut short"),
            _ => Error::io("read", &self.path_of(name))(cause),
        }
    }
}

fn open_if_pack(storage: &impl Storage, name: &str) -> io::Result<Option<Box<dyn ReadAt>>> {
    let file = storage.open(name)?;
    let mut start = vec![0; file.size().min(8) as usize];
    file.read_at(0, &mut start)?;
    Ok(is_pack(&start).then_some(file))
}
