//! Renders deployments, and then those that they deploy, until no new one appears.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crdmatrix_core::{ObjectView, Value};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::checkout::Checkout;
use super::deployment::Deployment;
use super::mark_unresolved_variables;
use super::object_index::{Object, ObjectIndex};
use super::resolver::{DeployerKind, Resolver};
use crate::sources::gitignore::find_work_tree;
use crate::sources::render::RenderContext;
use crate::sources::{DeploymentPaths, File, IgnoreReason, Inputs};

/// These end a cycle in which each round differs, for example by a name prefix.
const MAX_DEPTH: usize = 12;
const MAX_DEPLOYMENTS: usize = 20_000;

/// The state of following all Flux and Argo CD objects of one input.
pub(in crate::sources) struct Traversal<'a> {
    context: &'a RenderContext<'a>,
    named_directories: Vec<&'a Path>,
    /// The files that a directory search found, as they are.
    unrendered_files: BTreeMap<&'a Path, &'a File>,
    checkouts: HashMap<PathBuf, Arc<Checkout>>,
    index: ObjectIndex,
    crds: Vec<Value>,
    pending: Vec<Deployer>,
    outputs: Vec<Output>,
    output_indexes: HashMap<Deployment, usize>,
    /// Pairs of an entry point and an index in `outputs`. Each cluster has its own variables for nested deployments.
    visited_outputs: HashSet<(Arc<Path>, usize)>,
    /// The source, the line and the outcome of each object whose errors and notes are in `report`.
    reported_objects: HashSet<(PathBuf, usize, String)>,
    /// The number of outputs with each name.
    name_counts: HashMap<String, usize>,
    report: Inputs,
    pub paths: TraversedPaths,
    pub has_flux_kustomization: bool,
    /// Whether a Flux Kustomization has `postBuild`, or the search started below the root of its repository.
    pub may_have_variables: bool,
}

/// The canonical paths of files, kustomizations and charts that deployments use.
#[derive(Default)]
pub(in crate::sources) struct TraversedPaths {
    /// Validated through a deployment.
    pub rendered: HashSet<PathBuf>,
    /// Deployed as they are.
    pub unchanged: HashSet<PathBuf>,
    /// Used by a deployment that has an error.
    pub failed: HashSet<PathBuf>,
}

/// An object that deploys others.
struct Deployer {
    object: Object,
    checkout: Arc<Checkout>,
}

struct Output {
    inputs: Inputs,
    /// False if `inputs` are copies of unrendered files.
    is_rendered: bool,
    is_unsubstituted: bool,
}

/// What a deployer resolves to, and what of that is not available.
type Resolution = (Result<Vec<Deployment>, String>, Vec<IgnoreReason>);

impl<'a> Traversal<'a> {
    /// `crds` are those of the files that a directory search did not find.
    pub fn new(
        context: &'a RenderContext<'a>,
        named_directories: Vec<&'a Path>,
        files: Vec<&'a File>,
        crds: Vec<Value>,
    ) -> Self {
        Self {
            context,
            named_directories,
            unrendered_files: files.into_iter().map(|file| (file.path.as_path(), file)).collect(),
            checkouts: HashMap::default(),
            index: ObjectIndex::default(),
            crds,
            pending: Vec::new(),
            outputs: Vec::new(),
            output_indexes: HashMap::default(),
            visited_outputs: HashSet::default(),
            reported_objects: HashSet::default(),
            name_counts: HashMap::default(),
            report: Inputs::default(),
            paths: TraversedPaths::default(),
            has_flux_kustomization: false,
            may_have_variables: false,
        }
    }

    /// Returns true if `file` has an object that deploys others.
    pub fn has_deployer(file: &File) -> bool {
        file.documents.iter().any(|document| DeployerKind::of_object(ObjectView(document.yaml.value())).is_some())
    }

    /// Indexes the unrendered files, and returns the paths that their objects would deploy. A parent may patch what it
    /// deploys, so these paths must wait for it. The second set has the files that deploy themselves, as Flux's does.
    pub fn predict_deployed_paths(&mut self) -> [HashSet<PathBuf>; 2] {
        for file in self.unrendered_files.clone().into_values() {
            self.add_objects(file, &file.path.as_path().into(), None, &|_| true);
        }
        let deployers = std::mem::take(&mut self.pending);
        let list_inputs = |deployer: &Deployer| -> Vec<PathBuf> {
            self.resolve_deployer(deployer).0.iter().flatten().flat_map(Deployment::list_inputs).collect()
        };
        let [mut deployed, mut self_deploying] = [HashSet::default(), HashSet::default()];
        for (deployer, inputs) in deployers.iter().zip(deployers.par_iter().map(list_inputs).collect::<Vec<_>>()) {
            self_deploying.extend(inputs.iter().filter(|path| **path == deployer.object.source.path).cloned());
            deployed.extend(inputs);
        }
        [deployed, self_deploying]
    }

