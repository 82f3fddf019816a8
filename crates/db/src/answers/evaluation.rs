//! The one form in which a value is serialised.

use std::fmt::Display;

use morris_board::{Outcome, Plies, Value};
use serde::{Serialize, Serializer};

/// A value, as the fields that every answer gives it.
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
}

impl From<Value> for Evaluation {
    fn from(value: Value) -> Evaluation {
        Evaluation { outcome: value.outcome(), plies: value.plies() }
    }
}

/// An outcome, a side or a move, in lower case.
pub(super) fn as_word<S: Serializer>(word: &impl Display, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&word.to_string().to_ascii_lowercase())
}

fn as_number<S: Serializer>(plies: &Option<Plies>, out: S) -> Result<S::Ok, S::Error> {
    plies.map(|plies| plies.0).serialize(out)
}
