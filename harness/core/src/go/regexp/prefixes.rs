//! Reproduces a bug in Go before 1.26. Go factors common prefixes out of adjacent alternatives, and treated `A` as
//! equal to `(?i:a)` or `[Aa]`. As a result `Ab|[Aa]` does not match `a`, and `[Aa]b|A` does.
//!
//! The program is not factored. Go's factoring rounds are only simulated, to find literals whose case folding changes.

use std::collections::VecDeque;

use foldhash::HashSet;
use regex_syntax::hir::ClassUnicode;

use super::class::create_range_class;
use super::parse::{Op, Program};

/// The maximum number of nested common prefixes that are factored out of one alternative.
const MAX_FACTOR_DEPTH: usize = 100;
/// The simulation is quadratic in the pattern size, so a program with more operations is left unchanged.
const MAX_OP_COUNT: usize = 5000;

/// A literal character. If `fold_case` is true, it matches all of its cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Literal {
    /// The lowest code point that the literal matches.
    pub(super) code: u32,
    pub(super) fold_case: bool,
}

/// Properties of the source pattern that a [`Program`] does not retain, as sets of operation indices.
#[derive(Debug, Default)]
pub(super) struct SourceAnnotations {
    /// The literals under `(?i)`.
    pub(super) case_folded_ops: HashSet<usize>,
    pub(super) capture_ops: HashSet<usize>,
}

/// A matcher for one character, and the indices of all operations that were factored into it.
#[derive(Clone)]
struct CharMatcher {
    set: ClassUnicode,
    literal: Option<Literal>,
    op_indices: Vec<usize>,
}

enum Node {
    /// A class, or consecutive literals with the same `fold_case`.
    Chars(VecDeque<CharMatcher>),
    /// A repetition with a fixed count, as `(count, greedy)`.
    FixedRepeat(CharMatcher, (u32, bool)),
    Alternate(Vec<Branch>),
    Other,
}

type Branch = VecDeque<Node>;

/// Returns each operation index that Go's factoring changes and the literal it then matches, in Go's order.
pub(super) fn find_substitutions(program: &Program, annotations: &SourceAnnotations) -> Vec<(usize, Literal)> {
    if program.ops.len() > MAX_OP_COUNT {
        return Vec::new();
    }
    let (mut stack, mut factorizer) = (Vec::<Branch>::new(), Factorizer::default());
    for (index, &op) in program.ops.iter().enumerate() {
        let mut pop_operands = |count: usize| stack.split_off(stack.len() - count);
        let create_char_branch = |set: ClassUnicode| {
            let first_range = set.ranges().first().filter(|_| annotations.case_folded_ops.contains(&index));
            let literal = first_range.map(|range| Literal { code: range.start().into(), fold_case: true });
            CharMatcher { set, literal, op_indices: vec![index] }.with_inferred_literal().into()
        };
        let branch = match op {
            Op::Ascii(byte) => create_char_branch(create_range_class(byte.into(), byte.into(), false)),
            Op::Class(class) => create_char_branch(program.classes[class].clone()),
            Op::Look(_) => [Node::Other].into(),
            Op::Repeat { min, max, greedy } => match pop_operands(1).first().and_then(as_single_char) {
                Some(matcher) if max == Some(min) => [Node::FixedRepeat(matcher.clone(), (min, greedy))].into(),
                _ => [Node::Other].into(),
            },
            Op::Concat(count) => concat_branches(pop_operands(count)),
            Op::Alternate(count) => {
                let branch = factorizer.factor_alternation(merge_char_branches(pop_operands(count)), 0);
                as_single_char(&branch).cloned().map_or(branch, |matcher| matcher.with_inferred_literal().into())
            }
        };
        stack.push(if annotations.capture_ops.contains(&index) { [Node::Other].into() } else { branch });
    }
    factorizer.substitutions
}

/// Returns the literal that Go substitutes for a class of one character, or of the only two cases of a letter.
pub(super) fn class_to_literal(set: &ClassUnicode) -> Option<Literal> {
    let code = set.ranges().first()?.start().into();
    let fold_case = match set.iter().take(3).map(|range| range.len()).sum() {
        1 => false,
        2 => true,
        _ => return None,
    };
    (create_range_class(code, code, fold_case) == *set).then_some(Literal { code, fold_case })
}

impl CharMatcher {
    fn with_inferred_literal(self) -> Self {
        Self { literal: self.literal.or_else(|| class_to_literal(&self.set)), ..self }
    }

    fn is_equal_ignoring_fold(&self, other: &Self) -> bool {
        match (self.literal, other.literal) {
            (None, None) => self.set == other.set,
            (left, right) => left.map(|literal| literal.code) == right.map(|literal| literal.code),
        }
    }
}

impl From<CharMatcher> for Branch {
    fn from(matcher: CharMatcher) -> Self {
        [Node::Chars([matcher].into())].into()
    }
}

/// Returns the matcher if `branch` consists of exactly one character.
fn as_single_char(branch: &Branch) -> Option<&CharMatcher> {
    get_leading_matcher(branch).filter(|(_, count)| branch.len() == 1 && count.is_none()).map(|(matcher, _)| matcher)
}

/// Returns the first node if it is one character or a fixed repetition of one.
fn get_leading_matcher(branch: &Branch) -> Option<(&CharMatcher, Option<(u32, bool)>)> {
    match branch.front()? {
        Node::Chars(chars) if chars.len() == 1 => Some((&chars[0], None)),
        Node::FixedRepeat(matcher, count) => Some((matcher, Some(*count))),
        _ => None,
    }
}

