//! The interface of an admission plugin.

use crdmatrix_core::{CapabilityTracker, Value};

use super::warnings::format_unknown_field_warnings;
use super::{RequestContext, RestStrategy};
use crate::Rejection;
use crate::field_error::ErrorList;
use crate::field_manager::TypeRef;

/// One plugin of the admission chain. It reports warnings through `errors`.
///
/// A plugin has no state of its own: results are cached, and the cache key covers only what it reads through its
/// parameters. Its configuration, such as a Namespace's labels or a policy, comes from [`RequestContext::store`].
pub(crate) trait AdmissionPlugin {
    /// The mutating phase. Runs after defaulting, and before the server generates a name.
    fn admit(&self, _object: &mut Value, _request: &RequestContext, _errors: &mut ErrorList) -> Result<(), Rejection> {
        Ok(())
    }

    /// The validating phase. Runs only for an object that passed its kind's validation.
    fn validate(&self, _object: &Value, _request: &RequestContext, _errors: &mut ErrorList) -> Result<(), Rejection> {
        Ok(())
    }
}

/// The two phases of admission.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum AdmissionPhase {
    /// The object is decoded and defaulted.
    Mutating,
    /// The object has also been through [`RestStrategy::prepare`].
    Validating,
}

/// The part of a [`RestStrategy`] that plugins use, like upstream's `admission.ObjectInterfaces`.
pub(crate) trait ObjectInterfaces {
    fn is_namespaced(&self) -> bool;

    /// Returns the subresource of the request, or an empty string.
    fn get_subresource(&self) -> &'static str;

    fn get_type(&self) -> TypeRef<'_>;

    fn set_defaults(&self, object: &mut Value, capabilities: &CapabilityTracker);

    fn convert_merged(&self, merged: Value, capabilities: &CapabilityTracker) -> Result<Value, String>;

    /// Decodes the result of a JSON patch. An unknown field is an error, unless the kind prunes it in storage.
    fn decode_patched(&self, patched: Value, capabilities: &CapabilityTracker) -> Result<Value, String>;

    fn list_equivalent_versions(&self, capabilities: &CapabilityTracker) -> Vec<String>;

    fn convert_for_admission(
        &self,
        object: &Value,
        phase: AdmissionPhase,
        api_version: &str,
        capabilities: &CapabilityTracker,
    ) -> Option<Value>;
}

impl<S: RestStrategy> ObjectInterfaces for S {
    fn is_namespaced(&self) -> bool {
        RestStrategy::is_namespaced(self)
    }

    fn get_subresource(&self) -> &'static str {
        if self.is_status_subresource() { "status" } else { "" }
    }

    fn get_type(&self) -> TypeRef<'_> {
        RestStrategy::get_type(self)
    }

    fn set_defaults(&self, object: &mut Value, capabilities: &CapabilityTracker) {
        RestStrategy::set_defaults(self, object, capabilities);
    }

    fn convert_merged(&self, merged: Value, capabilities: &CapabilityTracker) -> Result<Value, String> {
        RestStrategy::convert_merged(self, merged, capabilities)
    }

    fn decode_patched(&self, patched: Value, capabilities: &CapabilityTracker) -> Result<Value, String> {
        if !matches!(RestStrategy::get_type(self), TypeRef::Go(_)) {
            return Ok(patched);
        }
        let decoded = self.decode(&patched, capabilities)?;
        let errors: Vec<_> = format_unknown_field_warnings(decoded.unknown_fields).collect();
        if errors.is_empty() {
            Ok(decoded.object)
        } else {
            Err(format!("strict decoding error: {}", errors.join(", ")))
        }
    }

    fn list_equivalent_versions(&self, capabilities: &CapabilityTracker) -> Vec<String> {
        RestStrategy::list_equivalent_versions(self, capabilities)
    }

    fn convert_for_admission(
        &self,
        object: &Value,
        phase: AdmissionPhase,
        api_version: &str,
        capabilities: &CapabilityTracker,
    ) -> Option<Value> {
        RestStrategy::convert_for_admission(self, object, phase, api_version, capabilities)
    }
}
