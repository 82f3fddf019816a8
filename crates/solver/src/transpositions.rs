//! The answers that a proof has found so far, shared between its threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use morris_board::{Material, Outcome};

/// 512 MiB.
const MOST_ENTRIES_LOG2: u8 = 26;
const BUCKET: usize = 4;

/// An entry is one word with a whole question and its answer, so it is never torn, and never
/// mistaken for another position's. An entry that is pushed out is only searched again.
pub(crate) struct Transpositions {
    entries: Vec<AtomicU64>,
}

/// The stones in hand are the highest bits: the greater entry stands for the larger search.
fn question(material: Material, class: u64, goal: Outcome) -> u64 {
    let Material { mover, opponent, mover_hand, opponent_hand } = material;
    let counts = [mover_hand, opponent_hand, mover, opponent];
    let table = counts.into_iter().fold(1, |table, count| table << 4 | u64::from(count));
    (table << 32 | class) << 1 | u64::from(goal == Outcome::Win)
}

impl Transpositions {
    /// A table large enough for a search of that many plies.
    pub fn for_plies(plies: u8) -> Transpositions {
        let entries = 1 << (8 + plies + plies / 4).min(MOST_ENTRIES_LOG2);
        Transpositions { entries: (0..entries).map(|_| AtomicU64::new(0)).collect() }
    }

    pub fn get(&self, material: Material, class: u64, goal: Outcome) -> Option<bool> {
        let question = question(material, class, goal);
        let mut entries = self.bucket(question).iter().map(|entry| entry.load(Relaxed));
        entries.find(|entry| entry >> 1 == question).map(|entry| entry & 1 == 1)
    }

    pub fn set(&self, material: Material, class: u64, goal: Outcome, reached: bool) {
        let question = question(material, class, goal);
        if let Some(cheapest) = self.bucket(question).iter().min_by_key(|entry| entry.load(Relaxed))
        {
            cheapest.store(question << 1 | u64::from(reached), Relaxed);
        }
    }

    fn bucket(&self, question: u64) -> &[AtomicU64] {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let index = question.wrapping_mul(GOLDEN_RATIO) >> (64 - self.entries.len().ilog2());
        &self.entries[index as usize / BUCKET * BUCKET..][..BUCKET]
    }
}
