use std::cmp::Ordering;
use std::fmt;

/// The result of perfect play, for one side. Ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub enum Outcome {
    /// The side loses.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The side wins.
    Win,
}

impl Outcome {
    /// The same result for the other side.
    pub const fn reversed(self) -> Outcome {
        match self {
            Outcome::Loss => Outcome::Win,
            Outcome::Draw => Outcome::Draw,
            Outcome::Win => Outcome::Loss,
        }
    }

    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub const fn sign(self) -> i8 {
        self as i8 - Outcome::Draw as i8
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::Loss => "loss",
            Outcome::Draw => "draw",
            Outcome::Win => "win",
        })
    }
}

/// A number of turns by either side, each with its captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Plies(pub u16);

impl fmt::Display for Plies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, if self.0 == 1 { "ply" } else { "plies" })
    }
}

/// An outcome with whichever distance is known: the plies to the end of the game or, under a limit,
/// to the next capture.
///
/// Values are ordered from worst to best: a side wins as fast, and loses as slowly, as it can. A
/// value serialises as the fields `outcome`, `plies` and `to_capture`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Value {
    outcome: Outcome,
    plies: Option<Plies>,
    to_capture: Option<Plies>,
}

impl Value {
    /// A draw.
    pub const DRAW: Value = Value { outcome: Outcome::Draw, plies: None, to_capture: None };
    /// The value of a side that has too few stones, or no move.
    pub const LOST: Value = Value::after(Plies(0));

    /// The value of a game that ends after `plies`: a win if they are odd, else a loss.
    pub const fn after(plies: Plies) -> Value {
        let outcome = if plies.0 % 2 == 1 { Outcome::Win } else { Outcome::Loss };
        Value { outcome, plies: Some(plies), to_capture: None }
    }

    /// An outcome under a limit, with its [plies to the next capture](Value::to_capture).
    pub fn capturing(outcome: Outcome, plies: Plies) -> Value {
        Value { outcome, plies: None, to_capture: (outcome != Outcome::Draw).then_some(plies) }
    }

    /// Who wins.
    pub const fn outcome(self) -> Outcome {
        self.outcome
    }

    /// The distance to the end, unless the game is drawn or the tables lack distances.
    pub const fn plies(self) -> Option<Plies> {
        self.plies
    }

    /// Under a limit, the fewest plies that must be left for a win or a loss to hold. The winner
    /// hurries to the next capture or placement, and the loser delays it.
    pub const fn to_capture(self) -> Option<Plies> {
        self.to_capture
    }

    /// Whichever of the two distances is known.
    pub fn distance(self) -> Option<Plies> {
        self.plies.or(self.to_capture)
    }

    /// The value, to the side that makes it, of a move into a position of this value. Under a
    /// limit, that holds for a move that neither places nor takes.
    pub fn before_move(self) -> Value {
        let one_more = |plies: Plies| Plies(plies.0.saturating_add(1));
        Value {
            outcome: self.outcome.reversed(),
            plies: self.plies.map(one_more),
            to_capture: self.to_capture.map(one_more),
        }
    }
}

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Value {
        Value { outcome, ..Value::DRAW }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        let by_distance = (self.plies, self.to_capture).cmp(&(other.plies, other.to_capture));
        let is_won = self.outcome == Outcome::Win;
        self.outcome.cmp(&other.outcome).then(if is_won {
            by_distance.reverse()
        } else {
            by_distance
        })
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `draw`, `win`, `win in 17 plies` or `win, 12 to capture`. A capture at once goes unsaid.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.plies, self.to_capture) {
            (Some(plies), _) => f.pad(&format!("{} in {plies}", self.outcome)),
            (_, Some(Plies(plies @ 2..))) => {
                f.pad(&format!("{}, {plies} to capture", self.outcome))
            }
            _ => self.outcome.fmt(f),
        }
    }
}
