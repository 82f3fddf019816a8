//! The engine's options.

use std::time::Duration;

use morris_board::{CountedPosition, Game, RuleOptions, Rules};
use morris_db::Level;

use crate::failure::{Failure, Result};
use crate::show;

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
    draws_by_repetition: bool,
    tables: Rules,
    /// `NMoveRule` and `EndgameNMoveRule`, if they have been set. 0 is no limit.
    limits: [Option<u16>; 2],
    has_told_of_limit: bool,
}

fn refusal(conflict: morris_board::OptionConflict) -> Failure {
    let (name, value, ours) = (conflict.name, show::tame(&conflict.value), conflict.expected);
    Failure::bad_input(format!("{name} {value} is refused: the tables were built with {ours}"))
        .hint("set it to that, or solve the other rules into another folder")
}

impl Settings {
    pub fn new(rules: Rules) -> Settings {
        Settings {
            rules: RuleOptions::new(rules),
            lines: 1,
            level: Level::BEST,
            move_time: None,
            draws_by_repetition: true,
            tables: rules,
            limits: [None; 2],
            has_told_of_limit: false,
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
            format!("MultiPV type spin default 1 min 1 max {MOST_LINES}"),
            format!("Level type spin default {0} min 1 max {0}", Level::BEST),
            "MoveTimeMs type spin default 0 min 0 max 3600000".into(),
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
            "level" => {
                self.level = value.parse().map_err(|_| unreadable("a number from 1 to 10"))?
            }
            "movetimems" => {
                let time = value.parse().map_err(|_| unreadable("a number"))?;
                self.move_time = (time > 0).then(|| Duration::from_millis(time));
            }
            "threefoldrepetitionrule" => {
                self.draws_by_repetition =
                    RuleOptions::value(value).ok_or_else(|| unreadable("true or false"))? != 0
            }
            name if let Some(which) =
                LIMITS.iter().position(|own| own.eq_ignore_ascii_case(name)) =>
            {
                let (theirs, ours) = (
                    value.parse().map_err(|_| unreadable("a number"))?,
                    self.tables_limits()[which],
                );
                self.limits[which] = Some(theirs);
                if theirs != ours && !std::mem::replace(&mut self.has_told_of_limit, true) {
                    let ours = if ours == 0 { "no limit".into() } else { ours.to_string() };
                    return show::print(format_args!(
                        "info string {} is {theirs}, but the tables have {ours}: playing on, though not always perfectly",
                        LIMITS[which]
                    ));
                }
            }
            _ => {
                let name = self.rules.set(name, value);
                let conflict = self.rules.conflicts().find(|conflict| Some(conflict.name) == name);
                return conflict.map(refusal).map_or(Ok(()), Err);
            }
        }
        Ok(())
    }

    fn tables_limits(&self) -> [u16; 2] {
        let limit = self.tables.draw_after();
        [limit, self.tables.draw_after_three().or(limit)].map(|plies| plies.map_or(0, u16::from))
    }

    /// The position with a counter that leaves the tables as many plies as the referee does, or as
    /// many as they can use. `game` is under the rules without their limit.
    pub fn counted(&self, game: &Game) -> CountedPosition {
        let (position, material) = (game.position(), game.position().material());
        let Some(ours) = self.tables.limit(material).map(u16::from) else { return position.into() };
        let general = self.limits[0].unwrap_or(self.tables_limits()[0]);
        let with_three = self.limits[1].or(self.tables.draw_after_three().map(u16::from));
        let with_three = with_three.filter(|_| material.mover == 3 || material.opponent == 3);
        let theirs = with_three.into_iter().chain([general]).filter(|&plies| plies > 0).min();
        let left = theirs.map_or(ours, |theirs| theirs.saturating_sub(game.quiet_plies()));
        CountedPosition { position, counter: ours.saturating_sub(left) }
    }

    /// The end of a game, as far back as the referee counts repetitions.
    pub fn history(&self, game: &Game) -> Game {
        let (quiet, turns) = (usize::from(game.quiet_plies()), Vec::from_iter(game.turns_begun()));
        let counted = match quiet {
            _ if !self.draws_by_repetition => 0,
            _ if quiet >= turns.len() => turns.len(),
            _ => quiet.saturating_sub(1),
        };
        let recent = &turns[turns.len() - counted..];
        let position = recent.first().map_or(game.position(), |turn| turn.0);
        let mut history = Game::counted(
            game.rules(),
            CountedPosition { position, counter: (quiet - counted) as u16 },
        );
        for &(_, turn) in recent {
            history.play(turn).expect("the same move was legal in the same position");
        }
        history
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
        self.counted(game).is_out_of_plies(self.tables)
            || self.draws_by_repetition
                && positions.filter(|&position| position == game.position()).count() >= 3
    }
}
