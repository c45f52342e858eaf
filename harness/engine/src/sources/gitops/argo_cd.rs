//! Resolves an Argo CD Application to the charts, kustomizations and directories of its sources.

use std::path::{Path, PathBuf};

use crdmatrix_core::go::json;
use crdmatrix_core::{Map, Value};
use globset::Glob;

use super::checkout::Locality;
use super::deployment::Deployment;
use super::flux_source::is_default_revision;
use super::helm_release::create_release;
use super::resolver::Resolver;
use crate::sources::discovery::CHART_FILE_NAME;
use crate::sources::render::{ChartOptions, Overlay};
use crate::sources::unchecked::format_marker;
use crate::sources::{IgnoreReason, find, kustomization};

impl<'a> Resolver<'a> {
    pub(super) fn resolve_application(&mut self) -> Result<Vec<Deployment>, String> {
        let mut deployments = Vec::new();
        for source in self.list_sources() {
            deployments.extend(self.resolve_application_source(source)?);
        }
        Ok(deployments)
    }

    fn list_sources(&self) -> &'a [Value] {
        let spec = self.object.spec();
        match spec.get_field("sources").items() {
            [] => spec.get("source").map_or(&[], std::slice::from_ref),
            sources => sources,
        }
    }

    fn get_destination_namespace(&self) -> &'a str {
        self.object.spec().get_field("destination").get_str("namespace")
    }

    fn resolve_application_source(&mut self, source: &Value) -> Result<Option<Deployment>, String> {
        let (url, chart_name) = (source.get_str("repoURL"), source.get_str("chart"));
        let path = if !chart_name.is_empty() {
            // An OCI registry is written without a scheme.
            let url = if url.contains("://") { url.to_owned() } else { format!("oci://{url}") };
            let chart = self.context.find_cached_chart(&url, chart_name, source.get_str("targetRevision"))?;
            self.select_path(chart, IgnoreReason::RemoteChart)
        } else if source.get("path").is_none() && source.get("ref").is_some() {
            None
        } else {
            let directory = self.resolve_path(source.get_str("path"), self.classify_repository(source))?;
            self.select_path(directory, IgnoreReason::RemoteSource)
        };
        let Some(path) = path else { return Ok(None) };
        let namespace = self.get_destination_namespace().to_owned();
        if source.get("plugin").is_some() {
            return Err(self.format_unsupported(&path, "a config management plugin"));
        }
        let is_detected = source.get("directory").is_none();
        Ok(Some(if !chart_name.is_empty() || is_detected && path.join(CHART_FILE_NAME).is_file() {
            Deployment::Chart { options: self.create_chart_options(source.get_field("helm"), &path)?, chart: path }
        } else if is_detected && kustomization::find_file_name(&path).is_some() {
            let mut overlay = self.read_overlay(&path)?;
            apply_kustomize_options(source.get_field("kustomize"), &mut overlay);
            Deployment::ArgoKustomization { overlay, namespace }
        } else {
            let files = self.list_manifest_files(&path, source.get_field("directory"))?;
            Deployment::Directory { directory: path, files, namespace }
        }))
    }

    fn classify_repository(&self, source: &Value) -> Locality {
        match self.checkout.classify_url(source.get_str("repoURL"), None) {
            Locality::Local if !is_default_revision(source.get_str("targetRevision")) => Locality::Unknown,
            locality => locality,
        }
    }

    fn format_unsupported(&self, path: &Path, tool: &str) -> String {
        let name = self.format_path(path);
        format!("{name} needs {tool}, which crdmatrix does not run; validate its output, and pass --exclude {name}")
    }

    fn create_chart_options(&mut self, helm: &Value, chart: &Path) -> Result<ChartOptions, String> {
        let application_name = self.object.view().name();
        let release_name = helm.get_field("releaseName").as_str().unwrap_or(application_name);
        let namespace = helm.get_field("namespace").as_str().unwrap_or(self.get_destination_namespace());
        let mut options = ChartOptions { release: create_release(release_name, namespace), ..ChartOptions::default() };
        let is_missing_allowed = helm.get_field("ignoreMissingValueFiles").as_bool() == Some(true);
        for name in helm.get_field("valueFiles").items().iter().filter_map(Value::as_str) {
            match self.resolve_values_file(name, chart) {
                Ok(Some(path)) => options.value_files.push(path),
                _ if is_missing_allowed => {}
                Ok(None) => self.ignore_reasons.push(IgnoreReason::UnknownValues),
                Err(message) => return Err(message),
            }
        }
        match helm.get("valuesObject") {
            Some(values) => options.inline_values.push(json::marshal(values)),
            None => options.inline_values.extend(helm.get_field("values").as_str().map(str::to_owned)),
        }
        for parameter in helm.get_field("parameters").items() {
            let flag =
                if parameter.get_field("forceString").as_bool() == Some(true) { "--set-string" } else { "--set" };
            let value = match parameter.get_str("value") {
                "$ARGOCD_APP_NAME" => application_name.to_owned(),
                "$ARGOCD_APP_NAMESPACE" => namespace.to_owned(),
                value if value.contains("ARGOCD_") => format_marker("ARGOCD_BUILD_ENVIRONMENT"),
                list if list.starts_with('{') && list.ends_with('}') => list.to_owned(),
                value => value.replace("\\,", ",").replace(',', "\\,"),
            };
            options.flags.push(format!("{flag}={}={value}", parameter.get_str("name")));
        }
        for parameter in helm.get_field("fileParameters").items() {
            let path = self.resolve_values_file(parameter.get_str("path"), chart)?;
            options
                .flags
                .extend(path.map(|path| format!("--set-file={}={}", parameter.get_str("name"), path.display())));
        }
        if helm.get_field("skipSchemaValidation").as_bool() == Some(true) {
            options.flags.push("--skip-schema-validation".to_owned());
        }
        Ok(options)
    }

    /// Resolves `name`, which is relative to `chart`, to the repository (`/path`) or to another source (`$ref/path`).
    /// Returns `None` for a file that is not in the checkout, such as a URL.
    fn resolve_values_file(&self, name: &str, chart: &Path) -> Result<Option<PathBuf>, String> {
        if let Some((reference, path)) = name.strip_prefix('$').and_then(|rest| rest.split_once('/')) {
            let source = self.list_sources().iter().find(|source| source.get_str("ref") == reference);
            return source.map_or(Ok(None), |source| self.resolve_path(path, self.classify_repository(source)));
        }
        if name.contains("://") || name.contains(['$', '*']) || !chart.is_dir() {
            return Ok(None);
        }
        if name.starts_with('/') {
            return self.resolve_path(name, Locality::Local);
        }
        let path =
            chart.join(name).canonicalize().map_err(|error| format!("cannot read the values file {name}: {error}"))?;
        self.checkout.require_inside(path, name).map(Some)
    }

    fn list_manifest_files(&self, directory: &Path, options: &Value) -> Result<Vec<PathBuf>, String> {
        let compile_glob = |field: &str| {
            let pattern = Some(options.get_str(field)).filter(|pattern| !pattern.is_empty());
            let glob = pattern.map(Glob::new).transpose().map_err(|error| format!("directory.{field}: {error}"))?;
            Ok::<_, String>(glob.map(|glob| glob.compile_matcher()))
        };
        let (include, exclude) = (compile_glob("include")?, compile_glob("exclude")?);
        let is_recursive = options.get_field("recurse").as_bool() == Some(true);
        let mut files = Vec::new();
        for path in self.list_entries(directory, |_| is_recursive)? {
            let relative_path = path.strip_prefix(directory).unwrap_or(&path);
            let is_selected = path.is_file()
                && include.as_ref().is_none_or(|glob| glob.is_match(relative_path))
                && exclude.as_ref().is_none_or(|glob| !glob.is_match(relative_path));
            if is_selected && find::has_extension(&path, "jsonnet") {
                return Err(self.format_unsupported(&path, "Jsonnet"));
            }
            if is_selected && find::may_contain_manifests(&path) {
                let name = self.format_path(&path);
                files.push(self.checkout.require_inside(path.canonicalize().unwrap_or(path), &name)?);
            }
        }
        Ok(files)
    }
}

