//! Parses and validates a matrix file, and resolves its paths.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use crdmatrix_validator::{Mode, User};
use serde::Deserialize;

use super::{Expectation, KnownDivergence, scalars};
use crate::Error;
use crate::config::versions::Versions;
use crate::config::{BackendName, BackendOptions, FindingLevels, ServerSettings, SetSpec, Toolchains};
use crate::crd_sources::{Catalog, SourceStore};
use crate::plan::ManifestSet;
use crate::sources::{HelmRelease, InputSpec};
use schemars::JsonSchema;

/// The matrix file that is used if a command is given no inputs.
pub const DEFAULT_FILE: &str = "crdmatrix.yaml";

const FORMAT_VERSION: u32 = 1;

/// A matrix file.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(title = "crdmatrix matrix file")]
pub struct Matrix {
    /// The version of this format.
    #[serde(rename = "version")]
    #[schemars(extend("const" = FORMAT_VERSION))]
    _version: u32,
    /// The Kubernetes versions to validate against.
    #[serde(deserialize_with = "scalars::deserialize_versions")]
    pub k8s: Versions,
    /// The Go toolchains that `check` assumes instead of the official ones.
    #[serde(default, deserialize_with = "scalars::deserialize_toolchains")]
    pub go: Toolchains,
    /// The backend that provides the servers of `run`.
    backend: Option<BackendName>,
    /// The kind backend's image template.
    node_image: Option<String>,
    /// The container backend's image template for kube-apiserver.
    apiserver_image: Option<String>,
    /// The container backend's image template for etcd.
    etcd_image: Option<String>,
    /// Use the closest patch version of the same minor if the exact version is unavailable.
    #[serde(default)]
    nearest_patch: bool,
    /// Treat a message difference as a divergence.
    #[serde(default)]
    pub strict_wording: bool,
    /// The API server's feature gates. Setting any disables the comparison with the validator.
    #[serde(default)]
    feature_gates: BTreeMap<String, bool>,
    /// Additional flags for kube-apiserver, each as --name=value.
    #[serde(default)]
    server_flags: Vec<String>,
    /// Findings that are not reported, or `all`. `crdmatrix explain` lists them.
    #[serde(default)]
    allow: Vec<String>,
    /// Findings that fail the command, or `all`.
    #[serde(default)]
    deny: Vec<String>,
    /// A file that lists the intended changes of CRDs, for the sets with `from`.
    allow_list: Option<PathBuf>,
    /// Catalogs whose schemas approximate missing CRDs: a directory, a URL, or `datree` for datreeio/CRDs-catalog.
    #[serde(default, deserialize_with = "scalars::deserialize_string_or_list")]
    #[schemars(extend("type" = ["string", "array"]))]
    catalog: Vec<String>,
    /// The sets of manifests. They share no CRDs or objects.
    #[schemars(length(min = 1))]
    pub sets: Vec<Set>,
    /// The file's directory: relative to the current directory if it is inside it, otherwise absolute.
    #[serde(skip)]
    directory: PathBuf,
}

