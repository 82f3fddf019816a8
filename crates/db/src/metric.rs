/// What a table file says about each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Win, draw or loss, in a `.wdl` file.
    Outcome,
    /// The outcome and the plies to the end, in a `.dist` file.
    Distance,
    /// Under a limit, the plies to the next capture, in a `.dtc` file beside the outcomes.
    ToCapture,
    /// Whether legal play from the empty board leads to it, in a `.reach` file.
    Reachable,
}

impl Metric {
    /// The ending of its files' names.
    pub const fn extension(self) -> &'static str {
        match self {
            Metric::Outcome => "wdl",
            Metric::Distance => "dist",
            Metric::ToCapture => "dtc",
            Metric::Reachable => "reach",
        }
    }
}
