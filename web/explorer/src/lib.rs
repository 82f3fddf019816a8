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

pub use page::{Page, Question, Reply};
pub use problem::{POSITION_FORMS, Problem};

/// The name that a site gives a file: the checksum of its bytes, in 16 hexadecimal digits.
pub fn content_name(bytes: &[u8]) -> String {
    format!("{:016x}", morris_db::format::checksum(bytes))
}
