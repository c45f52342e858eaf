//! Walks the old and the new value, and edits only the text of what differs.

use std::ops::Range;

use crdmatrix_core::Value;

use super::TextEdit;
use super::moves::{MemberDiff, RemovedMembers};
use crate::{Document, Location, PathSegment, Style, emit};

impl Document {
    /// Computes the edits that change the document's value to `new`. Anchors and merge keys can propagate an edit to
    /// other fields, and an edit in flow style can remove a comment, so the caller must parse and verify the result.
    pub fn compute_text_edits(&self, new: &Value) -> Vec<TextEdit> {
        Rewriter::rewrite_subtree(self, &self.find_comments(), &[], self.value(), new)
    }
}

pub(super) struct Rewriter<'a> {
    pub document: &'a Document,
    pub text: &'a str,
    /// The spans of the document's comments, in source order.
    pub comments: &'a [Range<usize>],
    /// The path of the value being rewritten or rendered.
    pub path: Vec<PathSegment>,
    pub removed_members: RemovedMembers<'a>,
    /// The span and column of each member to remove from a block collection. Their edits depend on `moved_spans`.
    pub block_removals: Vec<(Range<usize>, usize)>,
    /// The source text that was copied to another location.
    pub moved_spans: Vec<Range<usize>>,
    edits: Vec<TextEdit>,
}

impl<'a> Rewriter<'a> {
    /// Returns the edits that change the value at `path` from `old` to `new`.
    pub fn rewrite_subtree(
        document: &'a Document,
        comments: &'a [Range<usize>],
        path: &[PathSegment],
        old: &'a Value,
        new: &'a Value,
    ) -> Vec<TextEdit> {
        let mut rewriter = Self {
            document,
            text: document.source().text(),
            comments,
            path: path.to_vec(),
            removed_members: RemovedMembers::default(),
            block_removals: Vec::new(),
            moved_spans: Vec::new(),
            edits: Vec::new(),
        };
        rewriter.removed_members.collect(&mut rewriter.path, old, new);
        rewriter.rewrite_value(old, new);
        rewriter.finish_block_removals();
        rewriter.edits
    }

    fn rewrite_value(&mut self, old: &Value, new: &Value) {
        if old == new {
            return;
        }
        let location = self.document.locate_path(&self.path);
        let previous_counts = (self.edits.len(), self.block_removals.len());
        let partial_rewrite = match (old, new) {
            (Value::String(old), Value::String(new)) => self.rewrite_words(&location, old, new),
            _ => MemberDiff::new(old, new).and_then(|diff| self.rewrite_collection(&location, &diff)),
        };
        if partial_rewrite.is_none() {
            self.edits.truncate(previous_counts.0);
            self.block_removals.truncate(previous_counts.1);
            self.replace_value(&location, new);
        }
    }

    pub fn locate_child(&self, segment: &PathSegment) -> Location {
        self.document.locate_path(&[&self.path[..], std::slice::from_ref(segment)].concat())
    }

    fn rewrite_collection(&mut self, location: &Location, diff: &MemberDiff) -> Option<()> {
        // Children come first: if a child and its parent both append at one offset, the child's text must precede.
        for (segment, old, new) in &diff.retained {
            self.path.push(segment.clone());
            self.rewrite_value(old, new);
            self.path.pop();
        }
        match (&diff.removed[..], &diff.added[..]) {
            ([], []) => {}
            ([(old_key, old_value)], [(PathSegment::Key(new_key), new_value)]) if old_value == new_value => {
                let key = match location.style {
                    Style::BlockMap => emit::format_string(new_key),
                    _ => emit::format_inline(&new_key.clone().into()),
                };
                self.add_edit(self.locate_child(old_key).key?, key);
            }
            _ => self.edit_members(location, diff)?,
        }
        Some(())
    }

    /// Replaces individual words, so that the string keeps its quoting and folding.
    fn rewrite_words(&mut self, location: &Location, old: &str, new: &str) -> Option<()> {
        let is_word_char = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let has_same_punctuation =
            old.matches(|character| !is_word_char(character)).eq(new.matches(|character| !is_word_char(character)));
        if !has_same_punctuation || location.style == Style::Plain && emit::format_string(new) != new {
            return None;
        }
        let changed_words = old
            .split(|character| !is_word_char(character))
            .zip(new.split(|character| !is_word_char(character)))
            .filter(|(old_word, new_word)| old_word != new_word);
        let create_edit = |(old_word, new_word): (&str, &str)| {
            let start = old_word.as_ptr().addr() - old.as_ptr().addr();
            let span = location.map_range_to_source(self.document.source(), old, start..start + old_word.len())?;
            Some(TextEdit { span, text: new_word.to_owned() })
        };
        let edits = changed_words.map(create_edit).collect::<Option<Vec<_>>>()?;
        self.edits.extend(edits);
        Some(())
    }

    fn replace_value(&mut self, location: &Location, new: &Value) {
        let space = if location.value.is_empty() { " " } else { "" };
        let colon_end = location.key.as_ref().and_then(|key| Some(key.end + self.text[key.end..].find(':')? + 1));
        let is_block = matches!(location.style, Style::BlockList | Style::BlockMap);
        let is_single_line = !is_block && !emit::format_map_value(new, 0).contains('\n');
        let is_in_flow =
            self.path.split_last().is_some_and(|(_, parent)| self.document.locate_path(parent).style.is_flow());
        if is_in_flow || location.style.is_flow() {
            self.add_edit(location.value.clone(), format!("{space}{}", emit::format_inline(new)));
        } else if let Some(start) = colon_end.filter(|&start| !is_single_line && start <= location.value.end) {
            let span = start..location.value.end;
            let comments = self.render_remaining_comments(span.clone(), location.column - 1);
            self.add_edit(span, emit::format_map_value(new, location.column - 1) + &comments);
        } else {
            self.add_edit(
                location.value.clone(),
                format!("{space}{}", emit::format_block(new, location.column - 1 + space.len())),
            );
        }
    }

    /// Returns the zero-based column of `offset`.
    pub fn get_column(&self, offset: usize) -> usize {
        self.document.source().get_position(offset).column - 1
    }

    pub fn add_edit(&mut self, span: Range<usize>, mut text: String) {
        if text.contains('\n') && self.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        self.edits.push(TextEdit { span, text });
    }
}
