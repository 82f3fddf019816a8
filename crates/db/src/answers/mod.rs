//! What is built on values alone: ranked moves, judged games and play.

mod analysis;
mod answer;
mod evaluation;
mod player;

pub use analysis::{Judgement, Mistake};
pub use answer::{Answer, RankedMove};
pub use evaluation::Evaluation;
pub use player::Player;
