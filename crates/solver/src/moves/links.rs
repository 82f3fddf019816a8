//! Where a route's moves lead from the sheet in hand.

use morris_board::Rules;
use morris_board::tiling::{Cells, Family, Layout, Sheet};

use super::crossings::{CROSSINGS, ENTRIES};
use super::kinds::{self, Kind};
use super::link::{Link, Step};
use super::route::{INNER, MIDDLE, Mills, OUTER, Route};
use super::shield;
use super::steps::{Edit, RANKS, Role, Steps};
use super::view::Views;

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

    /// Whether the ring has no say in the cells in which the move exists.
    #[inline(always)]
    pub fn is_aside(&self) -> bool {
        matches!(self.steps.part.role, Role::Aside)
    }

    pub const fn family(&self) -> Family {
        self.family
    }
}

/// A kind of move, and where it leads from the sheets that differ in their middle shape only.
#[derive(Clone, Copy)]
pub struct Target {
    pub start: Link,
    /// By ring.
    pub axes: [Axis; 3],
    /// As [`Kind::order`].
    pub(super) order: [usize; 3],
}

impl Target {
    fn new(kind: &'static Kind, families: [Family; 3], into: &Layout) -> Option<Target> {
        let after = |ring: usize| kind.rings[ring].family_after(families[ring]);
        let (middle, outer, inner) = (after(MIDDLE)?, after(OUTER)?, after(INNER)?);
        let (transposed, height, width) = (outer > inner, outer.size(), inner.size());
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

/// The moves of one route into one table. Call [`Links::enter`] for each sheet.
pub struct Links {
    route: Route,
    rules: Rules,
    kinds: &'static [Kind],
    into: &'static Layout,
    pub views: Views,
    /// The cells of each [`Link::crossing`].
    pub crossings: &'static [Cells; ENTRIES],
    /// The families of the outer and inner rings of the sheet in hand, which fix the middle's.
    entered: Option<[Family; 2]>,
    /// The families of its view.
    seen: [Family; 3],
    targets: Vec<Target>,
    targets_if_shielded: Vec<Target>,
}

impl Links {
    pub fn new(route: Route, rules: Rules, into: &'static Layout) -> Links {
        Links {
            route,
            rules,
            kinds: kinds::of(route, rules),
            into,
            views: Views::new(route),
            crossings: &CROSSINGS,
            entered: None,
            seen: [into.sheets()[0].outer; 3],
            targets: Vec::new(),
            targets_if_shielded: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn enter(&mut self, sheet: &Sheet) {
        if self.entered != Some([sheet.outer, sheet.inner]) {
            self.aim(sheet);
        }
    }

    fn aim(&mut self, sheet: &Sheet) {
        (self.entered, self.seen) = (Some([sheet.outer, sheet.inner]), self.views.families(sheet));
        for (targets, if_shielded) in
            [(&mut self.targets, false), (&mut self.targets_if_shielded, true)]
        {
            let kinds = self.kinds.iter().filter(|kind| kind.if_shielded == if_shielded);
            targets.clear();
            targets.extend(kinds.filter_map(|kind| Target::new(kind, self.seen, self.into)));
        }
    }

    /// The moves of the sheet, but for those that need a shielded cell.
    #[inline(always)]
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    #[inline(always)]
    pub(super) fn targets_if_shielded(&self) -> &[Target] {
        &self.targets_if_shielded
    }

    /// Whether a tile with this shape on one ring can have any links that need a shielded cell.
    #[inline(always)]
    pub fn may_be_shielded(&self, ring: usize, rank: usize) -> bool {
        self.route.mills_if_shielded != Mills::NEVER
            && shield::may_be_shielded(self.seen[ring].shape(rank), self.rules)
    }

    /// The shielded cells of the tile whose view has these ranks.
    #[inline(always)]
    pub(super) fn shielded(&self, ranks: [usize; 3]) -> Cells {
        shield::shielded(std::array::from_fn(|ring| self.seen[ring].shape(ranks[ring])), self.rules)
    }
}
