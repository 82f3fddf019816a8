mod clock;
mod settings;

use std::path::Path;

use morris_board::{Game, Move, Outcome, Rules, Side, Value};
use morris_db::{Answer, Player, Tablebase};

use self::settings::Settings;
use super::open_for_play;
use crate::failure::{Failure, Result};
use crate::input::{self, Lines};
use crate::options::Seed;
use crate::{points, show};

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
        let game = read_position(&["startpos"], tables.rules());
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

/// Tells of a failure as Sanmill does. A client that waits for one of its `sanmill_` lines takes
/// this in its place.
fn refuse(command: &str, code: &str, failure: &Failure) -> Result {
    let error = serde_json::json!({
        "protocol_version": 1,
        "status": "error",
        "code": code,
        "command": command,
        "message": failure.line(),
    });
    show::print(format_args!("info string sanmill_error {error}"))
}

fn unsupported(command: &str, instead: &str) -> Result {
    let failure = Failure::bad_input(format!("morris has no `{command}`")).hint(instead);
    refuse(command, "unsupported_command", &failure)
}

impl Engine {
    fn obey(&mut self, line: &str) -> Result {
        let rules = self.tables.rules();
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [] | ["debug", ..] => Ok(()),
            ["stop" | "ponderhit", ..] => self.stop(),
            ["uci", ..] => self.introduce(),
            ["isready", ..] => show::print("readyok"),
            ["ucinewgame", ..] => self.set_game(read_position(&["startpos"], rules)),
            ["setoption", ref words @ ..] => self.set_option(words),
            ["position", ref words @ ..] => self.set_game(read_position(words, rules)),
            ["go", "logical", ..] => {
                unsupported("go logical", "use `go`, once for each step of a turn")
            }
            ["go", ref words @ ..] => self.go(words),
            ["statejson", ..] => {
                unsupported("statejson", "`morris probe --json` describes a position")
            }
            [word, ..] => complain(&Failure::bad_input(format!("unknown command {word:.40}"))),
        }
    }

    fn introduce(&self) -> Result {
        show::print(concat!("id name morris ", env!("CARGO_PKG_VERSION")))?;
        show::print("id author the morris developers")?;
        for option in self.settings.declarations() {
            show::print(format_args!("option name {option}"))?;
        }
        show::print("uciok")
    }

    fn set_option(&mut self, words: &[&str]) -> Result {
        let mut parts = words.split(|word| ["name", "value"].contains(&&*word.to_lowercase()));
        let name = parts.nth(1).unwrap_or_default().concat();
        let value = parts.next().and_then(<[_]>::first).unwrap_or(&"");
        self.settings.set(&name, value).or_else(|failure| complain(&failure))
    }

    fn go(&mut self, words: &[&str]) -> Result {
        self.stop()?;
        self.withheld = Some(match self.search(words) {
            Ok(best) => best,
            Err(failure) if self.settings.is_strict => {
                let code = if self.game.is_err() {
                    "position_unavailable"
                } else {
                    "search_missing_bestmove"
                };
                return refuse("go", code, &failure);
            }
            Err(failure) => {
                complain(&failure)?;
                "none".into()
            }
        });
        let waits = words.contains(&"infinite") || words.contains(&"ponder");
        if waits { Ok(()) } else { self.stop() }
    }

    fn stop(&mut self) -> Result {
        self.withheld.take().map_or(Ok(()), |best| show::print(format_args!("bestmove {best}")))
    }

    fn set_game(&mut self, game: Result<Game>) -> Result {
        self.game = game;
        match &self.game {
            Ok(_) => Ok(()),
            Err(failure) if self.settings.is_strict => {
                refuse("position", "position_invalid", failure)
            }
            Err(failure) => complain(failure),
        }
    }

    /// Prints the scores, and returns the word after `bestmove`.
    fn search(&mut self, words: &[&str]) -> Result<String> {
        self.settings.check()?;
        let game = self.game.as_ref().map_err(Failure::clone)?;
        if game.position().ending(game.rules()).is_some() {
            return Ok("none".into());
        }
        let Some(game) = self.settings.as_refereed(game) else { return Ok("draw".into()) };
        let after = |name| words.iter().skip_while(move |&&word| word != name).skip(1);
        let allowed: Vec<_> = after("searchmoves")
            .map_while(|word| Move::parse(word, points::numbers(game.rules())).ok())
            .collect();
        // A capture is a step of its own, and gets its own `go`.
        let is_allowed = |turn: Move| {
            allowed.is_empty()
                || allowed.contains(&turn)
                || turn.steps().next().is_some_and(|step| allowed.contains(&step))
        };
        let side = game.position().turn();
        let lines = self.settings.lines;
        self.player.set_time(clock::allowance(words, side, self.settings.move_time));
        self.player.set_level(self.settings.level);
        let chosen = self.player.play_among(&self.tables, &game, is_allowed)?;
        if chosen.is_some_and(|best| !best.proved) {
            show::print(format_args!("info string the score is {}", morris_db::words::UNPROVED))?;
        }
        let chosen = chosen.and_then(|best| Some((best.turn.steps().next()?, best.value)));
        let (best, value) =
            chosen.ok_or_else(|| Failure::bad_input("none of the searchmoves is legal"))?;

        let top = after("topn").next().and_then(|count| count.parse::<usize>().ok());
        let top = top.map_or(0, |count| count.max(1));
        let mut steps = vec![(best, value)];
        // Only a list needs the value of every move.
        if lines > 1 || top > 1 {
            let mut answer = Answer::in_game(&self.tables, &game)?;
            answer.moves.retain(|ranked| is_allowed(ranked.turn));
            let others = answer.steps(game.rules()).into_iter().filter(|step| step.turn != best);
            steps.extend(others.map(|step| (step.turn, step.value)));
        }
        print_scores(&steps, side, lines, top)?;
        Ok(best.to_string())
    }
}

