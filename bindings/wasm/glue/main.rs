//! `cargo wasm`: builds the reader's WebAssembly into `bindings/wasm/pkg`, with the JavaScript that
//! loads it. Built here, wasm-bindgen always has the library's own version.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.."))?;
    // A published site must not tell the name of its builder's home.
    let home = env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
    let flags: Vec<_> = ["-Ctarget-feature=+simd128".into()].into_iter().chain(home).collect();
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--quiet", "--locked", "--package", "morris-wasm", "--profile", "wasm"])
        .args(["--target", TARGET, "--target-dir", "target/wasm"])
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .status()?;
    if !status.success() {
        return Err(format!("the build failed; it needs `rustup target add {TARGET}`").into());
    }
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(format!("target/wasm/{TARGET}/wasm/morris_wasm.wasm"))
        .out_name("reader")
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .generate("bindings/wasm/pkg")?;
    fs::copy("web/site/morris.js", "bindings/wasm/pkg/morris.js")?;
    Ok(())
}
