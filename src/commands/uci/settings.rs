//! The engine's options.

use morris_board::{Game, RuleOptions, Rules};

use crate::failure::{Failure, Result};
use crate::show;

/// More than any position has moves.
const MOST_LINES: usize = 256;

pub struct Settings {
    rules: RuleOptions,
    /// How many moves `go` gives with their scores.
    pub lines: usize,
    draws_by_repetition: bool,
}

fn refusal(conflict: morris_board::OptionConflict) -> Failure {
    let (name, value, ours) = (conflict.name, show::tame(&conflict.value), conflict.expected);
    Failure::bad_input(format!("{name} {value} is refused: the tables were built with {ours}"))
        .hint("set it to that, or solve the other rules into another folder")
}

impl Settings {
    pub fn new(rules: Rules) -> Settings {
        Settings { rules: RuleOptions::new(rules), lines: 1, draws_by_repetition: true }
    }

    /// What follows `option name` for each.
    pub fn declarations(&self) -> impl Iterator<Item = String> {
        let rules = self.rules.defaults().map(|(name, value)| match value.parse::<u8>() {
            Ok(_) => format!("{name} type spin default {value} min {value} max {value}"),
            Err(_) => format!("{name} type check default {value}"),
        });
        rules.chain([
            "ThreefoldRepetitionRule type check default true".into(),
            format!("MultiPV type spin default 1 min 1 max {MOST_LINES}"),
        ])
    }

    /// Sets an option. One that the engine does not have is ignored.
    pub fn set(&mut self, name: &str, value: &str) -> Result {
        let unreadable =
            |kind| Failure::bad_input(format!("{name} is {kind}, not {:.40}", show::tame(value)));
        match name.to_ascii_lowercase().as_str() {
            "multipv" => {
                self.lines =
                    value.parse::<usize>().map_err(|_| unreadable("a number"))?.clamp(1, MOST_LINES)
            }
            "threefoldrepetitionrule" => {
                self.draws_by_repetition =
                    RuleOptions::value(value).ok_or_else(|| unreadable("true or false"))? != 0
            }
            _ => {
                let name = self.rules.set(name, value);
                let conflict = self.rules.conflicts().find(|conflict| Some(conflict.name) == name);
                return conflict.map(refusal).map_or(Ok(()), Err);
            }
        }
        Ok(())
    }

    /// Fails while an option asks for another game than the tables'.
    pub fn check(&self) -> Result {
        self.rules.conflicts().next().map(refusal).map_or(Ok(()), Err)
    }

    /// Whether Sanmill's referee would have drawn the game. Its count of repetitions leaves out a
    /// position that a placement or a capture reached.
    pub fn is_drawn(&self, game: &Game) -> bool {
        let slid_into =
            game.turns().filter(|(_, turn)| turn.from().is_some() && turn.takes().count() == 0);
        let positions = slid_into.map(|(before, turn)| before.after(turn)).chain([game.start()]);
        self.draws_by_repetition
            && positions.filter(|&position| position == game.position()).count() >= 3
    }
}
