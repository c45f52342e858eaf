//! Shares one server among request groups that each require an empty server.
//!
//! Groups run concurrently, in batches in which no two groups reserve the same name. A group's CRDs and objects are
//! deleted only when a later batch requires it, so no time is spent cleaning up a server that is about to stop.

use crdmatrix_core::ObjectView;
use crdmatrix_core::crd::CrdView;
use crdmatrix_engine::plan::{Plan, RequestGroup};
use foldhash::{HashMap, HashSet};
use futures::{StreamExt, TryStreamExt, stream};

use super::admission::leave_scope;
use super::context::ExecutionContext;
use super::{built_in, group_runner};
use crate::Result;
use crate::api::StoredCrd;

/// A group spends most of its time waiting for the server's controllers.
const MAX_CONCURRENT_GROUPS: usize = 12;

/// The server processes all CRDs on every change, so the number of installed CRDs is kept to about twice this value.
const MAX_BATCH_SIZE: usize = 48;

/// The resources that a request group left on the server.
pub(super) struct PendingCleanup {
    reserved_names: HashSet<String>,
    crds: Vec<StoredCrd>,
    has_objects: bool,
}

struct ScheduledGroup<'a> {
    group: &'a RequestGroup,
    reserved_names: HashSet<String>,
}

pub(super) async fn execute_groups(
    context: &ExecutionContext<'_>,
    pending_cleanups: &mut Vec<PendingCleanup>,
) -> Result<()> {
    let (built_in_groups, crd_groups): (Vec<_>, Vec<_>) =
        context.plan.groups.iter().partition(|group| group.setup_requests.is_empty());
    let (scoped_groups, crd_groups): (Vec<_>, Vec<_>) =
        crd_groups.into_iter().partition(|group| context.has_scope(group.iter_documents()));
    for batch in build_batches(context.plan, crd_groups) {
        let required_names: HashSet<_> = batch.iter().flat_map(|scheduled| &scheduled.reserved_names).collect();
        let is_over_limit = pending_cleanups.len() >= MAX_BATCH_SIZE;
        let due_cleanups = pending_cleanups.extract_if(.., |cleanup| {
            is_over_limit || cleanup.reserved_names.iter().any(|name| required_names.contains(name))
        });
        let remove =
            async |cleanup: PendingCleanup| context.api.crds.delete_crds(&cleanup.crds, cleanup.has_objects).await;
        stream::iter(due_cleanups).map(remove).buffer_unordered(MAX_CONCURRENT_GROUPS).try_collect::<()>().await?;

        let execute = async |ScheduledGroup { group, reserved_names }| {
            let (crds, has_objects) = group_runner::execute_group(context, group).await?;
            Ok(PendingCleanup { reserved_names, crds, has_objects })
        };
        let new_cleanups: Result<Vec<_>> =
            stream::iter(batch).map(execute).buffer_unordered(MAX_CONCURRENT_GROUPS).try_collect().await;
        pending_cleanups.extend(new_cleanups?.into_iter().filter(|cleanup| !cleanup.crds.is_empty()));
    }
    execute_scoped_groups(context, scoped_groups, pending_cleanups).await?;
    leave_scope(context.api).await?;
    built_in::execute_groups(context, &built_in_groups).await
}

/// Executes `groups` one at a time. A clean-up removes the admission scope, so it is deferred for as long as possible.
async fn execute_scoped_groups(
    context: &ExecutionContext<'_>,
    groups: Vec<&RequestGroup>,
    pending_cleanups: &mut Vec<PendingCleanup>,
) -> Result<()> {
    // A CRD that a finished group has left could define the params of a policy.
    let has_custom_params = context.plan.has_custom_params();
    for group in groups {
        let reserved_names = list_reserved_names(context.plan, group);
        let has_conflict = pending_cleanups.iter().any(|cleanup| !cleanup.reserved_names.is_disjoint(&reserved_names));
        if has_custom_params || has_conflict || pending_cleanups.len() >= MAX_BATCH_SIZE {
            run_cleanups(context, pending_cleanups).await?;
        }
        let (crds, has_objects) = group_runner::execute_group(context, group).await?;
        if !crds.is_empty() {
            pending_cleanups.push(PendingCleanup { reserved_names, crds, has_objects });
        }
    }
    if has_custom_params { run_cleanups(context, pending_cleanups).await } else { Ok(()) }
}

async fn run_cleanups(context: &ExecutionContext<'_>, pending_cleanups: &mut Vec<PendingCleanup>) -> Result<()> {
    for cleanup in std::mem::take(pending_cleanups) {
        leave_scope(context.api).await?;
        context.api.crds.delete_crds(&cleanup.crds, cleanup.has_objects).await?;
    }
    Ok(())
}

fn list_reserved_names(plan: &Plan, group: &RequestGroup) -> HashSet<String> {
    let objects = group.setup_requests.iter().map(|&index| &plan.documents[index].object);
    objects.filter(|object| ObjectView(object).is_crd()).flat_map(|crd| CrdView(crd).list_conflict_keys()).collect()
}

/// Assigns each group to the first batch that has capacity and follows all groups that reserve one of its names.
fn build_batches<'a>(plan: &Plan, groups: Vec<&'a RequestGroup>) -> Vec<Vec<ScheduledGroup<'a>>> {
    let mut batches: Vec<Vec<ScheduledGroup>> = Vec::new();
    let mut first_free_batch: HashMap<String, usize> = HashMap::default();
    for group in groups {
        let reserved_names = list_reserved_names(plan, group);
        let earliest = reserved_names.iter().filter_map(|name| first_free_batch.get(name).copied()).max().unwrap_or(0);
        let batch_index = (earliest..batches.len())
            .find(|&batch_index| batches[batch_index].len() < MAX_BATCH_SIZE)
            .unwrap_or(batches.len());
        first_free_batch.extend(reserved_names.iter().map(|name| (name.clone(), batch_index + 1)));
        batches.resize_with(batches.len().max(batch_index + 1), Vec::new);
        batches[batch_index].push(ScheduledGroup { group, reserved_names });
    }
    batches
}
