//! Moves as text.

use std::fmt;
use std::str::FromStr;

use crate::{Move, Numbers, Point};

impl Move {
    /// The move with its points as numbers, as in `21-20x3`.
    pub fn numbered(self, numbers: Numbers) -> String {
        let mut text = String::new();
        self.for_each_point(|mark, point| {
            text.extend(mark.map(char::from));
            text += &numbers.of(point).to_string();
        });
        text
    }

    /// A key that orders moves as their text does.
    pub fn alphabetical(self) -> impl Ord {
        let first = self.from.or(self.to);
        let second = self.from.and(self.to);
        // A name comes before an `x`, and a dash after the end of the text but before an `x`.
        let then = if second.is_some() { 1 } else { 2 * u8::from(self.takes[0].is_some()) };
        let name = |point: Option<Point>| {
            point.map(Point::coordinates).map_or(0, |(file, rank)| 1 + 8 * file + rank)
        };
        let [take, next_take] = self.takes.map(name);
        let is_capture_alone = u8::from(first.is_none());
        // One number compares much faster than its parts.
        u64::from_be_bytes([
            0,
            0,
            is_capture_alone,
            name(first),
            then,
            name(second),
            take,
            next_take,
        ])
    }

    /// Visits its points in the order of its text, each with any mark that stands before it.
    fn for_each_point(self, mut visit: impl FnMut(Option<u8>, Point)) {
        if let Some(from) = self.from {
            visit(None, from);
        }
        if let Some(to) = self.to {
            visit(self.from.and(Some(b'-')), to);
        }
        for taken in self.takes() {
            visit(Some(b'x'), taken);
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An export writes millions of moves, so their text is not put on the heap.
        let mut text = [0; "d6-d5xc3xc4".len()];
        let mut len = 0;
        self.for_each_point(|mark, point| {
            for byte in mark.into_iter().chain(point.name()) {
                text[len] = byte;
                len += 1;
            }
        });
        f.pad(str::from_utf8(&text[..len]).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text that is not a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a move: moves look like d6, d6-d5 or g7xb6, between points of the board")]
pub struct ParseMoveError(String);

/// The plain form of a character of a move, as word processors and other sites rewrite them.
pub fn plain(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '−' | '﹘' | '﹣' | '－' | '→' => '-',
        // The last is what a `×` in Latin-1 is decoded as.
        '×' | '✕' | '✖' | '⨯' | '\u{fffd}' => 'x',
        other => other.to_ascii_lowercase(),
    }
}

/// A point as `d6`, as `5`, or as older Sanmill's `(2,1)`: its ring from the inside, and its place
/// clockwise from the top middle.
fn point(name: &str, numbers: Numbers) -> Option<Point> {
    match *name.as_bytes() {
        [b'(', ring @ b'1'..=b'3', b',', place @ b'1'..=b'8', b')'] => {
            Some(Point::on_ring(ring - b'1', place - b'1'))
        }
        [b'0'..=b'9', ..] => numbers.point(name.parse().ok()?),
        _ => Point::from_name(name),
    }
}

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Move, ParseMoveError> {
        Move::parse(text, Numbers::FROM_ONE)
    }
}

impl Move {
    /// Reads a move in any of its forms. [`str::parse`] counts numbered points from 1.
    ///
    /// # Errors
    /// If it is in none, or names no point of the board.
    pub fn parse(text: &str, numbers: Numbers) -> Result<Move, ParseMoveError> {
        let turn = plain_form(text).and_then(|plain| read_plain(&plain, numbers));
        turn.ok_or_else(|| ParseMoveError(text.chars().take(40).collect()))
    }
}

/// A move with a dash and an `x` for all their spellings, and no spaces; unless a space is all
/// that parts two numbers.
fn plain_form(text: &str) -> Option<String> {
    // Older Sanmill wrote `->` for a slide and `-` for a capture. The words are GoldToken's, and
    // those of James Otis's article.
    const REWRITES: [(&str, &str); 10] = [
        ("->", ">"),
        ("-(", "x("),
        (">", "-"),
        ("placeto", ""),
        ("to", "-"),
        ("takes", "x"),
        ("take", "x"),
        ("pounds", "x"),
        ("pound", "x"),
        (",x", "x"),
    ];
    let words: Vec<&str> = text.split_whitespace().collect();
    let are_numbers =
        |two: &[&str]| two[0].ends_with(char::is_numeric) && two[1].starts_with(char::is_numeric);
    if words.windows(2).any(are_numbers) {
        return None;
    }
    let mut text: String = words.concat().chars().map(plain).collect();
    for (from, to) in REWRITES {
        text = text.replace(from, to);
    }
    Some(text)
}

fn read_plain(text: &str, numbers: Numbers) -> Option<Move> {
    let point = |name| point(name, numbers);
    let mut parts = text.split('x');
    let motion = parts.next()?.trim();
    let mut turn = match motion.split_once('-') {
        Some((from, to)) => Move::shift(point(from)?, point(to)?),
        None if motion.is_empty() => Move::take(point(parts.next()?)?),
        None => Move::place(point(motion)?),
    };
    for taken in parts {
        turn = turn.and_take(point(taken)?)?;
    }
    Some(turn)
}
