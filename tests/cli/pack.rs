use std::fs;

use crate::{FIGURE_9, FOUR, feed, run};

#[test]
fn every_reading_command_takes_a_pack_as_it_takes_its_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("four stones.pack");
    assert!(
        run(&FOUR, &["pack", file.to_str().unwrap()]).ok().contains("Every stored value decodes")
    );
    let commands: [&[&str]; 8] = [
        &["probe", FIGURE_9],
        &["probe", "--json", "--moves", "d6 f4 b4"],
        &["report", "--phase", "all", "--format", "csv"],
        &["checksums"],
        // Threads race for the same positions, which changes the count of nodes.
        &["prove", "--threads", "1", "--moves", "d6 f4 b4 d2 b6"],
        &["sample", "50", "--seed", "1", "--best-moves"],
        &["find", "--table", "3-3", "--outcome", "draw"],
        &["analyze", "-"],
    ];
    for arguments in commands {
        let [from_pack, from_folder] =
            [&file, &*FOUR].map(|db| feed(db, arguments, b"1. a7 b6 2. d7 d6 3. g7xb6").ok());
        assert_eq!(from_pack, from_folder, "{arguments:?}");
    }
    assert!(run(&file, &["verify", "--sample", "3"]).ok().contains("Passed"));
    run(&file, &["verify", "--full"]).fails(2, "needs a folder");
    run(&file, &["play"]).fails(1, "morris pack OUT --play");
    run(&file, &["find", "--plies", "3"]).fails(1, "--distance --db DIR");
    run(&file, &["solve"]).fails(2, "is a pack");
    run(&file, &["pack", "again.pack"]).fails(2, "is a pack");

    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
    run(&file, &["probe"]).fails(1, "four stones.pack is cut short");
}

#[test]
fn a_slip_is_refused_with_what_to_run() {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name: &str| scratch.path().join(name).to_str().unwrap().to_owned();
    let limited = scratch.path().join("limited");
    let out = path("out.pack");
    run(&FOUR, &["pack", &out, "--play"]).fails(2, "morris solve --stones 4 --draw-after 100");
    run(&limited, &["solve", "--stones", "3", "--draw-after", "30"]).ok();
    run(&limited, &["pack", &out]).fails(2, "add --play");
    run(&limited, &["pack", "--play", &path("limited/3-3.wdl")]).fails(2, "belongs to a table");
    run(&limited, &["pack", "--play", &path("limited")]).fails(1, "not an ordinary file");
    run(&limited, &["pack", "--play", &path("nowhere/out.pack")]).fails(1, "cannot write");
    for _ in 0..2 {
        run(&limited, &["pack", "--play", &out]).ok();
    }
    let engine = feed(
        out.as_ref(),
        &["uci"],
        format!("position fen {FIGURE_9}\ngo movetime 50\n").as_bytes(),
    );
    assert!(engine.ok().contains("score cp -199"));

    fs::remove_file(limited.join("3-3.dtc")).unwrap();
    run(&limited, &["pack", "--play", &out]).fails(1, "to a capture of table 3-3 are missing");
}
