//! Whether there is enough memory and disk for a job.

use std::path::Path;

use morris_solver::Needs;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

use crate::failure::{Cause, Failure, Result};
use crate::show;

#[derive(Clone, Copy)]
pub enum Job {
    Solve,
    Pack,
}

/// Says what a job needs, and unless it is forced, refuses it if that is not there.
pub fn announce(needs: Needs, job: Job, folder: &Path, force: bool) -> Result {
    let (memory, disk) = (show::bytes(needs.memory), show::bytes(needs.disk));
    show::note(format_args!("This needs up to {memory} of memory and about {disk} of disk."));
    if force {
        return Ok(());
    }
    check_room(needs, job, available_memory(), fs4::available_space(folder).ok())
}

/// The memory that is free for this process, where the system says.
fn available_memory() -> Option<u64> {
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
    Some(system.available_memory().min(limit)).filter(|&bytes| bytes > 0)
}

fn check_room(needs: Needs, job: Job, memory: Option<u64>, disk: Option<u64>) -> Result {
    let (name, less_memory, less_disk) = match job {
        Job::Solve => (
            "solve",
            "close other programs, or solve less: without --distance, with --up-to, or with fewer --stones",
            "free some space, name another folder with --db, or add --keep opening",
        ),
        Job::Pack => (
            "pack",
            "close other programs, or use fewer --threads",
            "free some space, or write it elsewhere",
        ),
    };
    let checks =
        [("memory", needs.memory, memory, less_memory), ("disk", needs.disk, disk, less_disk)];
    for (what, needed, free, hint) in checks {
        if let Some(free) = free.filter(|&free| free < needed) {
            let message = format!(
                "not enough {what}: the {name} needs {}, and {} is free",
                show::bytes(needed),
                show::bytes(free)
            );
            return Err(
                Failure::new(Cause::Other, message).hint(format!("{hint}; --force tries anyway"))
            );
        }
    }
    Ok(())
}

#[test]
fn too_little_memory_or_disk_is_refused_by_name() {
    use morris_board::Rules;
    use morris_solver::{Solve, SolveOptions};

    let folder = tempfile::tempdir().unwrap();
    let needs = Solve::prepare(&folder, SolveOptions::new(Rules::default())).unwrap().needs();
    assert!(check_room(needs, Job::Solve, Some(needs.memory), Some(needs.disk)).is_ok());
    assert!(
        check_room(needs, Job::Solve, Some(needs.memory - 1), None)
            .unwrap_err()
            .message
            .contains("memory")
    );
    assert!(
        check_room(needs, Job::Solve, None, Some(needs.disk - 1))
            .unwrap_err()
            .message
            .contains("disk")
    );
}
