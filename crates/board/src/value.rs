use std::cmp::Ordering;
use std::fmt;

/// The result of perfect play, for one side. Ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
pub struct Plies(pub u16);

impl fmt::Display for Plies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, if self.0 == 1 { "ply" } else { "plies" })
    }
}

/// An outcome and, where it is known, the distance to the end of the game.
///
/// Ordered from worst to best: a side wins as fast, and loses as slowly, as it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    outcome: Outcome,
    plies: Option<Plies>,
}

impl Value {
    /// A draw.
    pub const DRAW: Value = Value { outcome: Outcome::Draw, plies: None };
    /// The value of a side that has too few stones, or no move.
    pub const LOST: Value = Value::after(Plies(0));

    /// The value of a game that ends after `plies`: a win if they are odd, else a loss.
    pub const fn after(plies: Plies) -> Value {
        let outcome = if plies.0 % 2 == 1 { Outcome::Win } else { Outcome::Loss };
        Value { outcome, plies: Some(plies) }
    }

    /// Who wins.
    pub const fn outcome(self) -> Outcome {
        self.outcome
    }

    /// The distance to the end, unless the game is drawn or only the outcome is known.
    pub const fn plies(self) -> Option<Plies> {
        self.plies
    }

    /// The value, to the side that makes it, of a move into a position of this value.
    pub fn before_move(self) -> Value {
        let plies = self.plies.map(|plies| Plies(plies.0.saturating_add(1)));
        Value { outcome: self.outcome.reversed(), plies }
    }
}

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Value {
        Value { outcome, plies: None }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        self.outcome.cmp(&other.outcome).then(match self.outcome {
            Outcome::Win => other.plies.cmp(&self.plies),
            _ => self.plies.cmp(&other.plies),
        })
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `draw`, `win`, or `win in 17 plies`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plies {
            Some(plies) => f.pad(&format!("{} in {plies}", self.outcome)),
            None => self.outcome.fmt(f),
        }
    }
}
