//! The engine's options.

use std::collections::BTreeMap;
use std::time::Duration;

use morris_board::{Game, OptionConflict, Repetition, RuleOptions, Rules};
use morris_db::Level;

use crate::failure::{Failure, Result};
use crate::{hints, show};

/// More than any position has moves.
const MOST_LINES: usize = 256;

const LIMITS: [&str; 2] = ["NMoveRule", "EndgameNMoveRule"];

pub struct Settings {
    rules: RuleOptions,
    /// How many moves `go` gives with their scores.
    pub lines: usize,
    pub level: Level,
    /// The time for a `go` that names none.
    pub move_time: Option<Duration>,
    /// Whether failures are told in the form that Sanmill's machine clients wait for.
    pub is_strict: bool,
    draws_by_repetition: bool,
    /// How the referee counts, if it does.
    repetition: Repetition,
    tables: Rules,
    /// `NMoveRule` and `EndgameNMoveRule`, if they have been set. 0 is no limit.
    limits: [Option<u16>; 2],
    has_told_of_limit: bool,
    /// The rules on draws that were set to something unreadable, and so are not known.
    unread: BTreeMap<String, Failure>,
}

impl Settings {
    fn refusal(&self, conflict: OptionConflict) -> Failure {
        let hint = hints::solves(&conflict.wanted).unwrap_or("set it back".into());
        let asked = show::tame(&conflict.to_string());
        Failure::bad_input(format!("{asked}. That is refused: the tables are for {}", self.tables))
            .hint(hint)
    }

    pub fn new(rules: Rules) -> Settings {
        Settings {
            rules: RuleOptions::new(rules),
            lines: 1,
            level: Level::BEST,
            move_time: None,
            is_strict: false,
            draws_by_repetition: true,
            repetition: Repetition::AfterQuietMoves,
            tables: rules,
            limits: [None; 2],
            has_told_of_limit: false,
            unread: BTreeMap::new(),
        }
    }

    /// What follows `option name` for each.
    pub fn declarations(&self) -> impl Iterator<Item = String> {
        let rules = self.rules.defaults().map(|(name, value)| match value.parse::<u8>() {
            Ok(_) => format!("{name} type spin default {value} min {value} max {value}"),
            Err(_) => format!("{name} type check default {value}"),
        });
        let limits = LIMITS
            .into_iter()
            .zip(self.tables_limits())
            .map(|(name, plies)| format!("{name} type spin default {plies} min 0 max 10000"));
        rules.chain(limits).chain([
            "ThreefoldRepetitionRule type check default true".into(),
            "StrictFailurePolicy type check default false".into(),
            format!("MultiPV type spin default 1 min 1 max {MOST_LINES}"),
            format!("Level type spin default {0} min 1 max {0}", Level::BEST),
            "MoveTimeMs type spin default 0 min 0 max 3600000".into(),
        ])
    }

    /// Sets an option, whose name has no spaces. One that is neither the engine's nor a rule means
    /// nothing here.
    pub fn set(&mut self, name: &str, value: &str) -> Result {
        let result = self.apply(name, value);
        let name = name.to_ascii_lowercase();
        match &result {
            Err(failure) if name.ends_with("rule") || name.ends_with("profile") => {
                self.unread.insert(name, failure.clone())
            }
            _ => self.unread.remove(&name),
        };
        result
    }

    fn apply(&mut self, name: &str, value: &str) -> Result {
        let unreadable =
            |kind| Failure::bad_input(format!("{name} is {kind}, not {:.40}", show::tame(value)));
        let switch = || {
            RuleOptions::value(value).map(|on| on != 0).ok_or_else(|| unreadable("true or false"))
        };
        match name.to_ascii_lowercase().as_str() {
            "multipv" => {
                self.lines =
                    value.parse::<usize>().map_err(|_| unreadable("a number"))?.clamp(1, MOST_LINES)
            }
            "level" => {
                self.level = value.parse().map_err(|_| unreadable("a number from 1 to 10"))?
            }
            name @ ("movetimems" | "movetime") => {
                let time = value.parse().map_err(|_| unreadable("a number"))?;
                let unit =
                    if name == "movetime" { Duration::from_secs } else { Duration::from_millis };
                self.move_time = (time > 0).then(|| unit(time));
            }
            "strictrefereeprofile" => {
                self.repetition = match &*value.to_ascii_lowercase() {
                    "sanmill-live-v1" => Repetition::AfterQuietMoves,
                    "mif-stable-moving-v1" => Repetition::Threefold,
                    _ => return Err(unreadable("sanmill-live-v1 or mif-stable-moving-v1")),
                }
            }
            "threefoldrepetitionrule" => self.draws_by_repetition = switch()?,
            "strictfailurepolicy" => self.is_strict = switch()?,
            name if let Some(which) =
                LIMITS.iter().position(|own| own.eq_ignore_ascii_case(name)) =>
            {
                return self.set_limit(which, value.parse().map_err(|_| unreadable("a number"))?);
            }
            _ => {
                let name = self.rules.set(name, value);
                let conflict = self.rules.conflicts().find(|conflict| Some(conflict.name) == name);
                if let Some(conflict) = conflict {
                    return Err(self.refusal(conflict));
                }
            }
        }
        Ok(())
    }

    /// Sets one of the [`LIMITS`], and says once if it is not the tables'.
    fn set_limit(&mut self, which: usize, theirs: u16) -> Result {
        self.limits[which] = Some(theirs);
        let ours = self.tables_limits()[which];
        if theirs == ours || self.has_told_of_limit {
            return Ok(());
        }
        self.has_told_of_limit = true;
        let ours = if ours == 0 { "no limit".into() } else { ours.to_string() };
        show::print(format_args!(
            "info string {} is {theirs}, but the tables have {ours}: playing on, though not always perfectly",
            LIMITS[which]
        ))
    }

    fn tables_limits(&self) -> [u16; 2] {
        let limit = self.tables.draw_after();
        [limit, self.tables.draw_after_three().or(limit)].map(|plies| plies.map_or(0, u16::from))
    }

    /// The plies that the referee leaves a game, if it has a limit.
    fn plies_left(&self, game: &Game) -> Option<u16> {
        let material = game.position().material();
        let general =
            Some(self.limits[0].unwrap_or(self.tables_limits()[0])).filter(|&plies| plies > 0)?;
        let with_three = self.limits[1].or(self.tables.draw_after_three().map(u16::from));
        let with_three = with_three
            .filter(|&plies| plies > 0 && [material.mover, material.opponent].contains(&3));
        Some(with_three.map_or(general, |own| own.min(general)).saturating_sub(game.quiet_plies()))
    }

    /// A game under the tables' rules, unless the referee has drawn it. Its repetitions count as the
    /// referee's, and its counter leaves as many plies as the referee does, or as the tables can use.
    pub fn as_refereed(&self, game: &Game) -> Option<Game> {
        let left = self.plies_left(game);
        let ours = game.position().material().limit(self.tables).map_or(0, u16::from);
        let counter = ours.saturating_sub(left.unwrap_or(ours));
        let repetition =
            if self.draws_by_repetition { self.repetition } else { Repetition::Ignored };
        let game = game.with_repetition(repetition).continued(self.tables, counter);
        (left != Some(0) && game.occurrences(&game.position()) < 3).then_some(game)
    }

    /// Fails while an option asks for another game than the tables', or for an unknown one.
    pub fn check(&self) -> Result {
        if let Some(conflict) = self.rules.conflicts().next() {
            return Err(self.refusal(conflict));
        }
        match self.unread.values().next() {
            Some(failure) => Err(failure.clone()),
            None => Ok(()),
        }
    }
}
