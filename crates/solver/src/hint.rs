//! Advice that names the commands of the `morris` program. It has no place in a library, and is
//! here only because programs may rely on it. The program has its own, in `src/hints.rs`.

#![allow(deprecated)]

use morris_db::Tablebase;

use crate::{Error, SolveOptions};

impl Error {
    pub(crate) fn other_rules(used: &Tablebase, wanted: &SolveOptions) -> Error {
        Error::OtherRules {
            folder: used.path().to_owned(),
            found: used.rules(),
            wanted: wanted.rules,
            command: used.solve_command(wanted.metric),
        }
    }

    /// What a user of the `morris` program can do next.
    #[deprecated = "it names another program's commands: word your own from the error's fields"]
    pub fn hint(&self) -> String {
        match self {
            Error::Tables(error) => error.hint(),
            Error::OtherRules { command, .. } => {
                format!("name another folder with --db, or go on with this one: `{command}`")
            }
            Error::Busy { .. } => "wait for it to end, or name another folder with --db".into(),
            Error::NoSuchTable { rules, .. } => {
                format!("each side has from 3 to {} stones, as in 4-3", rules.stones())
            }
            Error::DistanceTooLong { .. } => {
                "solve for win/draw/loss, without --distance: finished tables are kept".into()
            }
            Error::CyclicOpening { .. } => "`morris verify --full` checks its tables".into(),
            Error::DistanceWithLimit | Error::NoLimit => "choose --distance or --draw-after".into(),
            Error::ReachableWithoutTables => "leave out --keep".into(),
            Error::Resources { .. } => {
                "close other programs or use fewer --threads: finished tables are kept".into()
            }
            Error::NotAFolder { .. }
            | Error::PlayAndLimit { .. }
            | Error::Writing { .. }
            | Error::PackDiffers { .. } => "see `morris pack --help`".into(),
        }
    }
}
