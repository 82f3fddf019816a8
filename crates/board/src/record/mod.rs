//! Games as text: PGN, PlayOK numbers, GoldToken text and bare move lists.

mod reader;
mod token;

use std::collections::BTreeMap;
use std::fmt;

pub use reader::RecordReader;

use self::token::Token;
use crate::{Game, IllegalMove, Move, ParsePositionError, Position, Rules, Side};

/// One game of a file, as far as it could be read. It prints as PGN, without variations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The PGN tags, in order.
    pub tags: Vec<(String, String)>,
    /// The moves before the first fault.
    pub game: Game,
    /// Comments, by the number of turns before them.
    pub comments: BTreeMap<usize, String>,
    /// PGN's numeric annotation glyphs, by the number of turns before them.
    pub glyphs: BTreeMap<usize, u8>,
    /// The result that ends the moves: `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
    /// The first fault, after which the game's moves were skipped.
    pub error: Option<RecordError>,
}

/// A fault in a game, and the line of the text that has it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
#[non_exhaustive]
pub struct RecordError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong.
    pub fault: RecordFault,
}

/// What can be wrong with the text of a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum RecordFault {
    /// A move breaks the rules.
    #[error("move {number}, {side}'s {turn}, is illegal: {reason}")]
    #[non_exhaustive]
    Illegal { number: usize, side: Side, turn: Move, reason: IllegalMove },
    /// Text stands where a move should.
    #[error("move {number}: {text:?} is not a move such as d6, d6-d5 or g7xb6")]
    #[non_exhaustive]
    NotAMove { number: usize, text: String },
    /// The `FEN` tag holds no position.
    #[error("the FEN tag is not a position: {0}")]
    Start(ParsePositionError),
    /// The `Variant` tag names a game with other rules.
    #[error("the game is {0:?}, which is not the variant of these rules")]
    OtherVariant(String),
    /// The first moves are lacking, or were not recognised.
    #[error("the game starts at move {0}, but has no FEN tag to say from what position")]
    LateStart(usize),
    /// A comment or a variation has no end.
    #[error("a comment or a variation is never closed")]
    Unclosed,
    /// A line is longer than the given number of bytes, and was not read.
    #[error("the line is longer than {0} bytes")]
    LongLine(usize),
    /// One of the limits of [`RecordReader`] is exceeded.
    #[error("a game has at most {1} {0}")]
    TooLarge(&'static str, usize),
}

impl Record {
    /// A record of a game, with no tags or comments.
    pub fn new(game: Game) -> Record {
        let (comments, glyphs) = Default::default();
        Record { tags: Vec::new(), game, comments, glyphs, result: "*", error: None }
    }

    /// The games in a text.
    pub fn read_all(text: &str, rules: Rules) -> Vec<Record> {
        let mut reader = RecordReader::new(rules);
        let text = text.replace("\r\n", "\n");
        let mut records: Vec<_> =
            text.split(['\n', '\r']).flat_map(|line| reader.read_line(line)).collect();
        records.extend(reader.finish());
        records
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }
}

impl Game {
    /// Plays a list of moves such as `1. d6 f4 2. b4`, up to the first fault.
    ///
    /// # Errors
    /// That fault.
    pub fn play_list(&mut self, list: &str) -> Result<(), RecordFault> {
        token::tokens(list).into_iter().try_for_each(|token| self.play_token(token))
    }

    /// The number that PGN gives the turn after `turns` others.
    pub fn move_number(&self, turns: usize) -> usize {
        (turns + usize::from(self.start().turn() == Side::Black)) / 2 + 1
    }

    fn play_token(&mut self, token: Token) -> Result<(), RecordFault> {
        let (turns, side) = (self.turns().len(), self.position().turn());
        let number = self.move_number(turns);
        match token {
            Token::Move(_) if turns >= RecordReader::MAX_TURNS => {
                Err(RecordFault::TooLarge("turns", RecordReader::MAX_TURNS))
            }
            Token::Move(turn) => self.play(turn).map_err(|reason| RecordFault::Illegal {
                number,
                side,
                turn,
                reason,
            }),
            Token::Other(text) => Err(RecordFault::NotAMove { number, text }),
            Token::Number(_) | Token::Glyph(_) | Token::Result(_) => Ok(()),
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LINE_WIDTH: usize = 79;
        // Whatever a tag or a comment holds, it must not end early and be read as moves.
        let on_one_line = |text: &str| text.replace(char::is_control, " ");
        let start = self.game.start();
        let fen = (self.tag("FEN").is_none() && start != Position::start(self.game.rules()))
            .then(|| ("FEN".to_owned(), start.to_string()));
        for (name, value) in self.tags.iter().chain(&fen) {
            let name = name.replace(|c: char| !c.is_alphanumeric(), "_");
            writeln!(
                f,
                "[{name} \"{}\"]",
                on_one_line(value).replace('\\', "\\\\").replace('"', "\\\"")
            )?;
        }
        if !self.tags.is_empty() || fen.is_some() {
            writeln!(f)?;
        }

        let comment = |turns| {
            self.comments
                .get(&turns)
                .map(|text| format!("{{{}}}", on_one_line(text).replace('}', ")")))
        };
        let begun = self.game.begun_turn().map(|turn| (self.game.position(), turn));
        let mut words: Vec<String> = comment(0).into_iter().collect();
        for (index, (position, turn)) in self.game.turns().chain(begun).enumerate() {
            let number = self.game.move_number(index);
            words.push(match position.turn() {
                Side::White => format!("{number}. {turn}"),
                Side::Black if index == 0 || self.comments.contains_key(&index) => {
                    format!("{number}... {turn}")
                }
                Side::Black => turn.to_string(),
            });
            words.extend(self.glyphs.get(&(index + 1)).map(|glyph| format!("${glyph}")));
            words.extend(comment(index + 1));
        }
        let mut width = 0;
        for word in words.iter().map(String::as_str).chain([self.result]) {
            if width > 0 {
                let wraps = width + 1 + word.len() > LINE_WIDTH;
                f.write_str(if wraps { "\n" } else { " " })?;
                width = if wraps { 0 } else { width + 1 };
            }
            f.write_str(word)?;
            width += word.len();
        }
        writeln!(f)
    }
}
