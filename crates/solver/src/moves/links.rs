//! Where a route's moves lead from each sheet.

use std::sync::OnceLock;

use morris_board::Rules;
use morris_board::tiling::{Cells, Family, Layout, Sheet};

use super::crossings::{ALL_LINES, CROSSINGS, ENTRIES, SHIFTS};
use super::kinds::{self, Kind};
use super::link::{Link, Step};
use super::route::{INNER, MIDDLE, OUTER, Route};
use super::shield;
use super::steps::{Edit, RANKS, Role, Steps};
use super::view::Views;
use crate::tile::{Chunk, Tile};

/// The steps of one ring's family, and how far apart the tiles are that they lead to.
#[derive(Clone, Copy)]
pub struct Axis {
    steps: &'static Steps,
    family: Family,
    pub stride: u32,
}

impl Axis {
    /// The steps of the shape with this rank.
    #[inline(always)]
    pub fn of(&self, rank: usize) -> &'static [Step] {
        &self.steps.steps[self.steps.span(self.family.shape(rank).index(), 1)]
    }

    /// The steps of all the shapes, each with the rank of its shape.
    #[inline(always)]
    pub fn all(&self) -> impl ExactSizeIterator<Item = (usize, Step)> + Clone + use<> {
        let span = self.steps.span(self.family.shape(0).index(), self.family.size());
        let ranks = self.steps.ranks[span.clone()].iter().map(|&rank| usize::from(rank));
        ranks.zip(self.steps.steps[span].iter().copied())
    }

    /// All the steps, and by rank where a shape's start. The next entry is where they end.
    #[inline(always)]
    pub(super) fn by_rank(&self) -> (&'static [Step], &'static [u16]) {
        (&self.steps.steps, &self.steps.starts[self.family.shape(0).index()..][..=RANKS])
    }

    /// For a ring that [stays](Axis::stays), the one step of each rank.
    #[inline(always)]
    pub fn stays_by_rank(&self) -> &'static [Step] {
        &self.steps.steps[self.family.shape(0).index()..]
    }

    /// Whether the ring is left as it is: each shape has one step, to itself.
    #[inline(always)]
    pub fn stays(&self) -> bool {
        self.steps.part.edit == Edit::Stay
    }

    /// For a ring that stays, the least and the most that a shape adds to a [`Link::crossing`].
    #[inline(always)]
    pub fn crossings(&self) -> [usize; 2] {
        let all = usize::from(ALL_LINES) << SHIFTS[self.steps.ring];
        [if matches!(self.steps.part.role, Role::Aside) { all } else { 0 }, all]
    }

    /// For a ring that stays, the cells in which a move with this crossing exists, rank by rank.
    #[inline(always)]
    pub fn masks<T: Tile>(&self, crossing: usize) -> Option<&'static [Chunk]> {
        self.steps.masks.of::<T>(&self.steps.steps, self.family, crossing)
    }
}

/// A kind of move, and where it leads from the sheets that differ in their middle shape only.
#[derive(Clone, Copy)]
pub struct Target {
    /// The link to the first tile there, to which the steps are added.
    pub start: Link,
    /// By ring.
    pub axes: [Axis; 3],
    /// As [`Kind::order`].
    pub(super) order: [usize; 3],
}

impl Target {
    fn new(kind: &'static Kind, families: [Family; 3], into: &Layout) -> Option<Target> {
        let after = |ring: usize| kind.rings[ring].family_after(families[ring]);
        let middle = after(MIDDLE)?;
        let outer = after(OUTER)?;
        let inner = after(INNER)?;
        let transposed = outer > inner;
        let height = outer.size();
        let width = inner.size();
        let strides =
            if transposed { [height * width, 1, height] } else { [height * width, width, 1] };
        Some(Target {
            start: Link::start(
                into.sheet(middle.shape(0), outer.min(inner)).first_tile,
                transposed,
            ),
            axes: std::array::from_fn(|ring| Axis {
                steps: &kind.rings[ring],
                family: families[ring],
                stride: strides[ring] as u32,
            }),
            order: kind.order,
        })
    }
}

/// The moves of one route, from one table into another.
pub struct Links {
    rules: Rules,
    kinds: &'static [Kind],
    into: &'static Layout,
    pub views: Views,
    /// The cells of each [`Link::crossing`].
    pub crossings: &'static [Cells; ENTRIES],
    /// By the families of the outer and inner rings, which fix the middle's.
    stacks: Vec<OnceLock<Box<StackMoves>>>,
}

impl Links {
    pub fn new(route: Route, rules: Rules, into: &'static Layout) -> Links {
        let stacks = (0..Family::COUNT * Family::COUNT).map(|_| OnceLock::new()).collect();
        let kinds = kinds::of(route, rules);
        let views = Views::new(route);
        Links { rules, kinds, into, views, crossings: &CROSSINGS, stacks }
    }

    /// The moves of a sheet, and of the others of its stack.
    pub fn of(&self, sheet: &Sheet) -> &StackMoves {
        self.stacks[sheet.outer.index() * Family::COUNT + sheet.inner.index()].get_or_init(|| {
            let seen = self.views.families(sheet);
            let targets = |if_shielded| {
                let kinds = self.kinds.iter().filter(|kind| kind.if_shielded == if_shielded);
                kinds.filter_map(|kind| Target::new(kind, seen, self.into)).collect()
            };
            Box::new(StackMoves {
                rules: self.rules,
                seen,
                targets: targets(false),
                targets_if_shielded: targets(true),
            })
        })
    }
}

/// A route's moves from one *stack*: the sheets that differ in their middle shape only.
pub struct StackMoves {
    rules: Rules,
    /// The families of their view.
    seen: [Family; 3],
    /// The moves, but for those that need a shielded cell.
    pub targets: Vec<Target>,
    pub(super) targets_if_shielded: Vec<Target>,
}

impl StackMoves {
    /// Whether a tile with this shape on one ring can have any links that need a shielded cell.
    #[inline(always)]
    pub fn may_be_shielded(&self, ring: usize, rank: usize) -> bool {
        !self.targets_if_shielded.is_empty()
            && shield::may_be_shielded(self.seen[ring].shape(rank), self.rules)
    }

    /// The shielded cells of the tile whose view has these ranks.
    pub(super) fn shielded(&self, ranks: [usize; 3]) -> Cells {
        shield::shielded(std::array::from_fn(|ring| self.seen[ring].shape(ranks[ring])), self.rules)
    }
}
