//! Caches that are bounded in bytes, and the keys of what they hold.

use std::sync::Arc;

use foldhash::fast::FixedState;
use morris_board::{Material, Rules};
use quick_cache::Weighter;

/// What the allocator and the cache add to each item.
pub const OVERHEAD: u64 = 64;

const SIDES: usize = Rules::MAX_STONES as usize + 1;
/// The number of [slots](slot).
pub const SLOTS: usize = SIDES.pow(4);

/// A number for a table of any game.
pub fn slot(material: Material) -> usize {
    let Material { mover, opponent, mover_hand, opponent_hand } = material;
    let counts = [mover, opponent, mover_hand, opponent_hand];
    counts.into_iter().fold(0, |slot, count| slot * SIDES + usize::from(count))
}

/// The table with a [slot].
#[cfg(feature = "query")]
pub fn table_in(slot: usize) -> Material {
    let [mover, opponent, mover_hand, opponent_hand] =
        [3, 2, 1, 0].map(|power| (slot / SIDES.pow(power) % SIDES) as u8);
    Material { mover, opponent, mover_hand, opponent_hand }
}

/// The key of something in a table.
pub fn key(table: Material, number: u64) -> u64 {
    (slot(table) as u64) << 32 | number
}

/// What can be cached.
pub trait Cached: Clone {
    /// The memory that it holds on the heap.
    fn bytes(&self) -> usize;
}

impl<T> Cached for Arc<[T]> {
    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

#[derive(Clone)]
pub struct ByMemory;

impl<T: Cached> Weighter<u64, T> for ByMemory {
    fn weight(&self, _: &u64, item: &T) -> u64 {
        item.bytes() as u64 + OVERHEAD
    }
}

pub type Cache<T> = quick_cache::sync::Cache<u64, T, ByMemory, FixedState>;

/// A cache of so many bytes, for items of about the usual size.
pub fn new<T: Cached>(bytes: u64, usual_item: u64) -> Cache<T> {
    let items = (bytes / usual_item).clamp(1, 1 << 20) as usize;
    Cache::with(items, bytes, ByMemory, FixedState::default(), Default::default())
}