    /// Adds `file`, which nothing deploys. Only the objects whose source file passes `should_follow` are followed.
    pub fn add_entry_point(&mut self, file: &File, should_follow: &dyn Fn(&Path) -> bool) {
        self.add_objects(file, &file.path.as_path().into(), Some(0), should_follow);
    }

    /// Follows the added objects, and those that they deploy.
    pub fn follow_deployers(&mut self) {
        while let Some(priority) = self.pending.iter().map(|deployer| self.compute_priority(deployer)).min() {
            let pending = std::mem::take(&mut self.pending).into_iter();
            let (batch, rest): (Vec<_>, _) = pending.partition(|deployer| self.compute_priority(deployer) == priority);
            self.pending = rest;
            self.follow_batch(&batch);
        }
    }

    /// Returns the rendered deployments, with all errors and notes.
    pub fn finish(mut self) -> Inputs {
        for mut output in self.outputs.into_iter().filter(|output| output.is_rendered) {
            if output.is_unsubstituted && self.may_have_variables {
                mark_unresolved_variables(&mut output.inputs);
            }
            self.report.append(output.inputs);
        }
        self.report
    }

    /// Returns the CRDs of all files and outputs so far.
    pub fn crds(&self) -> &[Value] {
        &self.crds
    }

    /// Returns the root of the repository that contains `path`.
    pub fn find_repository_root(&mut self, path: &Path) -> PathBuf {
        self.find_checkout(path).root.clone()
    }

    fn find_checkout(&mut self, path: &Path) -> Arc<Checkout> {
        let named_directory = self.named_directories.iter().copied().find(|directory| path.starts_with(directory));
        let (work_tree, directory) = (find_work_tree(path), named_directory.or(path.parent()).unwrap_or(path));
        let create_checkout = || match work_tree {
            Some(root) => Checkout::from_work_tree(root).into(),
            None => Checkout::from_directory(directory, &self.context.resolve_base()).into(),
        };
        self.checkouts.entry(work_tree.unwrap_or(directory).to_owned()).or_insert_with(create_checkout).clone()
    }

    fn add_objects(
        &mut self,
        file: &File,
        entry_point: &Arc<Path>,
        depth: Option<usize>,
        should_follow: &dyn Fn(&Path) -> bool,
    ) {
        for document in &file.documents {
            let view = ObjectView(document.yaml.value());
            let create_object = || Object::new(file, document, entry_point, depth);
            if view.is_crd() {
                self.crds.push(view.0.clone());
            } else if ObjectIndex::is_indexed(view) {
                self.index.add_object(create_object());
            } else if let Some(kind) = DeployerKind::of_object(view) {
                let (object, checkout) = (create_object(), self.find_checkout(entry_point));
                if kind == DeployerKind::FluxKustomization {
                    let is_root_named = self.named_directories.iter().any(|path| checkout.root.starts_with(path));
                    self.may_have_variables |= object.spec().get("postBuild").is_some() || !is_root_named;
                    self.has_flux_kustomization = true;
                }
                if should_follow(&object.source.path) {
                    self.pending.push(Deployer { object, checkout });
                }
            }
        }
    }

    /// Lower comes first: what a deployer reads from the cluster may be the output of another one.
    fn compute_priority(&self, Deployer { object, .. }: &Deployer) -> u8 {
        let is_rendered =
            |reference| self.index.find_object(object, reference).is_some_and(|found| found.depth.is_some());
        match object.spec().get_field("postBuild").get_field("substituteFrom").items() {
            _ if DeployerKind::of_object(object.view()) != Some(DeployerKind::FluxKustomization) => 3,
            [] => 0,
            references if references.iter().all(is_rendered) => 1,
            _ => 2,
        }
    }

    fn resolve_deployer(&self, Deployer { object, checkout }: &Deployer) -> Resolution {
        if object.depth > Some(MAX_DEPTH) || self.outputs.len() > MAX_DEPLOYMENTS {
            let message = format!(
                "deployments are nested over {MAX_DEPTH} deep or number over {MAX_DEPLOYMENTS}; remove the cycle"
            );
            return (Err(message), Vec::new());
        }
        let mut resolver =
            Resolver { object, index: &self.index, checkout, context: self.context, ignore_reasons: Vec::new() };
        (resolver.resolve_deployments(), resolver.ignore_reasons)
    }

