/// Advice for a position that cannot be read.
pub const POSITION_FORMS: &str = "write it as in \"@*******/********/OO@O**@* b\", or \"white d7 g7 g1 black d5 g4 a4 black to move\"";

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    /// The user's text is at fault.
    #[error("{0}")]
    Input(String),
    /// A position cannot be read.
    #[error("cannot read the position: {error}")]
    Position {
        /// Why not.
        error: morris_board::ParsePositionError,
        /// Whether the text is a list of moves.
        is_moves: bool,
    },
    /// The tables cannot answer.
    #[error(transparent)]
    Tables(#[from] morris_db::Error),
}

impl Problem {
    pub(crate) fn input(message: impl ToString) -> Problem {
        Problem::Input(message.to_string())
    }
}
