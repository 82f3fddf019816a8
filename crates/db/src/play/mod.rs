//! Playing to win, playing weakly on purpose, and setting puzzles. `docs/playing.md` explains them.

mod chances;
mod draws;
mod level;
mod player;
mod puzzle;

pub use level::Level;
pub use player::Player;
pub use puzzle::Puzzle;
