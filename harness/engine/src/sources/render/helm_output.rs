//! Converts what `helm template` prints to documents and errors that name the chart's own files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crdmatrix_core::{Value, Version};
use crdmatrix_yaml::{Position, Source};

use super::process::RenderError;
use super::{ChartOptions, ChartRequest, RenderContext, line_map};
use crate::config::versions::format_versions;
use crate::sources::discovery::CHART_FILE_NAME;
use crate::sources::{Candidate, Document, File, InputSpec, Inputs, Origin, Renderer, SourceFile, contents};

/// Precedes the output of each template.
pub(super) const SOURCE_HEADER: &str = "\n---\n# Source: ";

/// Helm 4.2.1 to 4.2.4 print these lines to standard output for an `oci://` chart.
const PROGRESS_PREFIXES: [&str; 2] = ["Pulled: ", "Digest: "];

const KUBE_VERSION_ERROR: &str = "chart requires kubeVersion: ";

const MISSING_DEPENDENCY_ERROR: &str = "but missing in charts/ directory";

/// Returns true if Helm's `message` says that `required`, `fail` or values.schema.json refuses the values.
pub(super) fn is_values_error(message: &str) -> bool {
    ["execution error at (", "don't meet the specifications of the schema"].iter().any(|text| message.contains(text))
}

/// Collects the distinct outputs of one chart.
pub(super) struct OutputReader<'a> {
    candidate: &'a Candidate,
    options: &'a ChartOptions,
    context: &'a RenderContext<'a>,
    all_versions: &'a [Version],
    /// Chart.yaml, or the chart itself if it is not a directory.
    root: SourceFile,
    inputs: Inputs,
    has_omitted_source: bool,
    missing_requirement: Option<&'static str>,
}

impl<'a> OutputReader<'a> {
    pub fn new(request: &'a ChartRequest, context: &'a RenderContext<'a>, all_versions: &'a [Version]) -> Self {
        let ChartRequest { candidate, options, .. } = request;
        let chart_file = Some(candidate.path.join(CHART_FILE_NAME)).filter(|path| path.is_file());
        let root = context.create_source(candidate, chart_file.unwrap_or_else(|| candidate.path.clone()));
        Self {
            candidate,
            options,
            context,
            all_versions,
            root,
            inputs: Inputs::default(),
            has_omitted_source: false,
            missing_requirement: None,
        }
    }

    /// Adds `output`, which `versions` share.
    pub fn add_output(&mut self, output: &Result<String, RenderError>, versions: &[Version]) {
        match output {
            Ok(text) => {
                let documents = self.read_documents(text);
                self.add_file(documents, versions, None);
            }
            Err(RenderError::NotInstalled) => {
                self.inputs.add_error(&self.root.name, None, "a chart requires helm, which is not on PATH");
            }
            Err(RenderError::Io(message)) => self.inputs.add_error(&self.root.name, None, message),
            Err(RenderError::Failed { stderr, .. }) => match stderr.split_once(KUBE_VERSION_ERROR) {
                Some((_, rest)) => self.add_unsupported_versions(rest.lines().next().unwrap_or_default(), versions),
                None => self.add_failure(stderr, versions),
            },
        }
    }

    pub fn finish(mut self) -> Inputs {
        let is_required = !self.candidate.is_discovered && !self.context.spec.is_empty_input_allowed;
        if is_required && self.inputs.files.is_empty() && self.inputs.errors.is_empty() && !self.has_omitted_source {
            self.inputs.add_error(&self.root.name, None, "helm rendered no manifest; check --values and --set");
        }
        if self.candidate.is_discovered {
            let directory = self.candidate.path.clone();
            let (inputs, missing_requirement) = (vec![directory.clone()], self.missing_requirement);
            self.inputs.renderers.push(Renderer { origin: Origin::Helm, directory, inputs, missing_requirement });
        }
        self.inputs
    }

    fn add_file(&mut self, documents: Vec<Document>, versions: &[Version], rejection: Option<String>) {
        if !documents.is_empty() {
            let versions = (versions != self.all_versions).then(|| versions.to_vec());
            let file = self.candidate.clone().into_file(documents);
            self.inputs.files.push(File { path: self.root.path.clone(), versions, rejection, ..file });
        }
    }

