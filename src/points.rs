//! How the user names points, which holds for all that a command reads and writes.

use std::sync::OnceLock;

use morris_board::{Dialect, Move, Numbers, Rules};

struct Choice {
    /// How numbered points are counted.
    numbers: Numbers,
    /// Whether text for people uses the numbers.
    are_shown: bool,
}

static CHOICE: OnceLock<Choice> = OnceLock::new();

pub fn choose(numbers: Numbers, are_shown: bool) {
    CHOICE.get_or_init(|| Choice { numbers, are_shown });
}

/// The numbers on the board of some rules.
pub fn numbers(rules: Rules) -> Numbers {
    CHOICE.get().map_or(Numbers::default(), |choice| choice.numbers).on(rules)
}

/// The numbers, if text for people has them in place of the names.
pub fn shown() -> Option<Numbers> {
    CHOICE.get().filter(|choice| choice.are_shown).map(|choice| choice.numbers)
}

/// How the user's texts are read.
pub fn dialect(rules: Rules) -> Dialect {
    let mut dialect = Dialect::from(rules);
    dialect.numbers = numbers(rules);
    dialect
}

/// A move, with its points named as the user asked.
pub fn turn(turn: Move) -> String {
    shown().map_or_else(|| turn.to_string(), |numbers| turn.numbered(numbers))
}
