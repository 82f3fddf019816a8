//! The game tree: a line of moves, with notes that may hold other lines.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::lexer::{self, Lexeme};
use super::moves::Moves;
use super::numbering::Numbering;
use super::scanner::Scanner;
use super::{RecordError, RecordFault};
use crate::{Game, IllegalMove, Move, Numbers, Rules, Side};

/// One game of a file, with all that was written about it. It prints as PGN.
///
/// ```
/// use morris_board::{Record, Rules};
///
/// let text = "1. d6 $1 {solid} 1... f4 (1... b4 2. f4) 2. b4 *\n";
/// let record = &Record::read_all(text, Rules::default())[0];
/// let (turns_before, variation) = record.variations().next().unwrap();
/// assert_eq!((turns_before, variation.game.turns().len()), (2, 2));
/// assert!(record.to_string().ends_with(text));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The PGN tags, in order.
    pub tags: Vec<(String, String)>,
    /// The moves before the first fault.
    pub game: Game,
    /// The result that ends the moves: `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
    /// The first fault, after which the game's moves were skipped. A variation has its own.
    pub error: Option<RecordError>,
    /// Other rules under which the game would have no fault. It may be a game of one of them.
    pub fitting_rules: Vec<Rules>,
    /// By the number of turns before them.
    notes: BTreeMap<usize, Vec<Note>>,
    /// The comments after the result.
    pub(super) closing_comments: Vec<String>,
    pub(super) first_number: usize,
    /// The lines that were taken for titles, each with a line break after it.
    pub(super) titles: String,
    /// The text of a game with a fault, unless it was too large to keep, and the part that was not read.
    pub(super) source: Option<Arc<Source>>,
    pub(super) unread: Range<usize>,
}

/// The text of a game, and how it counts its points.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub text: Box<str>,
    pub numbers: Numbers,
}

impl Source {
    pub fn rest_of_line(&self, offset: usize) -> &str {
        self.text[offset..].lines().next().unwrap_or_default()
    }
}

/// Other moves that could have been played in place of the last. [`Record::variation`] gives them
/// as a record. Until then they stay text, of which a record would take a hundred times the memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    source: Arc<Source>,
    span: Range<u32>,
    line: usize,
}

impl Variation {
    /// A variation with the moves and the notes of a record.
    pub fn of(record: &Record) -> Variation {
        let text: Box<str> = record.as_variation().into();
        let span = 0..text.len();
        let numbers = record.source.as_ref().map_or(Numbers::FROM_ONE, |source| source.numbers);
        Variation::within(Arc::new(Source { text, numbers }), span, 1)
    }

    pub(super) const fn within(source: Arc<Source>, span: Range<usize>, line: usize) -> Variation {
        Variation { source, span: span.start as u32..span.end as u32, line }
    }
}

/// Something written after a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// One of PGN's numeric glyphs, such as 2 for `?`.
    Glyph(u8),
    /// Words.
    Comment(String),
    /// Other moves, with their own notes.
    Variation(Variation),
}

impl Record {
    /// A record of a game, with no tags or comments.
    pub fn new(game: Game) -> Record {
        Record {
            tags: Vec::new(),
            game,
            result: "*",
            error: None,
            notes: BTreeMap::new(),
            closing_comments: Vec::new(),
            fitting_rules: Vec::new(),
            first_number: 1,
            titles: String::new(),
            source: None,
            unread: 0..0,
        }
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }

