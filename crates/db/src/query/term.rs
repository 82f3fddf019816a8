//! Terms: the numbers that a position has, the same in all its orientations. Any term can filter
//! positions or group them. To add one, write its function and give it a line in [`TERMS`].

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use morris_board::{Material, Rules, Stones};

use super::rows::Rows;
use crate::Error;
use crate::values::{slot, table_in};

/// The `plies` of a draw, which has none.
pub const NO_PLIES: u16 = 256;

/// How a term is worked out.
#[derive(Clone, Copy)]
enum Formula {
    /// For either side, from its stones and the empty points.
    OfSide(fn(Stones, Stones, Rules) -> u8),
    /// For many classes at once. A number may stop growing once it is more than is wanted.
    OfRows(fn(&mut Rows, u16) -> Result<Vec<u16>, Error>),
}

/// The cheaper ones come first, since each filter looks only at what those before it have left.
const TERMS: [(&str, Formula); 14] = [
    ("table", Formula::OfRows(|rows, _| Ok(vec![slot(rows.table()) as u16; rows.len()]))),
    ("plies", Formula::OfRows(|rows, _| rows.plies())),
    ("reachable", Formula::OfRows(|rows, _| rows.reachable())),
    ("zugzwang", Formula::OfRows(|rows, _| rows.zugzwangs())),
    ("crossroads", Formula::OfSide(crossroads)),
    ("mills", Formula::OfSide(mills)),
    ("threats", Formula::OfSide(threats)),
    ("slides", Formula::OfSide(slides)),
    ("double-mills", Formula::OfSide(double_mills)),
    (
        "blocked",
        Formula::OfRows(
            |rows, _| Ok(rows.each(|position, rules| position.ending(rules).is_some())),
        ),
    ),
    (
        "gasser",
        Formula::OfRows(|rows, _| {
            Ok(rows.each(|position, rules| position.has_captures_for_its_mills(rules)))
        }),
    ),
    ("part", Formula::OfRows(|rows, _| Ok(rows.each(|position, _| part(position.class_number()))))),
    ("keeping", Formula::OfRows(|rows, most| rows.keeping(most))),
    (
        "moves",
        Formula::OfRows(|rows, _| {
            Ok(rows.each(|position, rules| position.moves(rules).len() as u16))
        }),
    ),
];

fn crossroads(own: Stones, _: Stones, rules: Rules) -> u8 {
    let [a, b, c, d] = rules.board().slides(Stones::ALL);
    (own & a & b & c & d).len()
}

fn mills(own: Stones, _: Stones, rules: Rules) -> u8 {
    let [_, _, middles, across] = rules.board().thirds(own, own);
    (own & middles).len() + (own & across).len() / 3
}

fn threats(own: Stones, empty: Stones, rules: Rules) -> u8 {
    rules.board().thirds(own, own).iter().map(|&thirds| (thirds & empty).len()).sum()
}

fn slides(own: Stones, empty: Stones, rules: Rules) -> u8 {
    rules.board().slides(own).iter().map(|&targets| (targets & empty).len()).sum()
}

fn double_mills(own: Stones, empty: Stones, rules: Rules) -> u8 {
    let board = rules.board();
    let thirds = board.thirds(own, own);
    let closes = |&from: &_| !(board.fed_from(thirds, Stones::NONE.with(from)) & empty).is_empty();
    rules.in_mills(own).iter().filter(closes).count() as u8
}

