//! A table in an array, with the classic index.
//!
//! One side's stones are *fixed*: of their 16 images, the least is taken. A *slab* has a slot for
//! each way to put the other side's stones on the points that remain free. Such a *set* has bit `i`
//! for the `i`th free point, and the slots are in the order of the sets as numbers.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use morris_board::{Material, Position, Side, Stones};
use morris_db::{Metric, Tablebase};
use rayon::prelude::*;

use super::board::{self, ALL, Union};
use super::score::Score;
use crate::Error;
use crate::check::failure::Failure;
use crate::memory::Atomics;

/// The entries that one thread reads at a time.
const CHUNK: usize = 1 << 18;

pub struct Index {
    /// Those of the board.
    points: u32,
    symmetries: Vec<Union<u32>>,
    /// By number of stones, the fixed stones of each slab.
    fixed: [Vec<u32>; 25],
    /// For any stones, 16 times the number of their slab, plus a symmetry that takes them there.
    slab: Vec<u32>,
    /// For any set, how many smaller sets have as many stones.
    rank: Vec<u32>,
    /// By a byte of fixed stones and a byte of others, the latter as a set of free points.
    squeezed: Vec<[u8; 256]>,
    /// By a byte of fixed stones, its free points.
    free: [u8; 256],
}

fn index_of(points: u32) -> Index {
    let symmetries = board::symmetries();
    let mut fixed = <[Vec<u32>; 25]>::default();
    let mut slab = Vec::new();
    let mut rank = Vec::new();
    let mut seen = [0; 25];
    for stones in 0..=ALL {
        let count = stones.count_ones() as usize;
        rank.push(seen[count]);
        seen[count] += 1;
        if stones & !points != 0 {
            slab.push(u32::MAX);
            continue;
        }
        let images =
            symmetries.iter().zip(0..).map(|(symmetry, number)| symmetry.of(stones) << 4 | number);
        let least = images.min().expect("there are symmetries");
        if least >> 4 == stones {
            slab.push(16 * fixed[count].len() as u32);
            fixed[count].push(stones);
        } else {
            slab.push(slab[least as usize >> 4] + least % 16);
        }
    }
    let squeeze = |fixed: u32, others: usize| {
        let free = board::each(!fixed & 0xFF).enumerate();
        free.map(|(bit, point)| u8::from(others as u32 & point != 0) << bit).sum()
    };
    let squeezed =
        (0..256).map(|fixed| std::array::from_fn(|others| squeeze(fixed, others))).collect();
    let free = std::array::from_fn(|fixed| (fixed as u8).count_zeros() as u8);
    Index { points, symmetries, fixed, slab, rank, squeezed, free }
}

impl Index {
    pub fn of(rings: u8) -> &'static Index {
        static BY_RINGS: [OnceLock<Index>; 4] = [const { OnceLock::new() }; 4];
        BY_RINGS[usize::from(rings)].get_or_init(|| index_of(board::points(rings)))
    }

    /// The points that some stones leave free.
    pub fn free(&self, fixed: u32) -> u32 {
        self.points & !fixed
    }

    /// Some points, as a set of those that `fixed` leaves free.
    #[inline]
    pub fn set(&self, fixed: u32, points: u32) -> u32 {
        let fixed = (!self.free(fixed)).to_le_bytes().map(usize::from);
        let points = points.to_le_bytes().map(usize::from);
        (0..3).rev().fold(0, |set, byte| {
            set << self.free[fixed[byte]] | u32::from(self.squeezed[fixed[byte]][points[byte]])
        })
    }

    /// The slab of a position, and its set there.
    #[inline]
    pub fn locate(&self, fixed: u32, others: u32) -> (usize, u32) {
        let entry = self.slab[fixed as usize] as usize;
        let symmetry = &self.symmetries[entry % 16];
        (entry / 16, self.set(symmetry.of(fixed), symmetry.of(others)))
    }

    /// The symmetries, but for the first, that leave some fixed stones as they are. They act on sets
    /// of the free points.
    pub fn symmetries_keeping(&self, fixed: u32) -> Vec<Union<u32>> {
        let on_sets = |symmetry: &Union<u32>| {
            let images = board::each(self.free(fixed)).map(|point| symmetry.of(point));
            Union::new(images.map(|image| self.set(fixed, image)))
        };
        let keeping = self.symmetries[1..].iter().filter(|symmetry| symmetry.of(fixed) == fixed);
        keeping.map(on_sets).collect()
    }

    /// Every set of so many stones beside so many fixed ones, in order.
    pub fn sets(&self, stones: u8, fixed: u8) -> Vec<u32> {
        (0..1 << (self.points.count_ones() - u32::from(fixed)))
            .filter(|set: &u32| set.count_ones() == stones.into())
            .collect()
    }
}

