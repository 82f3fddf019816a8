use crate::tiling::Twist;
use crate::{Point, Position, Stones};

/// One of the 16 symmetries of the board: a rotation or reflection of the square, with or without
/// an exchange of the inner and outer rings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    twist: Twist,
    inside_out: bool,
}

impl Symmetry {
    /// All 16, the identity first.
    pub fn all() -> impl Iterator<Item = Symmetry> + Clone {
        Twist::all()
            .flat_map(|twist| [false, true].map(|inside_out| Symmetry { twist, inside_out }))
    }

    /// Where a point goes.
    pub fn point(self, point: Point) -> Point {
        let ring = if self.inside_out { 2 - point.ring() } else { point.ring() };
        Point::on_ring(ring, self.twist.place(point.place()))
    }

    /// Where a set of points goes.
    pub fn stones(self, stones: Stones) -> Stones {
        let [inner, middle, outer, _] = stones.bits().to_le_bytes().map(|b| self.twist.places(b));
        let rings =
            if self.inside_out { [outer, middle, inner, 0] } else { [inner, middle, outer, 0] };
        Stones::from_bits(u32::from_le_bytes(rings))
    }
}

impl Position {
    /// The position seen through one of the board's symmetries.
    pub fn transformed(&self, symmetry: Symmetry) -> Position {
        let mover = symmetry.stones(self.mover);
        let opponent = symmetry.stones(self.opponent);
        Position { mover, opponent, ..*self }
    }

    /// The one position that stands for all 16 images of this one: the same for any two positions
    /// of a symmetry class, and different for any others.
    ///
    /// ```
    /// use morris_board::{Position, Rules};
    ///
    /// let rules = Rules::default();
    /// let start = Position::start(rules);
    /// let after = |turn| start.after(rules, turn).canonical();
    /// let mut openings: Vec<Position> = start.moves(rules).into_iter().map(after).collect();
    /// openings.sort();
    /// openings.dedup();
    /// assert_eq!(openings.len(), 4);
    /// ```
    pub fn canonical(&self) -> Position {
        Symmetry::all().map(|symmetry| self.transformed(symmetry)).fold(*self, Position::min)
    }

    /// A number for the position's symmetry class, whatever its colours and its counter. It is the
    /// least `mover + (opponent << 24)` of its images, with the two hands from the bits 48 and 52 on.
    pub fn class_number(&self) -> u64 {
        let number = |image: Position| {
            u64::from(image.mover.bits()) | u64::from(image.opponent.bits()) << 24
        };
        let images = Symmetry::all().map(|symmetry| number(self.transformed(symmetry)));
        images.fold(u64::MAX, u64::min)
            | u64::from(self.mover_hand) << 48
            | u64::from(self.opponent_hand) << 52
    }

    /// The number of different positions in its symmetry class.
    pub fn class_size(&self) -> u8 {
        let [mover, opponent] =
            [self.mover, self.opponent].map(|stones| stones.bits().to_le_bytes()[1]);
        // Most twists already change the middle ring.
        let twists = Twist::all()
            .filter(|twist| twist.places(mover) == mover && twist.places(opponent) == opponent);
        let symmetries =
            twists.flat_map(|twist| [false, true].map(|inside_out| Symmetry { twist, inside_out }));
        16 / symmetries.filter(|&symmetry| self.transformed(symmetry) == *self).count() as u8
    }
}
