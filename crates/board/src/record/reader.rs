//! Finds the games in a stream of lines.

use std::borrow::Cow;

use super::token::{self, Token};
use super::{Record, RecordError, RecordFault};
use crate::{Game, Position, Rules, Variant};

/// Reads games a line at a time, holding only the game in hand.
///
/// A game ends at its result, at the next game's tags or title, where the move numbers start again
/// at 1, or where a line starts placing although every stone is placed.
pub struct RecordReader {
    rules: Rules,
    line: usize,
    record: Record,
    finished: Vec<Record>,
    has_moves: bool,
    /// The last move number, if the game has them.
    number: Option<usize>,
    /// A line of prose since the last move: the next game's title, or a fault in this one.
    prose: Option<RecordError>,
    in_comment: bool,
    /// How many variations are open.
    depth: usize,
    /// The start of a move that a line break has cut.
    unfinished: String,
}

impl RecordReader {
    /// The most turns in a game.
    pub const MAX_TURNS: usize = 10_000;
    /// The most tags of a game.
    pub const MAX_TAGS: usize = 100;
    /// The most variations within each other.
    pub const MAX_NESTING: usize = 64;
    /// Tags and comments are cut to this many bytes.
    pub const MAX_TEXT: usize = 1_000;

    /// A reader of games under these rules.
    pub fn new(rules: Rules) -> RecordReader {
        RecordReader {
            rules,
            line: 0,
            record: Record::new(Game::new(rules, Position::start(rules))),
            finished: Vec::new(),
            has_moves: false,
            number: None,
            prose: None,
            in_comment: false,
            depth: 0,
            unfinished: String::new(),
        }
    }

    /// Reads the next line, and returns the games that it completes.
    pub fn read_line(&mut self, line: &str) -> Vec<Record> {
        self.line += 1;
        let mut line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        while let Some((name, value, rest)) = split_tag(line) {
            self.read_tag(name, value);
            line = rest.trim_start();
        }
        let is_nested = self.in_comment || self.depth > 0;
        let line = &*if is_nested { line.into() } else { without_separators(line) };
        if !is_nested && (line.starts_with(['%', '#']) || line.starts_with("//")) {
            // A comment, by the conventions of PGN and of most other text files.
        } else if !is_nested && self.is_prose(line) {
            let number = self.record.game.move_number(self.record.game.turns().len());
            let fault = RecordFault::NotAMove { number, text: line.chars().take(40).collect() };
            self.prose = self.has_moves.then_some(RecordError { line: self.line, fault });
        } else {
            self.read_movetext(line);
        }
        std::mem::take(&mut self.finished)
    }

    /// Skips a line that could not be read, as a fault of the game in hand.
    pub fn skip_line(&mut self, fault: RecordFault) {
        self.line += 1;
        self.fail(fault);
    }

    /// Ends the text, and returns its last game.
    pub fn finish(mut self) -> Option<Record> {
        self.end_game();
        self.finished.pop()
    }

    fn read_tag(&mut self, name: &str, value: String) {
        if self.has_moves || self.in_comment || self.depth > 0 {
            self.end_game();
        }
        if name.eq_ignore_ascii_case("FEN") && !value.trim().is_empty() {
            match Position::parse(&value, self.rules) {
                Ok(start) => self.record.game = Game::new(self.rules, start),
                Err(error) => self.fail(RecordFault::Start(error)),
            }
        } else if name.eq_ignore_ascii_case("Variant") && names_other_variant(&value, self.rules) {
            self.fail(RecordFault::OtherVariant(cut(&value).to_owned()));
        }
        if self.record.tags.len() < Self::MAX_TAGS {
            self.record.tags.push((cut(name).to_owned(), cut(&value).to_owned()));
        } else {
            self.fail(RecordFault::TooLarge("tags", Self::MAX_TAGS));
        }
    }

    /// Whether a line is a title or the like. A line that starts as moves do is never prose, so
    /// that a slip in it is reported.
    fn is_prose(&self, line: &str) -> bool {
        let tokens = token::tokens(line.split(['{', '(', ';']).next().unwrap_or_default());
        let is_word =
            |token: &Token| matches!(token, Token::Other(text) if !token::looks_lettered(text));
        let is_cut = |token: &Token| matches!(token, Token::Other(text) if text.ends_with(['x', '-']) && text.contains(char::is_numeric));
        match &tokens[..] {
            [first, ..] if is_word(first) => !is_cut(first),
            [Token::Number(_), second, ..] => !self.has_moves && is_word(second) && !is_cut(second),
            [Token::Move(_), second, ..] => {
                !self.has_moves && is_word(second) && !token::looks_lettered(&line.to_lowercase())
            }
            _ => false,
        }
    }

    fn read_movetext(&mut self, line: &str) {
        let mut rest = line;
        while !rest.is_empty() {
            let stops: &[char] = if self.in_comment { &['}'] } else { &['{', '(', ')', ';'] };
            // Outside a variation, a closing bracket belongs to a move number: `1) d6`.
            let is_stop = |c: char| stops.contains(&c) && (c != ')' || self.depth > 0);
            let (text, after) = rest.split_at(rest.find(is_stop).unwrap_or(rest.len()));
            let (stop, after) = after.split_at(after.len().min(1));
            match (self.depth, self.in_comment) {
                (0, true) => self.add_comment(text),
                (0, false) => self.read_moves(text, rest.len() == line.len()),
                _ => {}
            }
            match stop {
                "{" | "}" => self.in_comment = stop == "{",
                "(" => self.depth += 1,
                ")" => self.depth -= 1,
                ";" if self.depth == 0 => return self.add_comment(after),
                ";" => return,
                _ => {}
            }
            if self.depth > Self::MAX_NESTING {
                self.fail(RecordFault::TooLarge("variations within each other", Self::MAX_NESTING));
            }
            rest = after;
        }
    }

