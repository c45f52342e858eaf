//! Tests `crdmatrix cost`. The `hints` module verifies on real servers that the suggested bounds are maximal.

use crate::hints::{HOSTS_PROPERTY, HOSTS_RULE, format_crd, format_crd_with_rule};
use crate::support::TestDirectory;

#[test]
fn over_budget_rule_reports_contributing_fields_and_bounds() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd_with_rule(HOSTS_PROPERTY, HOSTS_RULE));
    directory
        .run_command("cost a.yaml")
        .assert_exit_code(1)
        .assert_output_contains("line 16, .spec: self.hosts.all")
        .assert_output_contains(">100x ████████████████████");
    let report = directory.run_command("cost a.yaml -o json --k8s 1.34").assert_exit_code(1).parse_json();
    let bounds = report["crds"][0]["schemas"][0]["rules"][0]["bounds"].as_array().unwrap().clone();
    assert_eq!(
        bounds.iter().map(|bound| bound["field"].as_str().unwrap()).collect::<Vec<_>>(),
        [".spec.hosts", ".spec.hosts[*]"]
    );
    assert_eq!(bounds[1]["marker"], format!("+kubebuilder:validation:items:MaxLength={}", bounds[1]["largest"]));
}

#[test]
fn max_percent_fails_below_server_limit_and_suggested_bound_passes() {
    let build_list_crd = |bound: &dyn std::fmt::Display| {
        let item = "{type: integer, x-kubernetes-validations: [{rule: self == 1}, {rule: self > 0 && self < 9}]}";
        format_crd(&format!("{{type: array, maxItems: {bound}, items: {item}}}"))
    };
    let directory = TestDirectory::new();
    directory
        .write_file("a.yaml", build_list_crd(&1_000_000))
        .run_command("cost a.yaml")
        .assert_exit_code(0)
        .assert_output_contains("1,000,000");
    let report = directory.run_command("cost a.yaml --max-percent 30 -o json").assert_exit_code(1).parse_json();
    let most_expensive_rule = &report["crds"][0]["schemas"][0]["rules"][0];
    assert_eq!(
        (&most_expensive_rule["expression"], &most_expensive_rule["costs"][0]["cardinality"]),
        (&"self > 0 && self < 9".into(), &1_000_000.into())
    );
    let max_bound = most_expensive_rule["bounds"][0]["largest"].as_i64().unwrap();
    directory
        .write_file("a.yaml", build_list_crd(&max_bound))
        .run_command("cost a.yaml --max-percent 30")
        .assert_exit_code(0);
    directory
        .write_file("a.yaml", build_list_crd(&(max_bound + 1)))
        .run_command("cost a.yaml --max-percent 30")
        .assert_exit_code(1);
}

#[test]
fn fails_when_rule_has_no_cost_estimate() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd_with_rule("namespace: {type: string}", "has(self.namespace)"));
    directory
        .run_command("cost a.yaml --k8s 1.31,1.32")
        .assert_exit_code(1)
        .assert_output_contains("rejected by 1.31 for reasons other than cost");
    directory
        .write_file("b.yaml", "apiVersion: v1\nkind: Pod\nmetadata: {name: a}")
        .run_command("cost b.yaml")
        .assert_exit_code(2);
}
