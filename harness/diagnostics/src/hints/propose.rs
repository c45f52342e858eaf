//! Collects the hints that apply to one validation error.

use crdmatrix_core::Value;
use crdmatrix_core::crd::CrdView;
use crdmatrix_yaml::get_at_path;

use super::{ErrorSite, Hint, HintContext, built_in, crds, fields, nullable, rules, v1beta1, values};
use crate::edit::Change;
use crate::{Edit, ValidationError, schemas};

pub(crate) fn propose_hints(context: &HintContext, error: &ValidationError) -> Vec<Hint> {
    let (path, is_exact) = context.document.resolve_field_path(&error.find_field(context.document));
    let value = get_at_path(context.document.value(), &path).filter(|_| is_exact);
    let site = ErrorSite { context, error, path, value };
    if let Some(span) = context.document.find_non_finite() {
        let literal = &context.document.source().text()[span];
        return vec![Hint::new_note(format!(
            "YAML reads `{literal}` as a number that JSON cannot represent; quote it if it is a string"
        ))];
    }
    let mut hints = Vec::new();
    if site.is_in_crd() {
        hints.extend(v1beta1::suggest_v1_conversion(&site));
        hints.extend(rules::suggest_for_compile_error(&site));
        hints.extend(rules::suggest_size_bounds(&site));
        hints.extend(nullable::suggest_nullable(&site));
        hints.extend(crds::suggest_hoisting_rules(&site));
        hints.extend(crds::suggest_crd_name(&site));
    } else {
        hints.extend(built_in::explain_unserved_kind(&site).or_else(|| fields::explain_not_served(&site)));
        hints.extend(built_in::explain_common_mistake(&site));
        hints.extend(fields::explain_removed_version(&site));
        hints.extend(fields::suggest_metadata_field(&site));
        hints.extend(values::suggest_for_null(&site));
    }
    match built_in::explain_field_of_other_releases(&site) {
        Some(hint) => hints.push(hint),
        None => hints.extend(fields::suggest_for_undeclared_field(&site)),
    }
    hints.extend(values::suggest_for_type_mismatch(&site));
    hints.extend(values::suggest_enum_value(&site));
    for edit in hints.iter_mut().flat_map(|hint| &mut hint.edit) {
        edit.error_path = error.resolve_path(context.document);
        if error.field.starts_with("spec.validation.") {
            copy_edit_to_all_versions(edit, site.get_root());
        }
    }
    hints
}

/// Copies `edit` to every version, because the server reports an error in a schema shared by all versions only once.
fn copy_edit_to_all_versions(edit: &mut Edit, crd: &Value) {
    let schema_changes: Vec<_> = edit.changes.iter().filter(|(path, _)| schemas::is_in_schema(path)).cloned().collect();
    for version_index in 1..CrdView(crd).versions().count() {
        let rebase_change = |(path, value): &Change| {
            ([&schemas::build_root_path(version_index), &path[schemas::ROOT_DEPTH..]].concat(), value.clone())
        };
        edit.changes.extend(schema_changes.iter().map(rebase_change));
    }
}

#[cfg(test)]
mod tests {
    use crate::test_support::{build_hint_cases, collect_hints, parse_documents};

    #[test]
    fn proposes_each_kind_of_edit() {
        for (text, expected) in build_hint_cases() {
            let hints = collect_hints(&parse_documents(&text));
            assert_eq!(hints.len(), expected.len(), "{text}{hints:#?}");
            for (hint, expected_text) in hints.iter().zip(expected) {
                assert!(hint.text.contains(expected_text) && hint.edit.is_some(), "{text}{hint:?}");
            }
        }
    }
}
