//! Runs the steps of a request in the server's order, and shares their results between releases.
//!
//! A result is reused if all of its inputs are the same: the manifest, the [`Request`], the capabilities that it
//! queried, and the stored objects that it read. There are two cache levels, so that the expensive early steps are not
//! repeated for releases that differ only in the late ones.

use std::sync::Arc;

use crdmatrix_core::go::json;
use crdmatrix_core::{CapabilityCache, CapabilityTracker, ObjectView, Value};

use super::body::RequestBody;
use super::store::{LazyManagedFields, ReadSet, StoreReader};
use super::{
    AdmissionPlugin, Mode, ObjectStore, RequestCache, RequestContext, RestStrategy, StoredObject, deletion, limits,
    merge, registry,
};
use crate::field_error::ErrorList;
use crate::field_manager::ManagedFields;
use crate::{Cause, Rejection, Verdict};

/// One manifest and the server that receives it.
pub(crate) struct Pipeline<'a> {
    pub(crate) body: &'a Value,
    /// Belongs to `body`.
    pub(crate) cache: &'a RequestCache,
    pub(crate) capabilities: &'a CapabilityTracker,
    pub(crate) store: &'a ObjectStore,
    /// The same for every request.
    pub(crate) admission_chain: &'a [&'a dyn AdmissionPlugin],
}

/// A create or update request with its cached results. A clone has no cached results.
#[derive(Clone)]
pub(crate) struct Request<S: RestStrategy> {
    strategy: S,
    mode: Mode,
    old: Option<Arc<StoredObject>>,
    candidate: CapabilityCache<(Result<Candidate<S>, Rejection>, ReadSet)>,
}

impl<S: RestStrategy> Request<S> {
    /// `old` is the existing object in an update.
    pub(crate) fn new(strategy: S, mode: Mode, old: Option<Arc<StoredObject>>) -> Self {
        Self { strategy, mode, old, candidate: CapabilityCache::default() }
    }
}

impl<S: RestStrategy> PartialEq for Request<S> {
    fn eq(&self, other: &Self) -> bool {
        self.mode == other.mode
            && self.strategy == other.strategy
            && self.old.as_ref().map(Arc::as_ptr) == other.old.as_ref().map(Arc::as_ptr)
    }
}

/// The result of a request.
pub(crate) struct Response<S: RestStrategy> {
    pub(crate) verdict: Verdict,
    /// `None` if the request is rejected.
    pub(crate) write: Option<Write<S>>,
}

/// The effect of an accepted request, which the caller commits to its store.
pub(crate) struct Write<S: RestStrategy> {
    /// `None` if the update completed a deletion.
    pub(crate) stored: Option<Arc<StoredObject>>,
    pub(crate) prepared: S::Prepared,
}

/// An object after [`RestStrategy::validate`]: the first cache level.
struct Candidate<S: RestStrategy> {
    submitted: Value,
    old: Option<Value>,
    managed_fields: Option<[ManagedFields; 2]>,
    object: Value,
    prepared: S::Prepared,
    causes: Vec<Cause>,
    warnings: Vec<String>,
    /// The result of storing the object if the remaining steps accept it; `None` if it is already invalid.
    storage_result: Option<StorageResult>,
    /// The second cache level.
    verdict: CapabilityCache<(Verdict, ReadSet)>,
}

/// The verdict of an accepted request, and the stored object unless the request deletes it.
type StorageResult = Result<(Verdict, Option<Arc<StoredObject>>), Rejection>;

