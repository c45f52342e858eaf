//! Resolves a Flux HelmRelease to its chart, its values and its release.

use std::path::PathBuf;

use crdmatrix_core::go::json;
use crdmatrix_core::{Map, Value};
use crdmatrix_yaml::Source;
use sha2::{Digest, Sha256};

use super::checkout::is_unresolved;
use super::deployment::Deployment;
use super::resolver::Resolver;
use crate::sources::render::ChartOptions;
use crate::sources::unchecked::format_marker;
use crate::sources::{HelmRelease, IgnoreReason};

/// Helm's limit.
const MAX_RELEASE_NAME_LENGTH: usize = 53;

/// A shorter value of a Secret occurs in most documents by chance.
const MIN_SECRET_LENGTH: usize = 4;

impl<'a> Resolver<'a> {
    pub(super) fn resolve_helm_release(&mut self) -> Result<Option<Deployment>, String> {
        let spec = self.object.spec();
        let chart_spec = self.find_chart_spec();
        let path = self.find_chart(chart_spec)?;
        let Some(chart) = self.select_path(path, IgnoreReason::RemoteChart) else { return Ok(None) };
        let mut options = ChartOptions { release: self.create_release(), ..ChartOptions::default() };
        for name in chart_spec.get_field("valuesFiles").items().iter().filter_map(Value::as_str) {
            // The path is relative to the source, which is the chart itself in a Helm repository.
            match self.resolve_source_path(chart_spec.get_field("sourceRef"), name) {
                Ok(Some(path)) => options.value_files.push(path),
                Ok(None) if name == "values.yaml" => {}
                Ok(None) => self.ignore_reasons.push(IgnoreReason::UnknownValues),
                Err(_) if chart_spec.get_field("ignoreMissingValuesFiles").as_bool() == Some(true) => {}
                Err(message) => return Err(message),
            }
        }
        for reference in spec.get_field("valuesFrom").items() {
            self.add_referenced_values(reference, &mut options);
        }
        if let Some(values) = spec.get("values").filter(|values| !values.is_null()) {
            options.inline_values.push(json::marshal(values));
            if self.object.is_secret() {
                collect_strings(values, &mut options.secret_values);
            }
        }
        let post_renderers = spec.get_field("postRenderers").items().iter();
        options.post_renderers =
            post_renderers.filter_map(|renderer| renderer.get("kustomize")).map(to_kustomization).collect();
        Ok(Some(Deployment::Chart { chart, options }))
    }

    /// Returns the HelmRelease's chart template, or the spec of the HelmChart that it references.
    fn find_chart_spec(&self) -> &'a Value {
        let reference = self.object.spec().get_field("chartRef");
        let chart = self.index.find_object(self.object, reference).filter(|_| reference.get_str("kind") == "HelmChart");
        chart.map_or(self.object.spec().get_field("chart").get_field("spec"), |chart| chart.spec())
    }

    fn find_chart(&self, chart_spec: &Value) -> Result<Option<PathBuf>, String> {
        let reference = chart_spec.get("sourceRef").unwrap_or(self.object.spec().get_field("chartRef"));
        // Without a reference, `spec.chart` embeds the OCIRepository.
        let source_spec = self.index.find_object(self.object, reference).map_or(chart_spec, |source| source.spec());
        let (url, name) = (source_spec.get_str("url"), chart_spec.get_str("chart"));
        match reference.get_str("kind") {
            "HelmRepository" => self.context.find_cached_chart(url, name, chart_spec.get_str("version")),
            "OCIRepository" | "" => {
                let (repository, name) = url.rsplit_once('/').unwrap_or_default();
                let version = source_spec.get_field("ref");
                let version = version.get("semver").unwrap_or(version.get_field("tag")).as_str();
                self.context.find_cached_chart(repository, name, version.unwrap_or_default())
            }
            "HelmChart" => Ok(None),
            _ => self.resolve_source_path(reference, name),
        }
    }

    fn create_release(&self) -> HelmRelease {
        let (object, spec) = (self.object.view(), self.object.spec());
        let (name, namespace) = match (spec.get_str("releaseName"), spec.get_str("targetNamespace")) {
            ("", "") => (object.name().to_owned(), object.namespace()),
            ("", namespace) => (format!("{namespace}-{}", object.name()), namespace),
            (name, "") => (name.to_owned(), object.namespace()),
            (name, namespace) => (name.to_owned(), namespace),
        };
        create_release(&shorten_release_name(name), namespace)
    }

    fn add_referenced_values(&mut self, reference: &Value, options: &mut ChartOptions) {
        let key = reference.get_field("valuesKey").as_str().unwrap_or("values.yaml");
        let source = self.index.find_object(self.object, reference);
        let entry = source.and_then(|source| source.list_data().into_iter().rfind(|(name, _)| *name == key));
        if entry.is_none() && reference.get_field("optional").as_bool() == Some(true) {
            return;
        }
        let is_secret = source.is_some_and(|source| source.is_secret());
        match (entry.and_then(|(_, text)| text), reference.get_str("targetPath")) {
            (None, "") => self.ignore_reasons.push(IgnoreReason::UnknownValues),
            (None, path) => options.flags.push(format!("--set={path}={}", format_marker(key))),
            (Some(text), "") => {
                for document in crdmatrix_yaml::read(&Source::from_text(&text)).iter().flatten().filter(|_| is_secret) {
                    collect_strings(document.value(), &mut options.secret_values);
                }
                options.inline_values.push(text);
            }
            (Some(text), path) => {
                let unquoted = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
                let (flag, value) = match unquoted {
                    _ if reference.get_field("literal").as_bool() == Some(true) => ("--set-literal", text.as_str()),
                    Some(value) => ("--set-string", value),
                    None => ("--set", text.as_str()),
                };
                options.flags.push(format!("{flag}={path}={value}"));
                options.secret_values.extend((is_secret && !value.is_empty()).then(|| value.to_owned()));
            }
        }
    }
}

/// Returns a release with Helm's default for a `name` or a `namespace` that is empty or unknown.
pub(super) fn create_release(name: &str, namespace: &str) -> HelmRelease {
    let [name, namespace] =
        [name, namespace].map(|text| (!text.is_empty() && !is_unresolved(text)).then(|| text.to_owned()));
    HelmRelease { name, namespace, api_versions: Vec::new() }
}

/// Returns the fields of `post_renderer` that Flux knows. With any other one, kustomize could read files and URLs.
fn to_kustomization(post_renderer: &Value) -> Value {
    let select_inline = |field| {
        let items = post_renderer.get_field(field).items().iter().filter(|item| item.as_map().is_some());
        (field, items.filter(|item| item.get("path").is_none()).cloned().collect::<Vec<_>>().into())
    };
    Map::from_iter(["patches", "images"].map(select_inline)).into()
}

/// Replaces the end of a `name` that is too long with a hash, as helm-controller does.
fn shorten_release_name(name: String) -> String {
    if name.len() <= MAX_RELEASE_NAME_LENGTH {
        return name;
    }
    let hash: String = Sha256::digest(&name)[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{hash}", &name[..name.floor_char_boundary(MAX_RELEASE_NAME_LENGTH - hash.len() - 1)])
}

fn collect_strings(value: &Value, strings: &mut Vec<String>) {
    let lines = value.as_str().unwrap_or_default().lines();
    strings.extend(lines.filter(|line| line.len() >= MIN_SECRET_LENGTH).map(str::to_owned));
    value.items().iter().for_each(|item| collect_strings(item, strings));
    value.entries().iter().for_each(|(_, field)| collect_strings(field, strings));
}
