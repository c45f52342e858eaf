//! Installs both revisions of a CRD on each release, runs the search, and verifies its result on every release.

use std::rc::Rc;
use std::sync::Arc;

use crdmatrix_core::crd::{APPROVAL_ANNOTATION, CrdVersionView, CrdView};
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{ObjectView, Release, Str, Value};
use crdmatrix_validator::{ApiServer, Cause, InstalledCrd, Manifest, Mode, Verdict};
use crdmatrix_yaml::resolve_field_path;
use foldhash::HashMap;

use super::goal::GoalChecker;
use super::search::{Endpoint, Search, create_manifests, send_writes};
use super::{Counterexample, Effect, Side};
use crate::diff::{Change, ChangeKind, Severity};
use crate::edit::{create_map, join_path, set_at_path};

/// A CRD, and the result of creating it on an empty server of each release.
struct Installation {
    crd: Value,
    servers: Vec<Result<ApiServer, Box<Verdict>>>,
}

pub(in crate::diff) struct CounterexampleFinder<'a> {
    /// The old and the new CRD.
    crds: [&'a Value; 2],
    releases: &'a [Release],
    /// Keyed by the index in `crds`, and by the version that replaces a CRD with a conversion webhook.
    installations: HashMap<(usize, Option<Str>), Rc<Installation>>,
    /// The root schemas, keyed by the index in `crds` and the version.
    schemas: HashMap<(usize, Str), Arc<Schema>>,
}

/// Returns `crd` without conversion and server-set fields. With `only_version`, that version is stored and the others
/// are removed, which stands for a conversion webhook that loses nothing.
fn build_installable_crd(crd: &Value, only_version: Option<&str>) -> Value {
    let mut installable = crd.clone();
    let mut set_field = |keys: &[&str], value| set_at_path(&mut installable, &join_path(&[], keys), value);
    set_field(&["status"], None);
    set_field(&["spec", "conversion"], None);
    set_field(&["metadata"], Some(create_map([("name", CrdView(crd).name().into())])));
    // A CRD in a Kubernetes group needs its approval annotation.
    let approval = ObjectView(crd).metadata().get_field("annotations").get(APPROVAL_ANNOTATION);
    if let Some(approval) = approval {
        set_field(&["metadata", "annotations"], Some(create_map([(APPROVAL_ANNOTATION, approval.clone())])));
    }
    if let Some(mut version) = only_version.and_then(|name| CrdView(crd).find_version(name)?.0.as_map().cloned()) {
        version.insert("storage", true);
        set_field(&["spec", "versions"], Some(vec![version.into()].into()));
    }
    installable
}

impl Installation {
    fn new(crd: Value, releases: &[Release]) -> Self {
        let manifest = Manifest::new(crd.clone());
        let install = |&release: &Release| {
            let mut server = ApiServer::new(release);
            let verdict = server.send(&manifest, Mode::Create);
            if verdict.is_accepted() { Ok(server) } else { Err(Box::new(verdict)) }
        };
        Self { servers: releases.iter().map(install).collect(), crd }
    }

    fn get_installed_crd(&self, release_index: usize) -> Option<&InstalledCrd> {
        self.servers[release_index].as_ref().ok()?.get_crd(CrdView(&self.crd).name())
    }

    fn create_endpoint<'a>(&'a self, release_index: usize, version: &str, schema: &'a Schema) -> Option<Endpoint<'a>> {
        let (server, kind) = (self.servers[release_index].as_ref().ok()?, CrdView(&self.crd).defined_kind());
        Some(Endpoint { server, api_version: format!("{}/{version}", kind.group), kind: kind.kind, schema })
    }
}

