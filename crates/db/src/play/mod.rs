//! Playing to win, playing weakly on purpose, and setting puzzles. `docs/playing.md` explains them.

mod chances;
mod level;
mod player;
mod prospect;
mod puzzle;

pub use level::Level;
pub use player::Player;
pub use prospect::Prospect;
pub use puzzle::Puzzle;
