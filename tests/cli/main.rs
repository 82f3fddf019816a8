//! The command line, as users and their scripts meet it, on small games.

mod analyze;
mod docs;
mod engine;
mod files;
mod find;
mod limit;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod machines;
mod pack;
mod play;
mod probe;
mod report;
mod right_words;
mod rules;
mod serve;
mod site;
mod solve;
mod terms;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// Gasser's figure 9: Black to move loses in 26 plies.
const FIGURE_9: &str = "@*******/********/OO@O**@* b";

/// The five-stone game with distances, and the four-stone game without.
static FIVE: LazyLock<PathBuf> = LazyLock::new(|| solved("five", &["--stones", "5", "--distance"]));
static FOUR: LazyLock<PathBuf> = LazyLock::new(|| solved("four", &["--stones", "4"]));

/// Solves into the build's scratch folder, where a shared folder can outlive its tests.
fn solved(name: &str, switches: &[&str]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_dir_all(&folder);
    run(&folder, &[&["solve"], switches].concat()).ok();
    folder
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    // A script that starts an emulator can stand in for the program.
    let program = std::env::var_os("MORRIS").unwrap_or(env!("CARGO_BIN_EXE_morris").into());
    let mut command = Command::new(program);
    command.args(arguments).env("MORRIS_DB", folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

struct Run {
    status: Option<i32>,
    out: String,
    err: String,
}

fn run(folder: &Path, arguments: &[&str]) -> Run {
    feed(folder, arguments, b"")
}

/// Runs the program after a line of shell, which sets its limits.
#[cfg(unix)]
fn limited(limits: &str, folder: &Path, arguments: &[&str]) -> Run {
    finish(&mut command_after(limits, folder, arguments), b"")
}

#[cfg(unix)]
fn command_after(limits: &str, folder: &Path, arguments: &[&str]) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{limits} && exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_morris")]);
    shell.args(arguments).env("MORRIS_DB", folder).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}

fn feed(folder: &Path, arguments: &[&str], input: &[u8]) -> Run {
    finish(&mut command(folder, arguments), input)
}

fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.to_vec();
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code(), out, err }
}

impl Run {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    #[track_caller]
    fn fails(self, status: i32, message: &str) -> String {
        assert!(
            self.status == Some(status) && self.err.contains(message),
            "{:?}: {}",
            self.status,
            self.err
        );
        self.out
    }
}

/// The bytes of each file of a folder.
fn contents(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
}

fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
