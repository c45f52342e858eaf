//! `check --upgrade`: finds what changes for the documents between the oldest and the newest version of a report.

use crdmatrix_core::{Capability, Version};
use crdmatrix_diagnostics::{Finding, ValidationError};
use crdmatrix_validator::{ErrorKind, Outcome, Verdict};
use crdmatrix_yaml::Document;
use foldhash::{HashMap, HashSet};

use super::{Diagnosis, diagnose_rejections};
use crate::config::versions::get_sort_key;
use crate::job::Job;
use crate::results::{
    AffectedDocument, ChangeKind, DocumentResult, Report, Status, VersionChange, VersionChanges, VersionGroupResult,
};

/// Something that a version reports for a document.
struct Observation<'a> {
    kind: ChangeKind,
    /// Equal on two versions if they report the same thing. All rejections are one, because releases also change the
    /// fields and words with which they report a fault.
    identity: String,
    detail: Detail<'a>,
}

enum Detail<'a> {
    Error(ValidationError),
    /// The reason for a failure that is not a rejection of the document itself.
    Note(&'a str),
    Warning(&'a str),
    DroppedField(&'a str),
}

/// Sets [`Report::version_changes`], and reduces `report` to its newest version, without the warnings and dropped
/// fields that the oldest one has too.
pub fn reduce_to_version_changes(job: &Job, report: &mut Report) {
    let versions = report.list_versions();
    let (Some(&from), Some(&to)) = (versions.first(), versions.last()) else { return };
    let find_new =
        |(index, result)| Some((index, list_new_observations(result, from, to))).filter(|new| !new.1.is_empty());
    let changed_results: Vec<_> = report.results.iter().enumerate().filter_map(find_new).collect();
    let changed_indices: Vec<_> = changed_results.iter().map(|(index, _)| *index).collect();
    let diagnoses = diagnose_rejections(job, report, &changed_indices);

    let (mut changes, mut index_by_key) = (Vec::<VersionChange>::new(), HashMap::default());
    let mut newly_failing = HashSet::default();
    for (index, observations) in changed_results {
        let result = &report.results[index];
        let Some((_, document)) = job.get_source(result.plan_index) else { continue };
        let identities_by_version: Vec<_> =
            versions.iter().map(|&version| collect_identities(result, version)).collect();
        for observation in observations {
            let is_absent = |identities: &HashSet<String>| !identities.contains(&observation.identity);
            let first_index = identities_by_version.iter().rposition(is_absent).map_or(0, |index| index + 1);
            let diagnosis = diagnoses.get(&result.plan_index);
            let change = observation.to_change(result, &document.yaml, diagnosis, versions[first_index]);
            newly_failing.extend((change.kind == ChangeKind::Rejection).then_some(result.plan_index));
            let key = (change.kind, change.k8s, change.cause.clone(), change.remedy.clone());
            let change_index = *index_by_key.entry(key).or_insert(changes.len());
            match changes.get_mut(change_index) {
                Some(existing) => existing.documents.extend(change.documents),
                None => changes.push(change),
            }
        }
    }
    changes.iter_mut().for_each(|change| change.documents.dedup());
    changes.sort_by_key(|change| (change.kind, get_sort_key(change.k8s)));

    report.columns.retain(|column| column.k8s == to);
    report.results.retain_mut(|result| keep_new_results(result, from, to));
    let newly_failing_count = newly_failing.len();
    report.version_changes = Some(VersionChanges { from, to, changes, newly_failing_count });
}

fn list_observations(result: &DocumentResult, version: Version) -> Vec<Observation<'_>> {
    let Some(group) = result.find_group(version) else { return Vec::new() };
    let (verdict, mut observations) = (group.effective_verdict(), Vec::new());
    let mut add = |kind, identity: String, detail| observations.push(Observation { kind, identity, detail });
    match group.status {
        Status::Rejected | Status::Unexpected
            if group.rejected_crd.is_none() && verdict.outcome == Outcome::Rejected =>
        {
            for error in ValidationError::extract_all(verdict).into_iter().filter(|error| !error.is_secondary()) {
                add(ChangeKind::Rejection, "rejection".to_owned(), Detail::Error(error));
            }
        }
        Status::Rejected | Status::Unexpected | Status::NotEstablished => {
            add(ChangeKind::Rejection, "rejection".to_owned(), Detail::Note(&group.note));
        }
        _ => {}
    }
    for warning in &verdict.warnings {
        add(ChangeKind::Warning, format!("warning {warning}"), Detail::Warning(warning));
    }
    for field in verdict.dropped.iter().chain(&verdict.dropped_zero_values) {
        add(ChangeKind::DroppedField, format!("dropped {field}"), Detail::DroppedField(field));
    }
    observations
}

fn collect_identities(result: &DocumentResult, version: Version) -> HashSet<String> {
    list_observations(result, version).into_iter().map(|observation| observation.identity).collect()
}

fn list_new_observations(result: &DocumentResult, from: Version, to: Version) -> Vec<Observation<'_>> {
    let (mut observations, old_identities) = (list_observations(result, to), collect_identities(result, from));
    observations.retain(|observation| !old_identities.contains(&observation.identity));
    observations
}

