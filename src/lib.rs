//! The `morris` command. Each subcommand is a thin layer over the library crates.
//!
//! It is a library only so that it compiles beside them: a program waits until they are finished.

mod cli;
mod commands;
mod diagram;
mod export;
mod failure;
mod filters;
mod hints;
mod input;
mod options;
mod output;
mod page;
mod points;
mod progress;
mod room;
mod serve;
mod show;
mod switches;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::failure::{Cause, Failure};

/// Carries out the command line of this process.
pub fn main() -> ExitCode {
    morris_solver::spare_address_space();
    // Malom's text for a position may start with a hyphen, and a space keeps it from being an option.
    let spaced = |word: OsString| match word.to_str().filter(|word| word.starts_with("-1,")) {
        Some(position) => format!(" {position}").into(),
        None => word,
    };
    match cli::Cli::parse_from(std::env::args_os().map(spaced)).run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => report(&failure),
    }
}

fn report(failure: &Failure) -> ExitCode {
    show::note(format_args!("error: {}", failure.message));
    if let Some(hint) = &failure.hint {
        show::note(format_args!("hint: {hint}"));
    }
    ExitCode::from(if failure.cause == Cause::BadInput { 2 } else { 1 })
}
