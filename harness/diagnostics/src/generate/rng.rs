//! A seeded random number generator with sampling helpers.

use std::ops::RangeInclusive;

use crdmatrix_validator::Mode;
use serde_json::{Value as Json, json};

/// Replaces `␣` with a space, and removes `∅`.
pub(super) fn decode_word(word: &str) -> String {
    word.replace('␣', " ").replace('∅', "")
}

/// A generator whose output depends only on its seed and case index.
pub struct SeededRng(fastrand::Rng);

impl SeededRng {
    /// Creates the generator of the case `case_index`.
    pub fn new(seed: u64, case_index: usize) -> Self {
        let (seed, case_seed) =
            (fastrand::Rng::with_seed(seed).u64(..), fastrand::Rng::with_seed(!(case_index as u64)).u64(..));
        Self(fastrand::Rng::with_seed(seed ^ case_seed))
    }

    /// Returns true with a probability of `percent`.
    pub fn sample_bool(&mut self, percent: u32) -> bool {
        self.0.u32(..100) < percent
    }

    /// Returns a number in `0..count`, or 0 if `count` is 0.
    pub fn sample_index(&mut self, count: usize) -> usize {
        self.0.u32(..count.max(1) as u32) as usize
    }

    /// Returns a number in `range`.
    pub fn sample_range(&mut self, range: RangeInclusive<usize>) -> usize {
        *range.start() + self.sample_index(range.count())
    }

    /// Returns one of `items`, or `None` if it is empty.
    pub fn choose_ref<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.sample_index(items.len()))
    }

    /// Returns one of `items`.
    pub fn choose_value<T: Clone, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.sample_index(N)].clone()
    }

    /// Returns one of the whitespace-separated `words`. `␣` encodes a space and `∅` the empty string.
    pub fn choose_word(&mut self, words: &str) -> String {
        let words: Vec<_> = words.split_ascii_whitespace().collect();
        self.choose_ref(&words).map_or_else(String::new, |word| decode_word(word))
    }

    /// Returns a random element of the JSON array `items`, or null if there is none.
    pub fn choose_json(&mut self, items: &Json) -> Json {
        items.as_array().and_then(|items| self.choose_ref(items)).cloned().unwrap_or_default()
    }

    /// Calls `generate` a random number of times in the range `count`, and returns the results.
    pub fn generate_vec<T>(
        &mut self,
        count: RangeInclusive<usize>,
        mut generate: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.sample_range(count)).map(|_| generate(self)).collect()
    }

    /// Applies up to `max_edits` edits to `text`. Each replaces up to two characters with one word of `fragments`.
    pub fn mutate_text(&mut self, text: &str, fragments: &str, max_edits: usize) -> String {
        let mut chars: Vec<char> = text.chars().collect();
        for _ in 0..self.sample_range(0..=max_edits) {
            let start = self.sample_range(0..=chars.len());
            let end = chars.len().min(start + self.sample_index(3));
            chars.splice(start..end, self.choose_word(fragments).chars());
        }
        chars.into_iter().collect()
    }

    /// Returns a random write mode.
    pub fn choose_mode(&mut self) -> Mode {
        if self.sample_bool(65) { Mode::Apply } else { Mode::Create }
    }

    /// Returns a JSON value of a random type.
    pub fn generate_json(&mut self) -> Json {
        self.choose_json(&json!([
            null, null, true, false, 0, 1, -1, 1.5, 1e30, 4_294_967_296_u64, "", "a", "1", [], ["a"], [1, 1], [null], [{}],
            [{"a": 1}], [[]], {}, {"a": 1}, {"a": null}, {"name": "a"}, {"a": {"b": []}},
        ]))
    }
}
