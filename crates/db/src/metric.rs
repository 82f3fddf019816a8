use morris_board::Rules;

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
    /// Every metric. A header has an index into this list.
    pub const ALL: [Metric; 4] =
        [Metric::Outcome, Metric::Distance, Metric::ToCapture, Metric::Reachable];

    /// The plies that a game's winner counts down: to the end, or under a limit to the next capture.
    pub const fn of_plies(rules: Rules) -> Metric {
        if rules.has_limit() { Metric::ToCapture } else { Metric::Distance }
    }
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
