//! Tests each report format with special characters in messages and paths, and merging shards with `report`.

use std::collections::BTreeSet;

use roxmltree::Document;
use serde_json::{Value, json};

use crate::check::create_widget_fixture;
use crate::live::{build_crd, build_resource};
use crate::support::TestDirectory;

const ALL_REPORT_OPTIONS: &str = "--junit r.xml --json r.json --sarif r.sarif --markdown r.md --html r.html";
const REPORT_FILES: [&str; 5] = ["r.xml", "r.json", "r.sarif", "r.md", "r.html"];

const SPECIAL_CHARACTER_MESSAGE: &str = "a[b[0]]>1 \u{1b}[31m <script>alert(1)</script> ``` 100% ::error::x";

/// Creates a file with special characters in its name and a resource rejected with [`SPECIAL_CHARACTER_MESSAGE`].
fn create_special_character_fixture() -> TestDirectory {
    let directory = TestDirectory::new();
    let schema = json!({"type": "integer", "x-kubernetes-validations": [{"rule": "self < 0", "message": SPECIAL_CHARACTER_MESSAGE}]});
    directory.write_manifests("in/a,b:<i>|&.yaml", &[build_crd("Widget", schema), build_resource("Widget", "w", 1)]);
    directory
}

/// Returns the text of each element named `tag`. Panics if `xml` is not well-formed.
pub fn get_element_texts(xml: &str, tag: &str) -> Vec<String> {
    let document = Document::parse(xml).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name(tag));
    elements.map(|node| node.text().unwrap_or_default().to_owned()).collect()
}

#[test]
fn junit_has_a_suite_for_each_version_and_a_case_for_each_document() {
    let xml =
        create_widget_fixture().run_command("check widgets.yaml --k8s 1.30,1.34 -o junit").assert_exit_code(1).stdout;
    let document = Document::parse(&xml).unwrap();
    let suites = document.descendants().filter(|node| node.has_tag_name("testsuite"));
    let suites: Vec<_> =
        suites.map(|suite| ["name", "tests", "failures"].map(|key| suite.attribute(key).unwrap())).collect();
    assert_eq!(suites, [["Kubernetes 1.30", "3", "1"], ["Kubernetes 1.34", "3", "1"]]);
    let cases: Vec<_> = document.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let names: BTreeSet<_> = cases.iter().map(|case| case.attribute("name").unwrap()).collect();
    assert_eq!(names.iter().filter(|name| name.ends_with(" on 1.30") || name.ends_with(" on 1.34")).count(), 6);
    assert_eq!(cases[0].attribute("classname"), Some("Kubernetes 1_30.widgets_yaml"));
    assert!(get_element_texts(&xml, "failure")[0].contains("should be less than or equal to 5"), "{xml}");
}

#[test]
fn escapes_message_in_every_format() {
    let directory = create_special_character_fixture();
    let terminal_output = directory
        .run_command(&format!("check in --k8s 1.34 {ALL_REPORT_OPTIONS}"))
        .assert_exit_code(1)
        .assert_output_contains("<script>")
        .stdout;
    for text in REPORT_FILES.map(|file| directory.read_file(file)).iter().chain([&terminal_output]) {
        assert!(!text.contains('\u{1b}'), "{text}");
    }
    let escaped_message = SPECIAL_CHARACTER_MESSAGE.replace('\u{1b}', "\\u{1b}");
    assert!(get_element_texts(&directory.read_file("r.xml"), "failure")[0].contains(&escaped_message));

    let json: Value = serde_json::from_str(&directory.read_file("r.json")).unwrap();
    assert!(
        json["results"][1]["offline"]["causes"][0]["message"].as_str().unwrap().ends_with(SPECIAL_CHARACTER_MESSAGE)
    );

    let html = directory.read_file("r.html");
    assert!(html.contains("&lt;script&gt;alert(1)") && !html.contains("<script>alert") && !html.contains("<i>"));

    let markdown = directory.read_file("r.md");
    let code_block = markdown.split("````").nth(1).unwrap();
    assert!(code_block.contains(&escaped_message) && markdown.matches("<script>").count() == 1, "{markdown}");
}

#[test]
fn annotations_are_the_only_workflow_commands() {
    let directory = create_special_character_fixture();
    let log = directory.run_command("check in --k8s 1.34 -o github").assert_exit_code(1).stdout;
    let commands: Vec<_> = log.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 1, "{log}");
    assert!(commands[0].starts_with("::error file=in/a%2Cb%3A<i>|&.yaml,line=3,"), "{log}");
    assert!(commands[0].contains("100%25"), "{log}");
}

