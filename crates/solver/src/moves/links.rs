//! The moves of the tiles of one sheet, line by line or tile by tile.

use std::ops::Range;
use std::sync::LazyLock;

use morris_board::Rules;
use morris_board::tiling::{Cells, Family, Layout, Shape, Sheet, Twist};

use super::crossings::{self, CORNERS, CROSSINGS, ENTRIES, SHIFTS};
use super::edges::{Edge, Edges, Line, NO_KIND, twisted};
use super::route::{INNER, MIDDLE, Mills, OUTER, Route};
use super::steps::Steps;

/// One move, in all the cells of a tile's view.
#[derive(Clone, Copy)]
pub struct Link {
    /// The cells in which the move exists.
    pub cells: Cells,
    /// The index of the tile that it leads to.
    pub tile: u32,
    pub shuffle: u16,
    /// Whether that tile is stored with its outer and inner rings exchanged.
    pub transposed: bool,
}

/// A tile with its colours as they are in the table that its moves lead to.
#[derive(Clone, Copy)]
pub struct View {
    pub row: usize,
    pub column: usize,
    /// Takes values from the view's cells to the tile's own.
    pub shuffle: u16,
}

/// For each shape, the rank of its view's shape, and the twist that gives its view's ring.
type Views = [(u8, u8); Shape::COUNT];

fn views(changes_sides: bool) -> Views {
    let mut views = [(0, 0); Shape::COUNT];
    for (view, shape) in views.iter_mut().zip(Shape::all()) {
        let (seen, twist) =
            if changes_sides { shape.ring().swapped().shape() } else { (shape, Twist::IDENTITY) };
        *view = (seen.rank() as u8, twist.index() as u8);
    }
    views
}

static VIEWS: LazyLock<[Views; 2]> = LazyLock::new(|| [false, true].map(views));

/// The moves of one route. Call [`Links::enter`] for each sheet.
pub struct Links {
    route: Route,
    diagonals: bool,
    actor: &'static Steps,
    victim: &'static Steps,
    crossings: &'static [Cells; ENTRIES],
    views: &'static Views,
    edges: Edges,
    /// The first tile of the sheet in hand.
    entered: Option<u32>,
    /// For each ring, the first shape of its family: in the sheet, and in its view.
    own: [usize; 3],
    seen: [usize; 3],
    middle_rank: usize,
    middle_twist: u16,
    /// The edges of the rows and columns that have been asked for, and where each one's are.
    listed: Vec<Edge>,
    spans: [Vec<Option<Range<u32>>>; 2],
    /// Edges that serve one tile.
    rare: Vec<Edge>,
}

