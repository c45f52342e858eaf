//! Shares results between releases. A [`CapabilityTracker`] records which capabilities a computation queries, so that
//! a [`CapabilityCache`] can reuse the result for every release that agrees on those capabilities.

use std::cell::Cell;
use std::sync::OnceLock;

use super::availability::Build;
use super::{Capability, Feature, MINORS, MinorRange};

const FIRST_FEATURE_BIT: usize = 2 * Capability::ALL.len();
const FIRST_MINOR_BIT: usize = FIRST_FEATURE_BIT + Feature::ALL.len();
const WORD_COUNT: usize = (FIRST_MINOR_BIT + MINORS.len()).div_ceil(64);

/// A bit set with two bits per capability: one for stored CEL expressions, and one for all other uses. One bit
/// per feature follows, and then one per minor version, which is set from that version onwards.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct CapabilitySet([u64; WORD_COUNT]);

fn locate_bit(capability: Capability, is_stored: bool) -> (usize, u64) {
    locate_index(2 * capability as usize + usize::from(is_stored))
}

fn locate_feature_bit(feature: Feature) -> (usize, u64) {
    locate_index(FIRST_FEATURE_BIT + feature as usize)
}

fn locate_index(index: usize) -> (usize, u64) {
    (index / 64, 1 << (index % 64))
}

impl CapabilitySet {
    pub(super) fn from_build(build: Build) -> Self {
        let mut set = Self::default();
        for &capability in Capability::ALL {
            let spec = capability.spec();
            let is_enabled = spec.availability.includes(build);
            let is_enabled_if_stored =
                spec.stored_since.is_some_and(|since| build.version >= (since.minor, since.patch.unwrap_or(0)));
            set.set_bit(locate_bit(capability, false), is_enabled);
            set.set_bit(locate_bit(capability, true), is_enabled || is_enabled_if_stored);
        }
        for &feature in Feature::ALL {
            set.set_bit(locate_feature_bit(feature), feature.spec().availability.includes(build));
        }
        for (index, entry) in MINORS.iter().enumerate() {
            set.set_bit(locate_index(FIRST_MINOR_BIT + index), build.version.0 >= entry.newest.minor);
        }
        set
    }

    pub(super) fn set_capability(&mut self, capability: Capability, is_enabled: bool) {
        self.set_bit(locate_bit(capability, false), is_enabled);
        self.set_bit(locate_bit(capability, true), is_enabled);
    }

    pub(super) fn set_feature(&mut self, feature: Feature, is_enabled: bool) {
        self.set_bit(locate_feature_bit(feature), is_enabled);
    }

    fn set_bit(&mut self, (word, mask): (usize, u64), is_enabled: bool) {
        self.0[word] = if is_enabled { self.0[word] | mask } else { self.0[word] & !mask };
    }
}

/// The capabilities of one release, with a record of which ones were queried.
///
/// Query a capability only where it affects the result: each query reduces the set of releases that share the result.
#[derive(Debug)]
pub struct CapabilityTracker {
    enabled: CapabilitySet,
    queried: [Cell<u64>; WORD_COUNT],
}

impl CapabilityTracker {
    pub(super) fn new(enabled: CapabilitySet) -> Self {
        Self { enabled, queried: Default::default() }
    }

    /// Returns true if the release has `capability`.
    pub fn has(&self, capability: Capability) -> bool {
        self.query_bit(locate_bit(capability, false))
    }

    /// Returns true if a stored CEL expression may use `capability`.
    pub fn has_stored(&self, capability: Capability) -> bool {
        self.query_bit(locate_bit(capability, true))
    }

    /// Returns true if the release has `feature` by default.
    pub fn is_enabled(&self, feature: Feature) -> bool {
        self.query_bit(locate_feature_bit(feature))
    }

    /// Returns true if the release is in `range`. Only for the recorded type data; code queries a named row.
    pub fn is_in_range(&self, range: MinorRange) -> bool {
        range.contains_with(|minor| {
            let index = MINORS.iter().position(|entry| entry.newest.minor >= minor);
            index.is_some_and(|index| self.query_bit(locate_index(FIRST_MINOR_BIT + index)))
        })
    }

    fn query_bit(&self, (word, mask): (usize, u64)) -> bool {
        self.queried[word].update(|bits| bits | mask);
        self.enabled.0[word] & mask != 0
    }

    fn record_queries(&self, queried: &[u64; WORD_COUNT]) {
        self.queried.iter().zip(queried).for_each(|(cell, new_bits)| cell.update(|bits| bits | new_bits));
    }
}

/// Caches the results of one computation, keyed by the values of the capabilities it queried. Reads are lock-free.
#[derive(Debug)]
pub struct CapabilityCache<T>(OnceLock<Box<Entry<T>>>);

#[derive(Debug)]
struct Entry<T> {
    queried: [u64; WORD_COUNT],
    enabled: CapabilitySet,
    result: T,
    next: CapabilityCache<T>,
}

impl<T> Default for CapabilityCache<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

/// A clone is empty, because its owner may then modify the inputs of the computation.
impl<T> Clone for CapabilityCache<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> CapabilityCache<T> {
    /// Returns the cached or new result of `compute` for `capabilities`. Its other inputs must not vary between calls.
    pub fn get_or_compute(
        &self,
        capabilities: &CapabilityTracker,
        mut compute: impl FnMut(&CapabilityTracker) -> T,
    ) -> &T {
        let mut cache = self;
        loop {
            let entry = cache.0.get_or_init(|| {
                let tracker = CapabilityTracker::new(capabilities.enabled);
                let result = compute(&tracker);
                let queried = tracker.queried.map(Cell::into_inner);
                Box::new(Entry { queried, enabled: capabilities.enabled, result, next: CapabilityCache::default() })
            });
            if (0..WORD_COUNT)
                .all(|word| (entry.enabled.0[word] ^ capabilities.enabled.0[word]) & entry.queried[word] == 0)
            {
                capabilities.record_queries(&entry.queried);
                return &entry.result;
            }
            cache = &entry.next;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Capability, CapabilityCache, Release};

    #[test]
    fn nested_caches_share_results_between_releases_with_equal_capabilities() {
        let (outer, inner) = (CapabilityCache::default(), CapabilityCache::default());
        let mut call_count = 0;
        for release in Release::all() {
            let has_ratcheting = outer.get_or_compute(&release.track_capabilities(), |capabilities| {
                call_count += 1;
                *inner.get_or_compute(capabilities, |capabilities| capabilities.has(Capability::Ratcheting))
            });
            assert_eq!(*has_ratcheting, release.version().minor >= 30);
        }
        assert_eq!(call_count, 2);
    }
}
