//! The command line. Each command's own arguments are beside its code.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use morris_board::Numbers;
use morris_db::Folder;
use same_file::Handle;

use crate::commands::{
    analyze, checksums, find, pack, play, probe, prove, report, site, solve, uci, verify,
};
use crate::failure::Result;
use crate::{output, points, serve, show};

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
    /// The folder of tables, or a pack. It holds one set of rules, chosen at `solve`
    #[arg(
        long,
        global = true,
        env = "MORRIS_DB",
        default_value = "databases",
        value_name = "DIR",
        display_order = 100
    )]
    db: PathBuf,
    /// In text, name the points by number and not a1 to g7
    #[arg(long, global = true, display_order = 101)]
    numbers: bool,
    /// The number of the point a7, wherever points are numbered
    #[arg(long, global = true, value_name = "FIRST", default_value = "1", value_parser = ["0", "1"], display_order = 102)]
    numbers_from: String,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Pack(pack::Args),
    Report(report::Args),
    Prove(prove::Args),
    Verify(verify::Args),
    Checksums(checksums::Args),
    Probe(probe::Args),
    Analyze(analyze::Args),
    Find(find::Find),
    Sample(find::Sample),
    Play(play::Args),
    Uci(uci::Args),
    Serve(serve::Args),
    Site(site::Args),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    pub fn run(self) -> Result {
        let numbers = if self.numbers_from == "0" { Numbers::FROM_ZERO } else { Numbers::FROM_ONE };
        // Numbers that are shown must be those of the tables' board. The command tells of any failure.
        let tables = self.numbers.then(|| Folder::open(&self.db).ok()).flatten();
        points::choose(tables.map_or(numbers, |tables| numbers.on(tables.rules())), self.numbers);
        if self.db.is_file() {
            output::protect(
                output::Input::Tables,
                &self.db.display().to_string(),
                Handle::from_path(&self.db),
            )?;
        }
        match self.command {
            Command::Solve(args) => args.run(&self.db),
            Command::Pack(args) => args.run(&self.db),
            Command::Report(args) => args.run(&self.db),
            Command::Prove(args) => args.run(&self.db),
            Command::Verify(args) => args.run(&self.db),
            Command::Checksums(args) => args.run(&self.db),
            Command::Probe(args) => args.run(&self.db),
            Command::Analyze(args) => args.run(&self.db),
            Command::Find(args) => args.run(&self.db),
            Command::Sample(args) => args.run(&self.db),
            Command::Play(args) => args.run(&self.db),
            Command::Uci(args) => args.run(&self.db),
            Command::Serve(args) => args.run(&self.db),
            Command::Site(args) => args.run(&self.db),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "morris", &mut script);
                show::print(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }
}

#[test]
fn the_arguments_are_consistent() {
    Cli::command().debug_assert();
}
