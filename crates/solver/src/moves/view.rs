//! A sheet with its colours as they are in the table that its moves lead to.

use std::sync::LazyLock;

use morris_board::tiling::{Family, Shape, Sheet, Twist};

use super::link::twisted;
use super::route::{INNER, MIDDLE, OUTER, Route};

/// Where a tile is in its sheet's view.
#[derive(Clone, Copy)]
pub struct View {
    /// The rank of each ring's shape.
    pub ranks: [usize; 3],
    /// Takes values from the view's cells to the tile's own.
    pub shuffle: u16,
}

/// One ring of a view.
#[derive(Clone, Copy, Default)]
struct SeenRing {
    /// That of its shape.
    rank: u8,
    /// The twist from that shape to the ring.
    twist: u8,
}

fn by_shape(changes_sides: bool) -> [SeenRing; Shape::COUNT] {
    let mut rings = [SeenRing::default(); Shape::COUNT];
    for (ring, shape) in rings.iter_mut().zip(Shape::all()) {
        let (seen, twist) =
            if changes_sides { shape.ring().swapped().shape() } else { (shape, Twist::IDENTITY) };
        *ring = SeenRing { rank: seen.rank() as u8, twist: twist.index() as u8 };
    }
    rings
}

static BY_SHAPE: LazyLock<[[SeenRing; Shape::COUNT]; 2]> =
    LazyLock::new(|| [false, true].map(by_shape));

/// The views of one route.
#[derive(Clone, Copy)]
pub struct Views {
    changes_sides: bool,
    by_shape: &'static [SeenRing; Shape::COUNT],
}

impl Views {
    pub fn new(route: Route) -> Views {
        let changes_sides = route.changes_sides();
        Views { changes_sides, by_shape: &BY_SHAPE[usize::from(changes_sides)] }
    }

    /// The families of the three rings in a sheet's view.
    pub(super) fn families(self, sheet: &Sheet) -> [Family; 3] {
        let own = [sheet.middle.family(), sheet.outer, sheet.inner];
        if self.changes_sides { own.map(Family::swapped) } else { own }
    }

    /// The views of a row's tiles.
    #[inline(always)]
    pub fn along(self, sheet: &Sheet, row: usize) -> impl Iterator<Item = View> {
        let columns = &self.by_shape[sheet.inner.shape(0).index()..][..sheet.inner.size()];
        let middle = self.by_shape[sheet.middle.index()];
        let outer = self.by_shape[sheet.outer.shape(row).index()];
        columns.iter().map(move |&inner| view(middle, outer, inner))
    }

    #[inline(always)]
    pub fn of(self, sheet: &Sheet, row: usize, column: usize) -> View {
        let of = |shape: Shape| self.by_shape[shape.index()];
        view(of(sheet.middle), of(sheet.outer.shape(row)), of(sheet.inner.shape(column)))
    }
}

#[inline(always)]
fn view(middle: SeenRing, outer: SeenRing, inner: SeenRing) -> View {
    View {
        ranks: [middle.rank.into(), outer.rank.into(), inner.rank.into()],
        shuffle: twisted(MIDDLE, middle.twist)
            | twisted(OUTER, outer.twist)
            | twisted(INNER, inner.twist),
    }
}
