//! One classified change, and the functions that format the description of one.

use std::collections::BTreeSet;

use crdmatrix_core::{Str, Value};
use crdmatrix_yaml::PathSegment;

use super::counterexample::Goal;
use super::{ChangeKind, Counterexample, SchemaPath, Severity};

/// One difference between two revisions of a CRD, or between two served versions of the new revision.
#[derive(Debug, Clone)]
pub struct Change {
    /// What changed.
    pub kind: ChangeKind,
    /// The effect on existing objects and clients.
    pub severity: Severity,
    /// The CRD version that the change is in, unless it concerns the whole CRD.
    pub version: Option<Str>,
    /// For a difference between served versions, the version that `version` is compared with.
    pub base_version: Option<Str>,
    /// The field of a resource that the change concerns.
    pub path: SchemaPath,
    /// A description with the old and new values.
    pub message: String,
    /// The path of the changed keyword in the new CRD. After a removal only an ancestor of it exists.
    pub location: Vec<PathSegment>,
    /// Requests that succeed before the change, and fail or lose data after it.
    pub counterexample: Option<Counterexample>,
    /// What a counterexample must show, if an object can show the change.
    pub(super) goal: Option<Goal>,
}

impl Change {
    /// Creates a change of the whole CRD, with the default severity of `kind`.
    pub(super) fn new(kind: ChangeKind, location: Vec<PathSegment>, message: impl Into<String>) -> Self {
        Self {
            kind,
            severity: kind.default_severity(),
            version: None,
            base_version: None,
            path: SchemaPath::default(),
            message: message.into(),
            location,
            counterexample: None,
            goal: None,
        }
    }

    /// Returns true if an object could show the change, so that a counterexample was searched for.
    pub fn is_demonstrable(&self) -> bool {
        self.goal.is_some()
    }

    /// Returns the subject, the message and the kind's name on one line.
    pub fn format_summary(&self) -> String {
        let subject = self.format_subject();
        format!("{subject}{}{} ({})", if subject.is_empty() { "" } else { ": " }, self.message, self.kind.name())
    }

    /// Returns the version and the field, as in `v1 .spec.size` or `v1beta1 -> v1 .spec`. Empty for the whole CRD.
    pub fn format_subject(&self) -> String {
        let base = self.base_version.iter().map(|base_version| format!("{base_version} ->"));
        let path = (!self.path.0.is_empty()).then(|| self.path.to_string());
        base.chain(self.version.as_ref().map(Str::to_string)).chain(path).collect::<Vec<_>>().join(" ")
    }
}

/// Returns the keys whose values differ between the maps `old` and `new`, sorted. Null equals an absent value.
pub(super) fn list_changed_keys<'a>(old: &'a Value, new: &'a Value) -> BTreeSet<&'a str> {
    let keys = old.entries().iter().chain(new.entries()).map(|(key, _)| key.as_str());
    keys.filter(|key| old.get_field(key) != new.get_field(key)).collect()
}

/// Returns the items of `items` that `others` lacks.
pub(super) fn list_missing_items(items: &[Value], others: &[Value]) -> Vec<Value> {
    let others: foldhash::HashSet<_> = others.iter().collect();
    items.iter().filter(|item| !others.contains(item)).cloned().collect()
}

/// Formats `value` as JSON, without Go's escaping of `<`, `>` and `&`.
pub(super) fn format_value(value: &Value) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Formats `items` as a comma-separated list of JSON values.
pub(super) fn format_values(items: &[Value]) -> String {
    items.iter().map(format_value).collect::<Vec<_>>().join(", ")
}

/// Describes the change of `keyword` from `old` to `new`, either of which is null if the keyword is absent.
pub(super) fn describe_keyword_change(keyword: &str, old: &Value, new: &Value) -> String {
    match (old, new) {
        (Value::Null, _) => format!("`{keyword}: {}` is added", format_value(new)),
        (_, Value::Null) => format!("`{keyword}: {}` is removed", format_value(old)),
        _ => format!("`{keyword}` changes from {} to {}", format_value(old), format_value(new)),
    }
}
