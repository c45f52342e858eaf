//! Property tests: no value under a Secret appears in any output, whatever the fault.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::live::build_crd;
use crate::repository::TestRepository;
use crate::support::{CommandOutput, TestDirectory};

const SEED: u64 = 14;
const REPORT_OPTIONS: &str =
    "--json out/r.json --junit out/r.xml --sarif out/r.sarif --markdown out/r.md --html out/r.html";

/// The text after the metadata of a core Secret. `VALUE` stands for a secret word, and `NUMBER` for a secret number.
const SECRET_FAULTS: &[&str] = &[
    "stringData: {password: *VALUE}",
    "stringData:\n  password: &VALUE [*VALUE]",
    "stringData:\n  password: !!int VALUE",
    "stringData:\n  password: 'a'VALUE",
    "stringData:\n  password: VALUE: b",
    "stringData:\n  password: \"VALUE",
    "stringData: {password:VALUE}",
    "stringData: {password:VALUE, password:VALUE}",
    "stringData: {VALUE!: ''}",
    "stringData: {password: NUMBER}",
    "stringData: {password: 0xNUMBER}",
    "stringData: {password: NUMBER.50}",
    "stringData: {password: [VALUE], token: {VALUE: VALUE}}",
    "stringData: {a: VALUE, a: VALUE}",
    "stringData: {'bad key': VALUE, on: VALUE}",
    "stringData:\n  password:VALUE",
    "stringData: |\n  VALUE\n  VALUE",
    "stringData: [VALUE]",
    "stringdata: {password: VALUE}",
    "data: {password: VALUE!}",
    "type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: '{\"auths\": _VALUE}'}",
    "type: kubernetes.io/tls\nstringData: {tls.key: VALUE}",
    "immutable: true\nstringData: {a: VALUE}\n---\napiVersion: v1\nkind: Secret\nmetadata: {name: NAME}\nstringData: {a: xVALUE}",
    "data: {a: VALUE}\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: NAME}\ndata: {b: VALUE}",
    "...\n{stringData: {a: VALUE}}",
];

/// The `spec` of an `AppSecret`.
const CUSTOM_SECRET_FAULTS: &[&str] = &[
    "{pattern: VALUE}",
    "{pattern: \"VALUE\\n\\\"é<VALUE\"}",
    "{pattern: NUMBER}",
    "{format: VALUE}",
    "{choice: VALUE}",
    "{pin: NUMBER}",
    "{pin: 'NUMBER'}",
    "{rule: VALUE}",
    "{lookup: VALUE}",
    "{fixed: VALUE}\n---\napiVersion: example.com/v1\nkind: AppSecret\nmetadata: {name: NAME}\nspec: {fixed: '-'}",
    "{set: [VALUE, VALUE]}",
    "{set: {a: VALUE}}",
    "{pattern:VALUE}",
    "{unknown: VALUE}",
];

/// Whole documents in which a Secret shares a value with another object.
const SHARED_VALUE_FAULTS: &[&str] = &[
    "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Secret, metadata: {name: NAME}, stringData: {a: &x VALUE}}\n\
     - {apiVersion: example.com/v1, kind: Widget, metadata: {name: NAME}, spec: {pattern: *x}}",
    "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: example.com/v1, kind: Widget, metadata: {name: NAME}, spec: {choice: &x VALUE}}\n\
     - {apiVersion: v1, kind: Secret, metadata: {name: NAME}, stringData: {a: *x}}",
    "apiVersion: v1\nkind: Secret\nstringData: {a: &x VALUE!}\nmetadata: {name: NAME, labels: {a: *x}}",
    "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: NAME}\nspec: {pattern: {kind: Secret, data: {a: VALUE}}}",
];

fn list_faulty_documents() -> Vec<String> {
    let secrets =
        SECRET_FAULTS.iter().map(|fault| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: NAME}}\n{fault}"));
    let custom_secrets = CUSTOM_SECRET_FAULTS
        .iter()
        .map(|fault| format!("apiVersion: example.com/v1\nkind: AppSecret\nmetadata: {{name: NAME}}\nspec: {fault}"));
    secrets.chain(custom_secrets).chain(SHARED_VALUE_FAULTS.iter().map(|fault| fault.to_string())).collect()
}