/// The tenth of all classes that one is in: the last step of SplitMix64, and then the remainder.
fn part(class: u64) -> u16 {
    let mut hash = (class ^ class >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    hash = (hash ^ hash >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((hash ^ hash >> 31) % 10) as u16
}

/// A number that every position has, such as `mills` or `opponent-slides`. It is made from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    /// Its place in [`TERMS`].
    index: usize,
    is_opponents: bool,
}

/// Text that is no term, condition or pattern.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseQueryError(pub(super) String);

impl Term {
    /// The table. Its numbers stand for tables, as [`Term::table_of`] tells.
    pub const TABLE: Term = Term { index: 0, is_opponents: false };
    /// The plies to the end or, under a limit, to the next capture.
    pub const PLIES: Term = Term { index: 1, is_opponents: false };

    /// Every term.
    pub fn all() -> impl Iterator<Item = Term> {
        let sides = |index| [false, true].map(|is_opponents| Term { index, is_opponents });
        let has_sides = |term: &Term| matches!(TERMS[term.index].1, Formula::OfSide(_));
        (0..TERMS.len()).flat_map(sides).filter(move |term| !term.is_opponents || has_sides(term))
    }

    pub(super) fn named(name: &str) -> Term {
        name.parse().expect("it is one of the terms")
    }

    /// The table that a number of this term stands for, if this is [`Term::TABLE`].
    pub fn table_of(self, number: u16) -> Option<Material> {
        (self == Term::TABLE).then(|| table_in(number.into()))
    }

    /// One of its numbers as text: a table's name, nothing for the plies of a draw, or else digits.
    pub fn text_of(self, number: u16) -> String {
        match self.table_of(number) {
            Some(table) => table.to_string(),
            None if self == Term::PLIES && number == NO_PLIES => String::new(),
            None => number.to_string(),
        }
    }

    /// Its number for each of some classes. Any that is over `most` may be too low.
    pub(super) fn of(self, rows: &mut Rows, most: u16) -> Result<Vec<u16>, Error> {
        match TERMS[self.index].1 {
            Formula::OfRows(formula) => formula(rows, most),
            Formula::OfSide(formula) => Ok(rows.each(|position, rules| {
                let side =
                    if self.is_opponents { position.turn().other() } else { position.turn() };
                formula(position.stones(side), position.empty(rules), rules)
            })),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = if self.is_opponents { "opponent-" } else { "" };
        write!(f, "{side}{}", TERMS[self.index].0)
    }
}

impl FromStr for Term {
    type Err = ParseQueryError;

    fn from_str(text: &str) -> Result<Term, ParseQueryError> {
        let name = text.trim().to_lowercase().replace(['_', ' '], "-");
        Term::all().find(|term| term.to_string() == name).ok_or_else(|| {
            let names: Vec<String> = Term::all().map(|term| term.to_string()).collect();
            ParseQueryError(format!(
                "{:?} is no term: those are {}",
                format!("{text:.40}"),
                names.join(", ")
            ))
        })
    }
}

/// A filter by a term, such as `mills>=1`, `slides=0..3` or `table=7-6`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub(super) term: Term,
    pub(super) numbers: RangeInclusive<u16>,
}

impl Condition {
    /// That a term has one of these numbers.
    pub fn new(term: Term, numbers: RangeInclusive<u16>) -> Condition {
        let most = if term == Term::PLIES { NO_PLIES - 1 } else { u16::MAX };
        Condition { term, numbers: *numbers.start()..=most.min(*numbers.end()) }
    }

    /// Reads `5..9`, `100..`, `..3` or `7`, with both ends included.
    pub fn range(text: &str) -> Option<RangeInclusive<u16>> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let end =
            |text: &str, open| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
        let range = end(low, 0)?..=end(high.trim_start_matches('='), u16::MAX)?;
        (!text.is_empty() && !range.is_empty()).then_some(range)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Condition { term, numbers } = self;
        match (*numbers.start(), *numbers.end()) {
            (low, high) if low == high => write!(f, "{term} = {}", term.text_of(low)),
            (low, high) if high >= NO_PLIES - 1 => write!(f, "{term} at least {low}"),
            (low, high) => write!(f, "{term} from {low} to {high}"),
        }
    }
}

impl FromStr for Condition {
    type Err = ParseQueryError;

    fn from_str(text: &str) -> Result<Condition, ParseQueryError> {
        let (name, rest) = text.split_at(text.find(['<', '=', '>', '!']).unwrap_or(text.len()));
        let term: Term = name.parse()?;
        let value = rest.trim_start_matches(['<', '=', '>']);
        let number = value.trim().parse::<u16>().ok();
        let numbers = match &rest[..rest.len() - value.len()] {
            "=" | "==" if term == Term::TABLE => {
                value.trim().parse().ok().map(|table| slot(table) as u16).map(|slot| slot..=slot)
            }
            _ if term == Term::TABLE => None,
            "=" | "==" => Condition::range(value.trim()),
            ">=" => number.map(|low| low..=u16::MAX),
            ">" => number.and_then(|below| Some(below.checked_add(1)?..=u16::MAX)),
            "<=" => number.map(|high| 0..=high),
            "<" => number.and_then(|above| Some(0..=above.checked_sub(1)?)),
            _ => None,
        };
        let forms = if term == Term::TABLE {
            "table=7-6, or table=4-5-5-4".to_owned()
        } else {
            format!("{term}=2, {term}=0..3, {term}>=1, {term}>1, {term}<=1 or {term}<1")
        };
        let wrong = || {
            ParseQueryError(format!(
                "{:?} is no condition: write one as {forms}",
                format!("{text:.40}")
            ))
        };
        Ok(Condition::new(term, numbers.ok_or_else(wrong)?))
    }
}
