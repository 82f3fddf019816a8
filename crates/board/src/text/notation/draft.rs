//! What the readers of positions share.

use crate::{Position, Rules, Side, Stones};

/// Text that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParsePositionError(String);

pub type Parsed<T> = Result<T, ParsePositionError>;

pub fn refuse<T>(reason: impl Into<String>) -> Parsed<T> {
    Err(ParsePositionError(reason.into()))
}

/// The longest text that is read as a position, in bytes.
pub const MAX_LENGTH: usize = 1024;

/// What every notation says, with White's entry before Black's.
#[derive(Default)]
pub struct Draft {
    pub stones: [Stones; 2],
    pub hands: [u8; 2],
    /// Absent where the text says only that the game is over.
    pub side: Option<Side>,
    pub over: bool,
    pub pending_takes: u8,
    pub counter: Option<String>,
}

impl Draft {
    pub fn finish(self, rules: Rules) -> Parsed<Position> {
        let [white, black] = [0, 1].map(|side| (self.stones[side], self.hands[side]));
        let Some(mut position) = Position::new(white, black, self.side.unwrap_or(Side::White))
        else {
            return refuse("a side has more than 12 stones");
        };
        if let Some(point) = (position.occupied() - rules.points()).iter().next() {
            return refuse(format!("a board of two rings has no point {point}"));
        }
        position.pending_takes = self.pending_takes;
        // Programs disagree on whose turn it is once the game is over. Here it is the loser's.
        let lost = |position: Position| position.ending(rules) == Some(crate::Outcome::Loss);
        let swap = self.over && !lost(position) && lost(position.passed());
        Ok(if swap { position.passed() } else { position })
    }
}

pub fn count(field: &str, what: &str, most: u8) -> Parsed<u8> {
    match field.parse() {
        Ok(count) if count <= most => Ok(count),
        _ => refuse(format!("{what} must be a number from 0 to {most}, not {field:?}")),
    }
}
