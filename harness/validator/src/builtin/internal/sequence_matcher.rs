//! Aligns two sequences as difflib's `SequenceMatcher` does: the longest common block first, then each side of it.

use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;

/// From this length on, an element that makes up over 1% of the new sequence cannot start a match.
const AUTOJUNK_MIN_LENGTH: usize = 200;
/// After this many comparisons, the remaining ranges are reported as replaced. This bounds the run time.
const MAX_COMPARISON_COUNT: usize = 2_000_000;

/// A range of the old sequence that is replaced by a range of the new one. At most one of them is empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Change {
    pub(super) old: Range<usize>,
    pub(super) new: Range<usize>,
}

struct Matcher<'a, T> {
    old: &'a [T],
    new: &'a [T],
    new_indexes: HashMap<&'a T, Vec<usize>>,
    comparison_count: usize,
}

/// Returns the changes that turn `old` into `new`, in order.
pub(super) fn list_changes<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Change> {
    let mut new_indexes: HashMap<_, Vec<_>> = HashMap::default();
    for (index, element) in new.iter().enumerate() {
        new_indexes.entry(element).or_default().push(index);
    }
    if new.len() >= AUTOJUNK_MIN_LENGTH {
        new_indexes.retain(|_, indexes| indexes.len() <= new.len() / 100 + 1);
    }
    let mut matcher = Matcher { old, new, new_indexes, comparison_count: 0 };
    let mut changes = Vec::new();
    let mut pending = vec![Change { old: 0..old.len(), new: 0..new.len() }];
    while let Some(ranges) = pending.pop() {
        let (old_start, new_start, length) = matcher.find_longest_match(&ranges);
        if length > 0 {
            pending.push(Change { old: old_start + length..ranges.old.end, new: new_start + length..ranges.new.end });
            pending.push(Change { old: ranges.old.start..old_start, new: ranges.new.start..new_start });
        } else if !ranges.old.is_empty() || !ranges.new.is_empty() {
            changes.push(ranges);
        }
    }
    changes
}

impl<T: Eq + Hash> Matcher<'_, T> {
    /// Returns the start in each sequence and the length of the first longest common block within `ranges`.
    fn find_longest_match(&mut self, ranges: &Change) -> (usize, usize, usize) {
        let (mut old_start, mut new_start, mut best_length) = (ranges.old.start, ranges.new.start, 0);
        // The length of the match that ends before each index of the new sequence.
        let mut lengths: HashMap<usize, usize> = HashMap::default();
        for old_index in ranges.old.clone() {
            let candidates = self.new_indexes.get(&self.old[old_index]).map_or(&[][..], Vec::as_slice);
            self.comparison_count += 1 + candidates.len();
            if self.comparison_count > MAX_COMPARISON_COUNT {
                break;
            }
            let previous_lengths = std::mem::take(&mut lengths);
            for &new_index in candidates.iter().filter(|index| ranges.new.contains(index)) {
                let length = previous_lengths.get(&new_index).unwrap_or(&0) + 1;
                lengths.insert(new_index + 1, length);
                if length > best_length {
                    (old_start, new_start, best_length) = (old_index + 1 - length, new_index + 1 - length, length);
                }
            }
        }
        let before = self.old[ranges.old.start..old_start].iter().rev();
        let before = before.zip(self.new[ranges.new.start..new_start].iter().rev());
        let after = self.old[old_start + best_length..ranges.old.end].iter();
        let after = after.zip(&self.new[new_start + best_length..ranges.new.end]);
        let leading = before.take_while(|(old, new)| old == new).count();
        let trailing = after.take_while(|(old, new)| old == new).count();
        (old_start - leading, new_start - leading, leading + best_length + trailing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_longest_block_first() {
        let expected =
            [Change { old: 0..1, new: 0..0 }, Change { old: 3..4, new: 2..3 }, Change { old: 6..6, new: 5..6 }];
        assert_eq!(list_changes(b"qabxcd", b"abycdf"), expected);
    }
}
