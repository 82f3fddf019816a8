//! Games as text: PGN, PlayOK numbers, GoldToken text and bare move lists.
//!
//! A text passes through `lexer` (words), `scanner` and `line` (what each is, given its line),
//! `reader` (which game it belongs to), and `header` and `movetext` (the grammar of one game).

mod doubt;
mod fault;
mod header;
mod lexer;
mod line;
mod movetext;
mod numbering;
mod reader;
mod scanner;
mod tag;
mod write;

use std::collections::BTreeMap;

pub use fault::{RecordError, RecordFault};
pub(crate) use lexer::{Lexeme, all as lexemes, names_a_point};
pub use reader::RecordReader;

use self::movetext::Movetext;
use self::scanner::Scanner;
use crate::{Game, Rules, Side};

/// One game of a file, with all that was written about it. It prints as PGN.
///
/// ```
/// use morris_board::{Note, Record, Rules};
///
/// let text = "1. d6 $1 {solid} 1... f4 (1... b4 2. f4) 2. b4 *\n";
/// let record = &Record::read_all(text, Rules::default())[0];
/// assert!(matches!(&record.notes(2)[..], [Note::Variation(line)] if line.game.turns().len() == 2));
/// assert_eq!(record.to_string(), text);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The PGN tags, in order.
    pub tags: Vec<(String, String)>,
    /// The moves before the first fault.
    pub game: Game,
    /// Comments, by the number of turns before them. Several in one place are joined.
    pub comments: BTreeMap<usize, String>,
    /// PGN's numeric annotation glyphs, by the number of turns before them: the last of several.
    pub glyphs: BTreeMap<usize, u8>,
    /// The result that ends the moves: `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
    /// The first fault, after which the game's moves were skipped. A variation has its own.
    pub error: Option<RecordError>,
    /// The notes one by one. `comments` and `glyphs` sum them up, and prevail if they are changed.
    notes: BTreeMap<usize, Vec<Note>>,
    /// The comments after the result.
    closing_comments: Vec<String>,
    /// The lines that were passed over.
    titles: Vec<String>,
    /// Each tag as it was written.
    tag_sources: Vec<String>,
    first_number: usize,
    /// The text from the fault on, and for a game with any fault, all of its text.
    unread: String,
    source: String,
    is_whole: bool,
}

/// Something written after a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// One of PGN's numeric glyphs, such as 2 for `?`.
    Glyph(u8),
    /// Words.
    Comment(String),
    /// Other moves that could have been played, with their own notes.
    Variation(Box<Record>),
}

impl Record {
    /// A record of a game, with no tags or comments.
    pub fn new(game: Game) -> Record {
        Record {
            tags: Vec::new(),
            game,
            comments: BTreeMap::new(),
            glyphs: BTreeMap::new(),
            result: "*",
            error: None,
            notes: BTreeMap::new(),
            closing_comments: Vec::new(),
            titles: Vec::new(),
            tag_sources: Vec::new(),
            first_number: 1,
            unread: String::new(),
            source: String::new(),
            is_whole: true,
        }
    }

    /// The games in a text.
    pub fn read_all(text: &str, rules: Rules) -> Vec<Record> {
        RecordReader::new(rules).read_text(text)
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }

    /// The number of the turn after `turns` others, counted on from the text's first number.
    pub fn move_number(&self, turns: usize) -> usize {
        self.game.move_number(turns) + self.first_number - 1
    }

    /// An empty line in place of the turn after `turns` others, for a [`Note::Variation`].
    pub fn branch(&self, turns: usize) -> Record {
        Record { first_number: self.move_number(turns), ..Record::new(self.game.branch(turns)) }
    }

    /// What stands after so many turns, in order.
    pub fn notes(&self, turns: usize) -> Vec<Note> {
        let mut notes = self.notes.get(&turns).cloned().unwrap_or_default();
        let (comment, glyph) = (self.comments.get(&turns), self.glyphs.get(&turns).copied());
        if comment != joined_comments(&notes).as_ref() {
            notes.retain(|note| !matches!(note, Note::Comment(_)));
            let after_glyphs =
                notes.iter().take_while(|note| matches!(note, Note::Glyph(_))).count();
            notes.splice(after_glyphs..after_glyphs, comment.cloned().map(Note::Comment));
        }
        if glyph != last_glyph(&notes) {
            notes.retain(|note| !matches!(note, Note::Glyph(_)));
            notes.splice(0..0, glyph.map(Note::Glyph));
        }
        notes
    }

