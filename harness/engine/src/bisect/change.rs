//! Extracts the part of a commit's diff that is relevant to a failure.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{ObjectView, Value};
use crdmatrix_diagnostics::messages;
use crdmatrix_yaml::{Document, PathSegment, get_at_path};
use foldhash::HashMap;
use serde::Serialize;

use super::failure::Failure;
use crate::redaction::is_sensitive;
use crate::sources::Inputs;

/// The schema keywords that contain subschemas.
const SUBSCHEMA_KEYWORDS: [&str; 3] = ["properties", "items", "additionalProperties"];

/// A diff of one part of a document.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct FieldChange {
    pub file: String,
    /// The field path of the changed part.
    pub field: String,
    pub diff: String,
}

/// Compares failing documents with their versions in the inputs of an earlier commit.
pub(super) struct ChangeFinder<'a> {
    /// The last document with each kind, namespace and name: in each file, and under `None` in any file.
    old_documents: HashMap<(Option<&'a str>, [&'a str; 3]), &'a Value>,
    /// Many resources fail because of one change. The key is the CRD's file and offset, and the path in it.
    crd_changes: HashMap<(String, usize, Vec<PathSegment>), Option<FieldChange>>,
}

fn get_identity(object: &Value) -> [&str; 3] {
    let object = ObjectView(object);
    [object.kind(), object.request_namespace(), object.name()]
}

impl<'a> ChangeFinder<'a> {
    pub fn new(old_inputs: &'a Inputs) -> Self {
        let mut old_documents = HashMap::default();
        for file in &old_inputs.files {
            for object in file.documents.iter().map(|document| document.yaml.value()) {
                let keys = [Some(file.name.as_str()), None].map(|file_name| (file_name, get_identity(object)));
                old_documents.extend(keys.map(|key| (key, object)));
            }
        }
        Self { old_documents, crd_changes: HashMap::default() }
    }

    /// Returns the diffs of the failing document and of its schema.
    pub fn find_related_changes(&mut self, failure: &Failure) -> Vec<FieldChange> {
        let (file, object) = (&failure.subject.file, failure.document.value());
        if is_sensitive(&failure.document) {
            return Vec::new();
        }
        // The type check of server-side apply names the field in its message, as in `.spec.size: expected numeric`.
        let field_in_message = || {
            messages::iter_field_paths(&failure.cause.message).find(|word| word.starts_with('.')).unwrap_or_default()
        };
        let field = if failure.cause.field.is_empty() { field_in_message() } else { &failure.cause.field };
        let (mut path, _) = failure.document.resolve_field_path(field);
        if ObjectView(object).is_crd() {
            path.truncate(get_schema_prefix_length(&path));
            return self.get_crd_change(file, &failure.document, path).into_iter().collect();
        }
        let old_object = self.find_previous_document(file, object);
        let object_change = diff_values(file, &path, get_at_path(&old_object, &path), get_at_path(object, &path));
        let schema_change = (failure.crd.as_ref())
            .and_then(|(file, crd)| self.get_crd_change(file, crd, find_schema_path(crd.value(), object, &path)));
        object_change.into_iter().chain(schema_change).collect()
    }

    /// Returns the old document with the identity of `object`, preferably from `file`, or null if there is none.
    fn find_previous_document(&self, file: &str, object: &Value) -> Value {
        let old_documents: &HashMap<(Option<&str>, [&str; 3]), &Value> = &self.old_documents;
        let find_in_file = |file_name| old_documents.get(&(file_name, get_identity(object))).copied();
        find_in_file(Some(file)).or_else(|| find_in_file(None)).cloned().unwrap_or_default()
    }

    fn get_crd_change(&mut self, file: &str, crd: &Document, path: Vec<PathSegment>) -> Option<FieldChange> {
        let old = self.find_previous_document(file, crd.value());
        let entry = self.crd_changes.entry((file.to_owned(), crd.span().start, path));
        entry.or_insert_with_key(|(.., path)| find_crd_change(file, &old, crd.value(), path)).clone()
    }
}

/// Returns the length of the longest prefix of the CRD field `path` that is a schema, or `path.len()` if none is.
fn get_schema_prefix_length(path: &[PathSegment]) -> usize {
    let Some(mut length) =
        path.iter().position(|segment| *segment == PathSegment::from("openAPIV3Schema")).map(|index| index + 1)
    else {
        return path.len();
    };
    loop {
        length += match &path[length..] {
            [PathSegment::Key(key), _, ..] if key == "properties" => 2,
            [PathSegment::Key(key), ..] if key != "properties" && SUBSCHEMA_KEYWORDS.contains(&key.as_str()) => 1,
            _ => return length,
        };
    }
}

