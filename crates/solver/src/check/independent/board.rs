//! The board. A set of points is a `u32`, with bit `i` for the `i`th of [`POINTS`].
//!
//! ```text
//! a7-----d7-----g7
//! | b6---d6---f6 |
//! | | c5-d5-e5 | |
//! a4-b4-c4  e4-f4-g4
//! | | c3-d3-e3 | |
//! | b2---d2---f2 |
//! a1-----d1-----g1
//! ```

use std::ops::BitOr;

use morris_board::Switches;

/// In the order of a FEN, which is how the reader gives a position's stones.
const POINTS: &str = "d5 e5 e4 e3 d3 c3 c4 c5 d6 f6 f4 f2 d2 b2 b4 b6 d7 g7 g4 g1 d1 a1 a4 a7";

const ROWS: &str = "a7 d7 g7, b6 d6 f6, c5 d5 e5, a4 b4 c4, e4 f4 g4, c3 d3 e3, b2 d2 f2, a1 d1 g1";
const COLUMNS: &str =
    "a1 a4 a7, b2 b4 b6, c3 c4 c5, d1 d2 d3, d5 d6 d7, e3 e4 e5, f2 f4 f6, g1 g4 g7";
const DIAGONALS: &str = "a1 b2 c3, a7 b6 c5, g1 f2 e3, g7 f6 e5";

/// The board of two rings lacks these points. Its spokes join their other two, and are no mills.
const MIDDLE_RING: &str = "b6 d6 f6 f4 f2 d2 b2 b4";

pub const ALL: u32 = (1 << 24) - 1;

/// The points of a board of so many rings.
pub fn points(rings: u8) -> u32 {
    ALL - if rings == 2 { MIDDLE_RING.split(' ').map(point).sum() } else { 0 }
}

fn point(name: &str) -> u32 {
    1 << POINTS.split(' ').position(|own| own == name).expect("a point of the board")
}

/// Each point of a set, as a set of its own.
pub fn each(set: u32) -> impl Iterator<Item = u32> + Clone {
    (0..24).map(|index| 1 << index).filter(move |point| set & point != 0)
}

pub struct Board {
    pub rules: Switches,
    pub mills: Vec<u32>,
    /// The pairs of neighbours.
    pub edges: Vec<u32>,
}

impl Board {
    pub fn new(rules: Switches) -> Board {
        let mut board = Board { rules, mills: Vec::new(), edges: Vec::new() };
        let lines = [ROWS, COLUMNS].into_iter().chain(rules.diagonals.then_some(DIAGONALS));
        for line in lines.flat_map(|lines| lines.split(", ")) {
            let mut line: Vec<_> = line.split(' ').map(point).collect();
            line.retain(|point| point & points(rules.rings) != 0);
            if line.len() == 3 {
                board.mills.push(line.iter().sum::<u32>());
            }
            board.edges.extend(line.windows(2).map(|pair| pair[0] | pair[1]));
        }
        board
    }

    /// Those of a side's stones that stand in its mills.
    pub fn in_mills(&self, stones: u32) -> u32 {
        self.mills.iter().filter(|&&mill| stones & mill == mill).fold(0, u32::bitor)
    }
}

/// The 16 symmetries, the first of which changes nothing.
pub fn symmetries() -> Vec<Union<u32>> {
    let image = |symmetry: u8, name: &str| {
        // Coordinates from the centre, from -3 to 3.
        let mut x = name.as_bytes()[0] as i8 - b'd' as i8;
        let mut y = name.as_bytes()[1] as i8 - b'4' as i8;
        if symmetry & 1 != 0 {
            x = -x;
        }
        if symmetry & 2 != 0 {
            y = -y;
        }
        if symmetry & 4 != 0 {
            std::mem::swap(&mut x, &mut y);
        }
        if symmetry & 8 != 0 {
            // The inner and the outer ring change places.
            x = 4 * x.signum() - x;
            y = 4 * y.signum() - y;
        }
        point(&format!("{}{}", (b'd' as i8 + x) as u8 as char, 4 + y))
    };
    (0..16)
        .map(|symmetry| Union::new(POINTS.split(' ').map(|name| image(symmetry, name))))
        .collect()
}

/// Gives each of up to 24 bits some bits of its own, and then any set of them the union of theirs.
/// It looks that up a byte at a time, which is the only trick of this program.
pub struct Union<T>([[T; 256]; 3]);

impl<T: Copy + Default + BitOr<Output = T>> Union<T> {
    pub fn new(of_each_bit: impl Iterator<Item = T>) -> Union<T> {
        let mut bytes = [[T::default(); 256]; 3];
        for (index, own) in of_each_bit.enumerate() {
            let unions = &mut bytes[index / 8];
            let bit = 1 << (index % 8);
            for lower in 0..bit {
                unions[bit | lower] = unions[lower] | own;
            }
        }
        Union(bytes)
    }

    pub fn of(&self, set: u32) -> T {
        let [low, middle, high, _] = set.to_le_bytes().map(usize::from);
        self.0[0][low] | self.0[1][middle] | self.0[2][high]
    }
}

impl Union<u64> {
    /// For any points, those of up to 64 sets that have one of them, with a bit for each.
    pub fn which(sets: impl Iterator<Item = u32>) -> Union<u64> {
        let mut with_point = [0; 24];
        for (number, set) in sets.enumerate() {
            for point in each(set) {
                with_point[point.ilog2() as usize] |= 1 << number;
            }
        }
        Union::new(with_point.into_iter())
    }
}

#[test]
fn the_symmetries_are_distinct_and_keep_every_line() {
    let symmetries = symmetries();
    for variant in morris_board::Variant::ALL {
        let board = Board::new(variant.switches());
        for lines in [&board.mills, &board.edges] {
            let keeps = |symmetry: &Union<u32>| {
                lines.iter().all(|&line| lines.contains(&symmetry.of(line)))
            };
            assert!(symmetries.iter().all(keeps));
        }
    }
    let images = symmetries.iter().map(|symmetry| symmetry.of(point("a7") | point("d7")));
    assert_eq!(images.collect::<std::collections::BTreeSet<_>>().len(), 16);
}
