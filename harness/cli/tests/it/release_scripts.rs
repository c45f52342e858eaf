//! Tests the scripts that install a release, against a release in a local directory.

use std::process::Command;

use crate::support::{CommandOutput, TestDirectory, get_repository_root};

/// Publishes a stub binary as the release v1.2.3 of the git repository `origin`, and clones that into `checkout`.
const CREATE_RELEASE: &str = r#"
mkdir -p origin/.github && cp -R "$SCRIPTS" origin/.github/ && cd origin
echo 'version = "1.2.3"' >Cargo.toml
git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm release && git tag v1.2.3
git clone -q --no-tags "file://$PWD" ../checkout
mkdir -p releases/download/v1.2.3 && cd releases/download/v1.2.3
printf '#!/bin/sh\necho "release binary: $*"\n' >crdmatrix && chmod +x crdmatrix
for platform in Linux-x86_64 Linux-aarch64 Darwin-x86_64 Darwin-arm64; do
  tar -czf crdmatrix-$platform.tar.gz crdmatrix && shasum -a 256 crdmatrix-$platform.tar.gz >crdmatrix-$platform.tar.gz.sha256
done
"#;
const RUN_HOOK: &str = "GIT_DIR=/nonexistent checkout/.github/release/pre-commit-hook check 'a b'";

fn run_shell(directory: &TestDirectory, script: &str) -> CommandOutput {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(directory.resolve_path(""));
    command.env("SCRIPTS", get_repository_root().join(".github/release")).env("GIT_CONFIG_GLOBAL", "/dev/null");
    CommandOutput::from_command(&mut command)
}

fn create_release() -> TestDirectory {
    let directory = TestDirectory::new();
    run_shell(&directory, CREATE_RELEASE).assert_exit_code(0);
    directory
}

#[test]
fn pre_commit_hook_downloads_the_release_binary_once() {
    let directory = create_release();
    run_shell(&directory, RUN_HOOK).assert_exit_code(0).assert_output_contains("release binary: check a b");
    run_shell(&directory, &format!("rm -rf origin; {RUN_HOOK}")).assert_exit_code(0);
}

#[test]
fn pre_commit_hook_installs_nothing_after_a_checksum_mismatch() {
    let directory = create_release();
    run_shell(&directory, "for archive in origin/releases/download/*/*.gz; do echo >>$archive; done");
    run_shell(&directory, RUN_HOOK).assert_exit_code(1).assert_output_contains("did NOT match");
    assert!(!directory.resolve_path("checkout/target/installed/bin/crdmatrix").exists());
}

#[test]
fn formula_has_the_checksum_of_each_archive_and_fails_without_one() {
    let directory = create_release();
    let script = r#""$SCRIPTS/print-formula" https://example.com/tool v1.2.3 origin/releases/download/v1.2.3"#;
    let checksum_file = "origin/releases/download/v1.2.3/crdmatrix-Darwin-arm64.tar.gz.sha256";
    let checksum = &directory.read_file(checksum_file)[..64];
    let expected =
        format!("/tool/releases/download/v1.2.3/crdmatrix-Darwin-arm64.tar.gz\"\n      sha256 \"{checksum}\"");
    run_shell(&directory, script).assert_exit_code(0).assert_output_contains(&expected);
    run_shell(&directory, &format!("rm {checksum_file}; {script}")).assert_exit_code(1);
}
