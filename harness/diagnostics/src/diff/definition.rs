//! Compares the parts of two CRDs outside their schemas: scope, names, conversion, versions and subresources.

use crdmatrix_core::Value;
use crdmatrix_core::crd::{CrdVersionView, CrdView};
use crdmatrix_core::schema::Schema;
use crdmatrix_yaml::{PathSegment, get_at_path};

use super::change::{describe_keyword_change, format_values, list_changed_keys, list_missing_items};
use super::counterexample::{Goal, GoalKind};
use super::schema_path::Step;
use super::structure::compare_schemas;
use super::{Change, ChangeKind, SchemaPath, Severity};
use crate::edit::join_path;
use crate::schemas::is_set;

pub(super) fn compare_definitions(old: CrdView, new: CrdView) -> Vec<Change> {
    let mut changes = Vec::new();
    for key in list_changed_keys(old.spec(), new.spec()) {
        let (old_value, new_value) = (old.spec().get_field(key), new.spec().get_field(key));
        let kind = match key {
            "names" | "versions" | "conversion" => continue,
            "preserveUnknownFields" if is_true(old_value) == is_true(new_value) => continue,
            "scope" => ChangeKind::ScopeChanged,
            "group" => ChangeKind::NameChanged,
            _ => ChangeKind::KeywordChanged,
        };
        let message = describe_keyword_change(key, old_value, new_value);
        changes.push(Change::new(kind, join_path(&[], &["spec", key]), message));
    }
    compare_names(old, new, &mut changes);
    changes.extend(compare_conversions(old, new));
    for old_version in old.versions().filter(|version| new.find_version(version.name()).is_none()) {
        changes.push(describe_removed_version(old, old_version));
    }
    for (index, new_version) in new.versions().enumerate() {
        let location = vec!["spec".into(), "versions".into(), PathSegment::Index(index)];
        let mut version_changes = Vec::new();
        match old.find_version(new_version.name()) {
            Some(old_version) => {
                compare_versions(old_version, new_version, &location, &mut version_changes);
                let mut schema_changes = compare_schemas(old_version.schema(), new_version.schema(), index);
                for change in schema_changes.iter_mut().filter(|change| is_implied_by_scale(change, old_version, new)) {
                    (change.severity, change.goal) = (Severity::Compatible, None);
                    change.message += ", which the scale subresource already enforces";
                }
                // No request reaches a retired version, but objects may still be stored in it.
                let is_retired = [old_version, new_version].into_iter().any(is_retired_version);
                version_changes.extend(schema_changes.into_iter().map(|change| {
                    if is_retired {
                        Change { severity: change.severity.min(Severity::Risky), goal: None, ..change }
                    } else {
                        change
                    }
                }));
            }
            None => version_changes.push(Change::new(ChangeKind::VersionAdded, location.clone(), "the version is new")),
        }
        if new_version.is_storage()
            && let Some(old_storage) = old.versions().find(|version| version.is_storage())
            && old_storage.name() != new_version.name()
        {
            let message = format!("it replaces {} as the storage version", old_storage.name());
            version_changes.push(Change::new(ChangeKind::StorageChanged, join_path(&location, &["storage"]), message));
        }
        let version = Some(new_version.name().into());
        changes.extend(version_changes.into_iter().map(|change| Change { version: version.clone(), ..change }));
    }
    changes
}

fn is_true(value: &Value) -> bool {
    value.as_bool() == Some(true)
}

/// Returns true if `change` only forbids negative replica counts, which `old`'s scale subresource also does.
fn is_implied_by_scale(change: &Change, old: CrdVersionView, new: CrdView) -> bool {
    let [schema_location @ .., PathSegment::Key(keyword)] = &change.location[..] else { return false };
    let scale = old.0.get_field("subresources").get_field("scale");
    let is_replica_count = |key| scale.get_str(key) == change.path.to_string();
    let allows_zero = |schema: &Value| {
        schema.get_field("minimum").as_number().is_some_and(|minimum| minimum <= 0.0)
            && !is_set(schema, "exclusiveMinimum")
    };
    change.kind == ChangeKind::BoundTightened
        && keyword == "minimum"
        && ["specReplicasPath", "statusReplicasPath"].into_iter().any(is_replica_count)
        && get_at_path(new.0, schema_location).is_some_and(allows_zero)
}

fn is_retired_version(version: CrdVersionView) -> bool {
    version.0.get_field("served").as_bool() == Some(false) && !version.is_storage()
}

fn compare_names(old: CrdView, new: CrdView, changes: &mut Vec<Change>) {
    let get_name = |crd: CrdView, key: &str| match key {
        "singular" => Value::from(crd.singular()),
        "listKind" => Value::from(crd.list_kind()),
        _ => crd.names().get_field(key).clone(),
    };
    for key in list_changed_keys(old.names(), new.names()) {
        let (old_value, new_value) = (get_name(old, key), get_name(new, key));
        let location = join_path(&[], &["spec", "names", key]);
        let kind = match key {
            _ if old_value == new_value => continue,
            "shortNames" | "categories" => {
                let kinds = [ChangeKind::AliasRemoved, ChangeKind::AliasAdded];
                compare_lists(key, [&old_value, &new_value], kinds, &location, changes);
                continue;
            }
            "singular" => ChangeKind::AliasRemoved,
            "kind" | "listKind" | "plural" => ChangeKind::NameChanged,
            _ => ChangeKind::KeywordChanged,
        };
        changes.push(Change::new(kind, location, describe_keyword_change(key, &old_value, &new_value)));
    }
}

