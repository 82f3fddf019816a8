use crate::{Point, Rules, Stones};

/// What a reader must know about a text, and the text does not say. Wherever one is asked for,
/// plain [`Rules`] will do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// The rules of its games.
    pub rules: Rules,
    /// How its points are counted, if it numbers them.
    pub numbers: Numbers,
    /// Whether a game is read although its variant is unknown, or differs from the rules in detail.
    pub any_variant: bool,
}

impl Dialect {
    /// Its numbers, on the board of its rules.
    pub const fn numbering(self) -> Numbers {
        self.numbers.on(self.rules)
    }

    /// This dialect with [`Dialect::any_variant`] set.
    pub const fn of_any_variant(self) -> Dialect {
        Dialect { any_variant: true, ..self }
    }
}

impl From<Rules> for Dialect {
    fn from(rules: Rules) -> Dialect {
        Dialect { rules, ..Dialect::default() }
    }
}

/// How numbered points are counted, in reading order from `a7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    first: u8,
    points: Stones,
}

impl Default for Numbers {
    fn default() -> Numbers {
        Numbers::FROM_ONE
    }
}

impl Numbers {
    /// From 0 to 23, as many programs do.
    pub const FROM_ZERO: Numbers = Numbers { first: 0, points: Stones::ALL };
    /// From 1 to 24, as PlayOK and old books do.
    pub const FROM_ONE: Numbers = Numbers { first: 1, points: Stones::ALL };

    /// The same way to count, over the points of the rules' board.
    pub const fn on(self, rules: Rules) -> Numbers {
        Numbers { points: rules.points(), ..self }
    }

    /// The numbers that points have.
    pub const fn range(self) -> std::ops::RangeInclusive<u8> {
        self.first..=self.first + self.points.len() - 1
    }

    /// The point with a number.
    pub fn point(self, number: usize) -> Option<Point> {
        self.points.iter().find(|&point| usize::from(self.of(point)) == number)
    }

    /// The number of one of the board's points.
    pub fn of(self, point: Point) -> u8 {
        let reading_order = |point: Point| (6 - point.coordinates().1, point.coordinates().0);
        let before =
            self.points.iter().filter(|&other| reading_order(other) < reading_order(point));
        self.first + before.count() as u8
    }

    /// The other way to count.
    pub const fn other(self) -> Numbers {
        Numbers { first: 1 - self.first, ..self }
    }
}
