use std::fs::File;
use std::io::Read;
use std::path::Path;

use morris_db::format::pack::is_pack;
use morris_db::format::{FileName, is_table};

/// The kinds of file that hold values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// One of a folder's tables.
    Table,
    /// A pack.
    Pack,
}

impl FileKind {
    /// What a path has, sound or not, or is named as.
    pub fn of(path: &Path) -> Option<FileKind> {
        let path = path.canonicalize().unwrap_or(path.into());
        let mut start = Vec::new();
        if path.is_file() {
            let _ = File::open(&path).and_then(|file| file.take(8).read_to_end(&mut start));
        }
        let name = path.file_name()?.to_string_lossy();
        if is_table(&start) || FileName::parse(&name).is_some() {
            return Some(FileKind::Table);
        }
        is_pack(&start).then_some(FileKind::Pack)
    }
}