impl Pipeline<'_> {
    /// Returns the server's response to `request`.
    pub(crate) fn handle_request<S: RestStrategy>(&self, request: Request<S>) -> Response<S> {
        let request = self.cache.get_or_replace(request);
        let (mut response, is_current) = self.get_response(&request);
        if !is_current {
            // Publish the new request only afterwards, so that no other server can fill its caches first.
            let uncached = Request::clone(&request);
            response = self.get_response(&uncached).0;
            self.cache.replace(uncached);
        }
        if let Some(warning) = request.strategy.get_deprecation_warning(self.capabilities) {
            response.verdict.warnings.insert(0, warning);
        }
        response
    }

    /// Returns the result of [`RestStrategy::prepare`], even for an invalid object, if the request reaches that step.
    pub(crate) fn prepare_request<S: RestStrategy>(&self, request: Request<S>) -> Option<S::Prepared> {
        let get_prepared = |candidate: &Result<Candidate<S>, _>| Some(candidate.as_ref().ok()?.prepared.clone());
        let request = self.cache.get_or_replace(request);
        match self.get_candidate(&request) {
            (candidate, reads) if reads.matches_store(self.store) => get_prepared(candidate),
            _ => get_prepared(&self.get_candidate(&Request::clone(&request)).0),
        }
    }

    /// Returns the cached or new response, and false if it was computed from other stored objects than this server's.
    fn get_response<S: RestStrategy>(&self, request: &Request<S>) -> (Response<S>, bool) {
        let (candidate, candidate_reads) = self.get_candidate(request);
        let is_current = candidate_reads.matches_store(self.store);
        let candidate = match candidate {
            Ok(candidate) => candidate,
            Err(rejection) => return (Response { verdict: (**rejection).clone(), write: None }, is_current),
        };
        let (verdict, verdict_reads) = candidate.verdict.get_or_compute(self.capabilities, |capabilities| {
            let store = StoreReader::new(self.store);
            let mut errors = ErrorList::new(capabilities);
            errors.add_causes(candidate.causes.iter().cloned());
            errors.warnings.clone_from(&candidate.warnings);
            let verdict = self.finish_request(request, candidate, &store, &mut errors).unwrap_or_else(|error| *error);
            (Verdict { warnings: errors.warnings, ..verdict }, store.into_read_set())
        });
        let write = match &candidate.storage_result {
            Some(Ok((_, stored))) if verdict.is_accepted() => {
                Some(Write { stored: stored.clone(), prepared: candidate.prepared.clone() })
            }
            _ => None,
        };
        (Response { verdict: verdict.clone(), write }, is_current && verdict_reads.matches_store(self.store))
    }

    fn get_candidate<'r, S: RestStrategy>(
        &self,
        request: &'r Request<S>,
    ) -> &'r (Result<Candidate<S>, Rejection>, ReadSet) {
        request.candidate.get_or_compute(self.capabilities, |capabilities| {
            let (store, mut errors) = (StoreReader::new(self.store), ErrorList::new(capabilities));
            let candidate = self
                .build_candidate(request, &store, &mut errors)
                .map_err(|rejection| Verdict { warnings: errors.warnings, ..*rejection }.into());
            (candidate, store.into_read_set())
        })
    }

    /// Runs the steps from decoding to [`RestStrategy::validate`], and encodes the object for storage.
    fn build_candidate<S: RestStrategy>(
        &self,
        request: &Request<S>,
        store: &StoreReader,
        errors: &mut ErrorList,
    ) -> Result<Candidate<S>, Rejection> {
        let (strategy, mode, capabilities) = (&request.strategy, request.mode, errors.capabilities);
        let mut body = registry::with_request_namespace(self.body, strategy.is_namespaced());
        strategy.complete_body(&mut body);
        let body = RequestBody::decode(body, mode, capabilities)?;
        let old = match &request.old {
            Some(stored) => strategy.decode_from_storage(&stored.encoded, capabilities)?,
            None => None,
        };
        let live = old.as_ref().zip(request.old.as_ref());
        let live = live.map(|(old, stored)| (old, (stored.managed_fields)(capabilities)));
        let merged = merge::merge_request(strategy, mode, &body.object, live, errors)?;
        let stored_managed_fields = merged.defer_managed_fields(strategy, mode, &body.object);
        let merge::Merged { mut object, managed_fields } = merged;
        let context = RequestContext {
            mode,
            resource: strategy.get_resource_name(),
            kind: strategy,
            submitted: &body.object,
            old: old.as_ref(),
            managed_fields: managed_fields.as_ref(),
            store,
        };

        registry::check_conflicts(&object, &context)?;
        for plugin in self.admission_chain {
            plugin.admit(&mut object, &context, errors)?;
        }
        registry::prepare_metadata(&mut object, &context, errors)?;
        let prepared = strategy.prepare(&mut object, &context, errors)?;
        strategy.validate(&object, &context, errors);

        let storage_result = errors.causes.is_empty().then(|| {
            store_object(strategy, &object, &prepared, stored_managed_fields, body.max_bytes, &context, capabilities)
        });
        Ok(Candidate {
            submitted: body.object,
            old,
            managed_fields,
            object,
            prepared,
            causes: std::mem::take(&mut errors.causes),
            warnings: std::mem::take(&mut errors.warnings),
            storage_result,
            verdict: CapabilityCache::default(),
        })
    }

    /// Runs the steps from [`RestStrategy::finish_validation`] to storage.
    fn finish_request<S: RestStrategy>(
        &self,
        request: &Request<S>,
        candidate: &Candidate<S>,
        store: &StoreReader,
        errors: &mut ErrorList,
    ) -> Result<Verdict, Rejection> {
        let (strategy, object) = (&request.strategy, &candidate.object);
        let context = RequestContext {
            mode: request.mode,
            resource: strategy.get_resource_name(),
            kind: strategy,
            submitted: &candidate.submitted,
            old: candidate.old.as_ref(),
            managed_fields: candidate.managed_fields.as_ref(),
            store,
        };
        strategy.finish_validation(object, &candidate.prepared, &context, errors);
        let Some(storage_result) = candidate.storage_result.as_ref().filter(|_| errors.causes.is_empty()) else {
            return Err(Verdict::invalid(std::mem::take(&mut errors.causes)).into());
        };
        strategy.warn(object, &candidate.prepared, &context, errors);
        registry::validate_generic_metadata(object, errors)?;
        for plugin in self.admission_chain {
            plugin.validate(object, &context, errors)?;
        }
        storage_result.as_ref().map(|(verdict, _)| verdict.clone()).map_err(Clone::clone)
    }
}

