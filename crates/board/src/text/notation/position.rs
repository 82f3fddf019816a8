//! Positions as text.

use std::fmt;
use std::str::FromStr;

use super::draft::{MAX_LENGTH, ParsePositionError, Parsed, refuse};
use super::find::{self, find_position, names_a_point};
use super::{lists, moves, programs};
use crate::{Dialect, Position, Rules, Side, Variant};

const FORMS: &str = "it is in none of the forms that are read: Sanmill FEN, with three rings of eight \
                     points; MFEN; the clipboard text of 33 or more numbers; or lists of points";

/// Sanmill FEN.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut board = *b"********/********/********";
        for (side, mark) in Side::BOTH.into_iter().zip(*b"O@") {
            for point in self.stones(side).iter() {
                board[point.index() + point.index() / 8] = mark;
            }
        }
        f.write_str(str::from_utf8(&board).map_err(|_| fmt::Error)?)?;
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
        for side in Side::BOTH {
            write!(f, " {} {}", self.stones(side).len(), self.hand(side))?;
        }
        for side in Side::BOTH {
            write!(f, " {}", if side == self.side { self.pending_takes } else { 0 })?;
        }
        write!(f, " -1 -1 -1 -1 0 {} 1 ids:nodes", self.counter)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// As [`Position::parse`] for nine stones a side. The counter is kept, since a limit may apply.
impl FromStr for Position {
    type Err = ParsePositionError;

    fn from_str(text: &str) -> Parsed<Position> {
        // A mill may lie on a diagonal, for all that is known here.
        Position::read(text, Dialect::default(), true)?
            .with_mills_of(Rules::new(Variant::Morabaraba))
    }
}

impl Position {
    /// Reads Sanmill FEN, MFEN, Malom's text or lists of points, with or without a label or a tag
    /// around them. Malom counts the stones *placed*, so the rules are needed to know the hands.
    /// Under rules with a limit, a FEN or an MFEN also gives the counter.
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
    pub fn parse(text: &str, dialect: impl Into<Dialect>) -> Parsed<Position> {
        let dialect = dialect.into();
        let has_counter = dialect.rules.has_limit();
        Position::read(text, dialect, has_counter)?.with_mills_of(dialect.rules)
    }

    /// Refuses a pending capture that no move can have earned.
    fn with_mills_of(self, rules: Rules) -> Parsed<Position> {
        let closed = self.mover.iter().map(|point| rules.mills_through(point, self.mover)).max();
        match closed.unwrap_or(0) {
            mills if mills >= self.pending_takes => Ok(self),
            0 => refuse(format!("{} is to take a stone, but has no mill", self.side)),
            _ => refuse(format!("{} is to take more stones than one move has earned", self.side)),
        }
    }

    fn read(
        text: &str,
        Dialect { rules, numbers, .. }: Dialect,
        has_counter: bool,
    ) -> Parsed<Position> {
        if text.len() > MAX_LENGTH {
            return refuse(format!("a position is at most {MAX_LENGTH} bytes long"));
        }
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\"'“”‘’\u{feff}".contains(c));
        let text: String = text.chars().map(plain_minus).collect();
        if find::is_bare_list(&text) {
            return refuse(
                "a list of 24 numbers has no known order of points: give a FEN, or lists of points",
            );
        }
        let (label, position, rest) = find_position(&text).unwrap_or(("", &text, ""));
        // What follows in another cell of a row is no part of the position.
        let cell = rest.split([',', ';', '\t']).next().unwrap_or_default();
        let follows_moves = names_a_point(label);
        if follows_moves || cell.contains(char::is_alphanumeric) || find_position(rest).is_some() {
            let stray = if follows_moves { label } else { rest }.trim();
            return refuse(format!("{:?} stands beside the position", format!("{stray:.40}")));
        }
        let fields: Vec<_> = position.split_whitespace().collect();
        let draft = match fields.first() {
            None => return refuse("the position is empty"),
            Some(first) if first.to_ascii_uppercase().starts_with("MFEN/") => {
                programs::mfen(&fields)?
            }
            Some(_) if find::is_malom(position) => programs::malom(position, rules)?,
            Some(_) if lists::start(position).is_some() => {
                lists::read(position, numbers.on(rules))?
            }
            Some(first) if first.contains('/') && first.contains(['*', '@']) => {
                programs::sanmill(&fields)?
            }
            Some(_) => return refuse(FORMS),
        };
        let counter = match &draft.counter {
            Some(field) if has_counter => counter(field)?,
            _ => 0,
        };
        Ok(draft.finish(rules)?.with_counter(counter))
    }
}

/// A counter that is too large to hold has run out under any limit, and so has the largest that is.
fn counter(field: &str) -> Parsed<u16> {
    match field.parse() {
        Ok(counter) => Ok(counter),
        Err(_) if field.bytes().all(|byte| byte.is_ascii_digit()) => Ok(u16::MAX),
        Err(_) => {
            refuse(format!("the plies since the last capture must be a number, not {field:?}"))
        }
    }
}

fn plain_minus(character: char) -> char {
    if moves::plain(character) == '-' { '-' } else { character }
}
