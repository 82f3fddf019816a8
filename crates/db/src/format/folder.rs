//! A storage, seen as the tables of one game.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use morris_board::{Material, Rules};

use super::header::{Fault, Header};
use super::{Content, FileName, Metric, Summary};
use crate::Error;
use crate::storage::{ReadAt, Storage};

/// How many files have a say in the folder's rules, so that one stray file is outvoted.
const VOTERS: usize = 5;

#[derive(Clone)]
pub struct Folder {
    storage: Arc<dyn Storage>,
    rules: Rules,
}

impl Folder {
    pub fn new(storage: Arc<dyn Storage>, rules: Rules) -> Folder {
        Folder { storage, rules }
    }

    /// The folder with the rules that its files were built for.
    pub fn open(storage: Arc<dyn Storage>) -> Result<Folder, Error> {
        let unknown = Folder::new(storage, Rules::default());
        let (mut votes, mut first_error) = (Vec::new(), None);
        for name in unknown.files()? {
            match unknown.open_file(name).and_then(|bytes| unknown.header(name, &*bytes)) {
                Ok(header) => votes.push(header.rules),
                Err(error) => first_error = first_error.or(Some(error)),
            }
            if votes.len() == VOTERS {
                break;
            }
        }
        let support = |rules: &&Rules| votes.iter().filter(|vote| vote == rules).count();
        match votes.iter().max_by_key(support) {
            Some(&rules) => Ok(Folder { rules, ..unknown }),
            None => {
                Err(first_error
                    .unwrap_or_else(|| Error::NoTables { folder: unknown.path().into() }))
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.storage.path()
    }

    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub fn path_of(&self, name: FileName) -> PathBuf {
        self.storage.path_of(&name.to_string())
    }

    /// The name of every file, a table's or not.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        self.storage.names().map_err(Error::io("list", self.path()))
    }

    /// The tables' files, in order.
    pub fn files(&self) -> Result<Vec<FileName>, Error> {
        let mut files = Vec::from_iter(self.names()?.iter().filter_map(|n| FileName::parse(n)));
        files.sort();
        Ok(files)
    }

    pub fn has(&self, name: FileName) -> bool {
        !matches!(self.open_file(name), Err(Error::Missing { .. }))
    }

    /// Reads a file's header alone.
    pub fn summary(&self, name: FileName) -> Result<Summary, Error> {
        let bytes = self.open_file(name)?;
        let header = self.checked_header(name, &*bytes)?;
        if name.content == Content::Counts && bytes.size() > Header::len(name.metric) as u64 {
            return Err(self.damaged(name, "has bytes after its header"));
        }
        Ok(header.summary)
    }

    /// The header of a table, or of the counts that replaced it; `None` if neither is there.
    pub fn find_summary(&self, table: Material, metric: Metric) -> Result<Option<Summary>, Error> {
        for name in [FileName::values(table, metric), FileName::counts(table, metric)] {
            match self.summary(name) {
                Err(Error::Missing { .. }) => {}
                summary => return summary.map(Some),
            }
        }
        Ok(None)
    }

    /// The error for a file that is not there.
    pub fn missing(&self, name: FileName) -> Error {
        let FileName { table, metric, .. } = name;
        Error::Missing { table, path: self.path_of(name), metric, rules: self.rules }
    }

    pub(super) fn damaged(&self, name: FileName, damage: &str) -> Error {
        let (FileName { table, metric, content }, path) = (name, self.path_of(name));
        let (damage, counts_only) = (damage.into(), content == Content::Counts);
        Error::Damaged { table, path, damage, metric, rules: self.rules, counts_only }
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
