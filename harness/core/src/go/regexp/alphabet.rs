//! Compresses Unicode to the equivalence classes that one pattern can distinguish.
//!
//! An automaton over UTF-8 needs hundreds of states for each copy of `\p{L}`. Each equivalence class of non-ASCII
//! characters is therefore mapped to one representative, in both the pattern and the text.

use std::borrow::Cow;
use std::ops::Range;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

const FIRST_NON_ASCII: char = '\u{80}';

#[derive(Debug)]
pub(super) struct Alphabet {
    /// The first character of each interval. No character class boundary lies inside an interval.
    interval_starts: Vec<char>,
    representatives: Vec<char>,
}

fn iter_non_ascii_ranges(class: &ClassUnicode) -> impl Iterator<Item = (char, char)> {
    class
        .iter()
        .filter(|range| range.end() >= FIRST_NON_ASCII)
        .map(|range| (range.start().max(FIRST_NON_ASCII), range.end()))
}

impl Alphabet {
    pub(super) fn new(classes: &[ClassUnicode]) -> Self {
        let boundaries = classes
            .iter()
            .flat_map(iter_non_ascii_ranges)
            .flat_map(|(low, high)| [Some(low), (high..=char::MAX).nth(1)]);
        let mut starts: Vec<char> = boundaries.flatten().chain([FIRST_NON_ASCII]).collect();
        starts.sort_unstable();
        starts.dedup();
        let mut alphabet = Self { interval_starts: starts, representatives: Vec::new() };

        // Partition refinement: each character class splits every group into its members and non-members.
        let (mut groups, mut group_count) = (vec![0usize; alphabet.interval_starts.len()], 0);
        for class in classes {
            let mut split_groups = foldhash::HashMap::default();
            for interval in alphabet.iter_intervals(class).flatten() {
                groups[interval] = *split_groups.entry(groups[interval]).or_insert_with(|| {
                    group_count += 1;
                    group_count
                });
            }
        }
        let (mut unused_chars, mut assigned) = (FIRST_NON_ASCII..=char::MAX, foldhash::HashMap::default());
        let assign_representative =
            |group| *assigned.entry(group).or_insert_with(|| unused_chars.next().unwrap_or(char::MAX));
        alphabet.representatives = groups.into_iter().map(assign_representative).collect();
        alphabet
    }

    fn find_interval(&self, c: char) -> usize {
        self.interval_starts.partition_point(|&start| start <= c) - 1
    }

    fn iter_intervals(&self, class: &ClassUnicode) -> impl Iterator<Item = Range<usize>> {
        iter_non_ascii_ranges(class).map(|(low, high)| self.find_interval(low)..self.find_interval(high) + 1)
    }

    pub(super) fn rewrite_class(&self, class: &ClassUnicode) -> ClassUnicode {
        let ascii = class
            .iter()
            .filter(|range| range.start() < FIRST_NON_ASCII)
            .map(|range| (range.start(), range.end().min('\x7f')));
        let non_ascii =
            self.iter_intervals(class).flat_map(|intervals| &self.representatives[intervals]).map(|&c| (c, c));
        ClassUnicode::new(ascii.chain(non_ascii).map(|(low, high)| ClassUnicodeRange::new(low, high)))
    }

    pub(super) fn rewrite_text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if text.is_ascii() {
            return text.into();
        }
        text.chars()
            .map(|c| if c < FIRST_NON_ASCII { c } else { self.representatives[self.find_interval(c)] })
            .collect()
    }
}