/// A set of manifests that are validated together.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Set {
    /// The name of the set in reports.
    #[schemars(length(min = 1))]
    pub name: String,
    /// Files and directories. Every path is relative to the matrix file's directory.
    #[serde(default)]
    paths: Vec<PathBuf>,
    /// Directories to build with kustomize.
    #[serde(default)]
    kustomize: Vec<PathBuf>,
    /// A chart to render with Helm.
    helm: Option<Helm>,
    /// Files, directories and sources that provide CRDs and are not validated themselves. `crdmatrix crds --help` has
    /// the syntax of a source.
    // Also a single string, because the error for a wrong type would repeat the credentials of a URL.
    #[serde(default, deserialize_with = "scalars::deserialize_string_or_list")]
    #[schemars(extend("type" = ["string", "array"]))]
    crds: Vec<String>,
    /// Files and directories with a cluster's admission policies, Namespaces and LimitRanges, which are not validated.
    #[serde(default)]
    policies: Vec<PathBuf>,
    /// The user that admission policies see. The default is an administrator.
    #[serde(rename = "as")]
    user: Option<String>,
    /// The groups of that user.
    #[serde(default, rename = "asGroups")]
    groups: Vec<String>,
    /// Globs that match the ends of the paths to exclude.
    #[serde(default)]
    exclude: Vec<String>,
    /// Simulate an upgrade from a git revision, or from files and directories.
    #[serde(default, deserialize_with = "scalars::deserialize_string_or_list")]
    #[schemars(extend("type" = ["string", "array"]))]
    from: Vec<String>,
    /// Kinds that are not validated, as Kind or group/Kind.
    #[serde(default)]
    pub skip: Vec<String>,
    /// Skip a custom resource whose CRD is not in the input.
    #[serde(default)]
    pub ignore_missing_crds: bool,
    /// Server-side apply, or a plain create.
    #[serde(default)]
    #[schemars(with = "String", extend("enum" = ["apply", "create"]))]
    pub mode: Mode,
    /// The last matching entry applies. Without one, a document must be accepted.
    #[serde(default)]
    pub expect: Vec<Expectation>,
    /// Divergences that are tolerated. An entry fails once its divergence no longer occurs.
    #[serde(default)]
    pub known_divergences: Vec<KnownDivergence>,
}

/// A Helm chart and its values.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Helm {
    /// The chart to render.
    chart: PathBuf,
    /// Values files.
    #[serde(default)]
    values: Vec<PathBuf>,
    /// Values, each as KEY=VALUE.
    #[serde(default)]
    set: Vec<String>,
    /// The name of the release.
    release_name: Option<String>,
    /// The namespace of the release.
    namespace: Option<String>,
    /// APIs that the chart sees in addition to the built-in kinds and the set's CRDs, as GROUP/VERSION or
    /// GROUP/VERSION/Kind.
    #[serde(default)]
    api_versions: Vec<String>,
}

impl Matrix {
    /// Reads the file at `path`, or else [`DEFAULT_FILE`] if `should_use_default` is true and the file exists.
    pub fn find(path: Option<&Path>, should_use_default: bool) -> Result<Option<Self>, Error> {
        path.or(Some(Path::new(DEFAULT_FILE)).filter(|default_path| should_use_default && default_path.exists()))
            .map(Self::read)
            .transpose()
    }

