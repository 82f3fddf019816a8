/// One of the eight symmetries of the square, acting on the eight places of a ring.
///
/// Bit 2 reflects, then bit 1 rotates by a quarter and bit 0 by a half. The half rotation commutes
/// with everything, so multiplication keeps the pairs `{2k, 2k + 1}` together: that is what lets
/// a move shuffle a tile within 16-byte lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Twist(u8);

/// The image of every set of places under every twist.
static IMAGES: [[u8; 256]; 8] = {
    let mut images = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 * 8 {
        let twist = index / 2048;
        let set = index / 8 % 256;
        let place = index % 8;
        images[twist][set] |= ((set >> place & 1) as u8) << Twist(twist as u8).place(place as u8);
        index += 1;
    }
    images
};

impl Twist {
    /// The twist that changes nothing.
    pub const IDENTITY: Twist = Twist(0);

    /// All eight, by their index.
    pub fn all() -> impl Iterator<Item = Twist> + Clone {
        (0..8).map(Twist)
    }

    /// The twist of the lowest three bits of a number.
    pub const fn from_index(index: usize) -> Twist {
        Twist(index as u8 & 7)
    }

    /// Its number, from 0 to 7.
    pub const fn index(self) -> usize {
        (self.0 & 7) as usize
    }

    /// Where a place goes.
    pub const fn place(self, place: u8) -> u8 {
        let reflected = if self.0 & 4 == 0 { place } else { 8 - place };
        (reflected + (self.0 & 2) + 4 * (self.0 & 1)) % 8
    }

    /// Where a set of places goes.
    #[inline]
    pub fn places(self, set: u8) -> u8 {
        IMAGES[self.index()][usize::from(set)]
    }

    /// The twist that applies `first` and then this one.
    #[inline]
    pub const fn after(self, first: Twist) -> Twist {
        // A twist is fixed by whether it reflects and by where it sends place 0.
        let origin = self.place(first.place(0));
        Twist((self.0 ^ first.0) & 4 | origin & 2 | origin >> 2)
    }

    /// The twist that undoes this one.
    #[inline]
    pub const fn inverse(self) -> Twist {
        // Only the two quarter rotations are not their own inverses.
        if self.0 & 6 == 2 { Twist(self.0 ^ 1) } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_and_inverses_act_as_they_should() {
        for (a, b) in Twist::all().flat_map(|a| Twist::all().map(move |b| (a, b))) {
            assert!((0..8).all(|place| a.after(b).place(place) == a.place(b.place(place))));
            assert_eq!(a.after(a.inverse()), Twist::IDENTITY);
            assert_eq!(a.after(b).index() / 2, (a.index() / 2) ^ (b.index() / 2));
        }
    }
}
