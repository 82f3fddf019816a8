use super::token::Token;
use crate::{IllegalMove, Move, Numbers, OptionConflict, ParsePositionError, Rules, Side, Wanted};

/// A fault in a game, and the line of the text that has it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
#[non_exhaustive]
pub struct RecordError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong.
    pub fault: RecordFault,
}

/// What can be wrong with the text of a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum RecordFault {
    /// A move breaks the rules.
    #[error("move {number}, {side}'s {turn}, is illegal: {reason}")]
    #[non_exhaustive]
    Illegal { number: usize, side: Side, turn: Move, reason: IllegalMove },
    /// Text stands where a move should.
    #[error("move {number}: {text:?} is not a move such as d6, d6-d5 or g7xb6")]
    #[non_exhaustive]
    NotAMove { number: usize, text: String },
    /// The `FEN` tag, or a position on a line of its own, cannot be read.
    #[error("the starting position cannot be read: {0}")]
    Start(ParsePositionError),
    /// The `Variant` tag names a game with other rules.
    #[error("{}", named(.0, .1))]
    OtherVariant(String, Wanted),
    /// The first moves are lacking, or were not recognised.
    #[error("the game starts at move {0}, but has no FEN tag to say from what position")]
    LateStart(usize),
    /// A comment or a variation has no end.
    #[error("a comment or a variation is never closed")]
    Unclosed,
    /// A line is longer than the given number of bytes, and was not read.
    #[error("the line is longer than {0} bytes")]
    LongLine(usize),
    /// A game is larger than the reader takes.
    #[error("a game has at most {1} {0}")]
    TooLarge(&'static str, usize),
    /// The `Variant` tag names a game whose rules are not known.
    #[error("the game is {0:?}, a variant whose rules are not known here")]
    UnknownVariant(String),
    /// A tag or a header sets one of Sanmill's options to other rules.
    #[error("the game has other rules: {0}")]
    OtherRules(OptionConflict),
    /// The move numbers show that a move is not there.
    #[error("move {number}: {side}'s move is missing")]
    #[non_exhaustive]
    Missing { number: usize, side: Side },
    /// A move number does not fit the moves before it.
    #[error("the move number is {found}, but the moves before it lead to move {due}")]
    #[non_exhaustive]
    Misnumbered { found: usize, due: usize },
    /// A move lacks the number that every one like it has.
    #[error("{0:?} has no move number, unlike the moves before it")]
    Unnumbered(String),
    /// Points are named both by letters and by numbers.
    #[error("{0:?} is ambiguous: the game names some points by letter and some by number")]
    MixedNames(String),
    /// Text starts as a tag does, and is none.
    #[error("{0:?} is a damaged tag: a tag looks like [Name \"value\"], on one line")]
    Tag(String),
    /// One game is given two starting positions.
    #[error("the game already has another starting position")]
    TwoStarts,
    /// The `Variant` tag names a game whose rules differ from the reader's in some detail.
    #[error("{}", named(.0, .1))]
    NearVariant(String, Wanted),
    /// The text is of a format that is not read.
    #[error("this is {0}, which is not read: give PGN, or a list of moves")]
    Format(&'static str),
    /// In a list of positions, no move leads to one from the one before it.
    #[error("no move leads to this position from the one before it")]
    Disconnected,
    /// The points are numbered in another way than was said: in this one, or in an unknown one.
    #[error("the game's points are numbered in another way{}", match .0 {
        Some(numbers) => format!(", from {}", numbers.range().start()),
        None => ", with numbers beyond the board's".into(),
    })]
    OtherNumbers(Option<Numbers>),
    /// The grammar gives some text two readings. The message has both, and how to write each.
    #[error("{text:?} can be read in two ways: {readings}")]
    #[non_exhaustive]
    Ambiguous { text: String, readings: &'static str },
    /// A title or a tag has words about the rules, and they are not the reader's.
    #[error("{0:?} states other rules, {1}")]
    StatedRules(String, Wanted),
    /// A title or a tag names a rule, and does not say whether it holds.
    #[error(
        "{0:?} names a rule: write \"{1} yes\" or \"{1} no\" if it is one, or else put the words in braces"
    )]
    UnclearRule(String, &'static str),
    /// A record cannot be written so that it would be read as it is.
    #[error("its PGN would not be read as the same game")]
    Unwritable,
}

/// The texts that have two readings. `docs/notation.md` lists them.
#[derive(Clone, Copy)]
pub enum Doubt {
    TitleOrMoves,
    TitleWithin,
    Semicolon,
    RowOrPoint,
    SlideOrResult,
}

impl Doubt {
    pub fn about(self, text: &str) -> RecordFault {
        let readings = match self {
            Doubt::TitleOrMoves => {
                "if it is a title, put # before it; if it has moves, leave out its words"
            }
            Doubt::TitleWithin => {
                "if a new game starts below it, number that from 1; if the game goes on, put # before it"
            }
            Doubt::Semicolon => {
                "if those moves were played, leave out the semicolon; if they are a comment, put them in braces"
            }
            Doubt::RowOrPoint => {
                "if it numbers a row, write \"1.\"; if it is a point, write \"1. 1\""
            }
            Doubt::SlideOrResult => {
                "if it is a slide, put * after it; if it is the result, write * in its place"
            }
        };
        RecordFault::Ambiguous { text: excerpt(text), readings }
    }

    pub fn at(self, token: &Token) -> RecordError {
        RecordError { line: token.line, fault: self.about(token.text) }
    }
}

/// Some text, short enough for a message.
pub fn excerpt(text: &str) -> String {
    text.trim().chars().take(40).collect()
}

fn named(name: &str, wanted: &Wanted) -> String {
    match wanted {
        Wanted::Rules(rules) if *rules == Rules::new(rules.switches().nearest()) => {
            format!("the game is {name:?}, with its usual rules")
        }
        _ => format!("the game is {name:?}, {wanted}"),
    }
}

impl RecordFault {
    /// Whether the text is sound, and only its rules are not the reader's.
    pub const fn is_about_rules(&self) -> bool {
        self.is_waivable()
            || matches!(self, RecordFault::OtherVariant(..) | RecordFault::OtherRules(_))
    }

    /// The game that the text asks for, if it is another and is known.
    pub const fn wanted(&self) -> Option<&Wanted> {
        match self {
            RecordFault::OtherVariant(_, wanted)
            | RecordFault::NearVariant(_, wanted)
            | RecordFault::StatedRules(_, wanted) => Some(wanted),
            RecordFault::OtherRules(conflict) => Some(&conflict.wanted),
            _ => None,
        }
    }

    /// Whether [`Dialect::any_variant`](crate::Dialect::any_variant) would let the game pass.
    pub const fn is_waivable(&self) -> bool {
        use RecordFault::{NearVariant, StatedRules, UnclearRule, UnknownVariant};
        matches!(self, UnknownVariant(_) | NearVariant(..) | StatedRules(..) | UnclearRule(..))
    }
}
