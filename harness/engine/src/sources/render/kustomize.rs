//! Builds a kustomization, and maps each object to its source file through kustomize's origin annotations.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use crdmatrix_core::{ObjectView, Value};
use crdmatrix_yaml::Source;
use foldhash::HashMap;

use super::process::{RenderError, create_scratch_directory, run_renderer};
use super::{Overlay, RenderContext, line_map};
use crate::files::compute_relative_path;
use crate::sources::kustomization::{self, Kustomization};
use crate::sources::{Candidate, Document, Inputs, SourceFile, contents};

const ORIGIN_ANNOTATION: &str = "config.kubernetes.io/origin";

/// Changes a built document. The error is reported at the document's source.
type EditDocument<'a> = dyn Fn(&mut Document) -> Result<(), String> + 'a;

pub(in crate::sources) fn build_kustomization(candidate: &Candidate, context: &RenderContext) -> Inputs {
    // Errors come from a build without the wrapper, so that they name only the user's files.
    let output = kustomization::find_file_name(&candidate.path).and_then(|_| build_with_origins(&candidate.path));
    let (source, wrapper_directory) = match output {
        Some((source, wrapper_directory)) => (Ok(source), Some(wrapper_directory)),
        None => (run_kustomize(&candidate.path, &[]).map_err(|error| format_error(error, context)), None),
    };
    read_output(candidate, source, wrapper_directory.as_deref(), context, &|_| Ok(()))
}

/// Builds `overlay`, whose directory is that of `candidate`, and calls `edit` with each document.
pub(in crate::sources) fn build_overlay(
    candidate: &Candidate,
    overlay: &Overlay,
    context: &RenderContext,
    edit: &EditDocument,
) -> Result<Inputs, String> {
    let source = overlay.build().map_err(|error| format_error(error, context))?;
    Ok(read_output(candidate, Ok(source), Some(&overlay.directory), context, edit))
}

/// Parses what kustomize printed. Its origin annotations, if it has any, are relative to `origin_base`.
fn read_output(
    candidate: &Candidate,
    source: Result<Source, String>,
    origin_base: Option<&Path>,
    context: &RenderContext,
    edit: &EditDocument,
) -> Inputs {
    let file_name = kustomization::find_file_name(&candidate.path);
    let root_path = file_name.map_or_else(|| candidate.path.clone(), |name| candidate.path.join(name));
    let root = context.create_source(candidate, root_path);
    let is_required = !candidate.is_discovered && !context.spec.is_empty_input_allowed;
    let empty_message = is_required.then_some("kustomize built no manifest");
    let mut inputs = contents::load_candidate(candidate.clone(), source, empty_message);
    for error in &mut inputs.errors {
        (error.file, error.position) = (root.name.clone(), None);
    }
    let Some(mut file) = inputs.files.pop() else { return inputs };
    let mut originals: HashMap<PathBuf, OriginalFile> = HashMap::default();
    file.documents.retain_mut(|document| {
        let origin = origin_base.and_then(|base| take_origin(document.yaml.value_mut(), base));
        let original = originals
            .entry(origin.unwrap_or_else(|| root.path.clone()))
            .or_insert_with_key(|path| OriginalFile::read(context.create_source(candidate, path.clone())));
        if context.should_omit(&original.source) {
            return false;
        }
        // The edit may change the name, by which the original is found.
        let original_document = original.find_document(document.yaml.value());
        if let Err(message) = edit(document) {
            inputs.add_error(&original.source.name, original_document.map(|yaml| yaml.position()), message);
            return false;
        }
        // An edit of the text restores the annotation.
        if origin_base.is_some() {
            remove_origin_annotation(document.yaml.value_mut());
        }
        let lines =
            original_document.map_or_else(|| vec![1], |original| line_map::map_to_document(&document.yaml, original));
        document.yaml.map_lines(lines);
        document.source = Some(original.source.clone());
        true
    });
    file.path = root.path;
    inputs.files.push(file);
    inputs
}

