//! The objects from which generation starts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crdmatrix_core::{GroupVersionKind, Release};
use crdmatrix_validator::ServedKind;
use serde::Deserialize;
use serde_json::Value as Json;

use super::dictionary::expand_repetitions;
use crate::generate::SeededRng;

/// The files are one document, so that each can use the anchors of the earlier ones.
const SOURCE: &str = concat!(include_str!("bases.yaml"), include_str!("faults.yaml"), include_str!("updates.yaml"));

static SEEDS: LazyLock<Seeds> = LazyLock::new(|| parse_seeds().unwrap_or_default());

/// The keys of the maps have the form `apiVersion kind`.
#[derive(Default, Deserialize)]
struct Seeds {
    bases: Vec<Base>,
    faults: BTreeMap<String, Vec<Json>>,
    updates: BTreeMap<String, Vec<Vec<Json>>>,
}

fn parse_seeds() -> Result<Seeds, serde_yaml::Error> {
    let mut document: serde_yaml::Value = serde_yaml::from_str(&expand_repetitions(SOURCE))?;
    document.apply_merge()?;
    serde_yaml::from_value(document)
}

/// The base objects of one kind.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Base {
    pub api_version: String,
    pub kind: String,
    /// How often the kind is chosen, relative to the others.
    pub weight: usize,
    /// Objects without `apiVersion` and `kind`.
    pub objects: Vec<Json>,
}

impl Base {
    fn format_key(&self) -> String {
        format!("{} {}", self.api_version, self.kind)
    }

    /// Returns the objects that violate rules on combinations of fields.
    pub fn get_faults(&self) -> &'static [Json] {
        SEEDS.faults.get(&self.format_key()).map_or(&[], Vec::as_slice)
    }

    /// Returns sequences of a valid object and its updates.
    pub fn get_update_sequences(&self) -> &'static [Vec<Json>] {
        SEEDS.updates.get(&self.format_key()).map_or(&[], Vec::as_slice)
    }
}

/// Returns a base object or a fault of the kind Pod.
pub fn choose_pod(rng: &mut SeededRng) -> Option<&'static Json> {
    let base = SEEDS.bases.iter().find(|base| base.kind == "Pod")?;
    let pods = if rng.sample_bool(50) { &base.objects } else { base.get_faults() };
    rng.choose_ref(pods)
}

/// Returns the bases of the kinds that `release` serves.
pub fn list_bases(release: Release) -> Vec<(&'static Base, &'static ServedKind)> {
    let find_kind = |base: &Base| ServedKind::find(GroupVersionKind::new(&base.api_version, &base.kind), release);
    SEEDS.bases.iter().filter_map(|base| Some((base, find_kind(base)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_validated_kind_has_a_base() {
        let seeds = parse_seeds().unwrap();
        for key in seeds.faults.keys().chain(seeds.updates.keys()) {
            assert!(seeds.bases.iter().any(|base| base.format_key() == *key), "{key}");
        }
        let release = Release::all().last().unwrap();
        let bases = list_bases(release);
        let mut missing_kinds = Vec::new();
        for kind in ServedKind::iter_in_release(release) {
            let name = kind.group_version_kind().kind;
            if !name.ends_with("Review") && !bases.iter().any(|(_, base_kind)| std::ptr::eq(*base_kind, kind)) {
                missing_kinds.push(name);
            }
        }
        missing_kinds.sort_unstable();
        assert_eq!(missing_kinds.join(" "), "Binding ComponentStatus CustomResourceDefinition");
    }
}
