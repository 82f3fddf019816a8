//! The folder that `site` writes. The browser tests are of what it does there.

use std::fs;
use std::path::{Path, PathBuf};

use morris_db::Tablebase;
use morris_explorer::content_name;

use crate::{FIVE, FOUR, Run, command, finish, run};

/// A scratch folder with stand-ins for the WebAssembly, which `site` only copies.
struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Home {
        let home = Home(tempfile::tempdir().unwrap());
        fs::create_dir(home.path("wasm")).unwrap();
        for name in ["wasm/reader.js", "wasm/reader_bg.wasm"] {
            fs::write(home.path(name), name).unwrap();
        }
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn site(&self, db: impl AsRef<Path>, more: &[&str]) -> Run {
        let mut site = command(db.as_ref(), &[&["site", "site"], more].concat());
        finish(site.current_dir(&self.0).env("MORRIS_WASM", "wasm"), b"")
    }

    /// The pack, put together as the page does it. Each file must have the checksum that leads to it.
    fn pack(&self) -> Tablebase {
        let checked = |name: String, checksum: &str| {
            let bytes = fs::read(self.path("site").join(name)).unwrap();
            assert_eq!(content_name(&bytes), checksum);
            bytes
        };
        let index = fs::read_to_string(self.path("site/index.html")).unwrap();
        let id = &index.split_once("app/").unwrap().1[..16];
        let manifest: serde_json::Value =
            serde_json::from_slice(&checked(format!("app/{id}/manifest.json"), id)).unwrap();
        for (name, checksum) in manifest["files"].as_object().unwrap() {
            checked(format!("app/{id}/{name}"), checksum.as_str().unwrap());
        }
        let names = manifest["data"]["pack"]["names"].as_str().unwrap();
        let names = (0..names.len()).step_by(16).map(|at| &names[at..at + 16]);
        let pieces = names.flat_map(|name| checked(format!("data/{name}.bin"), name));
        Tablebase::from_bytes(pieces.collect::<Vec<_>>()).unwrap()
    }
}

#[test]
fn from_nothing_it_solves_the_game_with_a_limit_and_can_be_run_again() {
    let home = Home::new();
    assert!(home.site("new", &["--stones", "3"]).err.contains("Solving"));
    fs::remove_file(home.path("new/3-3.dtc")).unwrap();
    let again = home.site("new", &["--stones", "3"]);
    assert!(again.err.contains("Solving") && !again.err.contains("only analyses"), "{}", again.err);
    assert!(again.ok().contains("The site is in site"));
    assert_eq!(home.pack().rules().draw_after(), Some(100));
    assert!(!home.path("site/.morris.pack").exists());
    home.site("new", &["--stones", "4"]).fails(2, "leave out the rules");
}

#[test]
fn from_outcomes_it_says_that_it_only_analyses_and_replaces_only_its_own_files() {
    let home = Home::new();
    home.site("new", &["--stones", "3"]).ok();
    let [old, mine] = ["site/old.js", "site/data/mine.bin"].map(|name| home.path(name));
    fs::write(home.path("site/morris-site.json"), r#"{"files": ["old.js", "../wasm/reader.js"]}"#)
        .unwrap();
    for path in [&old, &mine].iter() {
        fs::write(path, "").unwrap();
    }
    let earlier: Vec<_> = fs::read_dir(home.path("site/data")).unwrap().flatten().collect();

    assert!(home.site(&*FOUR, &[]).err.contains("It only analyses"));
    assert_eq!(home.pack().rules().stones(), 4);
    assert!(earlier.iter().all(|file| file.path().exists() == (file.path() == mine)));
    assert!(!old.exists() && home.path("wasm/reader.js").exists());
    assert_eq!(fs::read_dir(home.path("site/app")).unwrap().count(), 1);
}

#[test]
fn what_cannot_work_is_refused_before_anything_is_written() {
    let home = Home::new();
    let pack = home.path("four.pack");
    run(&FOUR, &["pack", pack.to_str().unwrap()]).ok();
    let five = FIVE.to_str().unwrap();
    home.site(&pack, &["--tables", five]).fails(2, "is not the folder of this pack");
    home.site(&*FOUR, &["--tables", five]).fails(2, "leave out --tables");
    home.site(FOUR.join("3-3.wdl"), &[]).fails(2, "is a single table");
    home.site("fuor.pack", &[]).fails(1, "fuor.pack");
    home.site("site/tables", &[]).fails(2, "would hold the tables too");
    home.site("new", &["--wasm", "nowhere"]).fails(1, "cargo wasm");
    let mut without_rust = command(Path::new("new"), &["site", "site"]);
    without_rust.current_dir(&home.0).env_remove("MORRIS_WASM").env("PATH", "");
    finish(&mut without_rust, b"").fails(1, "needs Rust");
    assert!(!home.path("site").exists() && !home.path("new").exists());

    fs::create_dir(home.path("site")).unwrap();
    fs::write(home.path("site/index.html"), "mine").unwrap();
    home.site(&pack, &[]).fails(2, "has other files in it");
}

#[test]
fn it_keeps_within_a_hosts_limits_or_names_the_least_that_would_do() {
    let home = Home::new();
    let pack = home.path("five.pack");
    run(&FIVE, &["pack", pack.to_str().unwrap()]).ok();
    let least = |limit: &[&str]| {
        let refused = home.site(&pack, limit);
        let rest = refused.err.split_once(&format!("give {} ", limit[0])).unwrap().1;
        let least = rest.split(' ').next().unwrap().to_owned();
        refused.fails(2, "no site fits these limits");
        least
    };
    let files = least(&["--max-files", "20"]);
    let size = least(&["--max-size", "100kB"]);
    home.site("new", &["--max-size", "50MB"]).fails(2, "the least takes about 2");
    home.site("new", &["--max-size", "500"]).fails(2, "with its unit");
    assert!(!home.path("site").exists() && !home.path("new").exists());

    let limits = ["--max-files", &files, "--max-size", &size, "--tables", FIVE.to_str().unwrap()];
    home.site(&pack, &limits).ok();
    assert_eq!(home.pack().rules().stones(), 5);
    let sizes = sizes_within(&home.path("site"));
    assert!(sizes.len() <= files.parse().unwrap());
    let megabytes: u64 = size.strip_suffix("MB").unwrap().parse().unwrap();
    assert!(sizes.iter().sum::<u64>() <= megabytes * 1_000_000);
}

fn sizes_within(path: &Path) -> Vec<u64> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sizes_within(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.metadata().unwrap().len()],
    }
}
