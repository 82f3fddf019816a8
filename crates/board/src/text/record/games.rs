//! Where each game of a text ends. That follows from the kinds of its tokens and from counting them.

use std::collections::{HashSet, VecDeque};

use super::scanner::Scanner;
use super::token::{Kind, Naming, Token};
use super::{MAX_BYTES, MAX_TAGS, RecordError, RecordFault};
use crate::{Dialect, Move, Side};

/// A place in the text that is held.
#[derive(Clone, Copy)]
struct Place {
    offset: usize,
    line: usize,
}

/// Where a game's text stops being kept, and why.
struct Loss {
    offset: usize,
    error: RecordError,
}

/// The text of one game.
pub struct GameText<'a> {
    pub text: &'a str,
    pub first_line: usize,
    /// Why the rest of its text has not been kept.
    pub loss: Option<RecordError>,
}

/// What the game in hand has had so far.
#[derive(Default)]
struct Seen {
    /// The names of its last block of tags, and of those before that.
    tags: HashSet<String>,
    earlier_tags: HashSet<String>,
    /// Where that block starts, unless it is the first.
    tag_block: Option<Place>,
    follows_blank: bool,
    has_position: bool,
    moves: usize,
    placements: usize,
    /// The start of the line in hand, if its only token is one placement too many.
    surplus: Option<Place>,
    has_letters: bool,
    is_numbered: bool,
    has_dots: bool,
    /// Whether it has had its result, or words that end it.
    has_ended: bool,
    has_result: bool,
    /// Where the lines start that have come since its last move, and may belong to the next game:
    /// all of them, and those from the first that is no comment in braces.
    loose: Option<Place>,
    headings: Option<Place>,
    has_title: bool,
    loss: Option<Box<Loss>>,
}

pub struct Games {
    dialect: Dialect,
    scanner: Scanner,
    text: String,
    lines: usize,
    /// The start of the first game that has not been handed on, and the end of each that is complete.
    start: Place,
    ends: VecDeque<(Place, Option<Box<Loss>>)>,
    seen: Seen,
}

impl Games {
    pub fn new(dialect: Dialect) -> Games {
        Games {
            dialect,
            scanner: Scanner::of_games(dialect.numbering()),
            text: String::new(),
            lines: 0,
            start: Place { offset: 0, line: 1 },
            ends: VecDeque::new(),
            seen: Seen::default(),
        }
    }

    pub fn read_line(&mut self, line: &str) {
        let here = self.next_line();
        self.text.extend([line, "\n"]);
        let mut scanner = std::mem::take(&mut self.scanner);
        scanner.scan(line, here.offset, here.line, &mut |token| self.read(&token));
        self.scanner = scanner;
        let start = self.ends.back().map_or(self.start.offset, |(end, _)| end.offset);
        let start = self.seen.loss.as_ref().map_or(start, |loss| loss.offset);
        if self.text.len().saturating_sub(start) > MAX_BYTES {
            self.lose(here, RecordFault::TooLarge("bytes", MAX_BYTES));
        }
    }

    /// Takes a line that could not be read. It may have had any moves, and closed any bracket.
    pub fn skip_line(&mut self, fault: RecordFault) {
        let here = self.next_line();
        if self.seen.has_ended {
            self.end_at(self.seen.loose.unwrap_or(here));
        }
        self.lose(here, fault);
        self.scanner = Scanner::of_games(self.dialect.numbering());
        self.seen.moves += 2;
    }

    pub fn finish(&mut self) {
        self.end_at(Place { offset: self.text.len(), line: self.lines });
    }

