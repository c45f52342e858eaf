//! Decides how each file that was found is validated: as it is, or through its chart or its root kustomization.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::kustomization_tree::{KustomizationGraph, KustomizationTree, Obstacle};
use super::{Candidate, IgnoreReason, InputSpec, Inputs, Origin, assertions, contents, find, kustomization};

pub(super) const CHART_FILE_NAME: &str = "Chart.yaml";

/// What to read, build and render.
#[derive(Default)]
pub(super) struct Sources {
    pub files: Vec<Candidate>,
    /// The kustomizations that the user named.
    pub kustomizations: Vec<Candidate>,
    pub roots: Vec<RootKustomization>,
    pub charts: Vec<Candidate>,
}

/// A discovered kustomization that no other one includes.
pub(super) struct RootKustomization {
    pub candidate: Candidate,
    pub tree: KustomizationTree,
    pub class: RootClass,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RootClass {
    /// It changes nothing, so its files are read as they are, even if another root also builds them.
    Plain,
    Built,
    /// An error, unless a Flux Kustomization or an Argo CD Application deploys it.
    Unbuildable(Obstacle),
}

/// Returns true if `path` makes its directory a chart or a kustomization.
pub fn is_renderer_file(path: &Path) -> bool {
    path.ends_with(CHART_FILE_NAME) || kustomization::is_kustomization(path)
}

/// Returns the named renderings of `spec`, those that `files` include, and the remaining files.
pub(super) fn discover_sources(spec: &InputSpec, base: &Path, files: Vec<Candidate>, inputs: &mut Inputs) -> Sources {
    let create_candidate = |origin, display_path: &PathBuf| Candidate {
        name: find::format_path(display_path),
        // A path that does not exist may be a URL or a chart in a repository.
        path: base.join(display_path).canonicalize().unwrap_or_else(|_| display_path.clone()),
        origin,
        is_definitions_only: false,
        is_discovered: false,
    };
    let mut sources = Sources {
        files,
        kustomizations: spec.kustomize.iter().map(|path| create_candidate(Origin::Kustomize, path)).collect(),
        charts: spec.helm.iter().map(|path| create_candidate(Origin::Helm, path)).collect(),
        ..Sources::default()
    };
    for candidates in [&mut sources.kustomizations, &mut sources.charts] {
        let mut seen = HashSet::default();
        candidates.retain(|candidate| seen.insert(candidate.path.clone()));
    }
    sources.discover_charts(inputs);
    sources.discover_kustomizations(inputs);
    assertions::remove_assertions(&mut sources.files, inputs);
    sources
}

impl Sources {
    fn discover_charts(&mut self, inputs: &mut Inputs) {
        let chart_files = self.files.iter().filter(|file| file.path.ends_with(CHART_FILE_NAME));
        let found: Vec<_> = chart_files
            .filter(|file| !file.is_definitions_only)
            .filter_map(|file| Some((to_directory_candidate(file, Origin::Helm), classify_chart(&file.path)?)))
            .collect();
        let charts = found.iter().map(|(chart, _)| chart).chain(&self.charts);
        let directories: HashSet<_> = charts.map(|chart| chart.path.clone()).collect();
        if directories.is_empty() {
            return;
        }
        let is_chart_input = |path: &Path| {
            let mut parents = path.ancestors().filter(|ancestor| directories.contains(*ancestor));
            parents.any(|directory| path.strip_prefix(directory).is_ok_and(is_read_by_helm))
        };
        self.files.retain(|file| {
            let is_replaced = file.is_discovered || file.path.ends_with(CHART_FILE_NAME);
            file.is_definitions_only || !is_replaced || !is_chart_input(&file.path)
        });
        let named: HashSet<_> = self.charts.iter().map(|chart| chart.path.clone()).collect();
        for (chart, class) in found {
            if named.contains(&chart.path) || is_chart_input(&chart.path) {
                continue;
            }
            match class {
                ChartClass::Application => self.charts.push(chart),
                ChartClass::Library => inputs.add_ignored_path(chart.name, IgnoreReason::LibraryChart),
                ChartClass::CrdsOnly => {}
            }
        }
    }

