//! Turns the content of a source into files that provide CRDs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupKind, ObjectView, Version};
use crdmatrix_yaml::Source;
use rayon::prelude::*;

use super::store::{CachedContent, read_cached_content};
use super::{CrdSource, Pin, SourceError, SourceStore};
use crate::config::versions::Versions;
use crate::sources::{InputSpec, Inputs, Origin};

impl InputSpec {
    /// Adds each of `values` to [`Self::crd_sources`] if it is a source, and otherwise to [`Self::crds`] as the path
    /// that `resolve_path` returns.
    pub fn with_crds(mut self, values: &[impl AsRef<Path>], resolve_path: impl Fn(&Path) -> PathBuf) -> Self {
        for value in values.iter().map(AsRef::as_ref) {
            match value.to_str().filter(|text| CrdSource::is_source(text)) {
                Some(text) => self.crd_sources.push(text.parse()),
                None => self.crds.push(resolve_path(value)),
            }
        }
        self
    }

    /// Adds the CRDs of [`Self::crd_sources`] to `inputs`. Downloads a source unless it is pinned and cached.
    pub(crate) fn add_source_crds(&self, inputs: &mut Inputs) {
        let mut sources: BTreeMap<String, &CrdSource> = BTreeMap::new();
        for source in &self.crd_sources {
            match source {
                Ok(source) if *sources.entry(source.to_string()).or_insert(source) == source => {}
                Ok(source) => inputs.add_source_error(source, &SourceError::IndistinguishableSources),
                Err(error) => inputs.add_source_error("--crds", error),
            }
        }
        let loaded: Vec<_> = sources.par_iter().map(|(name, source)| (name, self.load_source(source))).collect();
        for (name, result) in loaded {
            match result {
                Ok(loaded) => inputs.append(loaded),
                Err(error) => inputs.add_source_error(name, &error),
            }
        }
    }

    fn load_source(&self, source: &CrdSource) -> Result<Inputs, SourceError> {
        let pin = self.store.read_lock()?.get_pin(source);
        let cached_content = pin.clone().and_then(read_cached_content);
        let content = cached_content.or_else(|_| self.store.download_content(source, pin.as_ref().ok().copied()))?;
        let mut inputs = parse_content(source, content, &self.versions)?;
        if inputs.files.is_empty() && inputs.errors.is_empty() {
            return Err(create_no_crd_error(source));
        }
        inputs.notes.extend(pin.err().map(|error| format!("{source}: {error}")));
        Ok(inputs)
    }
}

impl Inputs {
    pub(super) fn add_source_error(&mut self, name: impl ToString, error: &SourceError) {
        self.add_error(&name.to_string(), None, error.to_string());
    }

    /// Removes the documents that are not CRDs of a kind that `should_keep` accepts, and the files that become empty.
    pub(super) fn retain_crds(&mut self, should_keep: impl Fn(GroupKind) -> bool) {
        for file in &mut self.files {
            file.documents.retain(|document| {
                let object = document.yaml.value();
                ObjectView(object).is_crd() && should_keep(CrdView(object).defined_kind())
            });
        }
        self.files.retain(|file| !file.documents.is_empty());
    }
}

impl SourceStore {
    /// Downloads `source` to the cache, and returns its pin. A chart need not have CRDs, because a HelmRelease may
    /// install it; the second value then says why the pin has no kinds.
    pub fn create_pin(&self, source: &CrdSource) -> Result<(Pin, Option<SourceError>), SourceError> {
        let content = self.download_content(source, None)?;
        let sha256 = content.sha256.clone();
        let inputs = parse_content(source, content, Versions::all().to_vec().pop().as_slice())?;
        let mut kinds: Vec<_> =
            inputs.iter_crds().map(|(_, crd)| format_kind(CrdView(crd.value()).defined_kind())).collect();
        kinds.sort();
        kinds.dedup();
        let error = match inputs.errors.first() {
            Some(error) => Some(SourceError::UnusableContent(error.to_string())),
            None => kinds.is_empty().then(|| create_no_crd_error(source)),
        };
        match error {
            Some(error) if !matches!(source, CrdSource::Chart { .. }) => Err(error),
            warning => Ok((Pin { source: source.clone(), sha256, kinds }, warning)),
        }
    }
}

