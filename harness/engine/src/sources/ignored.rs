//! The paths that a directory search ignores, and the notes that report them.

use std::collections::BTreeMap;

const PASS_PATH_HINT: &str = "; pass its path to validate it";
const PIN_CHART_HINT: &str = "; to render one, run `crdmatrix crds add helm+URL/CHART@VERSION`";

/// A file or directory that was not validated.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IgnoredPath {
    /// The path as shown in reports.
    pub name: String,
    /// The reason it was ignored.
    pub reason: IgnoreReason,
}

/// The reason that a file or directory was not validated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum IgnoreReason {
    /// YAML or JSON for another tool.
    NotManifest,
    /// A template under `--crds`, or a file of a chart that is valid YAML only after the chart has rendered it.
    Template,
    /// A chart that only provides definitions to other charts.
    LibraryChart,
    /// A patch that is commented out in its kustomization, or is under `--crds`.
    Patch,
    /// A directory of vendored packages or build output.
    Dependencies,
    /// A symlink that resolves to itself or to one of its ancestors.
    SymlinkLoop,
    /// A directory whose name starts with a dot.
    Hidden,
    /// An untracked file or directory that matches a `.gitignore`.
    GitIgnored,
    /// Partial objects of a chainsaw or kuttl test.
    Assertion,
    /// What a Flux Kustomization or an Argo CD Application deploys from another repository.
    RemoteSource,
    /// The chart of a HelmRelease or an Application, if it is neither in the repository nor in the cache.
    RemoteChart,
    /// The values of a HelmRelease or an Application that are encrypted, or are not in the repository.
    UnknownValues,
    /// The Applications that an ApplicationSet generates.
    ApplicationSet,
}

impl IgnoreReason {
    /// Returns the singular label, the plural label and the hint.
    fn get_labels(self) -> (&'static str, &'static str, &'static str) {
        match self {
            IgnoreReason::NotManifest => ("file that is not a manifest", "files that are not manifests", ""),
            IgnoreReason::Template => ("Helm template", "Helm templates", ""),
            IgnoreReason::LibraryChart => ("library chart", "library charts", ""),
            IgnoreReason::Patch => ("unused kustomize patch", "unused kustomize patches", ""),
            IgnoreReason::Dependencies => ("dependency directory", "dependency directories", PASS_PATH_HINT),
            IgnoreReason::SymlinkLoop => ("symlink loop", "symlink loops", ""),
            IgnoreReason::Hidden => ("hidden directory", "hidden directories", PASS_PATH_HINT),
            IgnoreReason::GitIgnored => ("path in .gitignore", "paths in .gitignore", PASS_PATH_HINT),
            IgnoreReason::Assertion => ("chainsaw or kuttl assertion", "chainsaw or kuttl assertions", ""),
            IgnoreReason::RemoteSource => {
                ("Flux or Argo CD path in another source", "Flux or Argo CD paths in other sources", "")
            }
            IgnoreReason::RemoteChart => ("remote chart", "remote charts", PIN_CHART_HINT),
            IgnoreReason::UnknownValues => (
                "source of Helm values that is missing or encrypted",
                "sources of Helm values that are missing or encrypted",
                "",
            ),
            IgnoreReason::ApplicationSet => ("ApplicationSet's template", "ApplicationSets' templates", ""),
        }
    }
}

pub(super) fn format_notes(ignored_paths: &[IgnoredPath]) -> Vec<String> {
    let mut by_reason = BTreeMap::new();
    for IgnoredPath { name, reason } in ignored_paths {
        by_reason.entry(*reason).or_insert((name, 0)).1 += 1;
    }
    let format_note =
        |(reason, (first_path, count)): (IgnoreReason, (&String, usize))| match (count, reason.get_labels()) {
            (1, (singular, _, hint)) => format!("ignored 1 {singular} ({first_path}){hint}"),
            (_, (_, plural, hint)) => format!("ignored {count} {plural} ({first_path}, ...){hint}"),
        };
    by_reason.into_iter().map(format_note).collect()
}
