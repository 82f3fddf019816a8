//! The site's WebAssembly. It is no part of the program, whose build it would double.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::failure::{Cause, Failure, Result};
use crate::show;

const FILES: [&str; 2] = ["reader.js", "reader_bg.wasm"];
/// Where a release has them: beside the program in an archive, and in the source of a package.
const RELEASED: &str = "wasm";
/// The program's source. That of an archive is on another machine.
const SOURCE: Option<&str> = match option_env!("MORRIS_ARCHIVE") {
    Some(_) => None,
    None => Some(env!("CARGO_MANIFEST_DIR")),
};
const TARGET: &str = "wasm32-unknown-unknown";

/// The name and the bytes of each file, from the given folder or else from the usual ones.
pub fn files(given: Option<&Path>) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let program = env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
    let beside = program.with_file_name(RELEASED);
    let folder = match (given, SOURCE.map(Path::new).filter(|_| !has_files(&beside))) {
        (Some(folder), _) => folder.to_owned(),
        (None, Some(source)) => from_source(source)?,
        (None, None) => beside,
    };
    if !has_files(&folder) {
        let message = format!("the site's WebAssembly is not in {}", folder.display());
        return Err(Failure::new(Cause::Other, message).hint(
            "give --wasm the folder `wasm` of a release's archive, or run `cargo wasm` in the source of morris and give it bindings/wasm/pkg",
        ));
    }
    let read = |name| match fs::read(folder.join(name)) {
        Ok(bytes) => Ok((name, bytes)),
        Err(error) => Err(Failure::new(Cause::Other, format!("cannot read {name}: {error}"))),
    };
    FILES.into_iter().map(read).collect()
}

/// The folder that has the files, in the source that the program was built from.
fn from_source(source: &Path) -> Result<PathBuf> {
    if source.join("bindings/wasm").is_dir() {
        return build(source);
    }
    if source.is_dir() {
        return Ok(source.join(RELEASED));
    }
    // Cargo deletes what it has fetched once that has not been used for a while.
    let message = format!(
        "the site's WebAssembly is built from the source of morris, and {} is gone",
        source.display()
    );
    Err(Failure::new(Cause::Other, message).hint(
        "run your `cargo install` again with --force, which fetches it; or give --wasm the folder `wasm` of a release's archive",
    ))
}

fn has_files(folder: &Path) -> bool {
    FILES.iter().all(|name| folder.join(name).is_file())
}

/// Builds it from the program's own source, which is quick when nothing has changed.
fn build(source: &Path) -> Result<PathBuf> {
    let run = |program| {
        let mut command = Command::new(program);
        command.current_dir(source);
        command
    };
    let library = run("rustc").args(["--print", "target-libdir", "--target", TARGET]).output();
    let lacks = |what| Failure::new(Cause::Other, format!("the site's WebAssembly needs {what}"));
    let Ok(library) = library else {
        return Err(
            lacks("Rust").hint("install it from https://rustup.rs, or name a folder with --wasm")
        );
    };
    if !Path::new(String::from_utf8_lossy(&library.stdout).trim()).is_dir() {
        return Err(
            lacks("another target of Rust").hint(format!("run `rustup target add {TARGET}`"))
        );
    }
    show::note("Building the site's WebAssembly.");
    match run("cargo").arg("wasm").status() {
        Ok(status) if status.success() => Ok(source.join("bindings/wasm/pkg")),
        _ => Err(Failure::new(Cause::Other, "the site's WebAssembly could not be built")
            .hint(format!("run `cargo wasm` in {} to see why", source.display()))),
    }
}

#[test]
fn a_source_that_cargo_has_cleared_is_named_with_the_remedy() {
    let cache = tempfile::tempdir().unwrap();
    let failure = from_source(&cache.path().join("checkout")).unwrap_err().line();
    assert!(failure.contains("checkout is gone") && failure.contains("cargo install"), "{failure}");
}
