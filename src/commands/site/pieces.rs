//! The pack and its tables, cut into small files that are named by their checksums.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::failure::{Cause, Failure, Result};

/// A file that the page reads, under the name that it knows it by.
pub struct Source {
    pub name: String,
    path: PathBuf,
    pub size: u64,
}

/// What the page needs to know of one.
#[derive(Serialize)]
pub struct Cut {
    size: u64,
    piece: u64,
    /// The names of its pieces, with nothing between them.
    names: String,
}

impl Source {
    pub fn at(name: &str, path: &Path) -> Result<Source> {
        let size = path.metadata().map_err(unreadable(path))?.len();
        Ok(Source { name: name.into(), path: path.into(), size })
    }

    /// A file under its own name.
    pub fn named(path: &Path) -> Result<Source> {
        Source::at(&path.file_name().unwrap_or_default().to_string_lossy(), path)
    }

    #[cfg(test)]
    pub fn of_size(size: u64) -> Source {
        Source { name: String::new(), path: PathBuf::new(), size }
    }

    /// Gives each piece to `store`, which returns its name.
    pub fn cut(&self, piece: u64, mut store: impl FnMut(&[u8]) -> Result<String>) -> Result<Cut> {
        let mut file = File::open(&self.path).map_err(unreadable(&self.path))?;
        let mut bytes = vec![0; piece as usize];
        let mut names = String::new();
        for start in (0..self.size).step_by(piece as usize) {
            let bytes = &mut bytes[..piece.min(self.size - start) as usize];
            file.read_exact(bytes).map_err(unreadable(&self.path))?;
            names += &store(bytes)?;
        }
        Ok(Cut { size: self.size, piece, names })
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::new(Cause::Other, format!("cannot read {}: {error}", path.display()))
}