    /// Reads and validates the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|cause| Error::from_file_operation("read", path, cause))?;
        let source = crdmatrix_yaml::Source::new(&bytes);
        let mut matrix = Self::parse(source.text()).map_err(|(line, message)| Error::InvalidMatrix {
            path: path.to_owned(),
            line,
            message,
        })?;
        let directory = Path::new(".").join(path).with_file_name("");
        let canonicalize =
            |path: &Path| path.canonicalize().map_err(|cause| Error::from_file_operation("read", path, cause));
        let (directory, current_directory) = (canonicalize(&directory)?, canonicalize(Path::new("."))?);
        matrix.directory = directory.strip_prefix(current_directory).unwrap_or(&directory).to_owned();
        Ok(matrix)
    }

    /// Parses and validates `text`. The error has the line number, if known, and a message.
    pub(crate) fn parse(text: &str) -> Result<Self, (Option<usize>, String)> {
        #[derive(Deserialize)]
        struct Header {
            version: Option<u32>,
        }
        if text.lines().any(|line| line.starts_with("apiVersion:")) {
            return Err((None, "this file contains manifests; pass it without --matrix".to_owned()));
        }
        let locate_error = |error: serde_yaml::Error| {
            let message = error.to_string();
            let Some(location) = error.location() else { return (None, message) };
            let message =
                message.replacen(&format!(" at line {} column {}", location.line(), location.column()), "", 1);
            (Some(location.line()), add_suggestion(&message).unwrap_or(message))
        };
        if let Some(version) = serde_yaml::from_str::<Header>(text)
            .map_err(locate_error)?
            .version
            .filter(|version| *version != FORMAT_VERSION)
        {
            return Err((None, format!("unsupported matrix file version {version} (expected {FORMAT_VERSION})")));
        }
        let matrix: Self = serde_yaml::from_str(text).map_err(locate_error)?;
        matrix.find_validation_error().map_or(Ok(matrix), |message| Err((None, message)))
    }

    fn find_validation_error(&self) -> Option<String> {
        if self.sets.is_empty() {
            return Some("`sets` is empty, so there is nothing to validate".to_owned());
        }
        if let Some(name) = self.get_finding_levels().find_unknown_name() {
            return Some(format!("unknown finding `{name}`; run `crdmatrix explain` for a list"));
        }
        self.sets.iter().enumerate().find_map(|(set_index, set)| {
            let message = if set.name.is_empty() || self.sets[..set_index].iter().any(|other| other.name == set.name) {
                "requires a unique, non-empty name".to_owned()
            } else if self.resolve_inputs(set).is_empty() {
                "has no inputs: set `paths`, `kustomize` or `helm`".to_owned()
            } else {
                let entry_index = set.expect.iter().position(|entry| !entry.is_valid())?;
                format!("has `field` or `message` in expect[{entry_index}], which require `verdict: rejected`")
            };
            Some(format!("sets[{set_index}] ({}) {message}", set.name))
        })
    }

    /// Returns the sets with the given `names`, or all sets if `names` is empty.
    pub fn select_sets(&self, names: &[String]) -> Result<Vec<SetSpec>, Error> {
        let available: Vec<_> = self.sets.iter().map(|set| set.name.clone()).collect();
        if let Some(name) = names.iter().find(|name| !available.contains(name)) {
            return Err(Error::UnknownSet { name: name.clone(), available });
        }
        let selected = self.sets.iter().filter(|set| names.is_empty() || names.contains(&set.name));
        let catalogs = self.catalog.iter().map(|text| Catalog::parse(text, |path| self.resolve_path(path)));
        let catalogs = catalogs.collect::<Result<Vec<_>, _>>().map_err(Error::InvalidCatalog)?;
        let sets = selected.map(|set| SetSpec {
            catalogs: catalogs.clone(),
            name: set.name.clone(),
            inputs: self.resolve_inputs(set),
            from: self.resolve_upgrade_sources(set),
            rules: ManifestSet {
                files: Vec::new(),
                mode: set.mode,
                ignore_missing_crds: set.ignore_missing_crds,
                skip: set.skip.clone(),
                user: set.user.as_ref().map(|name| User::new(name, &set.groups)),
            },
            expect: set.expect.clone(),
            known_divergences: set.known_divergences.clone(),
        });
        Ok(sets.collect())
    }

    /// Returns the file's feature gates and flags.
    pub fn get_server_settings(&self) -> ServerSettings {
        ServerSettings { feature_gates: self.feature_gates.clone(), flags: self.server_flags.clone() }
    }

    /// Returns `options` with unset values taken from the file. A kubeconfig context can only be set as an option.
    pub fn merge_backend_options(&self, options: BackendOptions) -> BackendOptions {
        BackendOptions {
            backend: options.backend.or(self.backend),
            nearest_patch: options.nearest_patch || self.nearest_patch,
            node_image: options.node_image.or_else(|| self.node_image.clone()),
            apiserver_image: options.apiserver_image.or_else(|| self.apiserver_image.clone()),
            etcd_image: options.etcd_image.or_else(|| self.etcd_image.clone()),
            ..options
        }
    }

    /// Returns the file's allowed and denied findings.
    pub fn get_finding_levels(&self) -> FindingLevels {
        FindingLevels { allow: self.allow.clone(), deny: self.deny.clone() }
    }

    /// Returns the path of the allow-list, relative to the current directory.
    pub fn get_allow_list_path(&self) -> Option<PathBuf> {
        self.allow_list.as_ref().map(|path| self.resolve_path(path))
    }

    /// Returns the inputs of `set`, with paths relative to the current directory, as reports show them.
    pub fn resolve_inputs(&self, set: &Set) -> InputSpec {
        let resolve_paths = |paths: &[PathBuf]| paths.iter().map(|path| self.resolve_path(path)).collect();
        let helm = set.helm.clone().unwrap_or_default();
        InputSpec {
            paths: resolve_paths(&set.paths),
            kustomize: resolve_paths(&set.kustomize),
            helm: set.helm.iter().map(|helm| self.resolve_path(&helm.chart)).collect(),
            values: resolve_paths(&helm.values),
            set: helm.set,
            release: HelmRelease {
                name: helm.release_name,
                namespace: helm.namespace,
                api_versions: helm.api_versions,
            },
            store: self.create_source_store(),
            policies: resolve_paths(&set.policies),
            exclude: set.exclude.clone(),
            ..InputSpec::default()
        }
        .with_crds(&set.crds, |path| self.resolve_path(path))
    }

    /// Returns a store without a network for the lock file next to this file.
    pub fn create_source_store(&self) -> SourceStore {
        SourceStore::new(&self.directory)
    }

    /// Returns the `from` values of `set`. Existing paths are resolved; other values are revisions and stay unchanged.
    pub fn resolve_upgrade_sources(&self, set: &Set) -> Vec<String> {
        let resolve_existing = |from: &String| Some(self.resolve_path(Path::new(from))).filter(|path| path.exists());
        set.from
            .iter()
            .map(|from| resolve_existing(from).map_or_else(|| from.clone(), |path| path.display().to_string()))
            .collect()
    }

    /// Converts `path` from relative to the matrix file's directory to relative to the current directory.
    pub fn resolve_path(&self, path: &Path) -> PathBuf {
        let mut resolved = self.directory.clone();
        let mut components = path.components().filter(|component| *component != Component::CurDir).peekable();
        // The directory is canonical, so `..` is equivalent to removing its last component.
        while components.next_if(|component| *component == Component::ParentDir && resolved.pop()).is_some() {}
        resolved.extend(components);
        if resolved.as_os_str().is_empty() { ".".into() } else { resolved }
    }
}

