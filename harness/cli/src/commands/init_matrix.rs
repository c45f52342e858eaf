//! Formats the matrix file that `crdmatrix init` writes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crdmatrix_core::GroupKind;
use crdmatrix_engine::files::compute_relative_path;
use crdmatrix_engine::sources::format_exclude_glob;

use super::init_sets::{InputKey, Repository, SetDraft, SetName};

const HEADER: &str = include_str!("init.template");

const SKIP_COMMENT: &str = concat!(
    "    # The repository has no CRD for these kinds. To validate one, remove it here, and add its source under\n",
    "    # `crds` (a path, a URL, git+URL@TAG#PATH or helm+URL/CHART@VERSION) or add `catalog: datree` above.\n",
);

/// The settings that all sets share.
pub(super) struct MatrixWriter<'a> {
    /// The canonical directory of the matrix file.
    pub directory: PathBuf,
    pub k8s: &'a str,
    pub catalogs: &'a [String],
    /// The kinds that neither the repository, the lock file nor a catalog defines.
    pub third_party_kinds: BTreeSet<GroupKind<'a>>,
}

impl MatrixWriter<'_> {
    pub fn format_matrix<'a>(&self, repository: &Repository<'a>, sets: &[SetDraft<'a>]) -> String {
        let mut text = format!("{HEADER}k8s: {}\n", quote_text(self.k8s));
        if !self.catalogs.is_empty() {
            let format_catalog = |name: &String| match Path::new(name).canonicalize() {
                Ok(path) => self.format_path(&path),
                Err(_) => quote_text(name),
            };
            text +=
                &format!("catalog: [{}]\n", self.catalogs.iter().map(format_catalog).collect::<Vec<_>>().join(", "));
        }
        text += "sets:\n";
        let mut names = BTreeSet::new();
        for set in sets {
            let mut name = match set.name {
                SetName::Fixed(name) => name.to_owned(),
                SetName::Directory(path) => compute_relative_path(&self.directory, path).display().to_string(),
            };
            while !names.insert(name.clone()) {
                name += "/";
            }
            let set_text = self.format_set(&name, set, repository);
            match set.missing_requirement {
                None => text += &set_text,
                Some(requirement) => {
                    text += &format!("  # This set needs {requirement}:\n");
                    text.extend(set_text.lines().map(|line| format!("  # {}\n", &line[2..])));
                }
            }
        }
        text
    }

    fn format_set<'a>(&self, name: &str, set: &SetDraft<'a>, repository: &Repository<'a>) -> String {
        let [crd_paths, mut paths] = repository.list_crd_paths(set);
        let mut text = format!("  - name: {}\n", quote_text(name));
        match set.key {
            InputKey::Paths => paths = [set.paths.clone(), paths].concat(),
            InputKey::Kustomize => text += &self.format_paths("kustomize", &set.paths),
            InputKey::Helm => {
                text.extend(set.paths.iter().map(|path| format!("    helm: {{chart: {}}}\n", self.format_path(path))))
            }
        }
        text += &self.format_paths("paths", &paths);
        text += &self.format_paths("crds", &crd_paths);
        let format_exclusion = |(path, requirement): &(&Path, Option<&str>)| {
            let glob = quote_text(&format_exclude_glob(&compute_relative_path(&self.directory, path)));
            format!(
                "{glob} # {}",
                requirement.map_or("test data".to_owned(), |requirement| format!("needs {requirement}"))
            )
        };
        text += &format_list("exclude", set.exclusions.iter().map(format_exclusion));
        let kinds = set.list_undefined_kinds().into_iter().filter(|kind| self.third_party_kinds.contains(kind));
        let skip_list = format_list("skip", kinds.map(|kind| quote_text(&format!("{}/{}", kind.group, kind.kind))));
        if skip_list.is_empty() { text } else { text + SKIP_COMMENT + &skip_list }
    }

    fn format_paths(&self, key: &str, paths: &[&Path]) -> String {
        format_list(key, paths.iter().map(|path| self.format_path(path)))
    }

    fn format_path(&self, path: &Path) -> String {
        quote_text(&compute_relative_path(&self.directory, path).to_string_lossy())
    }
}

/// Returns the list `key` of a set, or nothing if there are no `items`.
fn format_list(key: &str, items: impl Iterator<Item = String>) -> String {
    let lines: String = items.map(|item| format!("      - {item}\n")).collect();
    if lines.is_empty() { lines } else { format!("    {key}:\n{lines}") }
}

fn quote_text(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
