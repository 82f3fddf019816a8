//! Move numbers, which are the one check that a text has on its own moves.

use crate::Side;

/// One way of counting: turn `t`, from 0, has the number `first + (t + offset) / 2`.
#[derive(Clone, Copy, Debug)]
struct Scheme {
    first: usize,
    offset: usize,
}

/// The ways of counting that all of a game's numbers so far have fitted. There are two where Black
/// starts: PGN gives each number to White, and others to whichever side moved first.
#[derive(Clone, Debug)]
pub struct Numbering {
    /// PGN's way comes first, while it fits. Empty before the first number.
    schemes: Vec<Scheme>,
    black_starts: bool,
}

impl Numbering {
    pub const fn new(first_mover: Side) -> Numbering {
        Numbering { schemes: Vec::new(), black_starts: matches!(first_mover, Side::Black) }
    }

    pub const fn is_numbered(&self) -> bool {
        !self.schemes.is_empty()
    }

    /// The number of the first turn.
    pub fn first(&self) -> Option<usize> {
        self.schemes.first().map(|scheme| scheme.first)
    }

    /// The numbering of a variation whose first turn PGN gives this number. It may also count as its
    /// game does if Black began that, or be one ahead, as Sanmill is after a capture.
    pub fn from_about(first: usize, first_mover: Side) -> Numbering {
        let mut numbering = Numbering::new(first_mover);
        let own = usize::from(numbering.black_starts);
        let other = Scheme { first: (first + own).saturating_sub(1), offset: 1 - own };
        numbering.schemes =
            vec![Scheme { first, offset: own }, other, Scheme { first: first + 1, offset: own }];
        numbering
    }

    /// What is left if the turn after `turns` others has this number; `None` if it cannot.
    pub fn with(&self, number: usize, is_blacks: bool, turns: usize) -> Option<Numbering> {
        let mut schemes = self.schemes.clone();
        if schemes.is_empty() {
            let scheme =
                |offset| Some(Scheme { first: number.checked_sub((turns + offset) / 2)?, offset });
            schemes.extend([usize::from(self.black_starts), 0].into_iter().filter_map(scheme));
        }
        schemes.retain(|&Scheme { first, offset }| {
            first + (turns + offset) / 2 == number && (!is_blacks || (turns + offset) % 2 == 1)
        });
        (!schemes.is_empty()).then_some(Numbering { schemes, ..*self })
    }
}