impl<'a> CounterexampleFinder<'a> {
    pub fn new(crds: [&'a Value; 2], releases: &'a [Release]) -> Self {
        Self { crds, releases, installations: HashMap::default(), schemas: HashMap::default() }
    }

    fn get_installation(&mut self, crd_index: usize, version: Option<&Str>) -> Rc<Installation> {
        let (crd, releases) = (self.crds[crd_index], self.releases);
        let only_version = version.filter(|_| CrdView(crd).has_conversion_webhook());
        let install =
            || Rc::new(Installation::new(build_installable_crd(crd, only_version.map(Str::as_str)), releases));
        self.installations.entry((crd_index, only_version.cloned())).or_insert_with(install).clone()
    }

    fn get_schema(&mut self, crd_index: usize, version: &Str) -> Arc<Schema> {
        let source =
            CrdView(self.crds[crd_index]).find_version(version).map_or(&Value::Null, |version| version.schema());
        self.schemas.entry((crd_index, version.clone())).or_insert_with(|| Schema::from_value(source)).clone()
    }

    /// Returns a change if some release accepts only the old CRD, or if none accepts the new one.
    pub fn find_rejection(&mut self, has_old_crd: bool) -> Option<Change> {
        let new = self.get_installation(1, None);
        if new.servers.iter().all(Result::is_ok) {
            return None;
        }
        let old = has_old_crd.then(|| self.get_installation(0, None));
        let get_old_result = |index: usize| old.as_ref().map(|old| &old.servers[index]);
        let is_installable = new.servers.iter().any(Result::is_ok);
        let is_reported = |&index: &usize| {
            new.servers[index].is_err() && (!is_installable || get_old_result(index).is_some_and(Result::is_ok))
        };
        let indices: Vec<_> = (0..self.releases.len()).filter(is_reported).collect();
        let newest_index = *indices.last()?;
        let verdict = new.servers[newest_index].as_ref().err()?;
        let old_verdict = get_old_result(newest_index).and_then(|result| result.as_ref().err());
        let is_new_cause = |cause: &&Cause| {
            let mut old_causes = old_verdict.iter().flat_map(|verdict| &verdict.causes);
            !old_causes.any(|old_cause| (&old_cause.field, &old_cause.reason) == (&cause.field, &cause.reason))
        };
        let new_cause = verdict.causes.iter().find(is_new_cause);
        let (location, reason) = match new_cause.or(verdict.causes.first()) {
            Some(cause) => (resolve_field_path(self.crds[1], &cause.field).0, cause.to_string()),
            None => (Vec::new(), verdict.message.clone()),
        };
        let was_accepted = indices.iter().any(|&index| get_old_result(index).is_none_or(Result::is_ok));
        let (severity, subject) = if was_accepted || new_cause.is_some() {
            (Severity::Breaking, "the new CRD")
        } else {
            (Severity::Risky, "both CRDs, so there are no counterexamples")
        };
        let versions: Vec<_> = indices.iter().map(|&index| self.releases[index].version().to_string()).collect();
        let message = format!("Kubernetes {} rejects {subject}: {reason}", versions.join(", "));
        Some(Change { severity, ..Change::new(ChangeKind::CrdRejected, location, message) })
    }

    /// Searches on the newest release that accepts both CRDs.
    pub fn find_counterexample(&mut self, change: &Change) -> Option<Counterexample> {
        let (goal, version) = (change.goal.as_ref()?, change.version.as_ref()?);
        // Both sides of a difference between served versions are in the new CRD.
        let (old_index, old_version) =
            change.base_version.as_ref().map_or((0, version), |base_version| (1, base_version));
        let (old, new) = (self.get_installation(old_index, Some(old_version)), self.get_installation(1, Some(version)));
        let (old_schema, new_schema) = (self.get_schema(old_index, old_version), self.get_schema(1, version));
        let (release_index, endpoints) = (0..self.releases.len()).rev().find_map(|index| {
            let old_endpoint = old.create_endpoint(index, old_version, &old_schema)?;
            Some((index, [old_endpoint, new.create_endpoint(index, version, &new_schema)?]))
        })?;
        let capabilities = &self.releases[release_index].track_capabilities();
        let has_status_subresource =
            CrdView(&old.crd).find_version(old_version).is_some_and(CrdVersionView::has_status_subresource);
        let search =
            Search { endpoints, checker: GoalChecker::new(goal, capabilities), has_status_subresource, capabilities };
        let solution = search.find_solution()?;
        let can_ratchet = matches!(solution.effect, Effect::Rejected { .. })
            && solution.draft.previous.is_none()
            && change.base_version.is_none();
        let create_side = |installation: &Installation, side_index| Side {
            crd: installation.crd.clone(),
            writes: search.list_writes(&solution.draft, side_index),
        };
        let mut counterexample = Counterexample {
            sides: [create_side(&old, 0), create_side(&new, 1)],
            effect: solution.effect,
            message: solution.message,
            versions: Vec::new(),
            ratcheting_versions: can_ratchet.then(Vec::new),
        };
        self.verify_on_each_release(&mut counterexample, &old, &new);
        Some(counterexample)
    }

    /// Fills in the versions of `counterexample`.
    fn verify_on_each_release(&self, counterexample: &mut Counterexample, old: &Installation, new: &Installation) {
        let [old_writes, new_writes] = counterexample.sides.each_ref().map(|side| side.writes.clone());
        let (old_manifests, new_manifests) = (create_manifests(&old_writes), create_manifests(&new_writes));
        for (index, release) in self.releases.iter().enumerate() {
            let (Ok(old_server), Ok(new_server)) = (&old.servers[index], &new.servers[index]) else { continue };
            let mut server = old_server.clone();
            let mut old_verdicts = send_writes(&mut server, &old_writes, &old_manifests);
            let new_verdicts = send_writes(&mut new_server.clone(), &new_writes, &new_manifests);
            if !counterexample.is_confirmed_by(&old_verdicts, &new_verdicts) {
                continue;
            }
            counterexample.versions.push(release.version());
            if let Some(ratcheting_versions) = &mut counterexample.ratcheting_versions
                && let Some(mut stored) = old_verdicts.pop().and_then(|verdict| verdict.stored)
                && let Some(new_crd) = new.get_installed_crd(index)
            {
                // A controller writes the stored object back with a change elsewhere, such as a label.
                server.install_crd(new_crd.clone());
                let labels = create_map([("updated", "true".into())]);
                set_at_path(&mut stored, &join_path(&[], &["metadata", "labels"]), Some(labels));
                let manifest = Manifest::new(stored);
                let has_status_write = old_writes.iter().any(|write| write.is_status);
                if server.send(&manifest, Mode::Create).is_accepted()
                    && (!has_status_write || server.send_status(&manifest).is_accepted())
                {
                    ratcheting_versions.push(release.version());
                }
            }
        }
    }
}
