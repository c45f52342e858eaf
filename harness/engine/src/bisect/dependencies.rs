//! Detects the dependency versions that a commit changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crdmatrix_core::Value;
use crdmatrix_yaml::Source;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::git::Repository;
use crate::sources::KUSTOMIZATION_FILE_NAMES;

/// A version change of one dependency. `from` is empty if it was added, and `to` if it was removed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct DependencyChange {
    pub file: String,
    pub name: String,
    pub from: String,
    pub to: String,
}

/// Pairs of dependency name and version.
type PinnedVersions = Vec<(String, String)>;

pub(super) fn find_dependency_changes(
    repository: &Repository,
    old_commit: &str,
    new_commit: &str,
) -> Result<Vec<DependencyChange>, Error> {
    let mut changes = Vec::new();
    let mut paths = repository.list_changed_files(old_commit, new_commit)?;
    paths.sort_by_key(|path| path.iter().count());
    for path in paths.iter().filter(|path| !path.iter().any(|component| component == "vendor")) {
        if let Some(parse) = select_parser(path) {
            changes.extend(diff_versions(
                path,
                parse(&repository.read_file(old_commit, path)),
                parse(&repository.read_file(new_commit, path)),
            ));
        }
    }
    Ok(changes)
}

fn select_parser(path: &Path) -> Option<fn(&str) -> PinnedVersions> {
    Some(match path.file_name()?.to_str()? {
        "go.mod" => parse_go_mod,
        "Cargo.lock" => parse_cargo_lock,
        "Chart.lock" | "Chart.yaml" => {
            |text| read_dependency_list(&parse_first_document(text), "dependencies", &["version"])
        }
        name if KUSTOMIZATION_FILE_NAMES.contains(&name) => parse_kustomization,
        _ => return None,
    })
}

fn diff_versions(path: &Path, old: PinnedVersions, new: PinnedVersions) -> Vec<DependencyChange> {
    let mut versions = BTreeMap::<_, [BTreeSet<_>; 2]>::new();
    for (side, pinned_versions) in [old, new].into_iter().enumerate() {
        pinned_versions
            .into_iter()
            .for_each(|(name, version)| _ = versions.entry(name).or_default()[side].insert(version));
    }
    let format_difference = |side_versions: &BTreeSet<String>, other_versions| {
        side_versions.difference(other_versions).cloned().collect::<Vec<_>>().join(", ")
    };
    let changed_versions = versions.iter().filter(|(_, [old, new])| old != new);
    let file = path.display().to_string();
    changed_versions
        .map(|(name, [old, new])| DependencyChange {
            file: file.clone(),
            name: name.clone(),
            from: format_difference(old, new),
            to: format_difference(new, old),
        })
        .collect()
}

fn parse_go_mod(text: &str) -> PinnedVersions {
    let parse_line = |line: &str| {
        let tokens: Vec<_> = line.split("//").next()?.split_whitespace().collect();
        match tokens.strip_prefix(&["require"]).or(tokens.strip_prefix(&["replace"])).unwrap_or(&tokens) {
            [name, version] if name.contains('.') && is_version(version) => {
                Some((name.to_string(), version.to_string()))
            }
            [name, "=>", target @ ..] | [name, _, "=>", target @ ..] => {
                Some((format!("{name} (replaced)"), target.join(" ")))
            }
            _ => None,
        }
    };
    text.lines().filter_map(parse_line).collect()
}

fn parse_cargo_lock(text: &str) -> PinnedVersions {
    #[derive(Default, Deserialize)]
    struct Lockfile {
        #[serde(default, rename = "package")]
        packages: Vec<Package>,
    }
    #[derive(Deserialize)]
    struct Package {
        name: String,
        version: String,
        #[serde(default)]
        source: String,
    }
    let to_pinned_version = |Package { name, version, source }| {
        // A git dependency can change its commit without changing its version.
        match source.strip_prefix("git+").and_then(|url| url.rsplit_once('#')) {
            Some((_, hash)) => (name, format!("{version} ({hash:.9})")),
            None => (name, version),
        }
    };
    toml::from_str::<Lockfile>(text).unwrap_or_default().packages.into_iter().map(to_pinned_version).collect()
}

