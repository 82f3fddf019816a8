//! From lines to tokens. This is where comments, brackets, tags and positions find their ends.

use super::lexer::{self, Lexeme};
use super::limits::MAX_BYTES;
use super::token::{self, Kind, Token};
use super::{RecordFault, line, tag};
use crate::Numbers;
use crate::text::notation::{find_position, names_a_point};

#[derive(Default)]
pub struct Scanner {
    /// The number of the line in hand.
    pub line: usize,
    /// How many round brackets are open.
    depth: usize,
    /// The text since the last token.
    gap: String,
    /// A comment that an earlier line opened, so far.
    comment: Option<Token>,
    /// The start of a move that a line break has cut.
    cut: String,
    /// Whether the text is a list of moves, with no titles, tags or positions.
    is_list: bool,
    numbers: Numbers,
    /// How many fences of a forum's code blocks have come.
    fences: usize,
}

impl Scanner {
    pub fn new(numbers: Numbers, is_list: bool) -> Scanner {
        Scanner { is_list, numbers, ..Scanner::default() }
    }

    /// The tokens that a line completes. `has_moves` says whether a game is under way.
    pub fn scan(&mut self, text: &str, has_moves: bool) -> Vec<Token> {
        self.line += 1;
        let text = std::mem::take(&mut self.cut) + &unquoted(without_margin(text));
        let (mut tokens, mut rest) = (Vec::new(), text.as_str());
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if self.comment.as_ref().is_some_and(|open| has_run_over(&open.text, start)) {
            tokens.extend(self.unclosed());
        }
        if self.comment.is_some() {
            rest = self.continue_comment(rest, &mut tokens);
        } else if start.starts_with(['%', '#']) || start.starts_with("//") {
            tokens.push(self.token(Kind::Aside(start.to_owned()), &text));
            rest = "";
        } else if is_fence(start) {
            self.fences += 1;
            tokens.push(self.token(Kind::Title { text: String::new(), has_point: false }, &text));
            rest = "";
        } else if let Some(format) = other_format(start) {
            tokens.push(self.token(Kind::Broken(RecordFault::Format(format)), &text));
            rest = "";
        }

        let depth = self.depth;
        let mut words = self.words(rest);
        if depth == 0 && !self.is_list {
            let is_tag = line::is_end_of_tag(&words);
            // What follows a code block is talk about it, unless it lists moves.
            let is_talk =
                self.fences > 0 && self.fences.is_multiple_of(2) && line::is_sentence(&words);
            if tokens.is_empty() && (is_tag || is_talk || line::is_title(&words, has_moves)) {
                // Whatever such a line opens, it also closes.
                words.extend(self.comment.take());
                self.depth = 0;
                let damaged = || Token::joined(&words, |text| damaged_tag(&text));
                words = vec![if is_tag { damaged() } else { line::title(&words) }];
            }
            line::find_remarks(&mut words);
        }
        if let Some(cut) = words.pop_if(|last| self.comment.is_none() && is_cut(last)) {
            (self.gap, self.cut) = (cut.text[..cut.gap].to_owned(), cut.word().to_owned());
        }
        tokens.append(&mut words);
        self.comment.as_mut().map_or(&mut self.gap, |open| &mut open.text).push('\n');
        tokens
    }

    /// A token in place of a line that could not be read.
    pub fn skip(&mut self, fault: RecordFault) -> Vec<Token> {
        let mut tokens = self.finish();
        self.line += 1;
        tokens.push(self.token(Kind::Broken(fault), ""));
        self.gap.push('\n');
        tokens
    }

    /// What is still open at the end of the text.
    pub fn finish(&mut self) -> Vec<Token> {
        let cut = std::mem::take(&mut self.cut);
        let cut = (!cut.is_empty()).then(|| self.token(Kind::Word, &cut));
        cut.into_iter().chain(self.unclosed()).collect()
    }

    fn token(&mut self, kind: Kind, word: &str) -> Token {
        let gap = std::mem::take(&mut self.gap);
        Token { kind, gap: gap.len(), text: gap + word, line: self.line }
    }