#[test]
fn sarif_reports_field_location() {
    let log = create_special_character_fixture()
        .run_command("check ./in --k8s 1.34 -o sarif")
        .assert_exit_code(1)
        .parse_json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(result["ruleId"], run["tool"]["driver"]["rules"][0]["id"]);
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "in/a%2Cb%3A%3Ci%3E%7C%26.yaml");
    let region = &location["region"];
    assert_eq!([&region["startLine"], &region["endLine"]], [3, 3]);
    assert_eq!(region["endColumn"], region["startColumn"].as_u64().unwrap() + 1);
    let rule = &run["tool"]["driver"]["rules"][0];
    assert!(rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string(), "{rule}");
}

#[test]
fn sarif_doubles_braces_and_stays_within_the_result_limit() {
    let directory = TestDirectory::new();
    let causes = vec![json!({"field": "a", "reason": "FieldValueInvalid", "message": "{0}"}); 25_001];
    let result = json!({"file": "a.yaml", "document": 0, "line": 1, "apiVersion": "v1", "kind": "A", "name": "a",
        "k8s": "1.34", "status": "rejected", "offline": {"verdict": "rejected", "code": 422, "causes": causes}});
    let report = json!({"format": 1, "versions": [{"k8s": "1.34"}], "errors": [], "notes": [], "results": [result]});
    let log = directory.write_file("r.json", report.to_string()).run_command("report r.json -o sarif").parse_json();
    let run = &log["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert!(run["results"][0]["message"]["text"].as_str().unwrap().ends_with("a: {{0}}"));
    assert!(run["invocations"].to_string().contains("1 result omitted"));
}

#[test]
fn shows_each_kind_without_a_crd_once() {
    let directory = TestDirectory::new();
    let resources = (0..60).map(|index| build_resource(["Widget", "Gadget"][index % 2], &format!("r{index}"), 1));
    directory.write_manifests("a.yaml", &resources.collect::<Vec<_>>());
    let output = directory.run_command("check a.yaml --k8s 1.34 -o github --json r.json").assert_exit_code(1);
    assert_eq!(output.stdout.matches("::error").count(), 2, "{}", output.stdout);
    assert!(output.stdout.lines().count() < 40, "{}", output.stdout);
    output.assert_output_contains("and 29 more documents of this kind").assert_output_contains("60 rejected");
    assert!(directory.read_file("r.json").contains("\"r59\""));
}

#[test]
fn reports_unwritable_path_and_writes_other_reports() {
    let directory = create_widget_fixture();
    directory.write_file("taken", "").write_file("folder/kept", "");
    for path in ["taken/r.xml", "folder"] {
        let output =
            directory.run_command(&format!("check widgets.yaml --skip Widget --junit {path} --html new/r.html"));
        output.assert_exit_code(2).assert_output_contains(&format!("cannot write {path}"));
        std::fs::remove_file(directory.resolve_path("new/r.html")).unwrap();
        std::fs::remove_dir(directory.resolve_path("new")).expect("the directory should contain no temporary file");
    }
}

#[test]
fn rejects_two_spellings_of_one_report_path() {
    let directory = create_widget_fixture();
    std::os::unix::fs::symlink("r", directory.resolve_path("link")).unwrap();
    for command in ["check widgets.yaml", "bisect --good HEAD --k8s 1.34 widgets.yaml"] {
        for path in ["r", "./r", "missing/../r", "link"] {
            let output = directory.run_command(&format!("{command} --junit r --json {path}"));
            output.assert_exit_code(2).assert_output_contains("the path is given for two reports");
        }
    }
}

#[test]
fn replaces_own_reports_atomically() {
    let directory = create_widget_fixture();
    directory.run_command(&format!("check widgets.yaml --k8s 1.30 {ALL_REPORT_OPTIONS}")).assert_exit_code(1);
    let (old_report, reader) = (directory.read_file("r.xml"), std::fs::File::open(directory.resolve_path("r.xml")));
    directory.run_command(&format!("check widgets.yaml --k8s 1.34 {ALL_REPORT_OPTIONS}")).assert_exit_code(1);
    assert_eq!(std::io::read_to_string(reader.unwrap()).unwrap(), old_report);
    assert!(REPORT_FILES.iter().all(|file| directory.read_file(file).contains("1.34")));
}

#[test]
fn never_overwrites_another_file() {
    let directory = create_widget_fixture();
    let manifest = build_resource("Widget", "w", 1);
    for contents in
        [format!("\u{feff}{manifest}"), format!("{manifest}{manifest}"), "<testsuites/>".into(), "# A".into()]
    {
        directory.write_file("all.json", &contents);
        for arguments in [
            "check --json all.json widgets.yaml",
            "check --markdown missing/../all.json widgets.yaml",
            "bisect --good HEAD --k8s 1.34 --junit all.json widgets.yaml",
            "schema widgets.yaml --out .",
        ] {
            directory.run_command(arguments).assert_exit_code(2).assert_output_contains("crdmatrix did not write it");
            assert_eq!(directory.read_file("all.json"), contents);
        }
    }
    directory
        .run_command("check --json widgets.yaml .")
        .assert_exit_code(2)
        .assert_output_contains("looks like a manifest");
}

#[test]
fn shards_of_different_contents_belong_to_different_jobs() {
    let directory = TestDirectory::new();
    for index in [1, 2] {
        directory.write_manifests("a.yaml", &[build_crd("Widget", json!({"type": "integer", "maximum": index}))]);
        directory.run_command(&format!("check a.yaml --k8s 1.30,1.34 --shard {index}/2 --json {index}.json"));
    }
    directory.run_command("report 1.json 2.json").assert_exit_code(2).assert_output_contains("different jobs");
}

#[test]
fn merged_shard_reports_equal_unsharded_reports() {
    let directory = create_widget_fixture();
    directory.write_manifests(
        "a-gadget.yaml",
        &[build_crd("Gadget", json!({"type": "string"})), build_resource("Gadget", "g", 1)],
    );
    let arguments = "check widgets.yaml a-gadget.yaml --k8s 1.30,1.34";
    directory.run_command(&format!("{arguments} {ALL_REPORT_OPTIONS}")).assert_exit_code(1);
    let read_without_timestamps = |file| {
        directory.read_file(file).split(' ').filter(|token| !token.starts_with("timestamp=")).collect::<String>()
    };
    let unsharded_reports = REPORT_FILES.map(read_without_timestamps);

    let plan = directory.run_command("plan --k8s 1.30,1.34 --shards 5").assert_exit_code(0).parse_json();
    for entry in plan["include"].as_array().unwrap() {
        let output = directory.run_command(&format!(
            "{arguments} --shard {} --json {}.json",
            entry["shard"].as_str().unwrap(),
            entry["index"]
        ));
        assert!(matches!(output.exit_code, Some(0 | 1)), "{output:?}");
    }
    directory
        .run_command(&format!("report 5.json 4.json 3.json 2.json 1.json {ALL_REPORT_OPTIONS}"))
        .assert_exit_code(1);
    assert_eq!(REPORT_FILES.map(read_without_timestamps), unsharded_reports);

    directory
        .run_command("report 1.json 2.json 4.json 5.json")
        .assert_exit_code(2)
        .assert_output_contains("shard 3/5 is missing");
    directory.run_command("check widgets.yaml --k8s 1.30,1.34 --shard 3/5 --json 3.json");
    directory
        .run_command("report 1.json 2.json 3.json 4.json 5.json")
        .assert_exit_code(2)
        .assert_output_contains("different jobs");
}

#[test]
fn merge_preserves_version_specific_finding() {
    let directory = TestDirectory::new();
    let spec = json!({"type": "object", "properties": {"bare": {"type": "object"}, "text": {"type": "string", "pattern": "(?<a>b)"}}});
    directory.write_manifests(
        "w.yaml",
        &[build_crd("Widget", spec), build_resource("Widget", "w", json!({"bare": {"lost": 1}}))],
    );
    for index in [1, 2] {
        directory.run_command(&format!(
            "check w.yaml --k8s 1.29.4,1.30 --deny dropped-field --shard {index}/2 --json {index}.json"
        ));
    }
    assert!(!directory.read_file("1.json").contains("dropped-field"));
    directory.run_command("report 1.json 2.json").assert_exit_code(1).assert_output_contains("dropped-field");
    directory
        .run_command("report 1.json 2.json 2.json")
        .assert_exit_code(2)
        .assert_output_contains("w.yaml has more than one result on 1.30");
}

#[test]
fn rejects_newer_format_and_truncated_results() {
    let directory = TestDirectory::new();
    directory.write_file("later.json", r#"{"format": 2}"#).write_file("cut.json", r#"{"format": 1, "results": [{"#);
    directory
        .run_command("report later.json cut.json")
        .assert_exit_code(2)
        .assert_output_contains("unsupported format 2")
        .assert_output_contains("cut.json is not a JSON report");
}
