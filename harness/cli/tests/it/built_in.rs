//! Tests the diagnostics of built-in kinds. Their verdicts are tested by the recordings in `manifests/builtin`.

use crate::support::TestDirectory;

const CLAIM: &str = "\
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
";

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: main
        image: web
        resources:
          limits:
            memory: 512Mi
";

#[test]
fn locates_and_explains_common_mistakes() {
    let update = format!("{DEPLOYMENT}---\n{}", DEPLOYMENT.replace("app: web", "app: api"));
    let cases = [
        (DEPLOYMENT.replace("512Mi", "512MiB"), "a.yaml:14:21", "write `512Mi`"),
        (DEPLOYMENT.replace("image:", "imgae:"), "a.yaml:11:9", "replace `imgae` with `image`"),
        (
            DEPLOYMENT.replace("image: web", "image: web\n        restartPolicyRules: []"),
            "a.yaml:12:9",
            "exists from Kubernetes 1.34",
        ),
        (DEPLOYMENT.replace("{labels: {app: web", "{labels: {app: api"), "a.yaml:7:", "must satisfy every requirement"),
        (DEPLOYMENT.replace("Deployment", "Deploymnet"), "a.yaml:2:7", "did you mean `kind: Deployment`"),
        (
            DEPLOYMENT.replace("apps/v1", "extensions/v1beta1"),
            "a.yaml:1:13",
            "removed in Kubernetes 1.16; use `apiVersion: apps/v1`",
        ),
        (
            DEPLOYMENT.replace("{labels: {app: web", "{labels: {app: web, b: c d"),
            "a.yaml:7:35",
            "a valid label must be",
        ),
        (update, "a.yaml:20:3", "delete the object and create it again"),
        (format!("{CLAIM}---\n{}", CLAIM.replace("1Gi", "2Gi")), "a.yaml:9:", "once the claim is bound"),
    ];
    for (manifest, location, hint) in cases {
        let directory = TestDirectory::new();
        directory.write_file("a.yaml", &manifest);
        let output = directory.run_command("check a.yaml --k8s 1.33").assert_exit_code(1).stdout;
        assert!(output.contains(location) && output.contains(hint), "expected {location} and {hint}:\n{output}");
    }
}

#[test]
fn deprecation_fails_only_when_denied() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", "apiVersion: v1\nkind: Endpoints\nmetadata: {name: web}\n");
    directory.run_command("check a.yaml --k8s 1.33").assert_exit_code(0);
    directory.run_command("check a.yaml --k8s 1.32 --deny server-warning").assert_exit_code(0);
    let output = directory.run_command("check a.yaml --k8s 1.33 --deny server-warning").assert_exit_code(1).stdout;
    assert!(output.contains("v1 Endpoints is deprecated in v1.33+"), "{output}");
}

#[test]
fn schema_has_the_fields_of_the_requested_version() {
    for (version, expected) in [("1.33", false), ("1.34", true)] {
        let directory = TestDirectory::new();
        directory.run_command(&format!("schema --k8s {version} --out schemas")).assert_exit_code(0);
        let schema: serde_json::Value = serde_json::from_str(&directory.read_file("schemas/v1/pod_v1.json")).unwrap();
        assert_eq!(schema["properties"]["apiVersion"]["enum"][0], "v1");
        assert_eq!(schema["properties"]["spec"]["properties"]["hostnameOverride"].is_object(), expected, "{version}");
    }
}

#[test]
fn dropped_false_is_a_finding() {
    let directory = TestDirectory::new();
    directory.write_file(
        "a.yaml",
        DEPLOYMENT.replace("      containers:", "      hostUsers: false\n      hostPID: false\n      containers:"),
    );
    directory.run_command("check a.yaml --k8s 1.33 --deny dropped-field").assert_exit_code(0);
    let output = directory.run_command("check a.yaml --k8s 1.32 --deny dropped-field").assert_exit_code(1).stdout;
    assert!(output.contains("`spec.template.spec.hostUsers` is accepted, but not stored"), "{output}");
}

#[test]
fn versions_lists_feature_gates_on_request() {
    let directory = TestDirectory::new();
    directory
        .run_command("versions --built-in-changes")
        .assert_exit_code(0)
        .assert_output_contains("(StrictIPCIDRValidation)");
}
