//! The result of each document on each version.

use std::path::Path;
use std::sync::Arc;

use crdmatrix_core::{GoVersion, Str, Version};
use crdmatrix_validator::{Cause, Outcome, Verdict};
use ecow::EcoVec;
use serde::{Deserialize, Serialize};

use super::{Status, VersionChanges};
use crate::config::shard::ShardInfo;
use crate::config::versions::get_sort_key;
use crate::plan::upgrade::UpgradePhase;
use crate::{DocumentIndex, Exit};

/// The result of each document on each version.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// Oldest first.
    #[serde(rename = "versions")]
    pub columns: Vec<VersionColumn>,
    /// In input order.
    #[serde(skip)]
    pub results: Vec<DocumentResult>,
    /// Errors in the input itself.
    #[serde(rename = "errors")]
    pub input_errors: Vec<InputError>,
    /// Informational messages, such as which files were ignored.
    pub notes: Vec<String>,
    /// The shard that produced this report, if the job is sharded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardInfo>,
    /// Only set by `check --upgrade`.
    #[serde(default, rename = "upgrade", skip_serializing_if = "Option::is_none")]
    pub version_changes: Option<VersionChanges>,
}

/// One Kubernetes version of the report.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VersionColumn {
    /// The version that responded.
    pub k8s: Version,
    /// The Go toolchain that the server reported, or that `--go` selected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub go: Option<GoVersion>,
    /// The server error, if some or all responses are missing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// An error in the input that prevents something from being validated.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct InputError {
    /// The file that has the error, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// One-based.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The full message, including the location.
    pub message: String,
}

/// The results of one document.
#[derive(Debug)]
pub struct DocumentResult {
    /// The document's identity and location.
    pub info: DocumentInfo,
    /// The document's index in the plan.
    pub plan_index: DocumentIndex,
    /// One result per group of versions that agree, ordered by each group's oldest version. Copy-on-write,
    /// because most documents have the same results.
    pub version_groups: EcoVec<VersionGroupResult>,
    /// Replaces the plain causes and findings on a terminal. May contain ANSI styles, so user text must be escaped.
    pub diagnostic: Option<String>,
}

/// A document's location and identity.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct DocumentInfo {
    /// The name of the matrix file's set.
    #[serde(default, skip_serializing_if = "Str::is_empty")]
    pub set: Str,
    pub file: Str,
    /// The chart or kustomization that rendered the document from `file`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rendered_by: Option<String>,
    /// Zero-based index among the non-empty documents of the file, or of the rendered output.
    pub document: usize,
    /// The document's first line, one-based.
    pub line: usize,
    pub api_version: Str,
    pub kind: Str,
    #[serde(default, skip_serializing_if = "Str::is_empty")]
    pub namespace: Str,
    pub name: Str,
    /// The upgrade phase, for a document from `--from`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<UpgradePhase>,
    /// True if the document's CRD was converted from a catalog's schema.
    #[serde(default, rename = "approximate", skip_serializing_if = "std::ops::Not::not")]
    pub is_approximate: bool,
    /// The paths of the fields with an encrypted value or an unresolved variable, for which a placeholder was sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked_fields: Vec<String>,
    /// Diagnostics that do not affect the verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// The version at which the verdict changes, if versions disagree.
    #[serde(default, rename = "changesAt", skip_serializing_if = "Option::is_none")]
    pub transition: Option<Box<VerdictTransition>>,
}

/// The set, the renderer, the file, the document index and the upgrade phase.
pub(crate) type DocumentKey = (Str, Option<String>, Str, usize, Option<UpgradePhase>);

/// The first version whose verdict on a document differs from that of the oldest version.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VerdictTransition {
    /// Not necessarily one of the requested versions.
    pub k8s: Version,
    /// The outcome on that version.
    pub verdict: Outcome,
    /// The names of the capabilities that cause the change.
    pub capabilities: Vec<String>,
}

/// A diagnostic on a document that does not affect its verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The stable name.
    pub name: String,
    /// The description of this occurrence.
    pub message: String,
    /// One-based.
    pub line: usize,
    /// One-based.
    pub column: usize,
    /// The 1-based line on which the location ends.
    #[serde(default, rename = "endLine", skip_serializing_if = "Option::is_none")]
    pub end_line: Option<usize>,
    /// The 1-based column after the location's last character.
    #[serde(default, rename = "endColumn", skip_serializing_if = "Option::is_none")]
    pub end_column: Option<usize>,
    /// True if the finding is denied (`--deny`), so that it fails the command.
    pub denied: bool,
    /// The suggested fix.
    #[serde(default)]
    pub hint: String,
    /// The byte range to highlight in the source.
    #[serde(skip)]
    pub span: std::ops::Range<usize>,
}

