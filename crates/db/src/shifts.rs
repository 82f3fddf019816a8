//! The lines of the board without its diagonals, as shifts of a set of points. They work on all
//! points at once, for guesses that must be quick; the rules themselves are in `morris_board`.

pub const ALL: u32 = 0xFF_FFFF;
pub const SPOKES: u32 = 0x55_5555;
pub const CORNERS: u32 = 0xAA_AAAA;

/// One place on, clockwise.
#[inline(always)]
pub const fn ahead(points: u32) -> u32 {
    points << 1 & 0xFE_FEFE | points >> 7 & 0x01_0101
}

/// One place back.
#[inline(always)]
pub const fn behind(points: u32) -> u32 {
    points >> 1 & 0x7F_7F7F | points << 7 & 0x80_8080
}

/// One ring in or out, along the spokes.
#[inline(always)]
pub const fn across(points: u32) -> u32 {
    (points << 8 | points >> 8) & SPOKES
}

#[inline(always)]
pub const fn next_to(points: u32) -> u32 {
    ahead(points) | behind(points) | across(points)
}

/// The points of a line whose other two points are in `one` and `other`, by the point's part in
/// it: a corner at either end of a side, the middle of a side, and any point of a spoke.
#[inline(always)]
pub const fn thirds(one: u32, other: u32) -> [u32; 4] {
    let (next_ring, last_ring) = (one << 8 | one >> 16, other << 16 | other >> 8);
    [
        ahead(one & ahead(other)) & CORNERS,
        behind(one & behind(other)) & CORNERS,
        ahead(one) & behind(other) & SPOKES,
        next_ring & last_ring & SPOKES,
    ]
}

/// Those of the [`thirds`] that have a neighbour in `from` off their line.
#[inline(always)]
pub const fn fed_from([first, last, middle, spoke]: [u32; 4], from: u32) -> u32 {
    first & behind(from)
        | last & ahead(from)
        | middle & across(from)
        | spoke & (ahead(from) | behind(from))
}
