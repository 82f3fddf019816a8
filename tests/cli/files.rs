//! Nothing that a user had is lost, and nothing is left behind.

use std::fs;
use std::time::Duration;

use crate::{FIVE, FOUR, command, contents, feed, run};

#[test]
fn no_output_replaces_a_table_or_a_pack() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    run(folder.path(), &["solve", "--stones", "3"]).ok();
    run(folder.path(), &["pack", &path("q.pack")]).ok();
    fs::copy(path("3-3.wdl"), path("renamed.csv")).unwrap();
    let before = contents(folder.path());
    let writers: [&[&str]; 4] = [
        &["sample", "3", "--out"],
        &["find", "--table", "3-3", "--out"],
        &["analyze", "-", "--pgn"],
        &["report", "--chart"],
    ];
    for db in [&path("q.pack"), &path(""), FOUR.to_str().unwrap()] {
        for (writer, target) in writers
            .iter()
            .flat_map(|writer| ["q.pack", "3-3.wdl", "renamed.csv"].map(|target| (writer, target)))
        {
            let refused = feed(db.as_ref(), &[writer, &[&*path(target)][..]].concat(), b"1. d6");
            assert_eq!(refused.status, Some(2), "{writer:?} {target}: {}", refused.err);
        }
    }
    assert!(contents(folder.path()) == before);
}

#[test]
fn the_next_run_clears_what_a_killed_one_left() {
    for (killed, again) in [
        (&["sample", "20000000", "--out"][..], &["sample", "3", "--out"][..]),
        (&["pack"], &["pack"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("out.csv");
        let out = [out.to_str().unwrap()];
        let mut child = command(&FIVE, &[killed, &out].concat()).spawn().unwrap();
        while fs::read_dir(&folder).unwrap().count() == 0 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(!contents(folder.path()).contains_key(std::ffi::OsStr::new("out.csv")));
        run(&FOUR, &[again, &out].concat()).ok();
        assert_eq!(contents(folder.path()).into_keys().collect::<Vec<_>>(), ["out.csv"]);
    }
}

#[test]
fn keeping_the_opening_costs_no_table_and_leaves_a_folder_that_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let solve =
        |more: &[&str]| run(folder.path(), &[&["solve", "--stones", "4"], more].concat()).ok();
    solve(&["--only-moving", "--reachable"]);
    solve(&["--keep", "opening"]);
    run(folder.path(), &["verify"]).ok();
    solve(&[]);
    let whole = contents(folder.path());
    solve(&["--keep", "opening"]);
    assert!(contents(folder.path()) == whole);
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_stops_the_solve_with_the_finished_tables_intact() {
    let folder = tempfile::tempdir().unwrap();
    let solve = ["solve", "--stones", "4"];
    crate::limited("trap '' XFSZ && ulimit -f 100", folder.path(), &solve).fails(1, "cannot write");
    let left = contents(folder.path());
    let whole = contents(&FOUR);
    assert!(left.len() > 1 && left.iter().all(|(name, bytes)| whole.get(name) == Some(bytes)));
    run(folder.path(), &solve).ok();
    assert!(contents(folder.path()) == whole);
}

#[cfg(target_os = "linux")]
#[test]
fn an_export_needs_less_memory_than_its_rows() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("many.npz");
    let sample = ["sample", "32000000", "--out", out.to_str().unwrap()];
    crate::limited("export RAYON_NUM_THREADS=2 && ulimit -v 400000", &FOUR, &sample).ok();
    assert!(fs::metadata(out).unwrap().len() > 400_000 << 10);
}
