//! An in-memory API server: routes each request to its kind's strategy, and retains what is accepted.

use std::collections::BTreeSet;

use crdmatrix_core::go::strconv;
use crdmatrix_core::{CapabilityCache, CapabilityTracker, ObjectKey, ObjectView, Release, Value};

use crate::admission::policy::CostRecorder;
use crate::admission::{
    ADMISSION_CHAIN, PolicyCost, build_pod_from_template, find_pod_violation, replace_validating_policies,
};
use crate::builtin::{BuiltInStrategy, ServedKind};
use crate::crd::{CrdRegistry, InstalledCrd};
use crate::custom_resource::{CustomResourceStrategy, reject_list_response};
use crate::rest::{AdmissionPlugin, InstalledObjects, ObjectStore, Request, RestStrategy, warnings};
use crate::{Manifest, Mode, Outcome, Rejection, RuleRecorder, User, Verdict};

/// Predicts one release's responses to a sequence of requests. Cheap to create and to clone.
#[derive(Debug, Clone)]
pub struct ApiServer {
    release: Release,
    crds: CrdRegistry,
    store: ObjectStore,
    /// The objects that a request without a prediction may have written.
    unknown_objects: BTreeSet<ObjectKey>,
    rule_recorder: Option<RuleRecorder>,
}

impl ApiServer {
    /// Creates an empty server.
    pub fn new(release: Release) -> Self {
        Self {
            release,
            crds: CrdRegistry::default(),
            store: ObjectStore::default(),
            unknown_objects: BTreeSet::new(),
            rule_recorder: None,
        }
    }

    /// Sends `manifest`, and stores the object if it is accepted.
    pub fn send(&mut self, manifest: &Manifest, mode: Mode) -> Verdict {
        self.send_tracked(manifest, mode, &self.release.track_capabilities())
    }

    /// Returns the response of each of `servers` to `manifest`, as mapped by `convert`, without storing the object.
    /// Servers that have the same objects, and agree on all that the request depends on, handle it only once.
    pub fn dry_run_on_all<T: Clone>(
        servers: &[Self],
        manifest: &Manifest,
        mode: Mode,
        mut convert: impl FnMut(Verdict) -> T,
    ) -> Vec<T> {
        // The response to a CRD also depends on the CRDs that are not established, which the store does not have.
        let can_share = !manifest.is_crd();
        let mut caches: Vec<(&Self, CapabilityCache<T>)> = Vec::new();
        let mut responses = Vec::with_capacity(servers.len());
        for server in servers {
            let index = caches.iter().position(|(other, _)| {
                can_share
                    && other.store.is_identical_to(&server.store)
                    && other.unknown_objects == server.unknown_objects
            });
            let index = index.unwrap_or_else(|| {
                caches.push((server, CapabilityCache::default()));
                caches.len() - 1
            });
            let response = caches[index].1.get_or_compute(&server.release.track_capabilities(), |capabilities| {
                convert(server.clone().send_tracked(manifest, mode, capabilities))
            });
            responses.push(response.clone());
        }
        responses
    }

    /// The response must depend on the release only through `capabilities`.
    fn send_tracked(&mut self, manifest: &Manifest, mode: Mode, capabilities: &CapabilityTracker) -> Verdict {
        let verdict = match manifest.find_client_error(mode) {
            Some(verdict) => verdict,
            None => {
                self.route_request(manifest, mode, capabilities, ADMISSION_CHAIN).unwrap_or_else(|rejection| *rejection)
            }
        };
        Verdict { warnings: warnings::to_warning_headers(verdict.warnings), ..verdict }
    }

    /// Replaces the `status` of a stored custom resource with that of `manifest`, as a controller does: with a PUT to
    /// the status subresource. Any other kind is skipped.
    pub fn send_status(&mut self, manifest: &Manifest) -> Verdict {
        let verdict = self.route_status_request(manifest).unwrap_or_else(|rejection| *rejection);
        Verdict { warnings: warnings::to_warning_headers(verdict.warnings), ..verdict }
    }

    /// Reports to `recorder` which CEL rules pass and fail in later requests.
    pub fn set_rule_recorder(&mut self, recorder: &RuleRecorder) {
        self.rule_recorder = Some(recorder.clone());
    }

    /// Returns the installed CRD named `name`.
    pub fn get_crd(&self, name: &str) -> Option<&InstalledCrd> {
        self.crds.get_crd(name)
    }

    /// Installs a CRD that another server of this release accepted, replacing any CRD with the same name.
    pub fn install_crd(&mut self, new_crd: InstalledCrd) {
        let (key, stored) = new_crd.to_store_entry();
        self.store.write_object(key, stored);
        self.crds.install_crd(new_crd);
    }

    /// Sets the user that admission policies see. The default is an administrator.
    pub fn set_user(&mut self, user: &User) {
        let (key, stored) = user.to_store_entry();
        self.store.write_object(key, Some(stored));
    }