fn format_crds() -> String {
    let with_rule = |rule| json!({"type": "string", "maxLength": 99, "x-kubernetes-validations": [rule]});
    let spec = json!({"type": "object", "properties": {
        "pattern": {"type": "string", "pattern": "^-$"},
        "format": {"type": "string", "format": "uuid"},
        "choice": {"type": "string", "enum": ["-"]},
        "pin": {"type": "integer", "maximum": 5},
        "rule": with_rule(json!({"rule": "false", "messageExpression": "'weak: ' + self + '.'"})),
        "fixed": with_rule(json!({"rule": "self == oldSelf", "messageExpression": "'was ' + oldSelf"})),
        "lookup": with_rule(json!({"rule": "{'-': true}[self]"})),
        "set": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}},
    }});
    ["AppSecret", "Widget"].map(|kind| format!("{}\n", build_crd(kind, spec.clone()))).join("---\n")
}

/// Returns a file name and its text for each fault.
fn generate_files(mut generate_word: impl FnMut() -> String, number: &str) -> Vec<(String, String)> {
    let generate_file = |(index, document): (usize, String)| {
        let text =
            document.replace("NAME", &format!("n{index}")).replace("NUMBER", number).replace("VALUE", &generate_word());
        (format!("in/{index}.yaml"), text + "\n")
    };
    list_faulty_documents().into_iter().enumerate().map(generate_file).collect()
}

/// Returns files with random secret values, and those values.
fn generate_random_files() -> (Vec<(String, String)>, Vec<String>) {
    let mut rng = fastrand::Rng::with_seed(SEED);
    let number = rng.u32(10_000_000..99_999_999).to_string();
    let mut values = vec![number.clone(), u64::from_str_radix(&number, 16).unwrap().to_string()];
    let generate_word = || {
        let generate_char = if rng.bool() { fastrand::Rng::alphanumeric } else { fastrand::Rng::lowercase };
        let word: String = (0..rng.usize(6..24)).map(|_| generate_char(&mut rng)).collect();
        values.push(word.clone());
        format!("z{word}")
    };
    (generate_files(generate_word, &number), values)
}

fn create_directory(files: &[(String, String)]) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file("in/crds.yaml", format_crds());
    for (name, text) in files {
        directory.write_file(name, text);
    }
    directory
}

/// Returns the contents of the files in `directory` whose name ends with `suffix`, in name order.
fn read_files(directory: &Path, suffix: &str) -> String {
    let mut paths: Vec<_> = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.is_file() && path.to_string_lossy().ends_with(suffix));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Returns everything that the command prints or writes to `out/`, with debug logging on.
fn capture_outputs(directory: &TestDirectory, arguments: &str) -> String {
    fs::create_dir_all(directory.resolve_path("out")).unwrap();
    let output = CommandOutput::from_command(directory.build_command(arguments).env("CRDMATRIX_LOG", "trace"));
    assert!(matches!(output.exit_code, Some(0..=3)), "{arguments}: {output:?}");
    output.stdout + &output.stderr + &read_files(&directory.resolve_path("out"), "")
}

#[track_caller]
fn assert_no_values(text: &str, values: &[String], label: &str) {
    let leaks: Vec<_> = text.lines().filter(|line| values.iter().any(|value| line.contains(value))).collect();
    assert!(leaks.is_empty(), "`{label}` leaks with seed {SEED}:\n{}", leaks.join("\n"));
}