    fn unclosed(&mut self) -> Option<Token> {
        self.depth = 0;
        Some(Token { kind: Kind::Broken(RecordFault::Unclosed), ..self.comment.take()? })
    }

    /// Adds to the open comment, and returns what follows its end.
    fn continue_comment<'a>(&mut self, text: &'a str, tokens: &mut Vec<Token>) -> &'a str {
        let Some(mut open) = self.comment.take() else { return text };
        let end = text.find('}').map(|at| at + 1);
        let (inside, rest) = text.split_at(end.unwrap_or(text.len()));
        if open.text.len() <= MAX_BYTES {
            open.text += inside;
        }
        if end.is_none() {
            self.comment = Some(open);
            return rest;
        }
        let inside = open.word()[1..].strip_suffix('}').unwrap_or_default();
        // Moves and then a second opening brace: the first has lost its partner.
        let has_swallowed = inside.rsplit_once('{').is_some_and(|(before, _)| has_moves(before));
        open.kind = match has_swallowed {
            true => Kind::Broken(RecordFault::Unclosed),
            false => Kind::Comment(inside.to_owned()),
        };
        tokens.push(open);
        rest
    }

    fn words(&mut self, mut rest: &str) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        if self.depth == 0
            && !self.is_list
            && let Some((label, position, after)) = find_position(rest)
            && !label.contains(['[', '{', ';'])
            && !has_moves(label)
        {
            self.gap += label;
            tokens.push(self.token(Kind::Position(position.to_owned()), position));
            rest = after.strip_prefix(" moves ").map_or(after, |moves| {
                self.gap += " moves ";
                moves
            });
        }
        let after_last_brace = rest.rfind(['{', '}']).map(|at| rest.len() - at);
        while !rest.is_empty() {
            let (lexeme, mut len) = lexer::first(rest);
            let kind = match lexeme {
                Lexeme::Gap => {
                    self.gap += &rest[..len];
                    rest = &rest[len..];
                    continue;
                }
                Lexeme::Brace => {
                    self.comment = Some(self.token(Kind::Nothing, "{"));
                    rest = self.continue_comment(&rest[len..], &mut tokens);
                    continue;
                }
                Lexeme::Square => {
                    let kind;
                    (kind, len) = self.square(rest);
                    kind
                }
                Lexeme::Semicolon => {
                    let is_spaced = tokens.is_empty() || self.gap.ends_with(char::is_whitespace);
                    let has_brace = after_last_brace.is_some_and(|tail| tail < rest.len());
                    if self.depth == 0
                        && !(is_spaced && has_brace)
                        && starts_cell_of_moves(&rest[len..])
                    {
                        Kind::Semicolon { is_spaced }
                    } else {
                        Kind::Comment(rest[std::mem::replace(&mut len, rest.len())..].to_owned())
                    }
                }
                Lexeme::Digits if self.depth == 0 && rest[len..].starts_with(')') => {
                    len += 1;
                    token::kind(Lexeme::Number, &rest[..len], self.numbers)
                }
                Lexeme::Open => {
                    self.depth += 1;
                    Kind::Open
                }
                Lexeme::Close if self.depth > 0 => {
                    self.depth -= 1;
                    Kind::Close
                }
                _ => token::kind(lexeme, &rest[..len], self.numbers),
            };
            tokens.push(self.token(kind, &rest[..len]));
            rest = &rest[len..];
        }
        // A result at the end of a line ends the game, and any variation that was left open.
        if self.depth > 0 && tokens.last().is_some_and(|last| matches!(last.kind, Kind::Result(_)))
        {
            self.depth = 0;
            let broken = self.token(Kind::Broken(RecordFault::Unclosed), "");
            tokens.insert(tokens.len() - 1, Token { text: String::new(), gap: 0, ..broken });
        }
        tokens
    }

    /// What an opening square bracket starts, and its length.
    fn square(&mut self, text: &str) -> (Kind, usize) {
        let word = text[1..].split_once(']').map(|(word, _)| word);
        match (tag::read(text), word) {
            (Some((name, value, len)), _) if !self.is_list && !has_moves(&name) => {
                self.depth = 0;
                (Kind::Tag(name, value), len)
            }
            (_, Some(word)) if word.chars().all(char::is_alphanumeric) => {
                (Kind::Word, word.len() + 2)
            }
            _ => (damaged_tag(text), text.len()),
        }
    }
}

