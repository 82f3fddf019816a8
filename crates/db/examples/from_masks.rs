//! Asks for the outcome of a position that an engine holds as bit masks. It needs only the
//! feature `fs`:
//!
//!     cargo run --release -p morris-db --no-default-features --features fs --example from_masks -- databases

use std::error::Error;

use morris_board::{Position, Side, Stones};
use morris_db::Tablebase;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).ok_or("usage: from_masks FOLDER")?;
    let tables = Tablebase::open_with_cache(folder, 1 << 30)?;
    let white = Stones::from_bits(0x0B_0000); // d7, g7 and g1
    let black = Stones::from_bits(0x44_0001); // d5, g4 and a4
    let position = Position::new((white, 0), (black, 0), Side::Black).ok_or("no such position")?;
    println!("{}", tables.outcome(&position)?);
    Ok(())
}