    /// Returns the stored objects and the user, for [`Self::set_installed_objects`].
    pub fn into_installed_objects(self) -> InstalledObjects {
        self.store.into_snapshot()
    }

    /// Subjects later requests to the Namespaces, LimitRanges and policies in `objects`, instead of the previous ones.
    pub fn set_installed_objects(&mut self, objects: InstalledObjects) {
        self.store.installed = objects;
    }

    /// Returns `violates PodSecurity ...` if the server would forbid the Pods that `workload`'s controller creates.
    pub fn check_workload_pods(&self, workload: &Value) -> Option<String> {
        let verdict = self.clone().send(&Manifest::new(build_pod_from_template(workload)?), Mode::Create);
        find_pod_violation(&verdict).map(str::to_owned)
    }

    /// Returns the costs of the validating policies if `object` were applied. An invalid object reaches none.
    pub fn measure_policy_costs(&self, object: &Value) -> Vec<PolicyCost> {
        let recorder = CostRecorder::default();
        let chain = replace_validating_policies(&recorder);
        let capabilities = self.release.track_capabilities();
        self.clone().route_request(&Manifest::new(object.clone()), Mode::Apply, &capabilities, &chain).ok();
        recorder.0.take()
    }

    fn route_request(
        &mut self,
        manifest: &Manifest,
        mode: Mode,
        capabilities: &CapabilityTracker,
        chain: &[&dyn AdmissionPlugin],
    ) -> Result<Verdict, Rejection> {
        let object = ObjectView(manifest.object());
        if object.is_crd() {
            let verdict = self.crds.send_crd(&manifest.build_pipeline(&self.store, capabilities, chain), mode);
            if let Some((key, stored)) = self.crds.get_crd(object.name()).map(InstalledCrd::to_store_entry) {
                self.store.write_object(key, stored);
            }
            return Ok(verdict);
        }
        let identity = object.group_version_kind();
        if let Some(kind) = ServedKind::find_tracked(identity, capabilities) {
            return Ok(self.send_object(BuiltInStrategy::new(kind, mode)?, manifest, mode, capabilities, chain));
        }
        if let Some(crd) = self.crds.find_established_crd(identity.to_group_kind()) {
            let strategy = CustomResourceStrategy::new(crd, object.api_version(), self.rule_recorder.clone())?;
            if crd.has_conversion_webhook()
                && let Some(old) = self.store.get(&ObjectKey::new(manifest.object(), strategy.is_namespaced()))
            {
                strategy.check_update_without_webhook(&old.encoded)?;
            }
            return Ok(reject_list_response(self.send_object(strategy, manifest, mode, capabilities, chain)));
        }
        Ok(Verdict::not_served())
    }

    fn route_status_request(&mut self, manifest: &Manifest) -> Result<Verdict, Rejection> {
        let (object, capabilities) = (ObjectView(manifest.object()), self.release.track_capabilities());
        // Like an apply, the request has the name in its URL.
        if let Some(verdict) = manifest.find_client_error(Mode::Apply) {
            return Ok(verdict);
        }
        let Some(crd) = self.crds.find_established_crd(object.group_kind()) else {
            let is_built_in = manifest.is_crd() || manifest.is_built_in();
            let reason = "only the status of a custom resource can be written";
            return Ok(if is_built_in { Verdict::skipped(reason) } else { Verdict::not_served() });
        };
        let strategy = CustomResourceStrategy::new(crd, object.api_version(), self.rule_recorder.clone())?;
        let old = self.store.get(&ObjectKey::new(manifest.object(), strategy.is_namespaced()));
        let Some((strategy, old)) = strategy.to_status_strategy().zip(old) else {
            return Ok(Verdict::rejected(404, format!("{} {} not found", crd.name(), strconv::quote(object.name()))));
        };
        strategy.check_update_without_webhook(&old.encoded)?;
        Ok(reject_list_response(self.send_object(strategy, manifest, Mode::Create, &capabilities, ADMISSION_CHAIN)))
    }

    /// Handles a request for any kind that is kept in the object store.
    fn send_object(
        &mut self,
        strategy: impl RestStrategy,
        manifest: &Manifest,
        mode: Mode,
        capabilities: &CapabilityTracker,
        chain: &[&dyn AdmissionPlugin],
    ) -> Verdict {
        let key = ObjectKey::new(manifest.object(), strategy.is_namespaced());
        if self.unknown_objects.contains(&key) {
            return Verdict::skipped("it may update an object whose earlier document was not validated");
        }
        let request = Request::new(strategy, mode, self.store.get(&key).cloned());
        let response = manifest.build_pipeline(&self.store, capabilities, chain).handle_request(request);
        if let Some(write) = response.write {
            self.store.write_object(key, write.stored);
        } else if response.verdict.outcome == Outcome::Skipped && !key.name.is_empty() {
            self.unknown_objects.insert(key);
        }
        response.verdict
    }
}
