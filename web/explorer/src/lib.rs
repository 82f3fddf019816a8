//! What the explorer's page shows, as types that `web/api.js` mirrors. The server and the WebAssembly both
//! answer the page through [`Page::answer`], so rules, notation and analysis exist once.
//!
//! This crate is shared within the workspace only. It is not a stable interface.

mod outline;
mod page;
mod paste;
mod primer;
mod problem;
pub mod start;
mod view;
pub mod words;

pub use page::{Page, Question, Reply};
pub use problem::{POSITION_FORMS, Problem};
