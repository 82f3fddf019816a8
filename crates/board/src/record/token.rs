//! The words of a move list, once comments and variations are gone.

use crate::Move;
use crate::moves::plain;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// A move number. `3...` is none, as it only repeats one.
    Number(Option<usize>),
    Move(Move),
    Glyph(u8),
    Result(&'static str),
    Other(String),
}

/// PGN's glyphs 1 to 6, as they are written after a move.
const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// The text in lower case, with each move as one word.
pub fn normalise(text: &str) -> String {
    let spaced = |c: char| if c.is_whitespace() || ",;\"".contains(c) { ' ' } else { plain(c) };
    let mut text: String = text.chars().map(spaced).collect();
    text.retain(|character| !"\u{feff}\u{200b}\u{1a}\0".contains(character));
    // GoldToken's wording, and what word processors make of numbers.
    let rewrites =
        [("place to", " "), ("take", "x"), ("->", "-"), ("…", "..."), ("½", "1/2"), ("$", " $")];
    let text = rewrites.into_iter().fold(text, |text, (from, to)| text.replace(from, to));
    let mut joined = String::new();
    for word in text.split_whitespace() {
        if !joined.is_empty() && !joined.ends_with(['x', '-']) && !word.starts_with(['x', '-']) {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}

/// Whether a word starts as a point's name does, on the board or not.
pub fn looks_lettered(word: &str) -> bool {
    matches!(word.trim_start_matches('x').as_bytes(), [b'a'..=b'z', b'0'..=b'9', ..])
}

pub fn tokens(text: &str) -> Vec<Token> {
    let text = normalise(text);
    // Among moves such as d6, a number without its dot is still a move number.
    let is_lettered = text.split([' ', '.', ')']).any(looks_lettered);
    let mut tokens = Vec::new();
    for mut word in text.split_whitespace() {
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let rest = after_digits.trim_start_matches(['.', ')', ':']);
        let (digits, dots) = (word.len() - after_digits.len(), after_digits.len() - rest.len());
        if dots > 0 || (rest.is_empty() && is_lettered) {
            tokens.push(Token::Number(word[..digits].parse().ok().filter(|_| dots < 2)));
            word = rest;
        }
        let bare = word.trim_end_matches(['!', '?', '+', '#']);
        let glyph = SUFFIXES.iter().position(|&suffix| suffix == &word[bare.len()..]);
        if !bare.is_empty() {
            tokens.push(classify(bare));
        }
        tokens.extend(glyph.map(|index| Token::Glyph(index as u8 + 1)));
    }
    tokens
}

fn classify(word: &str) -> Token {
    let result = ["1-0", "0-1", "1/2-1/2", "*"].into_iter().find(|&result| result == word);
    let glyph = word.strip_prefix('$').and_then(|number| number.parse().ok());
    (result.map(Token::Result).or(glyph.map(Token::Glyph)).or(word.parse().ok().map(Token::Move)))
        .unwrap_or_else(|| Token::Other(word.chars().take(40).collect()))
}
