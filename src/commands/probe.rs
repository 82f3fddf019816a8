use std::path::{Path, PathBuf};

use morris_board::{Game, Move, Outcome, Record, Side};
use morris_db::{Answer, Tablebase};
use morris_explorer::{Traps, words};
use serde_json::json;

use crate::failure::{Failure, Failures, Result};
use crate::input::{self, Lines};
use crate::options::Start;
use crate::{diagram, output, show};

/// Sanmill's limit on plies without a capture.
const USUAL_LIMIT: usize = 100;

/// The most lines that may stand above a header.
const MOST_TITLES: usize = 20;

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
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Tablebase::open(folder)?;
        match (self.start.position.as_deref(), &self.diagram) {
            (Some("-"), None) => return self.stream(&tables),
            (Some("-"), Some(_)) => {
                return Err(Failure::bad_input("--diagram draws one position, not a stream"));
            }
            (_, Some(path)) => draw(&self.start.game(tables.rules())?, path)?,
            _ => {}
        }
        let answer = self.answer(&tables, self.start.position.as_deref())?;
        if self.json {
            show::print(json_with_line(&tables, &answer)?)
        } else {
            print_answer(&tables, &answer)
        }
    }

    fn answer(&self, tables: &Tablebase, position: Option<&str>) -> Result<Answer> {
        let rules = tables.rules();
        let position =
            input::game(rules, position, self.start.moves.as_deref())?.counted_position();
        tables.answer_counted(&position).map_err(|error| {
            let mut failure = Failure::from(error);
            // At the edge of what `--keep opening` keeps, the position's own value is still known.
            if let Ok(value) = tables.evaluate(&position) {
                let verdict = words::verdict(&position, value, rules);
                failure.message =
                    format!("{verdict}, but the moves cannot be ranked: {}", failure.message);
            }
            failure
        })
    }

    /// Answers each line that is not blank or a header with one line.
    fn stream(&self, tables: &Tablebase) -> Result {
        let (mut lines, mut failures, mut total) = (Lines::stdin()?, Failures::default(), 0);
        let mut answer = |line: Result<String>| {
            total += 1;
            let answer = line.and_then(|line| self.answer(tables, Some(&line)));
            match answer.inspect_err(|failure| failures.add(failure)) {
                Ok(answer) if self.best_line => show::print(json_with_line(tables, &answer)?),
                Ok(answer) if self.json => show::print(json_with_traps(tables, &answer)?),
                Ok(answer) => {
                    let best = answer
                        .moves
                        .first()
                        .map(|best| format!("; best {}", show::turn(best.turn)));
                    let verdict =
                        words::verdict(&answer.counted(), answer.evaluation(), tables.rules());
                    show::print(verdict + &best.unwrap_or_default())
                }
                Err(failure) => show::print(json!({ "error": failure.line() })),
            }
        };
        // The first lines are titles if a header follows them. They wait for one only while more
        // input is at hand, so a program that asks line by line is never kept waiting.
        let (mut titles, mut is_at_top) = (Vec::new(), true);
        while !show::is_closed()
            && let Some(line) = lines.next()?
        {
            match line {
                Ok(line) if is_header(&line) => titles.clear(),
                Ok(line) if is_empty_row(&line) && (titles.is_empty() || lines.has_more()) => {}
                Ok(line)
                    if is_at_top
                        && lines.has_more()
                        && titles.len() < MOST_TITLES
                        && is_words(&line, tables) =>
                {
                    titles.push(line)
                }
                line => {
                    is_at_top = false;
                    titles.drain(..).try_for_each(|title| answer(Ok(title)))?;
                    if !line.as_ref().is_ok_and(|line| is_empty_row(line)) {
                        answer(line.map_err(Failure::from))?;
                    }
                }
            }
        }
        titles.into_iter().try_for_each(|title| answer(Ok(title)))?;
        failures.finish(total, "positions have no answer")
    }
}

fn draw(game: &Game, path: &Path) -> Result {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
        return Err(Failure::bad_input(format!("cannot draw into {}", path.display()))
            .hint("end the name with .svg"));
    }
    output::write(
        path,
        morris_stats::diagram_svg(&game.position(), game.rules(), show::uses_numbers()).as_bytes(),
    )?;
    show::note(format_args!("The diagram is in {}.", path.display()));
    Ok(())
}

