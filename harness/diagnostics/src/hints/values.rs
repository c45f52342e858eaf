//! Hints for values that have the wrong type or are misspelled.

use crdmatrix_core::schema::SchemaType;
use crdmatrix_core::{Map, Value};
use crdmatrix_validator::ErrorKind;
use crdmatrix_yaml::{Document, PathSegment, Style, get_at_path};

use super::{ErrorSite, Hint};
use crate::edit::join_path;
use crate::names::find_closest_name;
use crate::schemas;

pub(super) fn suggest_for_null(site: &ErrorSite) -> Vec<Hint> {
    let is_null = site.value.is_some_and(Value::is_null) && matches!(site.error.kind, ErrorKind::TypeMismatch(_));
    let Some((_, key)) = site.split_path().filter(|_| is_null) else { return Vec::new() };
    let Some((path, schema)) = site.find_schema(&site.path) else { return Vec::new() };
    let remove_field = (site.path.clone(), None);
    let set_empty = (site.path.clone(), Some(Map::new().into()));
    let set_empty_text = format!("`{key}:` without a value is null: write `{key}: {{}}`");
    let mut hints = match schema.get_str("type") {
        "object" if site.path == ["spec".into()] => vec![Hint::new_safe_fix(set_empty_text, [set_empty])],
        // An empty object is not equivalent to an absent one: an empty selector matches everything.
        "object" => {
            vec![
                Hint::new_safe_fix(format!("remove `{key}`, which is null"), [remove_field]),
                Hint::new_suggestion(set_empty_text, [set_empty]),
            ]
        }
        _ => vec![Hint::new_safe_fix(format!("remove `{key}`, which is null"), [remove_field])],
    };
    let text = format!(
        "allow null in the CRD: write `nullable: true` in `{}`",
        schemas::format_described_field(&path).unwrap_or_default()
    );
    let nullable_hint = Hint::new_suggestion(text, [(join_path(&path, &["nullable"]), Some(true.into()))]);
    hints.push(nullable_hint.with_crd_target().with_marker("+nullable"));
    hints
}

/// Returns the source text of the unquoted boolean or number at `path`.
fn get_plain_literal<'a>(document: &'a Document, path: &[PathSegment]) -> Option<&'a str> {
    let is_bool_or_number =
        matches!(get_at_path(document.value(), path)?, Value::Bool(_) | Value::Int(_) | Value::Float(_));
    let location = is_bool_or_number.then_some(document)?.locate_path(path);
    (location.is_exact && location.style == Style::Plain).then(|| &document.source().text()[location.value])
}

pub(super) fn suggest_for_type_mismatch(site: &ErrorSite) -> Option<Hint> {
    let ErrorKind::TypeMismatch(expected_type) = site.error.kind else { return None };
    let value = site.value?;
    if let Some(text) = value.as_str() {
        let unquoted: Value = serde_json::from_str(text).ok()?;
        let has_expected_type = if unquoted.as_bool().is_some() {
            expected_type == SchemaType::Boolean
        } else {
            unquoted.as_number().is_some() && matches!(expected_type, SchemaType::Integer | SchemaType::Number)
        };
        return has_expected_type.then(|| {
            Hint::new_suggestion(format!("write `{text}` without quotes"), [(site.path.clone(), Some(unquoted))])
        });
    }
    let literal =
        get_plain_literal(site.context.document, &site.path).filter(|_| expected_type == SchemaType::String)?;
    let parsed_type = if value.as_bool().is_some() { "boolean" } else { "number" };
    let text = format!("YAML reads `{literal}` as a {parsed_type}: write `\"{literal}\"`");
    Some(Hint::new_safe_fix(text, [(site.path.clone(), Some(literal.into()))]))
}

pub(super) fn suggest_enum_value(site: &ErrorSite) -> Option<Hint> {
    let ErrorKind::UnsupportedValue(enum_values) = &site.error.kind else { return None };
    let literal = site.value?.as_str()?;
    if let Some(hint) = suggest_quoting_enum_value(site, literal) {
        return Some(hint);
    }
    let enum_value = find_closest_name(literal, enum_values.iter().filter_map(Value::as_str))
        .filter(|&closest| closest != literal)?;
    Some(Hint::new_suggestion(
        format!("replace `{literal}` with `{enum_value}`"),
        [(site.path.clone(), Some(enum_value.into()))],
    ))
}

/// Suggests quoting `literal` in the CRD's `enum` if it appears there as an unquoted boolean or number.
fn suggest_quoting_enum_value(site: &ErrorSite, literal: &str) -> Option<Hint> {
    let (path, schema) = site.find_schema(&site.path)?;
    let paths = (0..schema.get_field("enum").items().len())
        .map(|index| [join_path(&path, &["enum"]), vec![PathSegment::Index(index)]].concat());
    let quoted =
        paths.filter_map(|path| Some((path.clone(), Some(get_plain_literal(site.context.crd?, &path)?.into()))));
    let changes: Vec<(_, Option<Value>)> = quoted.collect();
    changes.iter().any(|(_, enum_value)| *enum_value == Some(literal.into())).then_some(())?;
    Some(
        Hint::new_suggestion(
            format!("YAML does not read `{literal}` in the CRD's `enum` as a string: quote it there"),
            changes,
        )
        .with_crd_target(),
    )
}
