//! Validates each discovered file in the form in which it is deployed: through a Flux or Argo CD object, else through a
//! root kustomization or a chart, else as it is.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::discovery::{RootClass, RootKustomization};
use super::gitops::{Traversal, TraversedPaths, mark_unresolved_variables};
use super::render::{self, ChartRequest, Overlay, RenderContext};
use super::{Candidate, Inputs, Origin, Renderer, find, kustomization};

/// A file with the result of reading it as it is.
pub(super) struct LoadedFile {
    pub path: PathBuf,
    /// True if a directory search found it, and it is validated. Only then is it followed, or replaced by a rendering.
    pub is_replaceable: bool,
    pub inputs: Inputs,
}

/// The kustomizations and charts of an input.
pub(super) struct Renderers {
    pub named_kustomizations: Vec<Candidate>,
    pub roots: Vec<RootKustomization>,
    pub charts: Vec<Candidate>,
}

struct Selection<'a> {
    context: &'a RenderContext<'a>,
    files: &'a [LoadedFile],
    roots: &'a [RootKustomization],
    traversal: Traversal<'a>,
    named_outputs: Vec<Inputs>,
    /// The output of each of `roots` that has been built.
    root_outputs: Vec<Option<Inputs>>,
}

/// Renders `renderers` and the deployments, and returns them with those of `files` that none of them replaces.
pub(super) fn render_and_select(
    mut files: Vec<LoadedFile>,
    renderers: &Renderers,
    named_directories: Vec<&Path>,
    context: &RenderContext,
) -> Inputs {
    let has_deployer = |file: &LoadedFile| file.is_replaceable && file.inputs.files.iter().any(Traversal::has_deployer);
    let Renderers { named_kustomizations, roots, charts } = renderers;
    let mut inputs = Inputs::default();
    if named_kustomizations.is_empty() && roots.is_empty() && charts.is_empty() && !files.iter().any(has_deployer) {
        files.into_iter().for_each(|file| inputs.append(file.inputs));
        return inputs;
    }
    let mut selection = Selection::new(&files, renderers, named_directories, context);
    selection.follow_entry_points();
    let chart_outputs = selection.render_charts(charts);
    let (replaced_paths, may_have_variables) =
        (selection.list_replaced_paths(), selection.traversal.may_have_variables);
    let rendered = selection.finish(chart_outputs);
    files.retain(|file| !file.is_replaceable || !replaced_paths.contains(&file.path));
    for mut file in files {
        if file.is_replaceable && may_have_variables {
            mark_unresolved_variables(&mut file.inputs);
        }
        inputs.append(file.inputs);
    }
    inputs.append(rendered);
    inputs
}

