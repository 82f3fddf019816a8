//! The command line. Each command's own arguments are beside its code.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use morris_board::{Game, Rules};
use morris_db::Player;

use crate::commands::{analyze, checksums, play, probe, prove, report, sample, solve, uci, verify};
use crate::failure::Result;
use crate::{input, serve, show};

/// Strongly solves Nine Men's Morris, and answers for any position.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Start with `morris solve`, or with `morris solve --stones 5 --distance --db five` for a game that \
takes seconds.

Exit status: 0 success; 1 a failed check, or missing or damaged tables; 2 bad arguments or input."
)]
pub struct Cli {
    /// The folder of tables. It holds one set of rules, chosen at `solve`
    #[arg(
        long,
        global = true,
        env = "MORRIS_DB",
        default_value = "databases",
        value_name = "DIR",
        display_order = 100
    )]
    db: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Report(report::Args),
    Prove(prove::Args),
    Verify(verify::Args),
    /// Print a checksum of each table's values, to compare with another user's
    Checksums,
    Probe(probe::Args),
    Analyze(analyze::Args),
    Sample(sample::Args),
    Play(play::Args),
    Uci(uci::Args),
    Serve(serve::Args),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    pub fn run(self) -> Result {
        match self.command {
            Command::Solve(args) => args.run(&self.db),
            Command::Report(args) => args.run(&self.db),
            Command::Prove(args) => args.run(&self.db),
            Command::Verify(args) => args.run(&self.db),
            Command::Checksums => checksums::run(&self.db),
            Command::Probe(args) => args.run(&self.db),
            Command::Analyze(args) => args.run(&self.db),
            Command::Sample(args) => args.run(&self.db),
            Command::Play(args) => args.run(&self.db),
            Command::Uci(args) => args.run(&self.db),
            Command::Serve(args) => args.run(&self.db),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "morris", &mut script);
                show::print(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }
}

/// The option of every command that works in parallel.
#[derive(clap::Args)]
pub struct Threads {
    /// The number of threads [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn get(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }
}

/// The arguments of every command that starts from a position.
#[derive(clap::Args)]
pub struct Start {
    /// Sanmill FEN, MFEN or Malom's text [default: the empty board]
    #[arg(allow_hyphen_values = true, value_parser = no_option)]
    pub position: Option<String>,
    /// Moves to play first, as in "d6 f4"
    #[arg(long)]
    pub moves: Option<String>,
}

/// Malom's text starts with a hyphen, so a misspelt option would be taken for a position.
fn no_option(text: &str) -> std::result::Result<String, &'static str> {
    if text.starts_with("--") { Err("there is no such option") } else { Ok(text.to_owned()) }
}

impl Start {
    pub fn game(&self, rules: Rules) -> Result<Game> {
        input::game(rules, self.position.as_deref(), self.moves.as_deref())
    }
}

/// The option of every command that plays.
#[derive(clap::Args)]
pub struct Seed {
    /// Makes the choice between equal moves repeatable
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Seed {
    pub fn player(&self) -> Player {
        Player::new(self.seed.unwrap_or_else(|| fastrand::u64(..)))
    }
}

#[test]
fn the_arguments_are_consistent() {
    Cli::command().debug_assert();
}