#[test]
fn offline_commands_show_no_secret_value() {
    let (files, values) = generate_random_files();
    let directory = create_directory(&files);
    for arguments in [
        &format!("check in --k8s 1.30,1.34 -v -o github {REPORT_OPTIONS}"),
        &format!("check in --k8s 1.30,1.34 --mode create {REPORT_OPTIONS}"),
        "report out/r.json -v",
        "check in --k8s 1.34 --from in/crds.yaml --from in -v",
        "cost in --k8s 1.34",
        "schema in --out out/schemas",
        "init in --out out/matrix.yaml",
        "check in --k8s 1.34 --fix",
    ] {
        let outputs = capture_outputs(&directory, arguments);
        assert!(outputs.contains("<redacted>"), "{arguments}: {outputs}");
        assert_no_values(&outputs, &values, arguments);
    }
}

#[test]
fn commands_with_a_server_show_no_secret_value() {
    let (files, values) = generate_random_files();
    let directory = create_directory(&files);
    let arguments = format!("run in --k8s 1.34 --strict-wording -v {REPORT_OPTIONS}");
    assert_no_values(&capture_outputs(&directory, &arguments), &values, &arguments);

    let custom_secrets = files.iter().map(|(_, text)| text.as_str()).filter(|text| text.contains("kind: AppSecret"));
    let accepted = format!(
        "apiVersion: example.com/v1\nkind: AppSecret\nmetadata: {{name: a}}\nspec: {{set: [z{}]}}\n",
        values[2]
    );
    let documents: Vec<_> = custom_secrets.chain([accepted.as_str()]).collect();
    directory.write_file("in/custom.yaml", format!("{}---\n{}", format_crds(), documents.join("---\n")));
    let outputs = capture_outputs(&directory, "record in --k8s 1.34");
    let recordings = read_files(&directory.resolve_path("in"), ".verdicts.json");
    assert!(recordings.contains(r#""set":["<redacted>"]"#), "{outputs}{recordings}");
    assert_no_values(&(outputs + &recordings), &values, "record");
}

#[test]
fn bisect_shows_no_secret_value() {
    let (files, values) = generate_random_files();
    let repository = TestRepository::new();
    repository.write_file("in/crds.yaml", &format_crds());
    // A file that cannot be parsed must be in both commits, or the bad one is skipped.
    for (name, text) in &files[..6] {
        repository.write_file(name, text);
    }
    repository.commit_all("good");
    for (name, text) in &files {
        repository.write_file(name, text);
    }
    repository.commit_all("bad");
    for format in ["text", "json", "junit"] {
        let output = repository.run_command(&format!("bisect --good good --k8s 1.34 --offline in -o {format}"));
        assert_no_values(&(output.stdout + &output.stderr), &values, format);
    }
}

/// If the output does not depend on the value, the value neither leaks nor damages the text around it.
#[test]
fn output_is_the_same_for_short_and_common_values() {
    let capture_for_word = |word: &str| {
        let directory = create_directory(&generate_files(|| word.to_owned(), "42"));
        let output = directory.run_command("check in --k8s 1.34 -v --json r.json");
        output.stdout + &output.stderr + &directory.read_file("r.json")
    };
    let expected = capture_for_word("zqxj");
    for word in ["body", "must", "line", "file", "type"] {
        let actual = capture_for_word(word);
        let difference = actual.lines().zip(expected.lines()).find(|(actual, expected)| actual != expected);
        assert_eq!(difference, None, "with the value {word}");
    }
}

#[test]
fn renderer_error_shows_no_helm_value() {
    let (directory, mut rng) = (TestDirectory::new(), fastrand::Rng::with_seed(SEED));
    directory.write_file("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}");
    for prefix in ["", "*", "&", "!!", "{", "a,", "a=b="] {
        let value: String = (0..rng.usize(5..20)).map(|_| rng.lowercase()).collect();
        let script = "echo \"Error: secret.yaml: $*\" >&2; exit 1";
        let arguments = format!("check --helm chart --k8s 1.34 --set password={prefix}{value}");
        let output = crate::renderers::run_with_stub(&directory, "helm", script, &arguments)
            .assert_exit_code(2)
            .assert_output_contains("Error: secret.yaml");
        assert_no_values(&(output.stdout + &output.stderr), &[value], &arguments);
    }
}
