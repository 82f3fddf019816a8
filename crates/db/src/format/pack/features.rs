//! What a model sees of a position: each *feature* picks one row of its weights.
//!
//! Features only predict, so they need not follow the rules: they know the board without its
//! diagonals, and nothing of flying. They are part of the format, and can never change.

use std::sync::LazyLock;

use morris_board::Stones;
use morris_board::tiling::{Ring, Shape, Twist};

/// Features are worked out for this many positions at once, which the compiler vectorises.
pub const BATCH: usize = 64;

const COUNTS: usize = 6;
const FIRST_RING: usize = 256 * COUNTS;
const FIRST_SECTOR: usize = FIRST_RING + 2 * Shape::COUNT;
/// The states of nine points, up to the two reflections of their square.
const SECTOR_CLASSES: usize = 5346;

/// How many of the features a model has.
#[derive(Clone, Copy, Debug)]
pub struct Tier {
    /// The first so many.
    pub features: usize,
    /// The rows of weights that they pick from.
    pub rows: usize,
}

/// The tiers that a model can have. A table with little to say takes a low one.
pub const TIERS: [Tier; 4] = [
    Tier { features: 0, rows: 0 },
    Tier { features: COUNTS, rows: FIRST_RING },
    Tier { features: COUNTS + 3, rows: FIRST_SECTOR },
    Tier { features: COUNTS + 11, rows: FIRST_SECTOR + 2 * SECTOR_CLASSES },
];

/// For each feature, the row of each position.
pub type Rows = [[u16; BATCH]; TIERS[3].features];

/// The stones of a position: the mover's in the low half, and the opponent's in the high half.
pub type BothSides = u64;

/// The stones of both sides in one word.
#[inline(always)]
pub const fn both_sides(mover: Stones, opponent: Stones) -> BothSides {
    mover.bits() as u64 | (opponent.bits() as u64) << 32
}

/// Fills in the first `features` of `rows`, for up to [`BATCH`] positions.
#[inline(always)]
pub fn find_rows(boards: &[BothSides], features: usize, rows: &mut Rows) {
    let (counts, rest) = rows.split_at_mut(COUNTS);
    let (rings, sectors) = rest.split_at_mut(3);
    if features > 0 {
        find_count_rows(boards, counts);
    }
    if features > COUNTS {
        find_ring_rows(boards, rings);
    }
    if features > COUNTS + 3 {
        find_sector_rows(boards, sectors);
    }
}

/// Each of these features is a digit of the mover's prospects, and the same of the opponent's.
#[inline(always)]
fn find_count_rows(boards: &[BothSides], counts: &mut [[u16; BATCH]]) {
    let mut padded = [0; BATCH];
    padded[..boards.len()].copy_from_slice(boards);
    let sides = [padded.map(|board| board as u32), padded.map(|board| (board >> 32) as u32)];
    let mut digits = [[[0; BATCH]; COUNTS]; 2];
    for (side, digits) in digits.iter_mut().enumerate() {
        for at in 0..BATCH {
            let found = count_digits(sides[side][at], sides[1 - side][at]);
            for feature in 0..COUNTS {
                digits[feature][at] = found[feature];
            }
        }
    }
    for (feature, rows) in counts.iter_mut().enumerate() {
        for (at, row) in rows.iter_mut().enumerate() {
            let digits = 16 * digits[0][feature][at] + digits[1][feature][at];
            *row = (256 * feature as u32 + digits) as u16;
        }
    }
}

/// Each of these is the shape of one ring.
#[inline(always)]
fn find_ring_rows(boards: &[BothSides], rings: &mut [[u16; BATCH]]) {
    let shapes = &SHAPES[..];
    for (ring, rows) in rings.iter_mut().enumerate() {
        let first = FIRST_RING + if ring == 1 { 0 } else { Shape::COUNT };
        for (row, board) in rows.iter_mut().zip(boards) {
            let bytes = board.to_le_bytes();
            *row = first as u16 + shapes[state_of(bytes[ring], bytes[4 + ring])];
        }
    }
}

/// Each of these is a *sector*: one place and its two neighbours, on all three rings.
#[inline(always)]
fn find_sector_rows(boards: &[BothSides], sectors: &mut [[u16; BATCH]]) {
    let classes = &SECTORS[..];
    for (at, board) in boards.iter().enumerate() {
        let bytes = board.to_le_bytes();
        let ring = |ring: usize| {
            WINDOWS[usize::from(bytes[ring])] + 2 * WINDOWS[usize::from(bytes[4 + ring])]
        };
        let states = (27 * ring(0) + ring(1)) * 27 + ring(2);
        for (place, rows) in sectors.iter_mut().enumerate() {
            let class = classes[usize::from((states >> (16 * place)) as u16)];
            rows[at] = (FIRST_SECTOR + place % 2 * SECTOR_CLASSES) as u16 + class;
        }
    }
}

