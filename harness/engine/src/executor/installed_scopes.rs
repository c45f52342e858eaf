//! Installs each admission scope of a plan on offline servers, once and on demand.

use std::sync::OnceLock;

use crdmatrix_core::{ObjectView, Release};
use crdmatrix_validator::{ApiServer, InstalledObjects, Manifest, Outcome};
use foldhash::HashMap;

use crate::DocumentIndex;
use crate::plan::{AdmissionScope, Plan};

/// The objects of a scope on one release, or the reason why the documents under it are not validated.
type InstalledScope = Result<InstalledObjects, String>;

pub(crate) struct InstalledScopes<'a> {
    plan: &'a Plan,
    releases: &'a [Release],
    /// Shared between scopes and releases, so that each policy is validated and compiled once.
    manifests: HashMap<DocumentIndex, Manifest>,
    /// For each scope, one entry per release.
    scopes: Vec<OnceLock<Vec<InstalledScope>>>,
}

impl<'a> InstalledScopes<'a> {
    pub(crate) fn new(plan: &'a Plan, releases: &'a [Release]) -> Self {
        let mut manifests = HashMap::default();
        for &index in plan.admission_scopes.iter().flat_map(|scope| &scope.documents) {
            manifests.entry(index).or_insert_with(|| Manifest::new(plan.documents[index].object.clone()));
        }
        Self { plan, releases, manifests, scopes: vec![OnceLock::new(); plan.admission_scopes.len()] }
    }

    /// Returns what is installed when the document at `index` is sent to `releases[release_index]`.
    pub(crate) fn get_objects(&self, index: DocumentIndex, release_index: usize) -> InstalledScope {
        let Some(scope_index) = self.plan.documents[index].admission_scope else {
            return Ok(InstalledObjects::default());
        };
        let scope = &self.plan.admission_scopes[scope_index];
        let install = || self.releases.iter().map(|&release| self.install_scope(scope, release)).collect();
        self.scopes[scope_index].get_or_init(install)[release_index].clone()
    }

    fn install_scope(&self, scope: &AdmissionScope, release: Release) -> InstalledScope {
        if let Some(reason) = &scope.ambiguity {
            return Err(reason.clone());
        }
        let mut server = ApiServer::new(release);
        for &index in &scope.documents {
            let verdict = server.send(&self.manifests[&index], scope.mode);
            if verdict.outcome == Outcome::Skipped {
                let object = ObjectView(&self.plan.documents[index].object);
                return Err(format!(
                    "it depends on {} {}, which is not validated: {}",
                    object.kind(),
                    object.name(),
                    verdict.message
                ));
            }
            if let Some(reason) = scope.explain_failure(self.plan, index, verdict.code) {
                return Err(reason);
            }
        }
        scope.user.iter().for_each(|user| server.set_user(user));
        Ok(server.into_installed_objects())
    }
}
