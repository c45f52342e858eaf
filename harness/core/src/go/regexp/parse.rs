//! A non-recursive parser from Go's pattern syntax to a postfix program.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange, Look};

use super::class::Scanner;
use super::limits::{MAX_RANGES, MAX_REPEAT, NodeKind, NodeMetrics};
use super::prefixes::{self, Literal, SourceAnnotations};
use crate::go::{Error, split_digits};
use crate::{Capability, CapabilityTracker};

/// One operation of a [`Program`]. `Repeat`, `Concat` and `Alternate` pop their operands from the result stack.
#[derive(Debug, Clone, Copy)]
pub(super) enum Op {
    Ascii(u8),
    /// An index into [`Program::classes`].
    Class(usize),
    Look(Look),
    Repeat {
        min: u32,
        max: Option<u32>,
        greedy: bool,
    },
    Concat(usize),
    Alternate(usize),
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub(super) ops: Vec<Op>,
    pub(super) classes: Vec<ClassUnicode>,
    pub(super) height: u32,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    non_greedy: bool,
}

/// A group whose closing parenthesis has not been parsed yet.
#[derive(Default)]
struct Group {
    is_capturing: bool,
    outer_flags: Flags,
    alternatives: Vec<NodeMetrics>,
    sequence: Vec<NodeMetrics>,
}

struct Parser<'a> {
    pattern: &'a str,
    scanner: Scanner<'a>,
    flags: Flags,
    group: Group,
    group_stack: Vec<Group>,
    program: Program,
    annotations: SourceAnnotations,
    class_indices: foldhash::HashMap<Vec<(char, char)>, usize>,
    range_count: usize,
}

pub(super) fn create_syntax_error(message: &str, text: &str) -> Error {
    Error(format!("error parsing regexp: {message}: `{text}`"))
}

pub(super) fn parse_pattern(pattern: &str, capabilities: &CapabilityTracker) -> Result<Program, Error> {
    let mut parser = Parser {
        pattern,
        scanner: Scanner { rest: pattern, capabilities },
        flags: Flags::default(),
        group: Group::default(),
        group_stack: Vec::new(),
        program: Program::default(),
        annotations: SourceAnnotations::default(),
        class_indices: Default::default(),
        range_count: 0,
    };
    let mut last_repeat = None;
    while !parser.scanner.rest.is_empty() {
        let start = parser.scanner.rest;
        let counts = parser.parse_repeat_operator()?;
        match counts {
            Some((min, max)) => parser.push_repeat(min, max, start, last_repeat)?,
            None => parser.parse_atom()?,
        }
        last_repeat = counts.map(|_| start);
    }
    parser.program.height = parser.end_alternatives()?.height;
    if !parser.group_stack.is_empty() {
        return Err(create_syntax_error("missing closing )", pattern));
    }
    parser.apply_prefix_case_bug();
    Ok(parser.program)
}

/// Parses a repeat count, which must not have a leading zero.
fn parse_repeat_count(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = split_digits(text);
    (digits.len() == 1 || digits.starts_with(|c| c != '0')).then(|| (digits.parse().unwrap_or(u32::MAX), rest))
}

/// Parses `{n}`, `{n,}` or `{n,m}`. Any other brace is a literal.
fn parse_braced_counts(text: &str) -> Option<(u32, Option<u32>, &str)> {
    let (min, rest) = parse_repeat_count(text.strip_prefix('{')?)?;
    let (max, rest) = match rest.strip_prefix(',') {
        None => (Some(min), rest),
        Some(rest) => parse_repeat_count(rest).map_or((None, rest), |(max, rest)| (Some(max), rest)),
    };
    Some((min, max, rest.strip_prefix('}')?))
}

