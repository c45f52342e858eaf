//! Tests `LiveExecutor` on real servers: isolation, server race conditions and forbidden side effects.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::net::TcpListener;

use crdmatrix_cluster::Progress;
use crdmatrix_cluster::executor::LiveExecutor;
use crdmatrix_core::Version;
use crdmatrix_engine::config::{BackendOptions, ServerSettings};
use crdmatrix_engine::executor::{PlanExecutor, ServerExecutor};
use crdmatrix_engine::plan::{ManifestFile, ManifestSet, Plan};
use crdmatrix_validator::{Mode, Outcome, Verdict};
use serde_json::{Value, json};

pub const OLD_VERSION: Version = Version::from_minor_patch(30, 3);
pub const NEW_VERSION: Version = Version::from_minor_patch(34, 3);
pub const MODES: [Mode; 2] = [Mode::Apply, Mode::Create];

pub struct TestServer(LiveExecutor, Version);

impl TestServer {
    pub fn start(version: Version) -> Self {
        let mut executor = create_executor(&BTreeMap::new(), &[]);
        executor.start_servers(&[version]).unwrap();
        Self(executor, version)
    }

    pub fn collect_verdicts(&mut self, mode: Mode, files: &[&[Value]]) -> Vec<Verdict> {
        let results = self.0.execute_plan(&build_plan(mode, files), &[self.1]).remove(0);
        assert_eq!(results.failure, None);
        results.into_verdicts().collect()
    }

    /// Returns one space-separated token per document: `ok`, `skip`, or the HTTP status code of the rejection.
    pub fn summarize_outcomes(&mut self, mode: Mode, files: &[&[Value]]) -> String {
        self.collect_verdicts(mode, files).iter().map(format_outcome).collect::<Vec<_>>().join(" ")
    }
}

fn create_executor(feature_gates: &BTreeMap<String, bool>, flags: &[String]) -> LiveExecutor {
    let settings = ServerSettings { feature_gates: feature_gates.clone(), flags: flags.to_vec() };
    let options = BackendOptions { nearest_patch: true, ..BackendOptions::default() };
    LiveExecutor::new(&options, &settings, |_| Progress::new(drop)).unwrap()
}

fn build_plan(mode: Mode, files: &[&[Value]]) -> Plan {
    let build_file = |(index, objects): (usize, &&[Value])| ManifestFile {
        path: format!("{index}.yaml").into(),
        objects: objects.iter().map(|object| serde_json::from_value(object.clone()).unwrap()).collect(),
        ..ManifestFile::default()
    };
    Plan::new(&[ManifestSet {
        files: files.iter().enumerate().map(build_file).collect(),
        mode,
        ..ManifestSet::default()
    }])
}

fn format_outcome(verdict: &Verdict) -> String {
    match verdict.outcome {
        Outcome::Accepted => "ok".to_owned(),
        Outcome::Skipped => "skip".to_owned(),
        Outcome::Rejected => verdict.code.unwrap().to_string(),
    }
}

/// Builds a CRD for `kind` whose `spec` property has the schema `spec`.
pub fn build_crd(kind: &str, spec: Value) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.example.com")},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

pub fn build_resource(kind: &str, name: &str, spec: impl Into<Value>) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": name}, "spec": spec.into()})
}

/// Returns `document` with the field at the dot-separated `path` set to `value`.
pub fn with_field(mut document: Value, path: &str, value: impl Into<Value>) -> Value {
    *path.split('.').fold(&mut document, |parent, field| &mut parent[field]) = value.into();
    document
}

pub fn build_maximum_schema(maximum: u32) -> Value {
    json!({"type": "integer", "maximum": maximum})
}

pub fn build_immutable_schema() -> Value {
    json!({"type": "integer", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]})
}

