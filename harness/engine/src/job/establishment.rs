//! Finds the CRDs that a server accepts but never establishes. Their files are validated independently, but one
//! cluster has them all.

use crdmatrix_core::crd::{CrdView, ReservedName};
use crdmatrix_core::{ObjectView, Release, Value, Version};
use crdmatrix_validator::{ApiServer, Manifest, Mode, Outcome};
use foldhash::{HashMap, HashSet};

use crate::DocumentIndex;
use crate::executor::VersionResults;
use crate::plan::Plan;

/// The CRD that holds each name of each API group.
type NameOwners<'a> = HashMap<(&'a str, ReservedName), &'a str>;

/// Returns the reason for each of `crds` that is never established. `crds` is one set's, in the order of installation.
pub(super) fn find_unestablished_crds(
    plan: &Plan,
    crds: &[DocumentIndex],
    results: &VersionResults,
) -> Vec<(DocumentIndex, String)> {
    let is_rejected = |index: DocumentIndex| {
        results.verdicts[index].as_ref().is_some_and(|verdict| verdict.outcome == Outcome::Rejected)
    };
    let installed =
        crds.iter().filter(|&&index| plan.version_scopes.includes(index, results.version) && !is_rejected(index));
    let installed: Vec<_> = installed.map(|&index| (index, CrdView(&plan.documents[index].object))).collect();
    let (mut owners, mut established) = (NameOwners::default(), HashSet::default());
    let mut previous_versions: HashMap<&str, CrdView> = HashMap::default();
    for &(_, crd) in &installed {
        if let Some(previous) = previous_versions.insert(crd.name(), crd) {
            for key in list_name_keys(previous) {
                if owners.get(&key) == Some(&crd.name()) {
                    owners.remove(&key);
                }
            }
        }
        list_name_keys(crd).for_each(|key| _ = owners.entry(key).or_insert(crd.name()));
        if find_obstacle(crd, &owners, results).is_none() {
            established.insert(crd.name());
        }
    }
    // A CRD is also established once the other one gives up the name.
    let pending = installed.into_iter().filter(|(_, crd)| !established.contains(crd.name()));
    pending.filter_map(|(index, crd)| Some((index, find_obstacle(crd, &owners, results)?))).collect()
}

fn list_name_keys(crd: CrdView<'_>) -> impl Iterator<Item = (&str, ReservedName)> {
    crd.list_reserved_names().into_iter().map(move |name| (crd.group(), name))
}

fn find_obstacle<'a>(crd: CrdView<'a>, owners: &NameOwners<'a>, results: &VersionResults) -> Option<String> {
    for key in list_name_keys(crd) {
        if let Some(owner) = owners.get(&key).filter(|owner| **owner != crd.name()) {
            let (ReservedName::Resource(name) | ReservedName::Kind(name)) = key.1;
            return Some(format!("its kind is never served: the name `{name}` is already in use by the CRD {owner}"));
        }
    }
    has_invalid_ca_bundle(crd.0, results.version).then(|| {
        "its kind is never served: the conversion webhook's `caBundle` is invalid; remove or replace it".to_owned()
    })
}

/// Returns true if `version` does not establish `crd` because of a CA bundle that cert-manager will not replace.
fn has_invalid_ca_bundle(crd: &Value, version: Version) -> bool {
    let client = CrdView(crd).spec().get_field("conversion").get_field("webhook").get_field("clientConfig");
    let annotations = ObjectView(crd).metadata().get_field("annotations").entries();
    if client.get_str("caBundle").is_empty()
        || annotations.iter().any(|(key, _)| key.starts_with("cert-manager.io/inject-"))
    {
        return false;
    }
    let Ok(mut server) = Release::new(version).map(ApiServer::new) else { return false };
    server.send(&Manifest::new(crd.clone()), Mode::Create);
    server.get_crd(CrdView(crd).name()).is_some_and(|installed| !installed.is_established())
}
