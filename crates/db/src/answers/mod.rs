//! What is built on values alone: ranked moves, and games judged and explained.

mod analysis;
mod answer;
mod evaluation;
mod explanation;

pub use analysis::{Accuracy, Judgement, Mistake};
pub use answer::{Answer, RankedMove};
pub use evaluation::Evaluation;
#[cfg(feature = "query")]
pub(crate) use evaluation::as_word;
pub use explanation::Explanation;