impl<'a> Selection<'a> {
    fn new(
        files: &'a [LoadedFile],
        renderers: &'a Renderers,
        named_directories: Vec<&'a Path>,
        context: &'a RenderContext<'a>,
    ) -> Self {
        let build = |candidate| render::build_kustomization(candidate, context);
        let named_outputs: Vec<_> = renderers.named_kustomizations.par_iter().with_max_len(1).map(build).collect();
        let (replaceable, other): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_replaceable);
        let other_crds =
            other.iter().map(|file| &file.inputs).chain(&named_outputs).flat_map(Inputs::list_crds).collect();
        let unrendered_files = replaceable.iter().flat_map(|file| &file.inputs.files).collect();
        let traversal = Traversal::new(context, named_directories, unrendered_files, other_crds);
        let (roots, root_outputs) = (&renderers.roots, vec![None; renderers.roots.len()]);
        Self { context, files, roots, traversal, named_outputs, root_outputs }
    }

    /// Starts at what no object deploys. A second round takes what is left: cycles, and paths that a patch changed.
    fn follow_entry_points(&mut self) {
        let [predicted, self_deploying] = self.traversal.predict_deployed_paths();
        self.build_roots(|root| {
            let is_self_deploying = root.tree.resource_files.iter().any(|path| self_deploying.contains(path));
            is_self_deploying || !predicted.contains(&root.candidate.path)
        });
        self.follow_remaining_files(&|path| self_deploying.contains(path) || !predicted.contains(path));
        self.build_roots(|_| true);
        self.follow_remaining_files(&|path| predicted.contains(path));
    }

    /// Builds each root that passes `should_build`, and that is neither built nor deployed yet.
    fn build_roots(&mut self, should_build: impl Fn(&RootKustomization) -> bool) {
        let mut jobs = Vec::new();
        for (root, output) in self.roots.iter().zip(&mut self.root_outputs) {
            if root.class == RootClass::Built
                && output.is_none()
                && should_build(root)
                && !is_deployed(root, &self.traversal.paths)
            {
                let repository_root = self
                    .traversal
                    .has_flux_kustomization
                    .then(|| self.traversal.find_repository_root(&root.candidate.path));
                jobs.push((root, repository_root, output));
            }
        }
        let context = self.context;
        jobs.into_par_iter().with_max_len(1).for_each(|(root, repository_root, output)| {
            *output = Some(build_root(root, repository_root, context));
        });
    }

    fn follow_remaining_files(&mut self, should_follow: &dyn Fn(&Path) -> bool) {
        let (replaced, paths) = (self.list_replaced_paths(), &self.traversal.paths);
        let is_remaining = |file: &&LoadedFile| !replaced.contains(&file.path) && !paths.unchanged.contains(&file.path);
        let files = self.files.iter().filter(|file| file.is_replaceable).filter(is_remaining).map(|file| &file.inputs);
        let outputs = self.roots.iter().zip(&self.root_outputs).filter(|(root, _)| !is_deployed(root, paths));
        let entry_points: Vec<_> = files.chain(outputs.filter_map(|(_, output)| output.as_ref())).collect();
        for file in entry_points.into_iter().flat_map(|inputs| &inputs.files) {
            self.traversal.add_entry_point(file, should_follow);
        }
        self.traversal.follow_deployers();
    }

    /// Renders the named charts and those that nothing deploys, and follows what the discovered ones declare.
    fn render_charts(&mut self, charts: &[Candidate]) -> Vec<Inputs> {
        if charts.is_empty() {
            return Vec::new();
        }
        // A chart with values in ci/ is also rendered with those.
        let is_needed = |requests: &[ChartRequest], paths: &TraversedPaths| match requests {
            [ChartRequest { candidate, .. }] => !candidate.is_discovered || !paths.rendered.contains(&candidate.path),
            _ => true,
        };
        let requests = charts.iter().map(|chart| ChartRequest::list(chart, self.context));
        let requests: Vec<_> =
            requests.filter(|requests| is_needed(requests, &self.traversal.paths)).flatten().collect();
        let replaced = self.list_replaced_paths();
        let plain_files = self.files.iter().filter(|file| !file.is_replaceable || !replaced.contains(&file.path));
        let validated_files = plain_files.flat_map(|file| &file.inputs.files).filter(|file| !file.is_definitions_only);
        let context = RenderContext {
            plain_files: validated_files.map(|file| file.path.clone()).collect(),
            ..self.context.clone()
        };
        let outputs = render::render_charts(&requests, &context, self.traversal.crds());
        for (request, output) in requests.iter().zip(&outputs) {
            if request.candidate.is_discovered && request.ci_values_name.is_none() {
                output.files.iter().for_each(|file| self.traversal.add_entry_point(file, &|_| true));
            }
        }
        self.traversal.follow_deployers();
        let mut outputs = outputs.into_iter();
        let mut needed_outputs = Vec::new();
        for chart_requests in requests.chunk_by(|_, next| next.ci_values_name.is_some()) {
            let chart_outputs: Vec<_> = outputs.by_ref().take(chart_requests.len()).collect();
            needed_outputs
                .extend(chart_outputs.into_iter().filter(|_| is_needed(chart_requests, &self.traversal.paths)));
        }
        needed_outputs
    }

    /// Returns the paths of the files that are validated through a rendering, and not also as they are.
    fn list_replaced_paths(&self) -> HashSet<PathBuf> {
        let paths = &self.traversal.paths;
        let outputs = self.named_outputs.iter().chain(self.root_outputs.iter().flatten());
        let mut replaced: HashSet<_> =
            outputs.flat_map(Inputs::iter_source_paths).chain(&paths.rendered).cloned().collect();
        let kustomization_files = paths.rendered.iter().chain(&paths.unchanged);
        replaced.extend(kustomization_files.filter_map(|path| Some(path.join(kustomization::find_file_name(path)?))));
        let plain_roots = self.roots.iter().filter(|root| root.class == RootClass::Plain && !is_deployed(root, paths));
        for path in plain_roots.flat_map(|root| &root.tree.resource_files).chain(&paths.unchanged) {
            replaced.remove(path);
        }
        replaced
    }

    fn finish(self, chart_outputs: Vec<Inputs>) -> Inputs {
        let (mut inputs, paths) = (Inputs::default(), &self.traversal.paths);
        self.named_outputs.into_iter().for_each(|output| inputs.append(output));
        for (root, output) in self.roots.iter().zip(self.root_outputs).filter(|(root, _)| !is_deployed(root, paths)) {
            if let RootClass::Unbuildable(obstacle) = root.class
                && !paths.failed.contains(&root.candidate.path)
            {
                inputs.add_error(&format_file_name(root), None, obstacle.to_string());
                inputs.renderers.push(describe_root(root, Some(obstacle.get_requirement())));
            } else if let Some(mut output) = output {
                if self.traversal.may_have_variables {
                    mark_unresolved_variables(&mut output);
                }
                inputs.append(output);
                inputs.renderers.push(describe_root(root, None));
            }
        }
        inputs.append(self.traversal.finish());
        chart_outputs.into_iter().for_each(|output| inputs.append(output));
        inputs
    }
}

fn is_deployed(root: &RootKustomization, paths: &TraversedPaths) -> bool {
    paths.rendered.contains(&root.candidate.path)
}

fn describe_root(root: &RootKustomization, missing_requirement: Option<&'static str>) -> Renderer {
    let (directory, inputs) = (root.candidate.path.clone(), root.tree.iter_paths().cloned().collect());
    Renderer { origin: Origin::Kustomize, directory, inputs, missing_requirement }
}

fn format_file_name(root: &RootKustomization) -> String {
    let file_name = kustomization::find_file_name(&root.candidate.path).unwrap_or_default();
    find::format_path(&Path::new(&root.candidate.name).join(file_name))
}

/// Builds `root`. With the `repository_root` of a Flux repository, it may read any file under that, as in Flux.
fn build_root(root: &RootKustomization, repository_root: Option<PathBuf>, context: &RenderContext) -> Inputs {
    let directory = &root.candidate.path;
    let repository_root =
        repository_root.filter(|ancestor| root.tree.iter_paths().all(|path| path.starts_with(ancestor)));
    let fields = kustomization::read_fields(directory).ok().and_then(|(fields, _)| fields.as_map().cloned());
    let Some((repository_root, fields)) = repository_root.zip(fields) else {
        return render::build_kustomization(&root.candidate, context);
    };
    let overlay = Overlay { repository_root, directory: directory.clone(), fields };
    render::build_overlay(&root.candidate, &overlay, context, &|_| Ok(())).unwrap_or_else(|message| {
        let mut inputs = Inputs::default();
        inputs.add_error(&format_file_name(root), None, message);
        inputs
    })
}
