use std::fmt;
use std::ops::{BitAnd, BitOr, Not, Sub};

use crate::Point;

/// A set of points.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stones(u32);

impl Stones {
    /// No point.
    pub const NONE: Stones = Stones(0);
    /// All 24 points.
    pub const ALL: Stones = Stones(0xFF_FFFF);

    /// The set with a point for each of the low 24 bits, by [`Point::index`].
    pub const fn from_bits(bits: u32) -> Stones {
        Stones(bits & Stones::ALL.0)
    }

    /// A bit for each point, by [`Point::index`].
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The number of points.
    pub const fn len(self) -> u8 {
        self.0.count_ones() as u8
    }

    /// Whether the set has no point.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `point` is in the set.
    pub const fn contains(self, point: Point) -> bool {
        self.0 >> point.index() & 1 == 1
    }

    /// Whether every point of `other` is in the set.
    pub const fn covers(self, other: Stones) -> bool {
        self.0 & other.0 == other.0
    }

    /// The set with `point` added.
    pub const fn with(self, point: Point) -> Stones {
        Stones(self.0 | 1 << point.index())
    }

    /// The set with `point` removed.
    pub const fn without(self, point: Point) -> Stones {
        Stones(self.0 & !(1 << point.index()))
    }

    /// The points, in index order.
    pub fn iter(self) -> impl Iterator<Item = Point> + Clone {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| Point::from_bit(bits.trailing_zeros()));
            bits &= bits.wrapping_sub(1);
            lowest
        })
    }
}

impl FromIterator<Point> for Stones {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Stones {
        points.into_iter().fold(Stones::NONE, Stones::with)
    }
}

impl BitOr for Stones {
    type Output = Stones;
    #[inline]
    fn bitor(self, other: Stones) -> Stones {
        Stones(self.0 | other.0)
    }
}

impl BitAnd for Stones {
    type Output = Stones;
    #[inline]
    fn bitand(self, other: Stones) -> Stones {
        Stones(self.0 & other.0)
    }
}

impl Sub for Stones {
    type Output = Stones;
    #[inline]
    fn sub(self, other: Stones) -> Stones {
        Stones(self.0 & !other.0)
    }
}

impl Not for Stones {
    type Output = Stones;
    #[inline]
    fn not(self) -> Stones {
        Stones::ALL - self
    }
}

impl fmt::Debug for Stones {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
