//! What a text of games is made of.

use std::ops::Range;

use super::RecordFault;
use crate::{Move, Numbers};

/// How a move names its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    Letters,
    Numbers,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Move(Move, Naming),
    /// A point, or a move number without its dot.
    Digits(usize),
    /// The `1` of a [first row](super::line::is_first_row).
    FirstRow,
    /// `3.`, or for Black `3...`. Dots alone have no value.
    Number {
        value: Option<usize>,
        is_blacks: bool,
    },
    Glyph(u8),
    /// A line of a comment that goes on in the next.
    CommentLine,
    Comment,
    /// A comment after a semicolon, which starts with a move.
    CommentOnMove,
    /// A semicolon before moves.
    Separator,
    Open,
    Close,
    Result(&'static str),
    /// Words such as `Black resigns`.
    Farewell,
    Tag(String, String),
    Position,
    Title,
    /// A [line that is a comment](super::LineKind::Comment).
    Aside,
    Blank,
    Word,
    Broken(RecordFault),
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// What it says, without the marks of a comment.
    pub text: &'a str,
    /// Where it is in the whole text. The first of a line starts with the line.
    pub span: Range<usize>,
    pub line: usize,
    pub starts_line: bool,
    /// How many round brackets are around it.
    pub depth: usize,
}

impl Token<'_> {
    /// The slide that `1-0` or `0-1` stands for, where points count from 0.
    pub fn as_slide(&self, numbers: Numbers) -> Option<Move> {
        Move::parse(self.text, numbers).ok().filter(|_| matches!(self.kind, Kind::Result(_)))
    }
}
