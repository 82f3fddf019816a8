//! Prints the value and the best move of a position, using only the board and db crates.
//!
//!     cargo run --release -p morris-db --example best_move -- databases "@*******/********/OO@O**@* b"

use std::error::Error;

use morris_board::Position;
use morris_db::Tablebase;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, folder, text] = &arguments[..] else {
        return Err("usage: best_move FOLDER POSITION".into());
    };
    let tables = Tablebase::open(folder)?;
    let position = Position::parse(text, tables.rules())?;
    let answer = tables.answer(&position)?;
    println!("{} to move: {}", position.turn(), answer.value);
    if let Some(best) = answer.best_moves().next() {
        println!("best move: {best}");
    }
    Ok(())
}
