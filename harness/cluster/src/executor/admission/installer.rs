//! Changes a server from one scope to another, and keeps what they have in common.
//!
//! A change of the policies in force takes a second, and any other change a few milliseconds. So a set-up request
//! changes only those policies that can match it, and a document is sent under exactly those of its scope.

use std::collections::BTreeSet;

use crdmatrix_core::{GroupVersionKind, ObjectKey, ObjectView, Value};
use crdmatrix_engine::DocumentIndex;
use crdmatrix_engine::plan::AdmissionScope;
use crdmatrix_validator::admission_kinds::{self as kinds, NAMESPACE};
use crdmatrix_validator::{Mode, is_built_in_group};
use foldhash::HashSet;

use super::barriers::Barriers;
use super::param_sentinels::PolicyPlugin;
use super::policies::{ExpectedPolicies, InstalledPolicies, is_policy_or_binding};
use crate::Result;
use crate::api::{Persist, Resource, StoredCrd, is_system_namespace};
use crate::executor::api::{ApiSession, WriteRequest, check_client_side, get_crd_resource};
use crate::executor::context::ExecutionContext;

/// What is installed on one server.
#[derive(Default)]
pub(in crate::executor) struct AdmissionState {
    /// The scope of the current plan that is in force, if exactly that is installed.
    scope_index: Option<usize>,
    /// The reason why that scope is not usable.
    failure: Option<String>,
    policies: InstalledPolicies,
    steps: Vec<InstalledStep>,
    crds: Vec<StoredCrd>,
    /// Custom resources of earlier groups may be in these, and cannot be cleaned up until they exist again.
    deleted_namespaces: BTreeSet<String>,
    barriers: Barriers,
}

/// A document of a scope other than a policy or a binding. Its result can depend on everything before it.
struct Step<'a> {
    object: &'a Value,
    /// The policies and bindings before it.
    policies: ExpectedPolicies<'a>,
}

struct InstalledStep {
    object: Value,
    mode: Mode,
    /// `None` if the kind is not served.
    resource: Option<Resource>,
    /// The policies and bindings that could affect it.
    policies: Vec<Value>,
    /// The status code if it was rejected.
    code: Option<u16>,
    /// The key of the object that it stored.
    key: Option<ObjectKey>,
}

impl InstalledStep {
    /// Returns true if `step` has the same result, given that the earlier steps do.
    fn is_equivalent(&self, step: &Step) -> bool {
        let has_same_policies =
            |resource: &Resource| self.policies == step.policies.select_documents(resource.plural());
        self.mode == step.policies.mode
            && self.object == *step.object
            && self.resource.as_ref().is_none_or(has_same_policies)
    }
}

impl AdmissionState {
    pub(super) fn has_crds(&self) -> bool {
        self.steps.iter().any(|step| ObjectView(&step.object).is_crd())
    }

    pub(super) fn record_change(&mut self, key: &ObjectKey, resource: &Resource) {
        if self.scope_index.is_some() {
            self.barriers.record_change(key, resource);
        }
    }

    pub(super) fn defer_namespace_creation(&mut self, name: &str) {
        self.deleted_namespaces.insert(name.to_owned());
    }

