//! The operations on a server's admission state that the senders of documents use.

use crdmatrix_core::{ObjectKey, ObjectView};
use crdmatrix_engine::DocumentIndex;
use crdmatrix_validator::Verdict;

use crate::Result;
use crate::api::Resource;
use crate::executor::api::ApiSession;
use crate::executor::context::ExecutionContext;

/// Puts the scope of the document at `index` in force. Returns the document's verdict if that is not possible.
///
/// A server has one scope at a time, so only documents with the same scope and namespace may be sent concurrently.
pub(in crate::executor) async fn enter_scope(
    context: &ExecutionContext<'_>,
    index: DocumentIndex,
) -> Result<Option<Verdict>> {
    // Boxed, so that the future of every request does not include that of an installation.
    if context.plan.admission_scopes.is_empty() { Ok(None) } else { Box::pin(switch_scope(context, index)).await }
}

async fn switch_scope(context: &ExecutionContext<'_>, index: DocumentIndex) -> Result<Option<Verdict>> {
    let mut state = context.api.admission.lock().await;
    match context.plan.get_admission_scope(index) {
        Some(scope) if let Some(reason) = &scope.ambiguity => return Ok(Some(Verdict::skipped(reason))),
        Some(scope) => return Ok(state.install_scope(context, scope, index).await?.map(Verdict::skipped)),
        // The scope of this CRD's resources is probably the one that is installed.
        None if ObjectView(context.get_object(index)).is_crd() && !state.has_crds() => {
            state.suspend_policies(context.api, &Resource::for_crds()).await?;
        }
        None => state.remove_all(context.api).await?,
    }
    Ok(None)
}

/// Removes the current scope, so that it cannot affect crdmatrix's own set-up and clean-up.
pub(in crate::executor) async fn leave_scope(api: &ApiSession) -> Result<()> {
    Box::pin(api.admission.lock().await.remove_all(api)).await
}

/// Records that a document's object was stored or deleted. It can be configuration for the next document.
pub(in crate::executor) async fn record_change(api: &ApiSession, key: &ObjectKey, resource: &Resource) {
    api.admission.lock().await.record_change(key, resource);
}

/// Deletes an object that has finalizers, whose removal a policy could deny.
pub(in crate::executor) async fn force_delete_object(
    api: &ApiSession,
    key: &ObjectKey,
    resource: &Resource,
) -> Result<()> {
    Box::pin(api.admission.lock().await.force_delete_object(api, key, resource)).await
}

/// Makes [`leave_scope`] create the deleted namespace `name` again, which a policy could deny now.
pub(in crate::executor) async fn defer_namespace_creation(api: &ApiSession, name: &str) {
    api.admission.lock().await.defer_namespace_creation(name);
}
