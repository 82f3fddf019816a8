/// Why a report or a chart could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A table's header could not be read.
    #[error(transparent)]
    Tables(#[from] morris_db::Error),
    /// Gasser's count was asked of tables that he did not build.
    #[error("Gasser's count exists only for the moving phase of the standard game")]
    NoGasserCount,
    /// A chart of stone counts was asked of the placing phase.
    #[error("this chart shows the moving phase, which the report leaves out")]
    NoMovingPhase,
    /// A chart of distances was asked of tables without them.
    #[error("the tables have no distances to chart")]
    NoDistances,
    /// The plotting library failed.
    #[error("cannot draw the chart: {0}")]
    Drawing(String),
    /// The reachable positions were asked of tables without them.
    #[error("the folder does not have the reachable positions of every table")]
    NoReachable,
    /// A kind of table was asked for that the report's phase, count or tables do not have.
    #[error("this report has no such table to show")]
    NoSuchGrid,
    /// More plies of openings were asked for than can be listed.
    #[error("openings are listed for 1 to {} plies", crate::openings::MOST_PLIES)]
    TooManyPlies,
    /// A breakdown was asked for with no term or with over two.
    #[error("a breakdown is by one term or by two")]
    Terms,
}

impl Error {
    /// Whether the request is at fault, and not the tables.
    pub fn is_bad_request(&self) -> bool {
        matches!(
            self,
            Error::NoGasserCount
                | Error::NoMovingPhase
                | Error::NoSuchGrid
                | Error::TooManyPlies
                | Error::Terms
        )
    }
}
