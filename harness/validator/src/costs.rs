//! The estimated costs of a CRD's rules.

use crdmatrix_core::Release;

use crate::admission::ADMISSION_CHAIN;
use crate::crd::CrdStrategy;
use crate::rest::{ObjectStore, Request};
use crate::{Manifest, Mode, RuleCost};

/// Returns the estimated cost of each rule and message expression of a new CRD that compiles on `release`.
///
/// There is one list per schema, because [`SCHEMA_BUDGET`](crate::SCHEMA_BUDGET) applies to each schema separately.
pub fn rule_costs(manifest: &Manifest, release: Release) -> Vec<Vec<RuleCost>> {
    let (store, capabilities) = (ObjectStore::default(), release.track_capabilities());
    let request = Request::new(CrdStrategy::default(), Mode::Create, None);
    let prepared = manifest.build_pipeline(&store, &capabilities, ADMISSION_CHAIN).prepare_request(request);
    prepared.map(|prepared| prepared.estimate_rule_costs(&capabilities)).unwrap_or_default()
}
