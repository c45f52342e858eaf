//! Tests `crdmatrix test`.

use serde_json::{Value, json};

use crate::live::{build_crd, build_maximum_schema, with_field};
use crate::support::TestDirectory;

const BASE: &str = "crds: crd.yaml\nbase: {apiVersion: example.com/v1, kind: Widget, spec: {size: 1}}\n";

fn create_directory() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file("crd.yaml", include_str!("suites/crd.yaml"));
    directory.write_file("widgets.yaml", include_str!("suites/widgets.yaml"));
    directory
}

/// Returns the status and the message of each test and version.
fn list_outcomes(report: &Value) -> Vec<String> {
    let format_outcome =
        |test: &Value| format!("{}: {}", test["status"].as_str().unwrap(), test["message"].as_str().unwrap_or(""));
    report["tests"].as_array().unwrap().iter().map(format_outcome).collect()
}

#[test]
fn live_servers_agree_with_the_validator() {
    create_directory()
        .run_command("test widgets.yaml --live --strict-wording --k8s 1.32,1.34")
        .assert_exit_code(0)
        .assert_output_contains("13 tests on 1.32.3, 1.34.3: 13 passed");
}

#[test]
fn writes_one_junit_case_for_each_test_and_version() {
    let directory = create_directory();
    // The second run replaces the first one's reports.
    for _ in 0..2 {
        directory.run_command("test . --k8s 1.29,1.34 --junit out.xml --json out.json").assert_exit_code(0);
    }
    let xml = directory.read_file("out.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let count_elements = |name: &str| document.descendants().filter(|node| node.has_tag_name(name)).count();
    assert_eq!(["testsuite", "testcase", "skipped", "failure"].map(count_elements), [2, 26, 7, 0]);
    assert!(xml.contains("changes the class (widgets.yaml, onUpdate) on 1.29"), "{xml}");
}

#[test]
fn reports_each_unmet_expectation() {
    let rows = [
        ("onCreate", "initialPatch: {spec: {size: 10}}", "failed: the create is rejected\n- spec.size"),
        ("onCreate", "expectedError: size", "failed: the create is accepted, but should be rejected with `size`"),
        ("onCreate", "initialPatch: {spec: {size: 10}}, expectedError: colour", "does not contain `colour`"),
        (
            "onCreate",
            "initialPatch: {spec: {size: 10}}, expectedError: [size, colour]",
            "no cause matches {message: colour}",
        ),
        ("onCreate", "initialPatch: {spec: {size: 10, colour: R}}, expectedError: [size]", "not expected: spec.colour"),
        ("onCreate", "expectedPatch: {}", "failed: the stored object differs"),
        ("onCreate", "expectedWarnings: [typo]", "failed: no warning contains `typo`"),
        ("onCreate", "initialPatch: {typo: 1}, expectedWarnings: []", "failed: this warning is not expected"),
        (
            "onCreate",
            "initialPatch: {apiVersion: example.com/v2}, expectedError: kind",
            "failed: the create is rejected\n",
        ),
        ("onCreate", "initialPatch: {kind: Cog}, expectedError: kind", "not-run: no CRD defines Cog.example.com"),
        ("onCreate", "expectedEror: a", "not-run: line 3: unknown key `expectedEror` (did you mean `expectedError`?)"),
        ("onCreate", "initial: 'a: ['", "not-run: line 3: `initial` is not valid YAML"),
        ("onCreate", "initialPatch: [{op: replace, path: /spec/typo, value: 1}]", "no value to replace at /spec/typo"),
        ("onCreate", "k8s: newest", "not-run: line 3: `k8s` is invalid"),
        ("onUpdate", "expectedError: a", "needs `updated` or `updatedPatch`"),
        (
            "onUpdate",
            "initialPatch: {spec: {size: 10}}, updatedPatch: {}, expectedError: size",
            "failed: the initial object",
        ),
        ("onUpdate", "initialPatch: {status: {ready: 5}}, updatedPatch: {}", "failed: the initial status is rejected"),
        ("onUpdate", "updatedPatch: {status: {ready: 5}}, expectedError: ready", "failed: the update is accepted"),
        ("onUpdate", "updatedPatch: {}, expectedStatusError: a", "not-run: `expectedStatusError` needs a `status`"),
        (
            "onUpdate",
            "updatedPatch: {}, initialCRDPatches: [{op: remove, path: /typo}]",
            "not-run: `initialCRDPatches`",
        ),
        ("onUpdate", "updatedPatch: {}, initialCRDPatches: [{op: remove, path: /spec/scope}]", "failed: the CRD with"),
    ];
    let directory = create_directory();
    for (index, (section, keys, _)) in rows.iter().enumerate() {
        directory.write_file(&format!("{index:02}.yaml"), format!("{BASE}tests: {{{section}: [{{{keys}}}]}}\n"));
    }
    let report =
        directory.run_command("test . --exclude widgets.yaml --k8s 1.34 -o json").assert_exit_code(2).parse_json();
    let outcomes = list_outcomes(&report);
    assert_eq!(outcomes.len(), rows.len());
    for (outcome, (_, keys, expected)) in outcomes.iter().zip(rows) {
        assert!(outcome.contains(expected), "{keys}: {outcome}");
    }
    directory.run_command("test 05.yaml").assert_exit_code(1).assert_output_contains("+spec: {colour: red, size: 1}");
}

#[test]
fn suite_that_cannot_run_fails() {
    let directory = create_directory();
    let tests = "tests: {onCreate: [{name: a}]}\n";
    for (suite, arguments, expected) in [
        (format!("{BASE}{tests}onUpdate: []\n"), "", "suite.yaml:4:1: unknown key `onUpdate`"),
        (format!("{BASE}{tests}{tests}"), "", "suite.yaml:4:1: duplicate key `tests`"),
        (format!("{BASE}tests: {{onCreate: []}}\n"), "", "the suite has no test"),
        (format!("{BASE}{tests}crdName: cogs.example.com\n"), "", "no CRD is named cogs.example.com"),
        (format!("{BASE}{tests}version: v2\n"), "", "has no version v2"),
        (format!("{BASE}{tests}policies: [absent.yaml]\n"), "", "its policies cannot be read"),
        (format!("{BASE}{tests}k8s: 1.30\n"), "--k8s 1.31", "`k8s` excludes every test"),
        (format!("{BASE}{tests}"), "--filter b", "no test was found"),
        (format!("{BASE}{tests}"), "--live", "missing required option --k8s"),
        (format!("{BASE}{tests}"), "--backend kind", "require --live"),
        ("kind: Widget\n".to_owned(), "", "this document is not a suite"),
    ] {
        directory.write_file("suite.yaml", suite);
        directory
            .run_command(&format!("test suite.yaml {arguments}"))
            .assert_exit_code(2)
            .assert_output_contains(expected);
    }
}

#[test]
fn coverage_needs_a_pass_and_a_failure_of_each_rule() {
    let directory = create_directory();
    directory
        .run_command("test widgets.yaml --min-coverage 100")
        .assert_exit_code(0)
        .assert_output_contains("3 of 3 rules");
    directory
        .run_command("test widgets.yaml --filter class --min-coverage 50")
        .assert_exit_code(1)
        .assert_output_contains("crd.yaml:32: never evaluated on spec.ports[*]: self > 0")
        .assert_output_contains("crd.yaml:39: never failed on status.ready")
        .assert_output_contains("1 of 3 rules seen to pass and to fail (33.3%), below --min-coverage 50");
    // The rule fails only on the versions that this test excludes.
    directory
        .run_command("test widgets.yaml --filter ratchets --coverage")
        .assert_exit_code(0)
        .assert_output_contains("0 of 3");
}

#[test]
fn feature_gates_select_among_the_generated_crds() {
    let directory = TestDirectory::new();
    let profile = "include.release.openshift.io/self-managed-high-availability";
    for (feature_set, maximum, gate_list) in
        [("Default", 1, "disabled"), ("Preview", 5, "enabled"), ("CustomNoUpgrade", 5, "")]
    {
        let annotations = json!({profile: "true", "release.openshift.io/feature-set": feature_set});
        let crd =
            with_field(build_crd("Widget", build_maximum_schema(maximum)), "metadata.annotations", annotations.clone());
        directory.write_manifests(&format!("v1/zz_generated.crd-manifests/{feature_set}.yaml"), &[crd]);
        let gates = json!({
            "apiVersion": "config.openshift.io/v1", "kind": "FeatureGate", "metadata": {"annotations": annotations},
            "status": {"featureGates": [{gate_list: [{"name": "Large"}]}]},
        });
        directory.write_manifests(&format!("payload-manifests/featuregates/{feature_set}.yaml"), &[gates]);
    }
    for (gates, expected) in [
        ("[Large]", "passed: "),
        ("[]", "with 1 of 3 CRDs, such as v1/zz_generated.crd-manifests/Default.yaml"),
        ("[-Large]", "failed: the create is rejected"),
        ("[Large, -Large]", "not-run: no CRD has the feature gates"),
        ("[Typo]", "does not list the gate Typo"),
    ] {
        let tests = "{onCreate: [{initial: {apiVersion: example.com/v1, kind: Widget, spec: 3}}]}";
        let suite = format!("crdName: widgets.example.com\nfeatureGates: {gates}\ntests: {tests}\n");
        let report = directory
            .write_file("v1/tests/widgets/a.yaml", suite)
            .run_command("test . --k8s 1.34 -o json")
            .parse_json();
        assert!(list_outcomes(&report)[0].contains(expected), "{gates}: {report}");
    }
}

#[test]
fn directory_search_finds_a_misspelled_suite_and_ignores_other_files() {
    let directory = create_directory();
    directory.write_file("values.yaml", "hooks: {onUpdate: true}\n").write_file("template.yaml", "{{ .crdName }}: [\n");
    directory.run_command("test . --k8s 1.34").assert_exit_code(0);
    directory.write_file("typo.yaml", "test: {onCreate: [{name: a}]}\n");
    directory.run_command("test . --k8s 1.34").assert_exit_code(2).assert_output_contains("did you mean `tests`?");
}

#[test]
fn check_ignores_suites_in_a_directory() {
    create_directory().run_command("check . --k8s 1.34").assert_exit_code(0).assert_output_contains("1 validated");
}

#[test]
fn failure_does_not_show_secret_values() {
    let test = "{initial: {apiVersion: v1, kind: Secret, stringData: {key: hunter2-hunter2}}, expectedPatch: {}}";
    let directory = TestDirectory::new();
    let output = directory.write_file("a.yaml", format!("tests: {{onCreate: [{test}]}}\n")).run_command("test a.yaml");
    let stdout = output.assert_exit_code(1).stdout;
    assert!(!stdout.contains("hunter2") && !stdout.contains("aHVudGVy"), "{stdout}");
}
