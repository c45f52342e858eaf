//! Exports a commit's files to a temporary directory. The files are written directly because `git archive` omits
//! `export-ignore` paths and a checkout runs the repository's hooks and filters.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use super::repository::{EntryKind, Repository, TreeEntry, path_from_bytes};
use super::{CommandError, CreateTemporaryDirectory, GitError, TemporaryDirectory};
use crate::Error;

/// Initializes the export as a git repository that shares the source repository's objects, for scripts that query
/// git, and then runs the user's command. Arguments: object format, objects directory, commit, working directory,
/// command.
const GENERATE_SCRIPT: &str = r#"unset MAKEFLAGS MFLAGS MAKELEVEL $(git rev-parse --local-env-vars)
git init --quiet --template= --object-format="$1" && echo "$2" >.git/objects/info/alternates &&
git -c core.hooksPath=/dev/null update-ref --no-deref HEAD "$3" &&
git -c core.hooksPath=/dev/null -c core.fsmonitor=false read-tree HEAD && cd "./$4" && exec sh -c "$5""#;

/// An exported commit. Its directory is removed on drop, or when the process receives a termination signal.
pub(super) struct CommitExport {
    workspace: Box<dyn TemporaryDirectory>,
    pub root: PathBuf,
}

impl CommitExport {
    pub fn new(
        repository: &Repository,
        entries: &[TreeEntry],
        create_directory: CreateTemporaryDirectory,
    ) -> Result<Self, Error> {
        let workspace = create_directory().map_err(GitError::TemporaryDirectory)?;
        let directory = workspace
            .path()
            .canonicalize()
            .map_err(|error| Error::from_file_operation("open", workspace.path(), error))?;
        // Some generators derive the project name from the directory name.
        let root = directory.join("export").join(repository.root.file_name().unwrap_or("project".as_ref()));
        let export = Self { workspace, root };
        export.write_entries(repository, entries, &export.root)?;
        Ok(export)
    }

    fn write_entries(&self, repository: &Repository, entries: &[TreeEntry], root: &Path) -> Result<(), Error> {
        let is_safe_path = |entry: &&TreeEntry| {
            entry
                .path
                .components()
                .all(|component| matches!(component, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")))
        };
        let (submodules, mut files): (Vec<_>, Vec<_>) =
            entries.iter().filter(is_safe_path).partition(|entry| entry.kind == EntryKind::Submodule);
        // Create symlinks after all directories and files, so that no write follows a symlink.
        let parents = files.iter().filter_map(|entry| entry.path.parent()).chain([Path::new("")]);
        for directory in parents.map(|parent| root.join(parent)) {
            self.workspace
                .run_guarded_write(&mut || fs::create_dir_all(&directory))
                .map_err(|error| Error::from_file_operation("create", &directory, error))?;
        }
        for entry in submodules {
            // Skip a submodule that is not checked out or lacks the commit. An input that depends on it fails later.
            let directory = repository.root.join(&entry.path);
            let submodule = Repository::open(&directory).ok().filter(|submodule| submodule.root == directory);
            if let Some((entries, submodule)) =
                submodule.and_then(|submodule| Some((submodule.list_entries(&entry.object_id).ok()?, submodule)))
            {
                self.write_entries(&submodule, &entries, &root.join(&entry.path))?;
            }
        }
        files.sort_by_key(|entry| entry.kind == EntryKind::Symlink);
        repository.read_blobs(&files, |entry, contents| {
            self.workspace.run_guarded_write(&mut || create_entry(&root.join(&entry.path), entry.kind, contents))
        })
    }

    /// Runs the shell command `generator` in `working_directory`, relative to the export root. On failure, the error
    /// contains the tail of the command's output.
    pub fn run_generator(
        &self,
        repository: &Repository,
        commit: &str,
        working_directory: &Path,
        generator: &str,
    ) -> Result<(), String> {
        let run_git = |arguments: &[&str]| repository.run_for_text(arguments).map_err(|error| error.to_string());
        let objects_directory = repository.root.join(run_git(&["rev-parse", "--git-path", "objects"])?);
        let mut shell = Command::new("sh");
        shell
            .args(["-c", GENERATE_SCRIPT, "sh", &run_git(&["rev-parse", "--show-object-format"])?])
            .arg(objects_directory)
            .arg(commit);
        shell.arg(working_directory).arg(generator).current_dir(&self.root).process_group(0);
        self.workspace.run_command("generator", shell).map_err(|error| match error {
            CommandError::Failed { status, output } => {
                format!("`{generator}` failed ({status})\n{output}").trim_end().to_owned()
            }
            CommandError::Spawn(cause) => cause.to_string(),
        })
    }
}

fn create_entry(path: &Path, kind: EntryKind, contents: &mut dyn Read) -> io::Result<()> {
    if kind == EntryKind::Symlink {
        let mut target = Vec::new();
        contents.read_to_end(&mut target)?;
        return symlink(path_from_bytes(&target), path);
    }
    let mode = if kind == EntryKind::Executable { 0o777 } else { 0o666 };
    io::copy(contents, &mut File::options().write(true).create(true).truncate(true).mode(mode).open(path)?).map(drop)
}
