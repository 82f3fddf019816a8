//! The lines drawn on the board: which points are adjacent, and which three make a mill.

use crate::{Point, Rules, Stones, Switches};

/// The sides of the inner and the outer ring, the spokes, the sides of the middle ring, and the
/// diagonals. So each board has the first few. The middle point is second.
const LINES: [[Point; 3]; 20] = {
    let mut lines = [[Point::on_ring(0, 0); 3]; 20];
    let mut side = 0;
    while side < 4 {
        let spoke = 2 * side as u8;
        let mut ring = 0;
        while ring < 3 {
            lines[[0, 12, 4][ring as usize] + side] = [
                Point::on_ring(ring, spoke + 7),
                Point::on_ring(ring, spoke),
                Point::on_ring(ring, spoke + 1),
            ];
            lines[8 + side][ring as usize] = Point::on_ring(ring, spoke);
            lines[16 + side][ring as usize] = Point::on_ring(ring, spoke + 1);
            ring += 1;
        }
        side += 1;
    }
    lines
};

const SPOKES: u32 = 0x55_5555;
const CORNERS: u32 = 0xAA_AAAA;

/// The same lines as sets.
static MILLS: [Stones; 20] = {
    let mut mills = [Stones::NONE; 20];
    let mut line = 0;
    while line < 20 {
        let [first, middle, last] = LINES[line];
        mills[line] = Stones::NONE.with(first).with(middle).with(last);
        line += 1;
    }
    mills
};

/// A board's lines as shifts, which move every point of a set at once.
#[derive(Clone, Copy)]
pub struct Board {
    /// The points that lie on a line across the rings.
    crossing: u32,
    /// From a point to its neighbour on the next ring.
    across: u32,
}

/// One place on, clockwise.
#[inline(always)]
const fn ahead(points: u32) -> u32 {
    points << 1 & 0xFE_FEFE | points >> 7 & 0x01_0101
}

/// One place back.
#[inline(always)]
const fn behind(points: u32) -> u32 {
    points >> 1 & 0x7F_7F7F | points << 7 & 0x80_8080
}

impl Board {
    /// Three rings without diagonals.
    pub const PLAIN: Board = Board { crossing: SPOKES, across: 8 };

    /// Where the points go by one slide: clockwise, anticlockwise, outwards and inwards.
    #[inline(always)]
    pub fn slides(self, points: Stones) -> [Stones; 4] {
        let across = points.bits() & self.crossing;
        let points = points.bits();
        [ahead(points), behind(points), across << self.across, across >> self.across]
            .map(Stones::from_bits)
    }

    /// The neighbours of any of the points.
    #[inline(always)]
    pub fn next_to(self, points: Stones) -> Stones {
        let [a, b, c, d] = self.slides(points);
        a | b | c | d
    }

    /// The points of a line whose other two points are in `one` and `other`, by the point's part in
    /// it: a corner at either end of a side, the middle of a side, and any point across the rings.
    #[inline(always)]
    pub fn thirds(self, one: Stones, other: Stones) -> [Stones; 4] {
        let one = one.bits();
        let other = other.bits();
        let next_ring = one << 8 | one >> 16;
        let last_ring = other << 16 | other >> 8;
        [
            ahead(one & ahead(other)) & CORNERS,
            behind(one & behind(other)) & CORNERS,
            ahead(one) & behind(other) & SPOKES,
            next_ring & last_ring & self.crossing,
        ]
        .map(Stones::from_bits)
    }

    /// Those of the [thirds](Board::thirds) that have a neighbour in `from` off their line.
    #[inline(always)]
    pub fn fed_from(self, [first, last, middle, across]: [Stones; 4], from: Stones) -> Stones {
        let [ahead, behind, outwards, inwards] = self.slides(from);
        (first | across) & behind
            | (last | across) & ahead
            | (first | last | middle) & (outwards | inwards)
    }
}

impl Rules {
    /// The board's lines, for work on whole sets of points.
    #[inline(always)]
    pub const fn board(self) -> Board {
        let crossing = if self.switches().diagonals { SPOKES | CORNERS } else { SPOKES };
        Board {
            crossing: crossing & self.points().bits(),
            across: if self.switches().rings == 2 { 16 } else { 8 },
        }
    }

    /// The points of the board. Two rings are the outer and the inner one of three.
    #[inline]
    pub const fn points(self) -> Stones {
        if self.switches().rings == 2 { Stones::from_bits(0xFF_00FF) } else { Stones::ALL }
    }

    /// The lines that are drawn, each by its two ends.
    pub fn lines(self) -> impl Iterator<Item = [Point; 2]> {
        LINES[..self.mills().len().max(12)].iter().map(|&[first, _, last]| [first, last])
    }

    /// The lines of three, as sets. On two rings a spoke has two points, and is none.
    pub fn mills(self) -> &'static [Stones] {
        match self.switches() {
            Switches { rings: 2, .. } => &MILLS[..8],
            Switches { diagonals: false, .. } => &MILLS[..16],
            _ => &MILLS,
        }
    }

    /// The points that a stone on `point` can slide to.
    #[inline]
    pub fn neighbours(self, point: Point) -> Stones {
        self.board().next_to(Stones::NONE.with(point))
    }

    /// Those of `stones` that stand in a mill.
    pub fn in_mills(self, stones: Stones) -> Stones {
        let [a, b, c, d] = self.board().thirds(stones, stones);
        stones & (a | b | c | d)
    }

    /// The fewest moves that can have closed every mill of `stones`, and so the fewest captures
    /// that their side has made. One move closes every mill through its stone.
    pub fn captures_implied(self, stones: Stones) -> usize {
        let mill = self.mills().iter().find(|&&mill| stones.covers(mill));
        let choices = mill.into_iter().flat_map(|mill| mill.iter());
        choices.map(|point| 1 + self.captures_implied(stones.without(point))).min().unwrap_or(0)
    }

    /// How many mills of `stones` pass through `point`.
    #[inline]
    pub(crate) fn mills_through(self, point: Point, stones: Stones) -> u8 {
        self.board()
            .thirds(stones, stones)
            .iter()
            .map(|third| u8::from(third.contains(point)))
            .sum()
    }
}

#[test]
fn the_shifts_follow_the_lines_that_are_drawn() {
    let mut random = fastrand::Rng::with_seed(1);
    for rules in crate::Variant::ALL.iter().map(|&variant| Rules::new(variant)) {
        for point in rules.points().iter().collect::<Vec<_>>().repeat(100) {
            let stones = Stones::from_bits(random.u32(..)).with(point) & rules.points();
            let joins = |other| {
                LINES
                    .iter()
                    .filter(|line| rules.lines().any(|ends| ends == [line[0], line[2]]))
                    .any(|line| {
                        let line: Vec<_> =
                            line.iter().filter(|&&own| rules.points().contains(own)).collect();
                        line.windows(2)
                            .any(|pair| pair == [&point, &other] || pair == [&other, &point])
                    })
            };
            assert_eq!(
                rules.neighbours(point),
                Point::all().filter(|&other| joins(other)).collect()
            );
            let closed =
                rules.mills().iter().filter(|mill| mill.contains(point) && stones.covers(**mill));
            assert_eq!(usize::from(rules.mills_through(point, stones)), closed.count());
        }
    }
}
