//! Hints for CEL rules.

use std::ops::Range;

use crdmatrix_core::Value;
use crdmatrix_validator::{CompileIssueKind, ErrorKind};

use super::{ErrorSite, Hint};
use crate::cel_tokens::{get_unknown_name, is_identifier_part, locate_issue};
use crate::edit::join_path;
use crate::names::{find_closest_name, format_name_list};
use crate::{CostFix, SizeBound, markers, schemas};

const MACROS: [&str; 3] = ["all", "exists", "exists_one"];

/// A token of a rule and its replacement.
struct TokenReplacement {
    token: Range<usize>,
    new_text: String,
    is_escape: bool,
}

pub(super) fn suggest_for_compile_error(site: &ErrorSite) -> Option<Hint> {
    let expression = site.value?.as_str()?;
    let issues = site.error.compile_issues();
    let undefined_field_issues =
        issues.iter().filter(|issue| matches!(issue.kind, CompileIssueKind::UndefinedField(_)));
    let mut properties = Vec::new();
    if undefined_field_issues.clone().next().is_some() {
        let node = site.get_value(&site.path[..site.path.len().checked_sub(3)?]);
        schemas::walk_schema(node, &mut Vec::new(), &mut |_, schema| {
            properties.extend(schema.get_field("properties").entries().iter().map(|(name, _)| name.as_str()));
            true
        });
    }
    let mut replacements: Vec<_> = undefined_field_issues
        .filter_map(|issue| find_replacement(expression, locate_issue(issue, expression), &properties))
        .collect();
    replacements.sort_by_key(|replacement| replacement.token.start);
    replacements.dedup_by(|later, earlier| later.token.start < earlier.token.end);
    if !replacements.is_empty() {
        return Some(create_replacement_hint(site, expression, &replacements));
    }
    let first_issue = issues.first()?;
    // An older compiler reports a newer overload of these macros, and its variables, as undeclared references.
    let is_function = |name: &&str| {
        expression[locate_issue(first_issue, expression).end..].starts_with('(') && !MACROS.contains(name)
    };
    let subject =
        get_unknown_name(first_issue).filter(is_function).map_or("this rule".into(), |name| format!("`{name}`"));
    let version = site.context.find_fixing_release(site.error)?.version;
    Some(Hint::new_note(format!(
        "{subject} requires Kubernetes {version}: use features of older versions, or require {version} or later"
    )))
}

fn find_replacement(expression: &str, token: Range<usize>, properties: &[&str]) -> Option<TokenReplacement> {
    let token_text = &expression[token.clone()];
    // `self.max-size` parses as a subtraction from the field `max`.
    let is_at_token = |name: &&str| {
        let after = expression[token.start..].strip_prefix(*name);
        name.len() >= token_text.len() && after.is_some_and(|after| !after.starts_with(is_identifier_part))
    };
    let escape_name = |name: &str| crdmatrix_cel::escape(name).filter(|escaped| escaped != token_text);
    match properties.iter().copied().filter(is_at_token).max_by_key(|name| name.len()) {
        Some(name) => Some(TokenReplacement {
            token: token.start..token.start + name.len(),
            new_text: escape_name(name)?,
            is_escape: true,
        }),
        None => Some(TokenReplacement {
            token,
            new_text: escape_name(find_closest_name(token_text, properties.iter().copied())?)?,
            is_escape: false,
        }),
    }
}

fn create_replacement_hint(site: &ErrorSite, expression: &str, replacements: &[TokenReplacement]) -> Hint {
    let (mut edited, mut messages) = (expression.to_owned(), Vec::new());
    for TokenReplacement { token, new_text, is_escape } in replacements.iter().rev() {
        let old_text = &expression[token.clone()];
        edited.replace_range(token.clone(), new_text);
        let text = match is_escape {
            true if old_text.chars().all(is_identifier_part) => {
                format!("`{old_text}` is declared, but is a reserved word in CEL: write `{new_text}`")
            }
            true => format!("`{old_text}` is declared, but CEL needs it escaped: write `{new_text}`"),
            false => format!("replace `{old_text}` with `{new_text}`"),
        };
        if !messages.contains(&text) {
            messages.insert(0, text);
        }
    }
    let (rule_path, field) = site.split_path().unwrap_or_default();
    let marker = markers::format_rule_marker(site.get_value(rule_path), field, &edited);
    let changes = [(site.path.clone(), Some(edited.into()))];
    let create_hint = if replacements.iter().all(|replacement| replacement.is_escape) {
        Hint::new_safe_fix
    } else {
        Hint::new_suggestion
    };
    create_hint(messages.join("; "), changes).with_marker(marker)
}

pub(super) fn suggest_size_bounds(site: &ErrorSite) -> Vec<Hint> {
    if !site.error.is_over_budget() {
        return Vec::new();
    }
    let is_total = site.error.kind == ErrorKind::SchemaOverBudget;
    let cost_fixes = site.context.get_cost_fixes().iter();
    // An error for the schema's total uses the fixes of the rules that are within their own budget.
    let is_relevant = |fix: &&CostFix| fix.is_for_total == is_total && fix.expression_path.starts_with(&site.path);
    let Some(mut cost_fix) = cost_fixes.clone().find(is_relevant).cloned() else { return Vec::new() };
    for bound in cost_fixes.filter(is_relevant).flat_map(|fix| &fix.bounds) {
        if !cost_fix.bounds.contains(bound) {
            cost_fix.bounds.push(bound.clone());
        }
    }
    if cost_fix.bounds.is_empty() && cost_fix.rewrite.is_none() {
        return vec![Hint::new_note(cost_fix.format_hint())];
    }
    let to_change =
        |bound: &SizeBound| (join_path(&bound.schema_path, &[bound.keyword]), Some(Value::Int(bound.max_size)));
    let mut changes: Vec<_> = cost_fix.bounds.iter().map(to_change).collect();
    changes.extend(cost_fix.rewrite.iter().map(|text| (cost_fix.expression_path.clone(), Some(text.as_str().into()))));
    let format_marker =
        |bound: &SizeBound| format!("for `{}`: {}", bound.format_field_path(), bound.format_marker(site.get_root()));
    let rewrite_marker = cost_fix.format_rewrite_marker(site.get_root());
    let markers: Vec<_> = rewrite_marker.into_iter().chain(cost_fix.bounds.iter().map(format_marker)).collect();
    let mut hints = vec![Hint::new_suggestion(cost_fix.format_hint(), changes).with_marker(markers.join("\n"))];
    if !cost_fix.bounds.is_empty() {
        let field_list = format_name_list(cost_fix.bounds.iter().map(SizeBound::format_field_path));
        hints.push(Hint::new_note(format!("the size of {field_list} drives the cost; see `crdmatrix cost`")));
    }
    hints
}

#[cfg(test)]
mod tests {
    use crate::test_support::{collect_hints, format_crd_with_rule, parse_documents};

    #[test]
    fn hint_names_minimum_version_of_unavailable_function() {
        for (rule, expected_prefix) in [
            ("isIP('::1')", "`isIP` requires Kubernetes 1.31"),
            ("[1].all(i, v, i < v)", "this rule requires Kubernetes 1.33"),
        ] {
            let hints = collect_hints(&parse_documents(&format_crd_with_rule("", rule)));
            assert!(hints[0].text.starts_with(expected_prefix), "{hints:?}");
        }
    }
}