/// The verdicts and status of a document on a group of versions that agree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VersionGroupResult {
    /// Oldest first.
    #[serde(skip)]
    pub versions: Vec<Version>,
    /// The status derived from the verdicts.
    pub status: Status,
    /// The reason for the status, where the verdict alone does not give it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// For a resource that is not served because its CRD was rejected: the CRD's file and document index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(rename = "refusedCrd")]
    pub rejected_crd: Option<(Str, usize)>,
    /// For a rejection without causes: the errors parsed from its message, each with a location and a hint.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "faults")]
    pub parsed_causes: Vec<Cause>,
    /// The validator's verdict.
    pub offline: Arc<Verdict>,
    /// Only set by `run`.
    #[serde(flatten)]
    pub live: Option<Box<LiveResult>>,
}

/// The server's verdict and its comparison with the validator's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LiveResult {
    /// `None` if the server did not respond.
    pub server: Option<Verdict>,
    /// Whether the two verdicts differ by more than is allowed.
    pub diverged: bool,
    /// The diff from the validator's verdict to the server's; empty if they are equal.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub diff: String,
}

impl VersionGroupResult {
    /// Returns the server's verdict, or the validator's if the server did not respond or was not asked.
    pub fn effective_verdict(&self) -> &Verdict {
        let server = self.live.as_ref().and_then(|live| live.server.as_ref());
        server
            .filter(|server| server.outcome != Outcome::Skipped || self.offline.outcome == Outcome::Skipped)
            .unwrap_or(&self.offline)
    }

    /// Returns the validator's verdict, and the server's if there is one.
    pub fn verdicts_mut(&mut self) -> impl Iterator<Item = &mut Verdict> {
        std::iter::once(Arc::make_mut(&mut self.offline))
            .chain(self.live.as_mut().and_then(|live| live.server.as_mut()))
    }

    /// Returns the diff between the two verdicts, which is empty if they are equal.
    pub fn diff(&self) -> &str {
        self.live.as_ref().map_or("", |live| &live.diff)
    }

    /// Returns true if there are warnings or a diff. Pruned fields do not count: they are findings and can be allowed.
    pub fn has_warnings(&self) -> bool {
        !self.effective_verdict().warnings.is_empty() || !self.diff().is_empty()
    }

    /// Returns true if this result is reported under its rejected CRD rather than separately.
    pub fn is_collapsed(&self) -> bool {
        self.rejected_crd.is_some() && matches!(self.status, Status::Rejected | Status::ExpectedRejection)
    }
}

impl DocumentResult {
    /// Adds `versions` to the existing group that equals `group`, or appends a new group.
    pub fn add_versions(&mut self, versions: impl IntoIterator<Item = Version>, group: VersionGroupResult) {
        let is_equal = |other: &&mut VersionGroupResult| {
            (other.status, &other.note, &other.rejected_crd, &other.offline, &other.live)
                == (group.status, &group.note, &group.rejected_crd, &group.offline, &group.live)
        };
        match self.version_groups.make_mut().iter_mut().find(is_equal) {
            Some(existing) => existing.versions.extend(versions),
            None => self.version_groups.push(VersionGroupResult { versions: versions.into_iter().collect(), ..group }),
        }
    }

    /// Adds the version groups of `other`, which is the same document on other versions.
    pub fn add_groups(&mut self, other: EcoVec<VersionGroupResult>) {
        for mut group in other {
            self.add_versions(std::mem::take(&mut group.versions), group);
        }
        let groups = self.version_groups.make_mut();
        for group in groups.iter_mut() {
            group.versions.sort_by_key(|&version| get_sort_key(version));
        }
        groups.sort_by_key(|group| group.versions.first().copied().map(get_sort_key));
    }

    /// Returns the most severe status on any version.
    pub fn worst_status(&self) -> Status {
        self.version_groups.iter().map(|group| group.status).max().unwrap_or(Status::Skipped)
    }

    fn exit_code(&self) -> Exit {
        let has_denied_finding = self.info.findings.iter().any(|finding| finding.denied);
        self.worst_status().exit_code().max(if has_denied_finding { Exit::Unexpected } else { Exit::Success })
    }

    /// Returns true if the document fails the command.
    pub fn is_failure(&self) -> bool {
        self.exit_code() != Exit::Success
    }

    /// Returns true if every version skipped the document.
    pub fn is_skipped(&self) -> bool {
        self.version_groups.iter().all(|group| group.status == Status::Skipped)
    }