/// Prints so many `lines` of the steps of a side, and then so many in the form that `topn` asks for.
fn print_scores(steps: &[(Move, Value)], side: Side, lines: usize, top: usize) -> Result {
    for (rank, &(step, value)) in (1..).zip(steps).take(lines) {
        let line = if lines > 1 { format!(" multipv {rank}") } else { String::new() };
        let score = score(value, Side::White);
        show::print(format_args!("info depth 1{line} score {score} pv {step}"))?;
    }
    // Sanmill's tools take these scores as White's, and those above as the mover's.
    for (rank, &(step, value)) in (1..).zip(steps).take(top) {
        let score = score(value, side);
        show::print(format_args!("info topn rank {rank} move {step} score {score}"))?;
    }
    Ok(())
}

/// White's score, if a value is that of `side`.
fn score(value: Value, side: Side) -> String {
    let sign = if (value.outcome() == Outcome::Win) == (side == Side::White) { "" } else { "-" };
    match (value.plies(), value.to_capture()) {
        (Some(plies), _) => format!("mate {sign}{}", plies.0.div_ceil(2)),
        // Under a limit there is no distance to the end, and so no count of moves to a mate.
        (_, Some(plies)) => format!("cp {sign}{}", WON - plies.0),
        _ => "cp 0".into(),
    }
}

/// The game under the rules without their limit, since the referee's may be another.
fn read_position(words: &[&str], rules: Rules) -> Result<Game> {
    let counting = rules.with_limit(u8::MAX.into(), None).map_err(Failure::bad_input)?;
    let (start, moves) =
        words.split_at(words.iter().position(|&word| word == "moves").unwrap_or(words.len()));
    let moves = moves.get(1..).unwrap_or_default().join(" ");
    let start = match start {
        // Unknown words are ignored, unless they may be moves that have lost their `moves`.
        ["startpos", others @ ..] if !others.concat().contains(char::is_numeric) => {
            input::game(rules, None, None)
        }
        ["fen", fen @ ..] => input::game(counting, Some(&fen.join(" ")), None),
        _ => Err(Failure::bad_input("a position is `startpos` or `fen ...`, and then `moves ...`")),
    };
    let mut game = Game::new(rules.without_limit(), start?.position());
    points::numbers(game.rules()).play_list(&mut game, &moves).map_err(Failure::bad_input)?;
    Ok(game)
}
