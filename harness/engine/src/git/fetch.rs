//! Fetches one commit of a remote repository, and reads files from it without a checkout.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use super::repository::split_records;
use super::{GitError, Repository};
use crate::Error;
use crate::crd_sources::Url;

/// Fetches the refspec `$1` into a new bare repository in the current directory. The URL is in the environment, where
/// it is neither an option nor visible in a process list. The other arguments are options of git itself.
const FETCH_SCRIPT: &str = r#"refspec=$1; shift; unset GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY
export GIT_DIR="$PWD/source.git"; git init --quiet --bare --template= &&
exec git "$@" --config-env=remote.source.url=CRDMATRIX_GIT_URL -c core.hooksPath=/dev/null -c maintenance.auto=false \
  fetch --quiet --depth=1 --no-tags --no-write-fetch-head -- source "$refspec""#;

const GIT_DIRECTORY_OPTION: &str = "--git-dir=source.git";
const FETCHED_REF: &str = "refs/source";

/// Returns the command that fetches `revision`, a tag or a full commit hash, from `url`. It never prompts.
pub(crate) fn build_fetch_command(url: &Url, revision: &str) -> Command {
    let is_hash = revision.len() == 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    let refspec = format!("{}{revision}:{FETCHED_REF}", if is_hash { "" } else { "refs/tags/" });
    let mut command = Command::new("sh");
    command.args(["-c", FETCH_SCRIPT, "sh", &refspec]);
    if url.has_private_user_info() {
        // A credential helper would store the password.
        command.args(["-c", "credential.helper="]);
    }
    command.env("CRDMATRIX_GIT_URL", url.expose_credentials()).env("GIT_TERMINAL_PROMPT", "0");
    command.env("SSH_ASKPASS", "false").env("SSH_ASKPASS_REQUIRE", "force");
    command
}

/// Returns the text of each YAML or JSON file under `path` that contains `needle`, by its path. `directory` is where
/// [`build_fetch_command`] ran. Errors if the texts are longer than `max_bytes` in total.
pub(crate) fn read_fetched_files(
    directory: &Path,
    path: &str,
    needle: &str,
    max_bytes: u64,
) -> Result<BTreeMap<String, String>, Error> {
    let repository = Repository { root: directory.to_owned() };
    let run_git = |arguments: &[&str]| repository.run_for_bytes(&[&[GIT_DIRECTORY_OPTION], arguments].concat(), &[]);
    let pathspec = if path.is_empty() { "." } else { path };
    let listing = run_git(&["ls-tree", "-r", "-z", "--long", FETCHED_REF, "--", pathspec])?;
    if listing.is_empty() {
        return Err(GitError::MissingPath { path: pathspec.to_owned() }.into());
    }
    let (mut files, mut total_bytes) = (BTreeMap::new(), 0u64);
    for record in split_records(&listing).map(String::from_utf8_lossy) {
        let Some((header, file_path)) = record.split_once('\t') else { continue };
        let ["100644" | "100755", _, object_id, size] = header.split_whitespace().collect::<Vec<_>>()[..] else {
            continue;
        };
        if ![".yaml", ".yml", ".json"].iter().any(|extension| file_path.ends_with(extension)) {
            continue;
        }
        total_bytes = total_bytes.saturating_add(size.parse().unwrap_or(u64::MAX));
        if total_bytes > max_bytes {
            return Err(GitError::TooLarge { path: pathspec.to_owned(), max_bytes }.into());
        }
        let source = crdmatrix_yaml::Source::from_bytes(run_git(&["cat-file", "blob", object_id])?);
        if source.text().contains(needle) {
            files.insert(file_path.to_owned(), source.text().to_owned());
        }
    }
    Ok(files)
}
