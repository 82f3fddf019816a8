//! Games as text. `docs/notation.md` has the grammar, and each stage here is one part of it:
//!
//! | Stage | Job |
//! |---|---|
//! | `lexer`, `line` | The words of a line, and from them alone, its kind |
//! | `scanner`, `token` | The tokens of a line |
//! | `games` | Where each game ends |
//! | `reader` | A game's titles, tags and start, and by `stated`, its rules |
//! | `moves`, `numbering` | Its moves and notes. Only here do the rules of the game come in. |
//! | `hints` | Words to add to an error |
//!
//! The result is a `tree`, which `write` prints.

mod fault;
mod games;
mod hints;
mod lexer;
mod line;
mod moves;
mod numbering;
mod reader;
mod scanner;
mod stated;
mod tag;
mod token;
mod tree;
mod variants;
mod write;

pub use fault::{RecordError, RecordFault};
pub use line::LineKind;
pub use reader::RecordReader;
pub use tree::{Note, Record, Variation};

// How large a game may be, as `docs/notation.md` states.
const MAX_TURNS: usize = 10_000;
const MAX_TAGS: usize = 100;
const MAX_NESTING: usize = 64;
const MAX_BYTES: usize = 4 << 20;
