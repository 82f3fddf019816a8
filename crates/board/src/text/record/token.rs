//! What each piece of a game's text is.

use super::RecordFault;
use super::lexer::Lexeme;
use crate::text::notation::plain;
use crate::{Move, Numbers};

/// How a move names its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    Letters,
    Numbers,
}

/// What a piece of text is, once its line is taken into account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Move(Move, Naming),
    /// Digits alone: a point, or a move number without its dot.
    Digits(usize),
    /// `3.`, or for Black `3...`. Dots alone have no value.
    Number {
        value: Option<usize>,
        is_blacks: bool,
        is_bare: bool,
    },
    Glyph(u8),
    Comment(String),
    Open,
    Close,
    Result(&'static str),
    /// Words such as `resigns`, which end a game without a result.
    Farewell(String),
    /// A semicolon before moves, which may separate them or put them in a comment.
    Semicolon {
        is_spaced: bool,
    },
    Tag(String, String),
    Position(String),
    /// A line with nothing in it that looks like a move, a move number, a tag or a position.
    /// It may have a bare number that could be a point.
    Title {
        text: String,
        has_point: bool,
    },
    /// A line that starts with `%`, `#` or `//`.
    Aside(String),
    /// Anything else. It is a fault, unless its line turns out to be a title.
    Word,
    Broken(RecordFault),
    /// Marks that say nothing.
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The text with the gap before it, so that the tokens' texts add up to the file.
    pub text: String,
    /// The length of that gap.
    pub gap: usize,
    pub line: usize,
}

impl Token {
    pub fn word(&self) -> &str {
        &self.text[self.gap..]
    }

    pub fn line_breaks(&self) -> usize {
        self.text[..self.gap].matches('\n').count()
    }

    /// The word, short enough for a message.
    pub fn excerpt(&self) -> String {
        self.word().chars().take(40).collect()
    }

    /// One token in place of several, of a kind made from their text.
    pub fn joined(tokens: &[Token], kind: impl FnOnce(String) -> Kind) -> Token {
        let (text, Token { gap, line, .. }) = (text_of(tokens), &tokens[0]);
        Token { kind: kind(text[*gap..].to_owned()), text, gap: *gap, line: *line }
    }
}

pub fn text_of(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// The kind of a lexeme that means the same wherever it stands.
pub fn kind(lexeme: Lexeme, word: &str, numbers: Numbers) -> Kind {
    /// PGN's glyphs 1 to 6, as they are written after a move.
    const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
    let digits = word.trim_end_matches(|c: char| !c.is_ascii_digit());
    match lexeme {
        Lexeme::Digits => word.parse().map_or(Kind::Word, Kind::Digits),
        Lexeme::Number if digits.len() <= 5 => Kind::Number {
            value: digits.parse().ok(),
            is_blacks: word.len() > digits.len() + 2,
            is_bare: false,
        },
        Lexeme::Move => Move::parse(word, numbers).map_or(Kind::Word, |turn| {
            let is_name = |pair: &&[u8]| matches!(pair, [b'a'..=b'g' | b'A'..=b'G', b'1'..=b'7']);
            let names = word.as_bytes().windows(2).filter(is_name).count();
            let points = turn.from().into_iter().chain(turn.to()).chain(turn.takes()).count();
            match names {
                _ if names == points || word.contains('(') => Kind::Move(turn, Naming::Letters),
                0 => Kind::Move(turn, Naming::Numbers),
                _ => Kind::Word,
            }
        }),
        Lexeme::Result => {
            let word = word.replace(['½', '\u{fffd}'], "1/2");
            let plain: String = word.chars().filter(|c| !c.is_whitespace()).map(plain).collect();
            ["1-0", "0-1", "1/2-1/2", "*"]
                .into_iter()
                .find(|&result| result == plain)
                .map_or(Kind::Word, Kind::Result)
        }
        Lexeme::Glyph => {
            let suffix = SUFFIXES.iter().position(|&suffix| suffix == word).map(|at| at as u8 + 1);
            let glyph = suffix.or_else(|| word.strip_prefix('$')?.parse().ok());
            glyph.map_or_else(|| Kind::Comment(word.to_owned()), Kind::Glyph)
        }
        Lexeme::Check => Kind::Nothing,
        _ => Kind::Word,
    }
}
