mod stream;

use std::path::{Path, PathBuf};

use morris_board::{Game, Move, Note, Record, Side};
use morris_db::words;
use morris_db::{Answer, Tablebase};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::options::Start;
use crate::{diagram, input, output, points, show};

/// Sanmill's limit on plies without a capture.
const USUAL_LIMIT: usize = 100;

/// Give the value of a position and of each move
///
/// With - for the position, answers each line of stdin with one line.
#[derive(clap::Args)]
#[command(after_help = "\
A ply is one side's whole turn. Most sites draw a game after so many plies without a capture. Values \
heed such a limit, and the counter of a FEN, only in a folder from `solve --draw-after`.

Examples:
  morris probe \"@*******/********/OO@O**@* b\"
  morris probe --moves \"d6 f4 b4\"
  morris probe - --json < positions.txt")]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// With - and --json, give each position its best line too, which takes longer
    #[arg(long, requires = "json")]
    best_line: bool,
    /// Also draw the position, into a file that ends in .svg
    #[arg(long, value_name = "FILE")]
    diagram: Option<PathBuf>,
    /// Also write the moves so far and the best line after them, as a game
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
}

/// What `--json` prints, and the server's API answers.
#[derive(Serialize)]
pub struct Json {
    #[serde(flatten)]
    answer: Answer,
    /// Absent unless it is asked for, and null where it leaves the tables that were kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    best_line: Option<Option<Vec<Move>>>,
}

impl Json {
    pub fn of(tables: &Tablebase, game: &Game, has_line: bool) -> Result<Json> {
        let mut answer = answer(tables, game)?;
        answer.count_replies(tables, game)?;
        let best_line = match has_line.then(|| answer.best_line(tables, game)) {
            Some(Err(morris_db::Error::Missing { .. })) => Some(None),
            line => line.transpose()?.map(Some),
        };
        Ok(Json { answer, best_line })
    }
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Tablebase::open(folder)?;
        if self.start.position.as_deref() == Some("-") {
            if self.diagram.is_some() || self.pgn.is_some() {
                return Err(Failure::bad_input(
                    "--diagram and --pgn are for one position, not a stream",
                ));
            }
            return stream::run(|position| self.line_for(&tables, position));
        }
        let game = self.start.game(tables.rules())?;
        if let Some(path) = &self.diagram {
            draw(&game, path)?;
        }
        if let Some(path) = &self.pgn {
            write_line(&tables, &game, path)?;
        }
        if self.json {
            show::json(&Json::of(&tables, &game, true)?)
        } else {
            print_answer(&tables, &game)
        }
    }

    /// The one line that answers a position of a stream.
    fn line_for(&self, tables: &Tablebase, position: &str) -> Result<String> {
        let game = input::game(tables.rules(), Some(position), self.start.moves.as_deref())?;
        if self.json {
            return show::as_json(&Json::of(tables, &game, self.best_line)?);
        }
        let answer = answer(tables, &game)?;
        let best = answer.moves.first().map(|best| format!("; best {}", points::turn(best.turn)));
        let moves: String =
            game.turns_begun().map(|(_, turn)| format!(" {}", points::turn(turn))).collect();
        let after = if moves.is_empty() { moves } else { format!(", after{moves}") };
        let verdict = words::answer(&game, &answer);
        Ok(format!("{verdict}{}; in {}{after}", best.unwrap_or_default(), game.position()))
    }
}

fn draw(game: &Game, path: &Path) -> Result {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
        return Err(Failure::bad_input(format!("cannot draw into {}", path.display()))
            .hint("end the name with .svg"));
    }
    output::write(
        path,
        morris_stats::diagram_svg(&game.position(), game.rules(), points::shown()).as_bytes(),
    )?;
    show::note(format_args!("The diagram is in {}.", path.display()));
    Ok(())
}

