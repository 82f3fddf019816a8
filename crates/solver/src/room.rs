//! Whether there is enough memory and disk for a job.

use std::path::Path;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

use crate::{Error, Resource};

/// What a solve, or a [`Pack`](crate::Pack), will take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Needs {
    /// The tables to solve or to store.
    pub tables: usize,
    /// Their symmetry classes.
    pub classes: u64,
    /// Bytes of memory, at most.
    pub memory: u64,
    /// Further bytes of disk at the peak, estimated from how the standard game compresses.
    pub disk: u64,
    /// The tables whose reachable positions are still to be found.
    pub reachable: usize,
}

impl Needs {
    /// Checks that the memory is free, and the disk that `folder` is on, as far as the system says.
    ///
    /// # Errors
    /// [`Error::NoRoom`] if either is not.
    pub fn check(&self, folder: &Path) -> Result<(), Error> {
        self.fit_into(free_memory(), fs4::available_space(folder).ok())
    }

    fn fit_into(&self, memory: Option<u64>, disk: Option<u64>) -> Result<(), Error> {
        let fits = |what, needed, free| match free {
            Some(free) if free < needed => Err(Error::NoRoom { what, needed, free }),
            _ => Ok(()),
        };
        fits(Resource::Memory, self.memory, memory)?;
        fits(Resource::Disk, self.disk, disk)
    }
}

/// The bytes of memory that this process may still take, where the system says.
pub fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    // The limit may be a container's, or that of any group above this process: a systemd unit or
    // a Slurm job. A group's own count of free memory leaves out the file cache, which it reclaims.
    let own = sysinfo::get_current_pid().ok().and_then(|own| {
        let processes = ProcessesToUpdate::Some(&[own]);
        system.refresh_processes_specifics(processes, false, ProcessRefreshKind::nothing());
        system.process(own)?.cgroup_limits()
    });
    let limits = own.or_else(|| system.cgroup_limits());
    let limit = limits.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    #[cfg(unix)]
    let limit = rustix::process::getrlimit(rustix::process::Resource::As)
        .current
        .map_or(limit, |own| own.min(limit));
    // What macOS calls available includes the pages in use. This is Activity Monitor's account.
    let free = if cfg!(target_os = "macos") {
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    };
    Some(free.min(limit)).filter(|&bytes| bytes > 0)
}

#[test]
fn too_little_memory_or_disk_is_refused_by_name() {
    let needs = Needs { tables: 1, classes: 1, memory: 5, disk: 7, reachable: 0 };
    let lack = |memory, disk| match needs.fit_into(memory, disk) {
        Err(Error::NoRoom { what, .. }) => Some(what),
        _ => None,
    };
    assert_eq!(lack(Some(5), Some(7)), None);
    assert_eq!(lack(Some(4), None), Some(Resource::Memory));
    assert_eq!(lack(None, Some(6)), Some(Resource::Disk));
}
