//! Compares every pair of CRDs, and collects the changes with their source positions.

use crdmatrix_core::{Release, Version};
use crdmatrix_diagnostics::diff::{Change, DiffOptions, Severity, compare_crds};
use crdmatrix_yaml::Location;
use rayon::prelude::*;

use super::pairs::CrdSource;
use super::{AllowList, CrdIndex};
use crate::Exit;
use crate::results::{InputError, VersionColumn};
use crate::sources::Inputs;

/// The parameters of a comparison of two sets of CRDs.
#[derive(Debug, Clone, Copy)]
pub struct DiffRequest<'a> {
    /// The names of the old and the new side in reports.
    pub names: [&'a str; 2],
    /// The old and the new manifests.
    pub inputs: [&'a Inputs; 2],
    /// The parameters of each CRD's comparison.
    pub options: DiffOptions<'a>,
    /// The intended changes.
    pub allow_list: &'a AllowList,
    /// The lowest severity that fails the command.
    pub failing_severity: Severity,
}

/// The changes between two sets of CRDs.
#[derive(Debug)]
pub struct DiffReport<'a> {
    /// The names of the old and the new side.
    pub names: [&'a str; 2],
    /// The versions that the validator verified the counterexamples on.
    pub versions: Vec<Version>,
    /// The servers that the counterexamples were sent to.
    pub servers: Vec<VersionColumn>,
    /// The name of each compared CRD.
    pub crd_names: Vec<&'a str>,
    /// The most severe first, and then in input order.
    pub changes: Vec<ReportedChange<'a>>,
    /// The errors in reading either side.
    pub input_errors: Vec<InputError>,
    /// Informational messages, such as which allow-list entries are unused.
    pub notes: Vec<String>,
}

/// A change with its position and its effect on the exit code.
#[derive(Debug)]
pub struct ReportedChange<'a> {
    /// The new CRD, or the old one if it is removed.
    pub(crate) source: CrdSource<'a>,
    /// The classified change.
    pub change: Change,
    /// The position of the changed keyword, or of its nearest ancestor.
    pub location: Location,
    /// The reason of the allow-list entry that matches.
    pub allowed_reason: Option<&'a str>,
    /// Whether the change fails the command.
    pub is_failure: bool,
    /// The servers that show the effect of the counterexample.
    pub confirming_versions: Vec<Version>,
    /// The servers that do not, though the validator predicts it.
    pub diverging_versions: Vec<Version>,
}

impl<'a> ReportedChange<'a> {
    /// Returns the CRD's name.
    pub fn crd_name(&self) -> &'a str {
        self.source.name()
    }

    /// Returns the name of the file that [`Self::location`] refers to.
    pub fn file_name(&self) -> &'a str {
        self.source.file.get_source_name(self.source.document)
    }
}

impl<'a> DiffRequest<'a> {
    /// Compares the CRDs offline.
    pub fn compare_inputs(self) -> DiffReport<'a> {
        let [old, new] = self.inputs.map(CrdIndex::new);
        // After a read error, an empty side would report every CRD as added or removed.
        let is_unreadable = |index: &CrdIndex, inputs: &Inputs| index.is_empty() && !inputs.errors.is_empty();
        let is_comparable = !is_unreadable(&old, self.inputs[0]) && !is_unreadable(&new, self.inputs[1]);
        let pairs = if is_comparable { old.list_pairs(&new) } else { Vec::new() };
        let mut changes: Vec<_> =
            pairs.par_iter().with_max_len(1).flat_map_iter(|&pair| self.compare_pair(pair)).collect();
        changes.sort_by_key(|reported| (!reported.is_failure, std::cmp::Reverse(reported.change.severity)));

        let mut notes: Vec<_> = self.inputs[1].format_notes();
        for entry in &self.allow_list.0 {
            if !changes.iter().any(|reported| entry.matches_change(reported.crd_name(), &reported.change)) {
                notes.push(format!("the allowed change `{entry}` does not occur"));
            }
        }
        DiffReport {
            names: self.names,
            versions: self.options.releases.iter().map(Release::version).collect(),
            servers: Vec::new(),
            crd_names: pairs.iter().filter_map(|[old, new]| Some(new.or(*old)?.name())).collect(),
            changes,
            input_errors: self.inputs.iter().flat_map(|inputs| &inputs.errors).map(InputError::from).collect(),
            notes,
        }
    }

    fn compare_pair(self, [old, new]: [Option<CrdSource<'a>>; 2]) -> Vec<ReportedChange<'a>> {
        let Some(source) = new.or(old) else { return Vec::new() };
        let to_reported_change = |change: Change| {
            let allowed_reason = self.allow_list.find_entry(source.name(), &change).map(|entry| entry.reason.as_str());
            ReportedChange {
                source,
                location: source.document.yaml.locate_path(&change.location),
                allowed_reason,
                is_failure: allowed_reason.is_none() && change.severity >= self.failing_severity,
                confirming_versions: Vec::new(),
                diverging_versions: Vec::new(),
                change,
            }
        };
        let changes = compare_crds(old.map(CrdSource::value), new.map(CrdSource::value), self.options);
        changes.into_iter().map(to_reported_change).collect()
    }
}

impl DiffReport<'_> {
    /// Returns the highest exit code of any change or error.
    pub fn exit_code(&self) -> Exit {
        if self.servers.iter().any(|server| server.error.is_some()) {
            Exit::NoServer
        } else if self.changes.iter().any(|reported| !reported.diverging_versions.is_empty()) {
            Exit::Diverged
        } else if !self.input_errors.is_empty() {
            Exit::BadInput
        } else if self.changes.iter().any(|reported| reported.is_failure) {
            Exit::Unexpected
        } else {
            Exit::Success
        }
    }
}