/// Formats `kind` as in [`Pin::kinds`].
pub(super) fn format_kind(kind: GroupKind) -> String {
    format!("{}/{}", kind.group, kind.kind)
}

fn create_no_crd_error(source: &CrdSource) -> SourceError {
    SourceError::UnusableContent(match source {
        CrdSource::Chart { .. } => "the chart renders no CRD; if a value enables them, append #KEY=VALUE".to_owned(),
        _ => "the source has no CRD".to_owned(),
    })
}

/// Returns the CRDs in `content`. A chart is rendered for each of `versions`.
pub(super) fn parse_content(
    source: &CrdSource,
    content: CachedContent,
    versions: &[Version],
) -> Result<Inputs, SourceError> {
    let parse_file = |name: String, text: Source| Inputs::parse_definitions(name, Origin::CrdSource, text);
    let mut inputs = match source {
        CrdSource::File(_) | CrdSource::Cluster { .. } => {
            parse_file(source.to_string(), Source::from_bytes(content.bytes))
        }
        CrdSource::Chart { values, .. } => render_chart(source, &content.path, values, versions),
        CrdSource::Git { .. } => {
            let files: BTreeMap<String, String> = serde_json::from_slice(&content.bytes).map_err(|_| {
                SourceError::UnusableContent("the pinned digest is not that of a git source".to_owned())
            })?;
            let mut inputs = Inputs::default();
            for (path, text) in files {
                let mut parsed = parse_file(format!("{source}:{path}"), Source::from_bytes(text.into_bytes()));
                // A file that only mentions CRDs, such as a list of JSON patches, need not be a manifest.
                let has_syntax_error = parsed.errors.iter().any(|error| !error.message.contains("is not a manifest"));
                if has_syntax_error || !parsed.files.is_empty() {
                    parsed.ignored_paths.clear();
                    inputs.append(parsed);
                }
            }
            inputs
        }
    };
    // A kustomize patch has the kind of a CRD, but defines no kind.
    inputs.retain_crds(|kind| !kind.kind.is_empty());
    Ok(inputs)
}

fn render_chart(source: &CrdSource, archive_path: &Path, values: &str, versions: &[Version]) -> Inputs {
    let set = if values.is_empty() { Vec::new() } else { vec![values.to_owned()] };
    let spec =
        InputSpec { helm: vec![archive_path.to_owned()], set, versions: versions.to_vec(), ..InputSpec::default() };
    let mut rendered = spec.load(Path::new(""));
    rendered.convert_rejections_to_errors();
    let rendering_count = rendered.files.len();
    rendered.retain_crds(|_| true);
    let Inputs { mut files, mut errors, .. } = rendered;
    // Renderings that differ only in other objects must not split the plan by version.
    if files.len() == rendering_count && files.windows(2).all(|pair| pair[0].to_objects() == pair[1].to_objects()) {
        files.truncate(1);
        files.iter_mut().for_each(|file| file.versions = None);
    }
    let (name, archive_name) = (source.to_string(), archive_path.display().to_string());
    for file in &mut files {
        (file.name, file.path) = (name.clone(), Inputs::get_definitions_path(&name));
        (file.origin, file.is_definitions_only) = (Origin::CrdSource, true);
        for template in file.documents.iter_mut().filter_map(|document| document.source.as_mut()) {
            Arc::make_mut(template).name = template.name.replace(&archive_name, &name);
        }
    }
    for error in &mut errors {
        [error.file, error.message] = [&error.file, &error.message].map(|text| text.replace(&archive_name, &name));
    }
    Inputs { files, errors, ..Inputs::default() }
}
