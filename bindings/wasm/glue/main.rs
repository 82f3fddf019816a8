//! What `wasm-bindgen --target web` does. Built here, it always has the library's own version.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, wasm, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: glue WASM FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen
        .input_path(wasm)
        .out_name("reader")
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .generate(folder)?)
}
