//! The GitHub Actions workflow that `crdmatrix init --github` writes.

use std::path::{Path, PathBuf};

use crdmatrix_engine::files;
use crdmatrix_engine::plan::get_parent_directory;
use crdmatrix_engine::text::escape_multiline;

use crate::Error;

const TEMPLATE: &str = include_str!("init_workflow.template");
const WORKFLOW_FILE: &str = ".github/workflows/crdmatrix.yml";
const PLACEHOLDER_REPOSITORY: &str = "OWNER/crdmatrix";

/// A workflow that runs one matrix file.
pub(super) struct Workflow {
    path: PathBuf,
    /// Relative to the root of the repository.
    matrix_path: PathBuf,
    action_repository: Option<String>,
}

impl Workflow {
    /// Locates the workflow in the repository that contains `matrix_path`. Errors if it already exists.
    pub fn new(matrix_path: &Path, action_repository: Option<&str>) -> Result<Self, Error> {
        let directory = get_parent_directory(matrix_path);
        let root = directory.ancestors().find(|ancestor| ancestor.join(".git").exists());
        let root = root.ok_or_else(|| Error::NoRepositoryForWorkflow { path: matrix_path.to_owned() })?;
        let path = root.join(WORKFLOW_FILE);
        if path.symlink_metadata().is_ok() {
            return Err(Error::WorkflowExists { path });
        }
        let relative_directory = directory.strip_prefix(root).unwrap_or(&directory);
        // The release workflow sets this variable, so that a released binary refers to its own repository.
        let action_repository = action_repository.or(option_env!("CRDMATRIX_ACTION_REPOSITORY"));
        Ok(Self {
            path,
            matrix_path: relative_directory.join(matrix_path.file_name().unwrap_or_default()),
            action_repository: action_repository.map(str::to_owned),
        })
    }

    /// Writes the file, and returns the message for the user.
    pub fn write(&self) -> Result<String, Error> {
        let repository = self.action_repository.as_deref().unwrap_or(PLACEHOLDER_REPOSITORY);
        let action = format!("{repository}/.github/actions/crdmatrix@v{}", env!("CARGO_PKG_VERSION"));
        // GitHub evaluates expressions in quoted strings too.
        let matrix_path = serde_json::Value::from(self.matrix_path.to_string_lossy().replace("${{", "${{ '${{' }}"));
        let text = TEMPLATE.replace("@ACTION@", &action).replace("@MATRIX@", &matrix_path.to_string());
        files::write_atomically(&self.path, |out| out.write_all(text.as_bytes()))?;
        let mut message = format!("Wrote {}.\n", escape_multiline(&self.path.to_string_lossy()));
        if self.action_repository.is_none() {
            message += &format!("Replace {PLACEHOLDER_REPOSITORY} in it with the repository that hosts crdmatrix.\n");
        }
        Ok(message)
    }
}

/// Accepts a GitHub repository written as `OWNER/NAME`.
pub(super) fn parse_repository(text: &str) -> Result<String, &'static str> {
    let is_valid = |part: &str| {
        !part.is_empty() && part.chars().all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
    };
    match text.split_once('/') {
        Some((owner, name)) if is_valid(owner) && is_valid(name) => Ok(text.to_owned()),
        _ => Err("expected OWNER/NAME"),
    }
}
