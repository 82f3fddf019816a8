//! The words of a text. Every character belongs to one, so that none can vanish.

use logos::Logos;

use crate::text::notation::names_a_point;

/// What the patterns alone can tell.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern s = r"[ \u{a0}\u{2000}-\u{200a}\u{202f}\u{3000}]")]
#[logos(subpattern dash = r"[-\u{2010}-\u{2015}−﹘﹣－→]")]
#[logos(subpattern point = r"[a-gA-G][1-7]|[0-9]{1,2}")]
#[logos(subpattern pair = r"\([1-3], ?[1-8]\)")]
#[logos(subpattern to = r"(?&s)*(?&dash)>?(?&s)*|(?&s)+(?i-u:to)(?&s)+")]
#[logos(subpattern take = r"([xX×✕✖⨯\u{fffd}]|(?i-u:takes?|pounds?))(?&s)*")]
// U+FFFD is what a `½` or a `×` in Latin-1 is decoded as.
#[logos(subpattern half = r"1/2|[½\u{fffd}]")]
#[logos(subpattern motion = r"((?i-u:place)(?&s)+(?i-u:to)(?&s)*)?(?&point)((?&to)(?&point))?")]
#[logos(subpattern turn = r"(?&motion)(,?(?&s)*(?&take)(?&point))*|((?&take)(?&point))+")]
pub enum Lexeme {
    /// White space, what lists and spreadsheets put between moves, and what forums put around them.
    #[regex(r#"[\s\u{feff}\u{200b}\u{1a}\x00,，/|"`]+|\.|\*\*+"#)]
    #[regex(r"\[/?(?i-u:code|quote|pgn|b|i)\]")]
    Gap,
    #[regex(r"[0-9]{1,3}", priority = 50)]
    Digits,
    #[regex(r"[0-9]+(\.|:|\.\.+|\.?…)|\.\.+|…")]
    Number,
    #[regex(r"(?&turn)", priority = 40)]
    #[regex(r"(?&pair)((?&s)*->(?&s)*(?&pair))?|-(?&pair)", priority = 41)]
    Move,
    #[regex(
        r"\*|(1|0|(?&half))(?&s)*(?&dash)(?&s)*(0|(?&half))|0(?&s)*(?&dash)(?&s)*1",
        priority = 60
    )]
    Result,
    #[regex(r"[!?]+|\$[0-9]+")]
    Glyph,
    /// Signs for check and mate, borrowed from chess.
    #[regex(r"[+#]+")]
    Check,
    /// A year, a date or a time of day.
    #[regex(r"[0-9]{4}([-./][0-9]{1,2}){0,2}|[0-9]{1,2}(:[0-9]{2}){1,2}", priority = 20)]
    #[regex(
        r"[0-9]{1,2}([-./][0-9]{1,2}[-./][0-9]{4}|\.[0-9]{1,2}\.[0-9]{2}|/[0-9]{1,2}/[0-9]{2})",
        priority = 21
    )]
    Date,
    #[regex(r"https?://[^\s(){}]+")]
    Address,
    #[regex(r"\{")]
    Brace,
    #[regex(r"[(（]")]
    Open,
    #[regex(r"[)）]")]
    Close,
    #[token("[")]
    Square,
    #[regex(r"[;；]")]
    Semicolon,
    #[regex(
        r#"[^\s\u{feff}\u{200b}\u{1a}\x00,，/|"`*.:…;；!?$+#()（）{}\[\]]+|[:$}\]]"#,
        priority = 1
    )]
    #[regex(r"\[[0-9A-Za-z]+\]", priority = 1)]
    Word,
}

/// The first lexeme of a text that is not empty, and its length.
pub fn first(text: &str) -> (Lexeme, usize) {
    let mut lexer = Lexeme::lexer(text);
    let lexeme = lexer.next().and_then(Result::ok).unwrap_or(Lexeme::Word);
    let len = text.ceil_char_boundary(lexer.span().end.max(1));
    // A move that runs on, as `d6 - d55` does, is no move.
    let run_on = text[len..].find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len() - len);
    match lexeme {
        Lexeme::Move | Lexeme::Result if run_on > 0 && text[..len].ends_with(char::is_numeric) => {
            (Lexeme::Word, len + run_on)
        }
        _ => (lexeme, len),
    }
}

/// Each lexeme of a text, with its own text.
pub fn all(mut text: &str) -> impl Iterator<Item = (Lexeme, &str)> {
    std::iter::from_fn(move || {
        let (lexeme, len) = (!text.is_empty()).then(|| first(text))?;
        let (word, rest) = text.split_at(len);
        text = rest;
        Some((lexeme, word))
    })
}

/// The same without the gaps.
pub fn words(text: &str) -> impl Iterator<Item = (Lexeme, &str)> {
    all(text).filter(|&(lexeme, _)| lexeme != Lexeme::Gap)
}

/// Whether a word is one of a human language, and not a fragment of a move.
pub fn is_prose((lexeme, word): (Lexeme, &str)) -> bool {
    let letters = word.chars().filter(|&c| c.is_alphabetic() && !"xX".contains(c));
    match lexeme {
        Lexeme::Word => !names_a_point(word) && letters.map(char::len_utf8).sum::<usize>() >= 2,
        _ => matches!(lexeme, Lexeme::Date | Lexeme::Address),
    }
}

/// Whether a word is a move, or one that a slip of the finger has spoiled. Bare digits are neither.
pub fn is_like_a_move((lexeme, word): (Lexeme, &str)) -> bool {
    match lexeme {
        Lexeme::Word => names_a_point(word),
        Lexeme::Address => word.contains("moves=") || word.contains("fen="),
        _ => lexeme == Lexeme::Move,
    }
}
