use std::fmt;
use std::str::FromStr;

use crate::Point;

/// A turn or a part of one: a stone placed or moved, up to two captures, or both.
///
/// Written `d6`, `d6-d5`, `g7xb6`, `d6-d5xc3`, `g7xb6xd6`, or `xb6` for a capture alone. Parsing
/// also accepts capitals, `×`, any dash or arrow, spaces, points as numbers (`21-20x3`), words
/// (`21 to 20 pounds 3`), and older Sanmill's `(2,3)->(2,4)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    from: Option<Point>,
    to: Option<Point>,
    takes: [Option<Point>; 2],
}

impl Move {
    pub(crate) const NOTHING: Move = Move { from: None, to: None, takes: [None; 2] };

    /// A stone from the hand onto `to`.
    pub const fn place(to: Point) -> Move {
        Move { to: Some(to), ..Move::NOTHING }
    }

    /// A slide or a flight.
    pub const fn shift(from: Point, to: Point) -> Move {
        Move { from: Some(from), ..Move::place(to) }
    }

    /// A capture alone, for a mill that is already closed.
    pub const fn take(point: Point) -> Move {
        Move { takes: [Some(point), None], ..Move::NOTHING }
    }

    /// This move followed by one more capture, unless it has two already.
    pub const fn and_take(self, point: Point) -> Option<Move> {
        match self.takes {
            [None, _] => Some(Move { takes: [Some(point), None], ..self }),
            [first, None] => Some(Move { takes: [first, Some(point)], ..self }),
            _ => None,
        }
    }

    /// The point that the stone leaves, unless it comes from the hand.
    pub const fn from(self) -> Option<Point> {
        self.from
    }

    /// The point that the stone lands on, unless the move is a capture alone.
    pub const fn to(self) -> Option<Point> {
        self.to
    }

    /// The stones taken, in order.
    pub fn takes(self) -> impl Iterator<Item = Point> + Clone {
        self.takes.into_iter().flatten()
    }

    /// The move in single steps: the placement, slide or flight, and then each capture.
    pub fn steps(self) -> impl Iterator<Item = Move> {
        let motion = self.to.map(|_| Move { takes: [None; 2], ..self });
        motion.into_iter().chain(self.takes().map(Move::take))
    }
}

impl Move {
    /// The move with its points numbered from 1 to 24, as in `21-20x3`.
    pub fn numbered(self) -> String {
        self.text(|point| point.number().to_string())
    }

    /// A key that orders moves as their text does.
    pub fn alphabetical(self) -> impl Ord {
        let (first, second) =
            if self.from.is_some() { (self.from, self.to) } else { (self.to, None) };
        // A name comes before an `x`, and a dash after the end of the text but before an `x`.
        let then = if second.is_some() { 1 } else { 2 * u8::from(self.takes[0].is_some()) };
        let [first, second, one, two] = [first, second, self.takes[0], self.takes[1]]
            .map(|point| point.map(Point::coordinates));
        (first.is_none(), first, then, second, one, two)
    }

    fn text(self, name: fn(Point) -> String) -> String {
        let from = self.from.map(|from| name(from) + "-");
        let takes = self.takes().map(|taken| format!("x{}", name(taken)));
        from.into_iter().chain(self.to.map(name)).chain(takes).collect()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text(|point| point.to_string()))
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
pub(crate) fn plain(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '−' | '﹘' | '﹣' | '－' | '→' => '-',
        '×' | '✕' | '✖' | '⨯' => 'x',
        other => other.to_ascii_lowercase(),
    }
}

/// A point as `d6`, as `5`, or as older Sanmill's `(2,1)`: its ring from the inside, and its place
/// clockwise from the top middle.
fn point(name: &str) -> Option<Point> {
    match *name.as_bytes() {
        [b'(', ring @ b'1'..=b'3', b',', place @ b'1'..=b'8', b')'] => {
            Some(Point::on_ring(ring - b'1', place - b'1'))
        }
        [b'0'..=b'9', ..] => Point::from_number(name.parse().ok()?),
        _ => Point::from_name(name),
    }
}

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Move, ParseMoveError> {
        let read = || {
            // Older Sanmill wrote `->` for a slide and `-` for a capture. The words are
            // GoldToken's, and those of James Otis's article.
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
            let words = Vec::from_iter(text.split_whitespace());
            if words.windows(2).any(|two| {
                two[0].ends_with(char::is_numeric) && two[1].starts_with(char::is_numeric)
            }) {
                return None;
            }
            let plain: String = words.concat().chars().map(plain).collect();
            let plain = REWRITES.into_iter().fold(plain, |text, (from, to)| text.replace(from, to));
            let mut parts = plain.split('x');
            let motion = parts.next()?.trim();
            let motion = match motion.split_once('-') {
                Some((from, to)) => Move::shift(point(from)?, point(to)?),
                None if motion.is_empty() => Move::take(point(parts.next()?)?),
                None => Move::place(point(motion)?),
            };
            parts.try_fold(motion, |so_far, taken| so_far.and_take(point(taken)?))
        };
        read().ok_or_else(|| ParseMoveError(text.chars().take(40).collect()))
    }
}