    /// Hands on a game that is complete.
    pub fn next(&mut self) -> Option<GameText<'_>> {
        let (end, loss) = self.ends.pop_front()?;
        let start = std::mem::replace(&mut self.start, end);
        let kept =
            loss.as_ref().map_or(end.offset, |loss| loss.offset).clamp(start.offset, end.offset);
        Some(GameText {
            text: &self.text[start.offset..kept],
            first_line: start.line,
            loss: loss.map(|loss| loss.error),
        })
    }

    /// Drops the text that is needed no more, and returns where the next line goes.
    fn next_line(&mut self) -> Place {
        // While a place in it is held, the text stays where it is.
        if self.ends.is_empty() && self.seen.loose.or(self.seen.tag_block).is_none() {
            match &self.seen.loss {
                Some(loss) => self.text.truncate(loss.offset.max(self.start.offset)),
                None => self.text.replace_range(..std::mem::take(&mut self.start.offset), ""),
            }
        }
        self.lines += 1;
        Place { offset: self.text.len(), line: self.lines }
    }

    fn lose(&mut self, from: Place, fault: RecordFault) {
        let error = RecordError { line: from.line, fault };
        self.seen.loss.get_or_insert(Box::new(Loss { offset: from.offset, error }));
        self.seen.loose = None;
        self.seen.headings = None;
        self.seen.tag_block = None;
    }

    fn end_at(&mut self, end: Place) {
        let loss = std::mem::take(&mut self.seen).loss;
        self.ends.push_back((end, loss));
    }

    fn read(&mut self, token: &Token) {
        let here = Place { offset: token.span.start, line: token.line };
        let seen = &mut self.seen;
        let follows_blank = std::mem::replace(&mut seen.follows_blank, token.kind == Kind::Blank);
        let has_begun = seen.moves > 0 || seen.has_ended || seen.has_position;
        let is_slide = seen.moves > 0
            && !seen.has_letters
            && token.as_slide(self.dialect.numbering()).is_some();
        match &token.kind {
            _ if token.depth > 0 => {}
            Kind::Tag(name, _) => self.read_tag(name.to_lowercase(), here, follows_blank),
            Kind::Broken(RecordFault::Tag(_)) => self.begin_header(here),
            Kind::Position => {
                if seen.has_position && seen.has_title {
                    self.end_at(self.seen.loose.unwrap_or(here));
                }
                self.begin_header(here);
                self.seen.has_position = true;
            }
            Kind::Title | Kind::Aside if has_begun => {
                seen.loose.get_or_insert(here);
                seen.headings.get_or_insert(here);
                seen.has_title |= token.kind == Kind::Title;
            }
            Kind::Move(..)
            | Kind::Digits(_)
            | Kind::FirstRow
            | Kind::Number { .. }
            | Kind::Word => self.read_play(token, here),
            Kind::Result(_) if is_slide => self.read_play(token, here),
            Kind::Result(_) if seen.has_result => {
                self.end_at(self.seen.loose.unwrap_or(here));
                self.end_with(token);
            }
            Kind::Result(_) => self.end_with(token),
            Kind::Farewell if seen.moves > 0 => self.end_with(token),
            Kind::Blank | Kind::Close => {}
            _ if token.starts_line && seen.has_ended => {
                seen.loose.get_or_insert(here);
            }
            _ => {}
        }
    }

    /// A tag or a position after any moves begins the next game.
    fn begin_header(&mut self, here: Place) {
        if self.seen.moves > 0 || self.seen.has_ended {
            self.end_at(self.seen.headings.unwrap_or(here));
        }
        self.claim_loose_lines();
    }

    /// So does a block of tags that repeats a name of an earlier one.
    fn read_tag(&mut self, name: String, here: Place, follows_blank: bool) {
        self.begin_header(here);
        let seen = &mut self.seen;
        if follows_blank && !seen.tags.is_empty() {
            seen.earlier_tags.extend(seen.tags.drain());
            seen.tag_block = Some(here);
        }
        if let Some(block) = seen.tag_block.filter(|_| seen.earlier_tags.contains(&name)) {
            let tags = std::mem::take(&mut seen.tags);
            self.end_at(block);
            self.seen.tags = tags;
        }
        if self.seen.tags.len() + self.seen.earlier_tags.len() < MAX_TAGS {
            self.seen.tags.insert(name);
        }
    }

    fn read_play(&mut self, token: &Token, here: Place) {
        let turn = match token.kind {
            Kind::Move(turn, _) => Some(turn),
            Kind::Digits(number) if !self.seen.has_letters => {
                self.dialect.numbering().point(number).map(Move::place)
            }
            _ => None,
        };
        let places = turn.is_some_and(|turn| turn.from().is_none() && turn.to().is_some());
        let surplus = self.seen.surplus.take().filter(|_| places && !token.starts_line);
        if let Some(line) = surplus {
            self.end_at(line);
            self.seen.moves = 1;
            self.seen.placements = 1;
        } else if self.begins_game(token) {
            self.end_at(self.seen.loose.unwrap_or(here));
        }
        self.claim_loose_lines();

        let rules = self.dialect.rules;
        let seen = &mut self.seen;
        let has_placed_all =
            seen.placements == usize::from(rules.hand(Side::White) + rules.hand(Side::Black));
        seen.surplus = Some(here)
            .filter(|_| places && has_placed_all && token.starts_line && !seen.is_numbered);
        let is_first_letter =
            !seen.has_letters && matches!(token.kind, Kind::Move(_, Naming::Letters));
        // Digits before the first move that has letters were its number.
        if is_first_letter && seen.moves == 1 && surplus.is_none() {
            seen.is_numbered = true;
            seen.moves = 0;
        }
        seen.has_letters |= is_first_letter;
        seen.has_dots |= matches!(token.kind, Kind::Number { .. });
        seen.is_numbered |= seen.has_dots || (token.kind == Kind::FirstRow && seen.moves == 0);
        let is_slip = token.kind == Kind::Word && seen.is_numbered;
        seen.moves += usize::from(is_slip || turn.is_some_and(|turn| turn.to().is_some()));
        seen.placements += usize::from(places);
        seen.tag_block = None;
    }

    /// Whether a move or a move number is the first of another game.
    fn begins_game(&self, token: &Token) -> bool {
        let seen = &self.seen;
        let is_after_title = seen.has_title && seen.moves > 0;
        match token.kind {
            _ if seen.has_ended => true,
            // `1. d6 1. f4` repeats the number for Black, and is one game.
            Kind::Number { value: Some(1), is_blacks } => {
                (seen.moves > 1 && !is_blacks) || is_after_title
            }
            Kind::Digits(1) | Kind::FirstRow if seen.is_numbered && token.starts_line => {
                is_after_title || (seen.has_letters && !seen.has_dots && seen.moves > 1)
            }
            _ => is_after_title && !seen.is_numbered,
        }
    }

    fn end_with(&mut self, token: &Token) {
        self.claim_loose_lines();
        self.seen.has_ended = true;
        self.seen.has_result |= token.kind != Kind::Farewell;
    }

    /// The titles and comments since the last move have proved to be within the game.
    fn claim_loose_lines(&mut self) {
        self.seen.loose = None;
        self.seen.headings = None;
        self.seen.has_title = false;
    }
}
