use morris_board::Material;

/// How far a long job has got. Reported as each table is started.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The table in hand.
    pub table: Material,
    /// The work done, in units that take about equal time.
    pub done: u64,
    /// All the work, in the same units.
    pub total: u64,
}