/// Returns the literals at the start of `branch`.
fn iter_leading_literals(branch: &Branch) -> impl Iterator<Item = Literal> {
    let chars = if let Some(Node::Chars(chars)) = branch.front() { Some(chars) } else { None };
    chars.into_iter().flatten().map_while(|matcher| matcher.literal)
}

fn pop_leading_matcher(branch: &mut Branch) -> Option<CharMatcher> {
    match branch.pop_front()? {
        Node::FixedRepeat(matcher, _) => Some(matcher),
        Node::Chars(mut chars) => {
            let first = chars.pop_front();
            if !chars.is_empty() {
                branch.push_front(Node::Chars(chars));
            }
            first
        }
        _ => None,
    }
}

fn concat_branches(parts: Vec<Branch>) -> Branch {
    let (mut branch, mut previous_fold_case) = (Branch::new(), None);
    for mut part in parts {
        let fold_case =
            iter_leading_literals(&part).next().filter(|_| part.len() == 1).map(|literal| literal.fold_case);
        match (branch.back_mut(), part.front_mut()) {
            (Some(Node::Chars(chars)), Some(Node::Chars(next_chars)))
                if fold_case.is_some() && fold_case == previous_fold_case =>
            {
                chars.append(next_chars)
            }
            (_, None) => branch.push_back(Node::Other),
            _ => branch.append(&mut part),
        }
        previous_fold_case = fold_case;
    }
    branch
}

/// Merges adjacent single-character branches into one class.
fn merge_char_branches(branches: Vec<Branch>) -> Vec<Branch> {
    let mut merged = Vec::<Branch>::new();
    for branch in branches {
        let pair = as_single_char(&branch)
            .zip(merged.last_mut().filter(|last| as_single_char(last).is_some()).and_then(Branch::front_mut));
        match pair {
            Some((next, Node::Chars(last))) => {
                last[0].set.union(&next.set);
                last[0].literal.take_if(|literal| Some(*literal) != next.literal);
                last[0].op_indices.extend(&next.op_indices);
            }
            _ => merged.push(branch),
        }
    }
    merged
}

/// Groups consecutive `branches` for which `is_same_group` holds against the first branch of the group.
fn group_adjacent(branches: Vec<Branch>, is_same_group: impl Fn(&Branch, &Branch) -> bool) -> Vec<Vec<Branch>> {
    let mut groups = Vec::<Vec<Branch>>::new();
    for branch in branches {
        match groups.last_mut().filter(|group| is_same_group(&group[0], &branch)) {
            Some(group) => group.push(branch),
            None => groups.push(vec![branch]),
        }
    }
    groups
}

#[derive(Default)]
struct Factorizer {
    substitutions: Vec<(usize, Literal)>,
}

impl Factorizer {
    fn factor_alternation(&mut self, alternatives: Vec<Branch>, depth: usize) -> Branch {
        let mut branches = Vec::new();
        for mut branch in alternatives {
            match (branch.len(), branch.front_mut()) {
                (1, Some(Node::Alternate(inner))) => branches.append(inner),
                _ => branches.push(branch),
            }
        }
        if depth < MAX_FACTOR_DEPTH {
            let groups = group_adjacent(branches, |a, b| {
                iter_leading_literals(a).next().is_some_and(|first| Some(first) == iter_leading_literals(b).next())
            });
            let factored = groups.into_iter().map(|group| self.factor_prefix(group, true, depth)).collect();
            let groups = group_adjacent(factored, |a, b| {
                get_leading_matcher(a)
                    .zip(get_leading_matcher(b))
                    .is_some_and(|(a, b)| a.1 == b.1 && a.0.is_equal_ignoring_fold(b.0))
            });
            branches =
                merge_char_branches(groups.into_iter().map(|group| self.factor_prefix(group, false, depth)).collect());
            branches.dedup_by(|a, b| a.is_empty() && b.is_empty());
        }
        <[Branch; 1]>::try_from(branches).map_or_else(|branches| [Node::Alternate(branches)].into(), |[branch]| branch)
    }

    /// Factors `group` into one branch. The prefix is the common literal if `is_literal_prefix`, else one character.
    fn factor_prefix(&mut self, mut group: Vec<Branch>, is_literal_prefix: bool, depth: usize) -> Branch {
        if group.len() == 1 {
            return group.remove(0);
        }
        let count_common_literals = |branch| {
            iter_leading_literals(&group[0]).zip(iter_leading_literals(branch)).take_while(|(a, b)| a == b).count()
        };
        let prefix_length =
            group[1..].iter().map(count_common_literals).min().filter(|_| is_literal_prefix).unwrap_or(1);
        let count = get_leading_matcher(&group[0]).and_then(|(_, count)| count);
        let mut pop_common_matcher =
            || group.iter_mut().filter_map(pop_leading_matcher).reduce(|first, next| self.merge_matchers(first, next));
        let mut chars: VecDeque<_> = (0..prefix_length).filter_map(|_| pop_common_matcher()).collect();
        let prefix =
            count.and_then(|count| Some(Node::FixedRepeat(chars.pop_front()?, count))).unwrap_or(Node::Chars(chars));
        let mut branch = self.factor_alternation(group, depth + 1);
        if branch.is_empty() {
            branch.push_back(Node::Other);
        }
        branch.push_front(prefix);
        branch
    }

    fn merge_matchers(&mut self, mut first: CharMatcher, next: CharMatcher) -> CharMatcher {
        if let Some(literal) = first.literal.filter(|_| first.set != next.set) {
            self.substitutions.extend(next.op_indices.iter().map(|&op_index| (op_index, literal)));
        }
        first.op_indices.extend(next.op_indices);
        first
    }
}