    fn discover_kustomizations(&mut self, inputs: &mut Inputs) {
        let files = self.files.iter().filter(|file| kustomization::is_kustomization(&file.path));
        let mut found: Vec<_> = files.map(|file| to_directory_candidate(file, Origin::Kustomize)).collect();
        let graph =
            KustomizationGraph::read(found.iter().chain(&self.kustomizations).map(|root| root.path.clone()).collect());
        found.retain(|candidate| !candidate.is_definitions_only);

        let mut built: HashSet<_> =
            self.kustomizations.iter().flat_map(|root| graph.collect_tree(&root.path).directories).collect();
        let mut visited = built.clone();
        let included: HashSet<_> = graph.0.values().flat_map(|kustomization| &kustomization.directories).collect();
        // Roots come first. One that is included and still not visited afterwards is part of a cycle.
        found.sort_by_key(|candidate| included.contains(&candidate.path));
        let file_paths: HashSet<_> =
            self.files.iter().filter(|file| !file.is_definitions_only).map(|file| &file.path).collect();
        for root in found {
            if visited.contains(&root.path) {
                continue;
            }
            let tree = graph.collect_tree(&root.path);
            let class = if tree.is_plain && tree.resource_files.iter().all(|path| file_paths.contains(path)) {
                RootClass::Plain
            } else if graph.0[&root.path].is_component {
                RootClass::Unbuildable(Obstacle::UnusedComponent)
            } else {
                tree.obstacle.map_or(RootClass::Built, RootClass::Unbuildable)
            };
            if class != RootClass::Plain {
                built.extend(tree.directories.iter().cloned());
            }
            visited.extend(tree.directories.iter().cloned());
            self.roots.push(RootKustomization { candidate: root, tree, class });
        }
        self.remove_auxiliary_files(&graph, &built, inputs);
    }

    /// Removes kustomizations, their patches and their configuration, with a note unless a `built` one uses the file.
    fn remove_auxiliary_files(&mut self, graph: &KustomizationGraph, built: &HashSet<PathBuf>, inputs: &mut Inputs) {
        let mut notes: HashMap<&PathBuf, Option<IgnoreReason>> = HashMap::default();
        for (directory, kustomization) in &graph.0 {
            for (path, reason) in &kustomization.auxiliary_files {
                notes.entry(path).or_insert(Some(*reason)).take_if(|_| built.contains(directory));
            }
        }
        for path in graph.0.values().flat_map(|kustomization| &kustomization.resource_files) {
            notes.remove(path);
        }
        self.files.retain(|file| {
            if kustomization::is_kustomization(&file.path) {
                return !file.path.parent().is_some_and(|directory| built.contains(directory));
            }
            let Some(note) = notes.get(&file.path).filter(|_| file.is_discovered) else { return true };
            if let Some(reason) = *note {
                inputs.add_ignored_path(file.name.clone(), reason);
            }
            false
        });
    }
}

/// Returns the candidate that renders the directory of `file`.
fn to_directory_candidate(file: &Candidate, origin: Origin) -> Candidate {
    let display_path = Path::new(&file.name).parent().filter(|parent| !parent.as_os_str().is_empty());
    Candidate {
        name: find::format_path(display_path.unwrap_or(Path::new("."))),
        path: file.path.parent().unwrap_or(&file.path).to_owned(),
        origin,
        is_definitions_only: file.is_definitions_only,
        is_discovered: true,
    }
}

enum ChartClass {
    Application,
    /// Helm cannot install it.
    Library,
    /// It has nothing to render, so it needs no Helm.
    CrdsOnly,
}

/// Returns `None` if `chart_file` is unreadable or is a manifest. It is then loaded like any other file.
fn classify_chart(chart_file: &Path) -> Option<ChartClass> {
    let document = crdmatrix_yaml::read(&contents::read_file(chart_file).ok()?).into_iter().next()?.ok()?;
    let fields = document.value();
    let has_templates = ["templates", "charts"].iter().any(|name| chart_file.with_file_name(name).exists());
    if fields.get("kind").is_some() {
        None
    } else if fields.get_str("type") == "library" {
        Some(ChartClass::Library)
    } else if has_templates || fields.get("dependencies").or(fields.get("kubeVersion")).is_some() {
        Some(ChartClass::Application)
    } else {
        Some(ChartClass::CrdsOnly)
    }
}

/// Returns true if `relative_path` in a chart is a template, a subchart, values or metadata. The files in `crds/` are
/// not templates, so they are read as they are.
fn is_read_by_helm(relative_path: &Path) -> bool {
    let first = relative_path.iter().next().and_then(|name| name.to_str()).unwrap_or_default();
    matches!(first, "templates" | "charts" | CHART_FILE_NAME | "values.yaml" | "values.schema.json")
        || first == "ci" && is_ci_values_file(relative_path)
}

/// Returns true if chart-testing installs the chart with `path`, a file in its `ci/`.
pub(super) fn is_ci_values_file(path: &Path) -> bool {
    path.to_string_lossy().ends_with("-values.yaml")
}
