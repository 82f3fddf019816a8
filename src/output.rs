//! Files that the user asks for. They appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, Result};

/// A file that is written beside its target, which is untouched until [`OutputFile::finish`].
pub struct OutputFile {
    name: PathBuf,
    file: BufWriter<File>,
    /// The file's own path and its target. A device or a pipe is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    pub fn create(name: &Path) -> Result<OutputFile> {
        let (file, rename) = open(name).map_err(Failure::writing(name))?;
        Ok(OutputFile { name: name.to_owned(), file: BufWriter::new(file), rename })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result {
        self.file.write_all(bytes).map_err(Failure::writing(&self.name))
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn writer(&mut self) -> impl Write {
        &mut self.file
    }

    /// A nameless file on the same disk, for what must be gathered before it is written.
    pub fn scratch(&self) -> Result<File> {
        let folder = self.rename.as_ref().and_then(|(own, _)| own.parent());
        folder
            .map_or_else(tempfile::tempfile, tempfile::tempfile_in)
            .map_err(Failure::writing(&self.name))
    }

    pub fn finish(mut self) -> Result {
        let finished = self.file.flush().and_then(|()| match self.rename {
            Some((own, target)) => {
                self.file.get_ref().sync_all().and_then(|()| Ok(own.persist(target)?))
            }
            None => Ok(()),
        });
        finished.map_err(Failure::writing(&self.name))
    }
}

pub fn write(name: &Path, bytes: &[u8]) -> Result {
    let mut file = OutputFile::create(name)?;
    file.write(bytes)?;
    file.finish()
}

fn open(name: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let old = fs::metadata(name).ok();
    let is_stdout = same_file::Handle::stdout().is_ok_and(|out| is_file(&out, name));
    if old.is_some() {
        // A rename would pass over the file's own permissions, so they are tried first.
        let file = File::options().append(true).open(name)?;
        if is_stdout || !file.metadata()?.is_file() {
            return Ok((file, None));
        }
    }
    // A symbolic link stays one, and the file behind it is replaced.
    let target = name.canonicalize().or_else(|_| std::path::absolute(name))?;
    let folder = target.parent().unwrap_or(&target);
    let created = tempfile::Builder::new()
        .prefix(".morris-")
        .suffix(".part")
        .make_in(folder, |path| File::create_new(path))?;
    let (file, own) = created.into_parts();
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
    Ok((file, Some((own, target))))
}

/// Whether a path leads to an ordinary file that is already open, by whatever name or link.
pub fn is_file(open: &same_file::Handle, path: &Path) -> bool {
    path.is_file() && same_file::Handle::from_path(path).is_ok_and(|other| other == *open)
}
