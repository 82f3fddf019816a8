//! Positions with their values, for other programs: CSV, lines of JSON, or NumPy's arrays.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::ValueEnum;
use morris_db::{Found, Query, Tablebase};

use crate::failure::{Failure, Result};
use crate::npz::Npz;
use crate::output::OutputFile;
use crate::progress::Meter;
use crate::show;

/// Text is written in pieces of about this many bytes.
const PIECE: usize = 1 << 14;

#[derive(clap::Args)]
pub struct ExportOptions {
    /// Give each position a best move
    #[arg(long)]
    pub best_moves: bool,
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

impl ExportOptions {
    /// Writes up to `limit` of the positions that `source` gives.
    pub fn write(
        &self,
        tables: &Tablebase,
        query: &Query,
        limit: u64,
        source: impl FnOnce(Visit) -> Result,
    ) -> Result {
        let ending = self.out.as_ref().and_then(|out| out.extension()?.to_str());
        let implied =
            ending.and_then(|ending| Format::from_str(&ending.replace("jsonl", "json"), true).ok());
        let format = self.format.or(implied).unwrap_or(Format::Csv);
        let (file, has_limit) = (
            self.out.as_deref().map(OutputFile::create).transpose()?,
            tables.rules().draw_after().is_some(),
        );
        let meter = file.is_some().then(|| Meter::spinner_saying("writing"));
        let written = match (format, file) {
            (Format::Npz, None) => {
                return Err(Failure::bad_input("npz is not text").hint("name a file with --out"));
            }
            (Format::Npz, Some(file)) => {
                let mut arrays = Npz::new(file, tables.columns(query))?;
                let written = drain(source, limit, |found| arrays.push(found))?;
                arrays.finish().map(|()| written)
            }
            (_, file) => self.write_text(file, format, has_limit, limit, source),
        }?;
        drop(meter);
        if let Some(out) = &self.out {
            show::note(format_args!("Positions in {}: {}.", out.display(), show::number(written)));
        }
        Ok(())
    }

    fn write_text(
        &self,
        mut file: Option<OutputFile>,
        format: Format,
        has_limit: bool,
        limit: u64,
        source: impl FnOnce(Visit) -> Result,
    ) -> Result<u64> {
        let columns = [true, true, true, has_limit, self.best_moves];
        let row = |cells: [String; 5]| {
            Vec::from_iter(
                cells
                    .into_iter()
                    .zip(columns)
                    .filter_map(|(cell, is_shown)| is_shown.then_some(cell)),
            )
            .join(",")
                + "\n"
        };
        let header = row(["fen", "outcome", "plies", "to_capture", "best_move"].map(String::from));
        let mut text = if format == Format::Csv { header } else { String::new() };
        let mut flush = |text: String| match (&mut file, text.strip_suffix('\n')) {
            (Some(file), _) => file.write(text.as_bytes()),
            (None, lines) => lines.map_or(Ok(()), show::print),
        };
        let written = drain(source, limit, |found| {
            let (value, number) = (found.evaluation, |plies: Option<u16>| {
                String::from_iter(plies.map(|plies| plies.to_string()))
            });
            text += &match format {
                Format::Json => format!("{}\n", serde_json::json!(found)),
                _ => row([
                    found.position.to_string(),
                    value.outcome.to_string(),
                    number(value.plies.map(|plies| plies.0)),
                    number(value.to_capture.map(|plies| plies.0)),
                    String::from_iter(found.best_move.map(|turn| turn.to_string())),
                ]),
            };
            if text.len() < PIECE { Ok(()) } else { flush(std::mem::take(&mut text)) }
        })?;
        flush(text)?;
        file.map_or(Ok(()), OutputFile::finish).map(|()| written)
    }
}

/// Writes what a source gives, until the limit, a failure or a closed pipe. Returns how many.
fn drain(
    source: impl FnOnce(Visit) -> Result,
    limit: u64,
    mut write: impl FnMut(&Found) -> Result,
) -> Result<u64> {
    let (mut written, mut result) = (0, Ok(()));
    if limit > 0 {
        source(&mut |found| {
            (written, result) = (written + 1, write(&found));
            match written < limit && result.is_ok() && !show::is_closed() {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        })?;
    }
    result.map(|()| written)
}
