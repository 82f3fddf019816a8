//! The fields that one item of an answer is spread over.

use morris_board::{Position, Value};
use serde::Serializer;
use serde::ser::SerializeMap;

pub fn fen_and_turn<S: Serializer>(position: &Position, out: S) -> Result<S::Ok, S::Error> {
    let mut fields = out.serialize_map(None)?;
    fields.serialize_entry("fen", position)?;
    fields.serialize_entry("turn", &position.turn())?;
    fields.end()
}

pub fn turn<S: Serializer>(position: &Position, out: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&position.turn(), out)
}

pub fn best<S: Serializer>(value: &Value, out: S) -> Result<S::Ok, S::Error> {
    let mut fields = out.serialize_map(None)?;
    fields.serialize_entry("best_outcome", &value.outcome())?;
    fields.serialize_entry("best_plies", &value.plies())?;
    fields.serialize_entry("best_to_capture", &value.to_capture())?;
    fields.end()
}
