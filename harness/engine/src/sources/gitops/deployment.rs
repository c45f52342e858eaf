//! What one object of Flux or Argo CD deploys, and how that is rendered.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crdmatrix_core::Value;

use super::post_build::PostBuild;
use crate::sources::kustomization_tree::Obstacle;
use crate::sources::render::{self, ChartOptions, ChartRequest, Overlay, RenderContext};
use crate::sources::unchecked::has_marker;
use crate::sources::{Candidate, Document, Inputs, Origin, SourceFile, contents};

/// Argo CD skips a file that contains this text.
const SKIP_FILE_DIRECTIVE: &str = "+argocd:skip-file-rendering";

/// Everything that the deployed objects depend on, so equal deployments are rendered once. Paths are canonical.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Deployment {
    Kustomization {
        overlay: Overlay,
        post_build: PostBuild,
    },
    /// `namespace` is the default for objects that name none.
    ArgoKustomization {
        overlay: Overlay,
        namespace: String,
    },
    Directory {
        directory: PathBuf,
        files: Vec<PathBuf>,
        namespace: String,
    },
    Chart {
        chart: PathBuf,
        options: ChartOptions,
    },
}

impl Deployment {
    /// Returns the directory, or the archive of a chart.
    pub fn get_path(&self) -> &Path {
        match self {
            Self::Kustomization { overlay, .. } | Self::ArgoKustomization { overlay, .. } => &overlay.directory,
            Self::Directory { directory: path, .. } | Self::Chart { chart: path, .. } => path,
        }
    }

    /// Returns true for a packaged chart, whose path may be in the cache.
    pub fn is_archive(&self) -> bool {
        self.get_path().is_file()
    }

    /// Returns the files, and the directories of the kustomizations and charts, that rendering reads.
    pub fn list_inputs(&self) -> Vec<PathBuf> {
        match self {
            Self::Kustomization { overlay, .. } | Self::ArgoKustomization { overlay, .. } => {
                overlay.read_tree().iter_paths().cloned().collect()
            }
            Self::Directory { files, .. } => files.clone(),
            Self::Chart { chart, options } => [chart].into_iter().chain(&options.value_files).cloned().collect(),
        }
    }

    /// Returns the resource files, if Flux applies them as they are.
    pub fn list_unchanged_files(&self) -> Option<Vec<PathBuf>> {
        let Self::Kustomization { overlay, post_build } = self else { return None };
        let tree = (*post_build == PostBuild::default()).then(|| overlay.read_tree())?;
        tree.is_plain.then_some(tree.resource_files)
    }

    /// Returns true if Flux deploys it, and no variables are substituted.
    pub fn is_unsubstituted(&self) -> bool {
        matches!(self, Self::Kustomization { post_build: PostBuild { variables: None, .. }, .. })
    }

    /// Renders the deployment. `name` is its path in reports, and `crds` are installed. The error is about the object
    /// that declares it.
    pub fn render(&self, name: String, context: &RenderContext, crds: &[Value]) -> Result<Inputs, String> {
        let path = self.get_path().to_owned();
        let create_candidate =
            |origin| Candidate { name, path, origin, is_definitions_only: false, is_discovered: true };
        let (inputs, default_namespace) = match self {
            Self::Kustomization { overlay, post_build } => {
                (build_overlay(&create_candidate(Origin::Kustomize), overlay, post_build, context)?, "")
            }
            Self::ArgoKustomization { overlay, namespace } => {
                let candidate = create_candidate(Origin::Kustomize);
                (build_overlay(&candidate, overlay, &PostBuild::default(), context)?, namespace.as_str())
            }
            Self::Directory { files, namespace, .. } => {
                (read_files(create_candidate(Origin::ArgoCd), files, context), namespace.as_str())
            }
            Self::Chart { options, .. } => (render_chart(create_candidate(Origin::Helm), options, context, crds), ""),
        };
        let mut outputs = [inputs];
        if !default_namespace.is_empty() {
            render::set_default_namespaces(&mut outputs, [Some(default_namespace)].into_iter(), crds);
        }
        let [mut inputs] = outputs;
        inputs.renderers.clear();
        inputs.files.iter_mut().flat_map(|file| &mut file.documents).for_each(Document::extract_markers);
        Ok(inputs)
    }
}

fn build_overlay(
    candidate: &Candidate,
    overlay: &Overlay,
    post_build: &PostBuild,
    context: &RenderContext,
) -> Result<Inputs, String> {
    let tree = overlay.read_tree();
    let is_named = |path: &PathBuf| context.base.join(path).canonicalize().is_ok_and(|path| path == candidate.path);
    let result = if let Some(path) = tree.iter_paths().find(|path| !path.starts_with(&overlay.repository_root)) {
        Err(format!("{} is outside the repository", context.format_path_like(&candidate.name, path)))
    } else if let Some(obstacle) = tree.obstacle
        && (obstacle != Obstacle::RemoteResource || !context.spec.kustomize.iter().any(is_named))
    {
        Err(obstacle.to_string())
    } else {
        render::build_overlay(candidate, overlay, context, &|document| post_build.edit_document(document))
    };
    result.map_err(|reason| format!("cannot build {}: {reason}", candidate.name))
}

fn render_chart(candidate: Candidate, options: &ChartOptions, context: &RenderContext, crds: &[Value]) -> Inputs {
    let mut options = options.clone();
    // A marker is a string, whatever the chart's schema requires.
    if options.inline_values.iter().chain(&options.flags).any(|text| has_marker(&text.replace("\\u003c", "<"))) {
        options.flags.push("--skip-schema-validation".to_owned());
    }
    let request = ChartRequest { candidate, options, ci_values_name: None };
    render::render_charts(&[request], context, crds).pop().unwrap_or_default()
}

/// Reads `paths` as the documents of one file, because they are applied together.
fn read_files(directory: Candidate, paths: &[PathBuf], context: &RenderContext) -> Inputs {
    let (mut inputs, mut documents) = (Inputs::default(), Vec::new());
    for path in paths {
        let text = contents::read_file(path);
        if text.as_ref().is_ok_and(|source| source.text().contains(SKIP_FILE_DIRECTIVE)) {
            continue;
        }
        let name = context.format_path_like(&directory.name, path);
        let source = Arc::new(SourceFile { name: name.clone(), path: path.clone(), is_template: false });
        let mut loaded =
            contents::load_candidate(Candidate { name, path: path.clone(), ..directory.clone() }, text, None);
        for document in loaded.files.drain(..).flat_map(|file| file.documents) {
            documents.push(Document { index: documents.len(), source: Some(source.clone()), ..document });
        }
        inputs.append(loaded);
    }
    inputs.files.extend((!documents.is_empty()).then(|| directory.into_file(documents)));
    inputs
}
