mod clock;
mod settings;

use std::path::Path;
use std::time::Instant;

use morris_board::{Game, Move, Outcome, Rules};
use morris_db::{Player, RankedMove, Tablebase};

use self::settings::Settings;
use super::open_for_play;
use crate::failure::{Failure, Result};
use crate::input::{self, Lines};
use crate::options::Seed;
use crate::show;

/// The score of a win under a limit, less its plies to the next capture.
const WON: u16 = 20_000;

/// Play perfectly over Sanmill's UCI dialect
///
/// Needs `solve --distance`, `solve --draw-after` or `pack --play`. The option Level weakens it.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    seed: Seed,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = open_for_play(folder)?;
        let player = Player::new(self.seed.get());
        let game = input::game(tables.rules(), None, None);
        let settings = Settings::new(tables.rules());
        let mut engine = Engine { tables, player, game, settings, withheld: None };
        let mut lines = Lines::stdin()?;
        while !show::is_closed()
            && let Some(line) = lines.next()?
        {
            match line {
                Ok(line) if line.split_whitespace().next() == Some("quit") => break,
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
    settings: Settings,
    /// The answer to `go infinite`, which waits for `stop`.
    withheld: Option<String>,
}

fn complain(failure: &Failure) -> Result {
    show::print(format_args!("info string error: {}", show::tame(&failure.line())))
}

impl Engine {
    fn obey(&mut self, line: &str) -> Result {
        let rules = self.tables.rules();
        match Vec::from_iter(line.split_whitespace())[..] {
            [] | ["debug", ..] => Ok(()),
            ["stop" | "ponderhit", ..] => self.stop(),
            ["uci", ..] => {
                show::print(concat!(
                    "id name morris ",
                    env!("CARGO_PKG_VERSION"),
                    "\nid author the morris developers"
                ))?;
                self.settings
                    .declarations()
                    .try_for_each(|option| show::print(format_args!("option name {option}")))?;
                show::print("uciok")
            }
            ["isready", ..] => show::print("readyok"),
            ["ucinewgame", ..] => self.set_game(input::game(rules, None, None)),
            ["setoption", "name", name, "value", value, ..] => {
                self.settings.set(name, value).or_else(|failure| complain(&failure))
            }
            ["setoption", ..] => Ok(()),
            ["position", ref words @ ..] => self.set_game(read_position(words, rules)),
            ["go", ref words @ ..] => {
                self.stop()?;
                let best =
                    self.go(words).or_else(|failure| complain(&failure).map(|()| "none".into()))?;
                self.withheld = Some(best);
                if words.contains(&"infinite") || words.contains(&"ponder") {
                    Ok(())
                } else {
                    self.stop()
                }
            }
            [word, ..] => complain(&Failure::bad_input(format!("unknown command {word:.40}"))),
        }
    }

    fn stop(&mut self) -> Result {
        self.withheld.take().map_or(Ok(()), |best| show::print(format_args!("bestmove {best}")))
    }

    fn set_game(&mut self, game: Result<Game>) -> Result {
        self.game = game;
        self.game.as_ref().err().map_or(Ok(()), complain)
    }

    /// Prints the scores, and returns the word after `bestmove`.
    fn go(&mut self, words: &[&str]) -> Result<String> {
        let start = Instant::now();
        self.settings.check()?;
        let game = self.game.as_ref().map_err(Failure::clone)?;
        if game.position().ending(game.rules()).is_some() {
            return Ok("none".into());
        } else if self.settings.is_drawn(game) {
            return Ok("draw".into());
        }
        let after = |name| words.iter().skip_while(move |&&word| word != name).skip(1);
        let allowed =
            Vec::from_iter(after("searchmoves").map_while(|word| word.parse::<Move>().ok()));
        // A capture is a step of its own, and gets its own `go`.
        let is_allowed = |turn: Move| {
            allowed.is_empty()
                || allowed.contains(&turn)
                || turn.steps().next().is_some_and(|step| allowed.contains(&step))
        };
        let mut answer = Player::answer(&self.tables, &self.settings.counted(game))?;
        answer.moves.retain(|ranked| is_allowed(ranked.turn));
        let history = self.settings.history(game);
        let answer = answer.in_game(&history);
        let time = clock::allowance(words, game.position().turn(), self.settings.move_time);
        self.player.set_time(time.map(|time| time.saturating_sub(start.elapsed())));
        self.player.set_level(self.settings.level);
        let best = self
            .player
            .play_from(&self.tables, &history, &answer)?
            .and_then(|turn| turn.steps().next());
        let best = best.ok_or_else(|| Failure::bad_input("none of the searchmoves is legal"))?;

        let mut steps = answer.steps(game.rules());
        steps.sort_by_key(|step| step.turn != best);
        let top = after("topn").next().and_then(|count| count.parse::<usize>().ok());
        for (rank, step) in (1..).zip(&steps).take(self.settings.lines) {
            let line =
                if self.settings.lines > 1 { format!(" multipv {rank}") } else { String::new() };
            show::print(format_args!("info depth 1{line} score {} pv {}", score(step), step.turn))?;
        }
        for (rank, step) in (1..).zip(&steps).take(top.map_or(0, |count| count.max(1))) {
            show::print(format_args!(
                "info topn rank {rank} move {} score {}",
                step.turn,
                score(step)
            ))?;
        }
        Ok(best.to_string())
    }
}

fn score(step: &RankedMove) -> String {
    let moves = step.value.plies().map_or(0, |plies| plies.0.div_ceil(2));
    match step.value.outcome() {
        // Under a limit there is no distance to the end, and so no count of moves to a mate.
        Outcome::Win if let Some(plies) = step.to_capture => format!("cp {}", WON - plies.0),
        Outcome::Loss if let Some(plies) = step.to_capture => format!("cp -{}", WON - plies.0),
        Outcome::Win => format!("mate {moves}"),
        Outcome::Draw => "cp 0".into(),
        Outcome::Loss => format!("mate -{moves}"),
    }
}

fn read_position(words: &[&str], rules: Rules) -> Result<Game> {
    let (start, moves) =
        words.split_at(words.iter().position(|&word| word == "moves").unwrap_or(words.len()));
    let moves = moves.get(1..).unwrap_or_default().join(" ");
    let start = match start {
        // Unknown words are ignored, unless they may be moves that have lost their `moves`.
        ["startpos", others @ ..] if !others.concat().contains(char::is_numeric) => {
            input::game(rules, None, None)
        }
        ["fen", fen @ ..] => input::game(rules, Some(&fen.join(" ")), None),
        _ => Err(Failure::bad_input("a position is `startpos` or `fen ...`, and then `moves ...`")),
    };
    // The referee's limit may be higher than the tables'.
    let mut game = Game::counted(rules.without_limit(), start?.counted_position());
    game.play_list(&moves).map_err(Failure::bad_input)?;
    Ok(game)
}
