//! A value in any metric, and the one form in which it is serialised.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use morris_board::{CountedPosition, Move, Outcome, Plies, ToCapture, Value};
use serde::{Serialize, Serializer};

use crate::{Error, Metric, Tablebase};

/// A value with whichever distance the tables have, as the fields that every answer gives it.
///
/// Ordered from worst to best: a side wins as fast, and loses as slowly, as it can.
///
/// ```
/// use morris_board::{Plies, Value};
/// use morris_db::Evaluation;
///
/// let json = serde_json::to_value(Evaluation::from(Value::after(Plies(17))))?;
/// assert!(json["outcome"] == "win" && json["plies"] == 17);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Who wins.
    #[serde(serialize_with = "as_word")]
    pub outcome: Outcome,
    /// The distance to the end, unless the game is drawn or only the outcome is known.
    #[serde(serialize_with = "as_number")]
    pub plies: Option<Plies>,
    /// Under a limit, the plies to the next capture, unless the game is drawn.
    #[serde(serialize_with = "as_plies")]
    pub to_capture: Option<ToCapture>,
}

impl From<Value> for Evaluation {
    fn from(value: Value) -> Evaluation {
        Evaluation { outcome: value.outcome(), plies: value.plies(), to_capture: None }
    }
}

impl Evaluation {
    /// The outcome and the distance to the end.
    pub fn value(self) -> Value {
        self.plies.map_or(self.outcome.into(), Value::after)
    }

    pub(super) fn of(value: Value, to_capture: Option<ToCapture>) -> Evaluation {
        Evaluation { to_capture, ..value.into() }
    }
}

impl Ord for Evaluation {
    fn cmp(&self, other: &Evaluation) -> Ordering {
        self.value().cmp(&other.value()).then(match self.outcome {
            Outcome::Win => other.to_capture.cmp(&self.to_capture),
            _ => self.to_capture.cmp(&other.to_capture),
        })
    }
}

impl PartialOrd for Evaluation {
    fn partial_cmp(&self, other: &Evaluation) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As a [`Value`], or `win, 12 to capture`. A ply that captures or places at once goes unsaid.
impl Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_capture {
            Some(ToCapture(plies @ 2..)) => f.pad(&format!("{}, {plies} to capture", self.outcome)),
            _ => self.value().fmt(f),
        }
    }
}

impl Tablebase {
    /// The value for the side to move, given the counter. A win or a loss that needs more plies
    /// than the limit leaves is a draw. Without a limit, this is [`Tablebase::value`].
    ///
    /// # Errors
    /// As [`Tablebase::outcome`].
    pub fn evaluate(&self, counted: &CountedPosition) -> Result<Evaluation, Error> {
        self.evaluate_in(counted, self.best_metric(&counted.position))
    }

    pub(crate) fn evaluate_in(
        &self,
        counted: &CountedPosition,
        metric: Metric,
    ) -> Result<Evaluation, Error> {
        let value = self.value_in(&counted.position, metric)?;
        let Some(left) = counted.plies_left(self.rules()).filter(|_| value != Value::DRAW) else {
            return Ok(value.into());
        };
        let needed = self.plies_to_capture(&counted.position)?;
        Ok(if needed.0 <= left { Evaluation::of(value, Some(needed)) } else { Value::DRAW.into() })
    }

    /// The value of a legal move for the side that makes it.
    pub(crate) fn evaluate_move(
        &self,
        counted: &CountedPosition,
        turn: Move,
        metric: Metric,
    ) -> Result<Evaluation, Error> {
        let (rules, next) = (self.rules(), counted.after(self.rules(), turn));
        if rules.draw_after().is_some() && turn.restarts_counter() {
            let value = self.value_in(&next.position, metric)?.before_move();
            return Ok(Evaluation::of(value, (value != Value::DRAW).then_some(ToCapture(1))));
        }
        let after = self.evaluate_in(&next, metric)?;
        Ok(Evaluation::of(
            after.value().before_move(),
            after.to_capture.map(|plies| ToCapture(plies.0 + 1)),
        ))
    }
}

/// An outcome, a side or a move, in lower case.
pub(crate) fn as_word<S: Serializer>(word: &impl Display, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&word.to_string().to_ascii_lowercase())
}

fn as_number<S: Serializer>(plies: &Option<Plies>, out: S) -> Result<S::Ok, S::Error> {
    plies.map(|plies| plies.0).serialize(out)
}

fn as_plies<S: Serializer>(plies: &Option<ToCapture>, out: S) -> Result<S::Ok, S::Error> {
    plies.map(|plies| plies.0).serialize(out)
}
