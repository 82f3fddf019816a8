//! The tokens of a line. All that passes from one line to the next is an open comment or bracket.

use std::ops::Range;

use super::fault::{Doubt, excerpt};
use super::lexer::{self, Lexeme};
use super::line::{self, LineKind};
use super::token::{Kind, Naming, Token};
use super::{MAX_NESTING, RecordFault, tag};
use crate::text::notation::{find_position, names_a_point, plain};
use crate::{Move, Numbers};

/// A comment that an earlier line has opened.
struct OpenComment {
    /// Whether that line was a quotation, so that the next lines have its marks too.
    is_quoted: bool,
    has_moves: bool,
    follows_blank: bool,
}

#[derive(Default)]
pub struct Scanner {
    numbers: Numbers,
    /// Whether the text is a list of moves, with no titles, tags or positions.
    is_list: bool,
    /// How many round brackets are open, and how many of them were before the text began.
    depth: usize,
    outer_depth: usize,
    comment: Option<OpenComment>,
}

/// A line, as far as it has been scanned.
struct Cursor<'a, 'b> {
    whole: &'a str,
    rest: &'a str,
    offset: usize,
    number: usize,
    is_at_start: bool,
    depth: usize,
    /// The separators of cells so far, if the line started with a number as a table's row does.
    cells: Option<usize>,
    has_separator: bool,
    emit: &'b mut dyn FnMut(Token<'a>),
}

impl<'a> Cursor<'a, '_> {
    /// Makes a token of so many bytes.
    fn take(&mut self, kind: Kind, len: usize) {
        self.take_saying(kind, len, &self.rest[..len]);
    }

    fn take_saying(&mut self, kind: Kind, len: usize, text: &'a str) {
        let at = self.offset + self.whole.len() - self.rest.len();
        let starts_line = std::mem::take(&mut self.is_at_start);
        if starts_line && matches!(kind, Kind::Digits(_) | Kind::Number { .. } | Kind::FirstRow) {
            self.cells = Some(0);
        }
        let span = if starts_line { self.offset } else { at }..at + len;
        self.rest = &self.rest[len..];
        (self.emit)(Token { kind, text, span, line: self.number, starts_line, depth: self.depth });
    }

    fn take_rest(&mut self, kind: Kind) {
        self.take(kind, self.rest.len());
    }

    /// Passes over a gap. If that starts the fourth cell of a row, any words there are a remark.
    fn skip_gap(&mut self, len: usize, may_be_row: bool) {
        let (gap, after) = self.rest.split_at(len);
        self.rest = after;
        let before = self.cells;
        self.cells = before.map(|cells| cells + gap.matches(['\t', ',', '|']).count());
        if may_be_row && before < Some(3) && self.cells >= Some(3) {
            let cell = after.split(['\t', ',', '|', '{', '(', ';']).next().unwrap_or_default();
            if lexer::words(cell).any(lexer::is_prose) {
                self.take_rest(Kind::Comment);
            }
        }
    }

    fn refuse(&mut self, doubt: Doubt) {
        self.take_rest(Kind::Broken(doubt.about(self.rest)));
    }
}

impl Scanner {
    pub fn of_games(numbers: Numbers) -> Scanner {
        Scanner { numbers, ..Scanner::default() }
    }

    /// A scanner of a list of moves, which may be the inside of a variation.
    pub fn of_list(numbers: Numbers, is_variation: bool) -> Scanner {
        let depth = is_variation.into();
        Scanner { numbers, is_list: true, depth, outer_depth: depth, comment: None }
    }

    /// Scans a part of a text, whose first line has this number.
    pub fn scan_all<'a>(
        mut self,
        text: &'a str,
        part: Range<usize>,
        first_line: usize,
        emit: &mut dyn FnMut(Token<'a>),
    ) {
        let mut offset = part.start;
        for (number, line) in (first_line..).zip(text[part].split('\n')) {
            self.scan(line, offset, number, emit);
            offset += line.len() + 1;
        }
    }

