//! Resolves the API server's field paths. Their keys are unquoted, so they are matched against the document's keys.

use std::borrow::Cow;

use crdmatrix_core::{Map, Str, Value};

/// Maximum length of a key that is matched in a field path.
const MAX_KEY_BYTES: usize = 1024;

/// Pairs of a field's path in the server's internal CRD type and its path in a v1 manifest.
const INTERNAL_CRD_PATHS: &[(&str, &str)] = &[
    ("spec.validation", "spec.versions[0].schema"),
    ("spec.subresources", "spec.versions[0].subresources"),
    ("spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns"),
    ("spec.selectableFields", "spec.versions[0].selectableFields"),
    ("spec.version", "spec.versions[0].name"),
    ("spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig"),
    ("spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions"),
    ("status.storedVersions", "spec.versions"),
];

/// Pairs of a part of a field path in the errors of built-in kinds, and that part in a manifest.
const INTERNAL_PATH_PARTS: &[(&str, &str)] = &[
    ("template.labels", "template.metadata.labels"),
    ("template.annotations", "template.metadata.annotations"),
    ("spec.LoadBalancerSourceRanges", "spec.loadBalancerSourceRanges"),
    ("spec.matchResouces", "spec.matchResources"),
    (".downwarAPI", ".downwardAPI"),
    ("spec.clusterIPs[0]", "spec.clusterIP"),
];

/// One segment of a path into a value: a map key or a list index.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum PathSegment {
    Key(Str),
    Index(usize),
}

impl From<&str> for PathSegment {
    fn from(key: &str) -> Self {
        PathSegment::Key(key.into())
    }
}

/// Returns the value at `path` in `root`.
pub fn get_at_path<'a>(root: &'a Value, path: &[PathSegment]) -> Option<&'a Value> {
    path.iter().try_fold(root, |value, segment| match segment {
        PathSegment::Key(key) => value.get(key),
        PathSegment::Index(index) => value.items().get(*index),
    })
}

/// Returns the longest path in `root` that matches the server's `field`, and whether all of `field` matched.
pub fn resolve_field_path(root: &Value, field: &str) -> (Vec<PathSegment>, bool) {
    let field = if field == "<nil>" { "" } else { field };
    let (mut path, mut unmatched_length) = match_path(root, &to_manifest_path(root, field));
    for (internal_part, manifest_part) in INTERNAL_PATH_PARTS {
        if unmatched_length > 0
            && field.contains(internal_part)
            && let (manifest_path, 0) = match_path(root, &field.replacen(internal_part, manifest_part, 1))
        {
            (path, unmatched_length) = (manifest_path, 0);
        }
    }
    path.reverse();
    (path, unmatched_length == 0)
}

fn to_manifest_path<'a>(root: &Value, field: &'a str) -> Cow<'a, str> {
    if root.get_str("kind") != "CustomResourceDefinition" {
        return field.into();
    }
    let mapped_path = INTERNAL_CRD_PATHS.iter().find_map(|(internal_prefix, manifest_prefix)| {
        let rest = field.strip_prefix(internal_prefix).filter(|suffix| starts_at_boundary(suffix))?;
        Some(format!("{manifest_prefix}{rest}"))
    });
    let field = mapped_path.map_or(field.into(), Cow::Owned);
    field.strip_suffix(".JSONPath").map(|column| format!("{column}.jsonPath").into()).unwrap_or(field)
}

fn starts_at_boundary(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['.', '['])
}

/// Returns the best matching path in reverse order, and the number of unmatched bytes of `field`.
fn match_path(value: &Value, field: &str) -> (Vec<PathSegment>, usize) {
    let mut best_match = (Vec::new(), field.len());
    let mut try_child = |segment: PathSegment, child: &Value, rest: &str| {
        let (mut path, unmatched_length) = match_path(child, rest);
        if unmatched_length < best_match.1 {
            path.push(segment);
            best_match = (path, unmatched_length);
        }
        unmatched_length == 0
    };
    match value {
        _ if field.is_empty() => {}
        Value::Map(map) => {
            iter_key_candidates(field, map)
                .any(|(key, rest)| map.get(key).is_some_and(|child| try_child(key.into(), child, rest)));
        }
        Value::List(items) => {
            if let Some((index, rest)) = select_item(items, field) {
                try_child(PathSegment::Index(index), &items[index], rest);
            }
        }
        _ => {}
    }
    best_match
}

/// Yields each leading key of `field` that `map` may have, shortest first, with the remainder.
fn iter_key_candidates<'a>(field: &'a str, map: &Map) -> impl Iterator<Item = (&'a str, &'a str)> {
    let field = field.strip_prefix('.').unwrap_or(field);
    let has_key_with_prefix = |prefix: &str| {
        let index = map.entries().partition_point(|(key, _)| key.as_str() < prefix);
        map.entries().get(index).is_some_and(|(key, _)| key.starts_with(prefix))
    };
    let may_match = move |&end: &usize| {
        let inner = field[..end].strip_prefix('[').map(|inner| inner.strip_suffix(']').unwrap_or(inner));
        inner.is_some_and(has_key_with_prefix) || has_key_with_prefix(&field[..end])
    };
    let ends = field.char_indices().map(|(offset, _)| offset).skip(1).chain([field.len()]);
    let ends = ends.take_while(|&end| end <= MAX_KEY_BYTES).filter(|&end| starts_at_boundary(&field[end..]));
    ends.take_while(may_match).map(|end| {
        let (key, rest) = field.split_at(end);
        (key.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(key), rest)
    })
}

/// Returns the index of the item that `[3]`, `[name="x",port=80]` or `[="x"]` selects, and the rest of `field`.
fn select_item<'a>(items: &[Value], field: &'a str) -> Option<(usize, &'a str)> {
    let mut rest = field.strip_prefix('.').unwrap_or(field).strip_prefix('[')?;
    let (selector, after) = rest.split_once(']')?;
    if let Ok(index) = selector.parse() {
        return (index < items.len()).then_some((index, after));
    }
    let mut expected_keys = Vec::new();
    while !rest.starts_with(']') {
        let (key, after) = rest.trim_start_matches(',').split_once('=')?;
        let mut values = serde_json::Deserializer::from_str(after).into_iter::<Value>();
        expected_keys.push((key, values.next()?.ok()?));
        rest = &after[values.byte_offset()..];
    }
    // A key that is missing from the item was set by a schema default.
    let matches_key = |item: &Value, (key, value): &(&str, Value)| {
        if key.is_empty() { item == value } else { item.get(key).is_none_or(|actual| actual == value) }
    };
    Some((items.iter().rposition(|item| expected_keys.iter().all(|expected| matches_key(item, expected)))?, &rest[1..]))
}
