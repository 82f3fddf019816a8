//! Files that the user asks for. Each passes one guard, and appears whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use morris_solver::files::{FileKind, WholeFile};
use same_file::Handle;

use crate::failure::{Failure, Result};

/// What a command reads. It has one of each at a time.
pub enum Input {
    Tables,
    Text,
}

/// The files that are being read, each with its name.
static INPUTS: Mutex<[Option<(String, Handle)>; 2]> = Mutex::new([None, None]);

/// Keeps every output from an input. That includes the standard output, since an input that the
/// results are appended to would never end.
pub fn protect(kind: Input, name: &str, input: io::Result<Handle>) -> Result {
    let is_file = |input: &Handle| input.as_file().metadata().is_ok_and(|file| file.is_file());
    let Some(input) = input.ok().filter(is_file) else { return Ok(()) };
    if Handle::stdout().is_ok_and(|out| out == input) {
        let failure =
            Failure::bad_input(format!("the output goes into {name}, which is being read"));
        return Err(failure.hint("send it to another file"));
    }
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)[kind as usize] =
        Some((name.to_owned(), input));
    Ok(())
}

/// Refuses to write over an input, a table or a pack, but for one of the output's `own` kind.
pub fn guard(path: &Path, own: Option<FileKind>) -> Result {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    let input = inputs.iter().flatten().find(|(_, open)| is_file(open, path));
    let (name, what) = match (input, FileKind::of(path).filter(|&kind| Some(kind) != own)) {
        (Some((name, _)), _) => (name.clone(), "is being read"),
        (_, Some(FileKind::Table)) => (path.display().to_string(), "belongs to a table"),
        (_, Some(FileKind::Pack)) => (path.display().to_string(), "is a pack"),
        _ => return Ok(()),
    };
    Err(Failure::bad_input(format!("this would overwrite {name}, which {what}"))
        .hint("name another file"))
}

pub struct OutputFile {
    name: PathBuf,
    target: Target,
}

enum Target {
    File(WholeFile),
    /// A device, a pipe or the standard output, which cannot be replaced.
    Stream(BufWriter<File>),
}

impl OutputFile {
    pub fn create(name: &Path) -> Result<OutputFile> {
        guard(name, None)?;
        let target = open(name).map_err(Failure::writing(name))?;
        Ok(OutputFile { name: name.to_owned(), target })
    }

    /// Runs some writing, and names the file if it fails.
    pub fn write<T>(
        &mut self,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
    ) -> Result<T> {
        let (Target::File(WholeFile { out, .. }) | Target::Stream(out)) = &mut self.target;
        write(out).map_err(Failure::writing(&self.name))
    }

    /// A folder on the same disk, for what must be gathered before it is written.
    pub fn scratch_folder(&self) -> PathBuf {
        match &self.target {
            Target::File(file) => file.draft().with_file_name(""),
            Target::Stream(_) => std::env::temp_dir(),
        }
    }

    pub fn finish(self) -> Result {
        let finished = match self.target {
            Target::File(file) => file.finish(),
            Target::Stream(mut out) => out.flush(),
        };
        finished.map_err(Failure::writing(&self.name))
    }
}

pub fn write(name: &Path, bytes: &[u8]) -> Result {
    let mut file = OutputFile::create(name)?;
    file.write(|out| out.write_all(bytes))?;
    file.finish()
}

fn open(name: &Path) -> io::Result<Target> {
    if name.exists() {
        // A rename would pass over the file's own permissions, so they are tried first.
        let file = File::options().append(true).open(name)?;
        if !name.is_file() || Handle::stdout().is_ok_and(|out| is_file(&out, name)) {
            return Ok(Target::Stream(BufWriter::new(file)));
        }
    }
    let file = WholeFile::create(name)?;
    file.clear_neighbours();
    Ok(Target::File(file))
}

/// Whether a path leads to an ordinary file that is already open, by whatever name or link.
fn is_file(open: &Handle, path: &Path) -> bool {
    path.is_file() && Handle::from_path(path).is_ok_and(|other| other == *open)
}
