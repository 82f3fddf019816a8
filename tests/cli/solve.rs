use std::fs;
#[cfg(unix)]
use std::path::Path;
use std::time::Duration;

use crate::{FIVE, FOUR, command, contents, json_lines, run};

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
fn with_no_rule_given_a_folder_keeps_its_own_and_sizes_are_rounded() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--stones", "3", "--no-flying"]).ok();
    let again = run(folder.path(), &["solve", "--distance"]);
    assert!(
        !again
            .err
            .lines()
            .find(|line| line.contains("MB"))
            .unwrap()
            .trim_end_matches('.')
            .contains('.')
    );
    assert!(
        again.ok().contains("(3 stones, no flying)") && folder.path().join("3-3.dist").exists()
    );
}

#[test]
fn gassers_search_proves_only_what_its_tables_can() {
    let prove = |tables| run(&FIVE, &["prove", "--tables", tables]).ok();
    assert_eq!(prove("5-5,5-4,4-4,5-3,4-3,3-3").matches("draws: proved").count(), 2);
    assert_eq!(prove("3-3").matches("not proved").count(), 2);
    run(&FIVE, &["prove", "--tables", "9-9"]).fails(2, "no table 9-9");
}

#[test]
fn bad_requests_are_refused_with_nothing_touched() {
    let before = contents(&FOUR);
    run(&FOUR, &["solve", "--stones", "9", "--distance"])
        .fails(2, "morris solve --stones 4 --distance");
    run(&FOUR, &["solve", "--stones", "13"]).fails(2, "from 3 to 12");
    run(&FOUR, &["solve", "--stones", "4", "--up-to", "5-3"]).fails(2, "no table 5-3");
    assert!(contents(&FOUR) == before);
}

