//! Executes a plan on an existing cluster, using only dry runs.

use crdmatrix_core::{ObjectView, Value};
use crdmatrix_engine::plan::RequestGroup;
use crdmatrix_validator::{Manifest, Mode, Verdict};
use foldhash::{HashMap, HashSet};
use futures::{StreamExt, TryStreamExt, stream};

use super::api::{ApiSession, WriteRequest, check_client_side, get_crd_resource};
use super::context::ExecutionContext;
use super::verdict;
use crate::Result;
use crate::api::{Persist, StoredCrd};

/// Kept low to limit the load on a shared cluster.
const MAX_CONCURRENT_GROUPS: usize = 4;

pub(super) async fn execute_groups(context: &ExecutionContext<'_>) -> Result<()> {
    let groups = stream::iter(&context.plan.groups).map(|group| execute_group(context, group));
    groups.buffer_unordered(MAX_CONCURRENT_GROUPS).try_collect().await
}

async fn execute_group(context: &ExecutionContext<'_>, group: &RequestGroup) -> Result<()> {
    // The cluster's CRDs whose spec equals that of an input CRD, keyed by document index.
    let mut installed = HashMap::default();
    for documents in std::iter::once(&group.setup_requests).chain(&group.object_sequences) {
        let mut accepted = HashSet::default();
        for &index in documents {
            let object = context.get_object(index);
            let verdict = if let Some(rejection) = check_client_side(object, group.mode) {
                rejection
            } else if context.plan.get_admission_scope(index).is_some() {
                verdict::skip_for_admission_scope()
            } else if ObjectView(object).is_crd() {
                let (verdict, matching_crd) = validate_crd(context.api, object, group.mode).await?;
                installed.extend(matching_crd.map(|matching_crd| (index, matching_crd)));
                verdict
            } else if Manifest::new(object.clone()).is_built_in() {
                context.api.validate_without_crd(object, group.mode).await?
            } else {
                match context.plan.documents[index].crd_index.map(|crd_index| installed.get(&crd_index)) {
                    Some(Some(crd)) => validate_custom_resource(context.api, object, group.mode, crd).await?,
                    Some(None) => Verdict::skipped("its CRD is not installed on the cluster with the same spec"),
                    None => Verdict::skipped("no CRD among the inputs defines it"),
                }
            };
            let identity =
                (ObjectView(object).kind(), ObjectView(object).request_namespace(), ObjectView(object).name());
            if accepted.contains(&identity) {
                context.record_verdict(index, verdict::skip_for_unstored_object());
                continue;
            }
            accepted.extend((verdict.is_accepted() && !identity.2.is_empty()).then_some(identity));
            context.record_verdict(index, verdict);
        }
    }
    Ok(())
}

/// Dry-runs a CRD. Also returns the cluster's copy if writing `object` would not change its spec.
async fn validate_crd(api: &ApiSession, object: &Value, mode: Mode) -> Result<(Verdict, Option<StoredCrd>)> {
    let Some(resource) = get_crd_resource(object) else { return Ok((Verdict::not_served(), None)) };
    let request = WriteRequest { object, resource: &resource, mode, may_exist: true };
    let response = api.send_request(&request, Persist::DryRun).await?;
    let mut matching_crd = None;
    if let Ok(proposed) = response.parse_json::<Value>() {
        let current = api.client.read_object(&request.to_address()).await?;
        if current.parse_json::<Value>().is_ok_and(|current| current.get_field("spec") == proposed.get_field("spec")) {
            matching_crd = Some(current.parse_json()?);
        }
    }
    Ok((verdict::without_stored(&response), matching_crd))
}

async fn validate_custom_resource(api: &ApiSession, object: &Value, mode: Mode, crd: &StoredCrd) -> Result<Verdict> {
    let api_version = ObjectView(object).api_version();
    let Some(resource) = crd.find_resource(api_version, ObjectView(object).kind()) else {
        return Ok(Verdict::not_served());
    };
    if crd.has_webhook() && (!crd.is_storage_version(api_version) || crd.has_multiple_stored_versions()) {
        return Ok(verdict::skip_for_conversion_webhook());
    }
    let request = WriteRequest { object, resource: &resource, mode, may_exist: true };
    if !api.ensure_namespace(&request).await? {
        return Ok(verdict::skip_for_missing_namespace(object));
    }
    // Omit the stored object: it may depend on an existing object or on the cluster's admission webhooks.
    Ok(verdict::without_stored(&api.send_request(&request, Persist::DryRun).await?))
}
