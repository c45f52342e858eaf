//! The interface between the pipeline and a kind.

use crdmatrix_core::go::json;
use crdmatrix_core::{CapabilityTracker, ObjectKey, ObjectView, Value};

use super::{AdmissionPhase, RequestContext};
use crate::field_error::ErrorList;
use crate::field_manager::{TypeRef, TypedValue};
use crate::{Rejection, Verdict};

/// The body of a create or replace request, decoded into its kind's type.
pub(crate) struct Decoded {
    pub(crate) object: Value,
    /// The paths of the fields that the server warns about.
    pub(crate) unknown_fields: Vec<String>,
}

/// The behaviour of one kind in one API version. The pipeline calls the steps in the order of their declaration.
///
/// A strategy is part of a request's cache key: equal strategies must behave identically, given the same capabilities
/// and stored objects. Compare large members by address.
pub(crate) trait RestStrategy: Clone + PartialEq + Send + Sync + 'static {
    /// What [`Self::prepare`] derives from the object for the later steps. Must be cheap to clone.
    type Prepared: Clone + Send + Sync;

    /// If false, only the last applied configuration is tracked, which is cheaper for large objects.
    const TRACKS_UPDATE_MANAGERS: bool = true;

    /// Returns `plural.group`, or `plural` in the core group.
    fn get_resource_name(&self) -> &str;

    fn is_namespaced(&self) -> bool;

    /// Returns true if requests go to the status subresource, and can change nothing else.
    fn is_status_subresource(&self) -> bool {
        false
    }

    /// Returns true if a request takes no ownership of `status`.
    fn resets_status(&self) -> bool;

    /// Returns the type that server-side apply uses for the request's API version.
    fn get_type(&self) -> TypeRef<'_>;

    /// Returns the type for the API version of a managed fields entry, or `None` if that version no longer exists.
    fn resolve_type(&self, _api_version: &str) -> Option<TypeRef<'_>> {
        Some(self.get_type())
    }

    /// Pairs `value` with the type of the request's API version.
    fn to_typed_value<'a>(&'a self, value: &'a Value) -> TypedValue<'a> {
        TypedValue { value_type: self.get_type(), value, resets_status: self.resets_status() }
    }

    /// Returns the warning that precedes all others in every response, if the API version is deprecated.
    fn get_deprecation_warning(&self, _capabilities: &CapabilityTracker) -> Option<String> {
        None
    }

    /// Adds to the request `body` what a live run adds before it sends the request.
    fn complete_body(&self, _body: &mut Value) {}

    /// Create mode: decodes the request body. The error is the decoder's message.
    fn decode(&self, submitted: &Value, capabilities: &CapabilityTracker) -> Result<Decoded, String>;

    /// Apply mode: returns the existing object `old` as the merge sees it, if that differs.
    fn convert_live(&self, _old: &Value) -> Option<Value> {
        None
    }

    /// Apply mode: converts the result of the merge to the kind's type. The error is the converter's message.
    fn convert_merged(&self, merged: Value, _capabilities: &CapabilityTracker) -> Result<Value, String> {
        Ok(merged)
    }

    fn set_defaults(&self, object: &mut Value, capabilities: &CapabilityTracker);

    /// Upstream's `BeginCreate` and `PrepareForCreate`, or their update variants if `request.old` is set.
    fn prepare(
        &self,
        object: &mut Value,
        request: &RequestContext,
        errors: &mut ErrorList,
    ) -> Result<Self::Prepared, Rejection>;

    /// Upstream's `Validate` or `ValidateUpdate`. Shares a cache entry with the earlier steps, so that each capability
    /// that it queries can cause those steps to be repeated for another release.
    fn validate(&self, _object: &Value, _request: &RequestContext, _errors: &mut ErrorList) {}

    /// Continues [`Self::validate`] under a cache entry of its own, for the checks in which releases differ most.
    fn finish_validation(
        &self,
        _object: &Value,
        _prepared: &Self::Prepared,
        _request: &RequestContext,
        _errors: &mut ErrorList,
    ) {
    }

    /// Upstream's `WarningsOnCreate` or `WarningsOnUpdate`. Runs only for a valid object.
    fn warn(&self, object: &Value, prepared: &Self::Prepared, request: &RequestContext, errors: &mut ErrorList);

    /// Returns the API versions under which the same objects are served. Admission policies can match any of them.
    fn list_equivalent_versions(&self, _capabilities: &CapabilityTracker) -> Vec<String> {
        Vec::new()
    }

    /// Returns `object` as an admission policy sees it in `api_version`, or `None` if that cannot be predicted.
    fn convert_for_admission(
        &self,
        object: &Value,
        _phase: AdmissionPhase,
        api_version: &str,
        _capabilities: &CapabilityTracker,
    ) -> Option<Value> {
        (ObjectView(object).api_version() == api_version).then(|| object.clone())
    }

    /// Converts `object` to the storage version.
    fn encode_for_storage(&self, object: &Value, _capabilities: &CapabilityTracker) -> Result<Value, Rejection> {
        Ok(object.clone())
    }

    /// Returns the result of `check_length` for the size of `encoded` in etcd. `max_body_bytes` is an upper bound on
    /// the size of the request body.
    fn check_storage_size(
        &self,
        encoded: &Value,
        _prepared: &Self::Prepared,
        _max_body_bytes: usize,
        check_length: impl Fn(usize) -> Result<(), Rejection>,
    ) -> Result<(), Rejection> {
        check_length(json::compute_marshaled_length(encoded))
    }

    /// Converts `encoded` to the request's API version, both for the response and to read the old object of an update.
    /// Returns `None` if the conversion cannot be predicted.
    fn decode_from_storage(
        &self,
        encoded: &Value,
        _capabilities: &CapabilityTracker,
    ) -> Result<Option<Value>, Rejection> {
        Ok(Some(encoded.clone()))
    }

    /// Returns the keys, besides its own, under which other requests can read the stored object `encoded`.
    fn list_index_keys(&self, _encoded: &Value) -> Vec<ObjectKey> {
        Vec::new()
    }

    /// Returns the verdict for the request body `submitted`, to which the server responds with `stored`.
    fn build_accepted_verdict(&self, submitted: &Value, stored: Value) -> Verdict {
        Verdict::accepted(submitted, stored)
    }
}
