//! Updates of a live object and its managed fields.

use crdmatrix_core::{Capability, CapabilityTracker, ObjectView, Value};

use super::error::ApplyError;
use super::fieldset::FieldSet;
use super::managed_fields::VersionedSet;
use super::prune::prune_fields;
use super::version::{TypedFieldSet, VersionedType, union_by_version, with_error_context};
use super::{ManagedFields, TypeRef, TypedValue, format_object_identity, merge};

/// The existing object that an update modifies.
pub(crate) struct LiveObject<'a> {
    /// The object, converted to the API version of the update.
    pub(crate) value: &'a Value,
    pub(crate) managed_fields: &'a ManagedFields,
    /// Returns the type of an API version in the current CRD.
    pub(crate) resolve_type: &'a dyn Fn(&str) -> Option<TypeRef<'a>>,
}

impl LiveObject<'_> {
    pub(super) fn apply_patch(
        &self,
        patch: TypedValue,
        capabilities: &CapabilityTracker,
    ) -> Result<(Value, ManagedFields), ApplyError> {
        let (live, version) = (TypedValue { value: self.value, ..patch }, VersionedType::from_object(patch));
        let before_first_apply =
            if self.managed_fields.is_empty() { create_before_first_apply_manager(live, capabilities)? } else { None };
        patch.validate_as_patch(capabilities)?;
        live.validate_as_live(capabilities)?;
        let last_applied = self.reconcile_managers(&self.managed_fields.applier, version, capabilities)?.pop();
        let updaters = self.reconcile_managers(
            self.managed_fields.updaters.iter().chain(&before_first_apply),
            version,
            capabilities,
        )?;

        let applier = patch.to_versioned_set(FieldSet::from_value(patch.value_type, patch.value, capabilities));
        let mut object = merge::merge_values(patch.value_type, self.value, patch.value, capabilities);
        if let Some(last_applied) = last_applied {
            object = prune_fields(&object, last_applied, (version, applier.fields.clone()), &updaters, capabilities)
                .map_err(with_error_context("failed to prune fields"))?;
        }
        let updaters = to_managed_entries(self.remove_changed_fields(&object, version, updaters, capabilities)?);
        Ok((object, ManagedFields { applier: applier.into_managed_entry(), updaters }))
    }

    /// Returns the managed fields after `new` replaces this object. If an older API server fails to compute them,
    /// it clears them and stops tracking.
    pub(crate) fn track_update(&self, new: TypedValue, capabilities: &CapabilityTracker) -> ManagedFields {
        let (live, version) = (TypedValue { value: self.value, ..new }, VersionedType::from_object(new));
        let submitted_entries = ObjectView(new.value).metadata().get_field("managedFields").items();
        let submitted = ManagedFields::decode(submitted_entries);
        let managed_fields = submitted.as_ref().unwrap_or(self.managed_fields);
        let compute_managed_fields = || {
            [new, live].into_iter().try_for_each(|object| object.validate_as_live(capabilities))?;
            let remove_changed = |field_sets| self.remove_changed_fields(new.value, version, field_sets, capabilities);
            let applier = remove_changed(self.reconcile_managers(&managed_fields.applier, version, capabilities)?)?;
            let mut updaters =
                remove_changed(self.reconcile_managers(&managed_fields.updaters, version, capabilities)?)?;
            let all_paths = FieldSet::from_all_paths(new.value_type, new.value, capabilities);
            let mut unchanged = all_paths.clone();
            unchanged.remove_changed_paths(new.value_type, Some(self.value), Some(new.value), capabilities);
            union_by_version(
                &mut updaters,
                (version, new.to_versioned_set(all_paths.filter_by_membership(&unchanged, false)).fields),
            );
            Ok::<_, ApplyError>(ManagedFields {
                applier: to_managed_entries(applier).pop(),
                updaters: to_managed_entries(updaters),
            })
        };
        let is_reset = matches!(submitted_entries, [entry] if entry.entries().is_empty());
        if managed_fields.is_empty() || is_reset {
            ManagedFields::default()
        } else {
            compute_managed_fields().unwrap_or_else(|_| match capabilities.has(Capability::UpdateKeepsManagers) {
                true => self.managed_fields.clone(),
                false => ManagedFields::default(),
            })
        }
    }

    /// Returns the field set of each of `managers`, reconciled with the current schema of its API version.
    fn reconcile_managers<'o>(
        &'o self,
        managers: impl IntoIterator<Item = &'o VersionedSet>,
        source_version: VersionedType,
        capabilities: &CapabilityTracker,
    ) -> Result<Vec<TypedFieldSet<'o>>, ApplyError> {
        let reconcile_manager = |VersionedSet { api_version, fields }: &'o VersionedSet| {
            let value_type =
                (self.resolve_type)(api_version).ok_or_else(|| ApplyError::UnknownVersion(api_version.to_string()))?;
            let (version, mut fields) = (VersionedType { api_version, value_type }, fields.clone());
            version.validate_conversion(self.value, source_version, capabilities)?;
            fields.reconcile_with_schema(value_type, capabilities);
            Ok((version, fields))
        };
        managers.into_iter().map(reconcile_manager).collect()
    }

    /// Removes from `field_sets` the paths that another manager changes by updating this object to `new`.
    fn remove_changed_fields<'c>(
        &self,
        new: &Value,
        source_version: VersionedType,
        mut field_sets: Vec<TypedFieldSet<'c>>,
        capabilities: &CapabilityTracker,
    ) -> Result<Vec<TypedFieldSet<'c>>, String> {
        for (version, fields) in &mut field_sets {
            version
                .validate_conversion(new, source_version, capabilities)
                .map_err(with_error_context("failed to convert new object"))?;
            fields.remove_changed_paths(version.value_type, Some(self.value), Some(new), capabilities);
        }
        Ok(field_sets)
    }
}

fn to_managed_entries(field_sets: Vec<TypedFieldSet>) -> Vec<VersionedSet> {
    let to_entry = |(version, fields): TypedFieldSet| {
        VersionedSet { api_version: version.api_version.into(), fields }.into_managed_entry()
    };
    field_sets.into_iter().filter_map(to_entry).collect()
}

/// Returns the `before-first-apply` manager, which owns every field of `live`.
fn create_before_first_apply_manager(
    live: TypedValue,
    capabilities: &CapabilityTracker,
) -> Result<Option<VersionedSet>, String> {
    live.compute_create_entry(capabilities).map_err(|reason| {
        let context = format!("failed to convert new object ({}) to smd typed", format_object_identity(live.value));
        format!("failed to create manager for existing fields: {context}: {reason}")
    })
}

#[cfg(test)]
mod tests {
    use crate::Mode;
    use crate::test_support::{build_crd, build_widget, send_objects, summarize_verdict};

    #[test]
    fn apply_retains_defaults_that_it_does_not_own() {
        let build_crd_with_default = |default: i64| {
            build_crd(&format!(
                "{{type: object, properties: {{a: {{type: integer}}, b: {{type: integer, default: {default}}}}}}}"
            ))
        };
        let [first, second] = ["{a: 1}", "{a: 2}"].map(|spec| build_widget("{name: a}", spec));
        let objects = [build_crd_with_default(1), first, build_crd_with_default(2), second];
        for (mode, expected) in [(Mode::Apply, r#"{"a":2,"b":1}"#), (Mode::Create, r#"{"a":2,"b":2}"#)] {
            assert_eq!(summarize_verdict(&send_objects(mode, &objects)), expected, "{mode:?}");
        }
    }
}
