//! Adds and removes the members of a collection. A moved member keeps its text and its comments.

use std::ops::Range;

use crdmatrix_core::Value;

use super::TextEdit;
use super::comments::{find_leading_comments, find_member_end, find_previous_line_end};
use super::moves::{MemberDiff, list_members};
use super::rewriter::Rewriter;
use crate::{Location, PathSegment, Style, emit};

/// Where a member is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Block { column: usize },
    Flow,
}

impl Rewriter<'_> {
    /// Removes and appends the members in `diff`. Returns `None` if the collection must be replaced as a whole.
    pub(super) fn edit_members(&mut self, collection: &Location, diff: &MemberDiff) -> Option<()> {
        let is_flow = collection.style.is_flow();
        let find_span = |segment: &PathSegment| self.find_member_span(&self.locate_child(segment), is_flow);
        let removed = diff.removed.iter().map(|(segment, _)| find_span(segment)).collect::<Option<Vec<_>>>()?;
        if is_flow {
            let retained = diff.retained.iter().map(|(segment, ..)| find_span(segment)).collect::<Option<Vec<_>>>()?;
            return self.edit_flow_members(collection, retained, removed, &diff.added);
        }
        if diff.retained.is_empty() && diff.added.is_empty() {
            return None;
        }
        let column = self.get_column(collection.value.start);
        for span in removed {
            self.block_removals.push((span.start..find_member_end(self.text, span.end, column + 1), column));
        }
        if !diff.added.is_empty() {
            let end = find_member_end(self.text, collection.value.end, column + 1);
            let lines = self.render_members(diff.added.clone(), Layout::Block { column });
            let line_break = emit::format_line_break(column);
            self.add_edit(end..end, format!("{line_break}{}", lines.join(&line_break)));
        }
        Some(())
    }

    fn edit_flow_members(
        &mut self,
        collection: &Location,
        retained: Vec<Range<usize>>,
        removed: Vec<Range<usize>>,
        added: &[(PathSegment, &Value)],
    ) -> Option<()> {
        let retained_end = retained.iter().map(|span| span.end).max();
        let mut starts: Vec<_> = retained.iter().chain(&removed).map(|span| span.start).collect();
        starts.sort_unstable();
        let (first_start, last_end) = (*starts.first()?, retained.iter().chain(&removed).map(|span| span.end).max()?);
        // A member that precedes a retained one takes the comma after it; all others take the comma before them.
        for span in removed.iter().filter(|span| Some(span.start) < retained_end) {
            let next_start = *starts.get(starts.partition_point(|start| *start <= span.start))?;
            self.add_edit(span.start..next_start, String::new());
        }
        let padding = self.text.get(collection.value.start + 1..first_start).unwrap_or_default();
        let separator =
            if padding.contains('\n') && padding.trim().is_empty() { format!(",{padding}") } else { ", ".into() };
        let mut parts = self.render_members(added.to_vec(), Layout::Flow);
        if retained_end.is_some() {
            parts.insert(0, String::new());
        }
        self.add_edit(retained_end.unwrap_or(first_start)..last_end, parts.join(&separator));
        Some(())
    }

    /// Returns the span from a member's key or dash to the end of its value. Returns `None` for an alias, whose value
    /// is located at its anchor.
    fn find_member_span(&self, member: &Location, is_in_flow: bool) -> Option<Range<usize>> {
        let start = match &member.key {
            Some(key) => key.start,
            None if is_in_flow => member.value.start,
            None => self.text[..member.value.start].rfind('-')?,
        };
        (start <= member.value.start).then_some(start..member.value.end)
    }

    /// Turns the pending removals into edits. A comment that did not move with a member stays where it was.
    pub(super) fn finish_block_removals(&mut self) {
        for (member, column) in std::mem::take(&mut self.block_removals) {
            let moved_spans = self.moved_spans.iter().filter(|moved| moved.contains(&member.start));
            let start = moved_spans.map(|moved| moved.start).fold(member.start, usize::min);
            let line_end = find_previous_line_end(self.text, start);
            let span = line_end.unwrap_or(self.text[..start].trim_end_matches(' ').len())..member.end;
            self.add_edit(span.clone(), self.render_remaining_comments(span, column));
        }
    }

    /// Returns each comment in `span` that was not moved, on a line of its own. One that followed a value is indented
    /// to `column`.
    pub(super) fn render_remaining_comments(&self, span: Range<usize>, column: usize) -> String {
        let first_index = self.comments.partition_point(|comment| comment.start < span.start);
        let mut text = String::new();
        for comment in self.comments[first_index..].iter().take_while(|comment| comment.start < span.end) {
            if !self.moved_spans.iter().any(|moved| moved.contains(&comment.start)) {
                let has_own_line = find_previous_line_end(self.text, comment.start).is_some();
                text += &emit::format_line_break(if has_own_line { self.get_column(comment.start) } else { column });
                text += &self.text[comment.clone()];
            }
        }
        text
    }

    /// Returns the text of each of `members`. A map's scalars come first, so that they are not buried under a schema.
    fn render_members(&mut self, mut members: Vec<(PathSegment, &Value)>, layout: Layout) -> Vec<String> {
        members.sort_by_key(|(segment, value)| {
            matches!((segment, value), (PathSegment::Key(_), Value::Map(_) | Value::List(_)))
        });
        let mut texts = Vec::new();
        for (segment, value) in members {
            let key = match (&segment, layout) {
                (PathSegment::Key(key), Layout::Flow) => Some(emit::format_inline(&key.clone().into())),
                (PathSegment::Key(key), Layout::Block { .. }) => Some(emit::format_string(key)),
                (PathSegment::Index(_), _) => None,
            };
            self.path.push(segment);
            let moved_text = self.render_moved_member(key.as_deref(), value, layout);
            texts.push(moved_text.unwrap_or_else(|| self.render_new_member(key.as_deref(), value, layout)));
            self.path.pop();
        }
        texts
    }

    fn render_new_member(&mut self, key: Option<&str>, value: &Value, layout: Layout) -> String {
        let (children, prefix) = (list_members(value), format_member_prefix(key, layout));
        let Layout::Block { column } = layout else {
            let children = self.render_members(children, layout).join(", ");
            return match value {
                Value::Map(_) => format!("{prefix}{{{children}}}"),
                Value::List(_) => format!("{prefix}[{children}]"),
                _ => prefix + &emit::format_inline(value),
            };
        };
        if children.is_empty() {
            return prefix + &emit::format_block(value, column + 2);
        }
        let column = if key.is_some() && value.as_list().is_some() { column } else { column + 2 };
        let line_break = emit::format_line_break(column);
        let children = self.render_members(children, Layout::Block { column }).join(&line_break);
        key.map_or_else(|| format!("{prefix}{children}"), |key| format!("{key}:{line_break}{children}"))
    }

    /// Returns the edited source text of the removed member that became `value`, if there is one.
    fn render_moved_member(&mut self, key: Option<&str>, value: &Value, layout: Layout) -> Option<String> {
        let origin = self.removed_members.find_origin(&self.path, value)?;
        let member = self.document.locate_path(&origin.path);
        let was_in_flow = self.document.locate_path(origin.path.split_last()?.1).style.is_flow();
        let member_span = self.find_member_span(&member, was_in_flow)?;
        let mut edits = Rewriter::rewrite_subtree(self.document, self.comments, &origin.path, origin.value, value);
        match layout {
            Layout::Block { column } if !was_in_flow => {
                if origin.path.last() != self.path.last()
                    && let Some((span, key)) = member.key.zip(key)
                {
                    edits.push(TextEdit { span, text: key.to_owned() });
                }
                let old_column = self.get_column(member_span.start);
                let span = find_leading_comments(self.text, member_span.start, old_column)
                    ..find_member_end(self.text, member_span.end, old_column + 1);
                let text = TextEdit::apply_in_span(edits, self.text, span.clone())?;
                self.moved_spans.push(span);
                Some(reindent_lines(&text, old_column, column))
            }
            _ if was_in_flow && !member.value.is_empty() => {
                let text = TextEdit::apply_in_span(edits, self.text, member.value.clone())?;
                if layout != Layout::Flow && text.contains('\n') {
                    return None;
                }
                self.moved_spans.push(member.value);
                Some(format_member_prefix(key, layout) + &text)
            }
            _ => None,
        }
    }
}

impl Style {
    pub(super) fn is_flow(self) -> bool {
        matches!(self, Self::FlowList | Self::FlowMap)
    }
}

fn format_member_prefix(key: Option<&str>, layout: Layout) -> String {
    match (key, layout) {
        (Some(key), _) => format!("{key}: "),
        (None, Layout::Block { .. }) => "- ".to_owned(),
        (None, Layout::Flow) => String::new(),
    }
}

/// Shifts every line of `text` but the first by the distance from `old_column` to `new_column`.
fn reindent_lines(text: &str, old_column: usize, new_column: usize) -> String {
    let mut lines = text.lines();
    let mut output = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        let content = line.trim_start_matches(' ');
        let indent = (line.len() - content.len() + new_column).saturating_sub(old_column);
        output += &emit::format_line_break(if line.is_empty() { 0 } else { indent });
        output += content;
    }
    output
}
