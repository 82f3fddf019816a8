//! In which cells of a tile the rings line up. That decides both where a stone can slide between
//! rings and where a mill runs across them.

use std::sync::LazyLock;

use morris_board::tiling::{Cells, Twist};

/// The two kinds of line across the rings, each with four lines: spokes, through the even places,
/// and diagonals, through the odd ones.
pub const fn kind_of(place: u8) -> usize {
    place as usize % 2
}

/// A ring's places on one kind of line, as a bit for each of the four lines.
pub const fn lines_of(places: u8, kind: usize) -> u8 {
    let places = places >> kind;
    places & 1 | places >> 1 & 2 | places >> 2 & 4 | places >> 3 & 8
}

pub const CORNERS: u8 = 0b1010_1010;
pub const ALL_LINES: u8 = 15;
/// Added to an index, asks for diagonals in place of spokes.
pub const KIND: u16 = 1 << 12;
/// Added to an index, gives the other cells.
pub const COMPLEMENT: u16 = 1 << 13;
pub const ENTRIES: usize = 1 << 14;

/// Where in an index each ring's set of lines is.
pub const SHIFTS: [u32; 3] = [8, 4, 0];

/// The index of the cells in which some line is in all three sets: middle, outer and inner.
#[inline(always)]
pub const fn index(kind: usize, [middle, outer, inner]: [u8; 3]) -> u16 {
    (kind as u16 * KIND) | (middle as u16) << 8 | (outer as u16) << 4 | inner as u16
}

pub static CROSSINGS: LazyLock<Box<[Cells; ENTRIES]>> = LazyLock::new(|| {
    let mut table = Box::new([0; ENTRIES]);
    for (kind, sets) in (0..2).flat_map(|kind| (0..1u16 << 12).map(move |sets| (kind, sets))) {
        let sets = SHIFTS.map(|shift| (sets >> shift) as u8 & ALL_LINES);
        let places = |lines: u8| (0..4).map(|line| (lines >> line & 1) << (2 * line + kind)).sum();
        let [middle, outer, inner] = sets.map(places);
        let crosses = |cell: &usize| {
            let (a, b) = (Twist::from_index(cell / 8), Twist::from_index(cell % 8));
            middle & a.places(outer) & b.places(inner) != 0
        };
        let cells: Cells = (0..64).filter(crosses).map(|cell| 1 << cell).sum();
        table[usize::from(index(kind, sets))] = cells;
        table[usize::from(index(kind, sets) + COMPLEMENT)] = !cells;
    }
    table
});
