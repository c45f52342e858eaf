//! Tests `crdmatrix bisect` on generated repositories. Every run also asserts that the repository is unchanged.

use crdmatrix_core::{ObjectView, Version};
use crdmatrix_engine::Exit;
use crdmatrix_engine::executor::{OfflineExecutor, PlanExecutor, VersionResults};
use crdmatrix_engine::plan::Plan;
use crdmatrix_validator::Verdict;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::live::{build_crd, build_maximum_schema, build_resource};
use crate::process::{ChildProcess, wait_until};
use crate::repository::TestRepository;
use crate::support::CommandOutput;

const OFFLINE_BISECT: &str = "bisect --offline --k8s 1.30 --good good";

/// Builds a CRD that is rejected if `default` is greater than 5.
fn build_crd_with_default(kind: &str, default: u32) -> [Value; 1] {
    let size = json!({"type": "integer", "maximum": 5, "default": default});
    [build_crd(kind, json!({"type": "object", "properties": {"size": size, "other": {"type": "string"}}}))]
}

fn create_good_repository() -> TestRepository {
    let repository = TestRepository::new();
    repository.write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 1)).commit_all("good");
    repository
}

/// Creates a repository with a failure introduced by the commit `culprit`, between unrelated commits.
fn create_broken_repository() -> TestRepository {
    let repository = create_good_repository();
    repository.write_file("go.mod", "module m\nrequire example.com/api v0.1.0\n").add_unrelated_commits("a", 4);
    repository.write_file("go.mod", "module m\nrequire example.com/api v0.2.0\n");
    repository
        .write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 6))
        .commit_all("culprit")
        .add_unrelated_commits("b", 5);
    repository
}

#[track_caller]
fn find_first_bad_subject(repository: &TestRepository, arguments: &str) -> String {
    let report =
        repository.run_command(&format!("{OFFLINE_BISECT} -o json {arguments}")).assert_exit_code(0).parse_json();
    report["commit"]["subject"].as_str().unwrap().to_owned()
}

#[test]
fn reports_failure_and_diff_with_server_confirmation() {
    let repository = create_broken_repository();
    repository.write_file("crds/widget.yaml", "uncommitted: [").write_file("staged", "").run_git("add staged");
    let report_paths = ["out.json", "out.xml"].map(|name| repository.0.0.resolve_path(name).display().to_string());
    let arguments =
        format!("bisect --k8s 1.30 --good good crds --json {} --junit {}", report_paths[0], report_paths[1]);
    let output = repository.run_command(&arguments).assert_exit_code(0);
    let output = output.assert_output_contains(&format!(
        "{} is the first bad commit\n  culprit\n",
        repository.run_git("rev-parse culprit")
    ));
    let output = output
        .assert_output_contains("should be less than or equal to 5")
        .assert_output_contains("-default: 1\n    +default: 6");
    let output = output
        .assert_output_contains("go.mod: example.com/api v0.1.0 → v0.2.0")
        .assert_output_contains("offline; confirmed by a real 1.30");
    assert!(!output.stdout.contains("other"), "the diff includes an unrelated field: {}", output.stdout);

    let report: Value = serde_json::from_str(&repository.0.0.read_file("out.json")).unwrap();
    // Two distinct inputs, each evaluated once by the validator and once by the server.
    assert_eq!((&report["confirmed"], &report["commits"], &report["judged"]), (&json!(true), &json!(10), &json!(4)));
    let junit = repository.0.0.read_file("out.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let failure = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.attribute("message").unwrap().starts_with(report["commit"]["hash"].as_str().unwrap()));
}

#[test]
fn runs_from_subdirectory_and_in_bare_repository() {
    let repository = create_broken_repository();
    repository.run_git("clone --bare . ../bare");
    for arguments in ["-C crds widget.yaml", "-C crds ..", "-C ../bare crds", "."] {
        assert_eq!(find_first_bad_subject(&repository, arguments), "culprit", "{arguments}");
    }
}

#[test]
fn searches_merged_branch_and_reports_merge_only_when_both_parents_pass() {
    let repository = create_good_repository();
    repository.run_git("switch --create side");
    repository
        .add_unrelated_commits("a", 2)
        .write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 6))
        .commit_all("culprit")
        .add_unrelated_commits("b", 2);
    repository.run_git("switch main");
    repository.add_unrelated_commits("c", 3).run_git("merge --no-edit side");
    assert_eq!(find_first_bad_subject(repository.add_unrelated_commits("d", 2), "crds"), "culprit");

    let repository = TestRepository::new();
    repository
        .write_manifests("crds/widget.yaml", &[build_crd("Widget", build_maximum_schema(9))])
        .commit_all("good")
        .run_git("switch --create side");
    repository
        .write_manifests("crds/sample.yaml", &[build_resource("Widget", "a", 7)])
        .commit_all("sample")
        .run_git("switch main");
    repository
        .write_manifests("crds/widget.yaml", &[build_crd("Widget", build_maximum_schema(5))])
        .commit_all("tighter")
        .run_git("merge side -m merge");
    repository
        .add_unrelated_commits("a", 2)
        .run_command(&format!("{OFFLINE_BISECT} crds"))
        .assert_exit_code(0)
        .assert_output_contains("\n  merge\n")
        .assert_output_contains("+maximum: 5");
}

