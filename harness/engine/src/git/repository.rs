//! Runs git. Only plumbing commands are used: they are read-only, and their output does not depend on configuration.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Serialize;

use super::GitError;
use crate::Error;

/// A git repository, bare or with a work tree.
#[derive(Debug)]
pub struct Repository {
    /// The root of the work tree or, for a bare repository, the directory that was passed to `open`.
    pub(super) root: PathBuf,
}

/// The metadata that identifies a commit in reports.
#[derive(Debug, Clone, Serialize)]
#[allow(missing_docs)]
pub struct Commit {
    pub hash: String,
    pub author: String,
    pub date: String,
    pub subject: String,
}

/// A file, symlink or submodule in a commit's tree.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct TreeEntry {
    pub path: PathBuf,
    pub kind: EntryKind,
    pub object_id: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum EntryKind {
    File,
    Executable,
    Symlink,
    Submodule,
}

impl Repository {
    /// Opens the repository that contains `directory`.
    pub fn open(directory: &Path) -> Result<Self, Error> {
        let initial = Self {
            root: directory.canonicalize().map_err(|error| Error::from_file_operation("open", directory, error))?,
        };
        let relative_root = initial
            .run_for_text(&["rev-parse", "--show-cdup"])
            .map_err(|error| Error::from_file_operation("open", &initial.root, error))?;
        Ok(Self {
            root: initial
                .root
                .join(relative_root)
                .canonicalize()
                .map_err(|error| Error::from_file_operation("open", directory, error))?,
        })
    }

