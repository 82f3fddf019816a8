//! Points, moves and positions serialise as their text.

use serde::{Serialize, Serializer};

use crate::{Move, Point, Position};

macro_rules! serialize_as_text {
    ($($kind:ty),*) => {$(
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }
    )*};
}

serialize_as_text!(Point, Move, Position);
