//! How large a game may be. `docs/notation.md` states these.

pub const MAX_TURNS: usize = 10_000;
pub const MAX_TAGS: usize = 100;
/// Variations within each other.
pub const MAX_NESTING: usize = 64;
/// The text of one game.
pub const MAX_BYTES: usize = 4 << 20;