    /// Returns the hash of the commit that `revision` refers to.
    pub fn resolve_revision(&self, revision: &str) -> Result<String, Error> {
        self.run_for_text(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]).map_err(
            |_| {
                let error = GitError::UnknownRevision { revision: revision.to_owned(), root: self.root.clone() };
                if self.is_shallow() { GitError::ShallowClone(error.into()) } else { error }.into()
            },
        )
    }

    /// Returns the root of the work tree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the tag that is nearest to `HEAD` among its ancestors, including `HEAD` itself.
    pub fn find_latest_tag(&self) -> Result<String, Error> {
        self.run_for_text(&["describe", "--tags", "--abbrev=0"]).map_err(|_| {
            let error = GitError::NoTag { root: self.root.clone() };
            if self.is_shallow() { GitError::ShallowClone(error.into()) } else { error }.into()
        })
    }

    /// Returns the absolute paths of the files that are in the index although a `.gitignore` matches them.
    pub(crate) fn list_tracked_ignored_files(&self) -> Result<Vec<PathBuf>, Error> {
        // Reading the index would start the file system monitor that the repository configures.
        let options = ["-c", "core.fsmonitor=false"];
        let command = ["ls-files", "-z", "--cached", "--ignored", "--exclude-per-directory=.gitignore"];
        let output = self.run_for_text(&[&options[..], &command].concat())?;
        Ok(split_records(output.as_bytes()).map(|path| self.root.join(path_from_bytes(path))).collect())
    }

    /// Returns the URL of each remote. Errors if there is none.
    pub(crate) fn list_remote_urls(&self) -> Result<Vec<String>, Error> {
        let output = self.run_for_text(&["config", "--get-regexp", r"^remote\..*\.url$"])?;
        Ok(output.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect())
    }

    /// Returns true if this is a shallow clone.
    pub fn is_shallow(&self) -> bool {
        self.run_for_text(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|output| output == "true")
    }

    /// Returns the commits in `base..tip`, children first. Each item is a commit hash followed by its parents' hashes.
    pub fn list_commits_between(&self, base: &str, tip: &str) -> Result<Vec<Vec<String>>, Error> {
        let listing = self.run_for_text(&["rev-list", "--topo-order", "--parents", tip, &format!("^{base}"), "--"])?;
        Ok(listing.lines().map(|line| line.split(' ').map(String::from).collect()).collect())
    }

    /// Returns true if the commits `first` and `second` have a common ancestor.
    pub fn has_common_ancestor(&self, first: &str, second: &str) -> bool {
        self.run_for_text(&["merge-base", first, second]).is_ok()
    }

    /// Returns the author, date and subject of the commit `hash`.
    pub fn get_commit(&self, hash: &str) -> Result<Commit, Error> {
        let text = self.run_for_text(&["rev-list", "-1", "--encoding=UTF-8", "--format=%an%n%as%n%s", hash, "--"])?;
        let mut lines = text.lines().skip(1);
        let [author, date, subject] = std::array::from_fn(|_| lines.next().unwrap_or_default().to_owned());
        Ok(Commit { hash: hash.to_owned(), author, date, subject })
    }

    /// Returns the paths of the files that differ between the commits `old` and `new`.
    pub fn list_changed_files(&self, old: &str, new: &str) -> Result<Vec<PathBuf>, Error> {
        Ok(split_records(&self.run_for_bytes(&["diff-tree", "-r", "-z", "--name-only", old, new], &[])?)
            .map(path_from_bytes)
            .collect())
    }

    /// Returns the contents of `path` at `commit`, or an empty string if the file does not exist.
    pub fn read_file(&self, commit: &str, path: &Path) -> String {
        self.run_for_text(&["cat-file", "blob", &format!("{commit}:{}", path.display())]).unwrap_or_default()
    }

    /// Calls `visit` with the path and the text of each file of `commit` that `is_selected` accepts.
    pub(crate) fn visit_files(
        &self,
        commit: &str,
        is_selected: impl Fn(&Path) -> bool,
        mut visit: impl FnMut(&Path, &str),
    ) -> Result<(), Error> {
        let entries = self.list_entries(commit)?;
        let files = entries.iter().filter(|entry| matches!(entry.kind, EntryKind::File | EntryKind::Executable));
        let selected: Vec<_> = files.filter(|entry| is_selected(&entry.path)).collect();
        self.read_blobs(&selected, |entry, contents| {
            let mut bytes = Vec::new();
            contents.read_to_end(&mut bytes)?;
            visit(&entry.path, &String::from_utf8_lossy(&bytes));
            Ok(())
        })
    }

    pub(super) fn list_entries(&self, commit: &str) -> Result<Vec<TreeEntry>, Error> {
        let parse_entry = |record: &[u8]| {
            let (header, path) = record.split_at(record.iter().position(|&byte| byte == b'\t')?);
            let mut fields = str::from_utf8(header).ok()?.split(' ');
            let kind = match fields.next()? {
                "100755" => EntryKind::Executable,
                "120000" => EntryKind::Symlink,
                "160000" => EntryKind::Submodule,
                _ => EntryKind::File,
            };
            Some(TreeEntry { path: path_from_bytes(&path[1..]), kind, object_id: fields.nth(1)?.to_owned() })
        };
        Ok(split_records(&self.run_for_bytes(&["ls-tree", "-r", "-z", "--full-tree", commit], &[])?)
            .filter_map(parse_entry)
            .collect())
    }

    /// Calls `consume` with the contents of each of `entries`, in order.
    pub(super) fn read_blobs(
        &self,
        entries: &[&TreeEntry],
        mut consume: impl FnMut(&TreeEntry, &mut dyn Read) -> io::Result<()>,
    ) -> Result<(), Error> {
        let object_ids: String = entries.iter().flat_map(|entry| [entry.object_id.as_str(), "\n"]).collect();
        self.run_git(&["cat-file", "--batch"], object_ids.as_bytes(), |output| {
            entries.iter().try_for_each(|entry| {
                let mut header = String::new();
                output.read_line(&mut header)?;
                let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
                let size =
                    size.ok_or_else(|| io::Error::other(format!("missing blob for {}", entry.path.display())))?;
                consume(entry, &mut output.take(size))?;
                output.read_exact(&mut [0])
            })
        })
    }

    pub(super) fn run_for_text(&self, arguments: &[&str]) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.run_for_bytes(arguments, &[])?).trim_end_matches('\n').to_owned())
    }

    pub(super) fn run_for_bytes(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.run_git(arguments, input, |output| output.read_to_end(&mut bytes).map(drop))?;
        Ok(bytes)
    }

    fn run_git(
        &self,
        arguments: &[&str],
        input: &[u8],
        read_stdout: impl FnOnce(&mut dyn BufRead) -> io::Result<()>,
    ) -> Result<(), Error> {
        tracing::debug!(?arguments, directory = ?self.root, "running git");
        let mut git = Command::new("git");
        git.args(["--no-optional-locks", "--literal-pathspecs"]).args(arguments).current_dir(&self.root);
        let spawn_result = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawn_result.map_err(GitError::Spawn)?;
        let (stdin, stdout) = (child.stdin.take(), child.stdout.take());
        let (read_result, wait_result) = std::thread::scope(|scope| {
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            let wait_thread = scope.spawn(|| child.wait_with_output());
            let read_result = stdout.map_or(Ok(()), |stdout| read_stdout(&mut BufReader::new(stdout)));
            (read_result, wait_thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let reason = match (read_result, wait_result) {
            (_, Ok(output)) if !output.status.success() && !output.stderr.is_empty() => {
                String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ").to_owned()
            }
            (Err(error), _) | (_, Err(error)) => error.to_string(),
            (Ok(()), Ok(output)) if output.status.success() => return Ok(()),
            (Ok(()), Ok(output)) => output.status.to_string(),
        };
        Err(GitError::Command { subcommand: arguments[0].to_owned(), reason }.into())
    }
}

/// Splits the NUL-separated output of a git command run with `-z`.
pub(super) fn split_records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

pub(super) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
