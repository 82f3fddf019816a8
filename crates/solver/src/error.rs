use std::io;
use std::path::PathBuf;

use morris_board::{Material, Rules};
use morris_db::store::code::LONGEST;

/// Why a solve, a proof or a check could not go on. [`Error::hint`] says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// A table could not be read or written.
    #[error(transparent)]
    Tables(#[from] morris_db::Error),
    /// The folder holds tables of another game.
    #[error("{} holds tables for {found}, not for {wanted}", folder.display())]
    #[non_exhaustive]
    OtherRules { folder: PathBuf, found: Rules, wanted: Rules, command: String },
    /// Another process is solving into the folder.
    #[error("another solve is writing to {}", folder.display())]
    #[non_exhaustive]
    Busy { folder: PathBuf },
    /// The table that was asked for is not one of the game's.
    #[error("{rules} has no table {table}")]
    #[non_exhaustive]
    NoSuchTable { table: Material, rules: Rules },
    /// A distance does not fit its byte.
    #[error("table {table} has a distance over {LONGEST}, the longest that a table can hold")]
    #[non_exhaustive]
    DistanceTooLong { table: Material },
    /// A search of the opening would not end.
    #[error(
        "the opening of {rules} cannot be searched: stones move while others are in hand, so its positions repeat"
    )]
    #[non_exhaustive]
    CyclicOpening { rules: Rules },
    /// The system refused memory or threads.
    #[error("cannot get {what}: {cause}")]
    #[non_exhaustive]
    Resources { what: &'static str, cause: io::Error },
}

impl Error {
    pub(crate) fn resources(what: &'static str) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Resources { what, cause }
    }

    /// Whether the request is at fault, and not the tables or the machine.
    pub fn is_bad_request(&self) -> bool {
        match self {
            Error::Tables(error) => error.is_bad_position(),
            Error::OtherRules { .. } | Error::NoSuchTable { .. } | Error::CyclicOpening { .. } => {
                true
            }
            _ => false,
        }
    }

    /// What the user can do next.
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
            Error::Resources { .. } => {
                "close other programs or use fewer --threads: finished tables are kept".into()
            }
        }
    }
}
