//! Builds values together with a compact table of their source spans.

use std::ops::Range;

use crdmatrix_core::bytes::compare_keys;
use crdmatrix_core::{Map, Str, Value};

use crate::Style;

/// A key that occurs twice in one map, so that its first value is overwritten.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DuplicateKey {
    /// The key as the server receives it.
    pub key: Str,
    /// The byte range of the overwritten key.
    pub earlier: Range<usize>,
    /// The byte range of the key that overwrites it.
    pub later: Range<usize>,
}

/// The byte ranges of one value and its key. An alias has the span of its anchored node.
#[derive(Debug, Clone, Copy)]
pub(super) struct NodeSpan {
    key: [u32; 2],
    value: [u32; 2],
    /// The index in [`SpanTable::node_spans`] of a collection's first member. Members are in the value's order.
    members_start: u32,
    pub style: Style,
    /// Whether the entry was merged into its map by `<<`.
    is_merged: bool,
}

impl NodeSpan {
    pub fn new(style: Style, span: Range<usize>) -> Self {
        Self { key: [0; 2], value: [span.start as u32, span.end as u32], members_start: 0, style, is_merged: false }
    }

    pub fn key(&self) -> Range<usize> {
        self.key[0] as usize..self.key[1] as usize
    }

    pub fn value(&self) -> Range<usize> {
        self.value[0] as usize..self.value[1] as usize
    }
}

pub(super) type Node = (Value, NodeSpan);

#[derive(Debug, Default)]
pub(super) struct SpanTable {
    node_spans: Vec<NodeSpan>,
    pub duplicate_keys: Vec<DuplicateKey>,
    /// The keys that parse as booleans, in source order.
    pub boolean_keys: Vec<(Range<usize>, bool)>,
    /// The first `.inf` or `.nan`.
    pub non_finite: Option<Range<usize>>,
    pub has_aliases: bool,
}

impl SpanTable {
    /// Returns true if there is no duplicate key, boolean key or non-finite number.
    pub fn is_regular(&self) -> bool {
        self.duplicate_keys.is_empty() && self.boolean_keys.is_empty() && self.non_finite.is_none()
    }

    pub fn count_values(&self) -> usize {
        self.node_spans.len()
    }

    pub fn shrink_to_fit(&mut self) {
        self.node_spans.shrink_to_fit();
    }

    /// Returns a slice that starts with the spans of the members of `collection` and extends to the table's end.
    pub fn get_member_spans(&self, collection: &NodeSpan) -> &[NodeSpan] {
        &self.node_spans[collection.members_start as usize..]
    }
}

pub(super) struct ValueBuilder {
    /// The parsed members of all open collections. List items have an empty key.
    member_stack: Vec<(Str, Value, NodeSpan)>,
    span_table: SpanTable,
}

impl ValueBuilder {
    /// Creates a builder whose capacity suffices for most documents.
    pub fn new() -> Self {
        let span_table = SpanTable { node_spans: Vec::with_capacity(128), ..SpanTable::default() };
        Self { member_stack: Vec::with_capacity(32), span_table }
    }

    /// Returns the stack index of a new collection's first member, for [`ValueBuilder::close_collection`].
    pub fn open_collection(&self) -> usize {
        self.member_stack.len()
    }

    /// Returns the number of values added so far.
    #[inline]
    pub fn count_values(&self) -> usize {
        self.member_stack.len() + self.span_table.node_spans.len()
    }

    #[inline]
    pub fn add_item(&mut self, (value, node_span): Node) {
        self.member_stack.push((Str::new(), value, node_span));
    }

    #[inline]
    pub fn add_entry(&mut self, key: Str, span: Range<usize>, (value, node_span): Node) {
        self.member_stack.push((key, value, NodeSpan { key: [span.start as u32, span.end as u32], ..node_span }));
    }

    #[cold]
    pub fn record_boolean_key(&mut self, span: Range<usize>, value: bool) {
        self.span_table.boolean_keys.push((span, value));
    }

    #[cold]
    pub fn record_non_finite(&mut self, span: Range<usize>) {
        self.span_table.non_finite.get_or_insert(span);
    }

    /// Adds the entries of a map, or of a list of maps where earlier maps take precedence. Returns false for a non-map.
    pub fn merge_entries(&mut self, (value, node_span): &Node, may_be_list: bool) -> bool {
        let maps: Vec<(&Value, &NodeSpan)> = match value.as_list().filter(|_| may_be_list) {
            Some(items) => items.iter().zip(self.span_table.get_member_spans(node_span)).collect(),
            None => vec![(value, node_span)],
        };
        for &(map, node_span) in maps.iter().rev() {
            let entries = map.entries().iter().zip(self.span_table.get_member_spans(node_span));
            self.member_stack.extend(entries.map(|((key, value), node_span)| {
                (key.clone(), value.clone(), NodeSpan { is_merged: true, ..*node_span })
            }));
        }
        maps.iter().all(|(map, _)| map.as_map().is_some())
    }

    pub fn close_collection(&mut self, first_member: usize, style: Style, span: Range<usize>) -> Node {
        let is_map = matches!(style, Style::BlockMap | Style::FlowMap);
        if is_map && !self.member_stack[first_member..].is_sorted_by(|a, b| compare_keys(&a.0, &b.0).is_lt()) {
            self.sort_entries(first_member);
        }
        let node_span =
            NodeSpan { members_start: self.span_table.node_spans.len() as u32, ..NodeSpan::new(style, span) };
        self.span_table.node_spans.extend(self.member_stack[first_member..].iter().map(|member| member.2));
        let members = self.member_stack.drain(first_member..);
        if is_map {
            (Map::from_entries(members.map(|(key, value, _)| (key, value)).collect()).into(), node_span)
        } else {
            (Value::List(members.map(|(_, value, _)| value).collect()), node_span)
        }
    }

    /// Sorts the open map's entries by key and records duplicate keys. The last duplicate takes precedence.
    fn sort_entries(&mut self, first_member: usize) {
        let entries = &mut self.member_stack[first_member..];
        entries.sort_by(|a, b| compare_keys(&a.0, &b.0));
        if entries.windows(2).all(|pair| pair[0].0 != pair[1].0) {
            return;
        }
        for duplicates in self.member_stack.split_off(first_member).chunk_by(|a, b| a.0 == b.0) {
            let iter_unmerged = || duplicates.iter().filter(|entry| !entry.2.is_merged);
            let pairs = iter_unmerged().zip(iter_unmerged().skip(1));
            self.span_table.duplicate_keys.extend(pairs.map(|(a, b)| DuplicateKey {
                key: b.0.clone(),
                earlier: a.2.key(),
                later: b.2.key(),
            }));
            self.member_stack.extend(duplicates.last().cloned());
        }
    }

    pub fn finish(mut self) -> SpanTable {
        self.span_table.boolean_keys.sort_by_key(|(span, _)| span.start);
        self.span_table.duplicate_keys.sort_by_key(|duplicate| duplicate.later.start);
        self.span_table
    }
}
