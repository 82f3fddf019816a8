//! What is built on values alone: ranked moves, and games judged and explained.

mod analysis;
mod answer;
mod explanation;
pub mod json;
mod lines;
mod repetition;

pub use analysis::{Accuracy, Judgement, Mistake};
pub use answer::{Answer, RankedMove, Replies};
pub use explanation::Explanation;
pub use lines::deciding_line;
pub use repetition::Repetitions;