    /// Puts `scope` in force for the document at `index`. Returns the reason if the scope is not usable.
    pub(super) async fn install_scope(
        &mut self,
        context: &ExecutionContext<'_>,
        scope: &AdmissionScope,
        index: DocumentIndex,
    ) -> Result<Option<String>> {
        let (api, scope_index) = (context.api, context.plan.documents[index].admission_scope);
        let object = context.get_object(index);
        if self.scope_index == scope_index && has_namespace(api, object) {
            self.barriers.wait_for_changes(api).await?;
            return Ok(self.failure.clone());
        }
        api.wait_until_ready().await?;
        self.invalidate_scope(api);

        let objects = scope.documents.iter().map(|&index| context.get_object(index));
        let policies: Vec<_> = objects.clone().filter(|object| is_policy_or_binding(object)).collect();
        let mut steps = Vec::new();
        for (position, object) in objects.enumerate().filter(|(_, object)| !is_policy_or_binding(object)) {
            let documents = &policies[..position - steps.len()];
            steps.push(Step { object, policies: ExpectedPolicies { documents, mode: scope.mode } });
        }
        self.remove_steps(api, self.count_reusable_steps(&steps)).await?;
        for step in &steps[self.steps.len()..] {
            self.ensure_namespace(context, step.object).await?;
            self.install_step(api, step).await?;
        }
        self.ensure_namespace(context, object).await?;
        self.enforce_policies(api, ExpectedPolicies { documents: &policies, mode: scope.mode }, None).await?;

        (self.scope_index, self.failure) = (scope_index, self.find_failure(context, scope));
        api.set_user(scope.user.as_ref());
        Ok(self.failure.clone())
    }

    /// Restores the state of a server without admission configuration. Sends no request if it is in that state.
    pub(super) async fn remove_all(&mut self, api: &ApiSession) -> Result<()> {
        self.invalidate_scope(api);
        self.barriers.release_custom_params(&api.client).await?;
        self.policies.synchronize(api, &mut self.barriers, ExpectedPolicies::NONE, None).await?;
        self.barriers.wait_for_changes(api).await?;
        self.undo_steps(api, 0).await?;
        for name in std::mem::take(&mut self.deleted_namespaces) {
            api.namespaces.ensure_exists(&name).await?;
            self.barriers.record_namespace_change();
        }
        api.crds.delete_crds(&std::mem::take(&mut self.crds), true).await?;
        self.barriers.wait_for_changes(api).await
    }

    /// Returns once no policy can match a request for `resource`.
    pub(super) async fn suspend_policies(&mut self, api: &ApiSession, resource: &Resource) -> Result<()> {
        self.invalidate_scope(api);
        self.policies.synchronize(api, &mut self.barriers, ExpectedPolicies::NONE, Some(resource.plural())).await?;
        self.barriers.wait_for_changes(api).await
    }

    pub(super) async fn force_delete_object(
        &mut self,
        api: &ApiSession,
        key: &ObjectKey,
        resource: &Resource,
    ) -> Result<()> {
        let is_under_scope = self.scope_index.is_some();
        if resource.is_namespaced && !api.namespaces.is_known(&key.namespace) {
            self.create_namespaces(api, [key.namespace.as_str()]).await?;
        }
        let address = resource.build_address(&key.namespace, &key.name);
        // A suspension takes two seconds, and most policies allow the removal of finalizers.
        if api.client.remove_finalizers(&address).await.is_err() || !api.client.delete_object(&address).await? {
            self.suspend_policies(api, resource).await?;
            api.client.force_delete_object(&address).await?;
        }
        if is_under_scope {
            self.barriers.record_change(key, resource);
        }
        Ok(())
    }

    fn invalidate_scope(&mut self, api: &ApiSession) {
        self.scope_index = None;
        api.set_user(None);
    }

    /// Returns the length of the longest prefix of the installed steps that `steps` can keep.
    fn count_reusable_steps(&self, steps: &[Step]) -> usize {
        let mut count = self.steps.iter().zip(steps).take_while(|(old, new)| old.is_equivalent(new)).count();
        // An update is undone by deleting the object, which also undoes the earlier steps for it.
        let mut deleted_keys: HashSet<_> = self.steps[count..].iter().flat_map(|step| &step.key).collect();
        for (index, step) in self.steps[..count].iter().enumerate().rev() {
            if step.key.as_ref().is_some_and(|key| deleted_keys.contains(key)) {
                deleted_keys.extend(self.steps[index..count].iter().flat_map(|step| &step.key));
                count = index;
            }
        }
        count
    }

