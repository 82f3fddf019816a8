use crate::{Point, Rules};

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbers {
    /// From 0 to 23, as many programs do.
    FromZero = 0,
    /// From 1 to 24, as PlayOK and old books do.
    #[default]
    FromOne = 1,
}

impl Numbers {
    /// The point with a number.
    pub fn point(self, number: usize) -> Option<Point> {
        Point::all().find(|&point| usize::from(self.of(point)) == number)
    }

    /// The number of a point.
    pub fn of(self, point: Point) -> u8 {
        let reading_order = |point: Point| (6 - point.coordinates().1, point.coordinates().0);
        let before = Point::all().filter(|&other| reading_order(other) < reading_order(point));
        self as u8 + before.count() as u8
    }

    /// The other way to count.
    pub const fn other(self) -> Numbers {
        match self {
            Numbers::FromZero => Numbers::FromOne,
            Numbers::FromOne => Numbers::FromZero,
        }
    }
}
