use std::iter::Sum;
use std::ops::Add;

use morris_board::{Material, Outcome, PerfectHash, Plies, Position, Value};

use super::code::LOSS_OFFSET;
use crate::Metric;

/// Numbers of positions, by their outcome for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Positions won.
    pub wins: u64,
    /// Positions drawn.
    pub draws: u64,
    /// Positions lost.
    pub losses: u64,
}

impl Counts {
    /// All the positions.
    pub const fn total(self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

impl Add for Counts {
    type Output = Counts;

    fn add(self, other: Counts) -> Counts {
        Counts {
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
        }
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Counts>>(counts: I) -> Counts {
        counts.fold(Counts::default(), Add::add)
    }
}

/// What a table's header says about its contents, all tallied when it was solved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub(crate) material: Material,
    pub(crate) metric: Metric,
    /// The number of classes with each code.
    pub(crate) histogram: Vec<u64>,
    pub(crate) raw: Counts,
    pub(crate) filtered: Option<Counts>,
    pub(crate) longest_win: Option<u64>,
    pub(crate) checksum: u64,
}

impl Summary {
    /// The summary of a table with so many classes of each code, and no other counts yet.
    /// `longest_win` is the index of a class.
    pub fn new(
        material: Material,
        metric: Metric,
        histogram: Vec<u64>,
        longest_win: Option<u64>,
        checksum: u64,
    ) -> Summary {
        Summary {
            material,
            metric,
            histogram,
            raw: Counts::default(),
            filtered: None,
            longest_win,
            checksum,
        }
    }

    /// The same with its [raw](Summary::raw) and its [filtered](Summary::filtered) counts.
    pub fn with_counts(self, raw: Counts, filtered: Option<Counts>) -> Summary {
        Summary { raw, filtered, ..self }
    }

    /// The table.
    pub const fn material(&self) -> Material {
        self.material
    }

    /// Whether the summary knows distances.
    pub const fn metric(&self) -> Metric {
        self.metric
    }

    /// Each value that occurs, with its number of symmetry classes. Under a limit, those are the
    /// values on a fresh counter.
    pub fn histogram(&self) -> impl Iterator<Item = (Value, u64)> {
        let (metric, classes) = match (self.metric, self.filtered.unwrap_or_default()) {
            (Metric::Reachable, reached) => {
                (Metric::Outcome, vec![reached.draws, reached.wins, reached.losses])
            }
            (metric, _) => (metric, self.histogram.clone()),
        };
        let value = move |code: usize| match (metric, code) {
            (Metric::ToCapture, 0) => Some(Value::DRAW),
            (Metric::ToCapture, LOSS_OFFSET) => None,
            (Metric::ToCapture, _) => {
                let outcome = if code < LOSS_OFFSET { Outcome::Win } else { Outcome::Loss };
                Some(Value::capturing(outcome, Plies((code % LOSS_OFFSET) as u16)))
            }
            _ => metric.value(code as u8),
        };
        let occurring = classes.into_iter().enumerate().filter(|&(_, classes)| classes > 0);
        occurring.filter_map(move |(code, classes)| Some((value(code)?, classes)))
    }

    /// A summary of outcomes, as that of a table in which every move restarts the counter.
    pub(crate) fn with_one_ply_to_capture(self) -> Summary {
        let Counts { wins, draws, losses } = self.classes();
        let mut histogram = vec![0; Metric::ToCapture.codes()];
        histogram[0] = draws;
        histogram[1] = wins;
        histogram[LOSS_OFFSET + 1] = losses;
        Summary { metric: Metric::ToCapture, histogram, ..self }
    }

    /// The counts with symmetric positions counted once. In [`Metric::Reachable`], this and
    /// the other counts are of the reachable positions.
    pub fn classes(&self) -> Counts {
        let mut counts = Counts::default();
        for (value, classes) in self.histogram() {
            match value.outcome() {
                Outcome::Win => counts.wins += classes,
                Outcome::Draw => counts.draws += classes,
                Outcome::Loss => counts.losses += classes,
            }
        }
        counts
    }

    /// The counts with every position counted.
    pub const fn raw(&self) -> Counts {
        self.raw
    }

    /// The classes that pass a filter: Gasser's, or in [`Metric::Reachable`] being reachable.
    pub const fn filtered(&self) -> Option<Counts> {
        self.filtered
    }

    /// The classes that pass Gasser's filter. Only the standard game's moving tables have them.
    pub const fn gasser(&self) -> Option<Counts> {
        if matches!(self.metric, Metric::Reachable) { None } else { self.filtered }
    }

    /// The number of classes in the table.
    pub(crate) fn size(&self) -> u64 {
        self.histogram.iter().sum()
    }

    /// The distance of the longest win or loss, if there is one and distances are known. Under a
    /// limit, it is the distance to the next capture.
    pub fn longest(&self, outcome: Outcome) -> Option<Plies> {
        let values = self.histogram().map(|(value, _)| value);
        values.filter(|value| value.outcome() == outcome).filter_map(Value::distance).max()
    }

    /// A position with the longest win, if there is one and distances are known.
    pub fn longest_win(&self) -> Option<Position> {
        PerfectHash::new(self.material)?.position(self.longest_win?)
    }

    /// A checksum of the values alone, which no compressor changes.
    pub const fn checksum(&self) -> u64 {
        self.checksum
    }
}
