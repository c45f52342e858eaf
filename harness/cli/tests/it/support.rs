//! Helpers to run the binary in a temporary directory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Returns the root directory of the checkout.
pub fn get_repository_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

/// A temporary directory in which a test writes files and runs commands.
pub struct TestDirectory(TempDir);

/// The exit code and captured output of a command.
#[derive(Debug)]
pub struct CommandOutput {
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl TestDirectory {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn resolve_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.resolve_path(name).parent().unwrap()).unwrap();
        fs::write(self.resolve_path(name), contents).unwrap();
        self
    }

    /// Writes each of `documents` on one line, with a `---` line after it.
    pub fn write_manifests(&self, name: &str, documents: &[Value]) -> &Self {
        self.write_file(name, documents.iter().map(|document| format!("{document}\n---\n")).collect::<String>())
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.resolve_path(name)).unwrap()
    }

    /// Builds a `crdmatrix` command with `arguments`, which are split at whitespace.
    pub fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crdmatrix"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("NO_COLOR", "1").env_remove("GITHUB_ACTIONS");
        command
    }

    pub fn run_command(&self, arguments: &str) -> CommandOutput {
        CommandOutput::from_command(&mut self.build_command(arguments))
    }
}

impl CommandOutput {
    pub fn from_command(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let decode = |bytes| String::from_utf8(bytes).unwrap();
        Self { exit_code: output.status.code(), stdout: decode(output.stdout), stderr: decode(output.stderr) }
    }

    #[track_caller]
    pub fn assert_exit_code(self, expected: i32) -> Self {
        assert_eq!(self.exit_code, Some(expected), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr contains `expected`.
    #[track_caller]
    pub fn assert_output_contains(self, expected: &str) -> Self {
        let output = format!("{}{}", self.stdout, self.stderr);
        assert!(output.contains(expected), "expected {expected:?} in the output:\n{output}");
        self
    }

    #[track_caller]
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
