//! Real servers' verdicts on a case, stored next to it as `NAME.verdicts.json` for offline tests.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crdmatrix_core::{GoVersion, ObjectView, Value, Version};
use crdmatrix_diagnostics::messages::normalize_verdict;
use crdmatrix_validator::{Mode, Verdict};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::config::Toolchains;
use crate::config::versions::{format_versions, get_sort_key};
use crate::executor::PlanExecutor;
use crate::plan::Plan;
use crate::redaction::Redactor;
use crate::{Error, comparison, files};

const FORMAT_VERSION: u32 = 2;

/// Format 1 has no toolchains. It was recorded from conda-forge's builds, of which only this one has a different
/// toolchain than the official build.
const FORMAT_1_TOOLCHAIN: (Version, GoVersion) = (Version::from_minor_patch(34, 3), GoVersion::from_minor_patch(25, 5));

/// The servers' verdicts on one manifest file, applied in isolation to an empty server.
#[derive(Debug, Clone, Deserialize)]
pub struct Recording {
    /// The format that was read. The newest is always written.
    format: u32,
    /// The digest of the parsed objects, so that comments and formatting may change.
    digest: String,
    /// The toolchain that each server reported.
    #[serde(default)]
    go: BTreeMap<Mode, BTreeMap<Version, GoVersion>>,
    verdicts: Vec<Entry>,
}

/// The verdict that a group of versions returned for one document.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Entry {
    mode: Mode,
    document: usize,
    /// The kind and name, for human readers.
    object: String,
    k8s: Vec<Version>,
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stored: Option<Value>,
}

impl Entry {
    fn to_verdict(&self) -> Verdict {
        Verdict { stored: self.stored.clone(), ..self.verdict.clone() }
    }
}

