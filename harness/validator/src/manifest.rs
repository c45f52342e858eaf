//! A manifest, with the validation results that releases share.

use crdmatrix_core::go::strconv;
use crdmatrix_core::kubernetes::names;
use crdmatrix_core::{CapabilityTracker, ObjectView, Value};

use crate::rest::{AdmissionPlugin, ObjectStore, Pipeline, RequestCache};
use crate::{Mode, Verdict, is_built_in_group};

/// An object to send. Servers of different releases share validation work when they receive the same `Manifest`.
#[derive(Debug)]
pub struct Manifest {
    object: Value,
    request_cache: RequestCache,
}

impl Manifest {
    /// Wraps the JSON request body.
    pub fn new(object: Value) -> Self {
        Self { object, request_cache: RequestCache::default() }
    }

    /// Returns the JSON request body.
    pub fn object(&self) -> &Value {
        &self.object
    }

    /// Returns true for a CustomResourceDefinition of any API version.
    pub fn is_crd(&self) -> bool {
        ObjectView(&self.object).is_crd()
    }

    /// Returns the rejection if kubectl would fail before it sends the object, for example because it has no name.
    pub fn find_client_error(&self, mode: Mode) -> Option<Verdict> {
        let name = ObjectView(&self.object).name();
        let message = match names::validate_path_segment_name(name, false) {
            _ if mode == Mode::Create => return None,
            _ if name.is_empty() => "resource name may not be empty".into(),
            messages if messages.is_empty() => return None,
            messages => format!("invalid resource name {}: [{}]", strconv::quote(name), messages.join(" ")),
        };
        Some(Verdict::rejected(400, message))
    }

    /// Returns true if the object is in a built-in API group.
    pub fn is_built_in(&self) -> bool {
        is_built_in_group(ObjectView(&self.object).group_kind().group)
    }

    /// Returns the pipeline that sends this manifest to a server with `store` and `capabilities`. Cached results are
    /// valid for one `admission_chain` only.
    pub(crate) fn build_pipeline<'a>(
        &'a self,
        store: &'a ObjectStore,
        capabilities: &'a CapabilityTracker,
        admission_chain: &'a [&'a dyn AdmissionPlugin],
    ) -> Pipeline<'a> {
        Pipeline { body: &self.object, cache: &self.request_cache, capabilities, store, admission_chain }
    }
}
