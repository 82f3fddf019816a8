//! Whether there is enough memory and disk for a job.

mod cgroups;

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
        self.fit_into(free_memory(), free_disk(folder))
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

/// The bytes that can still be written to the disk that a folder is on, where the system says.
pub fn free_disk(folder: &Path) -> Option<u64> {
    fs4::available_space(folder).ok()
}

/// The bytes of memory that this process may still take, where the system says.
pub fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    // What macOS calls available includes the pages in use. This is Activity Monitor's account.
    let of_machine = if cfg!(target_os = "macos") {
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    };
    let of_machine = Some(of_machine).filter(|&bytes| bytes > 0);
    let of_groups = cgroups::free_memory(Path::new("/proc/self"));
    let of_addresses =
        address_space_limit().map(|limit| limit.saturating_sub(addresses_in_use(&mut system)));
    [of_machine, of_groups, of_addresses].into_iter().flatten().min()
}

/// The limit that `ulimit -v` sets.
#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
const fn address_space_limit() -> Option<u64> {
    None
}

fn addresses_in_use(system: &mut sysinfo::System) -> u64 {
    let Ok(own) = sysinfo::get_current_pid() else { return 0 };
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
    system.process(own).map_or(0, sysinfo::Process::virtual_memory)
}

/// Under `ulimit -v`, makes all threads allocate from one heap. glibc would reserve 64 MB of addresses
/// for each, which count against that limit though they are never used. Call it before starting threads.
#[allow(unsafe_code)]
pub fn spare_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if address_space_limit().is_some() {
        // SAFETY: it takes two numbers, and changes a setting of the allocator under that one's lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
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
