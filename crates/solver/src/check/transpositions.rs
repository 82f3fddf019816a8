//! The answers that a proof has found so far, shared between its threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use morris_board::tiling::Ring;
use morris_board::{Outcome, Position};
use morris_db::prefetch::prefetch;

use crate::Error;
use crate::memory::Atomics;

/// 128 MiB.
const MOST_ENTRIES_LOG2: u8 = 24;
const BUCKET: usize = 4;

/// Whether the side to move in a position can force a goal. The stones in hand are the highest
/// bits, so the greater question stands for the larger search.
#[derive(Clone, Copy)]
pub(crate) struct Question(u64);

impl Question {
    /// The position is turned by a symmetry that its middle ring decides. That gives most symmetric
    /// positions one question, in a fraction of the time that would give it to all.
    #[inline(always)]
    pub fn new(position: &Position, goal: Outcome) -> Question {
        let mover = position.turn();
        let opponent = position.turn().other();
        let own = position.stones(mover).bits().to_le_bytes();
        let others = position.stones(opponent).bits().to_le_bytes();
        let ring = |index: usize| Ring { mover: own[index], opponent: others[index] };
        let twist = ring(1).shape().1.inverse();
        let bits = |index: usize| {
            let Ring { mover, opponent } = ring(index).twisted(twist);
            u64::from(mover) << 8 | u64::from(opponent)
        };
        let inner = bits(0);
        let middle = bits(1);
        let outer = bits(2);
        let hands =
            1 << 8 | u64::from(position.hand(mover)) << 4 | u64::from(position.hand(opponent));
        let board = middle << 32 | inner.min(outer) << 16 | inner.max(outer);
        Question((hands << 48 | board) << 1 | u64::from(goal == Outcome::Win))
    }
}

/// An entry is one word with a whole question and its answer, so it is never torn, and never
/// mistaken for another position's. An entry that is pushed out is only searched again.
pub(crate) struct Transpositions {
    entries: Atomics<AtomicU64>,
}

impl Transpositions {
    /// A table large enough for a search of that many plies.
    pub fn for_plies(plies: u8) -> Result<Transpositions, Error> {
        let entries = 1 << (8 + plies + plies / 4).min(MOST_ENTRIES_LOG2);
        Ok(Transpositions { entries: Atomics::new(entries)? })
    }

    pub fn prefetch(&self, question: Question) {
        prefetch(&self.bucket(question)[0]);
    }

    pub fn get(&self, question: Question) -> Option<bool> {
        let mut entries = self.bucket(question).iter().map(|entry| entry.load(Relaxed));
        entries.find(|entry| entry >> 1 == question.0).map(|entry| entry & 1 == 1)
    }

    pub fn set(&self, question: Question, reached: bool) {
        if let Some(cheapest) = self.bucket(question).iter().min_by_key(|entry| entry.load(Relaxed))
        {
            cheapest.store(question.0 << 1 | u64::from(reached), Relaxed);
        }
    }

    fn bucket(&self, question: Question) -> &[AtomicU64] {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let index = question.0.wrapping_mul(GOLDEN_RATIO) >> (64 - self.entries.len().ilog2());
        &self.entries[index as usize / BUCKET * BUCKET..][..BUCKET]
    }
}
