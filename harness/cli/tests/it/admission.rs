//! Tests the scope, options and findings of admission. Its verdicts are tested by the recordings in
//! `manifests/admission`.

use crate::support::{CommandOutput, TestDirectory, get_repository_root};

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: team}
spec:
  replicas: 9
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {hostPID: true, containers: [{name: main, image: web}]}
";

fn build_namespace(level: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Namespace, metadata: {{name: team, labels: {{pod-security.kubernetes.io/enforce: {level}}}}}}}\n"
    )
}

fn build_policy(expression: &str) -> String {
    format!(
        "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: limit}}
spec:
  matchConstraints:
    resourceRules: [{{apiGroups: [apps], apiVersions: [v1], operations: ['*'], resources: [deployments]}}]
  validations:
  - expression: \"{expression}\"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{name: limit}}
spec: {{policyName: limit, validationActions: [Deny]}}
"
    )
}

fn create_directory(files: &[(&str, &str)]) -> TestDirectory {
    let directory = TestDirectory::new();
    for (path, contents) in files {
        directory.write_file(path, contents);
    }
    directory
}

#[test]
fn policy_applies_to_later_documents_and_to_other_files() {
    let policy = build_policy("object.spec.replicas <= 5");
    let directory = create_directory(&[
        ("before.yaml", &format!("{DEPLOYMENT}---\n{policy}")),
        ("policy.yaml", &policy),
        ("web.yaml", DEPLOYMENT),
    ]);
    directory.run_command("check before.yaml --k8s 1.33").assert_exit_code(0);
    directory.run_command("check web.yaml policy.yaml --k8s 1.33 --skip ValidatingAdmissionPolicy").assert_exit_code(0);
    for inputs in ["web.yaml policy.yaml", "web.yaml --policies policy.yaml"] {
        let output = directory.run_command(&format!("check {inputs} --k8s 1.33")).assert_exit_code(1).stdout;
        assert!(output.contains("web.yaml:2:") && output.contains("expression at policy.yaml:8:17"), "{output}");
    }
}

#[test]
fn forbidden_pods_fail_under_the_nearest_namespace() {
    let directory = create_directory(&[
        ("dev/namespace.yaml", &build_namespace("privileged")),
        ("dev/web.yaml", DEPLOYMENT),
        ("prod/namespace.yaml", &build_namespace("baseline")),
        ("prod/web.yaml", DEPLOYMENT),
        ("shared/web.yaml", DEPLOYMENT),
    ]);
    directory.run_command("check dev prod/namespace.yaml --k8s 1.33").assert_exit_code(0);
    let output = directory.run_command("check dev prod --k8s 1.33").assert_exit_code(1).stdout;
    assert!(output.contains("forbidden-pods") && output.contains("prod/web.yaml:4:1"), "{output}");
    directory.run_command("check dev prod --k8s 1.33 --allow forbidden-pods").assert_exit_code(0);
    let output = directory.run_command("check dev prod/namespace.yaml shared --k8s 1.33").assert_exit_code(2).stdout;
    assert!(output.contains("define Namespace team differently"), "{output}");
}

#[test]
fn user_reaches_policies_offline_and_live() {
    let policy = build_policy("request.userInfo.username == 'jane' && 'dev' in request.userInfo.groups");
    let directory = create_directory(&[("policy.yaml", &policy), ("web.yaml", DEPLOYMENT)]);
    directory.run_command("check . --k8s 1.34 --as jane").assert_exit_code(1);
    directory.run_command("run . --k8s 1.34 --as jane --as-group dev").assert_exit_code(0);
}

#[test]
fn object_is_not_validated_if_its_policy_cannot_be_evaluated() {
    let directory = create_directory(&[
        ("permission.yaml", &build_policy("authorizer.requestResource.check('scale').allowed()")),
        ("invalid.yaml", &build_policy("1 +")),
        ("web.yaml", DEPLOYMENT),
    ]);
    directory.run_command("check web.yaml --policies permission.yaml --k8s 1.33").assert_exit_code(0);
    for (options, reason) in
        [("permission.yaml --as jane", "not an administrator"), ("invalid.yaml", "from --policies")]
    {
        let output =
            directory.run_command(&format!("check web.yaml --k8s 1.33 --policies {options}")).assert_exit_code(2);
        assert!(output.stdout.contains(reason), "{}", output.stdout);
    }
}

#[test]
fn object_is_not_validated_if_a_mutation_has_a_value_that_is_not_json() {
    for (value, exit_code) in [("{'a': 'b'}", 0), ("null", 2), ("{'a': null}", 2), ("{'a': ['b']}", 2)] {
        let expression = format!("Object{{metadata: Object.metadata{{labels: {value}}}}}");
        let mutations = format!(
            "  mutations: [{{patchType: ApplyConfiguration, applyConfiguration: {{expression: \"{expression}\"}}}}]"
        );
        let policy = build_policy("true")
            .replace("Validating", "Mutating")
            .replace("  validations:\n  - expression: \"true\"", &format!("  reinvocationPolicy: Never\n{mutations}"))
            .replace(", validationActions: [Deny]", "");
        let directory = create_directory(&[("policy.yaml", &policy), ("web.yaml", DEPLOYMENT)]);
        let output = directory.run_command("check . --k8s 1.36").assert_exit_code(exit_code).stdout;
        assert_eq!(output.contains("cannot convert to JSON"), exit_code == 2, "{output}");
    }
}

