//! In which cells of a tile the rings line up. That decides both where a stone can slide between
//! rings and where a mill runs across them.
//!
//! Each ring names a set of the four spokes, or of the four diagonals. The three sets together are a
//! *crossing*, and index [`CROSSINGS`]: the cells whose twists put one line in all three.

use std::sync::LazyLock;

use morris_board::tiling::{Cells, Twist};

/// A ring's even places, which are on spokes, or its odd ones, as a bit for each of the four lines.
pub const fn lines_of(places: u8, parity: usize) -> u8 {
    let places = places >> parity;
    places & 1 | places >> 1 & 2 | places >> 2 & 4 | places >> 3 & 8
}

pub const CORNERS: u8 = 0b1010_1010;
pub const ALL_LINES: u8 = 15;
/// Added to an index, asks for diagonals in place of spokes.
pub const DIAGONALS: u16 = 1 << 12;
/// Added to an index, gives the other cells.
pub const COMPLEMENT: u16 = 1 << 13;
pub const ENTRIES: usize = 1 << 14;

/// Where in an index each ring's set of lines is.
pub const SHIFTS: [u32; 3] = [8, 4, 0];

/// The index of the cells in which some line is in all three sets: middle, outer and inner.
#[inline(always)]
pub const fn index(parity: usize, [middle, outer, inner]: [u8; 3]) -> u16 {
    (parity as u16 * DIAGONALS) | (middle as u16) << 8 | (outer as u16) << 4 | inner as u16
}

pub static CROSSINGS: LazyLock<Box<[Cells; ENTRIES]>> = LazyLock::new(|| {
    let mut table = Box::new([0; ENTRIES]);
    for parity in 0..2 {
        for all_sets in 0..1u16 << 12 {
            let sets = SHIFTS.map(|shift| (all_sets >> shift) as u8 & ALL_LINES);
            let cells = lined_up(parity, sets);
            table[usize::from(index(parity, sets))] = cells;
            table[usize::from(index(parity, sets) + COMPLEMENT)] = !cells;
        }
    }
    table
});

fn lined_up(parity: usize, sets: [u8; 3]) -> Cells {
    let places = |lines: u8| (0..4).map(|line| (lines >> line & 1) << (2 * line + parity)).sum();
    let [middle, outer, inner] = sets.map(places);
    let crosses = |cell: &usize| {
        middle
            & Twist::from_index(cell / 8).places(outer)
            & Twist::from_index(cell % 8).places(inner)
            != 0
    };
    (0..64).filter(crosses).map(|cell| 1 << cell).sum()
}
