//! Reads one file and determines whether it contains manifests.

use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use crdmatrix_core::ObjectView;
use crdmatrix_validator::{Value, is_built_in_group};
use crdmatrix_yaml::{MAX_FILE_VALUES, Position, RawDocument, Source};
use rayon::prelude::*;

use super::discovery::CHART_FILE_NAME;
use super::objects::{self, DocumentClass};
use super::{Candidate, Document, IgnoreReason, Inputs, Origin, find, is_renderer_file, lost_documents};

const MAX_FILE_BYTES: usize = 256_000_000;

/// Limits the errors reported for an entirely invalid file, such as a binary file.
const MAX_ERRORS_PER_FILE: usize = 20;

/// An error message with its position.
type LocatedError = (Position, String);

/// The contents of one file.
#[derive(Default)]
struct ParsedFile {
    /// With lists flattened.
    documents: Vec<Result<crdmatrix_yaml::Document, LocatedError>>,
    /// The manifests that kubectl would drop. They have no document index.
    lost_manifests: Vec<LocatedError>,
}

/// Why a file contributes no documents.
enum Omission {
    Ignored(IgnoreReason),
    /// crdmatrix's own file, which needs no note.
    Matrix,
    UnrenderedTemplate,
}

pub(super) fn read_file(path: &Path) -> Result<Source, String> {
    let opened = std::fs::File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
    let (size, file) = opened.map_err(format_read_error)?;
    read_stream(file, usize::try_from(size).unwrap_or(usize::MAX))
}

pub(super) fn read_stream(stream: impl Read, expected_size: usize) -> Result<Source, String> {
    let mut bytes = Vec::new();
    if expected_size <= MAX_FILE_BYTES {
        bytes.reserve_exact(expected_size);
        stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(format_read_error)?;
    }
    if expected_size.max(bytes.len()) > MAX_FILE_BYTES {
        return Err(format!("the file is larger than the limit of {} MB", MAX_FILE_BYTES / 1_000_000));
    }
    Ok(Source::from_bytes(bytes).with_max_depth())
}

fn format_read_error(error: std::io::Error) -> String {
    format!("cannot read the file: {error}")
}

/// Parses `source` and returns the files, errors and ignored paths that `candidate` contributes. If there is an
/// `empty_message`, a source without documents is an error.
pub(super) fn load_candidate(
    candidate: Candidate,
    source: Result<Source, String>,
    empty_message: Option<&str>,
) -> Inputs {
    let mut inputs = Inputs::default();
    match source.map(|source| parse_file(&candidate, &source)) {
        Err(message) => inputs.add_error(&candidate.name, None, message),
        Ok(Err(Omission::Ignored(reason))) => inputs.add_ignored_path(candidate.name, reason),
        Ok(Err(Omission::Matrix)) => {}
        Ok(Err(Omission::UnrenderedTemplate)) => inputs.add_error(
            &candidate.name,
            None,
            "this Helm template's chart is not an input; pass the chart's directory, or pass --exclude",
        ),
        Ok(Ok(parsed)) => match empty_message {
            Some(message) if parsed.documents.is_empty() && parsed.lost_manifests.is_empty() => {
                inputs.add_error(&candidate.name, None, message);
            }
            _ => collect_documents(candidate, parsed, &mut inputs),
        },
    }
    inputs
}

fn parse_file(candidate: &Candidate, source: &Source) -> Result<ParsedFile, Omission> {
    // Whatever a renderer prints is installed.
    if matches!(candidate.origin, Origin::Helm | Origin::Kustomize) {
        return Ok(parse_documents(candidate, source));
    }
    let text = source.text();
    let path_in_chart = (candidate.is_discovered && text.contains("{{")).then(|| find_path_in_chart(&candidate.path));
    let path_in_chart = path_in_chart.flatten();
    if path_in_chart.is_some_and(|path| path.starts_with("templates")) {
        let is_needed = !candidate.is_definitions_only;
        return Err(if is_needed { Omission::UnrenderedTemplate } else { Omission::Ignored(IgnoreReason::Template) });
    }
    if candidate.is_discovered && find::has_extension(&candidate.path, "json") && !may_be_json_manifest(text) {
        return Err(Omission::Ignored(IgnoreReason::NotManifest));
    }
    let parsed = parse_documents(candidate, source);
    let is_template_error = |document: &Result<_, LocatedError>| {
        let line = document.as_ref().err().and_then(|(position, _)| text.lines().nth(position.line - 1));
        line.is_some_and(|line| line.contains("{{"))
    };
    // A template may pass any other file of its chart to `tpl`. Helm never renders crds/.
    let first_error = parsed.documents.iter().find(|document| document.is_err());
    if path_in_chart.is_some_and(|path| !path.starts_with("crds")) && first_error.is_some_and(is_template_error) {
        return Err(Omission::Ignored(IgnoreReason::Template));
    }
    let is_tool_config = |document: &crdmatrix_yaml::Document| match objects::classify_document(document.value()) {
        DocumentClass::ToolConfig => true,
        DocumentClass::ComponentConfig | DocumentClass::Other => {
            candidate.is_discovered || is_renderer_file(&candidate.path)
        }
        DocumentClass::Manifest | DocumentClass::Incomplete => false,
    };
    match &parsed.documents[..] {
        _ if !parsed.lost_manifests.is_empty() => Ok(parsed),
        [Ok(document)] if candidate.is_discovered && objects::is_matrix(document.value()) => Err(Omission::Matrix),
        documents @ [_, ..] if documents.iter().all(|document| document.as_ref().is_ok_and(is_tool_config)) => {
            Err(Omission::Ignored(IgnoreReason::NotManifest))
        }
        _ => Ok(parsed),
    }
}

