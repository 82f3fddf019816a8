//! The order in which the sheets of a pair are swept.

use morris_board::tiling::{Layout, Sheet};

/// The sheets in which one side has an even number of stones on the middle ring's spokes, or an odd
/// number; or all the sheets.
///
/// About every other move of that side changes the number by one. So if the four halves of a pair
/// are swept in the right order, news travels up to four plies in a round, and not two.
#[derive(Clone, Copy)]
pub struct Half {
    /// The places that count, for the mover and the opponent.
    counted: [u8; 2],
    pub parity: usize,
}

impl Half {
    pub const WHOLE: Half = Half { counted: [0; 2], parity: 0 };

    /// A round of sweeps through one or two tables, each as the table's index and its half.
    pub fn round(tables: usize) -> Vec<(usize, Half)> {
        const SPOKES: u8 = 0b0101_0101;
        // The stones that count are those of the stronger side, which moves in the first table. The
        // weaker side starts, since its losses are what the stronger side's wins follow from.
        let [moving, waiting] =
            [[SPOKES, 0], [0, SPOKES]].map(|counted| move |parity| Half { counted, parity });
        match tables {
            1 => vec![(0, Half::WHOLE)],
            _ => vec![(1, waiting(0)), (0, moving(1)), (1, waiting(1)), (0, moving(0))],
        }
    }

    pub fn has(self, sheet: &Sheet) -> bool {
        let ring = sheet.middle.ring();
        let counted = ring.mover & self.counted[0] | ring.opponent & self.counted[1];
        counted.count_ones() as usize % 2 == self.parity
    }

    /// The half's sheets among some, each with its index there and with the next of them.
    #[inline(always)]
    pub fn among(self, sheets: &[Sheet]) -> impl Iterator<Item = (usize, &Sheet, Option<&Sheet>)> {
        let mut own = sheets.iter().enumerate().filter(move |own| self.has(own.1)).peekable();
        std::iter::from_fn(move || {
            own.next().map(|(index, sheet)| (index, sheet, own.peek().map(|next| next.1)))
        })
    }

    pub fn tiles_in(self, layout: &Layout) -> usize {
        layout.sheets().iter().filter(|sheet| self.has(sheet)).map(Sheet::tiles).sum()
    }
}