fn parse_kustomization(text: &str) -> PinnedVersions {
    let root = parse_first_document(text);
    let sources = ["resources", "bases", "components"].into_iter().flat_map(|key| root.get_field(key).items());
    let remote_sources = sources.filter_map(Value::as_str).filter_map(|source| {
        let (url, query) = source.split_once('?').unwrap_or((source, ""));
        let query_version = query
            .split('&')
            .find_map(|parameter| parameter.strip_prefix("ref=").or(parameter.strip_prefix("version=")));
        let find_path_version = || url.split_once("://")?.1.split('/').skip(1).find(|segment| is_version(segment));
        query_version
            .map(|version| (url.to_owned(), version))
            .or_else(|| find_path_version().map(|version| (url.replace(version, "*"), version)))
    });
    let remote_sources = remote_sources.map(|(name, version)| (name, version.to_owned()));
    remote_sources
        .chain(read_dependency_list(&root, "helmCharts", &["version"]))
        .chain(read_dependency_list(&root, "images", &["newTag", "digest"]))
        .collect()
}

fn parse_first_document(text: &str) -> Value {
    crdmatrix_yaml::read(&Source::from_text(text))
        .into_iter()
        .flatten()
        .next()
        .map(|document| document.value().clone())
        .unwrap_or_default()
}

/// Returns the name of each entry in the list `key`, with the first of `version_fields` that the entry has.
fn read_dependency_list(root: &Value, key: &str, version_fields: &[&str]) -> PinnedVersions {
    let parse_entry = |entry: &Value| {
        let version = version_fields.iter().find_map(|field| entry.get(field))?;
        Some((
            entry.get_str("name").to_owned(),
            version.as_str().map(String::from).or(version.as_number().map(|number| number.to_string()))?,
        ))
    };
    root.get_field(key).items().iter().filter_map(parse_entry).collect()
}

fn is_version(token: &str) -> bool {
    token.trim_start_matches('v').split_once('.').is_some_and(|(major, _)| major.parse::<u32>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detects_version_changes_in_each_file_type() {
        let go_mod = "module a.io/m\ngo 1.2%\nrequire b.io/x v1.%.0\nrequire (\n\tc.io/y v2.0.0 // indirect\n)\nreplace d.io/z => e.io/z v0.%.0\n";
        let cargo_lock = "version = %\n[[package]]\nname = \"a\"\nversion = \"0.9.0\"\n[[package]]\nname = \"a\"\nversion = \"%.0.0\"\n";
        let kustomization = "resources:\n- local/v%.0\n- https://a.io/v%.0/all.yaml\n- b.io/c?ref=r%\nimages:\n- {name: d, newTag: v%}\n";
        for (file, text, expected) in [
            ("go.mod", go_mod, "b.io/x v1.1.0 v1.2.0; d.io/z (replaced) e.io/z v0.1.0 e.io/z v0.2.0"),
            ("Cargo.lock", cargo_lock, "a 1.0.0 2.0.0"),
            ("Cargo.lock", "[[package]]\nname = 'a'\nversion = '1.0.0'\nsource = 'git+b#%'\n", "a 1.0.0 (1) 1.0.0 (2)"),
            ("a/Chart.lock", "dependencies:\n- {name: a, version: 0.%.0}\ndigest: x%\n", "a 0.1.0 0.2.0"),
            ("kustomization.yaml", kustomization, "b.io/c r1 r2; d v1 v2; https://a.io/*/all.yaml v1.0 v2.0"),
        ] {
            let [old, new] =
                ["1", "2"].map(|number| select_parser(Path::new(file)).unwrap()(&text.replace('%', number)));
            let changes = diff_versions(Path::new(file), old, new).into_iter();
            assert_eq!(
                changes
                    .map(|change| format!("{} {} {}", change.name, change.from, change.to))
                    .collect::<Vec<_>>()
                    .join("; "),
                expected
            );
        }
    }
}
