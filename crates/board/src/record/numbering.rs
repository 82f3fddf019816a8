//! Move numbers, which are the one check that a text has on its own moves.

/// One way of counting: turn `t`, from 0, has the number `first + (t + offset) / per_number`.
#[derive(Clone, Copy, Debug)]
struct Scheme {
    first: usize,
    offset: usize,
    per_number: usize,
}

/// The ways of counting that all of a game's numbers so far have fitted.
#[derive(Clone, Debug)]
pub struct Numbering {
    /// PGN's way comes first, while it fits. Empty before the first number.
    schemes: Vec<Scheme>,
    black_starts: bool,
}

impl Numbering {
    pub const fn new(black_starts: bool) -> Numbering {
        Numbering { schemes: Vec::new(), black_starts }
    }

    pub const fn is_numbered(&self) -> bool {
        !self.schemes.is_empty()
    }

    /// Whether the numbers fit only if each side's move has one of its own.
    pub fn counts_plies(&self) -> bool {
        self.schemes.first().is_some_and(|scheme| scheme.per_number == 1)
    }

    /// The number of the first turn.
    pub fn first(&self) -> Option<usize> {
        self.schemes.first().map(|scheme| scheme.first)
    }

    /// The numbering of a variation that starts after `turns` turns.
    pub fn after(&self, turns: usize) -> Numbering {
        let schemes = self.schemes.iter().map(|&Scheme { first, offset, per_number }| Scheme {
            first: first + (turns + offset) / per_number,
            offset: (turns + offset) % per_number,
            per_number,
        });
        Numbering { schemes: schemes.collect(), black_starts: self.black_starts ^ (turns % 2 == 1) }
    }

    /// What is left if the turn after `turns` others has this number; `None` if it cannot.
    pub fn with(&self, number: usize, is_blacks: bool, turns: usize) -> Option<Numbering> {
        let mut schemes = self.schemes.clone();
        if schemes.is_empty() {
            // PGN's way; pairs from whichever side starts; and a number for each ply.
            let ways = [(usize::from(self.black_starts), 2), (0, 2), (0, 1)];
            schemes.extend(ways.into_iter().filter_map(|(offset, per_number)| {
                let first = number.checked_sub((turns + offset) / per_number)?;
                Some(Scheme { first, offset, per_number })
            }));
        }
        schemes.retain(|&Scheme { first, offset, per_number }| {
            first + (turns + offset) / per_number == number
                && (!is_blacks || (per_number == 2 && (turns + offset) % 2 == 1))
        });
        (!schemes.is_empty()).then_some(Numbering { schemes, ..*self })
    }

    /// What is left if a turn has no number; `None` if it must have one.
    pub fn without(&self) -> Option<Numbering> {
        let schemes = self.schemes.iter().copied().filter(|scheme| scheme.per_number == 2);
        (!self.counts_plies()).then(|| Numbering { schemes: schemes.collect(), ..*self })
    }
}
