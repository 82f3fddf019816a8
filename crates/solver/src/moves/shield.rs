//! The *shielded* cells: those in which every stone that could be taken is in a mill.

use std::sync::LazyLock;

use morris_board::Rules;
use morris_board::tiling::{Cells, Shape};

use super::crossings::{self, CORNERS, CROSSINGS, lines_of};
use super::steps::ring_mills;

/// For each shape, the mover's stones, and those of them that are in no mill on the ring. In a
/// view, it is always the mover who could lose a stone.
static STONES: LazyLock<Vec<[u8; 2]>> = LazyLock::new(|| {
    let with_loose = |all| [all, ring_mills(all).fold(all, |loose, mill| loose & !mill)];
    Shape::all().map(|shape| with_loose(shape.ring().mover)).collect()
});

/// Whether no stone of a ring is sure to be outside every mill.
#[inline(always)]
pub fn may_be_shielded(shape: Shape, rules: Rules) -> bool {
    rules.switches().diagonals || STONES[shape.index()][1] & CORNERS == 0
}

/// The shielded cells of the tile with these shapes.
pub fn shielded(shapes: [Shape; 3], rules: Rules) -> Cells {
    if !shapes.iter().all(|&shape| may_be_shielded(shape, rules)) {
        return 0;
    }
    let stones = shapes.map(|shape| STONES[shape.index()]);
    let mut cells = !0;
    for (ring, [_, mut loose]) in stones.into_iter().enumerate() {
        while loose != 0 && cells != 0 {
            let place = loose.trailing_zeros() as u8;
            let parity = usize::from(place % 2);
            let mut lines = stones.map(|[all, _]| lines_of(all, parity));
            lines[ring] = 1 << (place / 2);
            cells &= CROSSINGS[usize::from(crossings::index(parity, lines))];
            loose &= loose - 1;
        }
    }
    cells
}