/// Whose stones are the fixed ones.
#[derive(Clone, Copy, PartialEq)]
pub enum By {
    Mover,
    Opponent,
}

impl By {
    /// Something of the mover's and the same of the opponent's, with the fixed side's first.
    fn fixed_first<T>(self, mover: T, opponent: T) -> (T, T) {
        if self == By::Mover { (mover, opponent) } else { (opponent, mover) }
    }
}

pub struct Slabs {
    pub table: Material,
    by: By,
    pub index: &'static Index,
    /// The fixed stones of each slab.
    pub fixed: &'static [u32],
    /// The set of each slot of a slab.
    pub sets: Vec<u32>,
    scores: Atomics<AtomicU16>,
    /// The entries that the reader gave.
    entries: u64,
    /// The symmetry classes that the table must have, and a position of one that has no entry.
    pub classes: u64,
    gap: Option<Position>,
}

impl Slabs {
    /// Copies every entry of a table, and looks for classes that have none.
    pub fn read(
        tables: &Tablebase,
        table: Material,
        metric: Metric,
        by: By,
    ) -> Result<Slabs, Error> {
        let (fixed_stones, other_stones) = by.fixed_first(table.mover, table.opponent);
        let index = Index::of(tables.rules().switches().rings);
        let fixed = &index.fixed[usize::from(fixed_stones)][..];
        let sets = index.sets(other_stones, fixed_stones);
        let scores = Atomics::new(fixed.len() * sets.len())?;
        let mut slabs =
            Slabs { table, by, index, fixed, sets, scores, entries: 0, classes: 0, gap: None };
        // This fails if the table lacks the metric, whereas its entries would come without it.
        tables.value_in(&slabs.position(fixed[0], slabs.sets[0]), metric)?;
        let starts = (0..tables.entries(table)?.len()).into_par_iter().step_by(CHUNK);
        let counts =
            starts.map_init(Vec::new, |slots, start| slabs.fill(tables, metric, start, slots));
        slabs.entries = counts.sum::<Result<u64, Error>>()?;
        let completed: Vec<_> =
            (0..fixed.len()).into_par_iter().map(|slab| slabs.complete(slab)).collect();
        for (classes, gap) in completed {
            slabs.classes += classes;
            slabs.gap = slabs.gap.or(gap);
        }
        Ok(slabs)
    }

    /// Copies one chunk of entries, and counts them.
    fn fill(
        &self,
        tables: &Tablebase,
        metric: Metric,
        start: usize,
        slots: &mut Vec<(u32, Score)>,
    ) -> Result<u64, Error> {
        let index = self.index;
        slots.clear();
        let mut entries = tables.entries(self.table)?;
        if start > 0 {
            entries.nth(start - 1).transpose()?;
        }
        for entry in entries.take(CHUNK) {
            let (position, value) = entry?;
            let mover = position.stones(position.turn()).bits();
            let opponent = position.stones(position.turn().other()).bits();
            // A position that is not the table's fills no slot, and so leaves a gap.
            if self.has_position(mover, opponent) {
                let (fixed, others) = self.by.fixed_first(mover, opponent);
                let (slab, set) = index.locate(fixed, others);
                let slot = (slab * self.sets.len()) as u32 + index.rank[set as usize];
                slots.push((slot, Score::of(value, metric)));
            }
        }
        // In a loop of their own, many of these writes wait for the memory at once.
        let scores = &*self.scores;
        for &(slot, score) in slots.iter() {
            scores[slot as usize].store(score.0, Relaxed);
        }
        Ok(slots.len() as u64)
    }