    /// Returns true if the document has a failure, a warning or a finding that is not due to its rejected CRD.
    pub fn needs_attention(&self) -> bool {
        let mut groups =
            self.version_groups.iter().filter(|group| !group.is_collapsed() && group.status != Status::NoResponse);
        groups.any(|group| group.status.is_failure() || group.has_warnings()) || !self.info.findings.is_empty()
    }

    /// Returns true if all of the document's failures are reported under its rejected CRD.
    pub fn is_collapsed(&self) -> bool {
        self.version_groups.iter().any(|group| group.is_collapsed()) && !self.needs_attention()
    }

    /// Returns the group that contains `version`.
    pub fn find_group(&self, version: Version) -> Option<&VersionGroupResult> {
        self.version_groups.iter().find(|group| group.versions.contains(&version))
    }
}

impl DocumentInfo {
    /// Returns a label such as `Widget team-a/small`.
    pub fn format_label(&self) -> String {
        let kind = if self.kind == "CustomResourceDefinition" { "CRD" } else { &self.kind };
        let separator = if self.namespace.is_empty() { "" } else { "/" };
        let phase_suffix = match self.upgrade {
            None => "",
            Some(UpgradePhase::Install) => ", before the upgrade",
            Some(UpgradePhase::Create) => ", re-created",
            Some(UpgradePhase::Update) => ", next update",
            Some(UpgradePhase::Status) => ", next status update",
            Some(UpgradePhase::Apply) => ", next apply",
        };
        // Several overlays may render one file.
        let renderer =
            self.rendered_by.as_ref().filter(|name| *name != "." && !Path::new(self.file.as_str()).starts_with(name));
        let renderer_suffix = renderer.map(|name| format!(" via {name}")).unwrap_or_default();
        let catalog_suffix = if self.is_approximate { " (approximate)" } else { "" };
        format!("{kind} {}{separator}{}{renderer_suffix}{phase_suffix}{catalog_suffix}", self.namespace, self.name)
    }

    /// Returns the key that uniquely identifies the document within a job.
    pub(crate) fn to_key(&self) -> DocumentKey {
        (self.set.clone(), self.rendered_by.clone(), self.file.clone(), self.document, self.upgrade)
    }

    /// Returns the file name, prefixed with the set's name if there is one.
    pub fn format_source(&self) -> String {
        if self.set.is_empty() { self.file.to_string() } else { format!("[{}] {}", self.set, self.file) }
    }

    /// Returns a location such as `crds/widget.yaml:12`.
    pub fn format_location(&self) -> String {
        format!("{}:{}", self.format_source(), self.line)
    }
}

impl InputError {
    /// Creates an error without a location.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

impl From<&crate::sources::InputError> for InputError {
    fn from(error: &crate::sources::InputError) -> Self {
        let line = error.position.map(|position| position.line);
        Self { file: Some(error.file.clone()), line, message: error.to_string() }
    }
}

impl Report {
    /// Returns the highest exit code of any result or error in the report.
    pub fn exit_code(&self) -> Exit {
        let input_exit = (!self.input_errors.is_empty()).then_some(Exit::BadInput);
        let server_exit = self.columns.iter().any(|column| column.error.is_some()).then_some(Exit::NoServer);
        self.results
            .iter()
            .map(DocumentResult::exit_code)
            .chain(input_exit)
            .chain(server_exit)
            .max()
            .unwrap_or(Exit::Success)
    }

    /// Returns a phrase such as "2 approximate, from a catalog's schemas", if any document has such a verdict.
    pub fn describe_approximations(&self) -> Option<String> {
        let count = self.results.iter().filter(|result| result.info.is_approximate).count();
        (count > 0).then(|| format!("{count} approximate, from a catalog's schemas"))
    }

    /// Returns the version of each column.
    pub fn list_versions(&self) -> Vec<Version> {
        self.columns.iter().map(|column| column.k8s).collect()
    }

    /// Adds an input error if nothing was validated and there is no other failure. A single shard may be empty.
    pub fn add_error_if_nothing_validated(&mut self) {
        if self.shard.is_none()
            && self.exit_code() == Exit::Success
            && self.results.iter().all(DocumentResult::is_skipped)
        {
            let reason = self
                .results
                .iter()
                .flat_map(|result| &result.version_groups)
                .next()
                .map(|group| &group.effective_verdict().message);
            self.input_errors.push(InputError::new(match reason {
                Some(reason) => format!("nothing to validate: every document was skipped ({reason})"),
                None => "nothing to validate: no manifest was found".to_owned(),
            }));
        }
    }
}
