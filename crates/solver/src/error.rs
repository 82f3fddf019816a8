use std::io;
use std::path::PathBuf;

use morris_board::{Material, Rules};

use crate::files::codes::LONGEST;

/// What a job can lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Resource {
    Memory,
    Disk,
}

impl std::fmt::Display for Resource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Resource::Memory { "memory" } else { "disk" })
    }
}

/// Why a solve, a proof or a check could not go on.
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
    OtherRules { folder: PathBuf, found: Rules, wanted: Rules },
    /// Another process is solving into the folder.
    #[error("another solve is writing to {}", folder.display())]
    #[non_exhaustive]
    Busy { folder: PathBuf },
    /// The folder's file system has no locks, so nothing would keep a second solve out.
    #[error("the file system of {} gives no locks, which keep two solves apart: {cause}", folder.display())]
    #[non_exhaustive]
    NoLocks { folder: PathBuf, cause: io::Error },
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
    /// A job needs more than is free.
    #[error("not enough {what}: this needs {} MB, and {} MB are free", needed / 1_000_000, free / 1_000_000)]
    #[non_exhaustive]
    NoRoom { what: Resource, needed: u64, free: u64 },
    /// Distances to the end were asked for under a limit.
    #[error(
        "a game with a limit has no distances to the end: the shortest win may run out of plies, so its tables hold the plies to the next capture"
    )]
    DistanceWithLimit,
    /// Plies to the next capture were asked for without a limit.
    #[error("only a game with a limit has plies to the next capture")]
    NoLimit,
    /// The reachable positions were asked for in a solve that drops its tables.
    #[error("the reachable positions are counted by their outcomes, so every table must be kept")]
    ReachableWithoutTables,
    /// A pack was given where only a folder will do.
    #[error("{} is a pack, and this needs a folder of tables", path.display())]
    #[non_exhaustive]
    NotAFolder { path: PathBuf },
    /// A pack for play was asked of a folder without a limit, or a plain one of a folder with one.
    #[error("{} is for {rules}: {}", folder.display(), match rules.draw_after() {
        Some(_) => "its values depend on the counter, so only a pack for play can hold them",
        None => "a pack for play holds the plies to the next capture, which only a game with a limit has",
    })]
    #[non_exhaustive]
    PlayAndLimit { folder: PathBuf, rules: Rules },
    /// A pack could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Writing { path: PathBuf, cause: io::Error },
    /// A new pack does not give the folder's values, and was discarded.
    #[error("the pack did not give the folder's values for table {table}, so it was not kept")]
    #[non_exhaustive]
    PackDiffers { table: Material },
}

impl Error {
    pub(crate) fn resources(what: &'static str) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Resources { what, cause }
    }

    /// Whether the request is at fault, and not the tables or the machine.
    pub fn is_bad_request(&self) -> bool {
        match self {
            Error::Tables(error) => error.is_bad_position(),
            Error::OtherRules { .. }
            | Error::NoSuchTable { .. }
            | Error::CyclicOpening { .. }
            | Error::DistanceWithLimit
            | Error::ReachableWithoutTables
            | Error::NotAFolder { .. }
            | Error::PlayAndLimit { .. }
            | Error::NoLimit => true,
            _ => false,
        }
    }
}