fn compute_digest(objects: &[Value]) -> String {
    let json = serde_json::to_vec(objects).unwrap_or_default();
    Sha256::digest(json)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn redact_verdict(mut verdict: Verdict, redactor: Option<&Redactor>) -> Verdict {
    redactor.inspect(|redactor| redactor.redact_verdict(&mut verdict));
    verdict
}

impl Recording {
    /// Returns the path of the recording of `case`.
    pub fn get_path(case: &Path) -> PathBuf {
        case.with_extension("verdicts.json")
    }

    /// Creates an empty recording of `objects`.
    pub fn new(objects: &[Value]) -> Self {
        Self { format: FORMAT_VERSION, digest: compute_digest(objects), go: BTreeMap::new(), verdicts: Vec::new() }
    }

    /// Reads the recording of `case`.
    pub fn read(case: &Path) -> Result<Self, Error> {
        let mut recording: Self = files::read_versioned_json(&Self::get_path(case), "a recording", FORMAT_VERSION)?;
        let (version, go_version) = FORMAT_1_TOOLCHAIN;
        for mode in recording.list_modes() {
            if recording.format == 1 && recording.list_versions(mode).contains(&version) {
                recording.go.entry(mode).or_default().insert(version, go_version);
            }
        }
        Ok(recording)
    }

    /// Returns true if it was recorded from exactly `objects`.
    pub fn matches_objects(&self, objects: &[Value]) -> bool {
        self.digest == compute_digest(objects)
    }

    /// Returns the recorded modes.
    pub fn list_modes(&self) -> Vec<Mode> {
        [Mode::Apply, Mode::Create]
            .into_iter()
            .filter(|&mode| self.verdicts.iter().any(|entry| entry.mode == mode))
            .collect()
    }

    /// Returns the versions recorded for `mode`, oldest first.
    pub fn list_versions(&self, mode: Mode) -> Vec<Version> {
        let mut versions: Vec<_> =
            self.verdicts.iter().filter(|entry| entry.mode == mode).flat_map(|entry| entry.k8s.clone()).collect();
        versions.sort_by_key(|&version| get_sort_key(version));
        versions.dedup();
        versions
    }

    /// Returns the toolchains of the servers recorded for `mode`.
    pub fn get_toolchains(&self, mode: Mode) -> Toolchains {
        self.go.get(&mode).into_iter().flatten().map(|(&version, &go_version)| (version, go_version)).collect()
    }

    /// Returns the verdict of `version` on each document in `mode`.
    pub fn get_verdicts(&self, mode: Mode, version: Version) -> Vec<Verdict> {
        self.verdicts
            .iter()
            .filter(|entry| entry.mode == mode && entry.k8s.contains(&version))
            .map(Entry::to_verdict)
            .collect()
    }

    /// Records the verdicts of `version` in `mode`, replacing any previous ones. `responses` is in document order.
    pub fn add_verdicts<'a>(
        &mut self,
        mode: Mode,
        version: Version,
        go_version: Option<GoVersion>,
        responses: impl IntoIterator<Item = (&'a Value, Verdict)>,
    ) {
        let toolchains = self.go.entry(mode).or_default();
        toolchains.remove(&version);
        toolchains.extend(go_version.map(|go_version| (version, go_version)));
        self.verdicts
            .iter_mut()
            .filter(|entry| entry.mode == mode)
            .for_each(|entry| entry.k8s.retain(|&recorded_version| recorded_version != version));
        let sort_key = |entry: &Entry| (entry.mode == Mode::Create, entry.document);
        let existing_count = self.verdicts.len();
        let (objects, verdicts): (Vec<_>, Vec<_>) = responses.into_iter().unzip();
        for (document, (&object, mut verdict)) in objects.iter().zip(verdicts).enumerate() {
            normalize_verdict(&mut verdict);
            let mut verdict = redact_verdict(verdict, Redactor::for_object(object, objects.iter().copied()).as_ref());
            let object = format!("{} {}", ObjectView(object).kind(), ObjectView(object).name());
            let new_entry =
                Entry { mode, document, object, k8s: vec![version], stored: verdict.stored.take(), verdict };
            let first_index =
                self.verdicts[..existing_count].partition_point(|entry| sort_key(entry) < sort_key(&new_entry));
            let mut candidates = self.verdicts[first_index..existing_count]
                .iter_mut()
                .take_while(|entry| sort_key(entry) == sort_key(&new_entry));
            match candidates.find(|entry| (&entry.verdict, &entry.stored) == (&new_entry.verdict, &new_entry.stored)) {
                Some(existing) => existing.k8s.push(version),
                None => self.verdicts.push(new_entry),
            }
        }
        self.verdicts.retain(|entry| !entry.k8s.is_empty());
        self.verdicts.iter_mut().for_each(|entry| entry.k8s.sort());
        self.verdicts.sort_by_key(|entry| (sort_key(entry), entry.k8s[0]));
    }

    /// Writes the recording next to `case`, with one entry per line.
    pub fn write(&self, case: &Path) -> Result<(), Error> {
        files::write_atomically(&Self::get_path(case), |out| self.write_to(out))
    }

    fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let go = serde_json::to_string(&self.go)?;
        write!(out, "{{\"format\":{FORMAT_VERSION},\"digest\":\"{}\",\"go\":{go},\"verdicts\":[", self.digest)?;
        for (index, entry) in self.verdicts.iter().enumerate() {
            // Empty lists are removed only before `stored`, so that the stored object is not altered.
            let line = serde_json::to_string(entry)?;
            let (verdict, stored) = line.split_at(line.find(",\"stored\":").unwrap_or(line.len()));
            let verdict = ["causes", "warnings", "dropped"]
                .iter()
                .fold(verdict.to_owned(), |text, list| text.replacen(&format!(",\"{list}\":[]"), "", 1));
            write!(out, "{}\n{verdict}{stored}", if index == 0 { "" } else { "," })?;
        }
        writeln!(out, "\n]}}")
    }

    /// Returns each difference between `executor` and the recording on `objects`, including message differences.
    pub fn replay(&self, objects: &[Value], executor: &mut dyn PlanExecutor) -> Vec<String> {
        let mut differences = Vec::new();
        for mode in self.list_modes() {
            let versions = self.list_versions(mode);
            let plan = Plan::from_objects(objects.to_vec(), mode).with_annotated_operations();
            let plan = Plan { toolchains: self.get_toolchains(mode), ..plan };
            let results = executor.execute_plan(&plan, &versions);
            for entry in self.verdicts.iter().filter(|entry| entry.mode == mode) {
                // An older recording is not redacted yet.
                let redactor = objects.get(entry.document).and_then(|object| Redactor::for_object(object, objects));
                let recorded = redact_verdict(entry.to_verdict(), redactor.as_ref());
                let differing =
                    results.iter().filter(|result| entry.k8s.contains(&result.version)).filter_map(|result| {
                        let predicted = result.verdicts.get(entry.document)?.as_deref()?;
                        let predicted = redact_verdict(predicted.clone(), redactor.as_ref());
                        Some((result.version, (comparison::compare_verdicts(&predicted, &recorded)?, predicted)))
                    });
                let (differing_versions, mismatches): (Vec<_>, Vec<_>) = differing.unzip();
                differences.extend(mismatches.first().map(|(difference, predicted)| {
                    let (Entry { document, object, .. }, version_range) =
                        (entry, format_versions(&differing_versions, &versions));
                    let diff = comparison::render_verdict_diff(("validator", predicted), ("recording", &recorded));
                    format!("document {document} ({object}), {mode:?} on {version_range}: {difference}\n{diff}")
                }));
            }
        }
        differences
    }
}
