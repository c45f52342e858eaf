//! Tests the CRD diff on generated schemas: a change that some random object shows is never only compatible.

use crdmatrix_core::{Release, Value};
use crdmatrix_diagnostics::diff::{DiffOptions, Severity, compare_crds};
use crdmatrix_validator::{ApiServer, Manifest, Mode, Verdict};
use serde_json::Value as Json;

use super::{SeededRng, crd, mutations, schema, values};

const CASE_COUNT: usize = 100;
const OBJECTS_PER_CASE: usize = 20;

fn convert_json(json: Json) -> Value {
    serde_json::from_value(json).unwrap()
}

fn install_crd(crd: &Value, release: Release) -> Option<ApiServer> {
    let mut server = ApiServer::new(release);
    server.send(&Manifest::new(crd.clone()), Mode::Create).is_accepted().then_some(server)
}

fn is_stored_whole(verdict: &Verdict) -> bool {
    verdict.is_accepted() && verdict.dropped.is_empty()
}

#[test]
fn change_that_an_object_shows_is_never_compatible() {
    let release = Release::all().last().unwrap();
    let options = DiffOptions { releases: &[release], should_include_existing_differences: false };
    let mut shown_count = 0;
    for case_index in 0..CASE_COUNT {
        let rng = &mut SeededRng::new(19, case_index);
        let original = schema::generate_root(rng, 2);
        let mut changed = original.clone();
        if rng.sample_bool(40) {
            changed = schema::relax_schema(rng, &original);
        } else {
            mutations::mutate_schema(rng, &mut changed);
        }
        for schemas in [[&original, &changed], [&changed, &original]] {
            let [old, new] = schemas.map(|root| convert_json(crd::create_crd(&schema::strip_examples(root))));
            let severity = compare_crds(Some(&old), Some(&new), options).iter().map(|change| change.severity).max();
            let Some((old_server, new_server)) = install_crd(&old, release).zip(install_crd(&new, release)) else {
                continue;
            };
            let shows_change = |object: &Manifest| {
                is_stored_whole(&old_server.clone().send(object, Mode::Create))
                    && !is_stored_whole(&new_server.clone().send(object, Mode::Create))
            };
            let generate_object = |_| {
                Manifest::new(convert_json(crd::create_resource("a", values::generate_instance(rng, schemas[0], 10))))
            };
            if let Some(object) = (0..OBJECTS_PER_CASE).map(generate_object).find(shows_change) {
                shown_count += 1;
                assert!(severity >= Some(Severity::Risky), "case {case_index}: {:?}", object.object());
            }
        }
    }
    assert!(shown_count > CASE_COUNT / 10, "{shown_count}");
}