    fn follow_batch(&mut self, batch: &[Deployer]) {
        let resolutions: Vec<_> = batch.par_iter().map(|deployer| self.resolve_deployer(deployer)).collect();
        let (mut new_deployments, mut edges) = (Vec::new(), Vec::new());
        for (Deployer { object, .. }, resolution) in batch.iter().zip(resolutions) {
            for deployment in self.report_resolution(object, resolution) {
                let next_index = self.output_indexes.len();
                let index = *self.output_indexes.entry(deployment.clone()).or_insert(next_index);
                new_deployments.extend((index == next_index).then_some((object, deployment)));
                edges.push((object, index));
            }
        }
        let render = |(object, deployment): &(&Object, Deployment)| {
            (self.render_deployment(object, deployment), deployment.list_inputs())
        };
        let results: Vec<_> = new_deployments.par_iter().with_max_len(1).map(render).collect();
        for ((object, deployment), (result, input_paths)) in new_deployments.iter().zip(results) {
            self.add_output(object, deployment, result, input_paths);
        }
        for (object, index) in edges {
            if self.visited_outputs.insert((object.entry_point.clone(), index)) {
                let files = std::mem::take(&mut self.outputs[index].inputs.files);
                let depth = object.depth.map(|depth| depth + 1);
                files.iter().for_each(|file| self.add_objects(file, &object.entry_point, depth, &|_| true));
                self.outputs[index].inputs.files = files;
            }
        }
    }

    /// Records the error and the notes of `resolution`, once for each object. Returns its deployments.
    fn report_resolution(&mut self, object: &Object, (result, ignore_reasons): Resolution) -> Vec<Deployment> {
        let outcome = format!("{} {:?} {ignore_reasons:?}", object.view().name(), result.as_ref().err());
        if self.reported_objects.insert((object.source.path.clone(), object.position.line, outcome)) {
            ignore_reasons
                .into_iter()
                .for_each(|reason| self.report.add_ignored_path(object.source.name.clone(), reason));
            self.report.deployments.push(DeploymentPaths { file: object.source.path.clone(), inputs: Vec::new() });
            if let Err(message) = &result {
                add_object_error(&mut self.report, object, message);
            }
        }
        result.unwrap_or_default()
    }

    fn render_deployment(&self, object: &Object, deployment: &Deployment) -> Result<Output, String> {
        let copy_file = |path: &PathBuf| self.unrendered_files.get(path.as_path()).map(|&file| file.clone());
        let unchanged_files = deployment.list_unchanged_files().and_then(|paths| paths.iter().map(copy_file).collect());
        let is_rendered = Option::is_none(&unchanged_files);
        let inputs = match unchanged_files {
            Some(files) => Inputs { files, ..Inputs::default() },
            None if deployment.is_archive() => {
                deployment.render(object.source.name.clone(), self.context, &self.crds)?
            }
            None => {
                let name = self.context.format_path_like(&object.source.name, deployment.get_path());
                deployment.render(name, self.context, &self.crds)?
            }
        };
        Ok(Output { inputs, is_rendered, is_unsubstituted: deployment.is_unsubstituted() })
    }

    fn add_output(
        &mut self,
        object: &Object,
        deployment: &Deployment,
        result: Result<Output, String>,
        input_paths: Vec<PathBuf>,
    ) {
        self.report.deployments.push(DeploymentPaths { file: object.source.path.clone(), inputs: input_paths.clone() });
        let mut output = match result {
            Ok(output) => output,
            Err(message) => {
                add_object_error(&mut self.report, object, &message);
                self.paths.rendered.insert(deployment.get_path().to_owned());
                self.paths.failed.extend(input_paths);
                return self.outputs.push(Output {
                    inputs: Inputs::default(),
                    is_rendered: false,
                    is_unsubstituted: false,
                });
            }
        };
        let source_paths: Vec<_> = output.inputs.iter_source_paths().cloned().collect();
        if deployment.is_archive() {
            attribute_to_object(&mut output.inputs, object);
        }
        if output.is_rendered {
            self.paths.rendered.extend(input_paths.into_iter().chain(source_paths));
            self.name_output(object, &mut output.inputs);
        } else {
            self.paths.unchanged.extend(input_paths);
        }
        self.outputs.push(output);
    }

    /// Names the files of `inputs` after `object`, as in `clusters/staging/apps.yaml#web`.
    fn name_output(&mut self, object: &Object, inputs: &mut Inputs) {
        let mut name = format!("{}#{}", object.source.name, object.view().name());
        let count = self.name_counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            name = format!("{name}#{count}");
        }
        for error in &mut inputs.errors {
            error.message = format!("via {name}: {}", error.message);
        }
        // The nearest CRD or Namespace is then one of the same cluster.
        let path = object.entry_point.with_file_name(name.replace("../", "").trim_start_matches('/'));
        for file in &mut inputs.files {
            (file.name, file.path) = (name.clone(), path.clone());
        }
    }
}

/// Reports the documents and errors of a chart's archive, which is in the cache, at the `object` that deploys it.
fn attribute_to_object(inputs: &mut Inputs, object: &Object) {
    for document in inputs.files.iter_mut().flat_map(|file| &mut file.documents) {
        document.yaml.map_lines(vec![object.position.line]);
        document.source = Some(object.source.clone());
    }
    for error in &mut inputs.errors {
        (error.file, error.position) = (object.source.name.clone(), Some(object.position));
    }
}

fn add_object_error(inputs: &mut Inputs, object: &Object, message: &str) {
    let message = format!("{} {}: {message}", object.view().kind(), object.view().name());
    inputs.add_error(&object.source.name, Some(object.position), message);
}
