//! Executes one request group on a server that crdmatrix started.
//!
//! A document is stored only if a later request depends on it. For any other document, a dry run gives the same
//! verdict and needs no cleanup.

use std::cell::RefCell;

use crdmatrix_core::{ObjectView, Value};
use crdmatrix_engine::DocumentIndex;
use crdmatrix_engine::plan::{Operation, RequestGroup};
use crdmatrix_validator::{Mode, Verdict};
use foldhash::HashMap;
use futures::{StreamExt, TryStreamExt, stream};

use super::admission::{enter_scope, leave_scope};
use super::api::{WriteRequest, check_client_side, get_crd_resource};
use super::context::ExecutionContext;
use super::verdict;
use crate::Result;
use crate::api::{Persist, Resource, Response, StoredCrd};

const MAX_CONCURRENT_OBJECTS: usize = 6;

/// An object's kind, namespace and name.
type ObjectIdentity<'a> = (&'a str, &'a str, &'a str);

/// The request sequences of objects that may share a name, and must therefore run one after another.
type SequenceQueue<'a> = Vec<&'a [DocumentIndex]>;

struct GroupRunner<'a> {
    context: &'a ExecutionContext<'a>,
    mode: Mode,
    installed: Vec<StoredCrd>,
    /// One entry for each element of `installed`.
    states: Vec<CrdState<'a>>,
    objects: RefCell<HashMap<ObjectIdentity<'a>, StoredObject<'a>>>,
}

struct CrdState<'a> {
    manifest: &'a Value,
    /// The CRD was updated, and the server may still use the old schema.
    is_stale: bool,
    /// The server is ready to receive custom resources of this CRD.
    is_prepared: bool,
    /// The CRD is installed without its conversion webhook.
    is_webhook_disabled: bool,
}

#[derive(Clone, Copy)]
struct StoredObject<'a> {
    /// The setup requests or the object sequence that the object belongs to.
    owner: &'a [DocumentIndex],
    api_version: &'a str,
}

/// Whether a document was validated, or is blocked by another sequence's object that finalizers keep from deletion.
#[derive(PartialEq)]
enum SendOutcome {
    Done,
    Blocked,
}

/// Executes `group`. Returns the CRDs that remain installed, and whether they have objects.
pub(super) async fn execute_group<'a>(
    context: &'a ExecutionContext<'a>,
    group: &'a RequestGroup,
) -> Result<(Vec<StoredCrd>, bool)> {
    let mut runner = GroupRunner::new(context, group.mode);
    let mut last_index_by_name = HashMap::default();
    last_index_by_name
        .extend(group.setup_requests.iter().map(|&index| (get_kind_and_name(context.get_object(index)), index)));
    for &index in &group.setup_requests {
        let object = context.get_object(index);
        if ObjectView(object).is_crd() {
            runner
                .send_crd(index, group.setup_requests.last() != Some(&index) || !group.object_sequences.is_empty())
                .await?;
        } else {
            runner.prepare_crds().await?;
            runner
                .send_resource(index, &group.setup_requests, last_index_by_name[&get_kind_and_name(object)] != index)
                .await?;
        }
    }

    let mut queues: HashMap<_, SequenceQueue> = HashMap::default();
    for sequence in &group.object_sequences {
        queues
            .entry(sequence.first().map(|&index| get_kind_and_name(context.get_object(index))))
            .or_default()
            .push(sequence);
    }
    let mut queues: Vec<_> = queues.into_values().collect();
    let has_scope = context.has_scope(group.iter_documents());
    if has_scope {
        queues.sort_by_key(|queue| context.get_first_scope(queue[0]));
    }
    let concurrency = if has_scope { 1 } else { MAX_CONCURRENT_OBJECTS };
    while !queues.is_empty() {
        runner.prepare_crds().await?;
        let executions = stream::iter(queues).map(|queue| runner.execute_queue(queue)).buffer_unordered(concurrency);
        queues = executions.try_filter(|remaining| std::future::ready(!remaining.is_empty())).try_collect().await?;
        if !queues.is_empty() {
            leave_scope(context.api).await?;
            context.api.crds.delete_crds(&runner.installed, true).await?;
            runner = GroupRunner::new(context, group.mode);
            for &index in group.setup_requests.iter().filter(|&&index| ObjectView(context.get_object(index)).is_crd()) {
                runner.send_crd(index, true).await?;
            }
        }
    }
    Ok((runner.installed, !runner.objects.into_inner().is_empty()))
}

