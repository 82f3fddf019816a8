//! Which moves lead from one table into another.

use std::ops::RangeBounds;

use morris_board::{Material, Rules};

use super::steps::{BY_MOVER, BY_OPPONENT, Edit, Steps};

/// The rings, in the order in which every triple lists them.
pub const MIDDLE: usize = 0;
pub const OUTER: usize = 1;
pub const INNER: usize = 2;

/// What happens to a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug)]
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

/// One way to spread a motion over the rings.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    /// The ring of the stone that arrives or is taken, and its edit. A skip has none.
    pub focus: Option<(usize, Edit)>,
    /// The ring that the stone leaves, if that is another.
    pub origin: Option<(usize, Edit)>,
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

    /// The steps of the side that acts and of the side that could lose a stone, in a tile's view.
    pub(super) fn steps(self) -> (&'static Steps, &'static Steps) {
        match self.motion {
            Motion::Take | Motion::Skip => (&BY_MOVER, &BY_MOVER),
            _ if self.backward => (&BY_MOVER, &BY_OPPONENT),
            _ => (&BY_OPPONENT, &BY_MOVER),
        }
    }

    pub(super) fn kinds(self, rules: Rules) -> Vec<Kind> {
        const ALONG_LINES: [(Edit, Edit); 2] =
            [(Edit::LiftFromSpoke, Edit::DropOnSpoke), (Edit::LiftFromCorner, Edit::DropOnCorner)];
        let (within, between) = match self.motion {
            Motion::Skip => return vec![Kind { focus: None, origin: None }],
            Motion::Place => (Edit::Drop, &[][..]),
            Motion::Take => (Edit::Lift, &[][..]),
            Motion::Slide => (Edit::Slide, &ALONG_LINES[..=usize::from(rules.has_diagonals())]),
            Motion::Fly => (Edit::Jump, &[(Edit::Lift, Edit::Drop)][..]),
        };
        let mut kinds =
            Vec::from([0, 1, 2].map(|ring| Kind { focus: Some((ring, within)), origin: None }));
        for (from, to) in (0..3).flat_map(|from| (0..3).map(move |to| (from, to))) {
            if from != to && (from == MIDDLE || to == MIDDLE || self.motion == Motion::Fly) {
                let kind =
                    |&(lift, drop)| Kind { focus: Some((to, drop)), origin: Some((from, lift)) };
                kinds.extend(between.iter().map(kind));
            }
        }
        kinds
    }
}