impl Links {
    pub fn new(route: Route, rules: Rules, into: &'static Layout) -> Links {
        let (actor, victim) = route.steps();
        Links {
            route,
            diagonals: rules.has_diagonals(),
            actor,
            victim,
            crossings: &CROSSINGS,
            views: &VIEWS[usize::from(route.changes_sides())],
            edges: Edges::new(route, rules, into),
            entered: None,
            own: [0; 3],
            seen: [0; 3],
            middle_rank: 0,
            middle_twist: 0,
            listed: Vec::new(),
            spans: Default::default(),
            rare: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn enter(&mut self, sheet: &Sheet) {
        if self.entered.replace(sheet.first_tile) != Some(sheet.first_tile) {
            self.enter_anew(sheet);
        }
    }

    fn enter_anew(&mut self, sheet: &Sheet) {
        let families = [sheet.middle.family(), sheet.outer, sheet.inner];
        let seen =
            if self.route.changes_sides() { families.map(Family::swapped) } else { families };
        self.edges.aim(seen);
        [self.own, self.seen] =
            [families, seen].map(|all| all.map(|family| family.shape(0).index()));
        let (rank, twist) = self.views[sheet.middle.index()];
        (self.middle_rank, self.middle_twist) = (rank.into(), twisted(MIDDLE, twist));
        self.listed.clear();
        for (spans, family) in self.spans.iter_mut().zip([sheet.outer, sheet.inner]) {
            spans.clear();
            spans.resize(family.size(), None);
        }
    }

    #[inline(always)]
    pub fn view(&self, row: usize, column: usize) -> View {
        let (row, outer) = self.views[self.own[OUTER] + row];
        let (column, inner) = self.views[self.own[INNER] + column];
        let shuffle = self.middle_twist + twisted(OUTER, outer) + twisted(INNER, inner);
        View { row: row.into(), column: column.into(), shuffle }
    }

    /// The shuffle that takes values from a tile's own cells to its view's.
    #[inline(always)]
    pub fn shuffle_into(&self, view: View) -> u16 {
        let twist = |ring: usize, rank: usize| twisted(ring, self.views[self.seen[ring] + rank].1);
        twist(MIDDLE, self.middle_rank) + twist(OUTER, view.row) + twist(INNER, view.column)
    }

    /// Lists the edges of a row or column of the view, for [`Links::edges`].
    #[inline(always)]
    pub fn list(&mut self, line: Line, rank: usize) -> Range<usize> {
        let span = match &self.spans[line as usize][rank] {
            Some(span) => span.clone(),
            None => self.list_anew(line, rank),
        };
        span.start as usize..span.end as usize
    }

    #[inline(always)]
    pub fn edges(&self) -> &[Edge] {
        &self.listed
    }

    /// The cells in which an edge's move exists, if they are the same all along its line.
    #[inline(always)]
    pub fn constant_cells(&self, edge: &Edge) -> Option<Cells> {
        (edge.kind == NO_KIND).then(|| self.crossings[usize::from(edge.cells) % ENTRIES])
    }

    /// The cells in which any other edge's move exists, by the rank of the bystander.
    #[inline(always)]
    pub fn varying_cells(&self, edge: &Edge, line: Line) -> impl Fn(usize) -> Cells + Copy + use<> {
        let ring = line.bystander().unwrap_or(INNER);
        let lines: &[u8] = &self.actor.lines[usize::from(edge.kind & 1)][self.seen[ring]..];
        let (crossings, first) = (self.crossings, usize::from(edge.cells));
        #[inline(always)]
        move |rank| crossings[(first + (usize::from(lines[rank]) << SHIFTS[ring])) % ENTRIES]
    }

    /// Calls `visit` with each link of a tile.
    #[inline(always)]
    pub fn for_each(&mut self, view: View, mut visit: impl FnMut(Link)) {
        let spans = [self.list(Line::Row, view.row), self.list(Line::Column, view.column)];
        for (span, (ring, rank)) in spans.into_iter().zip([(INNER, view.column), (OUTER, view.row)])
        {
            let [spokes, corners] =
                [0, 1].map(|kind| self.actor.lines[kind][self.seen[ring] + rank]);
            let lines = u32::from_le_bytes([spokes, corners, 0, 0]) << SHIFTS[ring];
            for edge in &self.listed[span] {
                visit(self.link(edge, rank, (lines >> (8 * edge.kind)) as u8));
            }
        }
        self.for_each_rare(view, visit);
    }

    /// Whether any tile of the sheet has links that its row and column do not share.
    #[inline(always)]
    pub fn has_rare(&self) -> bool {
        let may_shield = self.diagonals
            || self.victim.loose[self.seen[MIDDLE] + self.middle_rank] & CORNERS == 0;
        self.edges.has(Line::Tile) || (self.route.mills_if_shielded != Mills::NEVER && may_shield)
    }

    /// Calls `visit` with a tile's flights between the outer and inner rings, and with the moves of
    /// its shielded cells.
    #[inline(always)]
    pub fn for_each_rare(&mut self, view: View, mut visit: impl FnMut(Link)) {
        let ranks = [self.middle_rank, view.row, view.column];
        let shielded =
            if self.route.mills_if_shielded == Mills::NEVER { 0 } else { self.shielded(ranks) };
        if shielded == 0 && !self.edges.has(Line::Tile) {
            return;
        }
        let flights = self.list_rare(ranks, shielded != 0);
        for (index, edge) in self.rare.iter().enumerate() {
            let link = self.link(edge, 0, 0);
            visit(if index < flights {
                link
            } else {
                Link { cells: link.cells & shielded, ..link }
            });
        }
    }

    #[inline(always)]
    fn link(&self, edge: &Edge, rank: usize, lines: u8) -> Link {
        Link {
            cells: self.crossings[(usize::from(edge.cells) + usize::from(lines)) % ENTRIES],
            tile: edge.tile + u32::from(edge.stride) * rank as u32,
            shuffle: edge.shuffle,
            transposed: edge.transposed,
        }
    }

    fn list_anew(&mut self, line: Line, rank: usize) -> Range<u32> {
        let (start, middle, wanted) = (self.listed.len(), self.middle_rank, self.route.mills);
        // Two calls, so that each is compiled for its own bystander.
        if line == Line::Row {
            self.edges.list(Line::Row, Line::Row, [middle, rank, 0], wanted, &mut self.listed);
        } else {
            self.edges.list(
                Line::Column,
                Line::Column,
                [middle, 0, rank],
                wanted,
                &mut self.listed,
            );
        }
        self.spans[line as usize][rank].insert(start as u32..self.listed.len() as u32).clone()
    }

    /// Returns the number of flights, which come first.
    fn list_rare(&mut self, ranks: [usize; 3], is_shielded: bool) -> usize {
        self.rare.clear();
        self.edges.list(Line::Tile, Line::Tile, ranks, self.route.mills, &mut self.rare);
        let flights = self.rare.len();
        for line in [Line::Row, Line::Column, Line::Tile].into_iter().filter(|_| is_shielded) {
            self.edges.list(line, Line::Tile, ranks, self.route.mills_if_shielded, &mut self.rare);
        }
        flights
    }

    /// The cells in which every stone that could be taken is in a mill.
    #[inline(always)]
    fn shielded(&self, ranks: [usize; 3]) -> Cells {
        let shapes = [MIDDLE, OUTER, INNER].map(|ring| self.seen[ring] + ranks[ring]);
        let loose = shapes.map(|shape| self.victim.loose[shape]);
        if !self.diagonals && (loose[MIDDLE] | loose[OUTER] | loose[INNER]) & CORNERS != 0 {
            return 0;
        }
        let mut cells = !0;
        for (ring, mut loose) in loose.into_iter().enumerate() {
            while loose != 0 && cells != 0 {
                let place = loose.trailing_zeros() as u8;
                let kind = crossings::kind_of(place);
                let mut lines = shapes.map(|shape| self.victim.lines[kind][shape]);
                lines[ring] = 1 << (place / 2);
                cells &= self.crossings[usize::from(crossings::index(kind, lines))];
                loose &= loose - 1;
            }
        }
        cells
    }
}