#[test]
fn isolates_objects_between_files_and_plans() {
    let mut server = TestServer::start(NEW_VERSION);
    let with_finalizer = |document| with_field(document, "metadata.finalizers", json!(["example.com/held"]));
    for mode in MODES {
        let build_file = |maximum| {
            [with_finalizer(build_crd("Widget", build_maximum_schema(maximum))), build_resource("Widget", "a", 2)]
        };
        assert_eq!(
            server.summarize_outcomes(mode, &[&build_file(1), &build_file(2), &build_file(1)]),
            "ok 422 ok ok ok 422"
        );

        for transform in [std::convert::identity, with_finalizer] {
            let build_updates = |initial_value: u32| {
                [initial_value, initial_value, 9].map(|spec| transform(build_resource("Widget", "a", spec)))
            };
            let files: [&[Value]; 4] = [
                &[build_crd("Widget", build_immutable_schema())],
                &build_updates(1),
                &build_updates(2),
                &build_updates(3),
            ];
            assert_eq!(server.summarize_outcomes(mode, &files), "ok ok ok 422 ok ok 422 ok ok 422");
        }
        assert_eq!(server.summarize_outcomes(mode, &[&[build_resource("Widget", "a", 1)]]), "404");
    }
}

#[test]
fn updated_schema_applies_to_next_document() {
    let mut server = TestServer::start(OLD_VERSION);
    let build_file = |kind: &str| -> Vec<Value> {
        let build_step = |step: u32| {
            [build_crd(kind, build_maximum_schema(1 + step % 2)), build_resource(kind, &format!("n{step}"), 2)]
        };
        (0..10).flat_map(build_step).collect()
    };
    for mode in MODES {
        let outcomes =
            server.summarize_outcomes(mode, &[&build_file("Anvil"), &build_file("Bolt"), &build_file("Cog")]);
        assert_eq!(outcomes, ["ok 422 ok ok"; 15].join(" "));
    }
}

#[test]
fn name_conflict_blocks_kind_only_within_file_until_resolved() {
    let mut server = TestServer::start(NEW_VERSION);
    let crd_with_short_name = |kind, short_name: &str| {
        with_field(build_crd(kind, build_maximum_schema(1)), "spec.names.shortNames", json!([short_name]))
    };
    let (first_crd, conflicting_crd, bolt) =
        (crd_with_short_name("Anvil", "x"), crd_with_short_name("Bolt", "x"), build_resource("Bolt", "a", 1));
    for mode in MODES {
        assert_eq!(
            server.summarize_outcomes(mode, &[&[first_crd.clone(), conflicting_crd.clone(), bolt.clone()]]),
            "ok ok 404"
        );
        assert_eq!(
            server.summarize_outcomes(
                mode,
                &[std::slice::from_ref(&first_crd), &[conflicting_crd.clone(), bolt.clone()]]
            ),
            "ok ok ok"
        );
        for renamed_crd in [crd_with_short_name("Anvil", "y"), crd_with_short_name("Bolt", "y")] {
            let file = [first_crd.clone(), conflicting_crd.clone(), bolt.clone(), renamed_crd, bolt.clone()];
            assert_eq!(server.summarize_outcomes(mode, &[&file]), "ok ok 404 ok ok");
        }
    }
}

