use super::pack::is_pack;
use super::{FileName, header};

/// The kinds of file that hold values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// One of a folder's tables.
    Table,
    /// A pack.
    Pack,
}

impl FileKind {
    /// What a file is, sound or not, by its name and its first eight bytes.
    pub fn of(name: &str, start: &[u8]) -> Option<FileKind> {
        let is_table = start.starts_with(header::MAGIC) || FileName::parse(name).is_some();
        if is_table { Some(FileKind::Table) } else { is_pack(start).then_some(FileKind::Pack) }
    }
}
