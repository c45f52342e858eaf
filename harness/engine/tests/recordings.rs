//! Replays the cases under `manifests/` against the verdicts recorded from real servers.

#![cfg(test)]

use std::path::{Path, PathBuf};

use crdmatrix_core::release::MINORS;
use crdmatrix_core::{Capability, Feature, Release, Value};
use crdmatrix_engine::comparison::compare_verdicts;
use crdmatrix_engine::executor::OfflineExecutor;
use crdmatrix_engine::plan::Operation;
use crdmatrix_engine::recording::Recording;
use crdmatrix_engine::sources::InputSpec;
use crdmatrix_validator::{ApiServer, Manifest, Mode, Verdict};
use rayon::prelude::*;

/// Capabilities that no sequence of requests in one mode to one server can demonstrate.
const UNRECORDABLE_CAPABILITIES: &[Capability] = &[
    // Requires a CRD that was stored before the limit existed.
    Capability::ExcessSelectableFields,
    // Requires an apply after an update.
    Capability::UpdateKeepsManagers,
];

fn get_repository_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

struct RecordedCase {
    name: String,
    objects: Vec<Value>,
    recording: Recording,
}

fn load_cases(path: impl Into<PathBuf>) -> Result<Vec<RecordedCase>, String> {
    let inputs = InputSpec { paths: vec![path.into()], ..InputSpec::default() }.load(&get_repository_root());
    if let Some(error) = inputs.errors.iter().map(ToString::to_string).chain(inputs.format_notes()).next() {
        return Err(error);
    }
    let load_case = |file: &crdmatrix_engine::sources::File| {
        let (name, objects) = (file.name.clone(), file.to_objects());
        match Recording::read(&file.path) {
            Ok(recording) if recording.matches_objects(&objects) => Ok(RecordedCase { name, objects, recording }),
            _ => {
                Err(format!("{name} has no recording that matches its current contents; run `crdmatrix record {name}`"))
            }
        }
    };
    inputs.files.iter().map(load_case).collect()
}

fn list_verified_releases() -> Vec<Release> {
    let builds = MINORS.iter().filter_map(|minor| minor.verified);
    builds.map(|build| Release::with_toolchain(build.version, Some(build.go_version)).unwrap()).collect()
}

#[test]
fn validator_matches_recorded_verdicts() {
    let cases = load_cases("manifests").unwrap();
    assert!(!cases.is_empty());
    let replay = |case: &RecordedCase| -> Vec<String> {
        let differences = case.recording.replay(&case.objects, &mut OfflineExecutor);
        differences.iter().map(|difference| format!("{}, {difference}", case.name)).collect()
    };
    let differences: Vec<_> = cases.par_iter().flat_map(replay).collect();
    assert!(differences.is_empty(), "{} differences:\n{}", differences.len(), differences.join("\n"));
}

#[test]
fn every_capability_has_a_recorded_case() {
    let recordable = Capability::ALL.iter().filter(|capability| !UNRECORDABLE_CAPABILITIES.contains(capability));
    let errors: Vec<_> = recordable.filter_map(|&capability| verify_capability_case(capability).err()).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}

/// Errors if no case demonstrates `capability`. A case is required only with a verified version on each side of it.
fn verify_capability_case(capability: Capability) -> Result<(), String> {
    let is_introduced =
        |pair: &&[Release; 2]| pair.map(|release| release.track_capabilities().has(capability)) == [false, true];
    let Some(&[previous_release, release]) = list_verified_releases().array_windows().find(is_introduced) else {
        return Ok(());
    };
    let (before, after) = (previous_release.version(), release.version());
    let path = Path::new("manifests/releases").join(capability.spec().name).with_extension("yaml");
    let RecordedCase { name, objects, recording } = load_cases(path)?.remove(0);
    let has_recorded_difference = |&mode: &Mode| {
        let [old, new] = [before, after].map(|version| recording.get_verdicts(mode, version));
        !old.is_empty() && !new.is_empty() && old != new
    };
    let manifests = to_manifests(&objects);
    let depends_on_capability = |&mode: &Mode| {
        predict_verdicts(&manifests, mode, release)
            != predict_verdicts(&manifests, mode, release.with_capability(capability, false))
    };
    if !recording.list_modes().iter().any(has_recorded_difference) {
        Err(format!("{name}: the recordings of {before} and {after} do not differ"))
    } else if !recording.list_modes().iter().any(depends_on_capability) {
        Err(format!("{name}: the validator's verdict on {after} does not depend on {capability:?}"))
    } else {
        Ok(())
    }
}

#[test]
fn every_feature_has_a_recorded_case() {
    let cases: Vec<_> =
        ["manifests/builtin", "manifests/admission"].into_iter().flat_map(|path| load_cases(path).unwrap()).collect();
    // A manifest caches its results, so only the documents that query a feature are validated again.
    let cases: Vec<_> = cases.iter().map(|case| (&case.recording, to_manifests(&case.objects))).collect();
    let has_case = |feature: Feature| {
        let mut releases = list_verified_releases();
        releases.retain(|release| release.track_capabilities().is_enabled(feature));
        releases.into_iter().any(|release| {
            cases.iter().any(|(recording, manifests)| demonstrates_feature(recording, manifests, release, feature))
        })
    };
    let missing: Vec<_> = Feature::ALL.par_iter().filter(|&&feature| !has_case(feature)).collect();
    assert!(missing.is_empty(), "no recorded verdict depends on {missing:?}");
}

/// Returns true if `release` would contradict one of the verdicts in `recording` without `feature`.
fn demonstrates_feature(recording: &Recording, manifests: &[Manifest], release: Release, feature: Feature) -> bool {
    for mode in recording.list_modes() {
        let actual = predict_verdicts(manifests, mode, release);
        let hypothetical = predict_verdicts(manifests, mode, release.with_feature(feature, false));
        if actual == hypothetical {
            continue;
        }
        for (recorded, (actual, hypothetical)) in
            recording.get_verdicts(mode, release.version()).iter().zip(actual.iter().zip(&hypothetical))
        {
            if compare_verdicts(actual, recorded).is_none() && compare_verdicts(hypothetical, recorded).is_some() {
                return true;
            }
        }
    }
    false
}

fn to_manifests(objects: &[Value]) -> Vec<Manifest> {
    objects.iter().cloned().map(Manifest::new).collect()
}

fn predict_verdicts(manifests: &[Manifest], mode: Mode, release: Release) -> Vec<Verdict> {
    let mut server = ApiServer::new(release);
    let send = |manifest: &Manifest| {
        let operation = Operation::from_annotation(manifest.object()).unwrap_or(Operation::Write(mode));
        operation.send_manifest(&mut server, manifest)
    };
    manifests.iter().map(send).collect()
}