#[test]
fn update_is_not_validated_if_the_create_was_not() {
    let policy = build_policy("has(object.metadata.managedFields)").replace("['*']", "[CREATE]");
    let policy =
        policy.replace("    resourceRules:", "    objectSelector: {matchLabels: {first: 'true'}}\n    resourceRules:");
    let first = DEPLOYMENT.replace("namespace: team", "namespace: team, labels: {first: 'true'}");
    let directory = create_directory(&[("policy.yaml", &policy), ("web.yaml", &format!("{first}---\n{DEPLOYMENT}"))]);
    directory
        .run_command("check . --k8s 1.33")
        .assert_exit_code(2)
        .assert_output_contains("earlier document was not validated");
}

#[test]
fn reports_a_type_error_only_if_no_matched_kind_fits() {
    let two_kinds = |expression| build_policy(expression).replace("[deployments]", "[deployments, daemonsets]");
    let directory = create_directory(&[
        ("typo.yaml", &two_kinds("object.spec.replica <= 5")),
        ("guarded.yaml", &two_kinds("object.kind != 'Deployment' || oldObject == null || object.spec.replicas <= 5")),
    ]);
    directory.run_command("check guarded.yaml --k8s 1.33 --deny all").assert_exit_code(0);
    let output =
        directory.run_command("check typo.yaml --k8s 1.33 --deny policy-type-error").assert_exit_code(1).stdout;
    assert!(output.contains("undefined field 'replica'") && output.contains("typo.yaml:8:"), "{output}");
}

#[test]
fn live_policy_reaches_no_other_set() {
    let matrix = "\
version: 1
k8s: [1.34]
sets:
- {name: denied, paths: [policy.yaml, web.yaml], expect: [{kind: Deployment, verdict: rejected, message: denied request}]}
- {name: accepted, paths: [web.yaml]}
- {name: other-policy, paths: [lenient.yaml, web.yaml]}
";
    let directory = create_directory(&[
        ("crdmatrix.yaml", matrix),
        ("policy.yaml", &build_policy("false")),
        ("lenient.yaml", &build_policy("true")),
        ("web.yaml", DEPLOYMENT),
    ]);
    directory.run_command("run").assert_exit_code(0);
}

#[test]
fn live_policy_is_installed_once_for_all_namespaces_and_params() {
    let policy = build_policy("object.spec.replicas <= int(params.data.limit)")
        .replace("  validations:", "  paramKind: {apiVersion: v1, kind: ConfigMap}\n  validations:")
        .replace("[Deny]", "[Deny], paramRef: {name: limit, namespace: default, parameterNotFoundAction: Deny}");
    let directory = create_directory(&[("policy.yaml", &policy)]);
    for (team, limit) in [("a", 9), ("b", 5), ("c", 10)] {
        let param =
            format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: limit}}, data: {{limit: '{limit}'}}}}\n");
        let documents = [build_namespace("privileged"), param, DEPLOYMENT.to_owned()].join("---\n");
        directory.write_file(&format!("{team}.yaml"), format!("# {team}\n{}", documents.replace("team", team)));
    }
    let mut command = directory.build_command("run . --k8s 1.34 --strict-wording");
    let output = CommandOutput::from_command(command.env("CRDMATRIX_LOG", "debug")).assert_exit_code(1);
    assert!(output.stdout.contains("1 rejected") && output.stdout.contains("11 of 11"), "{}", output.stdout);
    // The other request is the dry run that gives the policy's own verdict.
    assert_eq!(
        output.stderr.matches("PATCH /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/limit").count(),
        2
    );
}

#[test]
fn live_set_up_works_under_a_policy_that_denies_everything() {
    let case = std::fs::read_to_string(get_repository_root().join("manifests/admission/policy-matching.yaml")).unwrap();
    let directory = create_directory(&[("case.yaml", &case)]);
    directory
        .run_command("run case.yaml --k8s 1.34 --strict-wording")
        .assert_exit_code(1)
        .assert_output_contains("20 of 20");
}

#[test]
fn cost_shows_the_costliest_object_for_each_version() {
    let policy = build_policy("authorizer.group('').resource(object.metadata.name).check('get').allowed()");
    let directory = create_directory(&[("policy.yaml", &policy), ("web.yaml", DEPLOYMENT)]);
    directory.run_command("cost . --k8s 1.31 --max-percent 30").assert_exit_code(0);
    let output = directory.run_command("cost . --k8s 1.31,1.32 --max-percent 30").assert_exit_code(1).stdout;
    assert!(output.contains("limit spec.validations[0].expression"), "{output}");
    assert!(output.contains("35.0%  Deployment web on 1.32"), "{output}");
}