/// Returns the kind and name, which two documents share if they may refer to the same object.
fn get_kind_and_name(object: &Value) -> (&str, &str) {
    (ObjectView(object).kind(), ObjectView(object).name())
}

impl<'a> GroupRunner<'a> {
    fn new(context: &'a ExecutionContext<'a>, mode: Mode) -> Self {
        Self { context, mode, installed: Vec::new(), states: Vec::new(), objects: RefCell::default() }
    }

    async fn send_crd(&mut self, index: DocumentIndex, must_store: bool) -> Result<()> {
        let manifest = self.context.get_object(index);
        let (rejection, resource) = (check_client_side(manifest, self.mode), get_crd_resource(manifest));
        let (None, Some(resource)) = (&rejection, resource) else {
            self.context.record_verdict(index, rejection.unwrap_or_else(Verdict::not_served));
            return Ok(());
        };
        let crd_index = self.installed.iter().position(|installed| installed.name() == ObjectView(manifest).name());
        if let Some(crd_index) = crd_index.filter(|&crd_index| self.states[crd_index].is_webhook_disabled) {
            // Restore the webhook, so that the update is validated against the CRD as written.
            self.overwrite_crd(self.states[crd_index].manifest).await?;
            self.states[crd_index] =
                CrdState { is_stale: true, is_prepared: false, is_webhook_disabled: false, ..self.states[crd_index] };
        }
        if let Some(verdict) = enter_scope(self.context, index).await? {
            self.context.record_verdict(index, verdict);
            return Ok(());
        }
        let request =
            WriteRequest { object: manifest, resource: &resource, mode: self.mode, may_exist: crd_index.is_some() };
        let (response, is_stored) = self.send_request(&request, must_store).await?;
        self.context.record_verdict(index, verdict::without_stored(&response));
        if !is_stored {
            return Ok(());
        }
        let state =
            CrdState { manifest, is_stale: crd_index.is_some(), is_prepared: false, is_webhook_disabled: false };
        let (crds, installed) = (&self.context.api.crds, response.parse_json()?);
        match (crd_index, crds.is_deleted(&installed).await?) {
            (Some(crd_index), false) => (self.installed[crd_index], self.states[crd_index]) = (installed, state),
            (None, false) => {
                self.installed.push(installed);
                self.states.push(state);
            }
            (Some(crd_index), true) => {
                self.installed.remove(crd_index);
                self.states.remove(crd_index);
            }
            (None, true) => {}
        }
        // Later CRD requests also depend on this wait: updates to an established CRD are validated more strictly.
        crds.wait_until_reconciled(&mut self.installed).await
    }

    /// Stores a variant of an installed CRD without recording a verdict.
    async fn overwrite_crd(&self, object: &Value) -> Result<()> {
        leave_scope(self.context.api).await?;
        let request = WriteRequest { object, resource: &Resource::for_crds(), mode: self.mode, may_exist: true };
        self.context.api.send_request(&request, Persist::Store).await?.ensure_success()
    }

    /// Prepares the server for custom resources: it serves the latest schemas without delay and calls no webhook.
    async fn prepare_crds(&mut self) -> Result<()> {
        let crds = &self.context.api.crds;
        for (crd_index, installed) in self.installed.iter().enumerate() {
            let CrdState { manifest, is_stale, is_prepared: false, .. } = self.states[crd_index] else { continue };
            if is_stale || self.mode == Mode::Create {
                leave_scope(self.context.api).await?;
            }
            if is_stale {
                crds.wait_for_updates().await?;
            }
            // A CRD that cannot be served never calls its webhook, and its resources must report that failure.
            let is_webhook_disabled = installed.has_webhook() && crds.can_serve(installed).await?;
            if is_webhook_disabled {
                self.overwrite_crd(&without_conversion(manifest)).await?;
                crds.wait_for_updates().await?;
            }
            if self.mode == Mode::Create {
                crds.skip_create_delay(installed).await?;
            }
            self.states[crd_index] = CrdState { manifest, is_stale: false, is_prepared: true, is_webhook_disabled };
        }
        Ok(())
    }

