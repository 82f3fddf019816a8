//! The words of a game file. Every character belongs to one, so that none can vanish.

use logos::Logos;

use super::RecordFault;
use crate::Move;

/// What the patterns alone can tell.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern s = r"[ \u{a0}\u{2000}-\u{200a}\u{202f}\u{3000}]")]
#[logos(subpattern dash = r"[-\u{2010}-\u{2015}−﹘﹣－→]")]
#[logos(subpattern point = r"[a-gA-G][1-7]|[0-9]{1,2}")]
#[logos(subpattern pair = r"\([1-3], ?[1-8]\)")]
#[logos(subpattern to = r"(?&s)*(?&dash)>?(?&s)*|(?&s)+(?i-u:to)(?&s)+")]
#[logos(subpattern take = r"([xX×✕✖⨯]|(?i-u:takes?|pounds?))(?&s)*")]
#[logos(subpattern motion = r"((?i-u:place)(?&s)+(?i-u:to)(?&s)*)?(?&point)((?&to)(?&point))?")]
#[logos(subpattern turn = r"(?&motion)(,?(?&s)*(?&take)(?&point))*|((?&take)(?&point))+")]
pub enum Lexeme {
    /// White space, and what lists and spreadsheets put between moves.
    #[regex(r#"[\s\u{feff}\u{200b}\u{1a}\x00,，/|"]+|\."#)]
    Gap,
    #[regex(r"[0-9]{1,3}", priority = 50)]
    Digits,
    #[regex(r"[0-9]+(\.|:|\.\.+|\.?…)|\.\.+|…")]
    Number,
    #[regex(r"(?&turn)", priority = 40)]
    #[regex(r"(?&pair)((?&s)*->(?&s)*(?&pair))?|-(?&pair)", priority = 41)]
    Move,
    /// A move that stops after its dash or its `x`.
    #[regex(r"(?&turn)(?&s)*((?&dash)>?|[xX×✕✖⨯])", priority = 30)]
    Cut,
    #[regex(r"\*|(1|0|1/2|½)(?&s)*(?&dash)(?&s)*(0|1/2|½)|0(?&s)*(?&dash)(?&s)*1", priority = 60)]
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
        r#"[^\s\u{feff}\u{200b}\u{1a}\x00,，/|".:…;；!?$+#()（）{}\[\]]+|[:$}\]]"#,
        priority = 1
    )]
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

/// Whether a word has a point's name in it, or one that a slip of the finger has spoiled: `dd7`,
/// `d77`, `b9` and `d6f4` do, and `Game1` does not.
pub fn names_a_point(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    word.split(|c: char| !c.is_alphanumeric() || c == 'x').any(|part| {
        let digits = part.trim_start_matches(|c| ('a'..='g').contains(&c));
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let (letters, numerals) = (part.len() - digits.len(), digits.len() - rest.len());
        match (letters, numerals) {
            (0, 1..=3) => rest.len() == 2 && crate::Point::from_name(rest).is_some(),
            (1, 1..=2) => part.len() <= 12,
            (2 | 3, 1) => rest.len() <= 2,
            _ => false,
        }
    })
}

/// Whether a word is one of a human language, and not a fragment of a move.
pub fn is_prose(word: &str) -> bool {
    let letters = word.chars().filter(|&c| c.is_alphabetic() && !"xX".contains(c));
    !names_a_point(word) && letters.map(char::len_utf8).sum::<usize>() >= 2
}

/// How a move names its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    Letters,
    Numbers,
}

/// What a piece of text is, once its line is taken into account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Move(Move, Naming),
    /// Digits alone: a point, or a move number without its dot.
    Digits(usize),
    /// `3.`, or for Black `3...`. Dots alone have no value.
    Number {
        value: Option<usize>,
        is_blacks: bool,
        is_bare: bool,
    },
    Glyph(u8),
    Comment(String),
    Open,
    Close,
    Result(&'static str),
    /// Words such as `resigns`, which end a game without a result.
    Farewell(String),
    /// A semicolon before moves, which may separate them or put them in a comment.
    Semicolon {
        is_spaced: bool,
    },
    Tag(String, String),
    Position(String),
    /// A line with nothing in it that looks like a move, a move number, a tag or a position.
    Title(String),
    /// A line that starts with `%`, `#` or `//`.
    Aside(String),
    /// Anything else. It is a fault, unless its line turns out to be a title.
    Word,
    Broken(RecordFault),
    /// Marks that say nothing.
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The text with the gap before it, so that the tokens' texts add up to the file.
    pub text: String,
    /// The length of that gap.
    pub gap: usize,
    pub line: usize,
}

impl Token {
    pub fn word(&self) -> &str {
        &self.text[self.gap..]
    }

    pub fn line_breaks(&self) -> usize {
        self.text[..self.gap].matches('\n').count()
    }

    /// The word, short enough for a message.
    pub fn excerpt(&self) -> String {
        self.word().chars().take(40).collect()
    }

    /// One token in place of several, of a kind made from their text.
    pub fn joined(tokens: &[Token], kind: impl FnOnce(String) -> Kind) -> Token {
        let (text, Token { gap, line, .. }) = (text_of(tokens), &tokens[0]);
        Token { kind: kind(text[*gap..].to_owned()), text, gap: *gap, line: *line }
    }
}

pub fn text_of(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// The kind of a lexeme that means the same wherever it stands.
pub fn kind(lexeme: Lexeme, word: &str) -> Kind {
    /// PGN's glyphs 1 to 6, as they are written after a move.
    const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
    let digits = word.trim_end_matches(|c: char| !c.is_ascii_digit());
    match lexeme {
        Lexeme::Digits => word.parse().map_or(Kind::Word, Kind::Digits),
        Lexeme::Number if digits.len() <= 5 => Kind::Number {
            value: digits.parse().ok(),
            is_blacks: word.len() > digits.len() + 2,
            is_bare: false,
        },
        Lexeme::Move => word.parse().map_or(Kind::Word, |turn: Move| {
            let is_name = |pair: &&[u8]| matches!(pair, [b'a'..=b'g' | b'A'..=b'G', b'1'..=b'7']);
            let names = word.as_bytes().windows(2).filter(is_name).count();
            let points = turn.from().into_iter().chain(turn.to()).chain(turn.takes()).count();
            match names {
                _ if names == points || word.contains('(') => Kind::Move(turn, Naming::Letters),
                0 => Kind::Move(turn, Naming::Numbers),
                _ => Kind::Word,
            }
        }),
        Lexeme::Result => {
            let plain: String =
                word.chars().filter(|c| !c.is_whitespace()).map(crate::moves::plain).collect();
            let plain = plain.replace('½', "1/2");
            ["1-0", "0-1", "1/2-1/2", "*"]
                .into_iter()
                .find(|&result| result == plain)
                .map_or(Kind::Word, Kind::Result)
        }
        Lexeme::Glyph => {
            let suffix = SUFFIXES.iter().position(|&suffix| suffix == word).map(|at| at as u8 + 1);
            let glyph = suffix.or_else(|| word.strip_prefix('$')?.parse().ok());
            glyph.map_or_else(|| Kind::Comment(word.to_owned()), Kind::Glyph)
        }
        Lexeme::Check => Kind::Nothing,
        _ => Kind::Word,
    }
}
