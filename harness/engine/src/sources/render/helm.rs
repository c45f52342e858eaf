//! Renders charts for each Kubernetes version, and shares identical renderings.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{ObjectView, Value, Version};
use crdmatrix_validator::ServedKind;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::api_versions::ApiVersions;
use super::chart::{Chart, Dependency};
use super::helm_output::OutputReader;
use super::process::RenderError;
use super::{ChartRequest, RenderContext, ci_values};
use crate::config::versions::Versions;
use crate::plan::with_metadata;
use crate::sources::{File, Inputs, SourceFile};

/// Returns the inputs of each of `requests`. `other_crds` and the CRDs of the other charts count as served.
pub(in crate::sources) fn render_charts(
    requests: &[ChartRequest],
    context: &RenderContext,
    other_crds: &[Value],
) -> Vec<Inputs> {
    if requests.is_empty() {
        return Vec::new();
    }
    let all_versions = Versions::all().to_vec();
    let versions = if context.spec.versions.is_empty() { &all_versions } else { &context.spec.versions };
    let mut base_apis = ApiVersions::default();
    other_crds.iter().for_each(|crd| base_apis.add_crd(crd));
    context.spec.release.api_versions.iter().for_each(|entry| base_apis.add_entry(entry));

    // A chart that reads the API versions is first rendered once, only to find its CRDs.
    let render_first = |request| match Chart::prepare(request, context) {
        Ok(chart) => {
            let start = if chart.dependency == Dependency::ApiVersions { versions.len() - 1 } else { 0 };
            let inputs = render_chart(&chart, &versions[start..], &base_apis, context);
            (Some(chart), inputs)
        }
        Err(error) => {
            let mut inputs = Inputs::default();
            inputs.add_error(&request.candidate.name, None, format!("cannot prepare the chart for rendering: {error}"));
            (None, inputs)
        }
    };
    let (charts, first_inputs): (Vec<_>, Vec<_>) = requests.par_iter().with_max_len(1).map(render_first).unzip();
    let render_again = |(index, chart): (usize, &Option<Chart>)| match chart {
        Some(chart) if chart.dependency == Dependency::ApiVersions => {
            render_chart(chart, versions, &add_chart_crds(&base_apis, requests, &first_inputs, index), context)
        }
        _ => first_inputs[index].clone(),
    };
    let mut rendered: Vec<_> = charts.par_iter().enumerate().with_max_len(1).map(render_again).collect();
    let namespaces = requests.iter().map(|request| request.options.release.namespace.as_deref());
    set_default_namespaces(&mut rendered, namespaces, other_crds);
    ci_values::remove_repetitions(requests, &mut rendered, versions);
    rendered
}

/// Returns `apis` with the CRDs that exist when the chart at `chart_index` is rendered. Helm installs a chart's
/// `crds/` before that, and its templates afterwards.
fn add_chart_crds(apis: &ApiVersions, requests: &[ChartRequest], charts: &[Inputs], chart_index: usize) -> ApiVersions {
    let mut apis = apis.clone();
    for (index, inputs) in charts.iter().enumerate() {
        let is_same_chart = requests[index].candidate.path == requests[chart_index].candidate.path;
        for document in inputs.files.iter().flat_map(|file| &file.documents) {
            let is_own_template = is_same_chart && document.source.as_ref().is_some_and(|source| source.is_template);
            if !is_own_template && ObjectView(document.yaml.value()).is_crd() {
                apis.add_crd(document.yaml.value());
            }
        }
    }
    apis
}

fn render_chart(chart: &Chart, versions: &[Version], apis: &ApiVersions, context: &RenderContext) -> Inputs {
    let chunk_size = if chart.dependency == Dependency::ValuesOnly { versions.len() } else { 1 };
    let render = |chunk: &[Version]| (chart.render(chunk[0], apis), chunk.to_vec());
    let mut outputs: Vec<(Result<String, RenderError>, Vec<Version>)> = Vec::new();
    for (output, chunk) in versions.par_chunks(chunk_size).with_max_len(1).map(render).collect::<Vec<_>>() {
        match outputs.iter_mut().find(|(existing, _)| *existing == output) {
            Some((_, shared_versions)) => shared_versions.extend(chunk),
            None => outputs.push((output, chunk)),
        }
    }
    let mut reader = OutputReader::new(chart.request, context, versions);
    outputs.iter().for_each(|(output, output_versions)| reader.add_output(output, output_versions));
    let mut inputs = reader.finish();
    assign_document_indices(&mut inputs.files);
    inputs
}

/// Gives an object the same index in each of a chart's `renderings`, so that it has one row in reports. The API
/// version is not part of its identity, because charts select it by Kubernetes version.
fn assign_document_indices(renderings: &mut [File]) {
    let mut indices = HashMap::default();
    for file in renderings {
        let mut occurrences = HashMap::<_, usize>::default();
        for document in &mut file.documents {
            let object = ObjectView(document.yaml.value());
            let source = document.source.as_deref().map_or("", |source: &SourceFile| &source.name);
            let identity = [source, object.kind(), object.namespace(), object.name()].map(str::to_owned);
            let occurrence = *occurrences.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
            let next_index = indices.len();
            document.index = *indices.entry((identity, occurrence)).or_insert(next_index);
        }
    }
}

/// Puts the namespaced objects without a namespace, in each of `outputs`, into the corresponding one of `namespaces`.
pub(in crate::sources) fn set_default_namespaces<'a>(
    outputs: &mut [Inputs],
    namespaces: impl Iterator<Item = Option<&'a str>>,
    other_crds: &[Value],
) {
    let own_crds = outputs.iter().flat_map(Inputs::iter_crds).map(|(_, crd)| crd.value());
    let namespaced_kinds = list_namespaced_kinds(own_crds.chain(other_crds).map(CrdView));
    for (inputs, namespace) in outputs.iter_mut().zip(namespaces) {
        if let Some(namespace) = namespace {
            set_default_namespace(inputs, namespace, &namespaced_kinds);
        }
    }
}

/// Returns the group and kind of each namespaced built-in kind, and of each that one of `crds` defines.
fn list_namespaced_kinds<'a>(crds: impl Iterator<Item = CrdView<'a>>) -> HashSet<[String; 2]> {
    let built_in = ServedKind::all().iter().filter(|kind| kind.is_namespaced());
    let built_in = built_in.map(|kind| kind.group_version_kind().to_group_kind());
    let custom = crds.filter(|crd| crd.is_namespaced()).map(CrdView::defined_kind);
    built_in.chain(custom).map(|kind| [kind.group, kind.kind].map(str::to_owned)).collect()
}

/// `helm install` puts an object without a namespace in that of the release; `helm template` prints it unchanged.
fn set_default_namespace(inputs: &mut Inputs, namespace: &str, namespaced_kinds: &HashSet<[String; 2]>) {
    for document in inputs.files.iter_mut().flat_map(|file| &mut file.documents) {
        let object = ObjectView(document.yaml.value());
        let kind = object.group_kind();
        let namespace_field = object.metadata().get_field("namespace");
        let is_unset = namespace_field.is_null() || namespace_field.as_str() == Some("");
        if is_unset && namespaced_kinds.contains(&[kind.group, kind.kind].map(str::to_owned)) {
            *document.yaml.value_mut() = with_metadata(object.0, "namespace", Some(Value::from(namespace)));
        }
    }
}
