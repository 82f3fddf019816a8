use std::collections::BTreeMap;
use std::path::Path;

use morris_board::{DoubleMill, Ending, Game, Outcome, Rules, TakeFromMill};
use morris_db::{Player, Tablebase};

use super::require_distances;
use crate::failure::{Failure, Result};
use crate::input::{self, Lines};
use crate::options::Seed;
use crate::show;

/// Play perfectly over Sanmill's UCI dialect
///
/// Needs the distances of `solve --distance`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    seed: Seed,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Tablebase::open(folder)?;
        require_distances(&tables)?;
        let player = self.seed.player();
        let game = input::game(tables.rules(), None, None);
        let mut engine = Engine { tables, player, game, refused: BTreeMap::new() };
        let mut lines = Lines::stdin()?;
        while let Some(line) = lines.next()? {
            match line {
                Ok(line) if line == "quit" => break,
                Ok(line) => engine.obey(&line)?,
                Err(long) => engine.set_game(Err(long.into()))?,
            }
        }
        Ok(())
    }
}

struct Engine {
    tables: Tablebase,
    player: Player,
    /// After a bad `position` the engine has no game, and does not answer for the previous one.
    game: Result<Game>,
    /// The options that are set against the tables' rules, and why the engine will not play so.
    refused: BTreeMap<&'static str, Failure>,
}

/// The options that choose rules, with the values that the tables were built for.
fn rule_options(rules: Rules) -> [(&'static str, String); 6] {
    [
        ("PiecesCount", rules.stones().to_string()),
        ("HasDiagonalLines", rules.has_diagonals().to_string()),
        ("MayMoveInPlacingPhase", rules.moves_while_placing().to_string()),
        ("MayRemoveMultiple", (rules.double_mill() == DoubleMill::Two).to_string()),
        ("MayRemoveFromMillsAlways", (rules.take_from_mill() == TakeFromMill::Always).to_string()),
        ("flyPieceCount", if rules.flying() { 3 } else { 0 }.to_string()),
    ]
}

fn complain(failure: &Failure) -> Result {
    show::print(format_args!("info string error: {}", failure.line()))
}

impl Engine {
    fn obey(&mut self, line: &str) -> Result {
        let rules = self.tables.rules();
        match Vec::from_iter(line.split_whitespace())[..] {
            [] | ["stop" | "ponderhit" | "debug", ..] => Ok(()),
            ["uci"] => {
                show::print(concat!(
                    "id name morris ",
                    env!("CARGO_PKG_VERSION"),
                    "\nid author the morris developers"
                ))?;
                for (name, value) in rule_options(rules) {
                    let kind = match value.parse::<u8>() {
                        Ok(_) => format!("spin default {value} min {value} max {value}"),
                        Err(_) => format!("check default {value}"),
                    };
                    show::print(format_args!("option name {name} type {kind}"))?;
                }
                show::print("uciok")
            }
            ["isready"] => show::print("readyok"),
            ["ucinewgame"] => self.set_game(input::game(rules, None, None)),
            ["setoption", "name", name, "value", value] => self.set_option(name, value),
            ["setoption", ..] => Ok(()),
            ["position", ref words @ ..] => self.set_game(read_position(words, rules)),
            ["go", ..] => match self.go() {
                Ok(best) => show::print(format_args!("bestmove {best}")),
                Err(failure) => complain(&failure).and_then(|()| show::print("bestmove none")),
            },
            [word, ..] => {
                complain(&Failure::bad_input(format!("unknown command {:.40}", show::tame(word))))
            }
        }
    }

    fn set_game(&mut self, game: Result<Game>) -> Result {
        self.game = game;
        self.game.as_ref().err().map_or(Ok(()), complain)
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result {
        let options = rule_options(self.tables.rules());
        let Some((name, ours)) =
            options.into_iter().find(|option| option.0.eq_ignore_ascii_case(name))
        else {
            return Ok(());
        };
        self.refused.remove(name);
        if ours.eq_ignore_ascii_case(value) {
            return Ok(());
        }
        let failure = Failure::bad_input(format!(
            "{name} {:.40} is refused: the tables were built with {ours}",
            show::tame(value)
        ))
        .hint("set it to that, or solve the other rules into another folder");
        complain(self.refused.entry(name).or_insert(failure))
    }

    /// The word after `bestmove`.
    fn go(&mut self) -> Result<String> {
        if let Some(refusal) = self.refused.values().next() {
            return Err(refusal.clone());
        }
        let game = self.game.as_ref().map_err(Failure::clone)?;
        match game.ending() {
            Some(Ending::Repetition) => return Ok("draw".into()),
            Some(_) => return Ok("none".into()),
            None => {}
        }
        let (value, best) = (
            self.tables.value(&game.position())?,
            self.player.choose(&self.tables, &game.position())?,
        );
        // A capture is a step of its own, and gets its own `go`.
        let Some(step) = best.and_then(|turn| turn.steps().next()) else {
            return Ok("none".into());
        };
        let moves = value.plies().map_or(0, |plies| plies.0.div_ceil(2));
        let score = match value.outcome() {
            Outcome::Win => format!("mate {moves}"),
            Outcome::Draw => "cp 0".into(),
            Outcome::Loss => format!("mate -{moves}"),
        };
        show::print(format_args!("info depth 1 score {score} pv {step}"))?;
        Ok(step.to_string())
    }
}

fn read_position(words: &[&str], rules: Rules) -> Result<Game> {
    let (start, moves) =
        words.split_at(words.iter().position(|&word| word == "moves").unwrap_or(words.len()));
    let moves = moves.get(1..).unwrap_or_default().join(" ");
    match start {
        ["startpos"] => input::game(rules, None, Some(&moves)),
        ["fen", fen @ ..] => input::game(rules, Some(&fen.join(" ")), Some(&moves)),
        _ => Err(Failure::bad_input("a position is `startpos` or `fen ...`, and then `moves ...`")),
    }
}