/// Adds one change for the items that the list `key` loses, and one for those that it gains.
fn compare_lists(
    key: &str,
    [old, new]: [&Value; 2],
    [removal, addition]: [ChangeKind; 2],
    location: &[PathSegment],
    changes: &mut Vec<Change>,
) {
    for (kind, verb, items, others) in [(removal, "loses", old, new), (addition, "gains", new, old)] {
        let missing = list_missing_items(items.items(), others.items());
        if !missing.is_empty() {
            changes.push(Change::new(kind, location.to_vec(), format!("`{key}` {verb} {}", format_values(&missing))));
        }
    }
}

fn compare_conversions(old: CrdView, new: CrdView) -> Option<Change> {
    let location = join_path(&[], &["spec", "conversion"]);
    let get_webhook = |crd: CrdView| crd.spec().get_field("conversion").get_field("webhook").clone();
    let (message, severity) = match (old.has_conversion_webhook(), new.has_conversion_webhook()) {
        (false, true) => ("conversion now needs a webhook", Severity::Risky),
        (true, false) => ("the conversion webhook is removed, so only `apiVersion` is converted", Severity::Risky),
        (true, true) if get_webhook(old) != get_webhook(new) => {
            ("the configuration of the conversion webhook changes", Severity::Compatible)
        }
        _ => return None,
    };
    Some(Change { severity, ..Change::new(ChangeKind::ConversionChanged, location, message) })
}

fn describe_removed_version(old: CrdView, version: CrdVersionView) -> Change {
    let stored_versions = old.0.get_field("status").get_field("storedVersions").items();
    let (message, severity) = if version.is_storage() || stored_versions.contains(&version.name().into()) {
        ("the version is removed, though objects are stored in it", Severity::Breaking)
    } else if version.is_served() {
        ("the version is removed", Severity::Breaking)
    } else {
        ("the unserved version is removed, which a cluster rejects if `status.storedVersions` has it", Severity::Risky)
    };
    Change {
        severity,
        version: Some(version.name().into()),
        goal: version.is_served().then(|| create_goal(GoalKind::NotServed, SchemaPath::default(), version.schema())),
        ..Change::new(ChangeKind::VersionRemoved, join_path(&[], &["spec", "versions"]), message)
    }
}

fn create_goal(kind: GoalKind, path: SchemaPath, schema: &Value) -> Goal {
    Goal { kind, path, old: Schema::from_value(schema) }
}

fn compare_versions(old: CrdVersionView, new: CrdVersionView, path: &[PathSegment], changes: &mut Vec<Change>) {
    for key in list_changed_keys(old.0, new.0) {
        let (old_value, new_value, location) = (old.0.get_field(key), new.0.get_field(key), join_path(path, &[key]));
        let message = || describe_keyword_change(key, old_value, new_value);
        match key {
            "schema" | "storage" => {}
            "served" | "deprecated" if is_true(old_value) == is_true(new_value) => {}
            "served" if new.is_served() => {
                changes.push(Change::new(ChangeKind::VersionAdded, location, "the version is now served"));
            }
            "served" => changes.push(Change {
                goal: Some(create_goal(GoalKind::NotServed, SchemaPath::default(), old.schema())),
                ..Change::new(ChangeKind::VersionUnserved, location, "the version is no longer served")
            }),
            "deprecated" | "deprecationWarning" => {
                changes.push(Change::new(ChangeKind::DeprecationChanged, location, message()));
            }
            "additionalPrinterColumns" => {
                changes.push(Change::new(ChangeKind::ColumnsChanged, location, "the printer columns change"));
            }
            "selectableFields" => {
                let kinds = [ChangeKind::SelectableFieldRemoved, ChangeKind::SelectableFieldAdded];
                compare_lists(key, [old_value, new_value], kinds, &location, changes);
            }
            "subresources" => {
                for name in list_changed_keys(old_value, new_value) {
                    changes.push(compare_subresources(name, old, new, join_path(&location, &[name])));
                }
            }
            _ => changes.push(Change::new(ChangeKind::KeywordChanged, location, message())),
        }
    }
}

fn compare_subresources(name: &str, old: CrdVersionView, new: CrdVersionView, location: Vec<PathSegment>) -> Change {
    let [old_value, new_value] = [old, new].map(|version| version.0.get_field("subresources").get_field(name));
    if new_value.is_null() {
        return Change::new(ChangeKind::SubresourceRemoved, location, format!("the {name} subresource is removed"));
    }
    if !old_value.is_null() {
        return Change::new(
            ChangeKind::SubresourceChanged,
            location,
            describe_keyword_change(name, old_value, new_value),
        );
    }
    let change = Change::new(ChangeKind::SubresourceAdded, location, format!("the {name} subresource is new"));
    let status_path = SchemaPath(vec![Step::Field("status".into())]);
    let old_root = Schema::from_value(old.schema());
    if name != "status" || (status_path.find_schema(&old_root).is_none() && !old_root.preserve_unknown_fields) {
        return Change { severity: Severity::Compatible, ..change };
    }
    let status_schema = status_path.find_schema(&old_root).map_or(&Value::Null, |schema| &schema.source);
    Change {
        message: format!("{}, so a write to the resource itself no longer sets `status`", change.message),
        goal: Some(create_goal(GoalKind::Pruned, status_path.clone(), status_schema)),
        ..change
    }
}
