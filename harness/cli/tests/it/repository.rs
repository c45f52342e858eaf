//! A temporary git repository for tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::process::TestEnvironment;
use crate::support::CommandOutput;

/// A git repository in the `repo` directory of a [`TestEnvironment`].
pub struct TestRepository(pub TestEnvironment);

impl TestRepository {
    pub fn new() -> Self {
        let repository = Self(TestEnvironment::new());
        repository.write_file("README", "").run_git("init --initial-branch main");
        repository
    }

    pub fn run_git(&self, arguments: &str) -> String {
        let mut command = Command::new("git");
        command.args([
            "-c",
            "user.name=Tester",
            "-c",
            "user.email=tester@example.com",
            "-c",
            "protocol.file.allow=always",
        ]);
        command.args(arguments.split(' ')).current_dir(self.0.0.resolve_path("repo"));
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        CommandOutput::from_command(&mut command).assert_exit_code(0).stdout.trim().to_owned()
    }

    pub fn write_file(&self, name: &str, text: &str) -> &Self {
        self.0.0.write_file(&format!("repo/{name}"), text);
        self
    }

    pub fn write_manifests(&self, name: &str, documents: &[Value]) -> &Self {
        let texts: Vec<_> = documents.iter().map(|document| serde_yaml::to_string(document).unwrap()).collect();
        self.write_file(name, &texts.join("---\n"))
    }

    /// Commits all changes with the subject `tag`, and tags the commit with the same name.
    pub fn commit_all(&self, tag: &str) -> &Self {
        self.run_git("add --all");
        self.run_git(&format!("commit --allow-empty --message {tag}"));
        self.run_git(&format!("tag {tag}"));
        self
    }

    /// Adds `count` commits that change only the file `name`, which is not a manifest.
    pub fn add_unrelated_commits(&self, name: &str, count: usize) -> &Self {
        (0..count)
            .fold(self, |_, index| self.write_file(name, &index.to_string()).commit_all(&format!("{name}{index}")))
    }

    pub fn build_command(&self, arguments: &str) -> Command {
        let mut command = self.0.build_command(arguments);
        command.current_dir(self.0.0.resolve_path("repo"));
        command
    }

    /// Runs `command`, and asserts that the repository is byte-identical afterwards and that no workspace remains.
    #[track_caller]
    pub fn assert_no_side_effects(&self, command: impl FnOnce() -> CommandOutput) -> CommandOutput {
        let snapshot = snapshot_files(&self.0.0.resolve_path("repo"));
        let output = command();
        assert!(snapshot == snapshot_files(&self.0.0.resolve_path("repo")), "the repository changed");
        self.0.assert_cleaned_up(&[]);
        output
    }

    #[track_caller]
    pub fn run_command(&self, arguments: &str) -> CommandOutput {
        self.assert_no_side_effects(|| CommandOutput::from_command(&mut self.build_command(arguments)))
    }
}

fn snapshot_files(path: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let descendants = fs::read_dir(path).into_iter().flatten().flat_map(|entry| snapshot_files(&entry.unwrap().path()));
    descendants.chain([(path.to_owned(), fs::read(path).unwrap_or_default())]).collect()
}