    /// Scans the line with this number, which starts at an offset of the whole text.
    pub fn scan<'a>(
        &mut self,
        line: &'a str,
        offset: usize,
        number: usize,
        emit: &mut dyn FnMut(Token<'a>),
    ) {
        let cursor = &mut Cursor {
            whole: line,
            rest: line,
            offset,
            number,
            is_at_start: true,
            depth: self.depth - self.outer_depth,
            cells: None,
            has_separator: false,
            emit,
        };
        let starts_tag = !self.is_list && tag::read(line::unquoted(line)).is_some();
        let is_open = match &self.comment {
            Some(comment) => comment.follows_blank,
            None => cursor.depth > 0,
        };
        if starts_tag && is_open {
            self.abandon(cursor);
            cursor.is_at_start = true;
        }
        match &self.comment {
            Some(comment) => {
                cursor.rest = if comment.is_quoted { line::unquoted(line) } else { line };
                cursor.is_at_start = false;
                self.scan_comment(cursor, 0);
            }
            None => self.start_line(cursor),
        }
        while !cursor.rest.is_empty() {
            self.scan_token(cursor);
        }
    }

    /// Gives up on what is still open, since the game has ended.
    fn abandon(&mut self, cursor: &mut Cursor) {
        cursor.depth = 0;
        cursor.take(Kind::Broken(RecordFault::Unclosed), 0);
        self.depth = self.outer_depth;
        self.comment = None;
    }

    /// Takes a line that is one token, or else what stands before its moves.
    fn start_line(&mut self, cursor: &mut Cursor) {
        let (kind, text) = LineKind::of(cursor.whole);
        cursor.rest = text;
        match kind {
            LineKind::Blank => cursor.take_rest(Kind::Blank),
            LineKind::Comment => cursor.take_rest(Kind::Aside),
            _ if self.is_list || self.depth > 0 => {}
            _ if let Some((name, value)) = tag::read_line(text) => {
                cursor.take_rest(Kind::Tag(name, value))
            }
            LineKind::Title if line::is_farewell(text) => {}
            LineKind::Title | LineKind::Fence => cursor.take_rest(Kind::Title),
            LineKind::Play => start_play(cursor),
        }
    }

    fn scan_token(&mut self, cursor: &mut Cursor) {
        let rest = cursor.rest;
        let (lexeme, len) = lexer::first(rest);
        let (word, after) = rest.split_at(len);
        let is_outside = self.depth == 0;
        let is_prose = is_outside && !self.is_list && lexer::is_prose((lexeme, word));
        match lexeme {
            Lexeme::Gap | Lexeme::Check => cursor.skip_gap(len, is_outside),
            Lexeme::Brace => self.scan_comment(cursor, len),
            Lexeme::Semicolon => self.scan_semicolon(cursor, len),
            Lexeme::Square => match tag::read(rest) {
                Some((name, value, len)) if is_outside && !self.is_list => {
                    cursor.take(Kind::Tag(name, value), len)
                }
                _ if !is_outside => cursor.take(Kind::Word, len),
                _ => cursor.take_rest(Kind::Broken(RecordFault::Tag(excerpt(rest)))),
            },
            Lexeme::Open => {
                self.depth += 1;
                if self.depth == MAX_NESTING + 1 {
                    let fault = RecordFault::TooLarge("variations within each other", MAX_NESTING);
                    cursor.take(Kind::Broken(fault), 0);
                }
                cursor.take(Kind::Open, len);
                cursor.depth += 1;
            }
            Lexeme::Close if self.depth > self.outer_depth => {
                self.depth -= 1;
                cursor.depth -= 1;
                cursor.take(Kind::Close, len);
            }
            Lexeme::Result => self.scan_result(cursor, len),
            Lexeme::Digits if is_outside && after.starts_with(')') => {
                cursor.take(number(word), len + 1)
            }
            // A spreadsheet may save a row's number as `3.0`.
            Lexeme::Number
                if cursor.is_at_start
                    && after.strip_prefix('0').is_some_and(starts_with_letters) =>
            {
                cursor.take(number(word), len + 1);
            }
            Lexeme::Digits if cursor.is_at_start && line::is_first_row(rest) => {
                cursor.take(Kind::FirstRow, len)
            }
            _ if is_prose && line::is_farewell(rest) => {
                let words = lexer::all(rest)
                    .take_while(|(lexeme, _)| matches!(lexeme, Lexeme::Word | Lexeme::Gap));
                cursor.take(
                    Kind::Farewell,
                    words.map(|(_, word)| word.len()).sum::<usize>().max(len),
                );
            }
            _ => cursor.take(self.kind(lexeme, word), len),
        }
    }

