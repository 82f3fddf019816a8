mod analysis;
mod annotate;
mod json;
mod summary;
mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use morris_board::{Record, RecordReader};
use morris_db::Tablebase;

use self::analysis::Analysis;
use self::summary::Summary;
use crate::failure::{Failure, Failures, Result};
use crate::input::Lines;
use crate::output::OutputFile;
use crate::{output, points, show};

/// Judge every move of the games in some files
///
/// Reads PGN, PlayOK numbers, GoldToken text, bare move lists and lists of positions. A
/// game with a fault is judged up to there, and the other games in full.
#[derive(clap::Args)]
pub struct Args {
    /// The games; - for stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    /// Also write the games as PGN, with a value after each move
    #[arg(long, value_name = "OUT")]
    pgn: Option<PathBuf>,
    /// Judge a game by the tables' rules although its variant is unknown, or differs in detail
    #[arg(long)]
    any_variant: bool,
}

/// What goes on from one file to the next.
struct Run<'a> {
    args: &'a Args,
    tables: Tablebase,
    pgn: Option<OutputFile>,
    summary: Summary,
    failures: Failures,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        // Every input is known to be there, and is safe from --pgn, before any work is done.
        for file in &self.files {
            Lines::announce(file)?;
            if let Some(pgn) = &self.pgn {
                output::guard(pgn, None)?;
            }
        }
        let tables = Tablebase::open(folder)?;
        let pgn = self.pgn.as_deref().map(OutputFile::create).transpose()?;
        let mut run = Run {
            args: &self,
            tables,
            pgn,
            summary: Summary::default(),
            failures: Failures::default(),
        };
        for file in &self.files {
            let mut lines = Lines::open(file)?;
            run.read(&mut lines).map_err(|failure| lines.explain(failure))?;
            if lines.is_lossy {
                show::note(format_args!(
                    "{} is not all UTF-8, so some letters were read as �.",
                    lines.name
                ));
            }
        }
        if run.summary.games > 1 && !self.json {
            run.summary.print()?;
        }
        if let Some(pgn) = run.pgn {
            pgn.finish()?;
        }
        run.failures.finish(run.summary.games, "games could not be judged to the end")
    }
}

impl Run<'_> {
    fn read(&mut self, lines: &mut Lines) -> Result {
        let mut dialect = points::dialect(self.tables.rules());
        dialect.any_variant = self.args.any_variant;
        let mut reader = RecordReader::new(dialect);
        let mut has_play = false;
        while let Some(line) = lines.next()? {
            match line {
                Ok(line) => {
                    for record in reader.read_line(&line) {
                        has_play |= self.judge(record, lines)?;
                    }
                }
                Err(_) => reader.skip_long_line(),
            }
            if show::is_closed() && self.pgn.is_none() {
                return Ok(());
            }
        }
        for record in reader.finish() {
            has_play |= self.judge(record, lines)?;
        }
        let none = Failure::bad_input(format!("there is no game with moves in {}", lines.name));
        if has_play {
            Ok(())
        } else {
            Err(none.hint("give PGN, or moves such as `1. d6 f4 2. b4`"))
        }
    }

    /// Prints a game's analysis, and tells whether it had a move or a fault.
    fn judge(&mut self, record: Record, lines: &Lines) -> Result<bool> {
        let file = &lines.name;
        let analysis = Analysis::new(&self.tables, record);
        self.summary.add(&analysis);
        let number = self.summary.games;
        let place = if self.args.files.len() > 1 {
            format!(", in {}", show::tame(file))
        } else {
            String::new()
        };
        if self.args.json {
            show::json(&json::Game::of(&analysis, number, file))?
        } else {
            text::print(&analysis, &format!("Game {number}{place}"))?
        }
        let faults = analysis.failures();
        if let Some(worst) = faults.iter().max_by_key(|failure| failure.cause) {
            self.failures.add(worst);
        }
        for failure in &faults {
            show::note(format_args!(
                "error: game {number}{place}: {}",
                show::tame(&failure.line())
            ));
        }
        if let Some(pgn) = &mut self.pgn {
            let text = as_pgn(&analysis, number, lines)?;
            pgn.write(|out| writeln!(out, "{text}"))?;
        }
        Ok(!faults.is_empty() || !analysis.judgements.is_empty())
    }
}

/// A game with its verdicts, unless that would lose or change some of its text.
fn as_pgn(analysis: &Analysis, number: usize, lines: &Lines) -> Result<String> {
    let unwritten = |cause: &dyn std::fmt::Display| {
        Failure::bad_input(format!(
            "no PGN has been written, since game {number} would not be kept as it is: {cause}"
        ))
    };
    let text = analysis.annotated().to_pgn();
    let text =
        text.map_err(|fault| unwritten(&fault).hint("shorten that game, or leave out --pgn"))?;
    if lines.is_lossy && text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(unwritten(&"some of its letters could not be read"));
    }
    Ok(text)
}
