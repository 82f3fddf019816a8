use crate::Point;

/// A turn or a part of one: a stone placed or moved, up to two captures, or both.
///
/// Written `d6`, `d6-d5`, `g7xb6`, `d6-d5xc3`, `g7xb6xd6`, or `xb6` for a capture alone. Parsing
/// also accepts capitals, `×`, any dash or arrow, spaces, points as numbers (`21-20x3`), words
/// (`21 to 20 pounds 3`), and older Sanmill's `(2,3)->(2,4)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) from: Option<Point>,
    pub(crate) to: Option<Point>,
    pub(crate) takes: [Option<Point>; 2],
}

impl Move {
    pub(crate) const NOTHING: Move = Move { from: None, to: None, takes: [None; 2] };

    /// A stone from the hand onto `to`.
    pub const fn place(to: Point) -> Move {
        Move { to: Some(to), ..Move::NOTHING }
    }

    /// A slide or a flight.
    pub const fn shift(from: Point, to: Point) -> Move {
        Move { from: Some(from), ..Move::place(to) }
    }

    /// A capture alone, for a mill that is already closed.
    pub const fn take(point: Point) -> Move {
        Move { takes: [Some(point), None], ..Move::NOTHING }
    }

    /// This move followed by one more capture, unless it has two already.
    pub const fn and_take(self, point: Point) -> Option<Move> {
        match self.takes {
            [None, _] => Some(Move { takes: [Some(point), None], ..self }),
            [first, None] => Some(Move { takes: [first, Some(point)], ..self }),
            _ => None,
        }
    }

    /// The point that the stone leaves, unless it comes from the hand.
    pub const fn from(self) -> Option<Point> {
        self.from
    }

    /// The point that the stone lands on, unless the move is a capture alone.
    pub const fn to(self) -> Option<Point> {
        self.to
    }

    /// The stones taken, in order.
    #[inline]
    pub fn takes(self) -> impl Iterator<Item = Point> + Clone {
        // Every move that is made comes through here, and a flattened array is slow to walk.
        self.takes[0].into_iter().chain(self.takes[1])
    }

    /// Whether the move places or takes a stone.
    #[inline]
    pub const fn restarts_counter(self) -> bool {
        self.from.is_none() || self.takes[0].is_some()
    }

    /// The move in single steps: the placement, slide or flight, and then each capture.
    pub fn steps(self) -> impl Iterator<Item = Move> {
        let motion = self.to.map(|_| Move { takes: [None; 2], ..self });
        motion.into_iter().chain(self.takes().map(Move::take))
    }
}
