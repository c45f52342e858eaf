//! A process-wide cache keyed by source text, such as a pattern or a CEL rule. CRDs repeat both many times.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::fast::FixedState;

const SHARD_COUNT: usize = 16;
const MAX_ENTRIES_PER_SHARD: usize = 128;

/// The size of an entry is roughly proportional to that of its text.
const MAX_TEXT_BYTES_PER_SHARD: usize = 32 << 10;

#[derive(Debug)]
struct Shard<T> {
    entries: HashMap<Box<str>, Arc<T>, FixedState>,
    text_bytes: usize,
}

impl<T> Shard<T> {
    const fn new() -> Self {
        Self { entries: HashMap::with_hasher(FixedState::with_seed(0)), text_bytes: 0 }
    }
}

/// A sharded cache keyed by text, bounded by count and by size. A shard is cleared when it is full.
#[derive(Debug)]
pub struct TextCache<T>([Mutex<Shard<T>>; SHARD_COUNT]);

impl<T: Default> TextCache<T> {
    /// Creates an empty cache.
    pub const fn new_empty() -> Self {
        Self([const { Mutex::new(Shard::new()) }; SHARD_COUNT])
    }

    /// Returns the entry for `text`. A new entry is `T::default()`; the caller initializes it without holding a lock.
    pub fn get_or_insert_default(&self, text: &str) -> Arc<T> {
        let shard = &self.0[FixedState::with_seed(1).hash_one(text) as usize % SHARD_COUNT];
        let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = shard.entries.get(text) {
            return entry.clone();
        }
        if shard.entries.len() == MAX_ENTRIES_PER_SHARD || shard.text_bytes + text.len() > MAX_TEXT_BYTES_PER_SHARD {
            *shard = Shard::new();
        }
        shard.text_bytes += text.len();
        shard.entries.entry(text.into()).or_default().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_texts_evict_each_other() {
        let cache = TextCache::<u8>::new_empty();
        let insert = |index| Arc::downgrade(&cache.get_or_insert_default(&format!("{index:>20000}")));
        let entries: Vec<_> = (0..100).map(insert).collect();
        let retained_count = entries.iter().filter(|entry| entry.strong_count() > 0).count();
        assert!((1..=SHARD_COUNT).contains(&retained_count), "{retained_count}");
    }
}
