use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;

const RESOURCE: &str = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n";
const CRD: &str = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\n";

fn create_test_directory(files: &[(&str, &str)]) -> TempDir {
    let directory = TempDir::new().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    directory
}

fn create_input_spec(paths: &[&str]) -> InputSpec {
    InputSpec { paths: paths.iter().map(PathBuf::from).collect(), ..InputSpec::default() }
}

fn list_file_names(inputs: &Inputs) -> Vec<&str> {
    inputs.files.iter().map(|file| file.name.as_str()).collect()
}

fn list_errors(inputs: &Inputs) -> Vec<String> {
    inputs.errors.iter().map(InputError::to_string).collect()
}

#[test]
fn directory_search_loads_manifests_and_reports_ignored_paths() {
    let root = create_test_directory(&[
        ("b/THING.YML", RESOURCE),
        ("a/a.json", r#"{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {}}"#),
        (".git/a.yaml", RESOURCE),
        ("b/thing.verdicts.json", "{}"),
        ("chart/Chart.yaml", "apiVersion: v2\nname: chart\n"),
        ("chart/crds/a.yaml", CRD),
        ("chart/files/a.yaml", "kind: Pod\n{{- if .a }}\n"),
        ("config/kustomization.yaml", "# dispatcher.yaml\n#- dispatcher.yaml\n#- path: patches/off.yaml\n"),
        ("config/dispatcher.yaml", CRD),
        ("config/patches/off.yaml", CRD),
        ("hack/kind.yaml", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nmetadata: {}\n"),
        ("node_modules/a.yaml", RESOURCE),
        ("tsconfig.json", "{ // a comment\n}"),
    ]);
    let inputs = create_input_spec(&["."]).load(root.path());
    assert_eq!(list_errors(&inputs), [""; 0]);
    assert_eq!(list_file_names(&inputs), ["a/a.json", "b/THING.YML", "chart/crds/a.yaml", "config/dispatcher.yaml"]);
    assert_eq!(
        inputs.format_notes(),
        [
            "ignored 2 files that are not manifests (hack/kind.yaml, ...)",
            "ignored 1 Helm template (chart/files/a.yaml)",
            "ignored 1 unused kustomize patch (config/patches/off.yaml)",
            "ignored 1 dependency directory (node_modules); pass its path to validate it",
        ]
    );
}

#[test]
fn reports_unreadable_inputs_and_keeps_valid_documents() {
    let mixed = format!("a: [\n---\n{RESOURCE}---\nkind: Thing\nmetadata: {{}}\n");
    let root = create_test_directory(&[("in/mixed.yaml", &mixed), ("values.yaml", "# values\na: 1\n")]);
    fs::File::create(root.path().join("in/huge.yaml")).unwrap().set_len(1 << 30).unwrap();
    let inputs = create_input_spec(&["in", "values.yaml", "absent.yaml"]).load(root.path());
    assert_eq!(
        list_errors(&inputs),
        [
            "in/huge.yaml: the file is larger than the limit of 256 MB",
            "in/mixed.yaml:1:4: this `[` is never closed",
            "in/mixed.yaml:7:1: this document is not a manifest: it has no `apiVersion`",
            "values.yaml:2:1: this document is not a manifest: it has no `apiVersion` and no `kind`",
            "absent.yaml: cannot read the file: No such file or directory (os error 2)",
        ]
    );
    assert_eq!(inputs.files[0].documents.iter().map(|document| document.index).collect::<Vec<_>>(), [1]);
}

#[test]
fn deduplicates_files_by_canonical_path() {
    let root = create_test_directory(&[("in/real.yaml", RESOURCE), ("outside/other.yaml", RESOURCE)]);
    for (target, link) in [("real.yaml", "a.yaml"), ("..", "up"), ("../outside", "out"), ("self", "self")] {
        symlink(target, root.path().join("in").join(link)).unwrap();
    }
    let inputs = create_input_spec(&["in", "./in/real.yaml", "in/../in"]).load(root.path());
    assert_eq!(list_file_names(&inputs), ["in/real.yaml", "in/out/other.yaml"]);
    assert_eq!(inputs.format_notes(), ["ignored 2 symlink loops (in/self, ...)"]);
}

#[test]
fn exclusions_match_path_suffix_or_ancestor_directory() {
    let root = create_test_directory(&[
        ("a/bad/x.yaml", RESOURCE),
        ("a/notbad/x.yaml", RESOURCE),
        ("a/x_test.yaml", RESOURCE),
    ]);
    let args =
        InputSpec { exclude: vec!["bad/".into(), "*_test.yaml".into()], ..create_input_spec(&[".", "a/bad/x.yaml"]) };
    assert_eq!(list_file_names(&args.load(root.path())), ["a/notbad/x.yaml"]);
}

#[test]
fn crds_option_loads_only_crds_unless_file_is_also_an_input() {
    let resource_and_crd = format!("{RESOURCE}---\n{CRD}");
    let root = create_test_directory(&[("a.yaml", &resource_and_crd), ("b.yaml", &resource_and_crd)]);
    let inputs = InputSpec { crds: vec![".".into()], ..create_input_spec(&["a.yaml"]) }.load(root.path());
    let files: Vec<_> = inputs.files.iter().map(|file| (file.is_definitions_only, file.documents.len())).collect();
    assert_eq!(files, [(false, 2), (true, 1)]);
}

#[test]
fn flattens_exported_list_and_strips_server_fields() {
    let list = "apiVersion: example.com/v1\nkind: ThingList\nitems:\n\
                - metadata: {name: a, uid: u, resourceVersion: '1', managedFields: [], generation: 2}\n\
                - metadata: {name: b, uid: u}\n";
    let root = create_test_directory(&[("list.yaml", list)]);
    let inputs = create_input_spec(&["list.yaml"]).load(root.path());
    let [exported, handwritten] = &inputs.files[0].documents[..] else { panic!("{inputs:?}") };
    assert_eq!(
        serde_json::to_string(exported.yaml.value()).unwrap(),
        r#"{"apiVersion":"example.com/v1","kind":"Thing","metadata":{"name":"a"}}"#
    );
    assert_eq!((handwritten.index, handwritten.yaml.locate_field("metadata.uid").line), (1, 5));
    assert_eq!(handwritten.yaml.value().get_field("metadata").get_str("uid"), "u");
}
