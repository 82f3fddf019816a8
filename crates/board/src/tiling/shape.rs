use std::sync::LazyLock;

use super::Twist;

/// The stones on one ring, a bit for each of its eight places. Even places lie on the spokes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ring {
    /// The stones of the side to move.
    pub mover: u8,
    /// Those of the other side.
    pub opponent: u8,
}

impl Ring {
    /// The ring after a twist.
    pub fn twisted(self, twist: Twist) -> Ring {
        Ring { mover: twist.places(self.mover), opponent: twist.places(self.opponent) }
    }

    /// The ring with the colours exchanged.
    pub const fn swapped(self) -> Ring {
        Ring { mover: self.opponent, opponent: self.mover }
    }

    /// The places without a stone.
    pub const fn empty(self) -> u8 {
        !(self.mover | self.opponent)
    }

    /// The ring's shape, and the first twist that takes the shape's own ring to this one.
    #[inline]
    pub fn shape(self) -> (Shape, Twist) {
        CATALOGUE.shape_of(self)
    }

    const fn key(self) -> usize {
        (self.mover as usize) << 8 | self.opponent as usize
    }

    fn least_image(self) -> Ring {
        Twist::all().map(|twist| self.twisted(twist)).fold(self, Ring::min)
    }

    fn counts(self) -> (u8, u8) {
        (self.mover.count_ones() as u8, self.opponent.count_ones() as u8)
    }
}

/// A ring up to the symmetries of the square. Shapes are numbered family by family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape(u16);

impl Shape {
    /// How many there are.
    pub const COUNT: usize = 954;

    /// Every shape, by its index.
    pub fn all() -> impl Iterator<Item = Shape> {
        (0..Shape::COUNT as u16).map(Shape)
    }

    /// Its number among all the shapes.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The ring that stands for the shape.
    #[inline]
    pub fn ring(self) -> Ring {
        CATALOGUE.shapes[self.index()].ring
    }

    /// The shapes with as many stones.
    #[inline]
    pub fn family(self) -> Family {
        CATALOGUE.shapes[self.index()].family
    }

    /// The shape's number within its family.
    #[inline]
    pub fn rank(self) -> usize {
        CATALOGUE.entry(self).rank(self)
    }

    /// An index into [`Shape::stabilisers`].
    #[inline]
    pub(super) fn stabiliser(self) -> usize {
        usize::from(CATALOGUE.shapes[self.index()].stabiliser)
    }

    /// The groups of twists that leave some shape's ring unchanged.
    pub(super) fn stabilisers() -> &'static [Vec<Twist>] {
        &CATALOGUE.stabilisers
    }
}

/// The shapes with the same numbers of stones.
///
/// Families are ordered by their number of stones, and then by how unevenly the sides share them,
/// so that neither a move nor a change of sides often reverses the order of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family {
    index: u8,
    /// The number of stones of the side to move.
    pub mover: u8,
    /// That of the other side.
    pub opponent: u8,
    size: u8,
    first: u16,
}

impl Family {
    /// How many there are.
    pub const COUNT: usize = 45;

    /// Every family, by its index.
    pub fn all() -> impl Iterator<Item = Family> + Clone {
        CATALOGUE.families.iter().copied()
    }

    /// The family with these numbers of stones, if they fit on a ring.
    #[inline]
    pub fn of(mover: u8, opponent: u8) -> Option<Family> {
        *CATALOGUE.by_counts.get(usize::from(mover))?.get(usize::from(opponent))?
    }

    /// Its number among all the families.
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The family with the colours exchanged.
    #[inline]
    pub fn swapped(self) -> Family {
        Family::of(self.opponent, self.mover).unwrap_or(self)
    }

    /// The number of shapes.
    pub const fn size(self) -> usize {
        self.size as usize
    }

    /// The shape with this [rank](Shape::rank).
    pub const fn shape(self, rank: usize) -> Shape {
        Shape(self.first + rank as u16)
    }

    /// The [`Shape::stabiliser`] of each shape from a rank on.
    #[inline(always)]
    pub(super) fn stabilisers_from(self, rank: usize) -> impl Iterator<Item = usize> {
        let entries = &CATALOGUE.shapes[usize::from(self.first)..][rank..self.size()];
        entries.iter().map(|entry| usize::from(entry.stabiliser))
    }