fn parse_documents(candidate: &Candidate, source: &Source) -> ParsedFile {
    let raw_documents = crdmatrix_yaml::split_documents(source);
    let Some(results) = parse_within_limit(&raw_documents, candidate.is_definitions_only, MAX_FILE_VALUES) else {
        let message = format!("the file has more than the limit of {MAX_FILE_VALUES} values; split it");
        return ParsedFile { documents: vec![Err((source.get_position(0), message))], ..ParsedFile::default() };
    };
    let mut parsed = ParsedFile { documents: Vec::with_capacity(results.len()), ..ParsedFile::default() };
    for (raw, result) in raw_documents.iter().zip(results) {
        match result.transpose() {
            Ok(document) => {
                parsed.lost_manifests.extend(lost_documents::find_lost_manifest(raw, document.as_ref()));
                if let Some(document) = document {
                    objects::flatten_list(document, &mut |object| parsed.documents.push(Ok(object)));
                }
            }
            Err(error) => {
                parsed.documents.push(Err((Position { line: error.line, column: error.column }, error.cause)))
            }
        }
    }
    parsed
}

/// Parses `raw_documents`, or returns `None` as soon as they have more than `max_value_count` values together.
fn parse_within_limit(
    raw_documents: &[RawDocument],
    is_definitions_only: bool,
    max_value_count: usize,
) -> Option<Vec<Option<Result<crdmatrix_yaml::Document, crdmatrix_yaml::Error>>>> {
    // A list is split at once, and most reported CRDs have a finding. Other documents rarely need a location.
    let should_defer_spans =
        |object: &Value| !objects::is_list(object) && (is_definitions_only || !ObjectView(object).is_crd());
    let value_count = AtomicUsize::new(0);
    let is_within_limit = || value_count.load(Ordering::Relaxed) <= max_value_count;
    let parse = |raw: &RawDocument| {
        let result = is_within_limit().then(|| raw.parse_with_deferred_spans(should_defer_spans))??;
        value_count.fetch_add(result.as_ref().map_or(0, crdmatrix_yaml::Document::value_count), Ordering::Relaxed);
        Some(result)
    };
    let results = raw_documents.par_iter().map(parse).collect();
    is_within_limit().then_some(results)
}

fn collect_documents(candidate: Candidate, parsed: ParsedFile, inputs: &mut Inputs) {
    let (mut documents, mut errors) = (Vec::with_capacity(parsed.documents.len()), parsed.lost_manifests);
    for (index, parsed) in parsed.documents.into_iter().enumerate() {
        match parsed.map(|yaml| (objects::classify_document(yaml.value()), yaml)) {
            Ok((DocumentClass::Incomplete | DocumentClass::Other, yaml)) => {
                errors.push((yaml.position(), objects::describe_non_manifest(yaml.value())));
            }
            Ok((_, yaml)) if objects::is_list(yaml.value()) => {
                errors.push((yaml.position(), "kubectl refuses a list inside a list; move its items up".into()));
            }
            Ok((_, yaml)) if candidate.is_definitions_only && !ObjectView(yaml.value()).is_crd() => {}
            // kubectl cannot encode this document.
            Ok((_, yaml)) if let Some(span) = yaml.find_non_finite().filter(|_| is_built_in(yaml.value())) => {
                let message = "JSON has no infinity or NaN; quote the value if it is a string";
                errors.push((yaml.source().get_position(span.start), message.into()));
            }
            Ok((_, yaml)) => documents.push(Document::from_manifest(index, yaml, candidate.origin)),
            Err(error) => errors.push(error),
        }
    }
    let (name, error_count) = (&candidate.name, errors.len());
    errors.sort_by_key(|(position, _)| *position);
    for (position, message) in errors.into_iter().take(MAX_ERRORS_PER_FILE) {
        inputs.add_error(name, Some(position), message);
    }
    if error_count > MAX_ERRORS_PER_FILE {
        inputs.add_error(name, None, format!("{} more documents cannot be read", error_count - MAX_ERRORS_PER_FILE));
    }
    tracing::debug!(file = ?name, origin = ?candidate.origin, documents = documents.len(), errors = error_count, "read input");
    if !documents.is_empty() {
        inputs.files.push(candidate.into_file(documents));
    }
}

fn is_built_in(object: &Value) -> bool {
    !ObjectView(object).is_crd() && is_built_in_group(ObjectView(object).group_kind().group)
}

/// Returns `path` relative to the nearest chart that contains it.
fn find_path_in_chart(path: &Path) -> Option<&Path> {
    let chart = path.ancestors().skip(1).find(|directory| directory.join(CHART_FILE_NAME).exists())?;
    path.strip_prefix(chart).ok()
}

/// Returns false for most other JSON files, which are often large or have comments.
fn may_be_json_manifest(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    lowercase.contains("apiversion") || lowercase.contains("\"kind\"") && lowercase.contains("\"metadata\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn value_limit_applies_to_all_documents_together() {
        let raw_documents = crdmatrix_yaml::split_documents(&Source::from_text("a: [1, 2]\n---\nb: [3, 4]\n"));
        assert_eq!(parse_within_limit(&raw_documents, false, 6).map(|results| results.len()), Some(2));
        assert!(parse_within_limit(&raw_documents, false, 5).is_none());
    }
}
