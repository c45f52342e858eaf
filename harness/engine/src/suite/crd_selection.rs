//! Selects the CRDs that a test runs against. openshift/api has several variants of one CRD, for its cluster profiles
//! and feature sets, and a suite's `featureGates` select among them.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{ObjectView, Value};

use super::load::FEATURE_GATE_DIRECTORY;
use super::model::SuiteSettings;
use crate::plan::with_edited_versions;
use crate::sources::Inputs;

const FEATURE_SET_ANNOTATION: &str = "release.openshift.io/feature-set";
const MAJOR_VERSION_ANNOTATION: &str = "release.openshift.io/major-version";
const CLUSTER_PROFILE_PREFIX: &str = "include.release.openshift.io/";
/// The feature set in which every gate can be enabled.
const CUSTOM_FEATURE_SET: &str = "CustomNoUpgrade";

/// A CRD and the name of its file.
#[derive(Clone, Copy)]
pub(super) struct SelectedCrd<'a> {
    pub file: &'a str,
    pub crd: &'a Value,
}

/// Returns the CRDs for a test of `object`: those named `crdName`, or else those of its kind. Errors if none is left.
pub(super) fn select_crds<'a>(
    settings: &SuiteSettings,
    object: &Value,
    crds: &'a Inputs,
    feature_gates: &Inputs,
) -> Result<Vec<SelectedCrd<'a>>, String> {
    let kind = ObjectView(object).group_kind();
    let is_candidate =
        |crd: CrdView| settings.crd_name.as_ref().map_or(crd.defined_kind() == kind, |name| crd.name() == name);
    let (mut selected, mut has_candidate) = (Vec::new(), false);
    for (file, document) in crds.iter_crds().filter(|(_, document)| is_candidate(CrdView(document.value()))) {
        has_candidate = true;
        let is_selected = matches_feature_gates(document.value(), &settings.feature_gates, feature_gates)
            .map_err(|reason| format!("cannot apply `featureGates` to {}: {reason}", file.name))?;
        selected.extend(is_selected.then_some(SelectedCrd { file: &file.name, crd: document.value() }));
    }
    match &settings.crd_name {
        _ if !selected.is_empty() => Ok(selected),
        _ if has_candidate => Err(format!("no CRD has the feature gates {}", settings.feature_gates.join(", "))),
        Some(name) => Err(format!("no CRD is named {name}; pass --crds, or set `crds` in the suite")),
        None => Err(format!("no CRD defines {}.{}; pass --crds, or set `crds` in the suite", kind.kind, kind.group)),
    }
}

/// Returns the only version of `crd` to install for a test of `object`, or `None` to install all. No conversion
/// webhook is ever called, so a CRD that has one is reduced to the version of `object`.
pub(super) fn select_version<'a>(settings: &'a SuiteSettings, crd: &'a Value, object: &'a Value) -> Option<&'a str> {
    let crd = CrdView(crd);
    match &settings.crd_version {
        Some(version) => Some(version),
        None if crd.versions().count() == 1 => crd.versions().next().map(|version| version.name()),
        None => crd.has_conversion_webhook().then(|| ObjectView(object).group_version_kind().version),
    }
}

/// Returns `crd` with only `version`, which is served and stored.
pub(super) fn with_only_version(crd: &Value, version: Option<&str>) -> Result<Value, String> {
    let Some(version) = version else { return Ok(crd.clone()) };
    if CrdView(crd).find_version(version).is_none() {
        return Err(format!("the CRD {} has no version {version}", CrdView(crd).name()));
    }
    Ok(with_edited_versions(crd, |name, fields| {
        fields.insert("served", true);
        fields.insert("storage", true);
        name == version
    }))
}

fn get_annotations(object: &Value) -> &Value {
    ObjectView(object).metadata().get_field("annotations")
}

fn split_annotation<'a>(object: &'a Value, name: &str) -> Vec<&'a str> {
    get_annotations(object).get_str(name).split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// Returns true if each of `gates` is enabled where `crd` is installed, or disabled if its name starts with `-`.
fn matches_feature_gates(crd: &Value, gates: &[String], manifests: &Inputs) -> Result<bool, String> {
    if gates.is_empty() {
        return Ok(true);
    }
    let mut feature_sets = split_annotation(crd, FEATURE_SET_ANNOTATION);
    if feature_sets.contains(&CUSTOM_FEATURE_SET) {
        return Ok(!gates.iter().any(|gate| gate.starts_with('-')));
    }
    // Profiles that share a CRD agree on the gates that affect it, so any one of them will do.
    let mut annotations = get_annotations(crd).entries().iter();
    let profile =
        annotations.find(|(key, value)| key.starts_with(CLUSTER_PROFILE_PREFIX) && value.as_str() == Some("true"));
    let Some((profile, _)) = profile else { return Ok(true) };
    if feature_sets.is_empty() {
        feature_sets.push("Default");
    }
    let major_versions = split_annotation(crd, MAJOR_VERSION_ANNOTATION);
    let is_for_crd = |manifest: &&Value| {
        let manifest_versions = split_annotation(manifest, MAJOR_VERSION_ANNOTATION);
        get_annotations(manifest).get(profile).is_some()
            && feature_sets.contains(&get_annotations(manifest).get_str(FEATURE_SET_ANNOTATION))
            && (major_versions.is_empty() || major_versions.iter().any(|version| manifest_versions.contains(version)))
    };
    let documents = manifests.files.iter().flat_map(|file| &file.documents);
    let manifest = documents.map(|document| document.yaml.value()).find(is_for_crd).ok_or_else(|| {
        format!(
            "no FeatureGate in {FEATURE_GATE_DIRECTORY} has {profile} and the feature set {}",
            feature_sets.join(",")
        )
    })?;
    let states = manifest.get_field("status").get_field("featureGates").items().first().unwrap_or(&Value::Null);
    let mut is_match = true;
    for gate in gates {
        let name = gate.strip_prefix('-').unwrap_or(gate);
        let is_listed = |list: &str| states.get_field(list).items().iter().any(|item| item.get_str("name") == name);
        if !is_listed("enabled") && !is_listed("disabled") {
            return Err(format!("{FEATURE_GATE_DIRECTORY} does not list the gate {name}"));
        }
        is_match &= is_listed("disabled") == gate.starts_with('-');
    }
    Ok(is_match)
}