    /// The lines of its text that were taken for titles. They are among its comments too.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        self.titles.lines()
    }

    /// Gives a game that has ended its result, unless it has one already.
    pub fn note_ending(&mut self) {
        if let Some(ending) = self.game.ending().filter(|_| self.result == "*") {
            self.result = ending.result();
            for (_, value) in self.tags.iter_mut().filter(|(name, _)| name == "Result") {
                *value = self.result.into();
            }
        }
    }

    /// The number of the turn after `turns` others, counted on from the text's first number.
    pub fn move_number(&self, turns: usize) -> usize {
        self.game.move_number(turns) + self.first_number - 1
    }

    /// An empty line in place of the turn after `turns` others.
    fn branch(&self, turns: usize) -> Record {
        let game = Game::new(self.game.rules(), self.game.position_after(turns));
        Record { first_number: self.move_number(turns), ..Record::new(game) }
    }

    /// What stands after so many turns, in order.
    pub fn notes(&self, turns: usize) -> &[Note] {
        self.notes.get(&turns).map_or(&[], Vec::as_slice)
    }

    /// Replaces what stands after so many turns.
    pub fn set_notes(&mut self, turns: usize, notes: Vec<Note>) {
        self.notes.remove(&turns);
        for note in notes {
            self.add_note(turns, note);
        }
    }

    /// Adds to what stands after so many turns.
    pub fn add_note(&mut self, turns: usize, note: Note) {
        let mut add =
            |note| self.notes.entry(turns).or_insert_with(|| Vec::with_capacity(1)).push(note);
        match note {
            Note::Comment(text) => comments(&text).map(Note::Comment).for_each(add),
            _ => add(note),
        }
    }

    pub(super) fn last_comment(&mut self, turns: usize) -> Option<&mut String> {
        match self.notes.get_mut(&turns)?.last_mut()? {
            Note::Comment(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn add_closing_comment(&mut self, text: &str) {
        self.closing_comments.extend(comments(text));
    }

    /// Reads a variation that stands after so many turns. It replaces the last of them. If its first
    /// number says that it goes on from that turn instead, it starts with it.
    pub fn variation(&self, turns: usize, variation: &Variation) -> Record {
        let Variation { source, span, line } = variation;
        let span = span.start as usize..span.end as usize;
        let fork = turns.saturating_sub(1);
        let mut record = self.branch(fork);
        let dots = if self.game.position_after(turns).turn() == Side::White { "." } else { "..." };
        let next_number = format!("{}{dots}", self.move_number(turns));
        let first = lexer::words(&source.text[span.clone()]).next();
        let goes_on = first.is_some_and(|(lexeme, word)| {
            lexeme == Lexeme::Number && word.replace('…', "...") == next_number
        });
        if let Some((_, last)) = self.game.turns().nth(fork).filter(|_| goes_on && turns > 0) {
            record.game.push(last);
        }
        let numbering = Numbering::from_about(record.first_number, record.game.start().turn());
        let mut moves = Moves::new(record, source.clone());
        moves.numbering = numbering;
        moves.has_position = true;
        moves.is_variation = true;
        Scanner::of_list(source.numbers, true).scan_all(
            &source.text,
            span.clone(),
            *line,
            &mut |token| moves.read(&token),
        );
        moves.finish(span.end)
    }

    /// Each variation, with the number of turns that it stands after.
    pub fn variations(&self) -> impl Iterator<Item = (usize, Record)> {
        let notes = self
            .notes
            .iter()
            .flat_map(|(&turns, notes)| notes.iter().map(move |note| (turns, note)));
        notes.filter_map(|(turns, note)| match note {
            Note::Variation(variation) => Some((turns, self.variation(turns, variation))),
            _ => None,
        })
    }

    /// Puts records in place of the variations, in order. Where there is none, a variation stays.
    pub fn replace_variations(&mut self, records: impl IntoIterator<Item = Option<Record>>) {
        let notes =
            self.notes.values_mut().flatten().filter(|note| matches!(note, Note::Variation(_)));
        for (note, record) in notes.zip(records) {
            if let Some(record) = record {
                *note = Note::Variation(Variation::of(&record));
            }
        }
    }

    /// Makes sure that the tree has a line of whole turns from its start, and adds notes after that.
    /// What is new goes on from the end of a line, or else opens a variation.
    ///
    /// # Errors
    /// If a turn is illegal.
    pub fn add_line(&mut self, line: &[Move], notes: Vec<Note>) -> Result<(), IllegalMove> {
        let (known, index) = self.find_line(line);
        if let Some((index, (turns, mut variation))) =
            index.and_then(|at| self.variations().enumerate().nth(at))
        {
            variation.add_line(&line[turns.saturating_sub(1)..], notes)?;
            self.replace_variations(std::iter::repeat_n(None, index).chain([Some(variation)]));
        } else if known < line.len().min(self.game.turns().len()) {
            let mut variation = self.branch(known);
            variation.add_line(&line[known..], notes)?;
            self.add_note(known + 1, Note::Variation(Variation::of(&variation)));
        } else {
            for &turn in &line[known..] {
                self.game.play(turn)?;
            }
            for note in notes {
                self.add_note(line.len(), note);
            }
        }
        Ok(())
    }

    /// How many turns of a line the tree has, and if a variation has most, its index.
    fn find_line(&self, line: &[Move]) -> (usize, Option<usize>) {
        let is_own = |&(turns, &turn): &(usize, &Move)| {
            let next = self.game.position_after(turns).play(self.game.rules(), turn);
            next == Ok(self.game.position_after(turns + 1))
        };
        let own = line.iter().enumerate().take_while(is_own).count();
        let mut best = (own, None);
        for (index, (turns, variation)) in
            self.variations().take_while(|&(turns, _)| turns <= own + 1).enumerate()
        {
            let fork = turns.saturating_sub(1);
            let (known, _) = variation.find_line(&line[fork..]);
            if fork + known > best.0 {
                best = (fork + known, Some(index));
            }
        }
        best
    }

    /// Every fault: those of the variations in order, and then the game's own.
    pub fn faults(&self) -> Box<dyn Iterator<Item = RecordError> + '_> {
        let of_variation = |(_, variation): (usize, Record)| variation.faults().collect::<Vec<_>>();
        Box::new(self.variations().flat_map(of_variation).chain(self.error.clone()))
    }

    /// Drops every fault with the text after it, and any last turn that lacks its capture.
    pub fn keep_sound_part(&mut self) {
        self.error = None;
        self.source = None;
        let turns = self.game.turns().len();
        self.game = self.game.until(turns);
        self.notes.split_off(&(turns + 1));
        for (turns, notes) in std::mem::take(&mut self.notes) {
            for mut note in notes {
                if let Note::Variation(variation) = &note {
                    let mut line = self.variation(turns, variation);
                    line.keep_sound_part();
                    if line.game.turns().len() == 0 {
                        continue;
                    }
                    note = Note::Variation(Variation::of(&line));
                }
                self.add_note(turns, note);
            }
        }
    }

    /// Drops every move, for a fault that puts them all in doubt.
    pub(super) fn refuse(&mut self, error: RecordError) {
        self.game = self.game.until(0);
        self.notes.clear();
        self.error = Some(error);
        self.unread.start = 0;
    }

    /// The fault, if it is that some of the game's text was too large to keep.
    pub(super) fn loss(&self) -> Option<&RecordFault> {
        self.error.as_ref().map(|error| &error.fault).filter(|_| self.source.is_none())
    }
}

/// A comment without the spaces around its lines, and without blank ones.
fn tidied(text: &str) -> String {
    let mut tidied = String::new();
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        tidied.extend([if tidied.is_empty() { "" } else { "\n" }, line]);
    }
    tidied
}

/// The comments that a text makes. One with a brace is written after a semicolon, which reaches
/// only to the end of a line, so each of its lines is a comment.
fn comments(text: &str) -> impl Iterator<Item = String> {
    let has_brace = text.contains(['{', '}']);
    let parts = text.split(move |letter| has_brace && matches!(letter, '\n' | '\r'));
    parts.map(tidied).filter(|part| !part.is_empty())
}
