//! The `morris` command. Each subcommand is a thin layer over the library crates.

mod cli;
mod commands;
mod failure;
mod input;
mod progress;
mod serve;
mod show;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match cli::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
