mod analysis;
mod annotate;
mod json;
mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use morris_board::{Record, RecordFault, RecordReader};
use morris_db::Tablebase;

use self::analysis::Analysis;
use crate::failure::{Failure, Failures, Result};
use crate::input::{Lines, MAX_LINE};
use crate::output::OutputFile;
use crate::{points, show};

/// Judge every move of the games in a file
///
/// Reads PGN, PlayOK numbers, GoldToken text, bare move lists and lists of positions. A
/// game with a fault is judged up to there, and the other games in full.
#[derive(clap::Args)]
pub struct Args {
    /// The games; - for stdin
    file: PathBuf,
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

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let mut lines = Lines::open(&self.file)?;
        let judged = self.judge(&Tablebase::open(folder)?, &mut lines);
        if judged.is_ok() && lines.is_lossy {
            show::note(format_args!(
                "{} is not all UTF-8, so some letters were read as �.",
                lines.name
            ));
        }
        judged.map_err(|failure| lines.explain(failure))
    }

    fn judge(&self, tables: &Tablebase, lines: &mut Lines) -> Result {
        const FAILED: &str = "games could not be judged to the end";
        let mut pgn = self.pgn.as_deref().map(OutputFile::create).transpose()?;
        let mut dialect = points::dialect(tables.rules());
        dialect.any_variant = self.any_variant;
        let (mut reader, mut failures) = (RecordReader::new(dialect), Failures::default());
        let (mut games, mut has_play) = (0, false);
        let mut judge = |record: Record| {
            games += 1;
            let analysis = Analysis::new(tables, record);
            if self.json {
                show::json(&json::Game::of(&analysis, games))
            } else {
                text::print(&analysis, games)
            }?;
            let faults = analysis.failures();
            has_play |= !faults.is_empty() || !analysis.judgements.is_empty();
            faults.iter().max_by_key(|failure| failure.cause).inspect(|worst| failures.add(worst));
            for failure in faults {
                show::note(format_args!("error: game {games}: {}", show::tame(&failure.line())));
            }
            pgn.as_mut()
                .map_or(Ok(()), |file| file.write(|out| writeln!(out, "{}", analysis.annotated())))
        };
        while let Some(line) = lines.next()? {
            match line {
                Ok(line) => reader.read_line(&line).into_iter().try_for_each(&mut judge)?,
                Err(_) => reader.skip_line(RecordFault::LongLine(MAX_LINE)),
            }
            if show::is_closed() && self.pgn.is_none() {
                return failures.finish(games, FAILED);
            }
        }
        reader.finish().into_iter().try_for_each(&mut judge)?;
        if !has_play {
            let failure =
                Failure::bad_input(format!("there is no game with moves in {}", lines.name));
            return Err(failure.hint("give PGN, or moves such as `1. d6 f4 2. b4`"));
        }
        pgn.map_or(Ok(()), OutputFile::finish)?;
        failures.finish(games, FAILED)
    }
}
