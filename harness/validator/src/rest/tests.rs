//! The order of the pipeline's steps, and the sharing of its results.

use std::cell::RefCell;
use std::sync::Arc;

use crdmatrix_core::{GroupKind, ObjectKey, ObjectView, Release, Value};

use super::{AdmissionPlugin, Mode, ObjectStore, Pipeline, Request, RequestCache, RequestContext, StoredObject};
use crate::crd::CrdStrategy;
use crate::field_error::ErrorList;
use crate::test_support::{build_crd, build_widget, parse_yaml, send_objects, summarize_verdict};
use crate::{Rejection, Verdict, edit};

#[test]
fn earliest_failing_step_decides() {
    // Each row fails two consecutive steps. The schema rejects every `spec` above 1.
    for (mode, metadata, spec, expected) in [
        (Mode::Apply, "{name: a, uid: b}", "text", "500"),
        (Mode::Apply, "{name: a, uid: b, namespace: B}", "1", "409"),
        (Mode::Apply, "{name: a, namespace: B, resourceVersion: b}", "1", "404"),
        (Mode::Apply, "{name: a, resourceVersion: b}", "2", "500"),
        (Mode::Create, "{name: a, namespace: B, labels: 1}", "1", "400"),
        (Mode::Create, "{name: a, namespace: B}", "2", "404"),
        (Mode::Create, "{name: a, resourceVersion: '1'}", "2", "422 spec:Invalid"),
        (Mode::Create, "{name: a, resourceVersion: '1'}", "1", "500"),
    ] {
        let verdict = send_objects(mode, &[build_crd("{type: integer, maximum: 1}"), build_widget(metadata, spec)]);
        assert_eq!(summarize_verdict(&verdict), expected, "{mode:?} {metadata} {spec}");
    }
}

#[test]
fn conflict_retains_decoding_warnings() {
    let crd = build_crd("{type: integer}");
    let mut update = crd.clone();
    edit::set_field(&mut update, "typo", 1);
    edit::update_map_field(&mut update, "metadata", |metadata| metadata.insert("uid", "a"));
    let verdict = send_objects(Mode::Create, &[crd, update]);
    assert_eq!((verdict.code, verdict.warnings), (Some(409), vec![r#"unknown field "typo""#.to_owned()]));
}

const LOCK_KIND: GroupKind = GroupKind { group: "example.com", kind: "Lock" };

/// Logs its calls. `admit` rejects if the lock `early` is stored, and `validate` if any lock is in the namespace `late`.
#[derive(Default)]
struct LockPlugin {
    calls: RefCell<Vec<String>>,
}

impl LockPlugin {
    fn log_call(&self, phase: &str, object: &Value) {
        let has_defaults = object.get_field("spec").get("conversion").is_some();
        let is_prepared = ObjectView(object).metadata().get("generation").is_some();
        self.calls.borrow_mut().push(format!("{phase} defaulted={has_defaults} prepared={is_prepared}"));
    }
}

impl AdmissionPlugin for LockPlugin {
    fn admit(&self, object: &mut Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        self.log_call("admit", object);
        match request.store.get_object(LOCK_KIND, "default", "early") {
            Some(_) => Err(Verdict::rejected(403, "admit").into()),
            None => Ok(()),
        }
    }

    fn validate(&self, object: &Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        self.log_call("validate", object);
        let is_locked = !request.store.list_objects(LOCK_KIND, "late").is_empty();
        if is_locked { Err(Verdict::rejected(403, "validate").into()) } else { Ok(()) }
    }
}

fn build_store_with_lock(metadata: &str) -> ObjectStore {
    let encoded = parse_yaml(&format!("{{apiVersion: example.com/v1, kind: Lock, metadata: {metadata}}}"));
    let (mut store, key) = (ObjectStore::default(), ObjectKey::new(&encoded, true));
    store.write_object(key, Some(Arc::new(StoredObject::from_value(encoded))));
    store
}

fn create_crd(body: &Value, cache: &RequestCache, store: &ObjectStore, plugin: &LockPlugin) -> Verdict {
    let capabilities = "1.34".parse::<Release>().unwrap().track_capabilities();
    let pipeline = Pipeline { body, cache, capabilities: &capabilities, store, admission_chain: &[plugin] };
    let response = pipeline.handle_request(Request::new(CrdStrategy::default(), Mode::Create, None));
    assert_eq!(response.write.is_some(), response.verdict.is_accepted());
    response.verdict
}

#[test]
fn admission_phases_surround_the_strategy() {
    let all_calls = ["admit defaulted=true prepared=false", "validate defaulted=true prepared=true"];
    for (schema, expected_calls) in [("{type: integer}", &all_calls[..]), ("{type: typo}", &all_calls[..1])] {
        let plugin = LockPlugin::default();
        create_crd(&build_crd(schema), &RequestCache::default(), &ObjectStore::default(), &plugin);
        assert_eq!(plugin.calls.take(), expected_calls, "{schema}");
    }
}

#[test]
fn result_is_reused_only_if_the_objects_that_it_read_are_unchanged() {
    let (crd, cache, plugin) = (build_crd("{type: integer}"), RequestCache::default(), LockPlugin::default());
    let (early, late) = (build_store_with_lock("{name: early}"), build_store_with_lock("{name: a, namespace: late}"));
    let unrelated = build_store_with_lock("{name: early, namespace: other}");
    for (index, (store, expected_message, expected_call_count)) in [
        (&ObjectStore::default(), "", 2),
        (&unrelated, "", 0),
        (&late, "validate", 2),
        (&late.clone(), "validate", 0),
        (&early, "admit", 1),
        (&unrelated, "", 2),
    ]
    .into_iter()
    .enumerate()
    {
        let message = create_crd(&crd, &cache, store, &plugin).message;
        assert_eq!(
            (message.as_str(), plugin.calls.take().len()),
            (expected_message, expected_call_count),
            "row {index}"
        );
    }
}
