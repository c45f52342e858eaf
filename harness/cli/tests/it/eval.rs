//! Tests `crdmatrix eval`.

use crate::support::{CommandOutput, TestDirectory};

fn run_eval(arguments: &[&str]) -> CommandOutput {
    let directory = TestDirectory::new();
    directory.write_file("crd.yaml", include_str!("suites/crd.yaml"));
    directory.write_file("widget.yaml", "apiVersion: example.com/v1\nkind: Widget\nspec: {ports: [80]}\n");
    CommandOutput::from_command(directory.build_command("eval").args(arguments))
}

#[test]
fn prints_result_type_and_costs_for_each_run_of_versions() {
    let schema = "{type: array, maxItems: 8, items: {type: integer}}";
    let output =
        run_eval(&["sets.contains(self, [2])", "--value", "[1, 2]", "--schema", schema, "--k8s", "1.29..1.32"]);
    insta::assert_snapshot!("eval", output.assert_exit_code(1).stdout);
}

#[test]
fn takes_schema_and_values_from_options() {
    let crd = ["--crd", "crd.yaml", "--value", "@widget.yaml"];
    for (arguments, expected) in [
        (vec!["self.a + oldSelf", "--value", "{a: 1}", "--old-value", "-3"], r#"-2"#),
        (vec!["oldSelf.orValue(7)", "--optional-old-self"], "7"),
        ([&["self.kind"], &crd[..]].concat(), r#""Widget""#),
        ([&["self.colour", "--field", "spec"], &crd[..]].concat(), r#""red""#),
        ([&["self + 1", "--field", "spec.ports[0]"], &crd[..]].concat(), "81"),
    ] {
        let report =
            run_eval(&[&arguments[..], &["--k8s", "1.34", "-o", "json"]].concat()).assert_exit_code(0).parse_json();
        assert_eq!(report["results"][0]["result"].to_string(), expected, "{arguments:?}");
    }
}

#[test]
fn reports_errors_of_expression_and_input() {
    for (arguments, exit_code, expected) in [
        (&["1 / self", "--value", "0"][..], 1, "division by zero"),
        (&["self.typo", "--crd", "crd.yaml"], 1, "undefined field 'typo'"),
        (&["self", "--value", "a", "--schema", "{type: integer}"], 1, "a server evaluates no rule on this value"),
        (&["self", "--value", "["], 2, "invalid --value"),
        (&["self", "--crd", "crd.yaml", "--field", "spec.typo"], 2, "has no field spec.typo"),
    ] {
        run_eval(arguments).assert_exit_code(exit_code).assert_output_contains(expected);
    }
}