    /// Takes this line's part of a comment in braces, after an `opening` of so many bytes.
    fn scan_comment(&mut self, cursor: &mut Cursor, opening: usize) {
        let rest = &cursor.rest[opening..];
        let end = rest.find('}');
        let text = &rest[..end.unwrap_or(rest.len())];
        let open = self.comment.take();
        let is_quoted = open.as_ref().map_or(cursor.whole.starts_with('>'), |open| open.is_quoted);
        let had_moves = open.is_some_and(|open| open.has_moves);
        // Moves and then a second opening brace: the first has lost its partner.
        if text.rsplit_once('{').is_some_and(|(before, _)| had_moves || line::has_moves(before)) {
            cursor.take(Kind::Broken(RecordFault::Unclosed), 0);
        }
        if end.is_some() {
            return cursor.take_saying(Kind::Comment, opening + text.len() + 1, text);
        }
        cursor.take_saying(Kind::CommentLine, opening + text.len(), text);
        let has_moves = had_moves || line::has_moves(text);
        let follows_blank = opening == 0 && text.trim().is_empty();
        self.comment = Some(OpenComment { is_quoted, has_moves, follows_blank });
    }

    /// A semicolon starts a comment, unless it stands between the cells of a row of moves.
    fn scan_semicolon(&self, cursor: &mut Cursor, len: usize) {
        let text = &cursor.rest[len..];
        let mut cells = text.split([';', '；']).map(Cell::of);
        let cell = cells.next().unwrap_or(Cell::Empty);
        let is_marked = self.depth > 0 || (cursor.is_at_start && text.starts_with(' '));
        let is_spaced = !cursor.whole[..cursor.whole.len() - cursor.rest.len()]
            .ends_with(char::is_alphanumeric);
        let kind = match cell {
            Cell::Moves | Cell::MoveAndWords if is_marked => Kind::CommentOnMove,
            _ if is_marked => Kind::Comment,
            Cell::Empty => return cursor.rest = text,
            Cell::Moves if cursor.is_at_start => return cursor.refuse(Doubt::Semicolon),
            Cell::Moves => Kind::Separator,
            Cell::MoveAndWords if cursor.has_separator || !is_spaced => Kind::Separator,
            _ if cells.any(|later| later == Cell::Moves) => return cursor.refuse(Doubt::Semicolon),
            Cell::MoveAndWords => Kind::CommentOnMove,
            Cell::Words => Kind::Comment,
        };
        if kind == Kind::Separator {
            cursor.has_separator = true;
            return cursor.take(kind, len);
        }
        cursor.take_saying(kind, cursor.rest.len(), text);
    }

    /// A result at the end of a line ends any variation too, and words after one are a remark.
    fn scan_result(&mut self, cursor: &mut Cursor, len: usize) {
        let (word, after) = cursor.rest.split_at(len);
        let next = lexer::words(after).next();
        if self.depth > self.outer_depth && next.is_none() {
            self.abandon(cursor);
        }
        let word = word.replace(['½', '\u{fffd}'], "1/2");
        let word: String = word.chars().filter(|c| !c.is_whitespace()).map(plain).collect();
        let result = ["1-0", "0-1", "1/2-1/2", "*"].into_iter().find(|&result| result == word);
        cursor.take(result.map_or(Kind::Word, Kind::Result), len);
        if self.depth == 0 && next.is_some_and(lexer::is_prose) && !line::has_moves(after) {
            cursor.take_rest(Kind::Comment);
        }
    }