    /// Executes the sequences in order. Returns the remaining ones, starting with the first that is blocked.
    async fn execute_queue(&self, mut queue: SequenceQueue<'a>) -> Result<SequenceQueue<'a>> {
        for (position, &sequence) in queue.iter().enumerate() {
            for &index in sequence {
                if self.send_resource(index, sequence, sequence.last() != Some(&index)).await? == SendOutcome::Blocked {
                    return Ok(queue.split_off(position));
                }
            }
        }
        Ok(SequenceQueue::new())
    }

    async fn send_resource(
        &self,
        index: DocumentIndex,
        owner: &'a [DocumentIndex],
        must_store: bool,
    ) -> Result<SendOutcome> {
        let (api, object) = (self.context.api, self.context.get_object(index));
        let (api_version, kind) = (ObjectView(object).api_version(), ObjectView(object).kind());
        let finish_with = |verdict| {
            self.context.record_verdict(index, verdict);
            Ok(SendOutcome::Done)
        };
        let operation = self.context.plan.get_operation(index, self.mode);
        let mode = match operation {
            Operation::Write(mode) => mode,
            // Like an apply, the request needs a name.
            Operation::UpdateStatus => Mode::Apply,
        };
        if let Some(rejection) = check_client_side(object, mode) {
            return finish_with(rejection);
        }
        let serving_crd = self.installed.iter().find_map(|crd| Some((crd, crd.find_resource(api_version, kind)?)));
        let Some((crd, resource)) = serving_crd else {
            return finish_with(api.validate_without_crd(object, mode).await?);
        };

        let identity = (
            kind,
            if resource.is_namespaced { ObjectView(object).request_namespace() } else { "" },
            ObjectView(object).name(),
        );
        let existing = self.objects.borrow().get(&identity).copied();
        let previous = existing.filter(|stored| std::ptr::eq(stored.owner, owner));
        let request = WriteRequest { object, resource: &resource, mode, may_exist: previous.is_some() };
        if existing.is_some() && previous.is_none() && !identity.2.is_empty() {
            if !api.client.delete_object(&request.to_address()).await.unwrap_or(false) {
                return Ok(SendOutcome::Blocked);
            }
            self.objects.borrow_mut().remove(&identity);
        }

        let needs_conversion = |api_version| crd.has_webhook() && !crd.is_storage_version(api_version);
        if previous.is_some_and(|previous| needs_conversion(previous.api_version) || needs_conversion(api_version)) {
            return finish_with(verdict::skip_for_conversion_webhook());
        }
        if let Some(verdict) = enter_scope(self.context, index).await? {
            return finish_with(verdict);
        }
        api.ensure_namespace(&request).await?;
        if operation == Operation::UpdateStatus {
            return finish_with(verdict::from_status_response(object, &api.send_status(&request).await?));
        }
        let (response, is_stored) = self.send_request(&request, must_store).await?;
        if is_stored {
            self.objects.borrow_mut().insert(identity, StoredObject { owner, api_version });
        }
        finish_with(if needs_conversion(api_version) {
            verdict::without_stored(&response)
        } else {
            verdict::with_stored(object, &response)
        })
    }

    /// Sends a document. Returns the response and whether the object was stored.
    async fn send_request(&self, request: &WriteRequest<'_>, must_store: bool) -> Result<(Response, bool)> {
        self.context.api.send_and_store_if_needed(request, must_store || self.context.should_store_all).await
    }
}

fn without_conversion(crd: &Value) -> Value {
    let mut crd = crd.clone();
    if let Some(spec) = crd.as_map_mut().and_then(|root| root.get_mut("spec")?.as_map_mut()) {
        spec.remove("conversion");
    }
    crd
}
