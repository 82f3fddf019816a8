use std::io;
use std::path::{Path, PathBuf};

use morris_board::{Material, Point, Rules};

use crate::Metric;

/// Why the tables could not answer. [`Error::remedy`] says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// The folder does not exist, or holds no table.
    #[error("there are no tables in {}", folder.display())]
    #[non_exhaustive]
    NoTables { folder: PathBuf },
    /// A table has not been built, or was not kept.
    #[error("{} missing: there is no {}", what_is_missing(*table, *metric), path.display())]
    #[non_exhaustive]
    Missing { table: Material, path: PathBuf, metric: Metric, rules: Rules },
    /// A file is cut, altered, or under the wrong name.
    #[error("table {table} is damaged: {} {damage}", path.display())]
    #[non_exhaustive]
    Damaged {
        table: Material,
        path: PathBuf,
        damage: String,
        metric: Metric,
        rules: Rules,
        /// Whether the file stood for a table of which only the counts were kept.
        counts_only: bool,
    },
    /// A pack is cut or altered.
    #[error("the pack is damaged: {} {damage}", path.display())]
    #[non_exhaustive]
    DamagedPack { path: PathBuf, damage: String },
    /// A file is whole, but a later release wrote it.
    #[error("{} has {feature}, which is newer than this program", path.display())]
    #[non_exhaustive]
    TooNew { path: PathBuf, feature: String },
    /// A file belongs to another game than the rest of its folder.
    #[error("{} was built for {found}, but its folder is for {expected}", path.display())]
    #[non_exhaustive]
    OtherRules { path: PathBuf, found: Rules, expected: Rules },
    /// A game was played under other rules than the tables'.
    #[error("the game is {game}, but the tables are for {tables}")]
    #[non_exhaustive]
    OtherGame { game: Rules, tables: Rules },
    /// No table of the game has these numbers of stones.
    #[error(
        "{rules} has no position where the side to move has {} on the board and {} in hand, \
         against {} on the board and {} in hand",
        material.mover, material.mover_hand, material.opponent, material.opponent_hand
    )]
    #[non_exhaustive]
    OutsideTables { material: Material, rules: Rules },
    /// A position has a stone on the middle ring, and the game has two rings.
    #[error("{rules} has no point {point}")]
    #[non_exhaustive]
    OffBoard { point: Point, rules: Rules },
    /// A position says that a capture is pending where the rules allow none.
    #[error("the position has a capture pending that {rules} does not allow")]
    #[non_exhaustive]
    ImpossibleCapture { rules: Rules },
    /// The storage refused.
    #[error("cannot {action} {}: {cause}", path.display())]
    #[non_exhaustive]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    /// A [`Stop`](crate::Stop) was requested.
    #[error("the job was stopped")]
    Stopped,
}

fn what_is_missing(table: Material, metric: Metric) -> String {
    match metric {
        Metric::Outcome => format!("table {table} is"),
        Metric::Distance => format!("the distances of table {table} are"),
        Metric::ToCapture => format!("the plies to a capture of table {table} are"),
        Metric::Reachable => format!("the reachable positions of table {table} are"),
    }
}

impl Error {
    /// Wraps an I/O error with the action and the path that met it.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Io { action, path: path.to_owned(), cause }
    }

    /// Whether the position or the game that was asked about is at fault, and not the tables.
    pub fn is_bad_position(&self) -> bool {
        matches!(
            self,
            Error::OutsideTables { .. }
                | Error::OffBoard { .. }
                | Error::ImpossibleCapture { .. }
                | Error::OtherGame { .. }
        )
    }

    /// Whether the storage has not got the bytes yet, as [`ReadAt`](crate::storage::ReadAt) tells.
    pub fn is_awaited(&self) -> bool {
        matches!(self, Error::Io { cause, .. } if cause.kind() == io::ErrorKind::WouldBlock)
    }

    /// What can be done about it, in words that suit any program.
    pub fn remedy(&self) -> &'static str {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match self {
            Error::NoTables { .. } | Error::Missing { .. } => "solve the game into that folder",
            Error::Damaged { .. } => "solving into its folder again rebuilds it",
            Error::DamagedPack { .. } => "fetch the file again, or pack its folder again",
            Error::TooNew { .. } => "upgrade morris, or solve into another folder",
            Error::OtherRules { .. } => "move that file to a folder of its own",
            Error::OtherGame { .. } => "solve the game's rules into another folder",
            Error::OutsideTables { .. } => {
                "check the stones in hand and the side to move: these stone counts are outside \
                 the game's tables"
            }
            Error::ImpossibleCapture { .. } => "check the position's action and counts",
            Error::OffBoard { .. } => "leave the middle ring empty",
            Error::Stopped => "run it again: finished tables are kept",
            Error::Io { cause, .. } => match cause.kind() {
                StorageFull | QuotaExceeded | FileTooLarge => {
                    "free some space and try again: finished tables are kept"
                }
                _ => "check the path and its permissions",
            },
        }
    }
}
