//! Reads tables that are built into the program. It needs no file system and no C compiler:
//!
//!     cargo run -p morris-db --no-default-features --example from_memory

use morris_db::Tablebase;
use morris_db::storage::Memory;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut files = Memory::new();
    files.insert("3-3.wdl", include_bytes!("../tests/data/format-1/3-3.wdl"));
    files.insert("3-3.dist", include_bytes!("../tests/data/format-1/3-3.dist"));
    let tables = Tablebase::from_storage(files)?;
    println!("{}", tables.value(&"@*******/********/OO@O**@* b".parse()?)?);
    Ok(())
}