    fn read_documents(&mut self, mut output: &str) -> Vec<Document> {
        while PROGRESS_PREFIXES.iter().any(|prefix| output.starts_with(prefix)) {
            output = output.split_once('\n').map_or("", |(_, rest)| rest);
        }
        let (output, mut documents) = (format!("\n{output}"), Vec::new());
        let mut sections = output.split(SOURCE_HEADER);
        let preamble = sections.next().map(|text| ("", text));
        let sections = sections.map(|section| section.split_once('\n').unwrap_or((section, "")));
        for (template_name, text) in preamble.into_iter().chain(sections) {
            let template = self.find_template(template_name);
            let template_text = template.as_ref().and_then(|source| contents::read_file(&source.path).ok());
            let source = template.unwrap_or_else(|| self.root.clone());
            if self.context.should_omit(&source) {
                self.has_omitted_source = true;
                continue;
            }
            let source = Arc::new(SourceFile { is_template: template_name.contains("/templates/"), ..source });
            let lines =
                template_text.map_or_else(|| vec![1], |template| line_map::map_to_template(text, template.text()));
            // The header consumed the line break, which is part of a final block scalar.
            let text = Source::from_text(format!("{text}\n")).with_max_depth().with_line_map(1, lines);
            let candidate = Candidate { name: source.name.clone(), is_discovered: false, ..self.candidate.clone() };
            let section = contents::load_candidate(candidate, Ok(text), None);
            for error in section.errors {
                if !self.inputs.errors.contains(&error) {
                    self.inputs.errors.push(error);
                }
            }
            for mut document in section.files.into_iter().flat_map(|file| file.documents) {
                if self.options.secret_values.iter().any(|value| document.yaml.source().text().contains(value)) {
                    document.yaml.mark_secret_values();
                }
                documents.push(Document { source: Some(source.clone()), ..document });
            }
        }
        documents
    }

    /// Returns the file that Helm calls `name`, such as `CHART/templates/a.yaml`, unless it is in an archive.
    fn find_template(&self, name: &str) -> Option<SourceFile> {
        let path = self.candidate.path.join(Path::new(name.trim_end()).iter().skip(1).collect::<PathBuf>());
        let canonical_path = path.canonicalize().ok().filter(|path| path.is_file())?;
        Some(SourceFile { path: canonical_path, ..self.context.create_source(self.candidate, path) })
    }

    /// Adds a document that stands for the chart, and that is rejected on `versions`.
    fn add_unsupported_versions(&mut self, constraint: &str, versions: &[Version]) {
        let parse_first = |source: Source| crdmatrix_yaml::read(&source).into_iter().next()?.ok();
        let chart = contents::read_file(&self.root.path).ok().and_then(parse_first);
        let name = chart.as_ref().map_or(self.candidate.name.as_str(), |chart| chart.value().get_str("name"));
        let line = chart.as_ref().map_or(1, |chart| chart.locate_field("kubeVersion").line);
        let text = format!("kubeVersion: {}", serde_json::Value::from(constraint));
        let Some(mut yaml) = parse_first(Source::from_text(text).with_line_map(1, vec![line])) else { return };
        if let Some(fields) = yaml.value_mut().as_map_mut() {
            fields.insert("kind", "Chart");
            fields.insert("metadata", Value::Map([("name", Value::from(name))].into_iter().collect()));
        }
        let document = Document { source: Some(Arc::new(self.root.clone())), ..Document::new(0, yaml) };
        self.add_file(vec![document], versions, Some(format!("{KUBE_VERSION_ERROR}{constraint}")));
    }

    fn add_failure(&mut self, stderr: &str, versions: &[Version]) {
        let locate = |word: &str| {
            let mut parts = word.split(':');
            let source = self.find_template(parts.next()?)?;
            Some((source.name, parts.next().and_then(|line| line.parse().ok())))
        };
        let location = stderr.split([' ', '\n', '(', ')', '"']).find_map(locate);
        let (file, line) = location.unwrap_or_else(|| (self.root.name.clone(), None));
        let version_suffix = if versions == self.all_versions {
            String::new()
        } else {
            format!(" on {}", format_versions(versions, self.all_versions))
        };
        let mut spec = InputSpec { helm: vec![self.candidate.path.clone()], ..self.context.spec.clone() };
        spec.values.extend(self.options.value_files.iter().flat_map(std::path::absolute));
        spec.set.extend(self.options.secret_values.iter().map(|value| format!("={value}")));
        let stderr = crate::redaction::redact_renderer_error(stderr, &spec, self.context.base);
        let position = line.map(|line| Position { line, column: 1 });
        let mut message = format!("helm failed{version_suffix}: {stderr}");
        if stderr.contains(MISSING_DEPENDENCY_ERROR) {
            self.missing_requirement = Some("`helm dependency build`");
            message +=
                "; crdmatrix downloads no dependency, unless `crdmatrix crds add helm+URL/CHART@VERSION` pins it";
        } else if is_values_error(&stderr) {
            self.missing_requirement = Some("values");
        }
        self.inputs.add_error(&file, position, message);
    }
}
