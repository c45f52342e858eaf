//! Follows the references between kustomizations, without building them.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::kustomization::Kustomization;

/// Kustomizations by canonical directory. Contains every directory that one of them includes.
pub(super) struct KustomizationGraph(pub HashMap<PathBuf, Kustomization>);

/// A kustomization and everything that it includes, directly or transitively. All paths are canonical.
#[derive(Debug, Default)]
pub(super) struct KustomizationTree {
    pub directories: HashSet<PathBuf>,
    pub resource_files: Vec<PathBuf>,
    pub auxiliary_files: Vec<PathBuf>,
    /// Whether the output is exactly `resource_files`.
    pub is_plain: bool,
    /// Why a directory search does not build it.
    pub obstacle: Option<Obstacle>,
}

/// Why a directory search does not build a kustomization.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(super) enum Obstacle {
    #[error(
        "this kustomization has remote resources, which a directory search does not download; pass its directory with \
         -k, or pass --exclude"
    )]
    RemoteResource,
    #[error(
        "this kustomization has helmCharts, and crdmatrix runs no kustomize plugin; pass --exclude, and pipe \
         `kustomize build --enable-helm` to `crdmatrix check -`"
    )]
    HelmCharts,
    #[error(
        "no kustomization in the input uses this component, so it cannot be validated; add one that does, or pass \
         --exclude"
    )]
    UnusedComponent,
}

impl Obstacle {
    /// Returns the text for [`Renderer::missing_requirement`](super::Renderer::missing_requirement).
    pub fn get_requirement(self) -> &'static str {
        match self {
            Self::RemoteResource => "a download of its remote resources",
            Self::HelmCharts => "`kustomize build --enable-helm`",
            Self::UnusedComponent => "a kustomization that uses this component",
        }
    }
}

impl KustomizationGraph {
    /// Reads the kustomizations in `directories`, and those that they include.
    pub fn read(directories: Vec<PathBuf>) -> Self {
        let mut graph = Self(HashMap::default());
        graph.add_directories(directories);
        graph
    }

    fn add_directories(&mut self, mut pending: Vec<PathBuf>) {
        while let Some(directory) = pending.pop() {
            self.0.entry(directory).or_insert_with_key(|directory| {
                let kustomization = Kustomization::read(directory);
                pending.extend_from_slice(&kustomization.directories);
                kustomization
            });
        }
    }

    /// Returns the tree of `root`, a directory of the graph.
    pub fn collect_tree(&self, root: &Path) -> KustomizationTree {
        let mut tree = KustomizationTree { is_plain: true, ..KustomizationTree::default() };
        let mut pending = vec![root];
        while let Some(directory) = pending.pop() {
            if !tree.directories.insert(directory.to_owned()) {
                continue;
            }
            let kustomization = &self.0[directory];
            pending.extend(kustomization.directories.iter().map(PathBuf::as_path));
            tree.resource_files.extend_from_slice(&kustomization.resource_files);
            tree.auxiliary_files.extend(kustomization.auxiliary_files.iter().map(|(path, _)| path.clone()));
            tree.is_plain &= kustomization.is_plain;
            tree.obstacle = tree.obstacle.max(kustomization.has_remote_resource.then_some(Obstacle::RemoteResource));
            tree.obstacle = tree.obstacle.max(kustomization.has_helm_charts.then_some(Obstacle::HelmCharts));
        }
        tree
    }
}

impl KustomizationTree {
    /// Returns the tree that `directory` has if its kustomization is `root`.
    pub fn read(directory: &Path, root: Kustomization) -> Self {
        let included = root.directories.clone();
        let mut graph = KustomizationGraph([(directory.to_owned(), root)].into_iter().collect());
        graph.add_directories(included);
        graph.collect_tree(directory)
    }

    /// Returns the directories and the files.
    pub fn iter_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.directories.iter().chain(&self.resource_files).chain(&self.auxiliary_files)
    }
}
