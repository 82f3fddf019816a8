//! The memory that Linux's control groups leave a process. They hold the limits of containers, of
//! systemd units and of Slurm jobs. Any group above the process may have a limit, which it shares
//! with everything else in that group.

use std::fs;
use std::path::{Path, PathBuf};

/// The names that one version of control groups has for things.
struct Version {
    file_system: &'static str,
    /// The controller in a process's list of groups, and in the options of the mount.
    controller: &'static str,
    /// The files with a limit. Above `memory.high` a process lives, but hardly runs.
    limits: &'static [&'static str],
    /// The lines of `memory.stat` for what cannot be reclaimed, as the file cache can.
    held: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        held: ["total_rss", "total_shmem"],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        limits: &["memory.max", "memory.high"],
        held: ["anon", "shmem"],
    },
];

/// The least that any group of a process has left, if one has a limit. `process` is its folder in `/proc`.
pub fn free_memory(process: &Path) -> Option<u64> {
    let groups = fs::read_to_string(process.join("cgroup")).ok()?;
    let mounts = fs::read_to_string(process.join("mountinfo")).ok()?;
    let mut free = Vec::new();
    for version in &VERSIONS {
        let folders = mounts.lines().flat_map(|mount| version.folders(&groups, mount));
        free.extend(folders.flatten().filter_map(|folder| version.free_in(&folder)));
    }
    free.into_iter().min()
}

impl Version {
    fn is_among(&self, names: &str) -> bool {
        names.split(',').any(|name| name == self.controller)
    }

    /// The folders of a process's group and of those above it, if a line of `mountinfo` has them.
    fn folders(&self, groups: &str, mount: &str) -> Option<Vec<PathBuf>> {
        let (place, kind) = mount.split_once(" - ")?;
        let [_, _, _, root, mounted_at, ..] = place.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let [file_system, _, options] = kind.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        if file_system != self.file_system
            || !(self.controller.is_empty() || self.is_among(options))
        {
            return None;
        }
        let mut memberships =
            groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let (_, group) = memberships.find(|(controllers, _)| self.is_among(controllers))?;
        // A container may be shown only its own group, under a name from outside.
        let group = Path::new(group).strip_prefix(root).unwrap_or(Path::new(""));
        Some(group.ancestors().map(|above| Path::new(mounted_at).join(above)).collect())
    }

    /// What a group has left, unless it has no limit. A group without the controller has no such files.
    fn free_in(&self, group: &Path) -> Option<u64> {
        let read = |name: &str| fs::read_to_string(group.join(name)).ok();
        let limit: u64 =
            self.limits.iter().filter_map(|name| read(name)?.trim().parse().ok()).min()?;
        let statistics = read("memory.stat").unwrap_or_default();
        let lines = statistics.lines().filter_map(|line| line.split_once(' '));
        let held = lines.filter(|(name, _)| self.held.contains(name));
        let held: u64 = held.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum();
        Some(limit.saturating_sub(held))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// What is free for a process in the group `job/step`, given the files of the groups.
    fn free(membership: &str, kind: &str, files: &[(&str, &str)]) -> Option<u64> {
        let home = tempfile::tempdir().unwrap();
        let groups = home.path().join("groups");
        fs::create_dir_all(groups.join("job/step")).unwrap();
        fs::write(home.path().join("cgroup"), format!("7:pids:/\n{membership}:/job/step\n"))
            .unwrap();
        let mounts =
            format!("1 1 0:1 / / rw - ext4 disk rw\n2 1 0:2 / {} rw - {kind}\n", groups.display());
        fs::write(home.path().join("mountinfo"), mounts).unwrap();
        for (name, text) in files {
            fs::write(groups.join(name), text).unwrap();
        }
        free_memory(home.path())
    }

    #[test]
    fn every_limit_above_a_process_counts_less_what_its_neighbours_hold() {
        let second = |files: &[_]| free("0:", "cgroup2 cgroup2 rw", files);
        assert_eq!(second(&[("job/step/memory.max", "max\n")]), None);
        assert_eq!(second(&[("job/memory.max", "500\n")]), Some(500));
        assert_eq!(
            second(&[("job/step/memory.max", "max\n"), ("job/step/memory.high", "300\n")]),
            Some(300)
        );
        let crowded = [
            ("job/memory.max", "1000\n"),
            ("job/memory.stat", "anon 900\nfile 70\nshmem 20\n"),
            ("job/step/memory.max", "800\n"),
            ("job/step/memory.stat", "anon 1\n"),
        ];
        assert_eq!(second(&crowded), Some(80));
        let full =
            [("job/memory.limit_in_bytes", "600\n"), ("job/memory.stat", "rss 1\ntotal_rss 700\n")];
        assert_eq!(free("4:cpu,memory", "cgroup cgroup rw,cpu,memory", &full), Some(0));
    }
}