/// Makes the changes that Argo CD makes with `kustomize edit`.
fn apply_kustomize_options(options: &Value, overlay: &mut Overlay) {
    for field in ["namePrefix", "nameSuffix", "namespace"] {
        overlay.set_field(field, options.get_field(field));
    }
    for field in ["patches", "components"] {
        overlay.append_items(field, options.get_field(field).items());
    }
    let images: Vec<_> =
        options.get_field("images").items().iter().filter_map(Value::as_str).map(parse_image).collect();
    overlay.append_items("images", &images);
    for replica in options.get_field("replicas").items() {
        let count = replica.get_field("count");
        let count = count.as_str().and_then(|text| text.parse::<i64>().ok()).map_or(count.clone(), Value::from);
        let fields = Map::from_iter([("name", replica.get_field("name").clone()), ("count", count)]);
        overlay.append_items("replicas", &[fields.into()]);
    }
    if let Some(pairs) = options.get("commonLabels") {
        let has_selectors = options.get_field("labelWithoutSelector").as_bool() != Some(true);
        let fields = Map::from_iter([("pairs", pairs.clone()), ("includeSelectors", has_selectors.into())]);
        overlay.append_items("labels", &[fields.into()]);
    }
    if let Some(added) = options.get("commonAnnotations") {
        let mut annotations =
            overlay.fields.get("commonAnnotations").and_then(Value::as_map).cloned().unwrap_or_default();
        added.entries().iter().for_each(|(key, value)| annotations.insert(key.clone(), value.clone()));
        overlay.set_field("commonAnnotations", &annotations.into());
    }
}

/// Converts `[OLD=]NAME[:TAG|@DIGEST]` to an entry of `images`.
fn parse_image(text: &str) -> Value {
    let (old_name, image) = text.split_once('=').map_or((None, text), |(old_name, image)| (Some(old_name), image));
    let (name, version) = match (image.split_once('@'), image.rsplit_once(':')) {
        (Some((name, digest)), _) => (name, Some(("digest", digest))),
        (None, Some((name, tag))) if !tag.contains('/') => (name, Some(("newTag", tag))),
        _ => (image, None),
    };
    let fields = [("name", old_name.unwrap_or(name)), ("newName", name)].into_iter().chain(version);
    fields.map(|(key, value)| (key, value.into())).collect::<Map>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_image_overrides() {
        for (text, expected) in [
            ("app:2", r#"{"name":"app","newName":"app","newTag":"2"}"#),
            ("app=host:5000/app", r#"{"name":"app","newName":"host:5000/app"}"#),
            ("app=new@sha256:00", r#"{"digest":"sha256:00","name":"app","newName":"new"}"#),
        ] {
            assert_eq!(json::marshal(&parse_image(text)), expected);
        }
    }
}
