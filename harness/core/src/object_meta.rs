//! The fields of `metadata` that the API server sets.

/// Every field that the server sets, regardless of the request.
pub const SERVER_SET_FIELDS: [&str; 8] = [
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
    "selfLink",
];

/// The server-set fields that every object from `kubectl get` has. A hand-written manifest has at most one of them.
pub const EXPORT_MARKER_FIELDS: [&str; 3] = ["uid", "resourceVersion", "creationTimestamp"];

/// The server-set fields that must be removed before an exported object can be created again.
pub const CREATE_BLOCKING_FIELDS: [&str; 5] =
    ["managedFields", "resourceVersion", "uid", "deletionTimestamp", "deletionGracePeriodSeconds"];

/// Returns true if `field` is one of [`SERVER_SET_FIELDS`].
pub fn is_server_set(field: &str) -> bool {
    SERVER_SET_FIELDS.contains(&field)
}
