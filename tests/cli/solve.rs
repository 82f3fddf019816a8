use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::{FIVE, FOUR, command, json_lines, run};

fn files(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn a_solve_ends_with_the_percentages_the_chart_and_the_value() {
    let again = run(&FIVE, &["solve", "--stones", "5"]);
    assert!(again.err.contains("won-percentages.svg") && FIVE.join("won-percentages.png").exists());
    let out = again.ok();
    assert!(
        out.contains("82.9") && out.ends_with("Nine Men's Morris (5 stones) is a draw.\n"),
        "{out}"
    );
}

#[test]
fn bad_requests_are_refused_with_nothing_touched() {
    let before = files(&FOUR);
    run(&FOUR, &["solve", "--distance"]).fails(2, "morris solve --stones 4 --distance");
    run(&FOUR, &["solve", "--stones", "13"]).fails(2, "from 3 to 12");
    run(&FOUR, &["solve", "--stones", "4", "--up-to", "5-3"]).fails(2, "no table 5-3");
    assert!(files(&FOUR) == before);
}

#[test]
fn a_solve_that_is_killed_again_and_again_ends_with_the_same_bytes() {
    let mut random = fastrand::Rng::with_seed(9);
    for keep in [&[][..], &["--keep", "opening"]] {
        let arguments = [&["solve", "--stones", "5", "--distance"], keep].concat();
        let [killed, undisturbed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for _ in 0..12 {
            let mut child = command(killed.path(), &arguments).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(random.u64(10..250)));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        run(killed.path(), &arguments).ok();
        run(undisturbed.path(), &arguments).ok();
        assert!(files(killed.path()) == files(undisturbed.path()));
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_stops_the_solve_cleanly() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let [home, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    run(folder.path(), &["solve", "--stones", "4", "--up-to", "3-3"]).ok();
    let (before, program) = (files(folder.path()), home.path().join("morris"));
    // Root may write anywhere, so it runs a copy of the program as nobody.
    assert!(
        std::process::Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_morris"))
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    let mut solve = std::process::Command::new(program);
    if fs::metadata(&home).unwrap().uid() == 0 {
        solve.uid(65534);
    }
    let set_mode =
        |path: &Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(home.path(), 0o755);
    set_mode(folder.path(), 0o555);
    let output =
        solve.args(["solve", "--stones", "4", "--db"]).arg(folder.path()).output().unwrap();
    set_mode(folder.path(), 0o755);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1)
            && message.contains("cannot write")
            && message.contains("permissions"),
        "{message}"
    );
    assert!(files(folder.path()) == before);
}

#[test]
fn verify_and_prove_say_what_they_established() {
    let out = run(&FOUR, &["verify", "--full"]).ok();
    assert!(out.contains("do not rule out a cycle") && out.ends_with("Passed.\n"), "{out}");
    let proof = &json_lines(&run(&FIVE, &["prove", "--json"]).ok())[0];
    assert_eq!(
        (proof["outcome"].as_str(), proof["placing_tables_agree"].as_bool()),
        (Some("draw"), Some(true))
    );

    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["verify"]).fails(1, "morris solve");
    run(folder.path(), &["solve", "--variant", "lasker", "--stones", "3", "--only-moving"]).ok();
    run(folder.path(), &["verify"]).fails(1, "is missing");
    run(folder.path(), &["prove"]).fails(2, "positions repeat");
}

/// A table's values do not depend on how many stones the game started with.
#[test]
fn checksums_are_the_published_ones() {
    let (ours, published) =
        (run(&FIVE, &["checksums"]).ok(), include_str!("../../docs/checksums.txt"));
    assert_eq!(ours.lines().count(), 2 * 68);
    let moving: Vec<&str> = ours.lines().filter(|line| line.matches('-').count() == 1).collect();
    assert!(moving.len() == 2 * 9 && moving.iter().all(|line| published.contains(line)));
}
