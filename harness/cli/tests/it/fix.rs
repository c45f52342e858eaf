//! Tests `check --fix`.

use crate::hints::{V1BETA1_CRD, format_crd, format_crd_and_widget, format_crd_with_rule};
use crate::support::TestDirectory;

const FIX_COMMAND: &str = "check --fix --k8s 1.29..1.34 a.yaml";

#[test]
fn changes_only_edited_bytes_in_every_encoding() {
    let original =
        format!("# é\n{}", format_crd_and_widget("name: {type: string}", "{name:   no} # why")).replace('\n', "\r\n");
    let expected = original.replace("   no}", "   \"no\"}");
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let directory = TestDirectory::new();
        directory
            .write_file("a.yaml", encode(&original))
            .run_command(FIX_COMMAND)
            .assert_exit_code(0)
            .assert_output_contains("fixed a.yaml:22: YAML reads `no`");
        assert_eq!(std::fs::read(directory.resolve_path("a.yaml")).unwrap(), encode(&expected));
    }
}

#[test]
fn fixes_resources_of_fixed_crd() {
    let resource = "---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec: {namespace: on}\n";
    let original = format_crd_with_rule("namespace: {type: string}", "has(self.namespace)") + resource;
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", &original).run_command(FIX_COMMAND).assert_exit_code(0);
    assert_eq!(
        directory.read_file("a.yaml"),
        original.replace("self.namespace", "self.__namespace__").replace(": on}", ": \"on\"}")
    );
}

#[test]
fn structural_rewrites_preserve_comments_and_are_idempotent() {
    let all_of_schema = "\n            type: integer # kept\n            allOf:\n            - x-kubernetes-validations:\n              \
                 - rule: self > 0\n            - maximum: 5";
    for original in [V1BETA1_CRD.to_owned(), format_crd(all_of_schema)] {
        let directory = TestDirectory::new();
        directory.write_file("a.yaml", original).run_command(FIX_COMMAND).assert_exit_code(0);
        assert!(directory.read_file("a.yaml").contains("# kept"));
        assert_eq!(directory.run_command(FIX_COMMAND).assert_exit_code(0).stderr, "");
    }
}

#[test]
fn leaves_file_unchanged_when_edit_is_uncertain_or_has_side_effects() {
    let anchored_manifest =
        format_crd_and_widget("name: {type: string}, flag: {type: boolean}", "{flag: &it no, name: *it}");
    let invalid_utf8 = [format_crd_and_widget("name: {type: string}", "{name: no}").as_bytes(), b"# \xff\n"].concat();
    for (original, expected_message) in [
        (format_crd_and_widget("name: {type: string}", "{nmae: a}").into_bytes(), "replace `nmae` with `name`"),
        (anchored_manifest.into_bytes(), "cannot fix a.yaml: an edit would change other fields"),
        (format_crd("{type: [string, # why\n            'null']}").into_bytes(), "an edit would remove a comment"),
        (invalid_utf8, "contains bytes that are not valid text"),
    ] {
        let directory = TestDirectory::new();
        directory
            .write_file("a.yaml", &original)
            .run_command(FIX_COMMAND)
            .assert_exit_code(1)
            .assert_output_contains(expected_message);
        assert_eq!(std::fs::read(directory.resolve_path("a.yaml")).unwrap(), original);
    }
}

#[test]
fn does_not_fix_expected_rejection() {
    let (directory, original) = (TestDirectory::new(), format_crd_and_widget("name: {type: string}", "{name: no}"));
    let matrix =
        "version: 1\nk8s: '1.34'\nsets:\n- {name: s, paths: [a.yaml], expect: [{kind: Widget, verdict: rejected}]}";
    directory
        .write_file("a.yaml", &original)
        .write_file("m.yaml", matrix)
        .run_command("check --fix --matrix m.yaml")
        .assert_exit_code(0);
    assert_eq!(directory.read_file("a.yaml"), original);
}

#[test]
fn null_stays_valid_next_to_an_enum() {
    let resource = "---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec: ";
    for schema in ["{anyOf: [{type: string, enum: [a]}, {type: 'null'}]}", "{type: [string, 'null'], enum: [a, null]}"]
    {
        let directory = TestDirectory::new();
        directory.write_file("a.yaml", format_crd(schema)).run_command(FIX_COMMAND).assert_exit_code(0);
        let fixed_crd = directory.read_file("a.yaml");
        for (spec, exit_code) in [("null", 0), ("a", 0), ("b", 1)] {
            directory.write_file("b.yaml", format!("{fixed_crd}{resource}{spec}"));
            directory.run_command("run b.yaml --k8s 1.34").assert_exit_code(exit_code);
        }
    }
}

#[test]
fn keeps_repeated_rule_and_names_marker_of_generated_crd() {
    let rules = ["first", "second"]
        .map(|message| format!("{{x-kubernetes-validations: [{{rule: self > 0, message: {message}}}]}}"));
    let original = format_crd(&format!("{{type: integer, allOf: [{}]}}", rules.join(", ")))
        .replace("example.com}", "example.com, annotations: {controller-gen.kubebuilder.io/version: v0.18.0}}");
    let directory = TestDirectory::new();
    let output = directory.write_file("a.yaml", original).run_command(FIX_COMMAND).assert_exit_code(0);
    output.assert_output_contains("change the Go types too: one +kubebuilder:validation:XValidation");
    let fixed_crd = directory.read_file("a.yaml");
    assert!(fixed_crd.contains("{rule: self > 0, message: first}") && fixed_crd.contains("second"), "{fixed_crd}");
}

#[test]
fn keeps_hard_links() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd_and_widget("name: {type: string}", "{name: no}"));
    std::fs::hard_link(directory.resolve_path("a.yaml"), directory.resolve_path("link")).unwrap();
    directory.run_command(FIX_COMMAND).assert_exit_code(0);
    assert!(directory.read_file("link").ends_with("{name: \"no\"}\n"));
}