    /// Removes the steps from `start` on, or everything if one of them stored a CRD, which policies may be watching.
    async fn remove_steps(&mut self, api: &ApiSession, start: usize) -> Result<()> {
        if self.steps[start..].iter().any(|step| step.key.is_some() && ObjectView(&step.object).is_crd()) {
            self.remove_all(api).await
        } else {
            self.undo_steps(api, start).await
        }
    }

    /// Deletes what the steps from `start` on have stored, other than CRDs.
    async fn undo_steps(&mut self, api: &ApiSession, start: usize) -> Result<()> {
        for step in self.steps.split_off(start).into_iter().rev() {
            let (Some(key), Some(resource)) = (step.key, step.resource) else { continue };
            let object = ObjectView(&step.object);
            if object.group_kind() == NAMESPACE && is_system_namespace(&key.name) {
                self.suspend_policies(api, &resource).await?;
                api.namespaces.reset_system_namespace(&key.name).await?;
            } else if object.group_kind() == NAMESPACE {
                api.namespaces.delete_namespace(&key.name).await?;
                self.defer_namespace_creation(&key.name);
            } else if !object.is_crd()
                && !api.client.delete_object(&resource.build_address(&key.namespace, &key.name)).await?
            {
                self.force_delete_object(api, &key, &resource).await?;
            }
            self.barriers.record_change(&key, &resource);
        }
        Ok(())
    }

    /// Creates the namespace that `object` needs. Those of all other scoped documents are created too, so that the
    /// policies are not suspended for each.
    async fn ensure_namespace(&mut self, context: &ExecutionContext<'_>, object: &Value) -> Result<()> {
        if has_namespace(context.api, object) {
            return Ok(());
        }
        let documents = context.plan.documents.iter().filter(|document| document.admission_scope.is_some());
        let objects = documents.map(|document| &document.object).chain([object]);
        self.create_namespaces(context.api, objects.filter_map(get_required_namespace)).await
    }

    async fn create_namespaces(&mut self, api: &ApiSession, names: impl IntoIterator<Item = &str>) -> Result<()> {
        self.suspend_policies(api, &Resource::for_namespaces()).await?;
        for name in names {
            api.namespaces.ensure_exists(name).await?;
        }
        self.barriers.record_namespace_change();
        Ok(())
    }

    async fn install_step(&mut self, api: &ApiSession, step: &Step<'_>) -> Result<()> {
        let (object, mode) = (step.object.clone(), step.policies.mode);
        let resource = find_resource(api, step.object).await?;
        let mut installed = InstalledStep { object, mode, resource, policies: Vec::new(), code: Some(404), key: None };
        if let Some(resource) = &installed.resource {
            installed.policies = step.policies.select_documents(resource.plural());
            self.enforce_policies(api, step.policies, Some(resource.plural())).await?;
            let request = WriteRequest { object: step.object, resource, mode, may_exist: true };
            (installed.code, installed.key) = self.store_object(api, &request).await?;
        }
        self.steps.push(installed);
        Ok(())
    }

    /// Returns the status code if the object of `request` is rejected, and its key if it is stored.
    async fn store_object(
        &mut self,
        api: &ApiSession,
        request: &WriteRequest<'_>,
    ) -> Result<(Option<u16>, Option<ObjectKey>)> {
        if let Some(rejection) = check_client_side(request.object, request.mode) {
            return Ok((rejection.code, None));
        }
        let (object, is_namespaced) = (ObjectView(request.object), request.resource.is_namespaced);
        let key = Some(ObjectKey::new(request.object, is_namespaced));
        let is_update = self.steps.iter().any(|step| step.key == key);
        // The group whose documents are being sent may have installed this CRD.
        if object.is_crd() && !is_update && api.client.read_object(&request.to_address()).await?.is_success() {
            return Ok((None, None));
        }
        if object.group_kind() == NAMESPACE && !is_update && api.namespaces.delete_if_created(object.name()).await? {
            self.defer_namespace_creation(object.name());
            self.barriers.record_namespace_change();
        }
        let response = api.send_request(request, Persist::Store).await?;
        let Ok(stored) = response.parse_json::<Value>() else { return Ok((Some(response.code), None)) };
        let key = ObjectKey::new(&stored, is_namespaced);
        self.barriers.record_change(&key, request.resource);
        if object.group_kind() == NAMESPACE {
            api.namespaces.register_namespace(&key.name);
        } else if object.is_crd() {
            self.crds.retain(|crd| crd.name() != object.name());
            self.crds.push(response.parse_json()?);
            api.crds.wait_until_reconciled(&mut self.crds).await?;
        }
        Ok((None, Some(key)))
    }

