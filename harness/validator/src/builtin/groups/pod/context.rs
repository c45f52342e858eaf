//! What the validators of a pod spec's parts need to know about the whole.

use crdmatrix_core::Value;

use crate::builtin::Cursor;

/// The pod or pod template under validation.
#[derive(Debug, Clone, Copy)]
pub(super) struct PodContext<'a> {
    pub(super) spec: Cursor<'a>,
    /// The `metadata` of a Pod. `None` for a template.
    pub(super) pod_metadata: Option<Cursor<'a>>,
    /// The stored spec on an update, otherwise null.
    pub(super) old_spec: &'a Value,
}

impl<'a> PodContext<'a> {
    pub(super) fn is_pod(self) -> bool {
        self.pod_metadata.is_some()
    }

    /// Returns the name of a Pod, or an empty string for a template.
    pub(super) fn get_pod_name(self) -> &'a str {
        self.pod_metadata.map_or("", |metadata| metadata.get_str("name"))
    }

    pub(super) fn uses_host_users(self) -> bool {
        self.spec.get("hostUsers").is_none_or(Cursor::as_bool)
    }
}
