use std::ops::Range;

use super::dirty::Dirty;
use super::held::Exits;
use super::pool::{Table, runs};
use crate::moves::Route;
use crate::tile::Tile;

/// One table of a pair.
pub struct Member<'a, T> {
    pub values: Table<T>,
    pub exits: Exits<'a, T>,
    /// The moves that lead to the partner.
    pub route: Route,
    pub dirty: Dirty,
    /// Its [`runs`], which take as long to find as a small sweep takes.
    pub runs: Vec<(usize, Range<usize>)>,
    /// By parity, whether every tile of the half is dirty, whatever the set says.
    pub is_all_dirty: [bool; 2],
    /// The share of its tiles that the last sweep changed.
    pub changed: f64,
}

impl<'a, T: Tile> Member<'a, T> {
    pub fn new(values: Table<T>, exits: Exits<'a, T>, route: Route) -> Self {
        let (dirty, runs) = (Dirty::new(values.len()), runs(values.layout));
        Member { values, exits, route, dirty, runs, is_all_dirty: [true; 2], changed: 1.0 }
    }
}
