//! What a model sees of a position: each *feature* picks one row of its weights.
//!
//! Features only predict, so they need not follow the rules: they know the board without its
//! diagonals, and nothing of flying. They are part of the format, and can never change.

use std::sync::LazyLock;

use morris_board::Stones;
use morris_board::tiling::{Ring, Shape};

/// Counts are worked out for this many positions at once, which the compiler vectorises.
pub const BATCH: usize = 16;

/// The features that count things, those that are a ring, and those that are a sector.
pub const COUNTS: usize = 6;
const RINGS: usize = 3;
pub const SECTORS: usize = 8;
const FIRST_RING: usize = 256 * COUNTS;
const FIRST_SECTOR: usize = FIRST_RING + 2 * Shape::COUNT;
/// The states of nine points, up to the two reflections of their square.
const SECTOR_CLASSES: usize = 5346;
/// The first row for the sectors of even places, and for those of odd ones.
pub const FIRST_SECTORS: [usize; 2] = [FIRST_SECTOR, FIRST_SECTOR + SECTOR_CLASSES];
/// With so many rows from each of those, a mask does in place of a check of their bounds.
pub const SECTOR_ROWS: usize = SECTOR_CLASSES.next_power_of_two();
pub const SPARE_ROWS: usize = SECTOR_ROWS - SECTOR_CLASSES;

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
    Tier { features: COUNTS + RINGS, rows: FIRST_SECTOR },
    Tier { features: COUNTS + RINGS + SECTORS, rows: FIRST_SECTOR + 2 * SECTOR_CLASSES },
];

/// The stones of a position: the mover's in the low half, and the opponent's in the high half.
pub type BothSides = u64;

/// The stones of both sides in one word.
#[inline(always)]
pub const fn both_sides(mover: Stones, opponent: Stones) -> BothSides {
    mover.bits() as u64 | (opponent.bits() as u64) << 32
}

/// The row of every feature of each of some positions, which need have nothing in common.
#[inline(always)]
pub fn find_rows(boards: &[BothSides; BATCH]) -> [[u16; TIERS[3].features]; BATCH] {
    let sides = [boards.map(|board| board as u32), boards.map(|board| (board >> 32) as u32)];
    let counts = find_counts(&sides);
    let classes = sector_classes();
    let mut all = [[0; _]; BATCH];
    for (at, (rows, board)) in all.iter_mut().zip(boards).enumerate() {
        let bytes = board.to_le_bytes();
        let mut sectors = Part::default();
        for ring in 0..RINGS {
            let stones = Ring { mover: bytes[ring], opponent: bytes[4 + ring] };
            rows[COUNTS + ring] = ring_row(ring, stones.shape().0) as u16;
            sectors = sectors.with(&Part::of(ring, stones));
        }
        for feature in 0..COUNTS {
            rows[feature] = (256 * feature) as u16 + u16::from(counts[feature][at]);
        }
        for place in 0..SECTORS {
            let row = FIRST_SECTORS[place % 2] + sectors.class(classes, place);
            rows[COUNTS + RINGS + place] = row as u16;
        }
    }
    all
}

/// For each feature that counts, which of its 256 rows each position picks. That is a digit of the
/// mover's prospects, and the same of the opponent's. The movers' stones come first.
#[inline(always)]
pub fn find_counts(sides: &[[u32; BATCH]; 2]) -> [[u8; BATCH]; COUNTS] {
    let mut counts = [[0; BATCH]; COUNTS];
    for at in 0..BATCH {
        let of_mover = count_digits(sides[0][at], sides[1][at]);
        let of_opponent = count_digits(sides[1][at], sides[0][at]);
        for feature in 0..COUNTS {
            counts[feature][at] = (16 * of_mover[feature] + of_opponent[feature]) as u8;
        }
    }
    counts
}

/// The row for the shape of one ring, counted from the inner one. A tile's cells all have the same.
#[inline(always)]
pub const fn ring_row(ring: usize, shape: Shape) -> usize {
    FIRST_RING + shape.index() + if ring == 1 { 0 } else { Shape::COUNT }
}

/// What some rings add to a position's sectors. A *sector* is one place and its two neighbours, on all three
/// rings. Its *state* is a sum over the rings, so the 64 cells of a tile need only 17 such parts.
#[derive(Clone, Copy, Default)]
pub struct Part {
    states: [u16; SECTORS],
}

impl Part {
    /// That of one ring, counted from the inner one.
    #[inline(always)]
    pub fn of(ring: usize, stones: Ring) -> Part {
        let of_mover = &WINDOWS[usize::from(stones.mover)];
        let of_opponent = &WINDOWS[usize::from(stones.opponent)];
        // Exchanging the inner and the outer ring changes no class. With the inner ring in the
        // lowest digits, the classes that a row of tiles needs lie close together.
        let weight = [1, 27, 729][ring];
        let mut states = [0; SECTORS];
        for place in 0..SECTORS {
            states[place] =
                (of_mover[place].wrapping_add(of_opponent[place] << 1)).wrapping_mul(weight);
        }
        Part { states }
    }

    /// The sum of two parts that have no ring in common.
    #[inline(always)]
    pub fn with(mut self, other: &Part) -> Part {
        for (state, &more) in self.states.iter_mut().zip(&other.states) {
            *state = state.wrapping_add(more);
        }
        self
    }

    /// The class of one sector of a whole position.
    #[inline(always)]
    pub fn class(&self, classes: &SectorClasses, place: usize) -> usize {
        usize::from(classes[usize::from(self.states[place])]) % SECTOR_ROWS
    }
}

/// For a set of a ring's places, and for each place: that place and its two neighbours, as a number
/// in base 3.
static WINDOWS: [[u16; SECTORS]; 256] = {
    let mut windows = [[0; SECTORS]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        let three = ((at / 8) as u8).rotate_left(1).rotate_right(at as u32 % 8) as u16;
        windows[at / 8][at % 8] = (three & 1) + 3 * (three >> 1 & 1) + 9 * (three >> 2 & 1);
        at += 1;
    }
    windows
};

/// For each state of a sector, its class. It is longer than it need be, so that no lookup needs a
/// check of its bounds.
pub type SectorClasses = [u16; 1 << 16];

/// Classes are numbered in the order of their least states.
#[inline(always)]
pub fn sector_classes() -> &'static SectorClasses {
    static CLASSES: LazyLock<Box<SectorClasses>> = LazyLock::new(|| {
        let mut classes: Box<SectorClasses> = bytemuck::zeroed_box();
        let mut count = 0;
        for state in 0..27 * 27 * 27 {
            let rings = [state / 729, state / 27 % 27, state % 27];
            let mirrored = rings.map(|ring| ring % 3 * 9 + ring / 3 % 3 * 3 + ring / 9);
            let images = [rings, mirrored].map(|[a, b, c]| 729 * a.min(c) + 27 * b + a.max(c));
            let least = images[0].min(images[1]);
            classes[state] = if least == state { count } else { classes[least] };
            count += u16::from(least == state);
        }
        debug_assert_eq!(usize::from(count), SECTOR_CLASSES);
        classes
    });
    &CLASSES
}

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
        let rows = find_rows(boards.as_array().unwrap());
        let sorted = |at: usize| {
            let mut own = rows[at];
            own.sort_unstable();
            own
        };
        assert!((1..boards.len()).all(|at| sorted(at) == sorted(0)));
        all.extend(sorted(0).into_iter().flat_map(u16::to_le_bytes));
    }
    assert_eq!(crate::format::checksum(&all), 14_661_632_360_625_991_911);
}