/// Rewrites Serde's "unknown field `x`, expected one of `a`, `b`" to suggest a close match, if there is one.
fn add_suggestion(message: &str) -> Option<String> {
    let (error, candidates) = message.split_once(", expected ")?;
    let unknown_name = error.split('`').nth(1)?;
    let suggestion = candidates
        .split('`')
        .skip(1)
        .step_by(2)
        .find(|candidate| strsim::osa_distance(candidate, unknown_name) <= unknown_name.len() / 4)?;
    Some(format!("{error}; did you mean `{suggestion}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETS: &str = "sets:\n- name: a\n  paths: [crds]\n";

    #[test]
    fn parses_versions_in_every_notation() {
        for k8s in ["1.30", "'1.30'", "[1.30]", "[v1.30, 1.30..1.30]"] {
            let matrix = Matrix::parse(&format!("version: 1\nk8s: {k8s}\n{SETS}")).unwrap();
            assert_eq!(matrix.k8s.to_vec(), ["1.30".parse().unwrap()], "{k8s}");
        }
    }

    #[test]
    fn reports_errors_with_line_numbers() {
        for (text, expected_line, expected_message) in [
            (format!("version: 1\nk8s: 1.30\n{SETS}  expcet: []\n"), Some(6), "unknown field `expcet`"),
            (format!("version: 1\nk8s: 1.30\n{SETS}  expect:\n  - nmae: x\n"), Some(7), "unknown field `nmae`"),
            (format!("version: 1\nk8s: 1.34..1.30\n{SETS}"), Some(2), "is reversed"),
            (format!("version: 1\nk8s: []\n{SETS}"), Some(2), "no versions"),
            (format!("version: 2\nnew: key\n{SETS}"), None, "version 2"),
            (format!("version: 1\nk8s: 1.30\n{SETS}- name: a\n"), None, "requires a unique, non-empty name"),
        ] {
            let (actual_line, message) = Matrix::parse(&text).unwrap_err();
            assert!(actual_line == expected_line && message.contains(expected_message), "{actual_line:?}: {message}");
        }
    }
}
