//! What is built on values alone: ranked moves, judged games and play.

mod analysis;
mod answer;
mod evaluation;
mod player;

pub use analysis::{Judgement, Mistake};
pub use answer::{Answer, RankedMove};
pub use evaluation::Evaluation;
#[cfg(feature = "query")]
pub(crate) use evaluation::as_word;
pub use player::Player;