#[test]
fn a_solve_that_is_killed_again_and_again_ends_with_the_same_bytes() {
    let mut random = fastrand::Rng::with_seed(9);
    for keep in [&[][..], &["--keep", "opening"]] {
        let arguments = [&["solve", "--stones", "5", "--distance"], keep].concat();
        let [killed, undisturbed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        run(undisturbed.path(), &arguments).ok();
        let tables = || {
            let names = fs::read_dir(&killed).unwrap().map(|entry| entry.unwrap().file_name());
            names.filter(|name| name.to_str().unwrap().contains(".dist")).count()
        };
        // Each kill waits for a few more files, so that it lands within the solve on any machine.
        let mut cut_short = 0;
        for _ in 0..12 {
            let wanted = tables() + random.usize(1..4);
            let mut child = command(killed.path(), &arguments).spawn().unwrap();
            while tables() < wanted && child.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_micros(random.u64(..2000)));
            }
            child.kill().unwrap();
            cut_short += usize::from(!child.wait().unwrap().success() && tables() < 68);
        }
        assert!(cut_short >= 3, "only {cut_short} solves were cut short");
        run(killed.path(), &arguments).ok();
        assert!(contents(killed.path()) == contents(undisturbed.path()));
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_stops_the_solve_cleanly() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let [home, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    run(folder.path(), &["solve", "--stones", "4", "--up-to", "3-3"]).ok();
    let before = contents(folder.path());
    let program = home.path().join("morris");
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
    assert!(contents(folder.path()) == before);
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

#[test]
fn the_independent_check_ends_with_what_it_established() {
    let last_line = |folder, more: &[&str]| {
        run(folder, &[&["verify", "--independent"], more].concat())
            .ok()
            .lines()
            .last()
            .unwrap()
            .to_owned()
    };
    assert!(
        last_line(&FOUR, &[]).ends_with("do not rule out a cycle of false wins; distances would.")
    );
    assert!(
        last_line(&FIVE, &["--up-to", "4-3"]).ends_with("this proves every one of those values.")
    );
    let one = last_line(&FIVE, &["--table", "3-4"]);
    assert!(
        one.contains("760,398 classes of table 3-4") && one.ends_with("pass too: 3-3, 4-3."),
        "{one}"
    );
    run(&FIVE, &["verify", "--independent", "--table", "7-6"]).fails(2, "no table 7-6");
}

/// A table's values do not depend on how many stones the game started with.
#[test]
fn checksums_are_the_published_ones() {
    let ours = run(&FIVE, &["checksums"]).ok();
    let published = include_str!("../../docs/checksums.txt");
    assert_eq!(ours.lines().count(), 2 * 68);
    let moving: Vec<&str> = ours.lines().filter(|line| line.matches('-').count() == 1).collect();
    assert!(moving.len() == 2 * 9 && moving.iter().all(|line| published.contains(line)));

    let compare =
        |list: &str| crate::feed(&FOUR, &["checksums", "--compare", "-"], list.as_bytes());
    let agreed = compare(published).ok();
    assert_eq!(
        compare(&format!("My list\r\n\r\n{}", published.to_uppercase().replace("  ", ";"))).ok(),
        agreed
    );
    let line = moving.iter().find(|line| line.ends_with(" 4-3.wdl")).unwrap();
    let changed = published.replace(line, "0123456789abcdef  4-3.wdl");
    assert!(compare(&changed).fails(1, "1 of ").contains("4-3.wdl differs"));
    compare("no list at all").fails(2, "no checksum");
    compare("0123  4-3.wdl").fails(2, "line 1");
}

#[test]
fn verify_takes_the_options_of_a_partial_solve_and_its_hint_mends_the_folder() {
    for part in [&["--only-moving"][..], &["--up-to", "4-3"]] {
        let home = tempfile::tempdir().unwrap();
        let folder =
            home.path().join(if cfg!(unix) { "Zoë's $HOME (new)" } else { "Zoë's & (new)" });
        run(&folder, &[&["solve", "--stones", "4", "--distance"], part].concat()).ok();
        let verify = || run(&folder, &[&["verify", "--full"], part].concat());
        verify().ok();

        for name in ["3-3.wdl", "4-3.dist"] {
            fs::remove_file(folder.join(name)).unwrap();
        }
        let hint = shlex::split(verify().err.split('`').nth(1).unwrap()).unwrap();
        assert_eq!(hint.last().unwrap(), folder.to_str().unwrap());
        run(home.path(), &hint[1..].iter().map(String::as_str).collect::<Vec<_>>()).ok();
        verify().ok();
    }
}

#[test]
fn a_solve_caps_its_threads() {
    let folder = tempfile::tempdir().unwrap();
    let solve = |more: &[&str]| {
        run(folder.path(), &[&["solve", "--stones", "4", "--only-moving"], more].concat())
    };
    solve(&["--threads", "60000"]).fails(0, "threads: more only slow this machine down");
}

#[cfg(target_os = "linux")]
#[test]
fn a_solve_that_cannot_fit_its_memory_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    crate::limited("ulimit -v 1000000", folder.path(), &["solve", "--distance"])
        .fails(1, "not enough memory");
}

/// In a mount namespace of its own, the program is shown a made-up control group below the root.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a system that gives mount namespaces"]
fn the_memory_limit_of_a_job_is_seen() {
    let isolated = |script: &str, home: &Path| {
        let mut shell = std::process::Command::new("unshare");
        shell.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            script,
            env!("CARGO_BIN_EXE_morris"),
        ]);
        shell.current_dir(home).output().ok()
    };
    let home = tempfile::tempdir().unwrap();
    fs::create_dir_all(home.path().join("groups/job/step")).unwrap();
    let mount = format!("1 1 0:1 / {}/groups rw - cgroup2 cgroup2 rw\n", home.path().display());
    let mut made_up = vec![
        ("cgroup".to_owned(), "0::/job/step\n"),
        ("mountinfo".into(), &mount),
        ("groups/cgroup.controllers".into(), "memory\n"),
    ];
    for (group, limit) in [("job", "50000000\n"), ("job/step", "max\n")] {
        let fields = [("max", limit), ("current", "0\n"), ("stat", "anon 0\n")];
        made_up.extend(fields.map(|(name, text)| (format!("groups/{group}/memory.{name}"), text)));
    }
    for (name, text) in made_up {
        fs::write(home.path().join(name), text).unwrap();
    }

    let pretend =
        "mount --bind cgroup /proc/$$/cgroup && mount --bind mountinfo /proc/$$/mountinfo";
    let output =
        isolated(&format!("{pretend} && exec \"$0\" solve --stones 3 --db t"), home.path());
    let message = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(
        message.contains("not enough memory") && message.contains("50 MB are free"),
        "{message}"
    );
}