/// Writes a game that goes on by its best line, with the verdict where that starts.
fn write_line(tables: &Tablebase, game: &Game, path: &Path) -> Result {
    let answer = answer(tables, game)?;
    let verdict = words::answer(game, &answer);
    let line = answer.best_line(tables, game)?;
    let mut whole = game.clone();
    for &turn in &line {
        whole.play(turn).map_err(Failure::bad_input)?;
    }
    let mut record = Record::new(whole);
    record.add_note(game.turns().len(), Note::Comment(format!("{verdict}.")));
    record.note_ending();
    output::write(path, record.to_pgn().map_err(Failure::bad_input)?.as_bytes())?;
    let lack =
        "It has no best line, which takes a win or a loss, and tables with distances or a limit.";
    let lack = if line.is_empty() { format!(" {lack}") } else { String::new() };
    show::note(format_args!("The game is in {}.{lack}", path.display()));
    Ok(())
}

fn answer(tables: &Tablebase, game: &Game) -> Result<Answer> {
    Answer::in_game(tables, game).map_err(|error| {
        let mut failure = Failure::from(error);
        // At the edge of what `--keep opening` keeps, the position's own value is still known.
        if let Ok(value) = tables.value(&game.position()) {
            let verdict = words::verdict(game, value);
            failure.message =
                format!("{verdict}, but the moves cannot be ranked: {}", failure.message);
        }
        failure
    })
}

fn print_answer(tables: &Tablebase, game: &Game) -> Result {
    let answer = answer(tables, game)?;
    let position = game.position();
    let rules = tables.rules();
    show::print(format_args!("{}\n\n{position}", diagram::board(&position, rules)))?;
    show::print(format_args!("{}.", words::answer(game, &answer)))?;
    if let Some(counter) = diagram::counter(&position, rules) {
        let fresh = tables.value(&position.with_counter(0))?;
        let is_saved = tables.outcome(&position)? != fresh.outcome();
        let otherwise = is_saved.then(|| format!("; on a fresh counter it is a {fresh}"));
        show::print(format_args!("{counter}{}.", otherwise.unwrap_or_default()))?;
    }
    let line = answer.best_line(tables, game);
    print_moves(tables, game, answer)?;
    match line {
        // The line can leave the tables that `--keep opening` has kept.
        Err(error @ morris_db::Error::Missing { .. }) => {
            show::note(format_args!("No best line: {error}"))
        }
        Ok(line) if line.is_empty() => {}
        line => print_line(&line?, position.turn(), rules.has_limit())?,
    }
    Ok(())
}

fn print_line(line: &[Move], first: Side, has_limit: bool) -> Result {
    let quiet = line.split(|turn| turn.restarts_counter()).map(<[Move]>::len).max().unwrap_or(0);
    if !has_limit && quiet > USUAL_LIMIT {
        show::print(format_args!(
            "\nThe best line has {quiet} plies in a row without a capture: a limit of {USUAL_LIMIT} may draw it."
        ))?;
    }
    let numbered = (usize::from(first == Side::Black)..).zip(line).map(|(ply, &turn)| {
        match (ply % 2, points::turn(turn)) {
            (0, turn) => format!("{}. {turn}", ply / 2 + 1),
            (_, turn) if ply == 1 && first == Side::Black => format!("1... {turn}"),
            (_, turn) => turn,
        }
    });
    show::print(format_args!("\nBest line:\n{}", show::wrapped(numbered)))
}

pub fn print_moves(tables: &Tablebase, game: &Game, mut answer: Answer) -> Result {
    if !answer.moves.is_empty() {
        show::print(format_args!("\n{}'s moves, best first:", answer.position.turn()))?;
    }
    answer.rank_draws(tables, game)?;
    if answer.moves.iter().any(|ranked| ranked.replies.is_some()) {
        show::print(
            "Draws are ranked by their chances: an estimate that a fallible opponent loses,\nnow or later. A reply that loses at once is easy to avoid, so it adds little.",
        )?;
    }
    for ranked in answer.moves.iter() {
        let turn = points::turn(ranked.turn);
        let words = words::remark(ranked).map(|words| format!("   {words}"));
        let value = words::value(&answer.position, game.rules(), ranked);
        show::print(format_args!("  {turn:<12} {value}{}", words.unwrap_or_default()))?;
    }
    Ok(())
}
