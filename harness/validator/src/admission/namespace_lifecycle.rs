//! The `NamespaceLifecycle` plugin.

use crdmatrix_core::go::strconv;
use crdmatrix_core::kubernetes::names;
use crdmatrix_core::{ObjectView, Value};

use crate::field_error::ErrorList;
use crate::rest::{AdmissionPlugin, RequestContext};
use crate::{Rejection, Verdict};

/// Rejects an object whose namespace cannot exist. Every namespace with a valid name is assumed to exist.
pub(super) struct NamespaceLifecycle;

impl AdmissionPlugin for NamespaceLifecycle {
    fn admit(&self, object: &mut Value, _request: &RequestContext, errors: &mut ErrorList) -> Result<(), Rejection> {
        let namespace = ObjectView(object).namespace();
        if namespace.is_empty() || names::validate_dns1123_label(namespace, errors.capabilities).is_empty() {
            return Ok(());
        }
        Err(Verdict::rejected(404, format!("namespaces {} not found", strconv::quote(namespace))).into())
    }
}