/// For a set of a ring's places, in 16 bits for each place: that place and its two neighbours, as
/// a number in base 3.
static WINDOWS: [u128; 256] = {
    let mut windows = [0; 256];
    let mut at = 0;
    while at < 256 * 8 {
        let three = ((at / 8) as u8).rotate_left(1).rotate_right(at as u32 % 8) as u128;
        windows[at / 8] |=
            ((three & 1) + 3 * (three >> 1 & 1) + 9 * (three >> 2 & 1)) << (at % 8 * 16);
        at += 1;
    }
    windows
};

/// A ring as a number in base 3.
#[inline(always)]
fn state_of(mover: u8, opponent: u8) -> usize {
    static DIGITS: [u16; 256] = {
        let mut digits = [0; 256];
        let mut set = 1;
        while set < 256 {
            digits[set] = 3 * digits[set / 2] + set as u16 % 2;
            set += 1;
        }
        digits
    };
    usize::from(DIGITS[usize::from(mover)] + 2 * DIGITS[usize::from(opponent)])
}

/// The shape of each state of a ring. Unlike the hash's own table, this fits the nearest cache.
static SHAPES: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut shapes = vec![0; 3usize.pow(8)];
    for shape in Shape::all() {
        for twist in Twist::all() {
            let Ring { mover, opponent } = shape.ring().twisted(twist);
            shapes[state_of(mover, opponent)] = shape.index() as u16;
        }
    }
    shapes
});

/// For each state of a sector, its class. Classes are numbered in the order of their least states.
static SECTORS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut classes = Vec::new();
    let mut count = 0;
    for state in 0..27 * 27 * 27 {
        let rings = [state / 729, state / 27 % 27, state % 27];
        let mirrored = rings.map(|ring| ring % 3 * 9 + ring / 3 % 3 * 3 + ring / 9);
        let images = [rings, mirrored].map(|[a, b, c]| 729 * a.min(c) + 27 * b + a.max(c));
        let least = images[0].min(images[1]);
        classes.push(if least == state { count } else { classes[least] });
        count += u16::from(least == state);
    }
    debug_assert_eq!(usize::from(count), SECTOR_CLASSES);
    classes
});

/// Six numbers below 16 that tell of one side's prospects.
#[inline(always)]
fn count_digits(own: u32, other: u32) -> [u32; COUNTS] {
    let board = morris_board::Board::PLAIN;
    let own = Stones::from_bits(own);
    let other = Stones::from_bits(other);
    let empty = !(own | other);
    let lines @ [a, b, c, d] = board.thirds(own, own);
    let gaps = empty & (a | b | c | d);
    let mills = own & (a | b | c | d);
    let fed_from = |from: Stones| empty & board.fed_from(lines, from);
    let reach = board.next_to(own) & empty;
    let free = own & board.next_to(empty);
    let guarded = board.next_to(other);
    let near = board.thirds(own, empty);
    let far = board.thirds(empty, own);
    let pairs = |line: usize| near[line] | far[line];
    let forks = empty & (pairs(0) & pairs(1) | pairs(2) & pairs(3));

    let count = |points: Stones, most: u32| points.bits().count_ones().min(most);
    let with_unguarded = |points: Stones| 4 * count(points, 3) + count(points & !guarded, 3);
    [
        with_unguarded(fed_from(own)),
        with_unguarded(fed_from(reach)),
        with_unguarded(mills & free),
        4 * count(gaps, 3) + count(forks, 3),
        2 * count(reach & !guarded, 7) + u32::from(!fed_from(mills).is_empty()),
        count(free, 15),
    ]
}

/// Stored packs depend on every bit of these, and the small fixture does not use them all.
#[test]
fn the_features_are_those_of_format_3_and_heed_no_symmetry() {
    use morris_board::Symmetry;

    let mut random = fastrand::Rng::with_seed(3);
    let mut all = Vec::new();
    for _ in 0..1000 {
        let mut any = || random.u32(..=Stones::ALL.bits());
        let occupied = any() | any();
        let white = any();
        let sides = [occupied & white, occupied & !white].map(Stones::from_bits);
        let image =
            |symmetry: Symmetry| both_sides(symmetry.stones(sides[0]), symmetry.stones(sides[1]));
        let boards: Vec<_> = Symmetry::all().map(image).collect();
        let mut rows: Rows = [[0; _]; _];
        find_rows(&boards, TIERS[3].features, &mut rows);
        let sorted = |at: usize| {
            let mut own = rows.map(|feature| feature[at]);
            own.sort_unstable();
            own
        };
        assert!((1..boards.len()).all(|at| sorted(at) == sorted(0)));
        all.extend(sorted(0).into_iter().flat_map(u16::to_le_bytes));
    }
    assert_eq!(crate::format::checksum(&all), 14_661_632_360_625_991_911);
}