    fn read_moves(&mut self, text: &str, starts_line: bool) {
        let mut text =
            token::normalise(&format!("{} {text}", std::mem::take(&mut self.unfinished)));
        let last_word = text.rfind(' ').map_or(0, |space| space + 1);
        if text.ends_with(['x', '-']) && text.len() - last_word < 16 {
            self.unfinished = text.split_off(last_word);
        }
        let tokens = token::tokens(&text);
        if starts_line && self.starts_placing_again(&tokens) {
            self.end_game();
        }
        for token in tokens {
            match token {
                Token::Number(None) => {}
                Token::Number(Some(number)) => {
                    // `1. d6 1. f4` repeats the number for Black, and is one game.
                    let is_past_first =
                        self.record.game.turns().len() > 1 || self.record.error.is_some();
                    if number == 1 && self.has_moves && (is_past_first || self.prose.is_some()) {
                        self.end_game();
                    }
                    self.number = Some(number);
                }
                Token::Glyph(glyph) => drop(self.record.glyphs.insert(self.turns_begun(), glyph)),
                Token::Result(result) => {
                    self.record.result = result;
                    self.end_game();
                }
                Token::Move(_) | Token::Other(_) => self.read_move(token),
            }
        }
    }

    fn read_move(&mut self, token: Token) {
        match self.prose.take() {
            Some(error) if self.number.is_some() => drop(self.record.error.get_or_insert(error)),
            Some(_) => self.end_game(),
            None => {}
        }
        if let Some(number @ 2..) =
            self.number.filter(|_| !self.has_moves && self.record.tag("FEN").is_none())
        {
            self.fail(RecordFault::LateStart(number));
        }
        self.has_moves = true;
        if self.record.error.is_none()
            && let Err(fault) = self.record.game.play_token(token)
        {
            self.fail(fault);
        }
    }

    /// Whether a line of a list without move numbers can only be the start of another game.
    fn starts_placing_again(&self, tokens: &[Token]) -> bool {
        let places = |token: &Token| matches!(token, Token::Move(turn) if turn.from().is_none() && turn.to().is_some());
        let (game, position) = (&self.record.game, self.record.game.position());
        let is_past_placing =
            position.material().is_moving() || position.ending(game.rules()).is_some();
        self.has_moves
            && self.number.is_none()
            && is_past_placing
            && tokens.get(..2).is_some_and(|two| two.iter().all(places))
    }

    fn turns_begun(&self) -> usize {
        self.record.game.turns().len() + usize::from(self.record.game.begun_turn().is_some())
    }

    fn add_comment(&mut self, text: &str) {
        if self.record.error.is_none() && !text.trim().is_empty() {
            let comment = self.record.comments.entry(self.turns_begun()).or_default();
            *comment = cut(format!("{comment} {}", cut(text.trim())).trim()).to_owned();
        }
    }

    fn fail(&mut self, fault: RecordFault) {
        self.record.error.get_or_insert(RecordError { line: self.line, fault });
    }

    fn end_game(&mut self) {
        if self.in_comment || self.depth > 0 {
            self.fail(RecordFault::Unclosed);
        } else if self.has_moves && self.unfinished.contains(char::is_numeric) {
            let cut_move = std::mem::take(&mut self.unfinished);
            self.read_move(Token::Other(cut_move));
        }
        let fresh = RecordReader { line: self.line, ..RecordReader::new(self.rules) };
        let RecordReader { record, finished, has_moves, .. } = std::mem::replace(self, fresh);
        self.finished = finished;
        if has_moves || !record.tags.is_empty() || record.error.is_some() {
            self.finished.push(record);
        }
    }
}

/// Semicolons that follow a move or a number, with only moves after them, are a list's or a
/// spreadsheet's, and start no comment.
fn without_separators(line: &str) -> Cow<'_, str> {
    let separates = line.split_once(';').is_some_and(|(before, after)| {
        before.ends_with(|c: char| c.is_ascii_digit() || ".\"".contains(c))
            && token::tokens(after).iter().all(|token| !matches!(token, Token::Other(_)))
    });
    if separates { line.replace(';', " ").into() } else { line.into() }
}

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(RecordReader::MAX_TEXT)]
}

/// The name and the value of the tag that starts `line`, and what follows it.
fn split_tag(line: &str) -> Option<(&str, String, &str)> {
    const QUOTES: [char; 3] = ['"', '“', '”'];
    let (name, quoted) = line.strip_prefix('[')?.split_once(QUOTES)?;
    let name = Some(name.trim())
        .filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))?;
    let (mut value, mut characters) = (String::new(), quoted.chars());
    loop {
        match characters.next()? {
            '\\' if characters.as_str().starts_with(['\\', '"']) => value.extend(characters.next()),
            quote
                if QUOTES.contains(&quote) && characters.as_str().trim_start().starts_with(']') =>
            {
                return Some((name, value, &characters.as_str().trim_start()[1..]));
            }
            other => value.push(if other == '\u{a0}' { ' ' } else { other }),
        }
    }
}

fn names_other_variant(name: &str, rules: Rules) -> bool {
    let name = name.to_lowercase();
    let known =
        [("lasker", Variant::Lasker), ("morabaraba", Variant::Morabaraba), ("nine", Variant::Nine)];
    known
        .into_iter()
        .find(|(word, _)| name.contains(word))
        .is_some_and(|(_, variant)| variant != rules.variant())
}