/// An answer whose drawing moves have their numbers of replies, and of those that lose.
fn json_with_traps(tables: &Tablebase, answer: &Answer) -> Result<serde_json::Value> {
    let (mut object, traps) = (json!(answer), Traps::of(tables, &game_of(tables, answer), answer)?);
    for (at, ranked) in answer.moves.iter().enumerate() {
        if let Some(prospect) = traps.after(ranked.turn) {
            object["moves"][at]["replies"] = prospect.replies.into();
            object["moves"][at]["losing_replies"] = prospect.losing_replies.into();
        }
    }
    Ok(object)
}

/// A probe is of a position, however it was reached.
fn game_of(tables: &Tablebase, answer: &Answer) -> Game {
    Game::counted(tables.rules(), answer.counted())
}

/// That with its best line, which is null where it leaves the tables that were kept.
pub fn json_with_line(tables: &Tablebase, answer: &Answer) -> Result<serde_json::Value> {
    let mut object = json_with_traps(tables, answer)?;
    object["best_line"] = match tables.best_line_counted(&answer.counted()) {
        Err(morris_db::Error::Missing { .. }) => serde_json::Value::Null,
        line => line?.iter().map(Move::to_string).collect(),
    };
    Ok(object)
}

fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.split([',', ';', '\t']).map(|cell| cell.trim_matches(['"', ' ']))
}

fn is_empty_row(row: &str) -> bool {
    cells(row).all(str::is_empty)
}

/// Whether a line has nothing that looks like a position or a move.
fn is_words(line: &str, tables: &Tablebase) -> bool {
    Record::read_all(line, tables.rules()).is_empty()
}

/// Whether a row names columns, as the first that `sample` prints does.
fn is_header(row: &str) -> bool {
    let is_name = |cell: &str| cell.chars().all(|c| c.is_alphabetic() || "_ ".contains(c));
    cells(row).all(is_name)
        && cells(row).any(|cell| ["fen", "position"].contains(&&*cell.to_lowercase()))
}

fn print_answer(tables: &Tablebase, answer: &Answer) -> Result {
    let (counted, rules) = (&answer.counted(), tables.rules());
    show::print(format_args!("{}\n\n{counted}", diagram::board(&answer.position, rules)))?;
    show::print(format_args!("{}.", words::verdict(counted, answer.evaluation(), rules)))?;
    if let Some(counter) = words::counter(counted, rules) {
        let fresh = tables.evaluate(&answer.position.into())?;
        let is_saved = answer.value.outcome() == Outcome::Draw && fresh.outcome != Outcome::Draw;
        let otherwise = is_saved.then(|| format!("; on a fresh counter it is a {fresh}"));
        show::print(format_args!("{counter}{}.", otherwise.unwrap_or_default()))?;
    }
    print_moves(tables, &game_of(tables, answer), answer)?;
    match tables.best_line_counted(counted) {
        // The line can leave the tables that `--keep opening` has kept.
        Err(error @ morris_db::Error::Missing { .. }) => {
            show::note(format_args!("No best line: {error}"))
        }
        Ok(line) if line.is_empty() => {}
        line => print_line(&line?, answer.position.turn(), rules.draw_after().is_some())?,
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
        match (ply % 2, show::turn(turn)) {
            (0, turn) => format!("{}. {turn}", ply / 2 + 1),
            (_, turn) if ply == 1 && first == Side::Black => format!("1... {turn}"),
            (_, turn) => turn,
        }
    });
    show::print(format_args!("\nBest line:\n{}", show::wrapped(numbered)))
}

pub fn print_moves(tables: &Tablebase, game: &Game, answer: &Answer) -> Result {
    if !answer.moves.is_empty() {
        show::print(format_args!("\n{}'s moves, best first:", answer.position.turn()))?;
    }
    let traps = Traps::of(tables, game, answer)?;
    traps.ranked(answer).moves.iter().try_for_each(|ranked| {
        let traps =
            traps.after(ranked.turn).map(|prospect| format!("   {}", words::traps(prospect)));
        let (turn, value) = (show::turn(ranked.turn), ranked.evaluation());
        show::print(format_args!("  {turn:<12} {value}{}", traps.unwrap_or_default()))
    })
}