/// Encodes `object` for etcd, and decodes it again for the response.
fn store_object<S: RestStrategy>(
    strategy: &S,
    object: &Value,
    prepared: &S::Prepared,
    managed_fields: LazyManagedFields,
    max_body_bytes: usize,
    request: &RequestContext,
    capabilities: &CapabilityTracker,
) -> StorageResult {
    registry::check_new_resource_version(request)?;
    if request.old.is_some_and(|old| deletion::should_delete_during_update(object, old)) {
        return Ok((strategy.build_accepted_verdict(request.submitted, object.clone()), None));
    }
    let encoded = strategy.encode_for_storage(object, capabilities)?;
    let key_length = request.resource.len() + ObjectView(object).namespace().len() + ObjectView(object).name().len();
    // The server retries an oversized create without managed fields.
    let measure_managed_fields = || {
        (request.mode == Mode::Apply)
            .then(|| strategy.to_typed_value(request.submitted).compute_managed_fields_length(capabilities))
    };
    if !json::is_certainly_shorter(&encoded, limits::MAX_UNCHECKED_BYTES) {
        strategy.check_storage_size(&encoded, prepared, max_body_bytes, |length| {
            limits::check_etcd_size_limit(length, key_length, measure_managed_fields)
        })?;
    }
    let response = strategy.decode_from_storage(&encoded, capabilities)?.unwrap_or_else(|| encoded.clone());
    let verdict = strategy.build_accepted_verdict(request.submitted, response);
    let index_keys = strategy.list_index_keys(&encoded);
    Ok((verdict, Some(Arc::new(StoredObject::new(encoded, index_keys, managed_fields)))))
}