impl Observation<'_> {
    /// Returns the change that affects only `result`, and starts on the minor version of `k8s`.
    fn to_change(
        &self,
        result: &DocumentResult,
        document: &Document,
        diagnosis: Option<&Diagnosis>,
        mut k8s: Version,
    ) -> VersionChange {
        let (kind, mut capabilities) = (&result.info.kind, Vec::new());
        let (cause, remedy, line) = match &self.detail {
            Detail::Error(error) => {
                let transition = diagnosis.and_then(|diagnosis| diagnosis.transition.as_ref());
                if let Some(transition) =
                    transition.filter(|other| other.verdict == Outcome::Rejected && other.k8s.minor == k8s.minor)
                {
                    (k8s, capabilities) = (transition.k8s, transition.capabilities.clone());
                }
                let title = error.format_title(document);
                let cause = if error.kind == ErrorKind::NotServed { title } else { format!("{kind}: {title}") };
                (cause, find_remedy(error, diagnosis, &capabilities), error.locate_field(document).line)
            }
            Detail::Note(note) => {
                let remedy = "fix that CRD, or the matrix file's expectation".to_owned();
                (format!("{kind}: {note}"), remedy, result.info.line)
            }
            Detail::Warning(warning) => {
                let remedy = match warning.rsplit_once("; use ") {
                    Some((_, replacement)) => format!("use {replacement}"),
                    None => {
                        "the manifest still applies; follow the warning before a later version rejects it".to_owned()
                    }
                };
                let offset = Finding::from_server_warning(document, warning).span.start;
                (format!("{kind}: {warning}"), remedy, document.source().get_line(offset))
            }
            Detail::DroppedField(field) => {
                let finding = Finding::from_dropped_field(document, field);
                let line = document.source().get_line(finding.span.start);
                (format!("{kind}: {}", finding.message), finding.get_hint(document).to_owned(), line)
            }
        };
        let documents = vec![AffectedDocument::new(&result.info, line)];
        VersionChange { kind: self.kind, k8s, cause: generalize_indices(&cause), capabilities, remedy, documents }
    }
}

/// Returns the first hint for `error`, or else a description of the `capabilities` that cause it.
fn find_remedy(error: &ValidationError, diagnosis: Option<&Diagnosis>, capabilities: &[String]) -> String {
    let groups = diagnosis.iter().flat_map(|diagnosis| &diagnosis.error_groups);
    let mut hints =
        groups.filter(|group| group.error.get_identity() == error.get_identity()).flat_map(|group| &group.hints);
    if let Some(hint) = hints.next() {
        return hint.text.clone();
    }
    let specs = Capability::ALL.iter().map(|capability| capability.spec());
    let mut remedy = "change the manifest before the upgrade".to_owned();
    for spec in specs.filter(|spec| capabilities.iter().any(|name| name == spec.name)) {
        remedy += &format!("; new in this release: {} [{}]", spec.summary, spec.name);
    }
    remedy
}

/// Replaces each list index in `text` with `*`, so that one cause in different items is one change.
fn generalize_indices(text: &str) -> String {
    let mut parts = text.split('[');
    let mut generalized = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|character: char| character.is_ascii_digit());
        let is_index = rest.len() < part.len() && rest.starts_with(']') && !generalized.ends_with([' ', '(']);
        generalized.extend(if is_index { ["[*", rest] } else { ["[", part] });
    }
    generalized
}

/// Reduces `result` to the version `to`. Returns false if the document does not exist on it.
fn keep_new_results(result: &mut DocumentResult, from: Version, to: Version) -> bool {
    let Some(group) = result.find_group(to) else { return false };
    let mut group = VersionGroupResult { versions: vec![to], ..group.clone() };
    if let Some(old) = result.find_group(from).map(VersionGroupResult::effective_verdict)
        && !(old.warnings.is_empty() && old.dropped.is_empty() && old.dropped_zero_values.is_empty())
    {
        let old_texts: HashSet<_> = old.warnings.iter().chain(&old.dropped).chain(&old.dropped_zero_values).collect();
        for Verdict { warnings, dropped, dropped_zero_values, .. } in group.verdicts_mut() {
            for texts in [warnings, dropped, dropped_zero_values] {
                texts.retain(|text| !old_texts.contains(text));
            }
        }
    }
    result.version_groups = [group].into();
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generalizes_only_list_indices() {
        assert_eq!(generalize_indices("a[10].b[c][] [1] d[2"), "a[*].b[c][] [1] d[2");
    }
}
