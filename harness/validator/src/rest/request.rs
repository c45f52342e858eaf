//! The attributes of a create or update request.

use crdmatrix_core::Value;
use serde::{Deserialize, Serialize};

use super::admission::ObjectInterfaces;
use super::store::StoreReader;
use crate::field_manager::ManagedFields;

/// How a manifest is sent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// `kubectl apply --server-side --force-conflicts`.
    #[default]
    Apply,
    /// A plain create, or a replace if the object exists, as client libraries send them: unknown fields are pruned.
    Create,
}

/// What strategies and admission plugins may read besides the object and the release's capabilities.
#[derive(Clone, Copy)]
pub(crate) struct RequestContext<'a> {
    pub(crate) mode: Mode,
    /// `plural.group`, as it appears in the server's messages.
    pub(crate) resource: &'a str,
    pub(crate) kind: &'a dyn ObjectInterfaces,
    /// The request body. Unlike the decoded object, it retains unknown fields and zero values.
    pub(crate) submitted: &'a Value,
    /// The existing object in an update, in the API version of the request.
    pub(crate) old: Option<&'a Value>,
    /// The managed fields before and after an update.
    pub(crate) managed_fields: Option<&'a [ManagedFields; 2]>,
    /// The other stored objects.
    pub(crate) store: &'a StoreReader<'a>,
}
