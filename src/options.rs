//! The arguments that several commands share.

use morris_board::{Game, Material, Rules};

use crate::failure::Result;
use crate::{input, show};

/// The option of every command that works in parallel.
#[derive(clap::Args)]
pub struct Threads {
    /// The number of threads [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
}

impl Threads {
    pub fn get(&self) -> Option<usize> {
        let threads = usize::from(self.threads?);
        let most = morris_solver::most_threads();
        if threads > most {
            show::note(format_args!("Using {most} threads: more only slow this machine down."));
        }
        Some(threads.min(most))
    }
}

/// The arguments of every command that starts from a position.
#[derive(clap::Args)]
pub struct Start {
    /// Sanmill FEN, MFEN, Malom's text, lists of points, or moves [default: the empty board]
    pub position: Option<String>,
    /// Moves to play first, as in "d6 f4"
    #[arg(long)]
    pub moves: Option<String>,
}

impl Start {
    pub fn game(&self, rules: Rules) -> Result<Game> {
        input::game(rules, self.position.as_deref(), self.moves.as_deref())
    }
}

/// The option of every command that plays.
#[derive(clap::Args)]
pub struct Seed {
    /// Makes the program's choices repeatable
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Seed {
    pub fn get(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..))
    }
}

/// The options that choose a part of a game's tables.
#[derive(clap::Args)]
pub struct Part {
    /// Leave out the placing phase
    #[arg(long)]
    pub only_moving: bool,
    /// Only this pair of tables and what it needs, as in 6-5
    #[arg(long, value_name = "M-O")]
    pub up_to: Option<Material>,
}

impl Part {
    /// The options as they were given, each with a space before it.
    pub fn switches(&self) -> String {
        let up_to = self.up_to.map(|table| format!(" --up-to {table}")).unwrap_or_default();
        if self.only_moving { format!(" --only-moving{up_to}") } else { up_to }
    }
}
