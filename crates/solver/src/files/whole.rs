//! The one way in which a file is written: under another name, until it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use morris_db::format::FileName;
use tempfile::TempPath;

/// How the name of a draft starts and ends.
const PREFIX: &str = ".morris-";
const ENDING: &str = ".part";

/// A file that appears whole, even after a power cut, or not at all. Until it is
/// [finished](WholeFile::finish) it is a draft beside its target, and dropping it deletes that.
pub struct WholeFile {
    /// Takes the bytes.
    pub out: BufWriter<File>,
    draft: TempPath,
    target: PathBuf,
}

impl WholeFile {
    /// Starts the draft of a file. Whatever is at `path` stays until the draft is finished.
    ///
    /// # Errors
    /// If that is no ordinary file, or its folder cannot be written to.
    pub fn create(path: &Path) -> io::Result<WholeFile> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        // A symbolic link stays one, and the file behind it is replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut names = tempfile::Builder::new();
        names.prefix(PREFIX).suffix(ENDING);
        let folder = target.parent().unwrap_or(&target);
        let (file, draft) = names.make_in(folder, |path| File::create_new(path))?.into_parts();
        system::hold(&file);
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(WholeFile { out: BufWriter::new(file), draft, target })
    }

    /// Where the bytes are until the file is finished.
    pub fn draft(&self) -> &Path {
        &self.draft
    }

    /// Gives the file its name.
    ///
    /// # Errors
    /// If the last bytes cannot be written, or the name cannot be given.
    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()?;
        system::sync(self.out.get_ref())?;
        system::replace(&self.draft, &self.target)?;
        self.draft.disable_cleanup(true);
        Ok(())
    }

    /// Deletes from a folder the drafts of programs that were killed, as far as it may.
    pub(crate) fn clear_drafts(folder: &Path) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let stem = name.to_str().and_then(|name| name.strip_suffix(ENDING));
            // A table's draft may also bear the table's name.
            let is_draft = stem
                .is_some_and(|stem| stem.starts_with(PREFIX) || FileName::parse(stem).is_some());
            if is_draft
                && entry.file_type().is_ok_and(|kind| kind.is_file())
                && system::is_abandoned(&entry.path())
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Clears the drafts of the folder that this file is in.
    pub fn clear_neighbours(&self) {
        if let Some(folder) = self.target.parent() {
            WholeFile::clear_drafts(folder);
        }
    }
}

#[cfg(unix)]
mod system {
    use rustix::io::Errno;

    use super::{File, Path, fs, io};

    /// The lock tells a live draft from a dead one. Where there are no locks, none is cleared.
    pub fn hold(draft: &File) {
        let _ = draft.try_lock();
    }

    /// The lock is a shared one, since NFS gives no other to a file that is open only for reading.
    pub fn is_abandoned(draft: &Path) -> bool {
        File::open(draft).is_ok_and(|file| file.try_lock_shared().is_ok())
    }

    /// Waits for the disk as far as the file system can. A network share may refuse the full flush
    /// that macOS asks for, and then gets the plain one, if it has that.
    pub fn sync(file: &File) -> io::Result<()> {
        let is_refusal = |cause: &io::Error| {
            matches!(Errno::from_io_error(cause), Some(Errno::NOTSUP | Errno::INVAL | Errno::NOSYS))
        };
        let synced = match file.sync_all() {
            Err(cause) if is_refusal(&cause) => rustix::fs::fsync(file).map_err(io::Error::from),
            synced => synced,
        };
        synced.or_else(|cause| if is_refusal(&cause) { Ok(()) } else { Err(cause) })
    }

    pub fn replace(draft: &Path, target: &Path) -> io::Result<()> {
        fs::rename(draft, target)
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::OpenOptionsExt;

    use super::{File, PREFIX, Path, fs, io};

    /// A lock would keep readers out here. That a draft is open tells enough.
    pub const fn hold(_: &File) {}

    pub fn sync(file: &File) -> io::Result<()> {
        file.sync_all()
    }

    pub fn is_abandoned(draft: &Path) -> bool {
        File::options().read(true).share_mode(0).open(draft).is_ok()
    }

    /// Some file systems let a file that is open be moved, but not replaced. It then steps aside,
    /// under a name that is never cleared, and goes once its readers have closed it.
    pub fn replace(draft: &Path, target: &Path) -> io::Result<()> {
        let Err(refusal) = fs::rename(draft, target) else { return Ok(()) };
        let aside = target.with_file_name(format!("{PREFIX}{:08x}.old", fastrand::u32(..)));
        fs::rename(target, &aside).map_err(|_| refusal)?;
        let replaced = fs::rename(draft, target);
        let _ = if replaced.is_ok() { fs::remove_file(aside) } else { fs::rename(aside, target) };
        replaced
    }
}