#[test]
fn unservable_crd_is_deleted_before_next_file() {
    let mut unservable = build_crd("Widget", build_maximum_schema(1));
    unservable["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["items"] = json!({"type": "integer", "default": 1});
    let [first, second] =
        [unservable, build_crd("Widget", build_maximum_schema(1))].map(|crd| [crd, build_resource("Widget", "a", 1)]);
    assert_eq!(
        TestServer::start(OLD_VERSION).summarize_outcomes(Mode::Apply, &[&first, &second, &first]),
        "ok 500 ok ok ok 500"
    );
}

#[test]
fn object_with_finalizer_and_invalid_label_is_deleted_before_next_file() {
    let metadata = json!({"name": "a", "finalizers": ["example.com/held"], "labels": {"a/b/c": "", "hides": null}});
    let file = [
        build_crd("Widget", build_maximum_schema(1)),
        with_field(build_resource("Widget", "a", 1), "metadata", metadata),
        build_resource("Widget", "a", 2),
    ];
    assert_eq!(TestServer::start(OLD_VERSION).summarize_outcomes(Mode::Apply, &[&file, &file]), "ok ok 422 ok ok 422");
}

#[test]
fn never_calls_conversion_webhook_and_isolates_invalid_ca_bundle() {
    let webhook_listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let build_webhook_crd = |client_config: Value| {
        let mut crd = build_crd("Widget", build_maximum_schema(1));
        let second_version = with_field(with_field(crd["spec"]["versions"][0].clone(), "name", "v2"), "storage", false);
        crd["spec"]["versions"].as_array_mut().unwrap().push(second_version);
        let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": client_config});
        with_field(crd, "spec.conversion", json!({"strategy": "Webhook", "webhook": webhook}))
    };
    let url = json!({"url": format!("https://{}/", webhook_listener.local_addr().unwrap())});
    let invalid_bundle_crd = build_webhook_crd(with_field(url.clone(), "caBundle", "Cg=="));
    let build_v1 = |name, spec: u32| build_resource("Widget", name, spec);
    let build_v2 = |name, spec| with_field(build_v1(name, spec), "apiVersion", "example.com/v2");

    for (version, unservable_code) in [(OLD_VERSION, "500"), (NEW_VERSION, "404")] {
        let mut server = TestServer::start(version);
        for mode in MODES {
            for client_config in [url.clone(), json!({"service": {"namespace": "default", "name": "absent"}})] {
                let crd = build_webhook_crd(client_config);
                let file = [
                    crd.clone(),
                    build_v1("a", 1),
                    build_v2("b", 1),
                    build_v2("c", 2),
                    crd,
                    build_v1("a", 2),
                    build_v2("b", 0),
                ];
                assert_eq!(server.summarize_outcomes(mode, &[&file]), "ok ok ok 422 ok 422 skip");
            }
            let file = [invalid_bundle_crd.clone(), build_v1("a", 1), build_webhook_crd(url.clone()), build_v1("a", 1)];
            assert_eq!(
                server.summarize_outcomes(mode, &[&file[..2], &file]),
                format!("ok {unservable_code} ok {unservable_code} ok ok")
            );
        }
    }
    webhook_listener.set_nonblocking(true).unwrap();
    assert_eq!(webhook_listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn verdict_reflects_storage_limits_pruning_and_defaulting() {
    let mut server = TestServer::start(NEW_VERSION);
    let build_string = |byte_count: usize| "x".repeat(byte_count);
    let oversized = build_crd("Bolt", json!({"type": "string", "description": build_string(1_700_000)}));
    let widgets = [1_200_000, 1_700_000].map(|byte_count| build_resource("Widget", "a", build_string(byte_count)));
    let string_crd = build_crd("Widget", json!({"type": "string"}));
    for mode in MODES {
        let outcomes =
            server.summarize_outcomes(mode, &[&[oversized.clone(), string_crd.clone()], &widgets[..1], &widgets[1..]]);
        assert_eq!(outcomes, "500 ok ok 500");
    }

    let properties = json!({"bare": {"type": "object"}, "size": {"type": "integer", "default": 3}});
    let crd = build_crd("Widget", json!({"type": "object", "properties": properties}));
    let verdicts =
        server.collect_verdicts(Mode::Apply, &[&[crd, build_resource("Widget", "a", json!({"bare": {"lost": 1}}))]]);
    assert_eq!(json!(verdicts[1].stored)["spec"], json!({"bare": {}, "size": 3}));
}

#[test]
fn passes_feature_gates_and_flags_to_server() {
    let labelled = with_field(build_resource("Widget", "a", 2), "metadata.labels.touched", "yes");
    let file = [
        build_crd("Widget", build_maximum_schema(2)),
        build_resource("Widget", "a", 2),
        build_crd("Widget", build_maximum_schema(1)),
        labelled,
    ];
    let plan = build_plan(Mode::Apply, &[&file]);
    for (is_ratcheting_enabled, expected_outcome) in [(true, "ok"), (false, "422")] {
        let feature_gates = BTreeMap::from([("CRDValidationRatcheting".to_owned(), is_ratcheting_enabled)]);
        let results = create_executor(&feature_gates, &[]).execute_plan(&plan, &[OLD_VERSION]).remove(0);
        assert_eq!(format_outcome(results.verdicts[3].as_ref().unwrap()), expected_outcome);
    }
    let failure = create_executor(&BTreeMap::new(), &["--no-such-flag".to_owned()])
        .execute_plan(&plan, &[OLD_VERSION])
        .remove(0)
        .failure
        .unwrap();
    assert!(failure.contains("kube-apiserver exited") && failure.contains("unknown flag: --no-such-flag"), "{failure}");
}
