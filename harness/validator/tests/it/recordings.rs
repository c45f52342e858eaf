//! Replays the real servers' verdicts under `manifests/`. The engine's replay also compares wording.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GoVersion, ObjectView, Release};
use crdmatrix_validator::{ApiServer, Manifest, Mode, Operation, Outcome, Verdict, yaml};
use serde::Deserialize;

const RECORDING_SUFFIX: &str = ".verdicts.json";

/// The recorded message for a dropped connection. The validator rejects such a request with the cause of the panic.
const SERVER_PANIC_MESSAGE: &str = "the server panics, and drops the connection, on this request";

#[derive(Deserialize)]
struct Recording {
    #[serde(default)]
    go: BTreeMap<Mode, BTreeMap<String, GoVersion>>,
    verdicts: Vec<RecordedVerdict>,
}

#[derive(Deserialize)]
struct RecordedVerdict {
    mode: Mode,
    document: usize,
    k8s: Vec<String>,
    #[serde(flatten)]
    verdict: Verdict,
}

fn find_recordings(directory: &Path, recordings: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            find_recordings(&path, recordings);
        } else if path.to_string_lossy().ends_with(RECORDING_SUFFIX) {
            recordings.push(path);
        }
    }
}

/// Returns the outcome, the HTTP code, and the field and reason of each cause.
fn summarize_verdict(verdict: &Verdict) -> (Outcome, Option<u16>, BTreeSet<(&str, &str)>) {
    let causes = verdict.causes.iter().map(|cause| (cause.field.as_str(), cause.reason.as_str()));
    (verdict.outcome, verdict.code, causes.collect())
}

/// Returns the document indices in file order, except that no resource precedes the first CRD of its kind.
fn compute_send_order(manifests: &[Manifest]) -> Vec<usize> {
    let mut order: Vec<_> = (0..manifests.len()).collect();
    order.sort_by_cached_key(|&index| {
        let kind = ObjectView(manifests[index].object()).group_kind();
        let crd_index = manifests.iter().position(|crd| crd.is_crd() && CrdView(crd.object()).defined_kind() == kind);
        (index.max(crd_index.unwrap_or(0)), crd_index.is_some())
    });
    order
}

/// Sends the documents of one recording to a new server for each release and mode. Returns the number of comparisons.
fn replay_recording(path: &Path, mismatches: &mut Vec<String>) -> usize {
    let recording: Recording = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let source = yaml::Source::new(&fs::read(path.to_string_lossy().replace(RECORDING_SUFFIX, ".yaml")).unwrap());
    let manifests: Vec<_> =
        yaml::read(&source).into_iter().map(|document| Manifest::new(document.unwrap().value().clone())).collect();
    let send_order = compute_send_order(&manifests);
    let mut comparison_count = 0;
    for mode in [Mode::Apply, Mode::Create] {
        let mut verdicts_by_version = BTreeMap::<&str, BTreeMap<usize, &Verdict>>::new();
        for recorded in recording.verdicts.iter().filter(|recorded| recorded.mode == mode) {
            for version in &recorded.k8s {
                verdicts_by_version.entry(version).or_default().insert(recorded.document, &recorded.verdict);
            }
        }
        for (version, verdicts) in verdicts_by_version {
            let go_version = recording.go.get(&mode).and_then(|toolchains| toolchains.get(version)).copied();
            let mut server = ApiServer::new(Release::with_toolchain(version.parse().unwrap(), go_version).unwrap());
            for &index in &send_order {
                let Some(expected) = verdicts.get(&index) else { continue };
                let operation = Operation::from_annotation(manifests[index].object()).unwrap_or(Operation::Write(mode));
                let actual = operation.send_manifest(&mut server, &manifests[index]);
                if actual.outcome == Outcome::Skipped && manifests[index].is_built_in() {
                    continue;
                }
                comparison_count += 1;
                if expected.message == SERVER_PANIC_MESSAGE && actual.outcome == Outcome::Rejected {
                    continue;
                }
                let (expected, actual) = (summarize_verdict(expected), summarize_verdict(&actual));
                if expected != actual {
                    let request = format!("{} document {index}, {mode:?} on {version}", path.display());
                    mismatches.push(format!("{request}: expected {expected:?}, actual {actual:?}"));
                }
            }
        }
    }
    comparison_count
}

#[test]
fn predictions_match_recorded_verdicts() {
    let (mut recordings, mut mismatches) = (Vec::new(), Vec::new());
    find_recordings(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../manifests"), &mut recordings);
    assert!(!recordings.is_empty(), "no recording was found");
    let comparison_count: usize = recordings.iter().map(|path| replay_recording(path, &mut mismatches)).sum();
    println!("compared {comparison_count} verdicts from {} recordings", recordings.len());
    assert!(comparison_count > recordings.len(), "only {comparison_count} verdicts were compared");
    assert!(mismatches.is_empty(), "{} mismatches:\n{}", mismatches.len(), mismatches.join("\n"));
}