impl Parser<'_> {
    fn check_limits(&self, metrics: NodeMetrics) -> Result<NodeMetrics, Error> {
        metrics.find_exceeded_limit().map_or(Ok(metrics), |message| Err(create_syntax_error(message, self.pattern)))
    }

    fn push_op(&mut self, op: Op, kind: NodeKind) {
        self.program.ops.push(op);
        self.group.sequence.push(NodeMetrics::new_leaf(kind));
    }

    fn push_class(&mut self, class: ClassUnicode, kind: NodeKind) -> Result<(), Error> {
        self.range_count += class.ranges().len();
        if self.range_count > MAX_RANGES {
            return Err(create_syntax_error("expression too large", self.pattern));
        }
        let index = self.intern_class(class);
        self.push_op(Op::Class(index), kind);
        Ok(())
    }

    fn intern_class(&mut self, class: ClassUnicode) -> usize {
        let key = class.iter().map(|range| (range.start(), range.end())).collect();
        *self.class_indices.entry(key).or_insert_with(|| {
            self.program.classes.push(class);
            self.program.classes.len() - 1
        })
    }

    /// Reproduces the prefix factoring bug on releases that confuse a letter with its case-insensitive form.
    fn apply_prefix_case_bug(&mut self) {
        let is_case_folded = |class| prefixes::class_to_literal(class).is_some_and(|literal| literal.fold_case);
        let may_fold = !self.annotations.case_folded_ops.is_empty() || self.program.classes.iter().any(is_case_folded);
        if !may_fold || !self.program.ops.iter().any(|op| matches!(op, Op::Alternate(_))) {
            return;
        }
        let substitutions = prefixes::find_substitutions(&self.program, &self.annotations);
        if !substitutions.is_empty() && !self.scanner.capabilities.has(Capability::RegexPrefixCase) {
            for (op_index, Literal { code, fold_case }) in substitutions {
                self.program.ops[op_index] =
                    Op::Class(self.intern_class(super::class::create_range_class(code, code, fold_case)));
            }
        }
    }

    fn push_literal(&mut self, code: u32) -> Result<(), Error> {
        self.annotations.case_folded_ops.extend(self.flags.ignore_case.then_some(self.program.ops.len()));
        match u8::try_from(code) {
            Ok(byte) if byte.is_ascii() && !(self.flags.ignore_case && byte.is_ascii_alphabetic()) => {
                self.push_op(Op::Ascii(byte), NodeKind::Char);
                Ok(())
            }
            _ => self.push_class(super::class::create_range_class(code, code, self.flags.ignore_case), NodeKind::Char),
        }
    }

    fn parse_repeat_operator(&mut self) -> Result<Option<(u32, Option<u32>)>, Error> {
        let start = self.scanner.rest;
        let found = match start.as_bytes()[0] {
            b'*' => Some((0, None, &start[1..])),
            b'+' => Some((1, None, &start[1..])),
            b'?' => Some((0, Some(1), &start[1..])),
            _ => parse_braced_counts(start),
        };
        let Some((min, max, rest)) = found else { return Ok(None) };
        self.scanner.rest = rest;
        if !(min..=MAX_REPEAT).contains(&max.unwrap_or(min)) {
            return Err(self.scanner.create_error("invalid repeat count", start));
        }
        Ok(Some((min, max)))
    }

    fn push_repeat(&mut self, min: u32, max: Option<u32>, start: &str, last_repeat: Option<&str>) -> Result<(), Error> {
        let greedy = self.scanner.consume_prefix("?") == self.flags.non_greedy;
        if let Some(start) = last_repeat {
            return Err(self.scanner.create_error("invalid nested repetition operator", start));
        }
        let Some(operand) = self.group.sequence.pop() else {
            return Err(self.scanner.create_error("missing argument to repetition operator", start));
        };
        let metrics = self.check_limits(operand.with_repeat(min, max))?;
        if metrics.repeat_product > MAX_REPEAT {
            return Err(self.scanner.create_error("invalid repeat count", start));
        }
        self.program.ops.push(Op::Repeat { min, max, greedy });
        self.group.sequence.push(metrics);
        Ok(())
    }

    fn parse_atom(&mut self) -> Result<(), Error> {
        let Flags { ignore_case, multi_line, dot_matches_newline, .. } = self.flags;
        let start = self.scanner.rest;
        if let Some(class) = self.scanner.parse_class(ignore_case)? {
            return self.push_class(class, NodeKind::Class);
        }
        let look = match self.scanner.next_char().unwrap_or_default() {
            '(' if self.scanner.consume_prefix("?") => return self.parse_perl_flags(start),
            '(' => {
                self.open_group(true);
                return Ok(());
            }
            ')' => return self.close_group(),
            '|' => return self.end_sequence(),
            '.' => {
                let mut class = ClassUnicode::new((!dot_matches_newline).then(|| ClassUnicodeRange::new('\n', '\n')));
                class.negate();
                return self.push_class(class, NodeKind::Class);
            }
            '^' if multi_line => Look::StartLF,
            '$' if multi_line => Look::EndLF,
            '^' => Look::Start,
            '$' => Look::End,
            '\\' if self.scanner.consume_prefix("A") => Look::Start,
            '\\' if self.scanner.consume_prefix("z") => Look::End,
            '\\' if self.scanner.consume_prefix("b") => Look::WordAscii,
            '\\' if self.scanner.consume_prefix("B") => Look::WordAsciiNegate,
            '\\' if self.scanner.consume_prefix("Q") => {
                let quoted;
                (quoted, self.scanner.rest) = self.scanner.rest.split_once("\\E").unwrap_or((self.scanner.rest, ""));
                return quoted.chars().try_for_each(|c| self.push_literal(c.into()));
            }
            '\\' => return self.scanner.parse_escape(start).and_then(|code| self.push_literal(code)),
            c => return self.push_literal(c.into()),
        };
        self.push_op(Op::Look(look), NodeKind::Other);
        Ok(())
    }

    /// Parses what follows `(?`: a group name or flags.
    fn parse_perl_flags(&mut self, start: &str) -> Result<(), Error> {
        let rest = self.scanner.rest;
        let named = rest.strip_prefix("P<").filter(|name| !name.is_empty()).or_else(|| {
            let name = rest.strip_prefix('<')?;
            (!name.is_empty() && self.scanner.capabilities.has(Capability::RegexNamedGroup)).then_some(name)
        });
        if let Some(named) = named {
            let name;
            (name, self.scanner.rest) = named.split_once('>').unwrap_or_default();
            if name.is_empty() || !name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric()) {
                return Err(self.scanner.create_error("invalid named capture", start));
            }
            self.open_group(true);
            return Ok(());
        }
        let (mut flags, mut is_enabled, mut previous_char) = (self.flags, true, '?');
        while let Some(c) = self.scanner.next_char() {
            match c {
                'i' => flags.ignore_case = is_enabled,
                'm' => flags.multi_line = is_enabled,
                's' => flags.dot_matches_newline = is_enabled,
                'U' => flags.non_greedy = is_enabled,
                '-' if is_enabled => is_enabled = false,
                ':' | ')' if previous_char != '-' => {
                    if c == ':' {
                        self.open_group(false);
                    }
                    self.flags = flags;
                    return Ok(());
                }
                _ => break,
            }
            previous_char = c;
        }
        Err(self.scanner.create_error("invalid or unsupported Perl syntax", start))
    }

    fn open_group(&mut self, is_capturing: bool) {
        let group = Group { is_capturing, outer_flags: self.flags, ..Group::default() };
        self.group_stack.push(std::mem::replace(&mut self.group, group));
    }

    fn close_group(&mut self) -> Result<(), Error> {
        let metrics = self.end_alternatives()?;
        let outer = self.group_stack.pop().ok_or_else(|| create_syntax_error("unexpected )", self.pattern))?;
        let closed_group = std::mem::replace(&mut self.group, outer);
        self.flags = closed_group.outer_flags;
        self.annotations.capture_ops.extend(closed_group.is_capturing.then(|| self.program.ops.len() - 1));
        let metrics = self.check_limits(if closed_group.is_capturing { metrics.with_capture() } else { metrics })?;
        self.group.sequence.push(metrics);
        Ok(())
    }

    fn end_sequence(&mut self) -> Result<(), Error> {
        let parts = std::mem::take(&mut self.group.sequence);
        self.program.ops.extend((parts.len() != 1).then_some(Op::Concat(parts.len())));
        let metrics = self.check_limits(NodeMetrics::from_children(NodeKind::Concat, &parts))?;
        self.group.alternatives.push(metrics);
        Ok(())
    }

    fn end_alternatives(&mut self) -> Result<NodeMetrics, Error> {
        self.end_sequence()?;
        let parts = &self.group.alternatives;
        self.program.ops.extend((parts.len() != 1).then_some(Op::Alternate(parts.len())));
        self.check_limits(NodeMetrics::from_children(NodeKind::Alternate, parts))
    }
}