/// Returns the path in `crd` to the schema of the value at `path` in `object`, or of its nearest ancestor with one.
fn find_schema_path(crd: &Value, object: &Value, path: &[PathSegment]) -> Vec<PathSegment> {
    let version = ObjectView(object).group_version_kind().version;
    let Some(version_index) = CrdView(crd).versions().position(|entry| entry.name() == version && entry.is_served())
    else {
        return vec!["spec".into()];
    };
    let mut schema_path = vec![
        "spec".into(),
        "versions".into(),
        PathSegment::Index(version_index),
        "schema".into(),
        "openAPIV3Schema".into(),
    ];
    for segment in path {
        let suffixes: [&[PathSegment]; 3] =
            [&["properties".into(), segment.clone()], &["items".into()], &["additionalProperties".into()]];
        let candidate_paths = suffixes.map(|suffix| [&schema_path, suffix].concat());
        let Some(child_path) = candidate_paths.into_iter().find(|candidate| get_at_path(crd, candidate).is_some())
        else {
            break;
        };
        schema_path = child_path;
    }
    schema_path
}

/// Returns the CRD's change at `path`. Falls back to a change in an enclosing schema's own keywords, whose bounds
/// determine the cost of nested rules, and then to any change in `spec`.
fn find_crd_change(file: &str, old: &Value, new: &Value, path: &[PathSegment]) -> Option<FieldChange> {
    let diff_at = |path: &[PathSegment], should_keep_subschemas: bool| {
        let (old, new) = (get_at_path(old, &translate_version_index(old, new, path)), get_at_path(new, path));
        let strip = |value: &Value| strip_schema(value, should_keep_subschemas && old.is_some());
        diff_values(file, path, old.map(strip).as_ref(), new.map(strip).as_ref())
    };
    let enclosing_schema_lengths =
        (0..path.len()).rev().filter(|&length| length > 4 && get_schema_prefix_length(&path[..length]) == length);
    let diff_enclosing_schema =
        || enclosing_schema_lengths.into_iter().find_map(|length| diff_at(&path[..length], false));
    diff_at(path, true).or_else(diff_enclosing_schema).or_else(|| diff_at(&["spec".into()], true))
}

/// Translates `path` from the CRD `new` to the CRD `old`, where the same version may have a different index.
fn translate_version_index(old: &Value, new: &Value, path: &[PathSegment]) -> Vec<PathSegment> {
    let mut path = path.to_vec();
    if let [_, PathSegment::Key(key), PathSegment::Index(version_index), ..] = &mut path[..]
        && key == "versions"
    {
        let [old, new] = [old, new].map(|crd| CrdView(crd).spec().get_field("versions").items());
        *version_index = old
            .iter()
            .position(|old_version| {
                Some(old_version.get_str("name"))
                    == new.get(*version_index).map(|new_version| new_version.get_str("name"))
            })
            .unwrap_or(*version_index);
    }
    path
}

/// Returns the schema `value` without descriptions, and without subschemas unless `should_keep_subschemas` is set.
fn strip_schema(value: &Value, should_keep_subschemas: bool) -> Value {
    match value {
        Value::List(items) => {
            Value::List(items.iter().map(|item| strip_schema(item, should_keep_subschemas)).collect())
        }
        Value::Map(map) => {
            let is_description = |key: &str, value: &Value| key == "description" && value.as_str().is_some();
            let retained_entries = map.entries().iter().filter(|(key, value)| {
                !is_description(key, value) && (should_keep_subschemas || !SUBSCHEMA_KEYWORDS.contains(&key.as_str()))
            });
            Value::Map(crdmatrix_core::Map::from_entries(
                retained_entries
                    .map(|(key, value)| (key.clone(), strip_schema(value, should_keep_subschemas)))
                    .collect(),
            ))
        }
        _ => value.clone(),
    }
}

fn diff_values(file: &str, path: &[PathSegment], old: Option<&Value>, new: Option<&Value>) -> Option<FieldChange> {
    let to_yaml = |value: Option<&Value>| {
        value.filter(|value| !value.is_null()).and_then(|value| serde_yaml::to_string(value).ok())
    };
    let diff = crate::comparison::render_unified_diff(
        ("before", &to_yaml(old).unwrap_or_default()),
        ("after", &to_yaml(new).unwrap_or_default()),
    );
    (!diff.is_empty()).then(|| FieldChange { file: file.to_owned(), field: format_field_path(path), diff })
}

/// Formats `path` as in `spec.versions[0].name`.
pub(super) fn format_field_path(path: &[PathSegment]) -> String {
    let segments = path.iter().map(|segment| match segment {
        PathSegment::Key(key) => format!(".{key}"),
        PathSegment::Index(index) => format!("[{index}]"),
    });
    segments.collect::<String>().trim_start_matches('.').to_owned()
}
