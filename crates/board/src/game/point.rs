use std::fmt;

/// One of the 24 points of the board.
///
/// Points are indexed ring by ring from the inside out, and on each ring clockwise from the top
/// middle: `d5` is 0, `d6` is 8 and `a7` is 23. Even indexes lie on the spokes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u8);

impl Point {
    /// Every point, in index order.
    pub fn all() -> impl Iterator<Item = Point> + Clone {
        (0..24).map(Point)
    }

    pub(crate) const fn on_ring(ring: u8, place: u8) -> Point {
        Point(ring * 8 + place % 8)
    }

    pub(crate) const fn from_bit(bit: u32) -> Point {
        Point(bit as u8)
    }

    /// The point with a name such as `d6`, in either case.
    pub fn from_name(name: &str) -> Option<Point> {
        let &[file, rank] = name.as_bytes() else { return None };
        let wanted = (file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        Point::all().find(|point| point.coordinates() == wanted)
    }

    /// The index, from 0 to 23.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// File and rank, each from 0 to 6: `a1` is `(0, 0)`.
    pub const fn coordinates(self) -> (u8, u8) {
        const COMPASS: [(i8, i8); 8] =
            [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
        let (east, north) = COMPASS[self.place() as usize];
        let radius = self.ring() as i8 + 1;
        ((3 + east * radius) as u8, (3 + north * radius) as u8)
    }

    /// The letter and the digit of its name.
    pub(crate) const fn name(self) -> [u8; 2] {
        let (file, rank) = self.coordinates();
        [b'a' + file, b'1' + rank]
    }

    pub(crate) const fn ring(self) -> u8 {
        self.0 / 8
    }

    pub(crate) const fn place(self) -> u8 {
        self.0 % 8
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(str::from_utf8(&self.name()).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