    /// The kind of a word that means the same wherever it stands.
    fn kind(&self, lexeme: Lexeme, word: &str) -> Kind {
        /// PGN's glyphs 1 to 6, as they are written after a move.
        const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
        match lexeme {
            Lexeme::Digits => word.parse().map_or(Kind::Word, Kind::Digits),
            Lexeme::Number => number(word),
            Lexeme::Move => {
                Move::parse(word, self.numbers).map_or(Kind::Word, |turn| named(turn, word))
            }
            Lexeme::Glyph => {
                let suffix = (1..).zip(SUFFIXES).find(|&(_, suffix)| suffix == word);
                let glyph =
                    suffix.map(|(glyph, _)| glyph).or_else(|| word.strip_prefix('$')?.parse().ok());
                glyph.map_or(Kind::Comment, Kind::Glyph)
            }
            _ => Kind::Word,
        }
    }
}

/// Takes any position or label that stands before a line's moves. Other words there are a fault.
fn start_play(cursor: &mut Cursor) {
    let text = cursor.rest;
    if let Some(format) = line::other_format(text) {
        return cursor.take_rest(Kind::Broken(RecordFault::Format(format)));
    }
    if let Some((label, position, after)) = find_position(text)
        && !label.contains(['[', '{', ';', '('])
        && !line::has_moves(label)
    {
        cursor.take_saying(Kind::Position, label.len() + position.len(), position);
        cursor.rest = after.strip_prefix(" moves ").unwrap_or(after);
    } else if let Some(len) = line::label_len(text) {
        cursor.take(Kind::Title, len);
    } else if text.trim_end().ends_with(']') && !text.contains(['[', '{', ';']) {
        cursor.take_rest(Kind::Broken(RecordFault::Tag(excerpt(text))));
    } else if lexer::words(text).next().is_some_and(lexer::is_prose) {
        cursor.refuse(Doubt::TitleOrMoves);
    }
}

/// What stands between two semicolons, up to any bracket.
#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Empty,
    Moves,
    MoveAndWords,
    Words,
}

impl Cell {
    fn of(text: &str) -> Cell {
        let is_play = |word: (Lexeme, &str)| {
            matches!(word.0, Lexeme::Digits | Lexeme::Number | Lexeme::Result)
                || lexer::is_like_a_move(word)
        };
        let is_bracket = |lexeme| matches!(lexeme, Lexeme::Brace | Lexeme::Open);
        let mut words = lexer::words(text);
        match words.next() {
            None => Cell::Empty,
            Some(first) if !is_play(first) => Cell::Words,
            _ if words.take_while(|&(lexeme, _)| !is_bracket(lexeme)).any(lexer::is_prose) => {
                Cell::MoveAndWords
            }
            _ => Cell::Moves,
        }
    }
}

/// Whether the first cell of a text has a move whose points are letters.
fn starts_with_letters(text: &str) -> bool {
    let mut words = lexer::words(text).filter(|&(lexeme, _)| lexeme != Lexeme::Semicolon);
    words.next().is_some_and(|(_, word)| names_a_point(word))
}

fn number(word: &str) -> Kind {
    let digits = word.trim_end_matches(|c: char| !c.is_ascii_digit());
    if digits.len() > 5 {
        return Kind::Word;
    }
    Kind::Number { value: digits.parse().ok(), is_blacks: word.len() > digits.len() + 2 }
}

/// A move, unless it names its points in both ways.
fn named(turn: Move, word: &str) -> Kind {
    let is_name = |pair: &&[u8]| matches!(pair, [b'a'..=b'g' | b'A'..=b'G', b'1'..=b'7']);
    let names = word.as_bytes().windows(2).filter(is_name).count();
    let points = turn.from().into_iter().chain(turn.to()).chain(turn.takes()).count();
    match names {
        _ if names == points || word.contains('(') => Kind::Move(turn, Naming::Letters),
        0 => Kind::Move(turn, Naming::Numbers),
        _ => Kind::Word,
    }
}
