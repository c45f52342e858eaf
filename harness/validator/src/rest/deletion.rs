//! Deletion metadata. A manifest can set it only when server-side apply creates the object on an older release.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::strconv;
use crdmatrix_core::go::time::{Layout, Time};
use crdmatrix_core::{ObjectView, Value};

use crate::field_error::{BadValue, ErrorList};
use crate::metadata;

const DELETION_TIMESTAMP: &str = "deletionTimestamp";
const DELETION_GRACE_PERIOD: &str = "deletionGracePeriodSeconds";

/// Returns `deletionTimestamp` and `deletionGracePeriodSeconds`, where present in `metadata`.
pub(crate) fn get_deletion_fields(metadata: &Value) -> impl Iterator<Item = (&'static str, Value)> {
    [DELETION_TIMESTAMP, DELETION_GRACE_PERIOD].into_iter().filter_map(|name| Some((name, metadata.get(name)?.clone())))
}

/// Rejects an update that starts, changes or delays a deletion, and returns the deletion fields to store.
pub(crate) fn validate_deletion_update(new: &Value, old: &Value, errors: &mut ErrorList) -> Vec<(&'static str, Value)> {
    let (path, is_deleting) = (FieldPath::new("metadata"), old.get(DELETION_TIMESTAMP).is_some());
    let mut added = metadata::list_added_finalizers(new, old);
    added.dedup();
    // The generic registry and the kind's strategy each report these errors.
    for _ in 0..2 {
        if is_deleting && !added.is_empty() {
            let added = added
                .iter()
                .filter_map(|finalizer| finalizer.as_str())
                .map(strconv::quote)
                .collect::<Vec<_>>()
                .join(", ");
            let message = "no new finalizers can be added if the object is being deleted";
            errors.forbidden(path.child("finalizers"), &format!("{message}, found new finalizers []string{{{added}}}"));
        }
        if let Some(seconds) = new
            .get_field(DELETION_GRACE_PERIOD)
            .as_int()
            .filter(|_| new.get(DELETION_GRACE_PERIOD) != old.get(DELETION_GRACE_PERIOD))
        {
            errors.invalid(path.child(DELETION_GRACE_PERIOD), seconds, "field is immutable");
        }
        if let Some(timestamp) = new.get_field(DELETION_TIMESTAMP).as_str().filter(|_| !is_deleting)
            && let Ok(time) = Time::parse(Layout::Rfc3339, timestamp, errors.capabilities)
        {
            let utc = Time { offset: 0, nanos: 0, ..time }.to_string();
            let bad_value = BadValue::Typed {
                go_syntax: utc.replace('T', " ").replace('Z', " +0000 UTC"),
                json: strconv::quote(&utc),
            };
            errors.invalid(path.child(DELETION_TIMESTAMP), bad_value, "field is immutable");
        }
    }
    // The server treats an unparsable value as absent and leaves it in the object.
    get_deletion_fields(new).chain(get_deletion_fields(old)).collect()
}

/// Returns true if the update from `old` to `new` deletes the object: no finalizer or grace period remains.
pub(crate) fn should_delete_during_update(new: &Value, old: &Value) -> bool {
    let (new, old) = (ObjectView(new).metadata(), ObjectView(old).metadata());
    old.get(DELETION_TIMESTAMP).is_some()
        && old.get_field(DELETION_GRACE_PERIOD).as_int().unwrap_or(0) == 0
        && new.get_field("finalizers").items().is_empty()
}
