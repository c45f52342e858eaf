//! Finds the token of a CEL expression that a compile issue or a finding refers to.

use std::ops::Range;

use crdmatrix_validator::{CompileIssue, CompileIssueKind};

/// Returns the byte range in `expression` of the token that `issue` refers to.
pub(super) fn locate_issue(issue: &CompileIssue, expression: &str) -> Range<usize> {
    let (line, column) = issue.position.unwrap_or((1, 1));
    find_token_span(expression, compute_offset(expression, line, column), get_unknown_name(issue))
}

/// Returns the name of the undefined field or undeclared reference in `issue`.
pub(super) fn get_unknown_name(issue: &CompileIssue) -> Option<&str> {
    match &issue.kind {
        CompileIssueKind::UndefinedField(name) | CompileIssueKind::UndeclaredReference(name) => Some(name),
        CompileIssueKind::ServerPanic | CompileIssueKind::Other => None,
    }
}

fn compute_offset(expression: &str, line: usize, column: usize) -> usize {
    let start: usize = expression.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let offset = expression[start..].char_indices().nth(column.saturating_sub(1)).map(|(index, _)| start + index);
    offset.unwrap_or_else(|| expression.trim_end().char_indices().next_back().map_or(0, |(last, _)| last))
}

pub(super) fn is_identifier_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Returns the byte range of the token to annotate. The compiler's `offset` is that of a selection's dot, a call's
/// parenthesis, or the start of the argument of `has(...)`.
pub(super) fn find_token_span(expression: &str, offset: usize, name: Option<&str>) -> Range<usize> {
    let (before, after) = expression.split_at(offset);
    let get_identifier_length = |text: &str| text.len() - text.trim_start_matches(is_identifier_part).len();
    if after.starts_with('(') && before.ends_with(is_identifier_part) && !before.ends_with("has") {
        return before.trim_end_matches(is_identifier_part).len()..offset;
    }
    if let Some(name) = name {
        let is_whole_identifier = |&index: &usize| {
            get_identifier_length(&after[index..]) == name.len() && !after[..index].ends_with(is_identifier_part)
        };
        // An error in `has(a.x.x)` refers to the last field.
        let mut matches = after.match_indices(name).map(|(index, _)| index).filter(is_whole_identifier);
        let is_presence_test = before.ends_with("has") && after.starts_with('(');
        let match_index = if is_presence_test {
            matches.find(|index| after[index + name.len()..].trim_start().starts_with(')'))
        } else {
            matches.next()
        };
        if let Some(index) = match_index {
            return offset + index..offset + index + name.len();
        }
    }
    let operator_length = after.len() - after.trim_start_matches(['=', '!', '<', '>', '&', '|']).len();
    let length = get_identifier_length(after).max(operator_length).max(after.chars().next().map_or(0, char::len_utf8));
    offset..offset + length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locates_the_token_of_an_issue() {
        let undefined_field = |name: &str| CompileIssueKind::UndefinedField(name.into());
        for (expression, position, kind, expected) in [
            ("self.size > 0", Some((1, 5)), undefined_field("size"), 5..9),
            ("has(self.x.x)", Some((1, 4)), undefined_field("x"), 11..12),
            ("'é' == ''\n&& isIP('')", Some((2, 8)), CompileIssueKind::UndeclaredReference("isIP".into()), 14..18),
            ("1 >= 'a'", Some((1, 3)), CompileIssueKind::Other, 2..4),
            ("1 +", Some((9, 9)), CompileIssueKind::Other, 2..3),
            ("", None, CompileIssueKind::Other, 0..0),
        ] {
            let issue = CompileIssue { position, message: String::new(), kind };
            assert_eq!(locate_issue(&issue, expression), expected, "{expression}");
        }
    }
}
