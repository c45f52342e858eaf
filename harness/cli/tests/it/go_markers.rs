//! Diagnostics that lead to the edit in a generated CRD's Go source.

use crate::hints::format_crd;
use crate::repository::TestRepository;
use crate::support::TestDirectory;

const RULE_MARKER: &str = r#"+kubebuilder:validation:XValidation:rule="has(self.namespace)",message="is required""#;

fn format_generated_crd(spec: &str) -> String {
    format_crd(spec).replace("example.com}", "example.com, annotations: {controller-gen.kubebuilder.io/version: v1}}")
}

fn format_rule_crd(rule: &str) -> String {
    format_generated_crd(&format!(
        "{{type: object, properties: {{namespace: {{type: string}}}}, \
         x-kubernetes-validations: [{{rule: {rule}, message: is required, fieldPath: .namespace}}]}}"
    ))
}

fn format_go_types() -> String {
    format!(
        "package v1\n\n// {RULE_MARKER}\ntype WidgetSpec struct {{\n\
         \t// +kubebuilder:validation:Pattern=`(?=a)`\n\tOther string `json:\"other\"`\n\
         \t// +kubebuilder:validation:Pattern=`(?=a)`\n\tName string `json:\"name\"`\n}}\n"
    )
}

#[test]
fn check_points_at_the_marker_of_a_generated_crd() {
    let directory = TestDirectory::new();
    directory.write_file("go.mod", "").write_file("config/rule.yaml", format_rule_crd("has(self.namespace)"));
    for path in ["api/v1/types.go", "api/v2/types.go", "vendor/v1/types.go"] {
        directory.write_file(path, format_go_types());
    }
    directory
        .run_command("check config/rule.yaml --k8s 1.30")
        .assert_output_contains("= marker: api/v1/types.go:3\n")
        .assert_output_contains(r#"rule="has(self.__namespace__)",message="is required",fieldPath=".namespace""#);
    directory.run_command("check config/rule.yaml --k8s 1.30 -o sarif").assert_output_contains("api/v1/types.go:3");

    let spec = "{type: object, properties: {name: {type: string, pattern: '(?=a)'}}}";
    directory.write_file("config/pattern.yaml", format_generated_crd(spec));
    directory.run_command("check config/pattern.yaml").assert_output_contains("= marker: api/v1/types.go:7\n");
    directory.write_file("config/pattern.yaml", format_crd(spec));
    assert!(!directory.run_command("check config/pattern.yaml").assert_exit_code(1).stdout.contains("types.go"));
}

#[test]
fn bisect_points_at_the_marker_in_the_first_bad_commit() {
    let repository = TestRepository::new();
    repository.write_file("crd.yaml", &format_rule_crd("'true'")).commit_all("good");
    repository.write_file("crd.yaml", &format_rule_crd("has(self.namespace)"));
    repository.write_file("api/v1/types.go", &format_go_types()).commit_all("bad");
    repository.write_file("api/v1/types.go", "").commit_all("later");
    let output = repository
        .run_command("bisect --good good --k8s 1.30 --offline crd.yaml")
        .assert_exit_code(0)
        .assert_output_contains("error: undefined field 'namespace'\n")
        .assert_output_contains("write `__namespace__`")
        .assert_output_contains("= marker: api/v1/types.go:3\n");
    assert!(!output.stdout.contains("apiextensions.ValidationRule"), "{}", output.stdout);
}

#[test]
fn cost_proposes_a_rewrite_of_filter_only_if_it_fits() {
    let directory = TestDirectory::new();
    for (rule, expected) in [
        ("self.filter(a, a > 0).all(b, b < 9)", "write `self.all(a, !(a > 0) || a < 9)`"),
        ("self.filter(a, a > 0).all(b, self.map(c, c).all(d, d < b))", "no bound reduces the cost"),
    ] {
        let rules = format!("x-kubernetes-validations: [{{rule: '{rule}'}}]");
        directory.write_file(
            "a.yaml",
            format_crd(&format!("{{type: array, maxItems: 8, items: {{type: integer}}, {rules}}}")),
        );
        directory.run_command("cost a.yaml --k8s 1.29,1.30").assert_exit_code(1).assert_output_contains(expected);
    }
}
