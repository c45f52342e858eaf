//! Steps of a strategy that depend on a [`Feature`].

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use crate::builtin::{Cursor, ValueEdit};

/// Removes the field `name` from `parent` on releases without `feature`.
pub(crate) fn drop_unless_enabled(parent: &mut Value, name: &str, feature: Feature, capabilities: &CapabilityTracker) {
    if parent.get(name).is_some() && !capabilities.is_enabled(feature) {
        parent.remove_field(name);
    }
}

/// Validates an updated `object`. Releases without `validated_once` do so twice, and report each error twice.
pub(crate) fn repeat_for_update(object: Cursor, validated_once: Feature, validate: impl Fn(Cursor)) {
    let initial_count = object.count_errors();
    validate(object);
    if object.count_errors() > initial_count && !object.is_enabled(validated_once) {
        validate(object);
    }
}
