//! Lists that are made on first use, and kept for good.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{LazyLock, Mutex};

use crate::parallel::locked;

/// A value for each key. It suits few keys that are asked for often.
pub struct Memo<K, V: 'static>(LazyLock<Mutex<HashMap<K, &'static V>>>);

impl<K: Eq + Hash, V> Memo<K, V> {
    pub const fn new() -> Self {
        Memo(LazyLock::new(Mutex::default))
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> &'static V {
        locked(&self.0).entry(key).or_insert_with(|| Box::leak(Box::new(make())))
    }
}