/// Builds a temporary kustomization that includes `directory` and enables origin annotations. Returns the output and
/// the directory that the annotations are relative to.
fn build_with_origins(directory: &Path) -> Option<(Source, PathBuf)> {
    let scratch = create_scratch_directory().ok()?;
    let wrapper_directory = scratch.path().canonicalize().ok()?;
    let field = if Kustomization::read(directory).is_component { "components" } else { "resources" };
    // kustomize refuses an absolute path.
    let relative_path = compute_relative_path(&wrapper_directory, directory);
    let wrapper = serde_json::json!({field: [relative_path.to_str()?], "buildMetadata": ["originAnnotations"]});
    std::fs::write(wrapper_directory.join("kustomization.yaml"), wrapper.to_string()).ok()?;
    Some((run_kustomize(&wrapper_directory, &[]).ok()?, wrapper_directory))
}

pub(super) fn run_kustomize(directory: &Path, options: &[&str]) -> Result<Source, RenderError> {
    match run_renderer(Command::new("kustomize").arg("build").args(options).arg("--").arg(directory)) {
        Err(RenderError::NotInstalled) => {
            run_renderer(Command::new("kubectl").arg("kustomize").args(options).arg("--").arg(directory))
        }
        result => result,
    }
}

fn format_error(error: RenderError, context: &RenderContext) -> String {
    match error {
        RenderError::NotInstalled => "a kustomization requires kustomize or kubectl, and neither is on PATH".into(),
        RenderError::Io(message) => message,
        RenderError::Failed { program, stderr } => {
            format!(
                "{program} failed: {}",
                crate::redaction::redact_renderer_error(&stderr, context.spec, context.base)
            )
        }
    }
}

fn remove_origin_annotation(object: &mut Value) -> Option<Value> {
    let metadata = object.as_map_mut()?.get_mut("metadata")?.as_map_mut()?;
    let annotations = metadata.get_mut("annotations")?.as_map_mut()?;
    let annotation = annotations.remove(ORIGIN_ANNOTATION)?;
    if annotations.is_empty() {
        metadata.remove("annotations");
    }
    Some(annotation)
}

/// Removes the origin annotation from `object`. Returns the canonical path that it names, unless that is remote.
pub(super) fn take_origin(object: &mut Value, base: &Path) -> Option<PathBuf> {
    let annotation = remove_origin_annotation(object)?;
    let origin = crdmatrix_yaml::read(&Source::from_text(annotation.as_str()?)).pop()?.ok()?;
    let origin = Some(origin.value()).filter(|origin| origin.get("repo").is_none())?;
    let relative_path = origin.get("path").or(origin.get("configuredIn"))?.as_str()?;
    crate::plan::normalize_path(&base.join(relative_path)).canonicalize().ok()
}

/// A file that kustomize read.
struct OriginalFile {
    source: Arc<SourceFile>,
    /// Keyed by kind and name.
    documents: HashMap<(String, String), crdmatrix_yaml::Document>,
}

impl OriginalFile {
    fn read(source: SourceFile) -> Self {
        let parsed = contents::read_file(&source.path).map(|text| crdmatrix_yaml::read(&text)).unwrap_or_default();
        let documents = parsed.into_iter().flatten().map(|document| (get_kind_and_name(document.value()), document));
        Self { source: Arc::new(source), documents: documents.collect() }
    }

    /// Returns the document that `object` was built from. Its name may have gained a prefix and a suffix.
    fn find_document(&self, object: &Value) -> Option<&crdmatrix_yaml::Document> {
        let key = get_kind_and_name(object);
        self.documents.get(&key).or_else(|| {
            let same_kind = self.documents.iter().filter(|((kind, _), _)| *kind == key.0);
            let best = same_kind.max_by_key(|((_, name), _)| (key.1.contains(name.as_str()), name.len(), name));
            best.map(|(_, document)| document)
        })
    }
}

fn get_kind_and_name(object: &Value) -> (String, String) {
    (ObjectView(object).kind().to_owned(), ObjectView(object).name().to_owned())
}