#[test]
fn follows_renamed_files_and_directories() {
    let repository = create_broken_repository();
    repository.run_git("mv crds/widget.yaml crds/example.com_widgets.yaml");
    repository
        .commit_all("file")
        .add_unrelated_commits("c", 2)
        .write_file("config/README", "")
        .run_git("mv crds config/bases");
    repository.commit_all("folder").add_unrelated_commits("d", 12);
    for path in ["config/bases", "config/bases/example.com_widgets.yaml", "crds/widget.yaml", "."] {
        assert_eq!(find_first_bad_subject(&repository, path), "culprit", "{path}");
    }
}

#[test]
fn follows_symlinks_and_submodules() {
    let repository = create_broken_repository();
    std::os::unix::fs::symlink("crds", repository.0.0.resolve_path("repo/linked")).unwrap();
    repository.run_git("clone . ../upstream");
    repository.run_git("submodule add ../upstream vendored");
    repository.run_git("-C vendored checkout good");
    repository
        .write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 1))
        .commit_all("start")
        .run_git("-C vendored checkout culprit");
    repository
        .commit_all("bump")
        .write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 6))
        .commit_all("edit")
        .add_unrelated_commits("c", 1);
    let arguments = "bisect --offline --k8s 1.30 --good start";
    repository
        .run_command(&format!("{arguments} vendored/crds"))
        .assert_exit_code(0)
        .assert_output_contains("\n  bump\n");
    repository
        .run_command(&format!("{arguments} linked/widget.yaml"))
        .assert_exit_code(0)
        .assert_output_contains("\n  edit\n");
}

#[test]
fn ignores_preexisting_and_transient_failures_and_filters_by_match() {
    let repository = TestRepository::new();
    repository
        .write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 1))
        .write_manifests("crds/old.yaml", &build_crd_with_default("Old", 7));
    repository
        .write_file("crds/always-unreadable.yaml", "kind: [")
        .commit_all("good")
        .run_git("mv crds/old.yaml crds/older.yaml");
    repository.write_manifests("crds/older.yaml", &build_crd_with_default("Old", 8)).commit_all("moved");
    repository.write_manifests("crds/cog.yaml", &build_crd_with_default("Cog", 9)).add_unrelated_commits("a", 8);
    repository.write_manifests("crds/cog.yaml", &build_crd_with_default("Cog", 1)).commit_all("mended");
    repository
        .write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 6))
        .commit_all("culprit")
        .add_unrelated_commits("b", 2);
    repository
        .write_manifests("crds/bolt.yaml", &build_crd_with_default("Bolt", 6))
        .commit_all("second")
        .add_unrelated_commits("c", 2);
    assert_eq!(find_first_bad_subject(&repository, "crds"), "culprit");
    repository
        .run_command(&format!("{OFFLINE_BISECT} crds"))
        .assert_output_contains("also has 1 new failure from later commits");
    assert_eq!(find_first_bad_subject(&repository, "crds --match bolts.example"), "second");
    repository
        .run_command(&format!("{OFFLINE_BISECT} crds --match olds.example"))
        .assert_exit_code(2)
        .assert_output_contains("--good already has");
    repository
        .run_command(&format!("{OFFLINE_BISECT} crds --match nowhere"))
        .assert_exit_code(2)
        .assert_output_contains("contains the text of --match");
}

#[test]
fn supports_ignore_missing_crds_and_never_prints_secret_values() {
    let repository = create_good_repository();
    repository
        .write_manifests("crds/foreign.yaml", &[build_resource("SealedSecret", "a", "hunter2")])
        .commit_all("foreign");
    repository.write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 6)).commit_all("culprit");
    let output = repository
        .run_command(&format!("{OFFLINE_BISECT} crds -o json"))
        .assert_exit_code(0)
        .assert_output_contains(r#""subject": "foreign""#);
    assert!(!output.stdout.contains("hunter2"), "{}", output.stdout);
    assert_eq!(find_first_bad_subject(&repository, "crds --ignore-missing-crds"), "culprit");
}