fn damaged_tag(text: &str) -> Kind {
    Kind::Broken(RecordFault::Tag(text.chars().take(40).collect()))
}

fn has_moves(text: &str) -> bool {
    lexer::all(text).any(|(lexeme, word)| match lexeme {
        Lexeme::Move | Lexeme::Result => true,
        Lexeme::Number => {
            word.starts_with(char::is_numeric) && word.ends_with('.') && text.trim() != word
        }
        _ => lexeme == Lexeme::Word && names_a_point(word),
    })
}

/// Whether an open comment has run to the end of its game, given the line that comes next.
fn has_run_over(comment: &str, next_line: &str) -> bool {
    let last_line = || comment.trim_end().rsplit('\n').next().unwrap_or_default();
    let ends_in_result =
        || lexer::all(last_line()).last().is_some_and(|last| last.0 == Lexeme::Result);
    let is_before_blank = || comment[comment.trim_end().len()..].matches('\n').count() > 1;
    comment.len() > MAX_BYTES
        || (tag::read(next_line).is_some()
            && (ends_in_result() || (is_before_blank() && has_moves(last_line()))))
}

/// Whether the text up to the next semicolon has nothing but moves and the like.
fn starts_cell_of_moves(text: &str) -> bool {
    let cell = text.split([';', '；', '{', '(', '（']).next().unwrap_or_default();
    lexer::all(cell).all(|(lexeme, word)| match lexeme {
        Lexeme::Word => names_a_point(word),
        Lexeme::Date | Lexeme::Address | Lexeme::Square | Lexeme::Close => false,
        _ => true,
    })
}

fn is_cut(token: &Token) -> bool {
    let word = token.word();
    token.kind == Kind::Word && word.len() < 16 && lexer::first(word) == (Lexeme::Cut, word.len())
}

/// A spreadsheet puts a tag in quotes, and doubles those inside.
fn unquoted(line: &str) -> std::borrow::Cow<'_, str> {
    let cell = line.trim_matches(|c: char| c.is_whitespace() || ",;\u{feff}".contains(c));
    match cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
        Some(tag) if tag.starts_with('[') => tag.replace("\"\"", "\"").into(),
        _ => line.into(),
    }
}

/// A line without the marks of a quotation, as in a mail, and without a bullet.
fn without_margin(line: &str) -> &str {
    let inside = line.trim_start_matches(['>', ' ', '\u{feff}']);
    let item = inside.strip_prefix(['*', '-', '+', '•']).and_then(|rest| rest.strip_prefix(' '));
    // A star before a comment is a result.
    let item =
        item.filter(|item| item.starts_with(|c: char| c.is_alphanumeric() || "[*@".contains(c)));
    item.unwrap_or(if line[..line.len() - inside.len()].contains('>') { inside } else { line })
}

/// Whether a line opens or closes a code block, perhaps with the name of a language.
fn is_fence(line: &str) -> bool {
    let name = line.trim_start_matches(['`', '~']);
    line.len() - name.len() >= 3 && name.trim().chars().all(char::is_alphabetic)
}

/// The name of a format that is not read, if a line starts as its files do.
fn other_format(line: &str) -> Option<&'static str> {
    let is_sgf = line.strip_prefix("(;").is_some_and(|rest| {
        let rest = rest.trim_start().trim_start_matches(|c: char| c.is_ascii_uppercase());
        rest.is_empty() || rest.starts_with('[')
    });
    let starts = [
        ("{\"", "JSON"),
        ("[{\"", "JSON"),
        ("<?xml", "XML"),
        ("<!", "HTML"),
        ("<html", "HTML"),
        ("{\\rtf", "RTF"),
    ];
    let named = starts.into_iter().find(|start| line.starts_with(start.0)).map(|start| start.1);
    named.or(is_sgf.then_some("SGF"))
}
