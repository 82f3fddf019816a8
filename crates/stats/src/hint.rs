//! Advice that names the commands of the `morris` program. It has no place in a library, and is
//! here only because programs may rely on it. The program has its own, in `src/hints.rs`.

#![allow(deprecated)]

use morris_db::{Metric, Tablebase};

use crate::{Error, Report};

/// The commands that build a folder's outcomes, and its distances.
#[derive(Clone, Debug)]
pub(crate) struct Commands {
    outcomes: String,
    pub distances: String,
}

impl Commands {
    pub fn of(tables: &Tablebase) -> Commands {
        let [outcomes, distances] =
            [Metric::Outcome, Metric::Distance].map(|metric| tables.solve_command(metric));
        Commands { outcomes, distances }
    }
}

impl Report {
    /// A sentence about the missing tables, if there are any.
    #[deprecated = "it names another program's commands: word your own from `Report::missing`"]
    pub fn missing_note(&self) -> Option<String> {
        self.about_missing(&format!("`{}` builds them", self.commands.outcomes))
    }
}

impl Error {
    /// What a user of the `morris` program can do next.
    #[deprecated = "it names another program's commands: word your own from the error"]
    pub fn hint(&self) -> String {
        match self {
            Error::Tables(error) => error.hint(),
            Error::NoGasserCount => "use --count classes or --count raw".into(),
            Error::NoMovingPhase => "use --phase moving, or --chart-kind distances".into(),
            Error::NoDistances(command) => format!("`{command}` adds them"),
            Error::NotComparable { .. } => "check the two folders".into(),
            Error::NoReachable => "`morris solve --reachable` adds them".into(),
            Error::Drawing(_) => "try the other image format".into(),
        }
    }
}