    /// Returns once `expected` and all steps are in force. With a `plural`, that holds only for this resource.
    async fn enforce_policies(
        &mut self,
        api: &ApiSession,
        expected: ExpectedPolicies<'_>,
        plural: Option<&str>,
    ) -> Result<()> {
        self.policies.synchronize(api, &mut self.barriers, expected, plural).await?;
        self.watch_params(api).await?;
        self.barriers.wait_for_changes(api).await
    }

    /// Tells the barriers about each `paramKind` that the server serves.
    async fn watch_params(&mut self, api: &ApiSession) -> Result<()> {
        // Each value has the `apiVersion` and the `kind`.
        let mut param_kinds = Vec::new();
        for policy in self.policies.iter_accepted() {
            let plugin = PolicyPlugin::from_kind(ObjectView(policy).group_kind());
            param_kinds.extend(plugin.zip(policy.get_field("spec").get("paramKind")));
        }
        // The plugins for default classes read the same caches. A sentinel needs a server that serves policies.
        if self.policies.iter_accepted().next().is_some() {
            let classes = self.steps.iter().map(|step| &step.object).filter(|object| kinds::is_default_class(object));
            param_kinds.extend(classes.map(|class| (PolicyPlugin::Validating, class)));
        }
        let mut seen_kinds = HashSet::default();
        for (plugin, param_kind) in param_kinds {
            let kind = GroupVersionKind::from_object(param_kind);
            if seen_kinds.insert((plugin, kind))
                && !self.barriers.params.is_watched(plugin, kind)
                && find_resource(api, param_kind).await?.is_some_and(|resource| resource.is_deletable)
            {
                self.barriers.params.watch_kind(plugin, kind);
            }
        }
        Ok(())
    }

    /// Returns the reason why the installed `scope` is not usable, if there is one.
    fn find_failure(&self, context: &ExecutionContext<'_>, scope: &AdmissionScope) -> Option<String> {
        let mut steps = self.steps.iter();
        scope.documents.iter().find_map(|&index| {
            let object = context.get_object(index);
            let code = if is_policy_or_binding(object) {
                self.policies.get_rejection_code(object)
            } else {
                steps.next()?.code
            };
            scope.explain_failure(context.plan, index, code)
        })
    }
}

/// Returns the namespace that must exist before `object` is sent. A system namespace exists before its own document.
fn get_required_namespace(object: &Value) -> Option<&str> {
    let object = ObjectView(object);
    if object.group_kind() == NAMESPACE {
        Some(object.name()).filter(|name| is_system_namespace(name))
    } else {
        Some(object.request_namespace())
    }
}

fn has_namespace(api: &ApiSession, object: &Value) -> bool {
    get_required_namespace(object).is_none_or(|name| api.namespaces.is_known(name))
}

/// Returns the resource for the `apiVersion` and `kind` of `object`, if it is built in or an installed CRD serves it.
async fn find_resource(api: &ApiSession, object: &Value) -> Result<Option<Resource>> {
    let view = ObjectView(object);
    if view.is_crd() {
        return Ok(get_crd_resource(object));
    }
    if is_built_in_group(view.group_kind().group) {
        return api.discover_built_in_resource(object).await;
    }
    let crds = api.crds.list_crds().await?;
    Ok(crds.iter().find_map(|crd| crd.find_resource(view.api_version(), view.kind())))
}
