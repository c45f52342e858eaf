//! Shares a request, with its cached results, between the servers that receive the same manifest.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

/// Holds a manifest's most recent request. The next release usually stores the same objects and can reuse it.
#[derive(Debug, Default)]
pub(crate) struct RequestCache(Mutex<Option<Arc<dyn Any + Send + Sync>>>);

impl RequestCache {
    /// Returns the cached request if it equals `request`. Otherwise caches and returns `request`.
    pub(super) fn get_or_replace<R: PartialEq + Send + Sync + 'static>(&self, request: R) -> Arc<R> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = slot.clone().and_then(|cached| cached.downcast::<R>().ok());
        cached.filter(|cached| **cached == request).unwrap_or_else(|| {
            let request = Arc::new(request);
            *slot = Some(request.clone());
            request
        })
    }

    pub(super) fn replace(&self, request: impl Any + Send + Sync) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(request));
    }
}
