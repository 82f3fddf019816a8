//! The kinds of line. A line's own text tells its kind, whatever stands around it.

use super::lexer::{self, Lexeme};
use crate::text::notation::{find_position, names_a_point};

/// The words that make the number after them a point, and those that make it something else.
const OF_PLAY: &str = "point place places placed put puts move moves moved slide slides to from take \
                       takes capture captures remove removes w b white black";
const OF_TITLES: &str = "round game match board table level part day week no nr number puzzle problem \
                         runde spiel partie ronde";

/// What a line of a text of games or positions is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineKind {
    /// It has only spaces and the separators of empty cells.
    Blank,
    /// It opens or closes a block of code, as in a forum.
    Fence,
    /// It starts with `#`, `%` or `//`.
    Comment,
    /// It has words, and no move, tag or position.
    Title,
    /// Anything else.
    Play,
}

impl LineKind {
    /// The kind of a line, and its text without any marks of quotation, bullet or comment.
    pub fn of(line: &str) -> (LineKind, &str) {
        let text = without_margin(line);
        if let Some(comment) = text.strip_prefix(['#', '%']).or(text.strip_prefix("//")) {
            return (LineKind::Comment, comment);
        }
        let language = text.trim_start_matches(['`', '~']);
        if text.len() - language.len() >= 3 && language.trim().chars().all(char::is_alphabetic) {
            return (LineKind::Fence, "");
        }
        if lexer::words(text).all(|(lexeme, _)| lexeme == Lexeme::Semicolon) {
            return (LineKind::Blank, "");
        }
        (if is_title(text) { LineKind::Title } else { LineKind::Play }, text)
    }
}

/// A line without the marks of a quotation, as in a mail.
pub fn unquoted(line: &str) -> &str {
    line.trim_start_matches(|c: char| c.is_whitespace() || ">\u{feff}".contains(c))
}

/// The same without a bullet. A star before a comment is a result.
fn without_margin(line: &str) -> &str {
    let text = unquoted(line);
    let item = text.strip_prefix(['*', '-', '+', '•']).and_then(|rest| rest.strip_prefix(' '));
    let starts_item = |c: char| c.is_alphanumeric() || "[*@".contains(c);
    item.filter(|item| item.starts_with(starts_item)).unwrap_or(text)
}

/// A title starts with a word, or with a number and then a word. It may be a row of dashes.
fn is_title(text: &str) -> bool {
    let mut words = lexer::words(text);
    let has_words = match words.next() {
        Some((Lexeme::Digits | Lexeme::Number, _)) => words.next().is_some_and(lexer::is_prose),
        Some((Lexeme::Word | Lexeme::Date | Lexeme::Address, _)) => {
            !text.contains(char::is_alphanumeric) || lexer::words(text).any(lexer::is_prose)
        }
        _ => false,
    };
    has_words && !has_moves(text) && !has_tag_marks(text) && find_position(text).is_none()
}

fn has_tag_marks(text: &str) -> bool {
    lexer::words(text).any(|(lexeme, word)| lexeme == Lexeme::Square || word == "]")
}

/// For each number of a text that could be a point, the word before it.
fn words_before_points(text: &str) -> impl Iterator<Item = (Lexeme, &str)> {
    let mut last = (Lexeme::Gap, "");
    let words = lexer::words(text).filter(|(_, word)| word.contains(char::is_alphanumeric));
    words.filter_map(move |(lexeme, word)| {
        let before = std::mem::replace(&mut last, (lexeme, word));
        (lexeme == Lexeme::Digits && word.parse().is_ok_and(|number: u8| number <= 24))
            .then_some(before)
    })
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

/// Whether a text has a move. A bare number is one after a move number, another number or a word of play.
pub fn has_moves(text: &str) -> bool {
    let makes_a_move = |(lexeme, word): (Lexeme, &str)| match lexeme {
        Lexeme::Number => word.ends_with('.'),
        _ => lexeme == Lexeme::Digits || is_among(word, OF_PLAY),
    };
    lexer::words(text).any(lexer::is_like_a_move) || words_before_points(text).any(makes_a_move)
}

/// Whether a title has a number that its words do not explain, as those of `Round 3` do.
pub fn has_loose_number(title: &str) -> bool {
    words_before_points(title).any(|(_, word)| !is_among(word, OF_TITLES))
}

/// Whether a line is `1` and two moves whose points are numbers.
pub fn is_first_row(text: &str) -> bool {
    let cells = lexer::words(text).filter(|&(lexeme, _)| lexeme != Lexeme::Semicolon);
    let mut numbers = cells.take_while(|&(lexeme, word)| {
        matches!(lexeme, Lexeme::Digits | Lexeme::Move)
            && !names_a_point(word)
            && !word.contains('(')
    });
    numbers.next().is_some_and(|(_, first)| first == "1") && numbers.count() == 2
}

/// The length of a label before the moves: `Moves:`, `Game 2:`, or any other before a move number.
pub fn label_len(text: &str) -> Option<usize> {
    let engine =
        text.get(..text.ceil_char_boundary(64))?.find("moves ").map(|at| at + "moves".len());
    let len = engine.or(text.find(':').map(|at| at + 1))?;
    let (label, rest) = text.split_at(len);
    let is_named = lexer::words(label).any(|(_, word)| is_among(word, "moves game"));
    let is_numbered = lexer::words(rest).next().is_some_and(|(_, word)| word == "1.");
    (is_title(label) && (is_named || is_numbered)).then_some(len)
}

/// Whether a text is a few words that say that somebody gives up.
pub fn is_farewell(text: &str) -> bool {
    let gives_up = |(_, word): (Lexeme, &str)| {
        is_among(word, "resign resigns resigned forfeit forfeits forfeited")
    };
    lexer::words(text).take(4).any(gives_up)
        && !lexer::words(text).take(8).any(lexer::is_like_a_move)
}

/// The name of a format that is not read, if a line starts as its files do.
pub fn other_format(line: &str) -> Option<&'static str> {
    let is_sgf = line.strip_prefix("(;").is_some_and(|rest| {
        let rest = rest.trim_start().trim_start_matches(|c: char| c.is_ascii_uppercase());
        rest.is_empty() || rest.starts_with('[')
    });
    // A comment may start with a quotation too, but that has no colon after it.
    let key = line.strip_prefix('[').unwrap_or(line).strip_prefix("{\"");
    let after_key = key.and_then(|key| key.split_once('"'));
    if after_key.is_some_and(|(_, after)| after.trim_start().starts_with(':')) {
        return Some("JSON");
    }
    let starts = [("<?xml", "XML"), ("<!", "HTML"), ("<html", "HTML"), ("{\\rtf", "RTF")];
    let named = starts.into_iter().find(|(start, _)| line.starts_with(start));
    named.map(|(_, format)| format).or(is_sgf.then_some("SGF"))
}
