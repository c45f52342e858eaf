//! The entry point of server-side apply, for both a create and an update.

use crdmatrix_core::{CapabilityTracker, ObjectView, Value};

use super::{LiveObject, ManagedFields, TypedValue};
use crate::{Rejection, Verdict};

/// Applies `patch`. Returns the resulting object before defaulting and, for an update, its managed fields.
pub(crate) fn apply_patch(
    patch: TypedValue,
    live: Option<LiveObject>,
    capabilities: &CapabilityTracker,
) -> Result<(Value, Option<ManagedFields>), Rejection> {
    let metadata = ObjectView(patch.value).metadata();
    if metadata
        .get_field("managedFields")
        .as_list()
        .is_some_and(|entries| entries.iter().all(|entry| entry.as_map().is_some()))
    {
        return Err(Verdict::rejected(400, "metadata.managedFields must be nil").into());
    }
    let applied = match live {
        Some(live) => {
            live.apply_patch(patch, capabilities).map(|(object, managed_fields)| (object, Some(managed_fields)))
        }
        None => patch.validate_as_patch(capabilities).map(|()| (patch.value.clone(), None)),
    };
    applied.map_err(|error| Verdict::from(error).into())
}