    /// Whether the stones are on different points of the board, and as many as the table's.
    fn has_position(&self, mover: u32, opponent: u32) -> bool {
        mover & !self.index.free(opponent) == 0
            && opponent & !self.index.points == 0
            && mover.count_ones() == self.table.mover.into()
            && opponent.count_ones() == self.table.opponent.into()
    }

    /// Where the fixed stones are symmetric, a class has several slots, and its entry has filled
    /// only one. This fills the others. It returns the slab's classes, and any that has no entry.
    fn complete(&self, slab: usize) -> (u64, Option<Position>) {
        let index = self.index;
        let fixed = self.fixed[slab];
        let slots = self.slots(slab);
        let own = index.symmetries_keeping(fixed);
        let mut classes = 0;
        let mut gap = None;
        for (slot, &set) in slots.iter().zip(&self.sets) {
            if own.iter().all(|symmetry| symmetry.of(set) >= set) {
                let images = own
                    .iter()
                    .map(|symmetry| &slots[index.rank[symmetry.of(set) as usize] as usize])
                    .chain([slot]);
                let score = images.clone().fold(0, |score, slot| slot.load(Relaxed).max(score));
                for slot in images {
                    slot.store(score, Relaxed);
                }
                classes += 1;
                if Score(score) == Score::NONE {
                    gap = Some(self.position(fixed, set));
                }
            }
        }
        (classes, gap)
    }

    /// If no class lacks an entry, and there are as many entries as classes, each has exactly one.
    pub fn flaw(&self) -> Option<Failure> {
        let Slabs { table, entries, classes, gap, .. } = *self;
        (gap.is_some() || entries != classes).then_some(Failure::Coverage {
            table,
            entries,
            classes,
            missing: gap,
        })
    }

    fn slots(&self, slab: usize) -> &[AtomicU16] {
        &self.scores[slab * self.sets.len()..][..self.sets.len()]
    }

    pub fn slab(&self, slab: usize) -> impl Iterator<Item = Score> {
        self.slots(slab).iter().map(|slot| Score(slot.load(Relaxed)))
    }

    /// Looks up the positions with these fixed stones, whose other stones are a set of `points`.
    pub fn beside(&self, fixed: u32, points: u32) -> impl Fn(u32) -> Score {
        let slots = self.slots(self.index.locate(fixed, 0).0);
        let rank = &self.index.rank[..];
        let there = Union::new(board::each(points).map(|point| self.index.locate(fixed, point).1));
        move |set| Score(slots[rank[there.of(set) as usize] as usize].load(Relaxed))
    }

    /// The score of the position with these stones.
    pub fn score(&self, mover: u32, opponent: u32) -> Score {
        let (fixed, others) = self.by.fixed_first(mover, opponent);
        let (slab, set) = self.index.locate(fixed, others);
        Score(self.slots(slab)[self.index.rank[set as usize] as usize].load(Relaxed))
    }

    /// The position of a slot, with White to move.
    pub fn position(&self, fixed: u32, set: u32) -> Position {
        let others = Union::new(board::each(self.index.free(fixed))).of(set);
        let (mover, opponent) =
            if self.by == By::Mover { (fixed, others) } else { (others, fixed) };
        let white = (Stones::from_bits(mover), self.table.mover_hand);
        let black = (Stones::from_bits(opponent), self.table.opponent_hand);
        Position::new(white, black, Side::White).expect("no point has two stones")
    }
}

#[cfg(test)]
mod tests;
