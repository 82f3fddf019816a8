//! The moves that a whole row or column of tiles has in common.

use morris_board::Rules;
use morris_board::tiling::{Family, Layout, Shape};

use super::crossings::{self, ALL_LINES, COMPLEMENT, EVERYWHERE, SHIFTS};
use super::route::{INNER, Kind, MIDDLE, Mills, Motion, OUTER, Route};
use super::steps::{Edit, Steps};

/// The tiles that share an edge. The ring that differs among them is the *bystander*.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Line {
    /// For moves that leave the inner ring alone.
    Row,
    /// For the others that leave the outer ring alone.
    Column,
    /// For flights between the outer and inner rings, which have no bystander.
    Tile,
}

impl Line {
    #[inline(always)]
    pub(super) const fn bystander(self) -> Option<usize> {
        match self {
            Line::Row => Some(INNER),
            Line::Column => Some(OUTER),
            Line::Tile => None,
        }
    }
}

/// One move, for every tile of a line.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The tile that the line's first tile leads to.
    pub tile: u32,
    /// The step from there to the tile that the next one leads to.
    pub stride: u16,
    pub shuffle: u16,
    /// An index into the crossings.
    pub(super) cells: u16,
    /// The kind of line on which the bystander's stones complete that index, or [`NO_KIND`].
    pub(super) kind: u8,
    pub transposed: bool,
}

pub(super) const NO_KIND: u8 = 2;

/// A kind of move, and where in the target table it leads from the sheets of one stack.
#[derive(Clone, Copy)]
struct Target {
    kind: Kind,
    first_tile: u32,
    /// The tiles between ranks, for each ring.
    strides: [u32; 3],
    transposed: bool,
}

/// Lists the edges of one route. [`Edges::aim`] chooses the families of the three rings.
pub(super) struct Edges {
    steps: &'static Steps,
    into: &'static Layout,
    kinds: Vec<Kind>,
    slides: bool,
    diagonals: bool,
    families: Option<[Family; 3]>,
    /// By [`Line`].
    targets: [Vec<Target>; 3],
}

impl Edges {
    pub fn new(route: Route, rules: Rules, into: &'static Layout) -> Edges {
        Edges {
            steps: route.steps().0,
            into,
            kinds: route.kinds(rules),
            slides: route.motion == Motion::Slide,
            diagonals: rules.has_diagonals(),
            families: None,
            targets: Default::default(),
        }
    }

    pub fn aim(&mut self, families: [Family; 3]) {
        if self.families.replace(families) == Some(families) {
            return;
        }
        self.targets.iter_mut().for_each(Vec::clear);
        for &kind in &self.kinds {
            let edit = |ring| [kind.focus, kind.origin].into_iter().flatten().find(|e| e.0 == ring);
            let after = |ring: usize| match edit(ring) {
                Some((_, edit)) => self.steps.family_after(families[ring], edit),
                None => Some(families[ring]),
            };
            let [Some(middle), Some(outer), Some(inner)] = [MIDDLE, OUTER, INNER].map(after) else {
                continue;
            };
            let size = |family: Family| family.size() as u32;
            let transposed = outer > inner;
            let [rows, columns] = if transposed { [1, size(outer)] } else { [size(inner), 1] };
            let line = match (edit(OUTER), edit(INNER)) {
                (_, None) => Line::Row,
                (None, _) => Line::Column,
                _ => Line::Tile,
            };
            self.targets[line as usize].push(Target {
                kind,
                first_tile: self.into.sheet(middle.shape(0), outer.min(inner)).first_tile,
                strides: [size(outer) * size(inner), rows, columns],
                transposed,
            });
        }
    }

    #[inline(always)]
    pub fn has(&self, line: Line) -> bool {
        !self.targets[line as usize].is_empty()
    }

