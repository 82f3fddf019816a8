//! Positions as text.

mod find;
mod lists;
mod programs;

use std::fmt;
use std::str::FromStr;

pub(crate) use find::find_position;

use crate::record::{lexemes, names_a_point};
use crate::{CountedPosition, Point, Position, Rules, Side, Stones};

/// Text that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParsePositionError(String);

type Parsed<T> = Result<T, ParsePositionError>;

fn refuse<T>(reason: impl Into<String>) -> Parsed<T> {
    Err(ParsePositionError(reason.into()))
}

/// The longest text that is read as a position, in bytes.
const MAX_LENGTH: usize = 1024;
const FORMS: &str = "it is in none of the forms that are read: Sanmill FEN, with three rings of eight \
                     points; MFEN; the clipboard text of 33 or more numbers; or lists of points";

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_fen(0, f)
    }
}

impl fmt::Display for CountedPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.write_fen(self.counter, f)
    }
}

impl Position {
    fn write_fen(&self, counter: u16, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for point in Point::all() {
            if point.index() == 8 || point.index() == 16 {
                f.write_str("/")?;
            }
            f.write_str(match self.at(point) {
                Some(Side::White) => "O",
                Some(Side::Black) => "@",
                None => "*",
            })?;
        }
        let side = if self.side == Side::White { 'w' } else { 'b' };
        // The phase is the mover's. White's last placement still has its capture in that phase.
        let has_just_placed = self.pending_takes > 0 && self.opponent_hand == 1;
        let phase = if self.mover_hand == 0 && !has_just_placed { 'm' } else { 'p' };
        let action = match (self.pending_takes, self.mover_hand) {
            (1.., _) => 'r',
            (0, 1..) => 'p',
            (0, 0) => 's',
        };
        write!(f, " {side} {phase} {action}")?;
        for side in [Side::White, Side::Black] {
            write!(f, " {} {}", self.stones(side).len(), self.hand(side))?;
        }
        for side in [Side::White, Side::Black] {
            write!(f, " {}", if side == self.side { self.pending_takes } else { 0 })?;
        }
        write!(f, " -1 -1 -1 -1 0 {counter} 1 ids:nodes")
    }
}

impl FromStr for Position {
    type Err = ParsePositionError;

    fn from_str(text: &str) -> Parsed<Position> {
        Position::parse(text, Rules::default())
    }
}

impl Position {
    /// Reads Sanmill FEN, MFEN, Malom's text or lists of points, with or without a label or a tag
    /// around them. Malom counts the stones *placed*, so the rules are needed to know the hands;
    /// [`str::parse`] assumes nine stones.
    ///
    /// ```
    /// use morris_board::Position;
    ///
    /// let fen: Position = "[FEN \"@*******/********/OO@O**@* b\"]".parse()?;
    /// assert_eq!("white d7 g7 g1, black 8 15 10, black to move".parse(), Ok(fen));
    /// # Ok::<(), morris_board::ParsePositionError>(())
    /// ```
    ///
    /// # Errors
    /// If the text is in none of them, or belongs to rules that are not solved here.
    pub fn parse(text: &str, rules: Rules) -> Parsed<Position> {
        Ok(CountedPosition::parse(text, rules.without_limit())?.position)
    }
}

impl CountedPosition {
    /// [`Position::parse`], with the counter of a FEN or an MFEN. In other forms, with a capture
    /// pending, and under rules with no limit, the counter is 0.
    ///
    /// # Errors
    /// As [`Position::parse`], or if the counter is no number.
    pub fn parse(text: &str, rules: Rules) -> Parsed<CountedPosition> {
        if text.len() > MAX_LENGTH {
            return refuse(format!("a position is at most {MAX_LENGTH} bytes long"));
        }
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\"'“”‘’\u{feff}".contains(c));
        let text: String = text.chars().map(plain_minus).collect();
        let (label, position, rest) = find_position(&text).unwrap_or(("", &text, ""));
        // What follows in another cell of a row is no part of the position.
        let cell = rest.split([',', ';', '\t']).next().unwrap_or_default();
        let is_play = |text| lexemes(text).any(|(_, word)| names_a_point(word));
        if is_play(label) || cell.contains(char::is_alphanumeric) || find_position(rest).is_some() {
            let stray = if is_play(label) { label } else { rest }.trim();
            return refuse(format!("{:?} stands beside the position", format!("{stray:.40}")));
        }
        let fields = Vec::from_iter(position.split_whitespace());
        let draft = match fields.first() {
            None => return refuse("the position is empty"),
            Some(first) if first.to_ascii_uppercase().starts_with("MFEN/") => {
                programs::mfen(&fields)?
            }
            Some(_) if find::is_malom(position) => programs::malom(position, rules)?,
            Some(_) if lists::start(position).is_some() => lists::read(position)?,
            Some(first) if first.contains('/') && first.contains(['*', '@']) => {
                programs::sanmill(&fields)?
            }
            Some(_) => return refuse(FORMS),
        };
        let is_counted = rules.draw_after().is_some() && draft.pending_takes == 0;
        let counter = match draft.counter.as_deref().filter(|_| is_counted) {
            Some(field) => field.parse().or_else(|_| {
                refuse(format!("the plies since the last capture must be a number, not {field:?}"))
            })?,
            None => 0,
        };
        Ok(CountedPosition { position: draft.finish(rules)?, counter })
    }
}

fn plain_minus(character: char) -> char {
    if crate::moves::plain(character) == '-' { '-' } else { character }
}

/// What every notation says, with White's entry before Black's.
#[derive(Default)]
struct Draft {
    stones: [Stones; 2],
    hands: [u8; 2],
    /// Absent where the text says only that the game is over.
    side: Option<Side>,
    over: bool,
    pending_takes: u8,
    counter: Option<String>,
}

impl Draft {
    fn finish(self, rules: Rules) -> Parsed<Position> {
        let [white, black] = [0, 1].map(|side| (self.stones[side], self.hands[side]));
        let Some(mut position) = Position::new(white, black, self.side.unwrap_or(Side::White))
        else {
            return refuse("a side has more than 12 stones");
        };
        position.pending_takes = self.pending_takes;
        // Programs disagree on whose turn it is once the game is over. Here it is the loser's.
        let lost = |position: Position| position.ending(rules) == Some(crate::Outcome::Loss);
        let swap = self.over && !lost(position) && lost(position.passed());
        Ok(if swap { position.passed() } else { position })
    }
}

fn count(field: &str, what: &str, most: u8) -> Parsed<u8> {
    match field.parse() {
        Ok(count) if count <= most => Ok(count),
        _ => refuse(format!("{what} must be a number from 0 to {most}, not {field:?}")),
    }
}
