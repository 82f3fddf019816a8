//! Positions with their values, for other programs: CSV, lines of JSON, or NumPy's arrays.

mod npz;
mod text;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::ValueEnum;
use morris_board::Position;
use morris_db::{Arrays, Found, Query, Tablebase};

use self::text::Text;
use crate::failure::{Cause, Failure, Result};
use crate::output::OutputFile;
use crate::progress::Meter;
use crate::show;

#[derive(clap::Args)]
pub struct ExportOptions {
    /// Give each position one of its best moves, and in CSV and JSON all of them too
    #[arg(long)]
    pub best_moves: bool,
    /// Give each position every legal move, with its value
    #[arg(long)]
    pub all_moves: bool,
    /// Chooses a sample, and one of several best moves. The same seed gives the same output
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// The form of the output [default: by the ending of --out, or else csv]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to a file, which npz needs
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Csv,
    Json,
    Npz,
}

type Visit<'a> = &'a mut dyn FnMut(Found) -> ControlFlow<()>;
/// Writes one position.
type Row<'a> = &'a mut dyn FnMut(Found) -> io::Result<()>;

impl ExportOptions {
    fn format(&self) -> Format {
        let ending = self.out.as_ref().and_then(|out| out.extension()?.to_str());
        let implied =
            ending.and_then(|ending| Format::from_str(&ending.replace("jsonl", "json"), true).ok());
        self.format.or(implied).unwrap_or(Format::Csv)
    }

    pub fn lists_best_moves(&self) -> bool {
        self.best_moves && self.format() != Format::Npz
    }

    /// Refuses so many rows if they are sure not to fit on the disk.
    pub fn check_room(&self, tables: &Tablebase, query: &Query, rows: u64) -> Result {
        let Some(out) = &self.out else { return Ok(()) };
        let rules = tables.rules();
        let is_stream = out.exists() && !out.is_file();
        let row_bytes = match self.format() {
            Format::Npz => Arrays::new(query, rules).row_bytes(),
            _ if is_stream => 0,
            // A row has at least a position.
            _ => Position::start(rules).to_string().len(),
        };
        let folder = if is_stream { std::env::temp_dir() } else { out.with_file_name(".") };
        let needed = rows.saturating_mul(row_bytes as u64);
        let Some(free) = morris_solver::free_disk(&folder).filter(|&free| free < needed) else {
            return Ok(());
        };
        let needed = show::bytes(needed);
        let free = show::bytes(free);
        let message = format!("not enough disk: this needs at least {needed}, and {free} are free");
        Err(Failure::new(Cause::Other, message)
            .hint("ask for fewer positions, or write to another disk"))
    }

    /// Writes up to `limit` of the positions that `source` gives.
    pub fn write(
        &self,
        tables: &Tablebase,
        mut query: Query,
        limit: u64,
        source: impl FnOnce(&Query, Visit) -> Result,
    ) -> Result {
        let format = self.format();
        let file = self.out.as_deref().map(OutputFile::create).transpose()?;
        // A bar would be drawn among rows that go to the same screen.
        let has_room = file.is_some() || !io::stdout().is_terminal();
        let meter = has_room.then(|| Meter::watching(&mut query));
        let mut written = Ok(0);
        let rows = |write: Row| drain(|visit| source(&query, visit), limit, write, &mut written);
        let text = match format {
            Format::Csv => Text::csv(&query, tables.rules()),
            _ => Text::Json,
        };
        match (format, file) {
            (Format::Npz, None) => {
                return Err(Failure::bad_input("npz is not text").hint("name a file with --out"));
            }
            (_, None) => show::stream(|out| text.write(out, rows))?,
            (_, Some(mut file)) => {
                let scratch = file.scratch_folder();
                file.write(|out| match format {
                    Format::Npz => {
                        npz::write(out, Arrays::new(&query, tables.rules()), &scratch, rows)
                    }
                    _ => text.write(out, rows),
                })?;
                written.clone().and_then(|_| file.finish())?;
            }
        }
        let written = written?;
        drop(meter);
        if let Some(out) = &self.out {
            show::note(format_args!("Positions in {}: {}.", out.display(), show::number(written)));
        }
        Ok(())
    }
}

/// Writes what a source gives, until the limit or a failure to write. `written` gets how many, or
/// the source's own failure.
fn drain(
    source: impl FnOnce(Visit) -> Result,
    limit: u64,
    write: Row,
    written: &mut Result<u64>,
) -> io::Result<()> {
    let mut count = 0;
    let mut result = Ok(());
    if limit > 0 {
        let ended = source(&mut |found| {
            count += 1;
            result = write(found);
            if count < limit && result.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        *written = ended.map(|()| count);
    }
    result
}
