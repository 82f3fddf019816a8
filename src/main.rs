//! The `morris` command. Each subcommand is a thin layer over the library crates.

mod cli;
mod commands;
mod diagram;
mod export;
mod failure;
mod hints;
mod input;
mod npz;
mod options;
mod output;
mod page;
mod points;
mod progress;
mod room;
mod serve;
mod show;
mod switches;

use std::process::ExitCode;

use clap::Parser;

use crate::failure::{Cause, Failure};

fn main() -> ExitCode {
    match cli::Cli::parse().run() {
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
