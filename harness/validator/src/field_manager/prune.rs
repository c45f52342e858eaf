//! Pruning of fields that a manager no longer applies, as in structured-merge-diff's `Updater.prune`.

use crdmatrix_core::{CapabilityTracker, Value};

use super::fieldset::FieldSet;
use super::version::{TypedFieldSet, VersionedType, union_by_version, with_error_context};

/// Removes from `merged` the fields in `last_applied` that neither `applied` nor any of `updaters` owns.
pub(super) fn prune_fields<'a>(
    merged: &Value,
    (last_version, last_applied): TypedFieldSet,
    applied: TypedFieldSet<'a>,
    updaters: &[TypedFieldSet<'a>],
    capabilities: &CapabilityTracker,
) -> Result<Value, String> {
    let (current_version, mut field_sets) = (applied.0, vec![applied]);
    last_version
        .validate_conversion(merged, current_version, capabilities)
        .map_err(with_error_context("failed to convert merged object to last applied version"))?;
    for owned in updaters {
        union_by_version(&mut field_sets, owned.clone());
    }
    field_sets.sort_by_key(|(version, _)| version.api_version != last_version.api_version);

    let to_field_set = |value: &Value, version: VersionedType| {
        FieldSet::from_value(version.value_type, value, capabilities)
            .with_named_fields(version.value_type, capabilities)
    };
    let merged_fields = to_field_set(merged, last_version);
    let find_removed_fields = |remaining: &Value, version: VersionedType| {
        let converted_fields = (version.api_version != last_version.api_version).then(|| to_field_set(merged, version));
        converted_fields
            .as_ref()
            .unwrap_or(&merged_fields)
            .filter_by_membership(&to_field_set(remaining, version), false)
    };
    let last_applied = last_applied.with_named_fields(last_version.value_type, capabilities);
    let (mut remaining, mut source_version) =
        (last_applied.remove_items_from(last_version.value_type, merged, capabilities), last_version);
    // Adds back the items that a manager still owns, one API version at a time.
    for (version, owned) in field_sets {
        for (role, value) in [("merged", merged), ("pruned", &remaining)] {
            version.validate_conversion(value, source_version, capabilities).map_err(|reason| {
                let context = format!("failed to convert {role} object at version {}", version.api_version);
                format!("failed add back owned items: {context}: {reason}")
            })?;
        }
        let unowned = find_removed_fields(&remaining, version)
            .filter_by_membership(&owned.with_named_fields(version.value_type, capabilities), false);
        (remaining, source_version) = (unowned.remove_items_from(version.value_type, merged, capabilities), version);
    }
    last_version.validate_conversion(&remaining, source_version, capabilities).map_err(with_error_context(
        "failed add back dangling items: failed to convert pruned object to last applied version",
    ))?;
    // Adds back dangling items: a field that the applier never owned, such as a default, remains if its parent does.
    let pruned = find_removed_fields(&remaining, last_version)
        .filter_by_membership(&last_applied, true)
        .remove_items_from(last_version.value_type, merged, capabilities);
    current_version.validate_conversion(&pruned, last_version, capabilities).map(|()| pruned)
}
