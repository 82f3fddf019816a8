//! Which moves lead from one table into another.

use std::ops::RangeBounds;

use morris_board::{Material, Rules};

/// The rings, in the order in which every triple lists them.
pub const MIDDLE: usize = 0;
pub const OUTER: usize = 1;
pub const INNER: usize = 2;

/// What happens to a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Motion {
    Place,
    Slide,
    Fly,
    /// A stone of the side to move is taken.
    Take,
    /// A capture is skipped.
    Skip,
}

impl Motion {
    /// How the side to move moves a stone that is on the board.
    pub const fn on_board(material: Material, rules: Rules) -> Motion {
        if material.flies(rules) { Motion::Fly } else { Motion::Slide }
    }
}

/// A condition on the number of mills through the stone that arrives or is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mills(u8);

impl Mills {
    pub const NEVER: Mills = Mills(0);
    pub const ANY: Mills = Mills(0xFF);

    pub fn within(counts: impl RangeBounds<u8>) -> Mills {
        Mills((0..8).filter(|count| counts.contains(count)).map(|count| 1 << count).sum())
    }

    #[inline(always)]
    pub(super) const fn allows(self, count: u8) -> bool {
        self.0 >> (count & 7) & 1 == 1
    }
}

/// A set of moves that all lead into one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    pub motion: Motion,
    /// The moves that belong to the route.
    pub mills: Mills,
    /// Further moves that belong to it only where the side that could lose a stone is *shielded*:
    /// it has every stone in a mill.
    pub mills_if_shielded: Mills,
    /// Whether the moves are the opponent's, taken back.
    pub backward: bool,
}

impl Route {
    pub const fn new(motion: Motion, mills: Mills) -> Route {
        Route { motion, mills, mills_if_shielded: Mills::NEVER, backward: false }
    }

    pub const fn or_if_shielded(self, mills_if_shielded: Mills) -> Route {
        Route { mills_if_shielded, ..self }
    }

    pub(super) const fn changes_sides(self) -> bool {
        !matches!(self.motion, Motion::Take | Motion::Skip)
    }

    /// Whether the stone that moves or is taken is the opponent's, in a tile's view.
    pub(super) const fn is_by_opponent(self) -> bool {
        self.changes_sides() && !self.backward
    }
}
