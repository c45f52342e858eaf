//! A compiled pattern, and the cache of patterns.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::automaton::Automaton;
use super::parse::Program;
use super::{Error, parse, sample};
use crate::{CapabilityCache, CapabilityTracker, TextCache};

/// A pattern that Go accepts. Its automaton is built on the first match and shared by all users of the pattern.
#[derive(Debug, Clone)]
pub struct Regexp(Arc<RegexpInner>);

#[derive(Debug)]
struct RegexpInner {
    program: Program,
    /// Owned by [`AUTOMATA`], and built again after an eviction.
    automaton: Mutex<Weak<Automaton>>,
}

static CACHE: TextCache<CapabilityCache<Result<Regexp, Error>>> = TextCache::new_empty();

/// An automaton can be ten thousand times the size of its pattern, so only the newest ones are retained.
static AUTOMATA: Mutex<AutomatonQueue> = Mutex::new(AutomatonQueue { automata: VecDeque::new(), total_bytes: 0 });

const MAX_AUTOMATA_BYTES: usize = 128 << 20;

#[derive(Default)]
struct AutomatonQueue {
    automata: VecDeque<Arc<Automaton>>,
    total_bytes: usize,
}

impl AutomatonQueue {
    /// Retains `automaton`, and evicts the oldest others while the total exceeds `max_bytes`.
    fn push_automaton(&mut self, automaton: Arc<Automaton>, max_bytes: usize) {
        self.total_bytes += automaton.estimate_bytes();
        while self.total_bytes > max_bytes
            && let Some(oldest) = self.automata.pop_front()
        {
            self.total_bytes -= oldest.estimate_bytes();
        }
        self.automata.push_back(automaton);
    }
}

impl Regexp {
    /// `regexp.Compile`.
    pub fn parse(pattern: &str, capabilities: &CapabilityTracker) -> Result<Self, Error> {
        CACHE
            .get_or_insert_default(pattern)
            .get_or_compute(capabilities, |capabilities| {
                Ok(Self(Arc::new(RegexpInner {
                    program: parse::parse_pattern(pattern, capabilities)?,
                    automaton: Mutex::default(),
                })))
            })
            .clone()
    }

    fn get_automaton(&self) -> Arc<Automaton> {
        let mut slot = self.0.automaton.lock().unwrap_or_else(PoisonError::into_inner);
        slot.upgrade().unwrap_or_else(|| {
            let automaton = Arc::new(Automaton::new(&self.0.program));
            *slot = Arc::downgrade(&automaton);
            let mut queue = AUTOMATA.lock().unwrap_or_else(PoisonError::into_inner);
            queue.push_automaton(automaton.clone(), MAX_AUTOMATA_BYTES);
            automaton
        })
    }

    /// `MatchString`.
    pub fn is_match(&self, text: &str) -> bool {
        self.get_automaton().is_match(text)
    }

    /// Returns a string that matches unless an assertion such as `\b` fails, with at least `min_length` characters if
    /// the chosen repetitions allow that. `choose_index(count)` returns a number below `count`; 0 is the simplest choice.
    pub fn generate_sample(&self, min_length: usize, choose_index: &mut dyn FnMut(usize) -> usize) -> String {
        sample::generate_sample(&self.0.program, min_length, choose_index)
    }

    /// Returns the leftmost match.
    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.find_all(text, Some(1)).pop()
    }

    /// `FindAllString`: returns the first `limit` matches, or all. An empty match directly after a match is skipped.
    pub fn find_all<'t>(&self, text: &'t str, limit: Option<usize>) -> Vec<&'t str> {
        let matches = self.get_automaton().find_all(text, limit.unwrap_or(usize::MAX));
        matches.into_iter().map(|span| &text[span]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queue_evicts_the_oldest_automata_by_size() {
        let capabilities = "1.34".parse::<crate::Release>().unwrap().track_capabilities();
        let build = |pattern| Arc::new(Automaton::new(&parse::parse_pattern(pattern, &capabilities).unwrap()));
        let (automata, mut queue) = (["a+", "b+", "[a-z]{1,1000}"].map(build), AutomatonQueue::default());
        let max_bytes = automata[1].estimate_bytes() + automata[2].estimate_bytes();
        automata.iter().for_each(|automaton| queue.push_automaton(automaton.clone(), max_bytes));
        assert_eq!(automata.each_ref().map(Arc::strong_count), [1, 2, 2]);
    }

    #[test]
    fn evicted_pattern_still_matches() {
        let capabilities = "1.34".parse::<crate::Release>().unwrap().track_capabilities();
        let regexp = Regexp::parse("^evicted+$", &capabilities).unwrap();
        assert!(regexp.is_match("evicted"));
        *AUTOMATA.lock().unwrap() = AutomatonQueue::default();
        assert!(regexp.is_match("evictedd") && !regexp.is_match("evict"));
    }
}
