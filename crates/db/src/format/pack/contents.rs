//! A pack, seen as a storage.

use std::io;
use std::path::Path;

use crate::storage::{Memory, ReadAt, Storage};

/// The counts that a pack holds, and any whole tables that stand beside it.
pub(crate) struct Contents {
    pub path: Box<Path>,
    pub counts: Memory,
    pub tables: Box<dyn Storage>,
}

impl Storage for Contents {
    fn path(&self) -> &Path {
        &self.path
    }

    fn names(&self) -> io::Result<Vec<String>> {
        Ok([self.counts.names()?, self.tables.names()?].concat())
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadAt>> {
        self.counts.open(name).or_else(|_| self.tables.open(name))
    }
}
