//! Executes one sequence of built-in objects, and restores the server's state afterwards.

use crdmatrix_core::{ObjectKey, ObjectView, Value};
use crdmatrix_engine::DocumentIndex;
use crdmatrix_validator::{Mode, Verdict};
use foldhash::{HashMap, HashSet};

use super::cluster_ips::ClusterIpMap;
use super::kinds::{StorageEffect, is_core_kind};
use crate::Result;
use crate::api::{Persist, Resource, Response};
use crate::executor::admission;
use crate::executor::api::{ApiSession, WriteRequest, check_client_side};
use crate::executor::context::ExecutionContext;
use crate::executor::verdict;

/// The state that the requests of one sequence have built up.
pub(super) struct SequenceRunner<'a> {
    api: &'a ApiSession,
    mode: Mode,
    /// Whether admission plugins may read the objects while they handle later documents.
    is_configuration: bool,
    /// The objects to delete, other than Namespaces.
    stored_objects: HashMap<ObjectKey, Resource>,
    stored_namespaces: HashSet<String>,
    /// The namespaces that were created for other documents, and deleted so that a Namespace document is a create.
    displaced_namespaces: HashSet<String>,
    /// The objects that were accepted but not stored, and whose updates therefore cannot be validated.
    unstored_objects: HashSet<ObjectKey>,
    cluster_ips: ClusterIpMap,
}

/// Sends the documents of `sequence`, and deletes its objects that have no finalizers. The caller must call [`SequenceRunner::clean_up`] on the result.
pub(super) async fn send_sequence<'a>(
    context: &ExecutionContext<'a>,
    mode: Mode,
    sequence: &[DocumentIndex],
) -> Result<SequenceRunner<'a>> {
    let mut runner = SequenceRunner::new(context.api, mode, is_configuration(context, sequence));
    for &index in sequence {
        let has_dependents = sequence.last() != Some(&index);
        context.record_verdict(index, runner.send_document(context, index, has_dependents).await?);
    }
    runner.delete_objects().await?;
    Ok(runner)
}

/// Returns true if the objects of `sequence` can affect the admission of other documents.
pub(super) fn is_configuration(context: &ExecutionContext<'_>, sequence: &[DocumentIndex]) -> bool {
    sequence.iter().any(|&index| {
        StorageEffect::from_object(context.get_object(index)) == StorageEffect::Admission
            || context.plan.can_be_param(index)
    })
}

impl<'a> SequenceRunner<'a> {
    fn new(api: &'a ApiSession, mode: Mode, is_configuration: bool) -> Self {
        Self {
            api,
            mode,
            is_configuration,
            stored_objects: HashMap::default(),
            stored_namespaces: HashSet::default(),
            displaced_namespaces: HashSet::default(),
            unstored_objects: HashSet::default(),
            cluster_ips: ClusterIpMap::default(),
        }
    }

    async fn send_document(
        &mut self,
        context: &ExecutionContext<'_>,
        index: DocumentIndex,
        has_dependents: bool,
    ) -> Result<Verdict> {
        let object = context.get_object(index);
        if let Some(rejection) = check_client_side(object, self.mode) {
            return Ok(rejection);
        }
        let Some(resource) = self.api.discover_built_in_resource(object).await? else {
            return Ok(Verdict::not_served());
        };
        let key = ObjectKey::new(object, resource.is_namespaced);
        if self.unstored_objects.contains(&key) {
            return Ok(verdict::skip_for_unstored_object());
        }
        let (name, is_namespace) = (ObjectView(object).name(), is_core_kind(object, "Namespace"));
        let is_update = self.stored_objects.contains_key(&key) || is_namespace && self.stored_namespaces.contains(name);
        if let Some(verdict) = admission::enter_scope(context, index).await? {
            return Ok(verdict);
        }
        if is_namespace && !is_update && self.api.namespaces.delete_if_created(name).await? {
            self.displaced_namespaces.insert(name.to_owned());
        }
        let mut request = WriteRequest { object, resource: &resource, mode: self.mode, may_exist: is_update };
        self.api.ensure_namespace(&request).await?;
        let is_preexisting =
            !is_update && !name.is_empty() && self.api.client.read_object(&request.to_address()).await?.is_success();
        request.may_exist |= is_preexisting;

        let can_store = resource.is_deletable && StorageEffect::from_object(object) != StorageEffect::Unsafe;
        let (response, is_stored) = if is_preexisting || !can_store {
            (self.api.send_request(&request, Persist::DryRun).await?, false)
        } else if is_core_kind(object, "Service") {
            // A dry run does not check that a node port is in range.
            let response = self.cluster_ips.store_service(self.api, &request).await?;
            let is_stored = response.is_success();
            (response, is_stored)
        } else {
            self.api.send_and_store_if_needed(&request, has_dependents).await?
        };
        if is_stored {
            self.register_stored_object(&request, &response).await?;
        } else if response.is_success() && !name.is_empty() {
            self.unstored_objects.insert(key);
        }
        let mut verdict = verdict::with_stored(object, &response);
        // The response includes the fields of the server's own object.
        verdict.stored.take_if(|_| is_preexisting);
        Ok(verdict)
    }

    async fn register_stored_object(&mut self, request: &WriteRequest<'_>, response: &Response) -> Result<()> {
        // Only the response has a generated name.
        let stored: Value = response.parse_json()?;
        if is_core_kind(request.object, "Namespace") {
            self.stored_namespaces.insert(ObjectView(&stored).name().to_owned());
        } else {
            let key = ObjectKey::new(&stored, request.resource.is_namespaced);
            self.record_change(&key, request.resource).await;
            self.stored_objects.insert(key, request.resource.clone());
        }
        Ok(())
    }

    async fn record_change(&self, key: &ObjectKey, resource: &Resource) {
        if self.is_configuration {
            admission::record_change(self.api, key, resource).await;
        }
    }

    /// Deletes the stored objects, and keeps track of only those that finalizers retain.
    async fn delete_objects(&mut self) -> Result<()> {
        for (key, resource) in std::mem::take(&mut self.stored_objects) {
            if self.api.client.delete_object(&resource.build_address(&key.namespace, &key.name)).await? {
                self.record_change(&key, &resource).await;
            } else {
                self.stored_objects.insert(key, resource);
            }
        }
        Ok(())
    }

    /// Deletes the remaining objects. This can suspend policies, so no other scoped request may be in flight.
    pub(super) async fn clean_up(self) -> Result<()> {
        for (key, resource) in &self.stored_objects {
            admission::force_delete_object(self.api, key, resource).await?;
        }
        if self.stored_namespaces.is_empty() && self.displaced_namespaces.is_empty() {
            return Ok(());
        }
        for name in &self.stored_namespaces {
            self.api.namespaces.delete_namespace(name).await?;
        }
        for name in &self.displaced_namespaces {
            admission::defer_namespace_creation(self.api, name).await;
        }
        self.api.namespaces.wait_for_updates().await
    }
}