#[test]
fn tracks_failure_across_object_rename() {
    let repository = create_broken_repository();
    repository
        .write_manifests("crds/widget.yaml", &build_crd_with_default("Gadget", 6))
        .commit_all("renamed")
        .add_unrelated_commits("c", 2);
    assert_eq!(find_first_bad_subject(&repository, "crds"), "culprit");
}

#[test]
fn skips_unreadable_commits_and_lists_remaining_candidates() {
    let repository = create_good_repository();
    repository.add_unrelated_commits("a", 1).write_file("crds/widget.yaml", "kind: [").add_unrelated_commits("b", 3);
    repository
        .write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 6))
        .commit_all("readable")
        .add_unrelated_commits("c", 2);
    let report = repository.run_command(&format!("{OFFLINE_BISECT} crds -o json")).assert_exit_code(1).parse_json();
    let candidates: Vec<_> =
        report["candidates"].as_array().unwrap().iter().map(|candidate| &candidate["subject"]).collect();
    assert_eq!(candidates, ["readable", "b2", "b1", "b0"]);
    assert_eq!((&report["commit"], &report["lastGood"]["subject"]), (&Value::Null, &json!("a0")));
    repository
        .run_command(&format!("{OFFLINE_BISECT} crds"))
        .assert_output_contains("is one of these 4")
        .assert_output_contains("skipped: crds/widget.yaml:");

    repository
        .write_manifests("crds/bolt.yaml", &build_crd_with_default("Bolt", 6))
        .commit_all("later")
        .add_unrelated_commits("d", 1);
    assert_eq!(find_first_bad_subject(&repository, "crds --match bolts"), "later");
}

/// Creates a repository whose CRD is generated by a script from the number in the file `size`.
fn create_repository_with_generator() -> TestRepository {
    let repository = TestRepository::new();
    let script =
        "cd \"$(git rev-parse --show-toplevel)\" && mkdir out && sed \"s/777/$(cat size)/\" template >out/crd.yaml";
    repository
        .write_file(".gitattributes", "size export-ignore")
        .write_file("generate.sh", script)
        .write_file("size", "1");
    repository
        .write_manifests("template", &build_crd_with_default("Widget", 777))
        .commit_all("good")
        .add_unrelated_commits("a", 2);
    repository.run_git("rm size");
    repository
        .write_file("generate.sh", "echo no size >&2; exit 7")
        .add_unrelated_commits("b", 3)
        .write_file("generate.sh", script);
    repository
        .write_file("size", "2")
        .add_unrelated_commits("c", 2)
        .write_file("size", "6")
        .commit_all("culprit")
        .add_unrelated_commits("d", 2);
    repository
}

#[test]
fn runs_generator_in_export_of_each_revision() {
    let repository = create_repository_with_generator();
    let run_with_generator = |arguments: &str, generator| {
        repository.assert_no_side_effects(|| {
            let mut command = repository.build_command(arguments);
            // With reftable, which git supports from 2.45, HEAD is not a file that can be written.
            CommandOutput::from_command(
                command.args(["--generate", generator]).env("GIT_DEFAULT_REF_FORMAT", "reftable"),
            )
        })
    };
    let output = run_with_generator(&format!("{OFFLINE_BISECT} out"), "sh generate.sh").assert_exit_code(0);
    output
        .assert_output_contains("\n  culprit\n")
        .assert_output_contains("skipped: --generate: `sh generate.sh` failed")
        .assert_output_contains("out/crd.yaml");
    run_with_generator(&format!("{OFFLINE_BISECT} out --bad b1"), "sh generate.sh")
        .assert_exit_code(2)
        .assert_output_contains("--bad cannot be rendered")
        .assert_output_contains("no size");
    repository
        .run_command(&format!("{OFFLINE_BISECT} out"))
        .assert_exit_code(2)
        .assert_output_contains("pass the command with --generate");
}

#[test]
fn sigint_stops_generator_and_leaves_repository_unchanged() {
    let repository = create_repository_with_generator();
    let output = repository.assert_no_side_effects(|| {
        let mut command = repository.build_command(&format!("{OFFLINE_BISECT} out"));
        let process = ChildProcess::spawn(command.args(["--generate", "touch litter; sleep 600; true"]));
        let generator_pid = wait_until(|| repository.0.find_pid("generator"));
        let output = process.signal_and_wait(Signal::INT);
        repository.0.assert_cleaned_up(&[generator_pid]);
        output
    });
    output.assert_exit_code(130);
}