    /// Replaces what stands after so many turns.
    pub fn set_notes(&mut self, turns: usize, notes: Vec<Note>) {
        self.notes.remove(&turns);
        self.comments.remove(&turns);
        self.glyphs.remove(&turns);
        notes.into_iter().for_each(|note| self.add_note(turns, note));
    }

    /// Every fault: those of the variations in order, and then the game's own.
    pub fn faults(&self) -> impl Iterator<Item = &RecordError> {
        let variations = self.notes.values().flatten().flat_map(|note| match note {
            Note::Variation(variation) => Vec::from_iter(variation.faults()),
            _ => Vec::new(),
        });
        variations.chain(&self.error)
    }

    /// Whether all of the game's text was kept, which it is unless it exceeds a limit.
    pub const fn is_whole(&self) -> bool {
        self.is_whole
    }

    fn turns_begun(&self) -> usize {
        self.game.turns().len() + usize::from(self.game.begun_turn().is_some())
    }

    fn add_note(&mut self, turns: usize, mut note: Note) {
        match &mut note {
            Note::Glyph(glyph) => drop(self.glyphs.insert(turns, *glyph)),
            Note::Comment(text) => {
                *text = on_one_line(text);
                if text.is_empty() {
                    return;
                }
                let all = self.comments.entry(turns).or_default();
                all.extend([if all.is_empty() { "" } else { " " }, text]);
            }
            Note::Variation(_) => {}
        }
        self.notes.entry(turns).or_default().push(note);
    }

    fn add_closing_comment(&mut self, text: &str) {
        self.closing_comments.extend(Some(on_one_line(text)).filter(|text| !text.is_empty()));
    }

    fn add_tag(&mut self, name: String, value: String, source: &str) -> Result<(), RecordFault> {
        if self.tags.len() == RecordReader::MAX_TAGS {
            return Err(RecordFault::TooLarge("tags", RecordReader::MAX_TAGS));
        }
        self.tags.push((name, value));
        self.tag_sources.push(source.to_owned());
        Ok(())
    }
}

fn on_one_line(text: &str) -> String {
    let lines = text.split(char::is_control).map(str::trim).filter(|line| !line.is_empty());
    Vec::from_iter(lines).join(" ")
}

fn joined_comments(notes: &[Note]) -> Option<String> {
    let texts = notes.iter().filter_map(|note| match note {
        Note::Comment(text) => Some(text.as_str()),
        _ => None,
    });
    Some(Vec::from_iter(texts).join(" ")).filter(|text| !text.is_empty())
}

fn last_glyph(notes: &[Note]) -> Option<u8> {
    notes.iter().rev().find_map(|note| match note {
        Note::Glyph(glyph) => Some(*glyph),
        _ => None,
    })
}

impl Game {
    /// Plays a list of moves such as `1. d6 f4 2. b4`, up to the first fault. Its numbers may
    /// start anywhere, and must then fit the moves.
    ///
    /// # Errors
    /// That fault.
    pub fn play_list(&mut self, list: &str) -> Result<(), RecordFault> {
        let (mut scanner, mut text) = (Scanner::for_list(), Movetext::new(self.branch(usize::MAX)));
        text.has_position = *self != Game::new(self.rules(), crate::Position::start(self.rules()));
        let mut tokens = Vec::from_iter(list.lines().flat_map(|line| scanner.scan(line, true)));
        tokens.extend(scanner.finish());
        for (index, token) in tokens.iter().enumerate() {
            text.read(token.clone().numbered_if(false, &tokens[index + 1..]));
        }
        let record = text.finish();
        if record.game.start() != self.position() {
            *self = Game::new(self.rules(), record.game.start());
        }
        for (_, turn) in record.game.turns_begun() {
            self.play(turn).expect("the same move was legal in the same position");
        }
        record.faults().last().map_or(Ok(()), |error| Err(error.fault.clone()))
    }

    /// The number that PGN gives the turn after `turns` others.
    pub fn move_number(&self, turns: usize) -> usize {
        (turns + usize::from(self.start().turn() == Side::Black)) / 2 + 1
    }
}
