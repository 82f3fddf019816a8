//! Other people's machines: file systems of clusters, and limits on memory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::{FOUR, Run, command, finish, limited, run};

static MOCK: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mocks/file_system.rs");
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("file_system.so");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-o"]).args([&library, &source]);
    finish(&mut rustc, b"").ok();
    library
});

fn solve_on(file_system: &str, folder: &Path, more: &[&str]) -> Run {
    let mut solve = command(folder, &[&["solve", "--stones", "3"], more].concat());
    finish(solve.env("LD_PRELOAD", &*MOCK).env("FILE_SYSTEM", file_system), b"")
}

#[test]
fn a_file_system_without_locks_is_named_and_force_solves_on_it() {
    for file_system in ["lustre", "nfs-without-locks"] {
        let folder = tempfile::tempdir().unwrap();
        let refused = solve_on(file_system, folder.path(), &[]);
        assert!(refused.err.contains("--force") && !refused.err.contains("permissions"));
        refused.fails(1, "gives no locks");
        solve_on(file_system, folder.path(), &["--force"]).ok();
        run(folder.path(), &["verify"]).ok();
    }
}

#[test]
fn dead_drafts_are_cleared_on_nfs_and_live_ones_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let dead = folder.path().join(".morris-dead.part");
    let live = folder.path().join(".morris-live.part");
    fs::write(&dead, "half").unwrap();
    let writer = fs::File::create(&live).unwrap();
    writer.lock().unwrap();
    solve_on("nfs", folder.path(), &[]).ok();
    assert!(!dead.exists() && live.exists());
}

#[test]
fn files_are_written_on_a_share_that_refuses_to_flush() {
    let folder = tempfile::tempdir().unwrap();
    solve_on("smb", folder.path(), &[]).ok();
    run(folder.path(), &["verify"]).ok();
}

#[test]
fn a_solve_with_many_threads_and_few_addresses_runs_or_refuses() {
    let mut statuses = Vec::new();
    for kilobytes in [150_000, 190_000, 220_000, 250_000, 250_000, 300_000, 400_000] {
        let folder = tempfile::tempdir().unwrap();
        let solve = ["solve", "--stones", "4", "--threads", "8"];
        let ended = limited(&format!("ulimit -v {kilobytes}"), folder.path(), &solve);
        statuses.push(ended.status);
        if ended.status != Some(0) {
            ended.fails(1, "not enough memory");
        }
    }
    assert!(statuses.contains(&Some(0)) && statuses.contains(&Some(1)), "{statuses:?}");
}

#[test]
fn a_sample_that_no_disk_holds_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["huge.npz", "huge.csv"] {
        let out = folder.path().join(name);
        let sample = ["sample", "1000000000000000", "--out", out.to_str().unwrap()];
        // Should it start after all, this ends it.
        limited("ulimit -f 1000", &FOUR, &sample).fails(1, "not enough disk");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
