//! Games as text: PGN, PlayOK numbers, GoldToken text and bare move lists.
//!
//! A text passes through `scanner` and `line` (what each word is, given its line), `reader` (what
//! only the next line tells), `games` (which game it belongs to), and `header` and `movetext` (the
//! grammar of one game). The result is a `tree`, which `write` prints.

mod dialects;
mod doubt;
mod fault;
mod games;
mod header;
mod lexer;
mod limits;
mod line;
mod movetext;
mod numbering;
mod reader;
#[expect(clippy::too_many_lines, reason = "its loop has a case for each lexeme")]
mod scanner;
mod tag;
mod token;
mod tree;
mod variants;
mod write;

pub use fault::{RecordError, RecordFault};
pub use reader::RecordReader;
pub use tree::{Note, Record};