    /// Appends the edges that the tiles of a line share, given the ranks of the three shapes. With
    /// `for_line` a [`Line::Tile`], they are completed for one tile.
    #[inline(always)]
    pub fn list(
        &self,
        shared_by: Line,
        for_line: Line,
        mut ranks: [usize; 3],
        wanted: Mills,
        edges: &mut Vec<Edge>,
    ) {
        let Some(families) = self.families else { return };
        let shapes: [Shape; 3] = std::array::from_fn(|ring| families[ring].shape(ranks[ring]));
        let mut lines =
            shapes.map(|shape| [0, 1].map(|kind| self.steps.lines[kind][shape.index()]));
        if let Some(bystander) = for_line.bystander() {
            (ranks[bystander], lines[bystander]) = (0, [ALL_LINES; 2]);
        }
        for target in &self.targets[shared_by as usize] {
            let offset = |ring: usize| ranks[ring] as u32 * target.strides[ring];
            let unmoved = Edge {
                tile: target.first_tile + offset(MIDDLE) + offset(OUTER) + offset(INNER),
                stride: for_line.bystander().map_or(0, |ring| target.strides[ring] as u16),
                shuffle: 0,
                cells: EVERYWHERE,
                kind: NO_KIND,
                transposed: target.transposed,
            };
            let Some((focus, edit)) = target.kind.focus else {
                edges.extend(wanted.allows(0).then_some(unmoved));
                continue;
            };
            let landing = Landing {
                edges: self,
                ring: focus,
                shape: shapes[focus],
                edit,
                stride: target.strides[focus],
                wanted,
            };
            let base = Edge { tile: unmoved.tile - offset(focus), ..unmoved };
            let Some((origin, lift)) = target.kind.origin else {
                landing.list(base, lines, for_line, edges);
                continue;
            };
            for step in self.steps.of(shapes[origin], lift) {
                let lifted = Edge {
                    tile: base.tile - offset(origin)
                        + u32::from(step.rank) * target.strides[origin],
                    shuffle: twisted(origin, step.twist),
                    ..base
                };
                if self.slides {
                    let others = EVERYWHERE ^ set(origin, ALL_LINES) ^ set(focus, ALL_LINES);
                    landing.list_slides(
                        Edge { cells: others + set(origin, step.line), ..lifted },
                        edges,
                    );
                } else {
                    let mut lines = lines;
                    lines[origin] = step.lines;
                    landing.list(lifted, lines, for_line, edges);
                }
            }
        }
    }
}

/// A ring's twist, as its part of a shuffle.
#[inline(always)]
pub(super) fn twisted(ring: usize, twist: u8) -> u16 {
    u16::from(twist) << (6 - 3 * ring)
}

/// A ring's set of lines, as its part of an index into the crossings.
#[inline(always)]
fn set(ring: usize, lines: u8) -> u16 {
    u16::from(lines) << SHIFTS[ring]
}

/// The last step of a kind of move: on the ring where the stone arrives or is taken.
struct Landing<'a> {
    edges: &'a Edges,
    ring: usize,
    shape: Shape,
    edit: Edit,
    stride: u32,
    wanted: Mills,
}

impl Landing<'_> {
    /// Completes a slide between rings. It exists where its two places line up, and as it leaves
    /// the line that it slides along, it closes no mill across the rings.
    #[inline(always)]
    fn list_slides(&self, base: Edge, edges: &mut Vec<Edge>) {
        for step in self.edges.steps.of(self.shape, self.edit) {
            if self.wanted.allows(step.mills) {
                edges.push(Edge {
                    tile: base.tile + u32::from(step.rank) * self.stride,
                    shuffle: base.shuffle + twisted(self.ring, step.twist),
                    cells: base.cells
                        + crossings::index(step.kind.into(), [0; 3])
                        + set(self.ring, step.line),
                    ..base
                });
            }
        }
    }

    /// Completes any other move, in the cells where it has a wanted number of mills. `lines` are
    /// the acting side's stones on each ring, with a bystander's taken to be everywhere.
    #[inline(always)]
    fn list(&self, base: Edge, mut lines: [[u8; 2]; 3], line: Line, edges: &mut Vec<Edge>) {
        lines[self.ring] = [ALL_LINES; 2];
        let open =
            set(self.ring, ALL_LINES) + line.bystander().map_or(0, |ring| set(ring, ALL_LINES));
        let crossing =
            [0, 1].map(|kind| crossings::index(kind, lines.map(|ring| ring[kind])) - open);
        let may_cross = [0, 1].map(|kind| {
            (kind == 0 || self.edges.diagonals) && lines.iter().all(|ring| ring[kind] != 0)
        });
        for step in self.edges.steps.of(self.shape, self.edit) {
            let kind = usize::from(step.kind & 1);
            let without = self.wanted.allows(step.mills);
            let with = self.wanted.allows(step.mills + u8::from(may_cross[kind]));
            let cells =
                crossing[kind] + set(self.ring, step.line) + u16::from(without) * COMPLEMENT;
            if with | without {
                edges.push(Edge {
                    tile: base.tile + u32::from(step.rank) * self.stride,
                    shuffle: base.shuffle + twisted(self.ring, step.twist),
                    cells: if with & without { EVERYWHERE } else { cells },
                    kind: if with & without { NO_KIND } else { step.kind },
                    ..base
                });
            }
        }
    }
}
