//! Lowers a parsed pattern to `regex-automata` and runs searches.

use std::ops::Range;

use regex_automata::meta;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::hir::{Class, Hir, Repetition};

use super::alphabet::Alphabet;
use super::parse::{Op, Program};

/// `regex-automata` compiles recursively, so a syntax tree higher than this is compiled on a thread with a large stack.
const MAX_INLINE_HEIGHT: u32 = 50;
const COMPILER_STACK_SIZE: usize = 64 << 20;

#[derive(Debug)]
pub(super) struct Automaton {
    alphabet: Alphabet,
    regex: meta::Regex,
}

fn lower_to_hir(program: &Program, alphabet: &Alphabet) -> Hir {
    let classes: Vec<_> = program.classes.iter().map(|class| alphabet.rewrite_class(class)).collect();
    let mut stack = Vec::new();
    for op in &program.ops {
        let mut pop_operands = |count: usize| stack.split_off(stack.len() - count);
        let hir = match *op {
            Op::Ascii(byte) => Hir::literal([byte]),
            Op::Class(index) => Hir::class(Class::Unicode(classes[index].clone())),
            Op::Look(look) => Hir::look(look),
            Op::Repeat { min, max, greedy } => {
                Hir::repetition(Repetition { min, max, greedy, sub: Box::new(Hir::concat(pop_operands(1))) })
            }
            Op::Concat(count) => Hir::concat(pop_operands(count)),
            Op::Alternate(count) => Hir::alternation(pop_operands(count)),
        };
        stack.push(hir);
    }
    Hir::concat(stack)
}

impl Automaton {
    pub(super) fn new(program: &Program) -> Self {
        if program.height <= MAX_INLINE_HEIGHT {
            return Self::build(program);
        }
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new()
                .stack_size(COMPILER_STACK_SIZE)
                .spawn_scoped(scope, || Self::build(program));
            thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(|| Self::build(program))
        })
    }

    #[expect(clippy::expect_used, reason = "without a size limit, only a pattern far past Go's limits fails to build")]
    fn build(program: &Program) -> Self {
        let alphabet = Alphabet::new(&program.classes);
        // Most patterns run on a few short strings, so only the engines that are cheap to build are enabled.
        let config = meta::Config::new()
            .nfa_size_limit(None)
            .which_captures(WhichCaptures::Implicit)
            .auto_prefilter(false)
            .dfa(false)
            .onepass(false);
        let regex = meta::Builder::new().configure(config).build_from_hir(&lower_to_hir(program, &alphabet));
        Self { alphabet, regex: regex.expect("a pattern within Go's limits compiles") }
    }

    /// Returns the approximate size in memory, including the state that searches allocate.
    pub(super) fn estimate_bytes(&self) -> usize {
        const SEARCH_STATE_BYTES: usize = 32 << 10;
        2 * self.regex.memory_usage() + SEARCH_STATE_BYTES
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        let rewritten = self.alphabet.rewrite_text(text);
        // The early exit of `is_match` can stop on a `\B` inside a character, and then miss a match that spans it.
        if text.is_ascii() { self.regex.is_match(&*rewritten) } else { self.regex.find(&*rewritten).is_some() }
    }

    pub(super) fn find_all(&self, text: &str, limit: usize) -> Vec<Range<usize>> {
        let rewritten = self.alphabet.rewrite_text(text);
        let spans = self.regex.find_iter(&*rewritten).take(limit).map(|found| found.range());
        let mut offsets = rewritten.char_indices().zip(text.char_indices()).map(|(new, old)| (new.0, old.0)).peekable();
        let mut to_original_offset = |offset: usize| {
            while offsets.next_if(|&(new, _)| new < offset).is_some() {}
            offsets.peek().map_or(text.len(), |&(_, old)| old)
        };
        spans.map(|span| to_original_offset(span.start)..to_original_offset(span.end)).collect()
    }
}