#[test]
fn rejects_invalid_range_with_remedy() {
    let repository = create_broken_repository();
    repository.run_git(&format!(
        "clone --depth 2 --no-tags file://{} ../shallow",
        repository.0.0.resolve_path("repo").display()
    ));
    repository.write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 1)).commit_all("mended");
    for (arguments, expected_message) in [
        ("--good good --bad a3 crds", "--bad has no failure on 1.30; check --k8s"),
        ("--good b0 --bad b4 crds", "specify an older --good"),
        ("--good b4 --bad good crds", "seem to be swapped"),
        ("--good b4 --bad mended crds", "are the revisions swapped?"),
        ("--good HEAD crds", "the same commit"),
        ("--good typo crds", "`typo` does not resolve to a commit"),
        ("--good good crsd", "crsd is in neither --good nor --bad"),
        ("--good good -", "standard input has no git history"),
        ("--good HEAD~5 -C ../shallow crds", "git fetch --unshallow"),
    ] {
        repository
            .run_command(&format!("bisect --offline --k8s 1.30 {arguments}"))
            .assert_exit_code(2)
            .assert_output_contains(expected_message);
    }
    repository.run_git("-C ../shallow fetch --depth 1 origin tag good");
    repository
        .run_command(&format!("{OFFLINE_BISECT} -C ../shallow crds"))
        .assert_exit_code(2)
        .assert_output_contains("git fetch --unshallow");
}

#[test]
fn searches_built_in_kinds_offline_and_reports_unconfirmed_without_server() {
    let repository = create_broken_repository();
    let build_service = |port: u32| {
        [json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}, "spec": {"ports": [{"port": port}]}})]
    };
    repository
        .write_manifests("service.yaml", &build_service(80))
        .add_unrelated_commits("c", 2)
        .write_manifests("service.yaml", &build_service(70_000));
    let output = repository
        .commit_all("port")
        .add_unrelated_commits("d", 2)
        .run_command("bisect --k8s 1.30 --good good service.yaml")
        .assert_exit_code(0);
    output.assert_output_contains("\n  port\n").assert_output_contains("offline; confirmed by a real 1.30");

    let mut command = repository.build_command("bisect --k8s 1.30 --good good crds");
    command.env("CRDMATRIX_CACHE", repository.0.0.resolve_path("cache")).env("CRDMATRIX_SOURCES", "none");
    CommandOutput::from_command(command.env_remove("KUBEBUILDER_ASSETS"))
        .assert_exit_code(4)
        .assert_output_contains("\n  culprit\n")
        .assert_output_contains("not confirmed by a server");
}

/// A deliberately incorrect validator that rejects every object named `bolts.example.com`.
struct BoltRejectingExecutor;

impl PlanExecutor for BoltRejectingExecutor {
    fn execute_plan(&mut self, plan: &Plan, versions: &[Version]) -> Vec<VersionResults> {
        let mut results = OfflineExecutor.execute_plan(plan, versions);
        for (document, verdict) in plan.documents.iter().zip(&mut results[0].verdicts) {
            if ObjectView(&document.object).name() == "bolts.example.com" {
                *verdict = Some(Verdict::rejected(400, "no bolts").into());
            }
        }
        results
    }
}

#[test]
fn server_overrides_incorrect_validator_and_divergence_search_finds_commit() {
    let repository = create_good_repository();
    repository
        .add_unrelated_commits("a", 2)
        .write_manifests("crds/bolt.yaml", &build_crd_with_default("Bolt", 1))
        .commit_all("bolt")
        .add_unrelated_commits("b", 2);
    repository
        .write_manifests("crds/widget.yaml", &build_crd_with_default("Widget", 6))
        .commit_all("culprit")
        .add_unrelated_commits("c", 2);
    for (find_option, expected_subject, expected_method) in
        [("rejection", "culprit", "live"), ("divergence", "bolt", "divergence")]
    {
        let [repository_path, report_path] =
            ["repo", "out.json"].map(|name| repository.0.0.resolve_path(name).display().to_string());
        let arguments = format!(
            "crdmatrix bisect --k8s 1.30 --good good crds --find {find_option} -C {repository_path} --json {report_path}"
        );
        assert_eq!(crdmatrix::execute(arguments.split(' '), &mut BoltRejectingExecutor), Exit::Success);
        let report: Value = serde_json::from_str(&repository.0.0.read_file("out.json")).unwrap();
        assert_eq!([&report["commit"]["subject"], &report["search"]], [expected_subject, expected_method]);
    }
}