    /// Its shapes, by their rank.
    pub fn shapes(self) -> impl DoubleEndedIterator<Item = Shape> + Clone {
        (self.first..self.first + u16::from(self.size)).map(Shape)
    }
}

pub(super) struct Entry {
    ring: Ring,
    pub family: Family,
    pub stabiliser: u8,
}

impl Entry {
    /// The rank of `shape`, whose entry this is, within its family.
    #[inline]
    pub const fn rank(&self, shape: Shape) -> usize {
        (shape.0 - self.family.first) as usize
    }
}

pub(super) struct Catalogue {
    shapes: Vec<Entry>,
    families: Vec<Family>,
    stabilisers: Vec<Vec<Twist>>,
    by_counts: [[Option<Family>; 9]; 9],
    /// `8 * shape + twist` for each [`Ring::key`].
    by_ring: Vec<u16>,
}

pub(super) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let mut rings: Vec<Ring> = (0..=255)
        .flat_map(|mover| (0..=255).map(move |opponent| Ring { mover, opponent }))
        .filter(|ring| ring.mover & ring.opponent == 0 && *ring == ring.least_image())
        .collect();
    // Within a family, the order survives a change of sides, so a sweep reads rows in order.
    rings.sort_by_cached_key(|&ring| {
        let (mover, opponent) = ring.counts();
        let colourless = ring.min(ring.swapped().least_image());
        (mover + opponent, mover.abs_diff(opponent), mover, colourless, ring)
    });

    let mut catalogue = Catalogue {
        shapes: Vec::new(),
        families: Vec::new(),
        stabilisers: Vec::new(),
        by_counts: [[None; 9]; 9],
        by_ring: vec![0; 1 << 16],
    };
    for members in rings.chunk_by(|a, b| a.counts() == b.counts()) {
        let (mover, opponent) = members[0].counts();
        let index = catalogue.families.len() as u8;
        let first = catalogue.shapes.len() as u16;
        let family = Family { index, mover, opponent, size: members.len() as u8, first };
        catalogue.families.push(family);
        catalogue.by_counts[usize::from(mover)][usize::from(opponent)] = Some(family);
        for &ring in members.iter() {
            catalogue.add(ring, family);
        }
    }
    catalogue
});

impl Catalogue {
    #[inline]
    pub fn shape_of(&self, ring: Ring) -> (Shape, Twist) {
        shape_and_twist(self.by_ring[ring.key()])
    }

    /// The same for two rings, the lower first. Which one that is is a coin toss, so there is no branch.
    #[inline]
    pub fn shapes_in_order(&self, rings: [Ring; 2]) -> [(Shape, Twist); 2] {
        let [one, other] = rings.map(|ring| self.by_ring[ring.key()]);
        [one.min(other), one.max(other)].map(shape_and_twist)
    }

    #[inline]
    pub fn entry(&self, shape: Shape) -> &Entry {
        &self.shapes[shape.index()]
    }

    fn add(&mut self, ring: Ring, family: Family) {
        let shape = self.shapes.len() as u16;
        for twist in (0..8).rev().map(Twist::from_index) {
            self.by_ring[ring.twisted(twist).key()] = shape << 3 | twist.index() as u16;
        }
        let group: Vec<Twist> = Twist::all().filter(|&twist| ring.twisted(twist) == ring).collect();
        let known = self.stabilisers.iter().position(|other| *other == group);
        let stabiliser = known.unwrap_or(self.stabilisers.len()) as u8;
        if known.is_none() {
            self.stabilisers.push(group);
        }
        self.shapes.push(Entry { ring, family, stabiliser });
    }
}

/// The parts of an entry of [`Catalogue::by_ring`].
#[inline]
const fn shape_and_twist(entry: u16) -> (Shape, Twist) {
    (Shape(entry >> 3), Twist::from_index(entry as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ring_is_a_twist_of_its_shape() {
        assert_eq!(CATALOGUE.shapes.len(), Shape::COUNT);
        assert_eq!(Family::all().count(), Family::COUNT);
        for (mover, opponent) in (0..=255).flat_map(|a| (0..=255).map(move |b| (a, b & !a))) {
            let ring = Ring { mover, opponent };
            let (shape, twist) = ring.shape();
            assert_eq!(shape.ring().twisted(twist), ring);
        }
    }
}
