//! Findings and hints about admission: Pods that would be forbidden, policies' type errors, and denials.

use crdmatrix_core::{ObjectView, Release, Value};
use crdmatrix_diagnostics::{Finding, FindingKind, Hint};
use crdmatrix_validator::{ApiServer, PolicyDenial, admission_kinds, check_policy_types};
use crdmatrix_yaml::Document;

use super::Diagnosis;
use crate::executor::InstalledScopes;
use crate::job::Job;
use crate::results::DocumentResult;

/// Computes the admission findings of a job's documents.
pub(super) struct AdmissionLinter<'a> {
    job: &'a Job,
    releases: &'a [Release],
    scopes: InstalledScopes<'a>,
}

impl<'a> AdmissionLinter<'a> {
    pub(super) fn new(job: &'a Job, releases: &'a [Release]) -> Self {
        Self { job, releases, scopes: InstalledScopes::new(&job.plan, releases) }
    }

    pub(super) fn lint_document(&self, result: &DocumentResult, document: &Document) -> Vec<Finding> {
        let is_accepted = |release: &Release| {
            result.find_group(release.version()).is_some_and(|group| group.effective_verdict().is_accepted())
        };
        let mut releases = self.releases.iter().enumerate().filter(|(_, release)| is_accepted(release));
        if admission_kinds::is_policy(ObjectView(document.value()).group_kind()) {
            return releases.next_back().map(|(_, &release)| self.lint_policy(document, release)).unwrap_or_default();
        }
        if self.job.plan.documents[result.plan_index].admission_scope.is_none() {
            return Vec::new();
        }
        let violation = releases.find_map(|(release_index, &release)| {
            let mut server = ApiServer::new(release);
            server.set_installed_objects(self.scopes.get_objects(result.plan_index, release_index).ok()?);
            Some((release.version(), server.check_workload_pods(document.value())?))
        });
        let to_finding = |(version, violation)| {
            let message = format!("its Pods are forbidden on {version}: each {violation}");
            Finding::at_field(FindingKind::ForbiddenPods, document, "spec", message)
        };
        Vec::from_iter(violation.map(to_finding))
    }

    fn lint_policy(&self, document: &Document, release: Release) -> Vec<Finding> {
        let objects = self.job.plan.documents.iter().map(|document| &document.object);
        let crds: Vec<&Value> = objects.filter(|object| ObjectView(object).is_crd()).collect();
        let errors = check_policy_types(document.value(), &crds, release).into_iter();
        errors
            .map(|error| Finding::at_field(FindingKind::PolicyTypeError, document, &error.field_path, error.message))
            .collect()
    }
}

/// Adds to each error that is a policy's denial the location of the expression that caused it.
pub(super) fn add_denial_hints(job: &Job, result: &DocumentResult, diagnosis: &mut Diagnosis) {
    for error_group in &mut diagnosis.error_groups {
        let mut denials =
            result.version_groups.iter().flat_map(|group| group.offline.denials.as_deref().unwrap_or_default());
        let denial = denials.find(|denial| denial.to_string() == error_group.error.detail);
        let text = denial.and_then(|denial| locate_denial(job, result, denial));
        error_group.hints.extend(text.map(Hint::new_note));
    }
}

fn locate_denial(job: &Job, result: &DocumentResult, denial: &PolicyDenial) -> Option<String> {
    let (file, document) =
        job.plan.get_admission_scope(result.plan_index)?.documents.iter().rev().find_map(|&index| {
            let object = ObjectView(&job.plan.documents[index].object);
            (denial.policy_kind == object.kind() && denial.policy_name == object.name())
                .then(|| job.get_source(index))?
        })?;
    let position = document.yaml.source().get_position(document.yaml.locate_field(&denial.field_path).value.start);
    Some(format!("see the policy's {} at {}:{}:{}", denial.field_path, file.name, position.line, position.column))
}
