//! Counting a table's positions, in each of the ways that a report does.

use morris_board::{Material, Outcome, Variant};
use morris_db::{Counts, Metric, Summary};
use rayon::prelude::*;

use super::board::{self, ALL, Board, Union};
use super::score::Score;
use super::slabs::Slabs;

/// What a table holds.
pub struct Counted {
    /// By score, the symmetry classes.
    classes: Vec<u64>,
    /// All positions, with the symmetric ones counted apart.
    raw: Counts,
    /// The classes that pass Gasser's filter, in the tables that he built.
    pub gasser: Option<Counts>,
}

fn add(counts: &mut Counts, score: Score, positions: u64) {
    match score.parts().0 {
        Outcome::Win => counts.wins += positions,
        Outcome::Draw => counts.draws += positions,
        Outcome::Loss => counts.losses += positions,
    }
}

impl Counted {
    /// Counts a table whose fixed stones are the opponent's.
    pub fn of(slabs: &Slabs, gasser: Option<&Gasser>) -> Counted {
        let gasser = gasser.filter(|_| slabs.table.mover_hand + slabs.table.opponent_hand == 0);
        let nothing = || Counted {
            classes: vec![0; Score::END],
            raw: Counts::default(),
            gasser: gasser.map(|_| Counts::default()),
        };
        let add_slab = |mut counted: Counted, slab| {
            counted.add_slab(slabs, slab, gasser);
            counted
        };
        (0..slabs.fixed.len())
            .into_par_iter()
            .fold(nothing, add_slab)
            .reduce(nothing, Counted::plus)
    }

    fn add_slab(&mut self, slabs: &Slabs, slab: usize, gasser: Option<&Gasser>) {
        let opponent = slabs.fixed[slab];
        let symmetries = slabs.index.symmetries_keeping(opponent);
        // The slab stands for every image of its fixed stones.
        let images = 16 / (1 + symmetries.len() as u64);
        let points = Union::new(board::each(slabs.index.free(opponent)));
        let table = slabs.table;
        let gasser = gasser.filter(|gasser| gasser.explains(opponent, table.mover));
        for (score, &set) in slabs.slab(slab).zip(&slabs.sets) {
            add(&mut self.raw, score, images);
            // A class counts in its least slot.
            if symmetries.iter().any(|symmetry| symmetry.of(set) < set) {
                continue;
            }
            self.classes[usize::from(score.0)] += 1;
            if let Some((gasser, counts)) = gasser.zip(self.gasser.as_mut())
                && gasser.explains(points.of(set), table.opponent)
            {
                add(counts, score, 1);
            }
        }
    }

    fn plus(mut self, other: Counted) -> Counted {
        for (sum, classes) in self.classes.iter_mut().zip(other.classes) {
            *sum += classes;
        }
        self.raw = self.raw + other.raw;
        self.gasser = self.gasser.zip(other.gasser).map(|(ours, theirs)| ours + theirs);
        self
    }

    /// What a header has wrong, if anything. The scores are in `metric`, and the header's are too
    /// unless it has only outcomes.
    pub fn fault_in(
        &self,
        header: &Summary,
        slabs: &Slabs,
        metric: Metric,
    ) -> Option<&'static str> {
        let mut ours = vec![0; Score::END];
        for (score, &classes) in (0..).zip(&self.classes).filter(|&(_, &classes)| classes > 0) {
            let value = Score(score).value(metric);
            ours[usize::from(Score::of(value, header.metric()).0)] += classes;
        }
        let mut theirs = vec![0; Score::END];
        for (value, classes) in header.histogram() {
            theirs[usize::from(Score::of(value, header.metric()).0)] += classes;
        }
        // The longest win has the lowest score above a draw's.
        let mut wins = Score::DRAW.0 + 1..Score::END as u16;
        let longest = wins.find(|&score| self.classes[usize::from(score)] > 0).map(Score);
        let named = header.longest_win().map(|position| {
            let mover = position.turn();
            slabs.score(position.stones(mover).bits(), position.stones(mover.other()).bits())
        });
        if ours != theirs {
            Some("its counts of classes")
        } else if header.raw() != self.raw {
            Some("its raw counts")
        } else if header.gasser() != self.gasser {
            Some("Gasser's counts")
        } else if named.is_some() && named != longest {
            Some("its longest win")
        } else {
            None
        }
    }
}

/// Gasser's filter: the other side must have lost enough stones to explain a side's mills.
pub struct Gasser {
    /// For any points, the mills that have one of them.
    touched: Union<u64>,
    /// For any mills, the fewest stones that touch them all. One move can have closed all the
    /// mills through one stone, and that took one capture.
    captures: Vec<u8>,
}

impl Gasser {
    /// The filter, if the rules are his.
    pub fn of(board: &Board) -> Option<Gasser> {
        if board.rules != Variant::Nine.switches() {
            return None;
        }
        let touched = Union::which(board.mills.iter().copied());
        let mut captures = vec![0];
        for mills in 1..1usize << board.mills.len() {
            // Some stone of the first mill is among the fewest.
            let first = board.mills[mills.trailing_zeros() as usize];
            let others = |stone| captures[mills & !(touched.of(stone) as usize)];
            captures.push(1 + board::each(first).map(others).min().expect("a mill has stones"));
        }
        Some(Gasser { touched, captures })
    }

    /// Whether a side can have these stones while the other has so many left.
    fn explains(&self, stones: u32, others_left: u8) -> bool {
        let whole_mills = !self.touched.of(ALL & !stones) as usize % self.captures.len();
        self.captures[whole_mills] <= 9 - others_left
    }

    /// The height of a table's bar in figure 11, in percent. It is a share of both tables of the
    /// pair, which are the same size.
    pub fn bar(table: Material, counts: Counts) -> f64 {
        let tables = if table.mover == table.opponent { 1 } else { 2 };
        100.0 * counts.wins as f64 / (tables * counts.total()) as f64
    }
}
