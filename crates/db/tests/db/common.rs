#![allow(dead_code, reason = "each test file uses some of these")]

use std::fs;
use std::path::{Path, PathBuf};

use morris_board::{Material, Position};
use morris_db::Tablebase;
use morris_db::storage::Memory;

pub const THREES: Material = Material::moving(3, 3);

/// Gasser's figure 9: Black to move loses in 26 plies.
pub fn figure_9() -> Position {
    "@*******/********/OO@O**@* b".parse().unwrap()
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// The name and the bytes of each file of a fixture.
pub fn files(name: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
    let entries = fs::read_dir(fixture(name)).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
}

pub fn in_memory(name: &str) -> Memory {
    let mut memory = Memory::new();
    for (name, bytes) in files(name) {
        memory.insert(&name, bytes);
    }
    memory
}

pub fn tables() -> Tablebase {
    Tablebase::from_storage(in_memory("format-1")).unwrap()
}

pub fn pack_bytes() -> Vec<u8> {
    std::fs::read(fixture("format-3").join("three.pack")).unwrap()
}
