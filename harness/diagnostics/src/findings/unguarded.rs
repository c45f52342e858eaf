//! Detects rules that read an optional field without a presence test.

use crdmatrix_cel::{FieldAccesses, FieldSelection};
use crdmatrix_core::Value;
use crdmatrix_yaml::PathSegment;

use super::crd::CrdLinter;
use super::{Finding, FindingKind};
use crate::cel_tokens::find_token_span;
use crate::keywords::{EMBEDDED_RESOURCE, VALIDATIONS};
use crate::schemas::{self, ROOT_DEPTH};

/// To avoid false positives, any presence test of the field's name in a rule on this node or an ancestor is a guard.
pub(super) fn lint_unguarded_fields(linter: &mut CrdLinter, schema: &Value, rules: &[Value]) {
    let capabilities = linter.newest_release.track_capabilities();
    let reads: Vec<_> =
        rules.iter().map(|rule| FieldAccesses::from_source(rule.get_str("rule"), &capabilities)).collect();
    linter.guarded_fields.extend(reads.iter().flat_map(|rule_reads| &rule_reads.tested).cloned());
    let is_root = linter.path.len() == ROOT_DEPTH;
    for (index, (rule, reads)) in rules.iter().zip(&reads).enumerate() {
        let mut reported_fields = Vec::new();
        for read in reads.selected.iter().filter(|read| !(read.is_old_self && schemas::is_set(rule, "optionalOldSelf")))
        {
            if linter.guarded_fields.contains(&read.field)
                || reported_fields.contains(&&read.field)
                || !is_optional(schema, is_root, read)
            {
                continue;
            }
            reported_fields.push(&read.field);
            let path = [&linter.path[..], &[VALIDATIONS.into(), PathSegment::Index(index), "rule".into()]].concat();
            let (location, expression) = (linter.document.locate_path(&path), rule.get_str("rule"));
            let after_dot = expression.get(read.offset + 1..).unwrap_or_default();
            let token = find_token_span(expression, expression.len() - after_dot.trim_start().len(), None);
            let span =
                location.map_range_to_source(linter.document.source(), expression, token).unwrap_or(location.value);
            let message = format!(
                "a rule on `{}` reads the optional field `{}` without `has()`; if it is absent, the rule fails with \
                 `no such key`",
                linter.format_field_path(),
                read.field
            );
            linter.findings.push(Finding { kind: FindingKind::UnguardedField, message, span });
        }
    }
}

fn is_optional(schema: &Value, is_root: bool, read: &FieldSelection) -> bool {
    let is_implicit = |parent: &Value, name: &str| {
        let is_resource = is_root && std::ptr::eq(parent, schema) || schemas::is_set(parent, EMBEDDED_RESOURCE);
        is_resource && ["apiVersion", "kind", "metadata"].contains(&name)
    };
    let parent = read.parent_path.iter().try_fold(schema, |parent, segment| match segment {
        Some(name) if is_implicit(parent, name) => None,
        Some(name) => parent.get_field("properties").get(name),
        None => parent.get("items").or_else(|| parent.get("additionalProperties")),
    });
    parent.is_some_and(|parent| {
        let may_be_required =
            ["allOf", "anyOf", "oneOf", "minProperties"].iter().any(|keyword| parent.get(keyword).is_some());
        let has_no_default = parent
            .get_field("properties")
            .get(&read.field)
            .is_some_and(|property| property.get_field("default").is_null());
        has_no_default
            && !may_be_required
            && !schemas::is_required(parent, &read.field)
            && !is_implicit(parent, &read.field)
    })
}
