//! The counts of a header that a table's codes do not give, since they need each tile's pattern.

use std::ops::AddAssign;

use morris_board::tiling::{Cells, Pattern};
use morris_db::Counts;

/// The outcomes of all positions, and of the classes that pass a filter.
#[derive(Clone, Copy, Default)]
pub struct Census {
    /// In 64ths of a position.
    raw: Counter,
    filtered: Counter,
}

impl Census {
    /// Counts the positions that some cells of a tile stand for, given the tile's wins and losses.
    #[inline(always)]
    pub fn add_raw(&mut self, outcomes: (Cells, Cells), cells: Cells, pattern: &Pattern) {
        self.raw.add(outcomes, cells, pattern.weight);
    }

    /// Counts the classes of the cells that pass the filter.
    #[inline(always)]
    pub fn add_filtered(&mut self, outcomes: (Cells, Cells), cells: Cells, pattern: &Pattern) {
        self.filtered.add(outcomes, cells & pattern.kept, 1);
    }

    pub fn raw(&self) -> Counts {
        let Counts { wins, draws, losses } = self.raw.counts();
        Counts { wins: wins / 64, draws: draws / 64, losses: losses / 64 }
    }

    pub fn filtered(&self) -> Counts {
        self.filtered.counts()
    }
}

impl AddAssign for Census {
    #[inline(always)]
    fn add_assign(&mut self, other: Census) {
        for (own, other) in [(&mut self.raw, other.raw), (&mut self.filtered, other.filtered)] {
            own.all += other.all;
            own.wins += other.wins;
            own.losses += other.losses;
        }
    }
}

/// Adds up outcomes. The draws are what is left, so they need no counting.
#[derive(Clone, Copy, Default)]
struct Counter {
    all: u64,
    wins: u64,
    losses: u64,
}

impl Counter {
    #[inline(always)]
    fn add(&mut self, (wins, losses): (Cells, Cells), cells: Cells, weight: u32) {
        let weighed = |cells: Cells| u64::from(weight) * u64::from(cells.count_ones());
        self.all += weighed(cells);
        self.wins += weighed(cells & wins);
        self.losses += weighed(cells & losses);
    }

    fn counts(self) -> Counts {
        Counts { wins: self.wins, draws: self.all - self.wins - self.losses, losses: self.losses }
    }
}
